using System.Runtime.CompilerServices;
using static Impel.Engine.Frame;
using static Impel.Engine.Ir;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>
    /// Any defuzzifier under any operators: one pass weighs the outline, and a second finds the point in it.
    /// </summary>
    internal static unsafe class Defuzzifiers
    {
        // Rounding can split one peak into two corners a hair apart; that is no stretch.
        const double ShortestStretch = 1e-11, Rounding = 4e-15;
        // What is left of a curve this low is the rounding of its tail.
        const double Vanishing = 1e-285;
        // A valley is lower than this share of the outline's mean height.
        const double Valley = 0.02;
        // Enough to leave only the spans that the operators do not bend, or hardly.
        const double StrictnessInAValley = 1e4;

        /// <summary>The cells that the first pass measured in one step, from where the step before ended.</summary>
        struct Step
        {
            public int End;
            /// <summary>The area up to the end for a bisector, or else the most that the height there can be.</summary>
            public double Mark;
        }

        /// <summary>An output's table, with the degrees that fire in one row.</summary>
        struct FuzzyOutput
        {
            public OutlineTable Table;
            /// <summary>Of each level, from the one above the cells.</summary>
            public int* FirstSpans;
            public double* Firing;
            /// <summary>Of each set, and the end of the last.</summary>
            public int* FirstFiring;
            public Term* Terms;
            public SpanTerm* SpanTerms;
            public Step* Steps;
            public double NegligibleArea;
        }

        /// <summary>The cells that are measured together: those of the areas, or of the singletons.</summary>
        struct CellRange
        {
            public int First, End, LevelCount;
            public bool IsDiscrete, IsSampled;
            public double Strictness;
        }

        static FuzzyOutput OutputOf(RoutineHeader* routine, Line* line, Arena* scratch)
        {
            FuzzyOutput output;
            output.Table = Tables.OutlineTableOf(Routine.NumbersOf(routine, line));
            output.FirstSpans = scratch->Take<int>((int)output.Table.Header->LevelCount);
            output.Firing = scratch->Take<double>(line->B);
            output.FirstFiring = scratch->Take<int>(output.Table.SetCount + 1);
            output.Terms = scratch->Take<Term>(line->B);
            output.SpanTerms = scratch->Take<SpanTerm>(line->B);
            output.Steps = scratch->Take<Step>(output.Table.CellCount);
            output.NegligibleArea = 0;
            return output;
        }

        static void FindLevels(FuzzyOutput* output, CellRange areas)
        {
            for (int level = 0, first = 0, count = areas.End; level < areas.LevelCount; level++)
            {
                output->FirstSpans[level] = first;
                count = Tables.SpansOver(count);
                first += count;
            }
        }

        /// <summary>Gives whether any degree fires.</summary>
        static bool GatherDegrees(FuzzyOutput* output, Frame* frame, Line* line, int row)
        {
            int count = output->FirstFiring[0] = 0;
            output->NegligibleArea = 0;
            for (int index = 0; index < output->Table.SetCount; index++)
            {
                OutlineSet* set = &output->Table.Sets[index];
                for (int operand = (int)set->FirstTerm; operand < set[1].FirstTerm; operand++)
                {
                    double degree = ListedOperand(frame, line, (uint)operand)[row];
                    if (degree > 0) output->Firing[count++] = degree;
                    output->NegligibleArea = Greater(output->NegligibleArea, degree * set->NegligibleArea);
                }
                output->FirstFiring[index + 1] = count;
            }
            return count > 0;
        }

        /// <summary>Whether the implication cuts away the whole of a term whose set is no higher than this.</summary>
        [MethodImpl(Inlined)]
        static bool IsCutAway(Norm norm, double degree, double height) =>
            Norms.Cuts(norm) && CellSpan.Imply(norm, degree, height) == 0;

        static void Trace(FuzzyOutput* output, int index, Meter* totals)
        {
            Cell* cell = &output->Table.Cells[index];
            Entry* end = &output->Table.Entries[(int)cell[1].FirstEntry];
            var implication = (Norm)output->Table.Header->Implication;
            int count = 0;
            for (Entry* entry = &output->Table.Entries[(int)cell->FirstEntry]; entry < end; entry++)
            {
                int* firing = &output->FirstFiring[(int)entry->Set];
                for (int at = firing[0]; at < firing[1]; at++)
                {
                    if (IsCutAway(implication, output->Firing[at], Greater(entry->LeftHeight, entry->RightHeight)))
                        continue;
                    Term* next = &output->Terms[count++];
                    next->Degree = output->Firing[at];
                    next->Set = entry->Set;
                    next->Left = entry->LeftHeight;
                    next->Right = entry->RightHeight;
                }
            }
            // An empty sample still counts when the sampled bisector lies in a gap.
            if (count > 0 || totals->Aim == Purpose.SplitSamples)
                Outline.TraceCell(output->Table.Header, cell, output->Terms, count, output->SpanTerms, totals);
        }

        static bool MeasureStoredSpan(FuzzyOutput* output, int index, double strictness, Meter* totals)
        {
            OutlineHeader* header = output->Table.Header;
            Cell* stored = &output->Table.Spans[index];
            Summary* end = &output->Table.Summaries[(int)stored[1].FirstEntry];
            var whole = new CellSpan
            {
                Terms = output->SpanTerms, Implication = (Norm)header->Implication,
                Aggregation = (Norm)header->Aggregation, X0 = stored->Left, X1 = stored->Right, Strictness = strictness,
            };
            for (Summary* each = &output->Table.Summaries[(int)stored->FirstEntry]; each < end; each++)
            {
                int* firing = &output->FirstFiring[(int)each->Set];
                for (int at = firing[0]; at < firing[1]; at++)
                {
                    var next = new SpanTerm { Degree = output->Firing[at], Set = each };
                    if (!IsCutAway(whole.Implication, next.Degree, each->Greatest)) whole.Terms[whole.Count++] = next;
                }
            }
            return whole.Count == 0 || CellSpan.MeasureSpan(&whole, totals);
        }

        /// <summary>
        /// Measures the widest span that starts at the cell, stops by the end and can be taken whole, or else that cell
        /// alone. Gives the cell after it.
        /// </summary>
        static int Advance(FuzzyOutput* output, CellRange cells, int cell, int end, Meter* totals)
        {
            int level = 0, index = cell, size = 1;
            for (; level < cells.LevelCount && index % SpanParts == 0; level++)
            {
                if (end < cells.End && size * SpanParts > end - cell) break;
                index /= SpanParts;
                size *= SpanParts;
            }
            for (; level > 0; level--)
            {
                if (MeasureStoredSpan(output, output->FirstSpans[level - 1] + index, cells.Strictness, totals)) break;
                index *= SpanParts;
                size /= SpanParts;
            }
            if (level == 0) Trace(output, cell, totals);
            return size < end - cell ? cell + size : end;
        }

        /// <summary>Weighs the outline or finds its height, and leaves a mark at each step.</summary>
        static Meter FirstPass(FuzzyOutput* output, CellRange cells)
        {
            bool marksArea = (Defuzzifier)output->Table.Header->Method < Defuzzifier.MeanOfMax;
            Meter totals = Meter.NewMeter(marksArea ? Purpose.Weigh : Purpose.FindHeight, cells.IsDiscrete, 0);
            totals.NegligibleArea = output->NegligibleArea;
            Step* next = output->Steps;
            for (int cell = cells.First; cell < cells.End; next++)
            {
                totals.Height = 0;
                cell = next->End = Advance(output, cells, cell, cells.End, &totals);
                next->Mark = marksArea ? totals.Area : totals.Height;
                totals.Goal = Greater(totals.Goal, totals.Height);
            }
            totals.Height = totals.Goal;
            return totals;
        }

        static void Retrace(FuzzyOutput* output, CellRange cells, int cell, int end, Meter* totals)
        {
            while (cell < end) cell = Advance(output, cells, cell, end, totals);
        }

        /// <summary>The marks tell which steps can hold the answer, and only those are taken again.</summary>
        static Meter Halved(FuzzyOutput* output, CellRange cells, double area)
        {
            Purpose aim = cells.IsSampled ? Purpose.SplitSamples : Purpose.Split;
            Meter totals = Meter.NewMeter(aim, cells.IsDiscrete, 0.5 * area);
            totals.NegligibleArea = output->NegligibleArea;
            Step* next = output->Steps;
            for (int cell = cells.First; cell < cells.End && !totals.HasLast; cell = next++->End)
            {
                if (cells.IsSampled || next->Mark >= totals.Goal * (1 - 2 * Meter.EqualHalves))
                    Retrace(output, cells, cell, next->End, &totals);
                totals.Area = next->Mark;
            }
            return totals;
        }

        /// <summary>In a valley or a gap, the least error in area moves it far, so all is weighed again.</summary>
        static double Bisector(FuzzyOutput* output, CellRange cells, double area)
        {
            Meter halves = Halved(output, cells, area);
            double width = output->Table.Header->High - output->Table.Header->Low;
            if (cells.LevelCount > 0 && Valley * (halves.Last - halves.First) > 2 * Meter.EqualHalves * width)
            {
                cells.Strictness = StrictnessInAValley;
                halves = Halved(output, cells, FirstPass(output, cells).Area);
            }
            return 0.5 * (halves.First + halves.Last);
        }

        static double Maximum(FuzzyOutput* output, CellRange cells, double height)
        {
            double low = output->Table.Header->Low, high = output->Table.Header->High;
            Meter totals = Meter.NewMeter(Purpose.FindMaxima, cells.IsDiscrete, height);
            totals.ShortestStretch = ShortestStretch * (high - low) + Rounding * Greater(-low, high);
            Step* next = output->Steps;
            for (int cell = cells.First; cell < cells.End; cell = next++->End)
            {
                if (next->Mark >= height * (1 - Tie)) Retrace(output, cells, cell, next->End, &totals);
            }
            var method = (Defuzzifier)output->Table.Header->Method;
            if (method == Defuzzifier.MeanOfMax) return totals.MeanOfMaxima();
            return method == Defuzzifier.SmallestOfMax ? totals.First : totals.Last;
        }

        static double Defuzzified(FuzzyOutput* output, CellRange cells)
        {
            Meter totals = FirstPass(output, cells);
            if (!(totals.Area > 0 && totals.Height > Vanishing)) return Nothing;
            double found = ((Defuzzifier)output->Table.Header->Method) switch
            {
                Defuzzifier.Centroid => totals.Origin + totals.Moment / totals.Area,
                Defuzzifier.Bisector => Bisector(output, cells, totals.Area),
                _ => Maximum(output, cells, totals.Height),
            };
            return Clamp(found, output->Table.Header->Low, output->Table.Header->High);
        }

        public static ulong DefuzzifyScratchSize(RoutineHeader* routine, Line* line)
        {
            Arena measure = Arena.ArenaIn(null);
            OutputOf(routine, line, &measure);
            return measure.Used;
        }

        public static void Defuzzify(Frame* frame, Line* line)
        {
            Arena scratch = Arena.ArenaIn(frame->Scratch);
            FuzzyOutput output = OutputOf(frame->Routine, line, &scratch);
            OutlineHeader* header = output.Table.Header;
            bool isSampled = header->IsSampled > 0;
            var areas = new CellRange
            {
                End = (int)header->CellCount, LevelCount = (int)header->LevelCount,
                IsDiscrete = isSampled, IsSampled = isSampled, Strictness = 1,
            };
            var singletons = new CellRange
            {
                First = areas.End, End = output.Table.CellCount,
                IsDiscrete = true, IsSampled = isSampled && areas.End == 0, Strictness = 1,
            };
            FindLevels(&output, areas);
            double* target = RegisterAt(frame, line->Target);
            for (int row = 0; row < frame->Domains[line->Domain].Count; row++)
            {
                target[row] = Nothing;
                if (!GatherDegrees(&output, frame, line, row)) continue;
                target[row] = Defuzzified(&output, areas);
                if (target[row] == Nothing) target[row] = Defuzzified(&output, singletons);
            }
        }
    }
}
