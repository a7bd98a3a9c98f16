using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The instructions from members to their agent.</summary>
    internal static unsafe class Groups
    {
        public static double Sum(double* values, int step, int rows)
        {
            double sum = 0;
            for (int row = 0; row < rows; row++, values += step) sum += *values;
            return Saturated(sum);
        }

        /// <summary>Writes the greatest value or Nothing, then its first position or -1.</summary>
        public static void Greatest(double* target, double* values, int step, int rows)
        {
            double greatest = Nothing;
            int position = -1;
            for (int row = 0; row < rows; row++, values += step)
            {
                if (*values > greatest) (greatest, position) = (*values, row);
            }
            target[0] = greatest;
            target[1] = position;
        }

        /// <summary>The same, of: C * D * weight where A holds and B is the key, and otherwise a constant.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        public static void Best(double* cells, Line* line, int rows)
        {
            double* numbers = cells + line->Numbers;
            double best = Nothing;
            int position = -1, failed = -1;
            for (int first = 0; first < rows; first += 64)
            {
                int count = Math.Min(rows - first, 64);
                long all = (long)(ulong.MaxValue >> (64 - count)), passing = Passing(cells, line, first, count) & all;
                if (failed < 0 && passing != all) failed = first + LowestBit(~passing);
                for (; passing != 0; passing &= passing - 1)
                {
                    int row = first + LowestBit(passing);
                    double score = cells[line->C + row * line->StepC] * cells[line->D + row * line->StepD];
                    // An input may lie beyond the bounds, and saturates only where it is multiplied.
                    if (numbers[4] != 0) score = Saturated(score);
                    if (numbers[2] != 1) score = Saturated(score * numbers[2]);
                    if (score > best) (best, position) = (score, row);
                }
            }
            if (best <= numbers[3] && failed >= 0 && (best < numbers[3] || failed < position))
                (best, position) = (numbers[3], failed);
            double* target = cells + line->Target;
            target[0] = best;
            target[1] = position;
        }

        [MethodImpl(Inlined)]
        static long Passing(double* cells, Line* line, int first, int rows)
        {
            double* gate = cells + line->A + first * line->StepA, kind = cells + line->B + first * line->StepB;
            double key = cells[line->Numbers + 1];
            if (Vector.IsHardwareAccelerated && line->StepA != 0 && (line->StepB != 0 || *kind == key))
            {
                return Lanes.Passing(gate, kind, line->StepB, key, rows);
            }
            long passing = 0;
            for (int row = 0; row < rows; row++, gate += line->StepA, kind += line->StepB)
            {
                passing |= (1L << row) & Mask(*gate >= 0.5 & *kind == key);
            }
            return passing;
        }

        /// <summary>Its position, read off the exponent of that bit alone.</summary>
        [MethodImpl(Inlined)]
        static int LowestBit(long bits) => ((int)(BitConverter.DoubleToInt64Bits(bits & -bits) >> 52) & 0x7FF) - 1023;

        public static double MemberAt(double* values, int step, int rows, double position) =>
            position >= 0 && position < rows ? values[(int)position * step] : 0;

        /// <summary>The top scores are a heap, with the least first.</summary>
        static void Raise(double[] heap, int place, double score)
        {
            for (; place > 0 && score < heap[(place - 1) >> 1]; place = (place - 1) >> 1)
                heap[place] = heap[(place - 1) >> 1];
            heap[place] = score;
        }

        static void ReplaceLeast(double[] heap, int size, double score)
        {
            int place = 0;
            for (int below = 1; below < size; place = below, below = 2 * below + 1)
            {
                if (below + 1 < size && heap[below + 1] < heap[below]) below++;
                heap[place] = heap[below];
            }
            Raise(heap, place, score);
        }

        /// <summary>A weighted draw as a race: each option waits an exponential time divided by its score.</summary>
        public static double Draw(VM vm, int[] places, double[] numbers)
        {
            int top = (int)numbers[0], optionCount = places.Length >> 1, kept = 0, placesAtCut = 0;
            double[] best = vm.Scratch(top);
            double highest = 0;
            for (int option = 0; option < optionCount; option++)
            {
                for (int row = 0, rows = vm.CountOf((int)numbers[2 + option]); row < rows; row++)
                {
                    double score = vm.At(places[2 * option], row);
                    highest = Greater(score, highest);
                    if (score <= 0 || top == 0) continue;
                    if (kept < top) Raise(best, kept++, score);
                    else if (score > best[0]) ReplaceLeast(best, kept, score);
                }
            }
            // Only so many of the options that tie for the last place fit in the top; the first ones do.
            double cut = top > 0 && kept == top ? best[0] : 0, winner = -1, soonest = double.PositiveInfinity;
            for (int place = 0; place < kept; place++) placesAtCut += best[place] == cut ? 1 : 0;
            for (int option = 0; option < optionCount; option++)
            {
                for (int row = 0, rows = vm.CountOf((int)numbers[2 + option]); row < rows; row++)
                {
                    double score = vm.At(places[2 * option], row);
                    if (score <= 0 || score < cut || score < highest * numbers[1]) continue;
                    if (score == cut && --placesAtCut < 0) continue;
                    double wait = -Exponentials.Log(1 - vm.At(places[2 * option + 1], row)) * (highest / score);
                    if (wait < soonest) (winner, soonest) = (option + (double)optionCount * row, wait);
                }
            }
            return winner;
        }
    }
}
