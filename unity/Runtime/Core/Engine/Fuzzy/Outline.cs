using System;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>
    /// Traces a fuzzy output's shape across one cell, as straight segments. Positions are shares of the cell.
    /// </summary>
    internal sealed class Outline
    {
        const int Finest = 1 << 30;
        const double Tolerance = 1e-5;
        // A rounded summit is found only as finely as the outline is cut.
        const double SummitStep = 1.0 / 4096;

        struct Term
        {
            public double Degree, Left, Right, Start, End;
        }

        public int Count;
        readonly OutlineMeter _meter;
        Term[] _terms = Array.Empty<Term>();
        Norm _implication, _aggregation;
        bool _seeksMaximum;
        double _longest;

        public Outline(OutlineMeter meter) => _meter = meter;

        public void Prepare(Norm implication, Norm aggregation, Method method, double width, int mostTerms)
        {
            (_implication, _aggregation) = (implication, aggregation);
            (_seeksMaximum, _longest) = (method >= Method.MeanOfMax, SummitStep * width);
            if (_terms.Length < mostTerms) _terms = new Term[mostTerms];
        }

        public void Add(double degree, double left, double right) =>
            _terms[Count++] = new Term { Degree = degree, Left = left, Right = right };

        public void Trace(double x0, double x1)
        {
            bool isStraight = _implication != Norm.Einstein && _implication != Norm.Hamacher;
            for (double start = 0, end; start < 1; start = end)
            {
                end = NextKink(start);
                double middle = 0.5 * (start + end), left = Between(x0, x1, start), right = Between(x0, x1, end);
                if (isStraight && Count > 1 && _aggregation == Norm.Minimum && x1 > x0)
                {
                    for (int term = 0; term < Count; term++)
                    {
                        _terms[term].Start = Implied(in _terms[term], start, middle);
                        _terms[term].End = Implied(in _terms[term], end, middle);
                    }
                    TraceEnvelope(left, right);
                }
                else if (x1 == x0 || (isStraight && (Count == 1 || _aggregation == Norm.Sum)))
                {
                    _meter.Absorb(left, right, Height(start, middle), Height(end, middle));
                }
                else TraceCurve(left, right, start, end);
            }
        }

        double NextKink(double after)
        {
            double kink = 1;
            for (int term = 0; term < Count; term++)
            {
                double degree = _terms[term].Degree, left = _terms[term].Left, rise = _terms[term].Right - left;
                if (_implication == Norm.Minimum || _implication == Norm.Nilpotent)
                {
                    double share = (degree - left) / rise;
                    if (after < share && share < kink) kink = share;
                }
                if (_implication == Norm.Bounded || _implication == Norm.Nilpotent)
                {
                    double share = (1 - degree - left) / rise;
                    if (after < share && share < kink) kink = share;
                }
            }
            return kink;
        }

        /// <summary>
        /// One term's height, as the limit from inside, since rounding blurs which side a kink is on.
        /// </summary>
        double Implied(in Term term, double at, double inside)
        {
            double membership = Clamp(Between(term.Left, term.Right, at), 0, 1),
                   nearby = Between(term.Left, term.Right, inside);
            if (term.Degree == 1) return membership;
            if (_implication is Norm.Product or Norm.Einstein or Norm.Hamacher)
                return Conjoin(_implication, term.Degree, membership);
            if (Conjoin(_implication, term.Degree, nearby) <= 0) return 0;
            if (_implication == Norm.Bounded) return Conjoin(_implication, term.Degree, membership);
            return nearby >= term.Degree ? term.Degree : Lesser(term.Degree, membership);
        }

        double Height(double at, double inside)
        {
            double height = 0;
            for (int term = 0; term < Count; term++)
                height = Disjoin(_aggregation, height, Implied(in _terms[term], at, inside));
            return height;
        }

        /// <summary>The highest of several lines: follow the top one until another overtakes it.</summary>
        void TraceEnvelope(double x0, double x1)
        {
            int top = 0;
            for (int term = 1; term < Count; term++) top = _terms[term].Start > _terms[top].Start ? term : top;
            for (double start = 0; top >= 0;)
            {
                double y0 = _terms[top].Start, y1 = _terms[top].End, end = 1;
                top = -1;
                for (int term = 0; term < Count; term++)
                {
                    if (!(_terms[term].End > y1)) continue;
                    double lag = Greater(y0 - _terms[term].Start, 0), crossing = lag / (lag + (_terms[term].End - y1));
                    if (crossing <= end) (top, end) = (term, crossing);
                }
                if (end <= start) continue;
                _meter.Absorb(
                    Between(x0, x1, start), Between(x0, x1, end), Between(y0, y1, start), Between(y0, y1, end));
                start = end;
            }
        }

        /// <summary>Halves the interval wherever a chord strays from the curve.</summary>
        void TraceCurve(double x0, double x1, double start, double end)
        {
            double middle = 0.5 * (start + end), y0 = Height(start, middle),
                   scale = Greater(y0, Height(middle, middle));
            for (int position = 0; position < Finest;)
            {
                int size = position > 0 ? position & -position : Finest;
                double left = (double)position / Finest;
                double y1 = Height(Between(start, end, left + (double)size / Finest), middle);
                double ym = Height(Between(start, end, left + 0.5 * size / Finest), middle);
                while (size > 1)
                {
                    // The quarter point catches an S-bend, which passes through the chord's middle.
                    double step = (double)size / Finest, yq = Height(Between(start, end, left + 0.25 * step), middle);
                    double stray = Greater(Math.Abs(ym - Between(y0, y1, 0.5)), Math.Abs(yq - Between(y0, y1, 0.25)));
                    bool isCoarse = _seeksMaximum && step * (x1 - x0) > _longest && (y0 != ym || ym != y1);
                    if (stray <= Tolerance * Greater(scale, y1) && !isCoarse) break;
                    (size, y1, ym) = (size >> 1, ym, yq);
                }
                position += size;
                double first = Between(x0, x1, left), last = Between(x0, x1, (double)position / Finest);
                if (_seeksMaximum) _meter.Absorb(first, last, y0, y1);
                else
                {
                    // Two chords that meet at this height enclose the curve's own area, by Simpson's rule.
                    double apex = Greater(ym + (ym - Between(y0, y1, 0.5)) * (1.0 / 3.0), 0);
                    _meter.Absorb(first, Between(first, last, 0.5), y0, apex);
                    _meter.Absorb(Between(first, last, 0.5), last, apex, y1);
                }
                y0 = y1;
            }
        }
    }
}
