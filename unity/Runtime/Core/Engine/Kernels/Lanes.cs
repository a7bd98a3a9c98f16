using System.Numerics;
using System.Runtime.CompilerServices;
using static Impel.Engine.Platform;
using static Impel.Engine.Routine;
using Lane = System.Numerics.Vector<double>;

namespace Impel.Engine
{
    /// <summary>
    /// The common instructions in vectors, which a C compiler makes of the core's loops by itself. They give the same bits
    /// as Elementwise, but for the sign of 0, which no result shows. One row is one vector, so that it takes no jump either.
    /// The last vector may run past the last row, where nothing is ever read.
    /// </summary>
    internal static unsafe class Lanes
    {
        static readonly Lane Places = new Lane(new double[] { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 });

        public static bool AreFaster
        {
            [MethodImpl(Inlined)]
            get => Vector.IsHardwareAccelerated && sizeof(Lane) <= Arena.CacheLine;
        }

        /// <summary>Runs lines until one that it does not have, and gives that. It calls nothing.</summary>
        public static Line* Run(Frame* frame, Line* line, Line* end)
        {
            double* registers = frame->Registers, numbers = Items<double>(&frame->Routine->Numbers);
            BlockRows* domains = frame->Domains;
            long width = frame->Width;
            Lane zero = Lane.Zero, one = Lane.One, half = new Lane(0.5);
            Lane low = new Lane(-Ir.Saturation), high = new Lane(Ir.Saturation);
            for (; line < end; line++)
            {
                Lane* d = (Lane*)(registers + line->Target * width), a = (Lane*)(registers + line->A * width), b, c;
                var last = (Lane*)((double*)d + (uint)domains[line->Domain].Count);
                double* k;
                Lane x;
                switch ((Op)line->Op)
                {
                    case Op.Constant:
                        x = new Lane(numbers[line->FirstNumber]);
                        do *d = x; while (++d < last);
                        break;
                    case Op.Load:
                        k = Columns.InputRows(frame, (int)numbers[line->FirstNumber], line->Domain, out long step);
                        if (k == null || d == last) return line;
                        if (step == 0)
                        {
                            x = new Lane(*k);
                            do *d = x; while (++d < last);
                            break;
                        }
                        a = (Lane*)k;
                        do *d = *a++; while (++d < last);
                        break;
                    case Op.Add:
                        b = (Lane*)(registers + line->B * width);
                        do *d = Within(*a++ + *b++, low, high); while (++d < last);
                        break;
                    case Op.Subtract:
                        b = (Lane*)(registers + line->B * width);
                        do *d = Within(*a++ - *b++, low, high); while (++d < last);
                        break;
                    case Op.Multiply:
                        b = (Lane*)(registers + line->B * width);
                        do *d = Within(*a++ * *b++, low, high); while (++d < last);
                        break;
                    case Op.Divide:
                        b = (Lane*)(registers + line->B * width);
                        do *d = Within(Quotient(*a++, *b++), low, high); while (++d < last);
                        break;
                    case Op.Minimum:
                        b = (Lane*)(registers + line->B * width);
                        do *d = Vector.Min(*a++, *b++); while (++d < last);
                        break;
                    case Op.Maximum:
                        b = (Lane*)(registers + line->B * width);
                        do *d = Vector.Max(*a++, *b++); while (++d < last);
                        break;
                    case Op.Less:
                        b = (Lane*)(registers + line->B * width);
                        do *d = Vector.LessThan<double>(*a++, *b++) & one; while (++d < last);
                        break;
                    case Op.LessOrEqual:
                        b = (Lane*)(registers + line->B * width);
                        do *d = Vector.LessThanOrEqual<double>(*a++, *b++) & one; while (++d < last);
                        break;
                    case Op.Equal:
                        b = (Lane*)(registers + line->B * width);
                        do *d = Vector.Equals<double>(*a++, *b++) & one; while (++d < last);
                        break;
                    case Op.Abs: do *d = Vector.Abs(*a++); while (++d < last); break;
                    case Op.Sqrt: do *d = Vector.SquareRoot(Vector.Max(*a++, zero)); while (++d < last); break;
                    case Op.Where:
                        b = (Lane*)(registers + line->B * width);
                        c = (Lane*)(registers + line->C * width);
                        do *d = Vector.ConditionalSelect(Vector.GreaterThanOrEqual<double>(*a++, half), *b++, *c++);
                        while (++d < last);
                        break;
                    case Op.Rescale:
                        k = numbers + line->FirstNumber;
                        do *d = Clamp((*a++ - new Lane(k[0])) / new Lane(k[1] - k[0]), zero, one); while (++d < last);
                        break;
                    case Op.Line:
                        k = numbers + line->FirstNumber;
                        do
                        {
                            x = new Lane(k[1]) * (*a++ - new Lane(k[0])) + new Lane(k[2]);
                            *d = Clamp(x, new Lane(k[3]), new Lane(k[4]));
                        }
                        while (++d < last);
                        break;
                    case Op.Response:
                        k = numbers + line->FirstNumber;
                        b = (Lane*)(registers + line->B * width);
                        do *d = Vector.Abs(new Lane(k[2]) - Clamp(Sloped(*a++, k), zero, one)) * *b++; while (++d < last);
                        break;
                    case Op.UnitResponse:
                        k = numbers + line->FirstNumber;
                        b = (Lane*)(registers + line->B * width);
                        do *d = UnitResponse(*a++, k) * *b++; while (++d < last);
                        break;
                    case Op.RootResponse:
                        k = numbers + line->FirstNumber;
                        b = (Lane*)(registers + line->B * width);
                        do *d = UnitResponse(Vector.SquareRoot(*a++), k) * *b++; while (++d < last);
                        break;
                    case Op.ProductResponse:
                        k = numbers + line->FirstNumber;
                        b = (Lane*)(registers + line->B * width);
                        c = (Lane*)(registers + line->C * width);
                        do *d = UnitResponse(*a++ * *c++, k) * *b++; while (++d < last);
                        break;
                    case Op.MarkIfLess:
                        x = new Lane(numbers[line->FirstNumber]);
                        b = (Lane*)(registers + line->B * width);
                        c = (Lane*)(registers + line->C * width);
                        do *d = Vector.ConditionalSelect(Vector.LessThan<double>(*a++, *b++), x, *c++); while (++d < last);
                        break;
                    case Op.Broadcast:
                        if (domains[Ir.Agent].Count != 1 || numbers[line->FirstNumber] != Ir.Agent) return line;
                        x = new Lane(*(double*)a);
                        do *d = x; while (++d < last);
                        break;
                    case Op.Greatest:
                        if (domains[Ir.Agent].Count != 1 || line->Domain != Ir.Agent) return line;
                        *d = Greatest((double*)a, domains[(int)numbers[line->FirstNumber]].Count);
                        break;
                    case Op.PositionOfGreatest:
                        if (domains[Ir.Agent].Count != 1 || line->Domain != Ir.Agent) return line;
                        *d = PositionOfGreatest((double*)a, domains[(int)numbers[line->FirstNumber]].Count);
                        break;
                    default: return line;
                }
            }
            return line;
        }

