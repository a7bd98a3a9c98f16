using static Impel.Engine.Ir;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>What a pass over the outline is after.</summary>
    internal enum Purpose { Weigh, Split, SplitSamples, FindHeight, FindMaxima }

    /// <summary>The least and the most that heights can be over a span, and one that is sure to be reached.</summary>
    internal struct HeightBounds { public double Least, Reached, Greatest; }

    /// <summary>Measures an outline as its straight segments go by, left to right, so that none is stored.</summary>
    internal struct Meter
    {
        public Purpose Aim;
        /// <summary>Whether points count by their height, not by area.</summary>
        public bool IsDiscrete;
        public bool HasFirst, HasLast;
        /// <summary>Half of the area, or the greatest height that is known.</summary>
        public double Goal;
        public double Area, Height, NegligibleArea;
        /// <summary>The estimated error of the area so far, and the most that one span may add to it.</summary>
        public double Error, AllowedError;
        /// <summary>The goal is met by any area within this of it.</summary>
        public double Slack;
        /// <summary>The moment is about the first point, so a lone singleton comes back exactly.</summary>
        public double Origin, Moment;
        /// <summary>Where the goal is first and last met, and by how much a sample there misses it.</summary>
        public double First, Last, Miss;
        /// <summary>A run of maxima is a stretch if its level core is longer than the shortest, or a point.</summary>
        public double RunStart, RunCore, ShortestStretch;
        public double StretchLength, StretchMoment, PointCount, PointSum;

        public bool SeeksMaximum => Aim >= Purpose.FindHeight;

        public static Meter NewMeter(Purpose aim, bool isDiscrete, double goal) =>
            new Meter { Aim = aim, IsDiscrete = isDiscrete, Goal = goal };

        /// <summary>The moment is about x0.</summary>
        void Weigh(double x0, double area, double moment, double height)
        {
            if (Area == 0) Origin = x0;
            Moment += (x0 - Origin) * area + moment;
            Height = Greater(Height, height);
        }

        /// <summary>Whether a segment holds the wanted area. If so, sets the share of its width that does.</summary>
        static bool HoldsArea(double wanted, double area, double y0, double y1, ref double shareOfWidth)
        {
            if (!(area > 0 && area >= wanted)) return false;
            double share = Clamp(wanted / area, 0, 1), a = y0 / (y0 + y1), b = y1 / (y0 + y1);
            shareOfWidth = Clamp(share / (a + SquareRoot(a * a + share * (b - a))), 0, 1);
            return true;
        }

        void Split(double x0, double width, double y0, double y1, double area)
        {
            double share = 0;
            if (!HasFirst && HoldsArea(Goal - Slack - Area, area, y0, y1, ref share))
                (HasFirst, First) = (true, x0 + width * share);
            if (!HasLast && HoldsArea(Goal + Slack - Area, area, y0, y1, ref share))
                (HasLast, Last) = (true, x0 + width * share);
        }

        void SplitSamples(double x, double area)
        {
            double miss = Absolute(Area + area - Goal) / Goal;
            if (!HasFirst || miss < Miss - Tie) (HasFirst, First, Miss) = (true, x, miss);
            if (miss <= Miss + Tie) Last = x;
        }

        void CloseRun()
        {
            double length = Last - RunStart, middle = RunStart + 0.5 * length - First;
            if (RunCore > ShortestStretch)
            {
                StretchLength += length;
                StretchMoment += length * middle;
            }
            else
            {
                PointCount += 1;
                PointSum += middle;
            }
            RunCore = 0;
        }

        void ExtendRun(double start, double end, double core)
        {
            if (!HasFirst)
            {
                HasFirst = true;
                First = RunStart = start;
            }
            else if (start > Last + ShortestStretch)
            {
                CloseRun();
                RunStart = start;
            }
            Last = end;
            RunCore += core;
        }

        /// <summary>Of a segment that ties with the maximum. A peak's flanks do too, but briefly, and slope.</summary>
        bool IsLevel(double x0, double x1, double y0, double y1) => y0 == y1 || x1 - x0 > 1000 * ShortestStretch;

        void FollowMaximum(double x0, double x1, double y0, double y1)
        {
            double threshold = Goal * (1 - Tie);
            bool tiesAtStart = y0 >= threshold, tiesAtEnd = y1 >= threshold;
            if (tiesAtStart && tiesAtEnd)
            {
                ExtendRun(x0, x1, IsLevel(x0, x1, y0, y1) ? x1 - x0 : 0);
            }
            else if (tiesAtStart || tiesAtEnd)
            {
                double edge = tiesAtStart ? x0 : x1;
                // A set that creeps up to its height, as a sigmoid does, starts to tie part of the way along.
                if (Lesser(y0, y1) > Goal * (1 - 1000 * Tie)) edge = x0 + (x1 - x0) * (threshold - y0) / (y1 - y0);
                ExtendRun(tiesAtStart ? x0 : edge, tiesAtStart ? edge : x1, 0);
            }
        }

        public void MeasureSegment(double x0, double x1, double y0, double y1)
        {
            double width = x1 - x0, area = IsDiscrete ? y0 : 0.5 * width * (y0 + y1);
            switch (Aim)
            {
                case Purpose.Weigh:
                    Weigh(x0, area, width * width * (y0 + 2 * y1) * (1.0 / 6.0), Greater(y0, y1));
                    break;
                case Purpose.Split: Split(x0, width, y0, y1, area); break;
                case Purpose.SplitSamples: SplitSamples(x0, area); break;
                case Purpose.FindHeight: Height = Greater(Height, Greater(y0, y1)); break;
                case Purpose.FindMaxima: FollowMaximum(x0, x1, y0, y1); break;
            }
            Area += area;
        }

        /// <summary>Takes a whole span, or gives false if the answer depends on what is inside it.</summary>
        public bool MeasureArea(double x0, double area, double moment, double height, double error)
        {
            if (error > AllowedError) return false;
            double wanted = Goal + (HasFirst ? Slack : -Slack) - Area;
            if (Aim == Purpose.Split && !HasLast && area > 0 && area >= wanted) return false;
            Weigh(x0, area, moment, height);
            Area += area;
            Error += error;
            return true;
        }

        /// <summary>Only whether there is any area matters here, so the least that a span can have is enough.</summary>
        bool CannotBeHigher(double width, HeightBounds heights)
        {
            Goal = Greater(Goal, Greater(Height, heights.Reached));
            Area += width * heights.Least;
            if (heights.Greatest > (Area > 0 ? Goal : 0)) return false;
            Height = Greater(Height, heights.Greatest);
            return true;
        }

        /// <summary>Takes a whole span, or gives false if the answer depends on what is inside it.</summary>
        public bool MeasureBounds(double x0, double x1, HeightBounds heights)
        {
            if (Aim == Purpose.FindHeight) return CannotBeHigher(x1 - x0, heights);
            double threshold = Goal * (1 - Tie);
            if (heights.Greatest < threshold) return true;
            if (heights.Least < threshold || !IsLevel(x0, x1, heights.Least, heights.Greatest)) return false;
            ExtendRun(x0, x1, x1 - x0);
            return true;
        }

        /// <summary>After a pass that found the maxima.</summary>
        public double MeanOfMaxima()
        {
            CloseRun();
            if (StretchLength > 0) return First + StretchMoment / StretchLength;
            return First + PointSum / PointCount;
        }
    }
}
