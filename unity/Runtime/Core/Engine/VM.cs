using System;

namespace Impel.Engine
{
    /// <summary>The memory in which some code runs, for one agent at a time. Not for two threads at once.</summary>
    internal sealed class VM
    {
        public readonly Code Code;
        public readonly int[] Counts;
        public readonly Searcher[] Searchers;
        /// <summary>The code's cells, then its registers.</summary>
        public double[] Cells;
        /// <summary>The code's lines, with positions in Cells for places.</summary>
        public readonly Line[] Lines;
        double[] _scratch = Array.Empty<double>();
        int _capacity;

        public VM(Code code)
        {
            Code = code;
            Counts = new int[code.Routine.GroupCount];
            Searchers = Array.ConvertAll(code.Routine.Searches, problem => new Searcher(problem));
            Cells = (double[])code.Cells.Clone();
            Lines = new Line[code.Lines.Length];
            Resize(4);
        }

        /// <summary>This may move the registers, so set every count before any member's column.</summary>
        public void SetCount(int group, int count)
        {
            if (count > _capacity) Resize(Math.Max(count, 2 * _capacity));
            Cells[group] = Counts[group] = count;
        }

        public int CountOf(int domain) => domain < Routine.FirstGroup ? 1 : Counts[domain - Routine.FirstGroup];

        public int ColumnStart(int column) => Start(Code.ColumnPlaces[column]);

        public double At(int place, int row) => Cells[place >= 0 ? place : Start(place) + row];

        /// <summary>Adding 0 turns -0 into 0.</summary>
        public double Result(int position, int row = 0) => At(Code.ResultPlaces[position], row) + 0.0;

        public double[] Scratch(int length) => _scratch.Length >= length ? _scratch : _scratch = new double[length];

        int Start(int place) => place >= 0 ? place : Code.Cells.Length + ~place * _capacity;

        void Resize(int capacity)
        {
            _capacity = Lanes.Padded(capacity);
            Array.Resize(ref Cells, checked(Code.Cells.Length + Code.RegisterCount * _capacity));
            for (int index = 0; index < Lines.Length; index++)
            {
                Line line = Code.Lines[index];
                (line.StepA, line.StepB, line.StepC, line.StepD) =
                    (StepOf(line.A), StepOf(line.B), StepOf(line.C), StepOf(line.D));
                (line.A, line.B, line.C, line.D) = (Start(line.A), Start(line.B), Start(line.C), Start(line.D));
                line.Target = Start(line.Target);
                Lines[index] = line;
            }
        }

        static byte StepOf(int place) => (byte)(place < 0 ? 1 : 0);
    }
}
