using System.Numerics;
using System.Runtime.CompilerServices;
using static Impel.Engine.Frame;
using static Impel.Engine.Lanes;
using static Impel.Engine.Platform;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;
using Lane = System.Numerics.Vector<double>;

namespace Impel.Engine
{
    // The common instructions in vectors, which a C compiler makes of the core's loops by itself. They give the same
    // bits as row by row, but for the sign of 0, which no result shows. One row is one vector, so that it takes no
    // jump either. The last vector may run past the last row, where nothing is ever read.
    internal static unsafe partial class Elementwise
    {
        static int Size
        {
            [MethodImpl(Inlined)]
            get => sizeof(Lane);
        }

        /// <summary>Runs lines until one that it does not have, and gives that. It calls nothing.</summary>
        static Line* RunInLanes(Frame* frame, Line* line, Line* end)
        {
            var registers = (byte*)frame->Registers;
            double* numbers = Items<double>(&frame->Routine->Numbers);
            byte** ends = frame->Ends;
            long width = frame->Width * sizeof(double);
            // With the step at the top, each case jumps straight to the next line's.
            for (line--;;)
            {
                if (++line >= end) return line;
                // The row moves along the first register, and the line's own lie so many bytes on from that.
                byte* row = registers, last = ends[line->Domain];
                long d = line->Target * width, a = line->A * width, c;
                Column* column;
                double* k;
                Lane x;
                switch ((Op)line->Op)
                {
                    case Op.Constant:
                        x = new Lane(numbers[line->FirstNumber]);
                        do *(Lane*)(row + d) = x; while ((row += Size) < last);
                        break;
                    case Op.Load:
                        c = (long)numbers[line->FirstNumber];
                        column = frame->Columns + c;
                        if (frame->Tick->Changed[c] != null || !Opens(frame, column, last - row)) return line;
                        if (column->Step == 0)
                        {
                            x = new Lane(*column->Values);
                            do *(Lane*)(row + d) = x; while ((row += Size) < last);
                            break;
                        }
                        a = (byte*)column->Values - row;
                        do *(Lane*)(row + d) = At(row + a); while ((row += Size) < last);
                        break;
                    case Op.Store:
                        column = frame->Columns + (long)numbers[line->FirstNumber];
                        if (last - row != sizeof(double) || !Opens(frame, column, sizeof(double))) return line;
                        *column->Values = WithoutNegativeZero(new Lane(*(double*)(row + a)))[0];
                        break;
                    case Op.Add:
                        do *(Lane*)(row + d) = Saturated(At(row + a) + At(row, line->B, width));
                        while ((row += Size) < last);
                        break;
                    case Op.Subtract:
                        do *(Lane*)(row + d) = Saturated(At(row + a) - At(row, line->B, width));
                        while ((row += Size) < last);
                        break;
                    case Op.Multiply:
                        do *(Lane*)(row + d) = Saturated(At(row + a) * At(row, line->B, width));
                        while ((row += Size) < last);
                        break;
                    case Op.Divide:
                        do *(Lane*)(row + d) = Defined(At(row + a) / WithoutNegativeZero(At(row, line->B, width)));
                        while ((row += Size) < last);
                        break;
                    case Op.Minimum:
                        do *(Lane*)(row + d) = Vector.Min(At(row + a), At(row, line->B, width));
                        while ((row += Size) < last);
                        break;
                    case Op.Maximum:
                        do *(Lane*)(row + d) = Vector.Max(At(row + a), At(row, line->B, width));
                        while ((row += Size) < last);
                        break;
                    case Op.Less:
                        do *(Lane*)(row + d) = Less(At(row + a), At(row, line->B, width)) & Lane.One;
                        while ((row += Size) < last);
                        break;
                    case Op.LessOrEqual:
                        do *(Lane*)(row + d) = AtMost(At(row + a), At(row, line->B, width)) & Lane.One;
                        while ((row += Size) < last);
                        break;
                    case Op.Equal:
                        do *(Lane*)(row + d) = Equal(At(row + a), At(row, line->B, width)) & Lane.One;
                        while ((row += Size) < last);
                        break;
                    case Op.Abs: do *(Lane*)(row + d) = Vector.Abs(At(row + a)); while ((row += Size) < last); break;
                    case Op.Sqrt:
                        do *(Lane*)(row + d) = Vector.SquareRoot(Vector.Max(At(row + a), Lane.Zero));
                        while ((row += Size) < last);
                        break;
                    case Op.Where:
                        do *(Lane*)(row + d) = Either(
                            AtMost(new Lane(0.5), At(row + a)), At(row, line->B, width), At(row, line->C, width));
                        while ((row += Size) < last);
                        break;
                    case Op.Rescale:
                        k = numbers + line->FirstNumber;
                        do *(Lane*)(row + d) = Rescale(At(row + a), new Lane(k[0]), new Lane(k[1] - k[0]));
                        while ((row += Size) < last);
                        break;
                    case Op.Line:
                        k = numbers + line->FirstNumber;
                        do *(Lane*)(row + d) = Straight(At(row + a), k); while ((row += Size) < last);
                        break;
                    case Op.Logistic:
                        if (last - row != sizeof(double)) return line;
                        k = numbers + line->FirstNumber;
                        *(Lane*)(row + d) =
                            new Lane(Series.LogisticAt(*(double*)(row + a), k[0], k[1] / Exponentials.Ln2));
                        break;
                    case Op.Polyline:
                        if (last - row != sizeof(double)) return line;
                        k = numbers + line->FirstNumber;
                        c = line->NumberCount / 2;
                        *(Lane*)(row + d) = new Lane(Curves.Polyline(k, k + c, (int)c, *(double*)(row + a)));
                        break;
                    case Op.Response:
                        k = numbers + line->FirstNumber;
                        do *(Lane*)(row + d) = Response(At(row + a), k) * At(row, line->B, width);
                        while ((row += Size) < last);
                        break;
                    case Op.UnitResponse:
                        k = numbers + line->FirstNumber;
                        do *(Lane*)(row + d) = UnitResponse(At(row + a), k) * At(row, line->B, width);
                        while ((row += Size) < last);
                        break;
                    case Op.RootResponse:
                        k = numbers + line->FirstNumber;
                        do *(Lane*)(row + d) =
                            UnitResponse(Vector.SquareRoot(At(row + a)), k) * At(row, line->B, width);
                        while ((row += Size) < last);
                        break;
                    case Op.ProductResponse:
                        k = numbers + line->FirstNumber;
                        do *(Lane*)(row + d) =
                            UnitResponse(At(row + a) * At(row, line->C, width), k) * At(row, line->B, width);
                        while ((row += Size) < last);
                        break;
                    case Op.StepResponse:
                        k = numbers + line->FirstNumber;
                        do *(Lane*)(row + d) = StepResponse(At(row + a), k) * At(row, line->B, width);
                        while ((row += Size) < last);
                        break;
                    case Op.MarkIfLess:
                        x = new Lane(numbers[line->FirstNumber]);
                        do *(Lane*)(row + d) =
                            Either(Less(At(row + a), At(row, line->B, width)), x, At(row, line->C, width));
                        while ((row += Size) < last);
                        break;
                    case Op.AddScaled:
                        x = new Lane(numbers[line->FirstNumber]);
                        do *(Lane*)(row + d) = Saturated(Saturated(At(row + a) * x) + At(row, line->B, width));
                        while ((row += Size) < last);
                        break;
                    case Op.AddBothScaled:
                        k = numbers + line->FirstNumber;
                        do *(Lane*)(row + d) = At(row + a) * new Lane(k[0]) + At(row, line->B, width) * new Lane(k[1]);
                        while ((row += Size) < last);
                        break;
                    case Op.AddThree:
                        do *(Lane*)(row + d) = At(row + a) + At(row, line->B, width) + At(row, line->C, width);
                        while ((row += Size) < last);
                        break;
                    case Op.Plateau:
                        k = numbers + line->FirstNumber;
                        do *(Lane*)(row + d) = Plateau(At(row + a), k); while ((row += Size) < last);
                        break;
                    case Op.Average:
                        k = numbers + line->FirstNumber;
                        do *(Lane*)(row + d) =
                            Average(At(row + a), At(row, line->B, width), At(row, line->C, width), k);
                        while ((row += Size) < last);
                        break;
                    case Op.Broadcast:
                        if (AgentsInBlock(frame) != 1 || numbers[line->FirstNumber] != Ir.Agent) return line;
                        x = new Lane(*(double*)(row + a));
                        do *(Lane*)(row + d) = x; while ((row += Size) < last);
                        break;
                    case Op.Sum:
                        if (AgentsInBlock(frame) != 1 || line->Domain != Ir.Agent) return line;
                        c = frame->Domains[(long)numbers[line->FirstNumber]].Count;
                        *(Lane*)(row + d) = Sum((double*)(row + a), c);
                        break;
                    case Op.Greatest:
                        if (AgentsInBlock(frame) != 1 || line->Domain != Ir.Agent) return line;
                        c = frame->Domains[(long)numbers[line->FirstNumber]].Count;
                        *(Lane*)(row + d) = Greatest((double*)(row + a), c);
                        break;
                    case Op.PositionOfGreatest:
                        if (AgentsInBlock(frame) != 1 || line->Domain != Ir.Agent) return line;
                        c = frame->Domains[(long)numbers[line->FirstNumber]].Count;
                        *(Lane*)(row + d) = PositionOfGreatest((double*)(row + a), c);
                        break;
                    case Op.MemberAt:
                        if (AgentsInBlock(frame) != 1 || line->Domain != Ir.Agent) return line;
                        c = frame->Domains[(long)numbers[line->FirstNumber]].Count;
                        k = (double*)(row + line->B * width);
                        *(Lane*)(row + d) = new Lane(*k >= 0 && *k < c ? ((double*)(row + a))[(int)*k] : 0);
                        break;
                    default: return line;
                }
            }
        }

