/** Paints a canvas that has a pixel for each cell. Rows run from the bottom up, and a cell with no paint stays clear. */
export function paintCells<Cell>(
  canvas: HTMLCanvasElement | null,
  cells: Cell[],
  paintOf: (cell: Cell, index: number) => { colour: string; opacity?: number } | null,
): void {
  const brush = canvas?.getContext("2d");
  if (!canvas || !brush) return;
  const { width, height } = canvas;
  brush.clearRect(0, 0, width, height);
  cells.forEach((cell, index) => {
    const paint = paintOf(cell, index);
    if (!paint) return;
    brush.fillStyle = paint.colour;
    brush.globalAlpha = paint.opacity ?? 1;
    brush.fillRect(index % width, height - 1 - Math.floor(index / width), 1, 1);
  });
}
