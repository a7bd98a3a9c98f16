using System.Runtime.CompilerServices;
using static Impel.Engine.Frame;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The instructions that read and write the caller's columns.</summary>
    internal static unsafe class Columns
    {
        /// <summary>Unlike the core, it does not look for NaN, which is refused as soon as a game sets it.</summary>
        [MethodImpl(Inlined)]
        static void Load(int rows, double* target, double* values, long step)
        {
            for (int i = 0; i < rows; i++) target[i] = values[i * step];
        }

        static void LoadRescaled(int rows, double* target, double* values, long step, double zeroAt, double width)
        {
            for (int i = 0; i < rows; i++) target[i] = Rescale(values[i * step], zeroAt, width);
        }

        [MethodImpl(Inlined)]
        static void Store(int rows, double* values, double* x)
        {
            for (int i = 0; i < rows; i++) values[i] = WithoutNegativeZero(x[i]);
        }

        static void StoreIntegers(int rows, long* values, double* x)
        {
            for (int i = 0; i < rows; i++) values[i] = ToInteger(x[i]);
        }

        /// <summary>The block's part of an input, as the tick has left it, or null if the column is too short.</summary>
        [MethodImpl(Inlined)]
        public static double* InputRows(Frame* frame, int input, uint domain, out long step)
        {
            BlockRows* rows = &frame->Domains[domain];
            Column* column = &frame->Columns[input];
            double* changed = frame->Tick->Changed[input];
            step = changed == null ? column->Step : 1;
            if (changed != null) return changed + (frame->Domains[Ir.Agent].First - frame->Tick->First);
            return rows->First + rows->Count <= column->Length ? column->Values + rows->First * step : null;
        }

        /// <summary>Fails if the column is too short.</summary>
        public static bool LoadInput(Frame* frame, int input, uint domain, double* target)
        {
            double* values = InputRows(frame, input, domain, out long step);
            if (values != null) Load(frame->Domains[domain].Count, target, values, step);
            return values != null;
        }

        public static bool RunLoadRescaled(Frame* frame, Line* line, double* numbers)
        {
            double* values = InputRows(frame, (int)numbers[0], line->Domain, out long step);
            if (values == null) return false;
            int rows = frame->Domains[line->Domain].Count;
            LoadRescaled(rows, RegisterAt(frame, line->Target), values, step, numbers[1], numbers[2] - numbers[1]);
            return true;
        }

        /// <summary>Fails if the column is too short.</summary>
        public static bool RunStore(Frame* frame, Line* line, Column* column)
        {
            BlockRows* rows = &frame->Domains[line->Domain];
            if (rows->First + rows->Count > column->Length) return false;
            if ((Op)line->Op == Op.Store) Store(rows->Count, column->Values + rows->First, RegisterAt(frame, line->A));
            else StoreIntegers(rows->Count, (long*)column->Values + rows->First, RegisterAt(frame, line->A));
            return true;
        }
    }
}