        /// <summary>In the order of the rows, on which its rounding depends.</summary>
        [MethodImpl(Inlined)]
        static Lane Sum(double* values, long rows)
        {
            double total = 0;
            for (long row = 0; row < rows; row++) total += values[row];
            return Saturated(new Lane(total));
        }

        /// <summary>In every lane.</summary>
        [MethodImpl(Inlined)]
        static Lane Greatest(double* values, long rows)
        {
            Lane best = new Lane(Ir.Nothing);
            for (; rows >= Lane.Count; rows -= Lane.Count, values += Lane.Count)
                best = Vector.Max(best, *(Lane*)values);
            Lane each = best;
            for (int lane = 0; lane < Lane.Count; lane++) best = Vector.Max(best, new Lane(each[lane]));
            while (rows > 0) best = Vector.Max(best, new Lane(values[--rows]));
            return best;
        }

        /// <summary>In every lane. What lies past the last row comes after the greatest, so it is not first.</summary>
        [MethodImpl(Inlined)]
        static Lane PositionOfGreatest(double* values, long rows)
        {
            Lane best = Greatest(values, rows), places = Places, first = new Lane(Ir.Saturation);
            for (long row = 0; row < rows; row += Lane.Count, places += new Lane(Lane.Count))
                first = Vector.Min(first, Either(Equal(*(Lane*)(values + row), best), places, first));
            Lane each = first;
            for (int lane = 0; lane < Lane.Count; lane++) first = Vector.Min(first, new Lane(each[lane]));
            return Either(Less(new Lane(Ir.Nothing), best), first, new Lane(-1.0));
        }