        /// <summary>Copies rows, with a default in place of NaN. Gives whether every row then has a number.</summary>
        [MethodImpl(Inlined)]
        public static bool CopyOrDefault(long rows, double* target, double* values, double otherwise)
        {
            Lane left = new Lane(rows), lacking = Lane.Zero;
            for (long row = 0; row < rows; row += Lane.Count, left -= new Lane(Lane.Count))
            {
                Lane x = *(Lane*)(values + row);
                *(Lane*)(target + row) = x = Vector.ConditionalSelect(Vector.Equals<double>(x, x), x, new Lane(otherwise));
                lacking |= Vector.AndNot(Vector.LessThan<double>(Places, left), Vector.Equals<double>(x, x));
            }
            return Vector.AsVectorInt64(lacking) == Vector<long>.Zero;
        }

        /// <summary>In every lane.</summary>
        [MethodImpl(Inlined)]
        static Lane Greatest(double* values, long rows)
        {
            Lane best = new Lane(Ir.Nothing);
            long row = 0;
            for (; row + Lane.Count <= rows; row += Lane.Count) best = Vector.Max(best, *(Lane*)(values + row));
            Lane each = best;
            for (int lane = 0; lane < Lane.Count; lane++) best = Vector.Max(best, new Lane(each[lane]));
            for (; row < rows; row++) best = Vector.Max(best, new Lane(values[row]));
            return best;
        }

        /// <summary>In every lane. What lies past the last row comes after the greatest, so it cannot be first.</summary>
        [MethodImpl(Inlined)]
        static Lane PositionOfGreatest(double* values, long rows)
        {
            Lane best = Greatest(values, rows), places = Places, first = new Lane(Ir.Saturation);
            for (long row = 0; row < rows; row += Lane.Count, places += new Lane(Lane.Count))
            {
                Lane isBest = Vector.Equals<double>(*(Lane*)(values + row), best);
                first = Vector.Min(first, Vector.ConditionalSelect(isBest, places, first));
            }
            Lane each = first;
            for (int lane = 0; lane < Lane.Count; lane++) first = Vector.Min(first, new Lane(each[lane]));
            return Vector.ConditionalSelect(Vector.GreaterThan<double>(best, new Lane(Ir.Nothing)), first, new Lane(-1.0));
        }

        /// <summary>Of a number that cannot be NaN.</summary>
        [MethodImpl(Inlined)]
        static Lane Within(Lane x, Lane lowest, Lane highest) => Vector.Min(Vector.Max(x, lowest), highest);

        /// <summary>What Vector.Max makes of NaN differs between runtimes.</summary>
        [MethodImpl(Inlined)]
        static Lane Clamp(Lane x, Lane lowest, Lane highest) =>
            Vector.Min(Vector.ConditionalSelect(Vector.GreaterThan<double>(x, lowest), x, lowest), highest);

        /// <summary>The first mask makes 0 of -0, and the second of NaN.</summary>
        [MethodImpl(Inlined)]
        static Lane Quotient(Lane a, Lane b)
        {
            Lane quotient = a / Vector.AndNot(b, Vector.Equals<double>(b, Lane.Zero));
            return quotient & Vector.Equals<double>(quotient, quotient);
        }

        [MethodImpl(Inlined)]
        static Lane Sloped(Lane x, double* k) => new Lane(k[0]) * x + new Lane(k[1]);

        [MethodImpl(Inlined)]
        static Lane UnitResponse(Lane x, double* k) => Vector.Abs(new Lane(k[2]) - Sloped(x, k));
    }
}
