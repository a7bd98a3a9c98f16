using System.Runtime.CompilerServices;
using static Impel.Engine.Frame;
using static Impel.Engine.Loop;
using static Impel.Engine.Platform;

namespace Impel.Engine
{
    /// <summary>The instructions that reduce a loop's rows. Whichever axis is inner, they give the same bits.</summary>
    internal static unsafe class Sinks
    {
        [MethodImpl(Inlined)]
        static bool Outranks(double value, double position, double other, double otherPosition) =>
            value >= other && (value > other || position < otherPosition);

        public static void AddUp(Frame* frame, LoopView to, double* chunk)
        {
            Loop* own = frame->Loop;
            for (int index = 0; index < frame->Chunk.Count; index++)
            {
                Place first = PlaceIn(&own->Runs[index], to.Slots);
                double* sums = to.Values + to.Starts[own->Agents[index]] + first.Row;
                for (int row = own->Starts[index], end = own->Starts[index + 1]; row < end; row++, sums += first.Step)
                    *sums += chunk[row];
            }
        }

        public static void KeepGreatest(Frame* frame, double* numbers, double* chunk)
        {
            Loop* own = frame->Loop;
            var table = (Ranking*)numbers;
            LoopView to = ViewOf(frame, numbers);
            double* best = to.Values, positions = HolderAt(frame, table->Positions, table->Domain);
            for (int index = 0; index < frame->Chunk.Count; index++)
            {
                Run* run = &own->Runs[index];
                Place first = PlaceIn(run, to.Slots), along = PlaceIn(run, (uint)table->Order);
                long at = to.Starts[run->Agent] + first.Row;
                for (int row = own->Starts[index], end = own->Starts[index + 1]; row < end; row++)
                {
                    if (chunk[row] >= best[at] && Outranks(chunk[row], along.Row, best[at], positions[at]))
                        (best[at], positions[at]) = (chunk[row], along.Row);
                    at += first.Step;
                    along.Row += along.Step;
                }
            }
        }

        public static void ShortlistRows(Frame* frame, double* numbers, double* chunk)
        {
            Loop* own = frame->Loop;
            var table = (Ranking*)numbers;
            int* starts = frame->Domains[(int)table->Domain].Starts;
            for (int index = 0; index < frame->Chunk.Count; index++)
            {
                int agent = own->Agents[index], length = own->Starts[index + 1] - own->Starts[index];
                HeapEntry* worst = own->Shortlist + starts[agent];
                var best = new Heap { Entries = worst, Size = starts[agent + 1] - starts[agent] };
                Place along = PlaceIn(&own->Runs[index], (uint)table->Order);
                double* rows = chunk + own->Starts[index];
                if (best.Size <= 0) continue;
                for (int i = 0; i < length; i++)
                {
                    if (rows[i] < worst->Cost || rows[i] <= 0) continue;
                    var entry = new HeapEntry { Cost = rows[i], Order = OrderOf(along.Row + (uint)i * along.Step) };
                    if (!Heap.IsBefore(worst, &entry)) continue;
                    best.PopItem();
                    best.RaiseEntry(best.Size++, entry);
                }
            }
        }
    }
}