        /// <summary>Whether the block is the first, and its so many bytes of rows are in the column.</summary>
        [MethodImpl(Inlined)]
        static bool Opens(Frame* frame, Column* column, long bytes) =>
            frame->Domains[Ir.Agent].First == 0 && (ulong)(bytes - 1) < (ulong)column->Length * sizeof(double);

        [MethodImpl(Inlined)]
        static Lane At(byte* row) => *(Lane*)row;

        [MethodImpl(Inlined)]
        static Lane At(byte* row, uint register, long width) => *(Lane*)(row + register * width);

        [MethodImpl(Inlined)]
        static Lane Either(Lane mask, Lane then, Lane otherwise) => Vector.ConditionalSelect(mask, then, otherwise);

        [MethodImpl(Inlined)]
        static Lane Straight(Lane x, double* k) =>
            Clamp(new Lane(k[1]) * (x - new Lane(k[0])) + new Lane(k[2]), new Lane(k[3]), new Lane(k[4]));

        [MethodImpl(Inlined)]
        static Lane Response(Lane x, double* k) =>
            Vector.Abs(new Lane(k[2]) - Clamp(new Lane(k[0]) * x + new Lane(k[1]), Lane.Zero, Lane.One));

        [MethodImpl(Inlined)]
        static Lane UnitResponse(Lane x, double* k) =>
            Vector.Abs(new Lane(k[2]) - (new Lane(k[0]) * x + new Lane(k[1])));

        [MethodImpl(Inlined)]
        static Lane StepResponse(Lane x, double* k) =>
            Either(AtMost(new Lane(k[3]), x), UnitResponse(Lane.One, k), new Lane(Absolute(k[2] - k[1])));

        [MethodImpl(Inlined)]
        static Lane Plateau(Lane x, double* corners)
        {
            Lane isRising = Less(x, new Lane(corners[1]));
            Lane width = Either(isRising, new Lane(corners[1] - corners[0]), new Lane(corners[2] - corners[3]));
            return Rescale(x, Either(isRising, new Lane(corners[0]), new Lane(corners[3])), width);
        }

        [MethodImpl(Inlined)]
        static Lane Average(Lane total, Lane weight, Lane otherwise, double* k) => Either(
            Less(Lane.Zero, weight), Clamp(Saturated(total / weight), new Lane(k[0]), new Lane(k[1])), otherwise);
    }
}
