using System;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>Runs a VM's lines. It uses pointers because the assembler has checked every place.</summary>
    internal static unsafe class Interpreter
    {
        public static void Run(VM vm)
        {
            fixed (double* cells = vm.Cells)
            fixed (Line* first = vm.Lines)
            {
                Run(vm, cells, first, first + vm.Lines.Length);
            }
        }

        static void Run(VM vm, double* cells, Line* line, Line* end)
        {
            for (; line < end; line++)
            {
                double* d = cells + line->Target, a = cells + line->A;
                switch (line->Kernel)
                {
                    case Kernel.Add: *d = Saturated(*a + cells[line->B]); break;
                    case Kernel.Subtract: *d = Saturated(*a - cells[line->B]); break;
                    case Kernel.Multiply: *d = Saturated(*a * cells[line->B]); break;
                    case Kernel.Divide: *d = Quotient(*a, cells[line->B]); break;
                    case Kernel.Minimum: Pick(d, *a < cells[line->B], a, cells + line->B); break;
                    case Kernel.Maximum: Pick(d, *a > cells[line->B], a, cells + line->B); break;
                    case Kernel.Less: SetTruth(d, *a < cells[line->B]); break;
                    case Kernel.LessOrEqual: SetTruth(d, *a <= cells[line->B]); break;
                    case Kernel.Equal: SetTruth(d, *a == cells[line->B]); break;
                    case Kernel.Sqrt: *d = Math.Sqrt(Greater(*a, 0)); break;
                    case Kernel.Rescale: *d = Rescale(*a, cells + line->Numbers); break;
                    case Kernel.Line: *d = Straight(*a, cells + line->Numbers); break;
                    case Kernel.Compensate: *d = Compensate(*a, cells + line->Numbers); break;
                    case Kernel.Where: *d = cells[Pick(*a >= 0.5, line->B, line->C)]; break;
                    case Kernel.WhereLess: *d = cells[Pick(*a < cells[line->B], line->C, line->D)]; break;
                    case Kernel.Logistic:
                        *d = Series.Logistic(*a, cells[line->Numbers], cells[line->Numbers + 1]);
                        break;
                    case Kernel.Polyline: *d = Curves.Polyline(vm.Code.Extras[line->Extras].Table, *a); break;
                    case Kernel.Sum: *d = Groups.Sum(a, line->StepA, vm.Counts[line->Group]); break;
                    case Kernel.Greatest: Groups.Greatest(d, a, line->StepA, vm.Counts[line->Group]); break;
                    case Kernel.Best: Groups.Best(cells, line, vm.Counts[line->Group]); break;
                    case Kernel.MemberAt:
                        *d = Groups.MemberAt(a, line->StepA, vm.Counts[line->Group], cells[line->B]);
                        break;
                    case Kernel.InLanes: Lanes.Run(cells, line, vm.Counts[line->Group]); break;
                    case Kernel.OverMembers: OverMembers(vm, cells, line); break;
                    case Kernel.Skip:
                        if (!HoldsAny(vm, vm.Code.Extras[line->Extras].Places)) line += line->Numbers;
                        break;
                    default: *d = OneRow(vm, cells, line, 0); break;
                }
            }
        }

        static void OverMembers(VM vm, double* cells, Line* line)
        {
            int rows = vm.Counts[line->Group];
            double* d = cells + line->Target, end = d + rows, a = cells + line->A, b = cells + line->B;
            long stepA = line->StepA, stepB = line->StepB;
            switch (line->Each)
            {
                case Kernel.Add: for (; d < end; d++, a += stepA, b += stepB) *d = Saturated(*a + *b); break;
                case Kernel.Subtract: for (; d < end; d++, a += stepA, b += stepB) *d = Saturated(*a - *b); break;
                case Kernel.Multiply: for (; d < end; d++, a += stepA, b += stepB) *d = Saturated(*a * *b); break;
                case Kernel.Divide: for (; d < end; d++, a += stepA, b += stepB) *d = Quotient(*a, *b); break;
                case Kernel.Minimum: for (; d < end; d++, a += stepA, b += stepB) Pick(d, *a < *b, a, b); break;
                case Kernel.Maximum: for (; d < end; d++, a += stepA, b += stepB) Pick(d, *a > *b, a, b); break;
                case Kernel.Less: for (; d < end; d++, a += stepA, b += stepB) SetTruth(d, *a < *b); break;
                case Kernel.LessOrEqual: for (; d < end; d++, a += stepA, b += stepB) SetTruth(d, *a <= *b); break;
                case Kernel.Equal: for (; d < end; d++, a += stepA, b += stepB) SetTruth(d, *a == *b); break;
                case Kernel.Sqrt: for (; d < end; d++, a += stepA) *d = Math.Sqrt(Greater(*a, 0)); break;
                case Kernel.Rescale: for (; d < end; d++, a += stepA) *d = Rescale(*a, cells + line->Numbers); break;
                case Kernel.Line: for (; d < end; d++, a += stepA) *d = Straight(*a, cells + line->Numbers); break;
                case Kernel.Compensate:
                    for (; d < end; d++, a += stepA) *d = Compensate(*a, cells + line->Numbers);
                    break;
                case Kernel.Where:
                    for (double* c = cells + line->C; d < end; d++, a += stepA, b += stepB, c += line->StepC)
                    {
                        Pick(d, *a >= 0.5, b, c);
                    }
                    break;
                default: for (int row = 0; row < rows; row++) d[row] = OneRow(vm, cells, line, row); break;
            }
        }

        static bool HoldsAny(VM vm, int[] masks)
        {
            foreach (int mask in masks)
            {
                if (vm.Cells[mask] >= 0.5) return true;
            }
            return false;
        }

        static double OneRow(VM vm, double* cells, Line* line, int row)
        {
            double a = cells[line->A + row * line->StepA], b = cells[line->B + row * line->StepB];
            double* numbers = cells + line->Numbers;
            switch (line->Op)
            {
                case Op.Modulo: return Saturated(Modulo(a, b));
                case Op.Power: return Exponentials.Power(a, b);
                case Op.Atan2: return Trigonometry.AngleOf(a, b);
                case Op.Hash: return Hash(a, b);
                case Op.Abs: return Math.Abs(a);
                case Op.Exp: return Exponentials.Exp(a);
                case Op.Log: return Exponentials.Log(a);
                case Op.Sin: return Trigonometry.Sin(a);
                case Op.Cos: return Trigonometry.Cos(a);
                case Op.Tan: return Trigonometry.Tan(a);
                case Op.Floor: return Saturated(Math.Floor(a));
                case Op.Ceil: return Saturated(Math.Ceiling(a));
                case Op.Round: return Saturated(RoundHalfAway(a));
                case Op.Length: return Length(a, b, cells[line->C + row * line->StepC]);
                case Op.Conjoin: return Saturated(Norms.Conjoin((Norm)numbers[0], a, b));
                case Op.Disjoin: return Saturated(Norms.Disjoin((Norm)numbers[0], a, b));
                case Op.Logistic: return Series.Logistic(a, numbers[0], numbers[1]);
                case Op.Gaussian: return Series.Gaussian(a, numbers[0], numbers[1], numbers[2]);
                case Op.LogOdds: return Series.LogOdds(a);
                case Op.Wave: return Series.Wave(a - numbers[0]);
            }
            Extras extras = vm.Code.Extras[line->Extras];
            switch (line->Op)
            {
                case Op.Polyline: return Curves.Polyline(extras.Table, a);
                case Op.Bezier: return Curves.Keys(extras.Table, a);
                case Op.Draw: return Groups.Draw(vm, extras.Places, extras.Table);
                case Op.ClippedCentroid: return Centroid.ClippedCentroid(vm, extras.Places, row, extras.Table);
                case Op.Defuzzify: return Defuzzify.Run(vm, extras.Places, row, extras.Table);
                default:
                    int search = (int)extras.Table[0];
                    return vm.Searchers[search].Run(vm, extras.Places, vm.Code.Findings[search]);
            }
        }
    }
}
