using System.Runtime.CompilerServices;
using static Impel.Engine.Frame;
using static Impel.Engine.Platform;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    // The common instructions for a runtime without vectors, such as Mono: with no call for each line, and no jump that
    // depends on a comparison. To share their formulas with the vectors, through generics, slows Mono by a quarter.
    internal static unsafe partial class Elementwise
    {
        const int Step = sizeof(double);
        const long BitsOfOne = 0x3FF0000000000000, BitsOfHalf = 0x3FE0000000000000;
        const long BitsOfSaturation = 0x7E37E43C8800759C;

        /// <summary>Runs lines until one that it does not have, and gives that.</summary>
        static Line* RunInRows(Frame* frame, Line* line, Line* end)
        {
            var registers = (byte*)frame->Registers;
            double* numbers = Items<double>(&frame->Routine->Numbers);
            byte** ends = frame->Ends;
            long width = frame->Width * sizeof(double);
            for (; line < end; line++)
            {
                // The row moves along the first register, and the line's own lie so many bytes on from that.
                byte* row = registers, last = ends[line->Domain];
                long d = line->Target * width, a = line->A * width, b = line->B * width, c;
                Column* column;
                double* k;
                switch ((Op)line->Op)
                {
                    case Op.Constant:
                        c = *(long*)(numbers + line->FirstNumber);
                        do *(long*)(row + d) = c; while ((row += Step) < last);
                        break;
                    case Op.Load:
                        c = (int)numbers[line->FirstNumber];
                        column = frame->Columns + c;
                        if (frame->Tick->Changed[c] != null || !Opens(frame, column, last - row)) return line;
                        k = column->Values;
                        for (c = column->Step; row < last; row += Step, k += c) *(double*)(row + d) = *k;
                        break;
                    case Op.Add:
                        do PutSaturated(row + d, Get(row + a) + Get(row + b)); while ((row += Step) < last);
                        break;
                    case Op.Subtract:
                        do PutSaturated(row + d, Get(row + a) - Get(row + b)); while ((row += Step) < last);
                        break;
                    case Op.Multiply:
                        do PutSaturated(row + d, Get(row + a) * Get(row + b)); while ((row += Step) < last);
                        break;
                    case Op.Minimum:
                        do *(long*)(row + d) = Either(Get(row + a) < Get(row + b), row + a, row + b);
                        while ((row += Step) < last);
                        break;
                    case Op.Maximum:
                        do *(long*)(row + d) = Either(Get(row + a) > Get(row + b), row + a, row + b);
                        while ((row += Step) < last);
                        break;
                    case Op.Less:
                        do *(long*)(row + d) = Truth(Get(row + a) < Get(row + b)); while ((row += Step) < last);
                        break;
                    case Op.LessOrEqual:
                        do *(long*)(row + d) = BitsOfOne - Truth(Get(row + b) < Get(row + a));
                        while ((row += Step) < last);
                        break;
                    case Op.Equal:
                        do *(long*)(row + d) = Truth(Get(row + a) == Get(row + b)); while ((row += Step) < last);
                        break;
                    case Op.Where:
                        c = line->C * width;
                        do *(long*)(row + d) = Either(Bits(row + a) >= BitsOfHalf, row + b, row + c);
                        while ((row += Step) < last);
                        break;
                    case Op.Rescale:
                        k = numbers + line->FirstNumber;
                        do PutClamped(row + d, (Get(row + a) - k[0]) / (k[1] - k[0]), 0, 1);
                        while ((row += Step) < last);
                        break;
                    case Op.Line:
                        k = numbers + line->FirstNumber;
                        do PutClamped(row + d, k[1] * (Get(row + a) - k[0]) + k[2], k[3], k[4]);
                        while ((row += Step) < last);
                        break;
                    case Op.Response:
                        k = numbers + line->FirstNumber;
                        do *(double*)(row + d) =
                            Absolute(k[2] - Clamp(k[0] * Get(row + a) + k[1], 0, 1)) * Get(row + b);
                        while ((row += Step) < last);
                        break;
                    case Op.UnitResponse:
                        k = numbers + line->FirstNumber;
                        do *(double*)(row + d) = UnitResponse(Get(row + a), k) * Get(row + b);
                        while ((row += Step) < last);
                        break;
                    case Op.MarkIfLess:
                        k = numbers + line->FirstNumber;
                        c = line->C * width;
                        do *(long*)(row + d) = Either(Get(row + a) < Get(row + b), (byte*)k, row + c);
                        while ((row += Step) < last);
                        break;
                    case Op.Broadcast:
                        if (AgentsInBlock(frame) != 1 || numbers[line->FirstNumber] != Ir.Agent) return line;
                        c = Bits(row + a);
                        do *(long*)(row + d) = c; while ((row += Step) < last);
                        break;
                    case Op.Greatest:
                        if (AgentsInBlock(frame) != 1 || line->Domain != Ir.Agent) return line;
                        c = frame->Domains[(int)numbers[line->FirstNumber]].Count;
                        Greatest((double*)(row + a), c, (double*)(row + d));
                        break;
                    case Op.PositionOfGreatest:
                        if (AgentsInBlock(frame) != 1 || line->Domain != Ir.Agent) return line;
                        c = frame->Domains[(int)numbers[line->FirstNumber]].Count;
                        *(double*)(row + d) = Greatest((double*)(row + a), c, (double*)(row + d));
                        break;
                    default: return line;
                }
            }
            return line;
        }

        /// <summary>Writes it, and gives its position.</summary>
        static long Greatest(double* values, long rows, double* greatest)
        {
            *greatest = Ir.Nothing;
            double* best = greatest;
            for (double* end = values + rows, row = values; row < end; row++)
            {
                if (*row > *best) best = row;
            }
            *greatest = *best;
            return best == greatest ? -1 : best - values;
        }

        /// <summary>It looks at the bits, for which Mono makes far shorter code.</summary>
        [MethodImpl(Inlined)]
        static void PutSaturated(byte* row, double x)
        {
            *(double*)row = x;
            if ((*(long*)row & long.MaxValue) > BitsOfSaturation) *(double*)row = Saturated(*(double*)row);
        }

        [MethodImpl(Inlined)]
        static void PutClamped(byte* row, double x, double lowest, double highest)
        {
            *(double*)row = x;
            if (!(*(double*)row > lowest)) *(double*)row = lowest;
            if (*(double*)row > highest) *(double*)row = highest;
        }

        [MethodImpl(Inlined)]
        static double Get(byte* row) => *(double*)row;

        [MethodImpl(Inlined)]
        static long Bits(byte* row) => *(long*)row;

        [MethodImpl(Inlined)]
        static long Truth(bool condition) => BitsOfOne & -(long)OneIf(condition);

        [MethodImpl(Inlined)]
        static long Either(bool condition, byte* then, byte* otherwise) =>
            *(long*)(otherwise + ((then - otherwise) & -(long)OneIf(condition)));
    }
}
