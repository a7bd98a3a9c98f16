import {
  type HTMLAttributes,
  type ReactNode,
  type Ref,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";

interface Props extends Omit<HTMLAttributes<HTMLDivElement>, "children"> {
  count: number;
  rowHeight: number;
  /** It is scrolled to whenever it changes, and stays drawn, since it may have the focus. */
  current: number;
  /** The row, with a key, which must take this style. */
  children: (index: number, style: { top: number; height: number }) => ReactNode;
  ref?: Ref<HTMLDivElement>;
}

const SPARE_ROWS = 16;

/** Draws only the rows that are near the screen. */
export function LongList({ count, rowHeight, current, children, className, ref, ...attributes }: Props) {
  const list = useRef<HTMLDivElement>(null);
  useImperativeHandle(ref, () => list.current as HTMLDivElement);
  const [topRow, setTopRow] = useState(0);
  useLayoutEffect(() => {
    const [box, top] = [list.current, current * rowHeight];
    if (!box || current < 0) return;
    const nearestTo = ({ scrollTop, clientHeight }: Element) =>
      Math.min(top, Math.max(scrollTop, top + rowHeight - clientHeight));
    const nearest = nearestTo(box);
    // After a jump, the rows on both sides say where it has led.
    box.scrollTop = Math.abs(nearest - box.scrollTop) > box.clientHeight ? top - box.clientHeight / 2 : nearest;
    // A panel that opens beside the list must not push the row out of it.
    let height = box.clientHeight;
    const observer = new ResizeObserver(() => {
      if (top >= box.scrollTop && top < box.scrollTop + height) box.scrollTop = nearestTo(box);
      height = box.clientHeight;
    });
    observer.observe(box);
    return () => observer.disconnect();
  }, [current, rowHeight]);
  const size = Math.ceil(innerHeight / rowHeight) + 2 * SPARE_ROWS;
  const first = Math.max(0, Math.min(topRow - SPARE_ROWS, count - size));
  const near = Array.from({ length: Math.min(size, count - first) }, (_, offset) => first + offset);
  const drawn = [...new Set([...near, ...(current >= 0 && current < count ? [current] : [])])].sort((a, b) => a - b);
  return (
    <div
      {...attributes}
      ref={list}
      className={`long-list ${className}`}
      onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / rowHeight))}
    >
      <div role="presentation" style={{ height: count * rowHeight }}>
        {drawn.map((index) => children(index, { top: index * rowHeight, height: rowHeight }))}
      </div>
    </div>
  );
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 12, PageUp: -12 };

/** The row that a key leads to, if it is one that moves. */
export function rowAfter(key: string, index: number, count: number): number | undefined {
  const step = STEPS[key];
  return step === undefined ? undefined : Math.max(0, Math.min(count - 1, index + step));
}
