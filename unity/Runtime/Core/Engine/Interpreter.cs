using static Impel.Engine.Columns;
using static Impel.Engine.Frame;
using static Impel.Engine.Routine;
using static Impel.Engine.Series;

namespace Impel.Engine
{
    /// <summary>Each instruction runs over a block of rows.</summary>
    internal static unsafe class Interpreter
    {
        static bool HoldsAnywhere(Frame* frame, Line* line, int rows)
        {
            for (uint index = 0; index < line->B; index++)
            {
                double* mask = ListedOperand(frame, line, index);
                for (int row = 0; row < rows; row++)
                {
                    if (mask[row] >= 0.5) return true;
                }
            }
            return false;
        }

        /// <summary>Fails if a column is too short, or if a write or a search finds no room.</summary>
        public static bool RunBlock(Frame* frame)
        {
            RoutineHeader* routine = frame->Routine;
            for (int domain = 0; domain < DomainCount(routine); domain++)
                frame->Ends[domain] = (byte*)(frame->Registers + frame->Domains[domain].Count);
            // The last block may have failed inside a loop.
            SetRowCount(frame, ChunkDomain(routine), 0);
            for (Line* line = LinesOf(routine), end = line + routine->Lines.Count;; line++)
            {
                line = Elementwise.RunCommonLines(frame, line, end);
                if (line >= end) return true;
                int rows = frame->Domains[line->Domain].Count;
                if (rows == 0) continue;
                double* k = NumbersOf(routine, line);
                double* d = RegisterAt(frame, line->Target), a = RegisterAt(frame, line->A);
                switch ((Op)line->Op)
                {
                    case Op.Load:
                        if (!LoadInput(frame, (int)k[0], line->Domain, d)) return false;
                        break;
                    case Op.Recall:
                        for (int row = 0; k[0] < 0 && row < rows; row++) d[row] = 0;
                        if (k[0] >= 0 && !LoadInput(frame, (int)k[0], line->Domain, d)) return false;
                        TargetMemory.Recall(frame, line);
                        break;
                    case Op.LoadRescaled:
                        if (!RunLoadRescaled(frame, line, k)) return false;
                        break;
                    case Op.Store:
                    case Op.StoreInteger:
                        if (!RunStore(frame, line, &frame->Columns[(int)k[0]])) return false;
                        break;
                    case Op.Remember:
                        if (!TargetMemory.Remember(frame, line)) return false;
                        break;
                    case Op.Assign:
                        if (!Tick.Assign(frame, (int)k[0], a)) return false;
                        break;
                    case Op.Skip: line += HoldsAnywhere(frame, line, rows) ? 0 : (int)k[0]; break;

                    case Op.Logistic: Logistic(rows, d, a, k[0], k[1]); break;
                    case Op.Gaussian: Gaussian(rows, d, a, k[0], k[1], k[2]); break;
                    case Op.LogOdds: LogOdds(rows, d, a); break;
                    case Op.Wave: Wave(rows, d, a, k[0]); break;

                    case Op.Broadcast: Groups.Broadcast(frame, line); break;
                    case Op.Sum:
                    case Op.Greatest:
                    case Op.PositionOfGreatest: Groups.Reduce(frame, line); break;
                    case Op.MemberAt:
                    case Op.Gather: Groups.Gather(frame, line, a, (int)k[0], RegisterAt(frame, line->B)); break;
                    case Op.Index: Groups.NumberRows(frame, line); break;
                    case Op.Find: Groups.Find(frame, line); break;
                    case Op.Draw: Draws.Draw(frame, line); break;

                    case Op.Loop:
                        if ((line = Loop.BeginLoop(frame, line)) == null) return false;
                        break;
                    case Op.Repeat: line = Loop.RepeatLoop(frame); break;
                    case Op.Spread: Chunks.Spread(frame, Loop.ViewOf(frame, k), d); break;
                    case Op.Combine:
                        Line combined = Chunks.Combine(frame, line);
                        Elementwise.RunCommonLines(frame, &combined, &combined + 1);
                        break;
                    case Op.Fetch:
                        LoopView buffer = Loop.ViewOf(frame, k);
                        Groups.Gather(frame, line, buffer.Values, buffer.Domain, a);
                        break;
                    case Op.LoadChunk:
                    case Op.StoreChunk:
                        if (!Chunks.CopyChunk(frame, line, k)) return false;
                        break;
                    case Op.Keep: Chunks.Keep(frame, Loop.ViewOf(frame, k), a); break;
                    case Op.AddUp: Sinks.AddUp(frame, Loop.ViewOf(frame, k), a); break;
                    case Op.KeepGreatest: Sinks.KeepGreatest(frame, k, a); break;
                    case Op.Shortlist: Sinks.ShortlistRows(frame, k, a); break;

                    case Op.ClippedCentroid: Centroid.ClippedCentroid(frame, line, rows); break;
                    case Op.Defuzzify: Defuzzifiers.Defuzzify(frame, line); break;
                    case Op.Search:
                        if (!Search.SearchBlock(frame, line)) return false;
                        break;
                    case Op.Found: Search.ReadFindings(frame, line); break;

                    default:
                        double* b = RegisterAt(frame, line->B), c = RegisterAt(frame, line->C);
                        Elementwise.RunElementwise((Op)line->Op, rows, d, a, b, c, k, (int)line->NumberCount);
                        break;
                }
            }
        }
    }
}
