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
        // Halves count as equal within this share of either, and within what the rounding of an edge's x can add.
        const double EqualHalves = 1e-9, EdgeRounding = 1e-15;
        // The share of the range by which the error in area may move a bisector.
        const double BisectorDoubt = 1e-4;
        // As shares of the area: an error that cannot make equal halves unequal, and one span's part of it.
        const double HarmlessError = 2e-10, FineError = 1e-11;

        /// <summary>The cells that the first pass measured in one step, from where the step before ended.</summary>
        struct Step
        {
            public int End;
            /// <summary>The area up to the end for a bisector, or else the most that the height there can be.</summary>
            public double Mark;
            /// <summary>In the step's own area.</summary>
            public double Error;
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
            /// <summary>In the area of one span.</summary>
            public double AllowedError;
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

        /// <summary>Leaves the two greatest of three degrees in front.</summary>
        static void DropLeast(double* three)
        {
            double* least = three[0] < three[1] ? three : three + 1;
            *least = Greater(*least, three[2]);
        }

        /// <summary>
        /// Gives whether any degree fires. An aggregation that does not add looks only at its two highest terms.
        /// </summary>
        static bool GatherDegrees(FuzzyOutput* output, Frame* frame, Line* line, int row)
        {
            int count = output->FirstFiring[0] = 0;
            bool keepsTwo = !Norms.Adds((Norm)output->Table.Header->Aggregation);
            output->NegligibleArea = 0;
            for (int index = 0; index < output->Table.SetCount; index++)
            {
                OutlineSet* set = &output->Table.Sets[index];
                for (int operand = (int)set->FirstTerm; operand < set[1].FirstTerm; operand++)
                {
                    double degree = ListedOperand(frame, line, (uint)operand)[row];
                    if (degree > 0) output->Firing[count++] = degree;
                    if (keepsTwo && count - output->FirstFiring[index] > 2) DropLeast(&output->Firing[--count - 2]);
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
                    next->Left = entry->LeftHeight;
                    next->Right = entry->RightHeight;
                }
            }
            // An empty sample still counts when the sampled bisector lies in a gap.
            if (count > 0 || totals->Aim == Purpose.SplitSamples)
                Outline.TraceCell(output->Table.Header, cell, output->Terms, count, output->SpanTerms, totals);
        }

        static bool MeasureStoredSpan(FuzzyOutput* output, int index, Meter* totals)
        {
            OutlineHeader* header = output->Table.Header;
            Cell* stored = &output->Table.Spans[index];
            Summary* end = &output->Table.Summaries[(int)stored[1].FirstEntry];
            var whole = new CellSpan
            {
                Terms = output->SpanTerms, Implication = (Norm)header->Implication,
                Aggregation = (Norm)header->Aggregation, X0 = stored->Left, X1 = stored->Right,
            };
            for (Summary* each = &output->Table.Summaries[(int)stored->FirstEntry]; each < end; each++)
            {
                int* firing = &output->FirstFiring[(int)each->Set];
                for (int at = firing[0]; at < firing[1]; at++)
                {
                    if (IsCutAway(whole.Implication, output->Firing[at], each->Greatest)) continue;
                    SpanTerm* next = &whole.Terms[whole.Count++];
                    next->Degree = output->Firing[at];
                    next->Set = each;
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
                if (MeasureStoredSpan(output, output->FirstSpans[level - 1] + index, totals)) break;
                index *= SpanParts;
                size /= SpanParts;
            }
            if (level == 0) Trace(output, cell, totals);
            return size < end - cell ? cell + size : end;
        }

        static Meter MeterFor(FuzzyOutput* output, CellRange cells, Purpose aim, double goal)
        {
            Meter totals = Meter.NewMeter(aim, cells.IsDiscrete, goal);
            totals.NegligibleArea = output->NegligibleArea;
            totals.AllowedError = cells.AllowedError;
            return totals;
        }

        /// <summary>Weighs the outline or finds its height, and leaves a mark at each step.</summary>
        static Meter FirstPass(FuzzyOutput* output, CellRange cells)
        {
            bool marksArea = (Defuzzifier)output->Table.Header->Method < Defuzzifier.MeanOfMax;
            Meter totals = MeterFor(output, cells, marksArea ? Purpose.Weigh : Purpose.FindHeight, 0);
            Step* next = output->Steps;
            for (int cell = cells.First; cell < cells.End; next++)
            {
                double error = totals.Error;
                totals.Height = 0;
                cell = next->End = Advance(output, cells, cell, cells.End, &totals);
                next->Mark = marksArea ? totals.Area : totals.Height;
                next->Error = totals.Error - error;
                totals.Goal = Greater(totals.Goal, totals.Height);
            }
            totals.Height = totals.Goal;
            return totals;
        }

        static void Retrace(FuzzyOutput* output, CellRange cells, int cell, int end, Meter* totals)
        {
            while (cell < end) cell = Advance(output, cells, cell, end, totals);
        }

        /// <summary>Weighs again the steps that erred by more than is now allowed, and moves the marks.</summary>
        static double Reweighed(FuzzyOutput* output, CellRange cells)
        {
            Meter totals = MeterFor(output, cells, Purpose.Weigh, 0);
            Step* next = output->Steps;
            double oldMark = 0;
            for (int cell = cells.First; cell < cells.End; cell = next++->End)
            {
                if (next->Error > cells.AllowedError) Retrace(output, cells, cell, next->End, &totals);
                else totals.Area += next->Mark - oldMark;
                oldMark = next->Mark;
                next->Mark = totals.Area;
            }
            return totals.Area;
        }

        /// <summary>The marks tell which steps can hold the answer, and only those are taken again.</summary>
        static Meter Halved(FuzzyOutput* output, CellRange cells, double area, double slack)
        {
            Purpose aim = cells.IsSampled ? Purpose.SplitSamples : Purpose.Split;
            Meter totals = MeterFor(output, cells, aim, 0.5 * area);
            totals.Slack = Lesser(EqualHalves * totals.Goal + slack, 0.25 * totals.Goal);
            Step* next = output->Steps;
            for (int cell = cells.First; cell < cells.End && !totals.HasLast; cell = next++->End)
            {
                if (cells.IsSampled || next->Mark >= totals.Goal - 2 * totals.Slack)
                    Retrace(output, cells, cell, next->End, &totals);
                totals.Area = next->Mark;
            }
            return totals;
        }

        /// <summary>In a valley or a gap, the least error in area moves it far, so all is weighed again.</summary>
        static double Bisector(FuzzyOutput* output, CellRange cells, Meter* weighed)
        {
            double low = output->Table.Header->Low, high = output->Table.Header->High;
            double rounding = cells.IsDiscrete ? 0 : EdgeRounding * Greater(-low, high) * weighed->Height;
            double error = weighed->Error > HarmlessError * weighed->Area ? weighed->Error : 0;
            Meter halves = Halved(output, cells, weighed->Area, rounding + error);
            if (error > 0 && halves.Last - halves.First > BisectorDoubt * (high - low))
            {
                cells.AllowedError = FineError * weighed->Area;
                halves = Halved(output, cells, Reweighed(output, cells), rounding);
            }
            return 0.5 * (halves.First + halves.Last);
        }

        static double Maximum(FuzzyOutput* output, CellRange cells, double height)
        {
            double low = output->Table.Header->Low, high = output->Table.Header->High;
            Meter totals = MeterFor(output, cells, Purpose.FindMaxima, height);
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
                Defuzzifier.Bisector => Bisector(output, cells, &totals),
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
                IsDiscrete = isSampled, IsSampled = isSampled, AllowedError = double.PositiveInfinity,
            };
            var singletons = new CellRange
            {
                First = areas.End, End = output.Table.CellCount,
                IsDiscrete = true, IsSampled = isSampled && areas.End == 0, AllowedError = double.PositiveInfinity,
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
