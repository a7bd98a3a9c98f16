using System.Runtime.CompilerServices;
using static Impel.Engine.Norms;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>A degree that fires on a set which is present in the cell.</summary>
    internal struct Term
    {
        public double Degree;
        /// <summary>The set's heights at the cell's ends.</summary>
        public double Left, Right;
        /// <summary>The term's heights at the ends of the part that is being traced.</summary>
        public double Start, End;
        /// <summary>The set over the piece that is being tried as a span.</summary>
        public Summary Line;
    }

    /// <summary>Traces the aggregated shape of a fuzzy output across one cell, as straight segments.</summary>
    internal static unsafe class Outline
    {
        const int Finest = 1 << 30, JumpHalvings = 32;
        // How far a chord may stray, as a share of the height. For an area, also that times its share of the range.
        const double Tolerance = 1e-5, AreaTolerance = 2e-9;
        // A rounded summit is found only as finely as the outline is cut.
        const double SummitStep = 1.0 / 4096;
        // Gauss's rule errs sooner in a moment than in an area, which matters in a piece of this share of the range.
        const double LongPiece = 1.0 / 64;

        /// <summary>The part of a cell between two kinks, in which each term is smooth.</summary>
        struct Stretch
        {
            public Term* Terms;
            public SpanTerm* Spare;
            public int Count;
            public Norm Implication, Aggregation;
            /// <summary>As shares of the cell.</summary>
            public double Start, Middle, End;
            public double X0, X1;
            /// <summary>The width of the output's.</summary>
            public double Range;
        }

        static double NextKink(Stretch* part)
        {
            bool isClipped = Clips(part->Implication), isCut = Cuts(part->Implication);
            double kink = 1;
            for (Term* each = part->Terms; (isClipped || isCut) && each < part->Terms + part->Count; each++)
            {
                double rise = each->Right - each->Left;
                double clipped = isClipped ? (each->Degree - each->Left) / rise : 1;
                double cut = isCut ? (1 - each->Degree - each->Left) / rise : 1;
                if (part->Start < clipped && clipped < kink) kink = clipped;
                if (part->Start < cut && cut < kink) kink = cut;
            }
            return kink;
        }

        [MethodImpl(Inlined)]
        static double MembershipAt(Term* one, double at) => Clamp(Between(one->Left, one->Right, at), 0, 1);

        /// <summary>One term's height, as the limit from inside the stretch, since rounding blurs a kink.</summary>
        static double Implied(Stretch* part, Term* one, double at)
        {
            Norm norm = part->Implication;
            double membership = MembershipAt(one, at);
            if (one->Degree == 1) return membership;
            if (norm == Norm.Product || Bends(norm)) return Conjoin(norm, one->Degree, membership);
            double inside = Between(one->Left, one->Right, part->Middle);
            if (Conjoin(norm, one->Degree, inside) <= 0) return 0;
            if (norm == Norm.Bounded) return Conjoin(norm, one->Degree, membership);
            return inside >= one->Degree ? one->Degree : Lesser(one->Degree, membership);
        }

        static double HeightAt(Stretch* part, double at)
        {
            double height = 0;
            for (int i = 0; i < part->Count; i++)
                height = Disjoin(part->Aggregation, height, Implied(part, &part->Terms[i], at));
            return height;
        }

        static double HeightAlong(Stretch* part, double share) =>
            HeightAt(part, Between(part->Start, part->End, share));

        /// <summary>The first line that overtakes the top one, and where. Null, and the end, if none does.</summary>
        static Term* NextOnTop(Stretch* part, Term* top, out double where)
        {
            Term* next = null;
            where = 1;
            for (Term* each = part->Terms; each < part->Terms + part->Count; each++)
            {
                if (!(each->End > top->End)) continue;
                double lag = Greater(top->Start - each->Start, 0), crossing = lag / (lag + (each->End - top->End));
                if (crossing <= where)
                {
                    next = each;
                    where = crossing;
                }
            }
            return next;
        }

        static void MeasureLine(Stretch* part, double from, double to, double start, double end, Meter* totals)
        {
            if (to > from)
            {
                totals->MeasureSegment(
                    Between(part->X0, part->X1, from), Between(part->X0, part->X1, to),
                    Between(start, end, from), Between(start, end, to));
            }
        }

        /// <summary>The highest of several lines: follow the top one until another overtakes it.</summary>
        static void TraceEnvelope(Stretch* part, double from, double until, Meter* totals)
        {
            Term* top = part->Terms;
            for (Term* each = part->Terms; each < part->Terms + part->Count; each++)
            {
                if (each->Start > top->Start) top = each;
            }
            while (top != null)
            {
                Term* next = NextOnTop(part, top, out double to);
                MeasureLine(part, from, Lesser(to, until), top->Start, top->End, totals);
                from = Greater(from, to);
                top = next;
            }
        }

        /// <summary>It is 1 wherever two lines add up to 1, which leaves their envelope in one part at most.</summary>
        static void TraceNilpotent(Stretch* part, Meter* totals)
        {
            double from = 0, until = 1;
            for (Term* a = part->Terms; a < part->Terms + part->Count; a++)
            {
                for (Term* b = part->Terms; b < a; b++)
                {
                    double start = a->Start + b->Start, end = a->End + b->End;
                    if (start >= 1) from = Greater(from, end >= 1 ? 1 : (start - 1) / (start - end));
                    if (start < 1 && end >= 1) until = Lesser(until, (1 - start) / (end - start));
                }
            }
            if (from >= until) from = until = 1;
            MeasureLine(part, 0, from, 1, 1, totals);
            TraceEnvelope(part, from, until, totals);
            MeasureLine(part, until, 1, 1, 1, totals);
        }

        static void TraceHighest(Stretch* part, Meter* totals)
        {
            for (Term* each = part->Terms; each < part->Terms + part->Count; each++)
            {
                each->Start = Implied(part, each, part->Start);
                each->End = Implied(part, each, part->End);
            }
            if (part->Aggregation == Norm.Nilpotent) TraceNilpotent(part, totals);
            else TraceEnvelope(part, 0, 1, totals);
        }

        /// <summary>Tries to measure a piece as one span. Its ends are shares of the stretch.</summary>
        static bool MeasurePiece(Stretch* part, double from, double to, Meter* totals)
        {
            double start = Between(part->Start, part->End, from), end = Between(part->Start, part->End, to);
            // A kink at the stretch's end would have the span refused. Each term is a line up to it, and is given so.
            bool touchesKink = !Bends(part->Implication) && (part->Start > 0 || part->End < 1);
            for (int i = 0; i < part->Count; i++)
            {
                Term* one = &part->Terms[i];
                one->Line = touchesKink
                    ? CellSpan.SummaryOfLine(Implied(part, one, start), Implied(part, one, end), totals)
                    : CellSpan.SummaryOfLine(MembershipAt(one, start), MembershipAt(one, end), totals);
                part->Spare[i].Degree = touchesKink ? 1 : one->Degree;
                part->Spare[i].Set = &one->Line;
            }
            double x0 = Between(part->X0, part->X1, from), x1 = Between(part->X0, part->X1, to);
            var piece = new CellSpan
            {
                Terms = part->Spare, Count = part->Count, Implication = part->Implication,
                Aggregation = part->Aggregation, X0 = x0, X1 = x1, IsStrict = x1 - x0 > LongPiece * part->Range,
            };
            return CellSpan.MeasureSpan(&piece, totals);
        }

        /// <summary>A piece of a curve, from and to shares of its stretch.</summary>
        struct Arc { public double From, To, Y0, YMiddle, Y1; }

        /// <summary>Two chords that meet at the apex enclose the curve's own area, by Simpson's rule.</summary>
        static void MeasureArc(Stretch* part, Arc piece, Meter* totals)
        {
            double x0 = Between(part->X0, part->X1, piece.From), x1 = Between(part->X0, part->X1, piece.To);
            if (totals->SeeksMaximum)
            {
                totals->MeasureSegment(x0, x1, piece.Y0, piece.Y1);
                return;
            }
            double apex = Greater(piece.YMiddle + (piece.YMiddle - Between(piece.Y0, piece.Y1, 0.5)) * (1.0 / 3.0), 0);
            totals->MeasureSegment(x0, Between(x0, x1, 0.5), piece.Y0, apex);
            totals->MeasureSegment(Between(x0, x1, 0.5), x1, apex, piece.Y1);
        }

        /// <summary>A chord may stray by a share of the scale. The quarter point catches an S-bend.</summary>
        static bool IsNearlyStraight(Stretch* part, Arc piece, double yQuarter, double scale, Meter* totals)
        {
            double stray = Greater(
                Absolute(piece.YMiddle - Between(piece.Y0, piece.Y1, 0.5)),
                Absolute(yQuarter - Between(piece.Y0, piece.Y1, 0.25)));
            double length = (piece.To - piece.From) * (part->X1 - part->X0);
            double height = Absolute(Greater(scale, piece.Y1));
            if (stray > Tolerance * height) return false;
            bool isLong = length > SummitStep * part->Range;
            if (totals->SeeksMaximum) return !isLong || (piece.Y0 == piece.YMiddle && piece.YMiddle == piece.Y1);
            // A term that is hidden at all four points may still show between them.
            if (isLong && !Adds(part->Aggregation)) return false;
            return !(stray * (length / part->Range) > AreaTolerance * height);
        }

        /// <summary>
        /// Halves a piece that is no span until its first part can be measured, whole or by its chord. Gives that
        /// part's end.
        /// </summary>
        static double MeasureFirstPart(Stretch* part, double from, double to, double scale, Meter* totals)
        {
            var piece = new Arc
            {
                From = from, To = to, Y0 = HeightAlong(part, from),
                YMiddle = HeightAlong(part, Between(from, to, 0.5)), Y1 = HeightAlong(part, to),
            };
            while (piece.To - from > 1.0 / Finest)
            {
                double yQuarter = HeightAlong(part, Between(from, piece.To, 0.25));
                if (IsNearlyStraight(part, piece, yQuarter, scale, totals)) break;
                (piece.To, piece.YMiddle, piece.Y1) = (Between(from, piece.To, 0.5), yQuarter, piece.YMiddle);
                if (MeasurePiece(part, from, piece.To, totals)) return piece.To;
            }
            MeasureArc(part, piece, totals);
            return piece.To;
        }

        static void TraceCurve(Stretch* part, Meter* totals)
        {
            if (MeasurePiece(part, 0, 1, totals)) return;
            double scale = Greater(HeightAt(part, part->Start), HeightAt(part, part->Middle));
            for (double from = MeasureFirstPart(part, 0, 1, scale, totals); from < 1;)
            {
                int position = (int)(from * Finest);
                double to = from + (double)(position & -position) / Finest;
                from = MeasurePiece(part, from, to, totals) ? to : MeasureFirstPart(part, from, to, scale, totals);
            }
        }

        /// <summary>Whether two terms are above 0 inside the stretch. One may be 0 at its end.</summary>
        static bool HasOverlap(Stretch* part)
        {
            int present = 0;
            for (int i = 0; i < part->Count && present < 2; i++)
                present += OneIf(Implied(part, &part->Terms[i], part->Middle) > 0);
            return present == 2;
        }

        /// <summary>Ends the stretch just before a jump to or from 1. Gives where the next stretch starts.</summary>
        static double StopAtJump(Stretch* part)
        {
            bool startsAtOne = HeightAt(part, part->Start) == 1;
            double after = part->End;
            if ((HeightAt(part, after) == 1) == startsAtOne) return after;
            part->End = part->Start;
            for (int halving = 0; halving < JumpHalvings; halving++)
            {
                double middle = 0.5 * (part->End + after);
                if ((HeightAt(part, middle) == 1) == startsAtOne) part->End = middle;
                else after = middle;
            }
            return after;
        }

        /// <summary>The spare has room for as many terms.</summary>
        public static void TraceCell(
            OutlineHeader* output, Cell* cell, Term* terms, int count, SpanTerm* spare, Meter* totals)
        {
            var part = new Stretch
            {
                Terms = terms, Spare = spare, Count = count,
                Implication = (Norm)output->Implication, Aggregation = (Norm)output->Aggregation,
                Range = Greater(output->High - output->Low, Absolute(cell->Right - cell->Left)),
            };
            bool isStraight = !Bends(part.Implication);
            bool hasEnvelope = isStraight && (part.Aggregation == Norm.Minimum || part.Aggregation == Norm.Nilpotent);
            // Heights alone find a jump sooner than spans do. What is left out there has no area, but may be a maximum.
            bool hasJumps = !isStraight && part.Aggregation == Norm.Nilpotent && count > 1 && !totals->SeeksMaximum;
            while (part.Start < 1)
            {
                part.End = NextKink(&part);
                double nextStart = hasJumps ? StopAtJump(&part) : part.End;
                part.Middle = 0.5 * (part.Start + part.End);
                part.X0 = Between(cell->Left, cell->Right, part.Start);
                part.X1 = Between(cell->Left, cell->Right, part.End);
                if (hasEnvelope && count > 1 && cell->Right > cell->Left)
                    TraceHighest(&part, totals);
                else if (cell->Right == cell->Left || (isStraight && (count == 1 || part.Aggregation == Norm.Sum)))
                    totals->MeasureSegment(part.X0, part.X1, HeightAt(&part, part.Start), HeightAt(&part, part.End));
                else if (part.Aggregation == Norm.Drastic && HasOverlap(&part))
                    totals->MeasureSegment(part.X0, part.X1, 1, 1);
                else
                    TraceCurve(&part, totals);
                part.Start = nextStart;
            }
        }
    }
}
