import { ArrowLeftRight } from "lucide-react";
import { memo } from "react";
import type { Breakdown, GraphNode } from "../api/types";
import { own } from "../document/paths";
import { Hint } from "../fields/Form";
import { ChoiceInput, IconButton } from "../fields/inputs";
import { useBreakdowns } from "../state/breakdowns";
import { useEditor } from "../state/store";
import { decidedIds, positionsOf, showMembers } from "../state/whatIf";
import { BestCombinations } from "./BestCombinations";
import { Legend } from "./Legend";
import { OptionDetail } from "./OptionDetail";
import { paletteOf } from "./palette";
import { RestChoices, SubjectChoice } from "./QuestionChoices";
import { ScoreGrid } from "./ScoreGrid";
import { hasHeat, othersAt, type Question, requestFor, withWinners } from "./subjects";
import { useQuestion } from "./useQuestion";

interface GridQuestion extends Question {
  axes?: string[];
}

/** As many as the server answers with. */
const MOST_CELLS = 50_000;

export const isInGrid = (node: GraphNode): boolean => hasHeat(node) && node.groups.length > 1;

export const GridView = memo(function GridView() {
  return <BrainGrid key={useEditor((now) => now.brain)} />;
});

function BrainGrid() {
  const graphView = useEditor((now) => now.graphView);
  const isStale = useEditor((now) => !now.isGraphViewCurrent);
  const subjects = graphView?.nodes.filter(isInGrid) ?? [];
  const [question, ask] = useQuestion<GridQuestion>("grid", subjects);
  const node =
    subjects.find(({ id }) => id === question.subject) ?? subjects.find(({ kind }) => kind === "action") ?? subjects[0];
  const groups = node?.groups ?? [];
  const [rows = "", columns = ""] = new Set([
    ...(question.axes ?? []).filter((each) => groups.includes(each)),
    ...groups,
  ]);
  const breakdown = useBreakdowns(node ? { grid: requestFor(node, [rows, columns], question) } : {})("grid");
  const options = node?.path[0] === "actions" ? own(graphView?.action_options, `${node.path[1]}`) : undefined;
  if (!node) {
    return (
      <section className="breakdown-view" aria-label="Grid">
        <p className="hint breakdown-message">
          A grid compares the combinations of two groups. It needs an action or a value that is for several.
        </p>
      </section>
    );
  }

  const choices = { question, node, shown: [rows, columns], onChange: ask };
  const empty = groups.find((group) => !decidedIds(group).length);
  const setAxes = (...axes: string[]) => ask({ ...question, axes });
  return (
    <section className="breakdown-view" aria-label="Grid" data-stale={isStale || undefined}>
      <div className="breakdown-choices">
        <SubjectChoice subjects={subjects} {...choices} />
        <span className="line">
          <ChoiceInput
            label="Rows"
            value={rows}
            choices={groups}
            onChange={(to) => setAxes(to, to === columns ? rows : columns)}
          />
          <IconButton label="Swap rows and columns" icon={ArrowLeftRight} onClick={() => setAxes(columns, rows)} />
          <ChoiceInput
            label="Columns"
            value={columns}
            choices={groups}
            onChange={(to) => setAxes(to === rows ? columns : rows, to)}
          />
        </span>
        <RestChoices {...choices} />
      </div>
      <div className="grid-body">
        <div className="grid-cells">
          {empty ? (
            <p className="hint breakdown-message">The what-if has no {empty}. Add one to see this grid.</p>
          ) : breakdown ? (
            <Cells breakdown={withWinners(breakdown, question.winnerOf)} />
          ) : (
            decidedIds(rows).length * decidedIds(columns).length > MOST_CELLS && (
              <p className="hint breakdown-message">These two groups have too many pairs for a grid.</p>
            )
          )}
        </div>
        {options && (
          <aside className="edits">
            {options.shown && <OptionDetail option={options.shown} />}
            <Hint>Click a cell to see its option.</Hint>
            <strong>Best combinations</strong>
            <BestCombinations options={options} />
          </aside>
        )}
      </div>
    </section>
  );
}

/** Drawn as it was answered, which for a moment may not be as it is now asked. */
function Cells({ breakdown }: { breakdown: Breakdown }) {
  const node = useEditor((now) => now.nodes[breakdown.subject]);
  const members = useEditor((now) => now.graphView?.members);
  const choice = useEditor((now) =>
    now.graphView?.decision.choices.find(({ action }) => node?.path[0] === "actions" && action === node.path[1]),
  );
  const [down = "", across = ""] = breakdown.over;
  const [rows, columns] = [decidedIds(down), decidedIds(across)];
  const palette = paletteOf(node, [breakdown]);
  const cellOf = (positions?: Record<string, number>): [number, number] => [
    own(positions, down) ?? 0,
    own(positions, across) ?? 0,
  ];
  return (
    <>
      <ScoreGrid
        breakdown={breakdown}
        palette={palette}
        rows={rows}
        columns={columns}
        shown={cellOf(members)}
        chosen={choice && cellOf(positionsOf(choice))}
        onPick={([row, column]) =>
          showMembers({ ...othersAt(breakdown, row * columns.length + column), [down]: row, [across]: column })
        }
      />
      <Legend palette={palette}>{choice && <span>★ chosen</span>}</Legend>
    </>
  );
}
