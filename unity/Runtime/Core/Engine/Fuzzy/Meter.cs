using System;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    internal enum Pass { Weigh, Split, SplitSamples, FindMaxima }

    /// <summary>Measures an outline as its straight segments go by, left to right, so that none is stored.</summary>
    internal sealed class OutlineMeter
    {
        /// <summary>Heights within this share of the maximum tie with it.</summary>
        public const double Tie = 1e-12;
        /// <summary>
        /// Halves count as equal within this share of the area, which absorbs the rounding of corners.
        /// </summary>
        public const double EqualHalves = 1e-9;

        public Pass Pass;
        /// <summary>Whether points count by their height, not by area.</summary>
        public bool IsDiscrete;
        public double Origin, Area, Moment, Height, Last;
        double _goal, _first, _runStart, _runCore, _shortestStretch, _stretchLength, _stretchMoment, _pointCount,
            _pointSum;

        /// <summary>The goal is half of the area, or the greatest height.</summary>
        public void Begin(Pass pass, double goal, double shortestStretch = 0)
        {
            (Pass, _goal, _shortestStretch) = (pass, goal, shortestStretch);
            Area = Moment = Height = _runCore = _stretchLength = _stretchMoment = _pointCount = _pointSum = 0;
            _first = Last = _runStart = double.NaN;
        }

        public void Absorb(double x0, double x1, double y0, double y1)
        {
            double width = x1 - x0, area = IsDiscrete ? y0 : 0.5 * width * (y0 + y1);
            switch (Pass)
            {
                case Pass.Weigh:
                    if (Area == 0) Origin = x0;
                    Moment += (x0 - Origin) * area + width * width * (y0 + 2 * y1) * (1.0 / 6.0);
                    Height = Greater(Height, Greater(y0, y1));
                    break;
                case Pass.Split:
                    if (double.IsNaN(_first)) _first = x0 + width * ShareOfWidth(1 - EqualHalves, area, y0, y1);
                    if (double.IsNaN(Last)) Last = x0 + width * ShareOfWidth(1 + EqualHalves, area, y0, y1);
                    break;
                case Pass.SplitSamples:
                    double miss = Math.Abs(Area + area - _goal) / _goal;
                    if (double.IsNaN(_first) || miss < Height - Tie) (_first, Height) = (x0, miss);
                    if (miss <= Height + Tie) Last = x0;
                    break;
                default:
                    FollowMaximum(x0, x1, y0, y1);
                    break;
            }
            Area += area;
        }

        public double Found(Method method)
        {
            if (method == Method.Bisector) return 0.5 * (_first + Last);
            if (method != Method.MeanOfMax) return method == Method.SmallestOfMax ? _first : Last;
            CloseRun();
            return _first + (_stretchLength > 0 ? _stretchMoment / _stretchLength : _pointSum / _pointCount);
        }

        /// <summary>Where in a segment the area reaches a share of the goal, or NaN if it does not.</summary>
        double ShareOfWidth(double shareOfGoal, double area, double y0, double y1)
        {
            double wanted = _goal * shareOfGoal - Area;
            if (!(area > 0 && area >= wanted)) return double.NaN;
            double share = Clamp(wanted / area, 0, 1), a = y0 / (y0 + y1), b = y1 / (y0 + y1);
            return Clamp(share / (a + Math.Sqrt(a * a + share * (b - a))), 0, 1);
        }

        void FollowMaximum(double x0, double x1, double y0, double y1)
        {
            double threshold = _goal * (1 - Tie), start = x0, end = x1, core = 0;
            if (y0 < threshold && y1 < threshold) return;
            if (y0 >= threshold && y1 >= threshold)
            {
                // The flanks of a peak tie with it too, but only briefly, and they slope.
                if (y0 == y1 || x1 - x0 > 1000 * _shortestStretch) core = x1 - x0;
            }
            else
            {
                double edge = y0 >= threshold ? x0 : x1;
                // A set that creeps up to its height, as a sigmoid does, starts to tie part of the way along.
                if (Lesser(y0, y1) > _goal * (1 - 1000 * Tie)) edge = x0 + (x1 - x0) * (threshold - y0) / (y1 - y0);
                (start, end) = y0 >= threshold ? (x0, edge) : (edge, x1);
            }
            if (double.IsNaN(_first)) _first = _runStart = start;
            else if (start > Last + _shortestStretch)
            {
                CloseRun();
                _runStart = start;
            }
            Last = end;
            _runCore += core;
        }

        void CloseRun()
        {
            double length = Last - _runStart, middle = _runStart + 0.5 * length - _first;
            if (_runCore > _shortestStretch)
            {
                _stretchLength += length;
                _stretchMoment += length * middle;
            }
            else
            {
                _pointCount++;
                _pointSum += middle;
            }
            _runCore = 0;
        }
    }
}
