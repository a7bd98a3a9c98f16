using static Impel.Engine.Arena;
using static Impel.Engine.Frame;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>
    /// A weighted draw as a race: each option waits an exponential time divided by its score. Each brings its own
    /// chance, so the order in which members arrive does not sway the draw.
    /// </summary>
    internal static unsafe class Draws
    {
        /// <summary>One agent's rows of one option.</summary>
        struct OptionRows
        {
            public double* Scores, Chances;
            public int Count;
        }

        /// <summary>Which scores take part. Of those that tie at the cut, only the first few fit in the top.</summary>
        struct Shortlist
        {
            public double Highest, Cut;
            public int PlacesAtCut;
        }

        static OptionRows RowsOf(Frame* frame, Line* line, uint option, int agent)
        {
            int* starts = frame->Domains[(int)NumbersOf(frame->Routine, line)[DrawFirstDomain + option]].Starts;
            return new OptionRows
            {
                Scores = ListedOperand(frame, line, FirstScoreOperand + 2 * option) + starts[agent],
                Chances = ListedOperand(frame, line, FirstScoreOperand + 2 * option + 1) + starts[agent],
                Count = starts[agent + 1] - starts[agent],
            };
        }

        static long MostTop(RoutineHeader* routine, Line* line) =>
            More(ToInteger(NumbersOf(routine, line)[DrawMostTop]), 0);

        /// <summary>The heap has room for the top scores, of which it gives the least first.</summary>
        static Shortlist ShortlistOf(Frame* frame, Line* line, int agent, Heap best)
        {
            long top = Fewer(ToInteger(ListedOperand(frame, line, TopOperand)[agent]), MostTop(frame->Routine, line));
            Shortlist listed = default;
            for (uint option = 0; option < OptionCount(line); option++)
            {
                OptionRows rows = RowsOf(frame, line, option, agent);
                for (int row = 0; row < rows.Count; row++)
                {
                    double score = rows.Scores[row];
                    listed.Highest = Greater(score, listed.Highest);
                    if (!(score > 0) || top <= 0 || (best.Size == top && score <= best.Entries->Cost)) continue;
                    if (best.Size == top) best.PopItem();
                    best.PushItem(score, 0, 0);
                }
            }
            listed.Cut = top > 0 && best.Size == top ? best.Entries->Cost : 0;
            for (long place = 0; place < best.Size; place++)
                listed.PlacesAtCut += best.Entries[place].Cost == listed.Cut ? 1 : 0;
            return listed;
        }

        static double WinnerFor(Frame* frame, Line* line, int agent, Heap best)
        {
            Shortlist listed = ShortlistOf(frame, line, agent, best);
            double least = Greater(listed.Highest * ListedOperand(frame, line, ShareOperand)[agent], listed.Cut);
            double winner = -1, soonest = Unbounded;
            uint options = OptionCount(line);
            for (uint option = 0; option < options; option++)
            {
                OptionRows rows = RowsOf(frame, line, option, agent);
                for (int row = 0; row < rows.Count; row++)
                {
                    double score = rows.Scores[row];
                    if (score <= 0 || score < least) continue;
                    if (score == listed.Cut && listed.PlacesAtCut-- <= 0) continue;
                    double wait = -Exponentials.Logarithm(1 - rows.Chances[row]) * (listed.Highest / score);
                    if (wait < soonest) (winner, soonest) = (option + (double)options * row, wait);
                }
            }
            return winner;
        }

        static Heap TakeBest(Arena* scratch, RoutineHeader* routine, Line* line, int rows)
        {
            long room = Fewer(MostTop(routine, line), (long)OptionCount(line) * rows);
            return new Heap { Entries = scratch->Take<HeapEntry>(room) };
        }

        public static ulong DrawScratchSize(RoutineHeader* routine, Line* line, int rows)
        {
            Arena measure = ArenaIn(null);
            TakeBest(&measure, routine, line, rows);
            return measure.Used;
        }

        public static void Draw(Frame* frame, Line* line)
        {
            Arena scratch = ArenaIn(frame->Scratch);
            Heap best = TakeBest(&scratch, frame->Routine, line, frame->Capacity);
            double* target = RegisterAt(frame, line->Target);
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
                target[agent] = WinnerFor(frame, line, agent, best);
        }
    }
}
