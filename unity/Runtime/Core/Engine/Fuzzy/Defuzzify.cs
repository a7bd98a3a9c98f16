using System;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>
    /// Any defuzzifier under any operators: one pass weighs the outline, and a second finds the point in it.
    /// </summary>
    internal sealed class Defuzzifier
    {
        // The table's layout, as in ir/tables.py.
        const int MethodAt = 0, Implication = 1, Aggregation = 2, IsSampled = 3, Low = 4, High = 5;
        const int SetCount = 6, CellCount = 7, SingletonCount = 8, Header = 9;
        const int Left = 0, Right = 1, FirstEntry = 2, CellWidth = 3;
        const int Set = 0, LeftHeight = 1, RightHeight = 2, EntryWidth = 3;

        // Rounding can split one peak into two corners a hair apart; that is no stretch.
        const double ShortestStretch = 1e-11, Rounding = 4e-15;
        // What is left of a curve this low is the rounding of its tail.
        const double Vanishing = 1e-285;

        readonly OutlineMeter _meter = new OutlineMeter();
        readonly Outline _outline;
        double[] _table, _marks = Array.Empty<double>(), _degrees;

        public Defuzzifier() => _outline = new Outline(_meter);

        public double Run(VM vm, int[] places, int row, double[] table)
        {
            int cellCount = (int)table[CellCount], allCells = cellCount + (int)table[SingletonCount];
            if (_marks.Length < allCells) _marks = new double[allCells];
            (_table, _degrees) = (table, vm.Scratch(places.Length));
            _outline.Prepare(
                (Norm)table[Implication], (Norm)table[Aggregation], (Method)table[MethodAt], table[High] - table[Low],
                places.Length);
            bool hasFired = false;
            for (int term = 0; term < places.Length; term++)
                hasFired |= (_degrees[term] = vm.At(places[term], row)) > 0;
            if (!hasFired) return Nothing;
            _meter.IsDiscrete = table[IsSampled] > 0;
            double result = Measure(0, cellCount);
            if (result != Nothing) return result;
            _meter.IsDiscrete = true;
            return Measure(cellCount, allCells);
        }

        double Measure(int first, int end)
        {
            var method = (Method)_table[MethodAt];
            double height = 0, low = _table[Low], high = _table[High];
            _meter.Begin(Pass.Weigh, 0);
            for (int cell = first; cell < end; cell++)
            {
                _meter.Height = 0;
                TraceCell(cell);
                height = Greater(height, _meter.Height);
                _marks[cell] = method == Method.Bisector ? _meter.Area : _meter.Height;
            }
            double area = _meter.Area;
            if (!(area > 0 && height > Vanishing)) return Nothing;
            if (method == Method.Centroid) return Clamp(_meter.Origin + _meter.Moment / area, low, high);

            // The marks tell which cells can hold the answer, and only those are traced again.
            bool isSampled = _table[IsSampled] > 0 && first == 0;
            if (method == Method.Bisector) _meter.Begin(isSampled ? Pass.SplitSamples : Pass.Split, 0.5 * area);
            else _meter.Begin(Pass.FindMaxima, height, ShortestStretch * (high - low) + Rounding * Greater(-low, high));
            for (int cell = first; cell < end; cell++)
            {
                bool isWanted = _marks[cell] >= height * (1 - OutlineMeter.Tie);
                if (method == Method.Bisector)
                {
                    _meter.Area = cell > first ? _marks[cell - 1] : 0;
                    bool reachesHalf = _marks[cell] >= 0.5 * area * (1 - 2 * OutlineMeter.EqualHalves);
                    isWanted = isSampled || (reachesHalf && double.IsNaN(_meter.Last));
                }
                if (isWanted) TraceCell(cell);
            }
            return Clamp(_meter.Found(method), low, high);
        }

        void TraceCell(int index)
        {
            double[] table = _table;
            int cells = Header + (int)table[SetCount] + 1, cell = cells + index * CellWidth;
            int entries = cells + ((int)(table[CellCount] + table[SingletonCount]) + 1) * CellWidth;
            _outline.Count = 0;
            for (int position = (int)table[cell + FirstEntry]; position < table[cell + CellWidth + FirstEntry];
                 position++)
            {
                int entry = entries + position * EntryWidth, terms = Header + (int)table[entry + Set];
                for (int term = (int)table[terms]; term < table[terms + 1]; term++)
                {
                    if (_degrees[term] > 0)
                        _outline.Add(_degrees[term], table[entry + LeftHeight], table[entry + RightHeight]);
                }
            }
            // An empty sample still counts when the sampled bisector lies in a gap.
            if (_outline.Count > 0 || _meter.Pass == Pass.SplitSamples)
                _outline.Trace(table[cell + Left], table[cell + Right]);
        }
    }
}
