using System.Runtime.CompilerServices;
using static Impel.Engine.Curves;
using static Impel.Engine.Exponentials;
using static Impel.Engine.Norms;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;
using static Impel.Engine.Trigonometry;

namespace Impel.Engine
{
    /// <summary>
    /// The instructions that work row by row. ir/program.py says what their operands and numbers are.
    /// </summary>
    internal static unsafe partial class Elementwise
    {
        /// <summary>k holds the slope, the shift and the flip.</summary>
        [MethodImpl(Inlined)]
        static double UnitResponse(double x, double* k) => Absolute(k[2] - (k[0] * x + k[1]));

        /// <summary>On each side of the top the other edge gives 1, so one division serves.</summary>
        static double Plateau(double x, double* corners) => x < corners[1]
            ? Rescale(x, corners[0], corners[1] - corners[0])
            : Rescale(x, corners[3], corners[2] - corners[3]);

        /// <summary>
        /// Runs lines until one that is not common, and gives that. So that a run is not broken at every other line, it
        /// also takes the loads, broadcasts and reductions of a block that has one agent.
        /// </summary>
        [MethodImpl(Inlined)]
        public static Line* RunCommonLines(Frame* frame, Line* line, Line* end) =>
            Lanes.AreFaster ? RunInLanes(frame, line, end) : RunInRows(frame, line, end);

        /// <summary>
        /// Writes at least one row of d, for a line that is not common. k are its numbers, of which there are so many.
        /// </summary>
        public static void RunElementwise(
            Op op, long rows, double* d, double* a, double* b, double* c, double* k, int count)
        {
            long i = 0;
            switch (op)
            {
                case Op.Divide: do d[i] = Quotient(a[i], b[i]); while (++i < rows); break;
                case Op.Modulo: do d[i] = Saturated(Remainders.Modulo(a[i], b[i])); while (++i < rows); break;
                case Op.Power: do d[i] = Power(a[i], b[i]); while (++i < rows); break;
                case Op.Atan2: do d[i] = AngleOf(a[i], b[i]); while (++i < rows); break;
                case Op.Hash: do d[i] = HashPair(a[i], b[i]); while (++i < rows); break;
                case Op.CommonBits: do d[i] = CommonBits(a[i], b[i]); while (++i < rows); break;
                case Op.Abs: do d[i] = Absolute(a[i]); while (++i < rows); break;
                case Op.Sqrt: do d[i] = SquareRoot(Greater(a[i], 0)); while (++i < rows); break;
                case Op.Exp: do d[i] = Exponential(a[i]); while (++i < rows); break;
                case Op.Log: do d[i] = Logarithm(a[i]); while (++i < rows); break;
                case Op.Sin: do d[i] = Sine(a[i]); while (++i < rows); break;
                case Op.Cos: do d[i] = Cosine(a[i]); while (++i < rows); break;
                case Op.Tan: do d[i] = Tangent(a[i]); while (++i < rows); break;
                case Op.Floor: do d[i] = Saturated(FloorOf(a[i])); while (++i < rows); break;
                case Op.Ceil: do d[i] = Saturated(CeilingOf(a[i])); while (++i < rows); break;
                case Op.Round: do d[i] = Saturated(RoundHalfAway(a[i])); while (++i < rows); break;
                case Op.Length: do d[i] = Saturated(LengthOf(a[i], b[i], c[i])); while (++i < rows); break;
                case Op.Conjoin: do d[i] = Defined(Conjoin((Norm)k[0], a[i], b[i])); while (++i < rows); break;
                case Op.Disjoin: do d[i] = Defined(Disjoin((Norm)k[0], a[i], b[i])); while (++i < rows); break;

                case Op.Polyline: do d[i] = Polyline(k, k + count / 2, count / 2, a[i]); while (++i < rows); break;
                case Op.Pick: do d[i] = a[i] >= 0 && a[i] < count ? k[(int)a[i]] : 0; while (++i < rows); break;
                case Op.Bezier:
                    do d[i] = Defined(Bezier((Key*)k, count / Ir.KeyWidth, a[i]));
                    while (++i < rows);
                    break;

                case Op.RootResponse: do d[i] = UnitResponse(SquareRoot(a[i]), k) * b[i]; while (++i < rows); break;
                case Op.ProductResponse: do d[i] = UnitResponse(a[i] * c[i], k) * b[i]; while (++i < rows); break;
                case Op.StepResponse:
                    do d[i] = (a[i] >= k[3] ? UnitResponse(1, k) : Absolute(k[2] - k[1])) * b[i];
                    while (++i < rows);
                    break;
                case Op.AddScaled: do d[i] = Saturated(Saturated(a[i] * k[0]) + b[i]); while (++i < rows); break;
                case Op.AddBothScaled: do d[i] = a[i] * k[0] + b[i] * k[1]; while (++i < rows); break;
                case Op.AddThree: do d[i] = a[i] + b[i] + c[i]; while (++i < rows); break;
                case Op.Plateau: do d[i] = Plateau(a[i], k); while (++i < rows); break;
                case Op.Average:
                    do d[i] = b[i] > 0 ? Clamp(Saturated(a[i] / b[i]), k[0], k[1]) : c[i];
                    while (++i < rows);
                    break;
            }
        }
    }
}
