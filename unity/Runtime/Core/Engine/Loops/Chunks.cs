using System;
using static Impel.Engine.Frame;
using static Impel.Engine.Loop;
using static Impel.Engine.Platform;
using static Impel.Engine.Routine;

namespace Impel.Engine
{
    /// <summary>The instructions that copy a chunk's rows in and out, a run at a time.</summary>
    internal static unsafe class Chunks
    {
        // A shorter run is not worth a call.
        const int LongRun = 16;

        /// <summary>The step is that of a column, of which 0 repeats one value.</summary>
        public static void Spread(Frame* frame, LoopView from, double* target, long step = 1)
        {
            Loop* own = frame->Loop;
            for (int index = 0; index < frame->Chunk.Count; index++)
            {
                Place first = PlaceIn(&own->Runs[index], from.Slots);
                double* values = from.Values + (from.Starts[own->Agents[index]] + first.Row) * step;
                double* rows = target + own->Starts[index];
                int length = own->Starts[index + 1] - own->Starts[index];
                long stride = first.Step * step;
                if (length < LongRun || stride > 1)
                {
                    for (int i = 0; i < length; i++) rows[i] = values[i * stride];
                }
                else if (stride == 0)
                {
                    new Span<double>(rows, length).Fill(*values);
                }
                else
                {
                    new Span<double>(values, length).CopyTo(new Span<double>(rows, length));
                }
            }
        }

        /// <summary>
        /// Unlike the core, it spreads the operands into the spare registers, and gives a plain line on those.
        /// </summary>
        public static Line Combine(Frame* frame, Line* line)
        {
            double* numbers = NumbersOf(frame->Routine, line);
            var plain = new Line { Op = (uint)numbers[0], Domain = line->Domain, Target = line->Target };
            uint* operands = &plain.A;
            for (int at = 0; at < line->NumberCount / Ir.ViewWidth; at++)
            {
                double* view = numbers + 1 + at * Ir.ViewWidth;
                bool isSpread = ((View*)view)->Domain == Ir.Shared;
                operands[at] = isSpread ? (uint)((View*)view)->Holder : (uint)(frame->Routine->RegisterCount + at);
                if (!isSpread) Spread(frame, ViewOf(frame, view), SpareRegister(frame, at));
            }
            return plain;
        }

        public static void Keep(Frame* frame, LoopView to, double* chunk)
        {
            Loop* own = frame->Loop;
            for (int index = 0; index < frame->Chunk.Count; index++)
            {
                Place first = PlaceIn(&own->Runs[index], to.Slots);
                double* values = to.Values + to.Starts[own->Agents[index]] + first.Row;
                for (int row = own->Starts[index], end = own->Starts[index + 1]; row < end; row++, values += first.Step)
                    *values = WithoutNegativeZero(chunk[row]);
            }
        }

        /// <summary>A LoadChunk or a StoreChunk. Fails if the column is too short.</summary>
        public static bool CopyChunk(Frame* frame, Line* line, double* numbers)
        {
            var table = (View*)numbers;
            Column* column = &frame->Columns[(int)table->Holder];
            BlockRows* rows = &frame->Domains[(int)table->Domain];
            if (rows->First + rows->Count > column->Length) return false;
            var whole = new LoopView
            {
                Values = column->Values + rows->First * column->Step, Starts = rows->Starts, Slots = (uint)table->Slots,
            };
            if ((Op)line->Op == Op.StoreChunk) Keep(frame, whole, RegisterAt(frame, line->A));
            else Spread(frame, whole, RegisterAt(frame, line->Target), column->Step);
            return true;
        }
    }
}
