using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    // These lie over a table's numbers, so no code assigns their fields. ir/tables.py says what each one means.
#pragma warning disable CS0649
    internal struct CentroidHeader { public double Low, Width; }

    internal struct Piece { public double Term, IsHighest, Origin, Direction, KnotCount; }

    internal struct Knot { public double Height, Distance, AreaSoFar, MomentSoFar; }

    internal struct OutlineHeader
    {
        public double Method, Implication, Aggregation, IsSampled, Low, High, SetCount, CellCount, SingletonCount;
        public double LevelCount, SpanCount, SummaryCount;
    }

    internal struct OutlineSet { public double FirstTerm, NegligibleArea; }

    internal struct Cell { public double Left, Right, FirstEntry; }

    internal struct Entry { public double Set, LeftHeight, RightHeight; }

    internal struct Summary { public double Set, Least, Greatest, First, Middle, Last, Roughness; }
#pragma warning restore CS0649

    internal unsafe struct OutlineTable
    {
        public OutlineHeader* Header;
        public OutlineSet* Sets;
        public Cell* Cells, Spans;
        public Summary* Summaries;
        public Entry* Entries;
        /// <summary>The count of cells includes the singletons'.</summary>
        public int SetCount, CellCount;
    }

    /// <summary>The numbers of a Defuzzify and of a ClippedCentroid.</summary>
    internal static unsafe class Tables
    {
        public const double Tie = 1e-12, Steepest = 0.1;
        public const int SpanParts = 4;
        // With more, the count of a span's cells would not fit in 32 bits.
        const int MostSpanLevels = 14;

        static int WidthOf<T>() where T : unmanaged => sizeof(T) / sizeof(double);

        public static OutlineTable OutlineTableOf(double* numbers)
        {
            OutlineTable table;
            table.Header = (OutlineHeader*)numbers;
            table.SetCount = (int)table.Header->SetCount;
            table.CellCount = (int)(table.Header->CellCount + table.Header->SingletonCount);
            table.Sets = (OutlineSet*)(table.Header + 1);
            table.Cells = (Cell*)(table.Sets + table.SetCount + 1);
            table.Spans = table.Cells + table.CellCount + 1;
            table.Summaries = (Summary*)(table.Spans + (int)table.Header->SpanCount + 1);
            table.Entries = (Entry*)(table.Summaries + (int)table.Header->SummaryCount);
            return table;
        }

        /// <summary>How many spans join so many cells, or spans of the level below.</summary>
        public static int SpansOver(int parts) => (parts + SpanParts - 1) / SpanParts;

        public static bool IsSoundCentroid(double* numbers, long count, int terms)
        {
            long at = WidthOf<CentroidHeader>();
            while (at + WidthOf<Piece>() <= count)
            {
                var piece = (Piece*)(numbers + at);
                if (!IsWholeWithin(piece->Term, 0, terms) || !IsWholeWithin(piece->KnotCount, 2, count)) return false;
                at += WidthOf<Piece>() + (long)piece->KnotCount * WidthOf<Knot>();
            }
            return at == count;
        }

        static bool IsSoundHeader(OutlineHeader* header, long count) =>
            count >= WidthOf<OutlineHeader>() && IsWholeWithin(header->Method, 1, (int)Method.LargestOfMax + 1)
            && IsWholeWithin(header->Implication, 1, (int)Norm.Sum + 1)
            && IsWholeWithin(header->Aggregation, 1, (int)Norm.Sum + 1) && IsWholeWithin(header->SetCount, 0, count)
            && IsWholeWithin(header->CellCount, 0, count) && IsWholeWithin(header->SingletonCount, 0, count)
            && IsWholeWithin(header->LevelCount, 0, MostSpanLevels + 1)
            && IsWholeWithin(header->SpanCount, 0, count) && IsWholeWithin(header->SummaryCount, 0, count);

        static long NumbersBeforeEntries(OutlineHeader* header)
        {
            long cellsAndSpans = (long)(header->CellCount + header->SingletonCount + header->SpanCount) + 2;
            return WidthOf<OutlineHeader>() + ((long)header->SetCount + 1) * WidthOf<OutlineSet>()
                + cellsAndSpans * WidthOf<Cell>() + (long)header->SummaryCount * WidthOf<Summary>();
        }

        static bool HasSoundSets(OutlineTable* table, int terms)
        {
            for (int set = 0; set <= table->SetCount; set++)
            {
                long least = set > 0 ? (long)table->Sets[set - 1].FirstTerm : 0;
                if (!IsWholeWithin(table->Sets[set].FirstTerm, least, terms + 1L)) return false;
            }
            return true;
        }

        static bool HasWholeLevels(OutlineHeader* header)
        {
            long spanCount = 0;
            for (int level = 0, count = (int)header->CellCount; level < header->LevelCount; level++)
            {
                count = SpansOver(count);
                spanCount += count;
            }
            return spanCount == (long)header->SpanCount;
        }

        /// <summary>The entries of cells, or the summaries of spans. Each opens with a set.</summary>
        struct EntryList
        {
            public double* Numbers;
            public long Width, Count;
        }

        /// <summary>Or of spans. The entries of one may together have no more terms than the line has.</summary>
        static bool AreSoundCells(OutlineTable* table, Cell* cells, int count, EntryList entries, int terms)
        {
            for (Cell* cell = cells; cell < cells + count; cell++)
            {
                if (!IsWholeWithin(cell->FirstEntry, 0, entries.Count + 1)
                    || !IsWholeWithin(cell[1].FirstEntry, (long)cell->FirstEntry, entries.Count + 1))
                    return false;
                double used = 0;
                for (int entry = (int)cell->FirstEntry; entry < cell[1].FirstEntry; entry++)
                {
                    double set = entries.Numbers[entry * entries.Width];
                    if (!IsWholeWithin(set, 0, table->SetCount)) return false;
                    used += table->Sets[(int)set + 1].FirstTerm - table->Sets[(int)set].FirstTerm;
                }
                if (used > terms) return false;
            }
            return true;
        }

        public static bool IsSoundOutline(double* numbers, long count, int terms)
        {
            var header = (OutlineHeader*)numbers;
            if (!IsSoundHeader(header, count) || NumbersBeforeEntries(header) > count) return false;
            OutlineTable table = OutlineTableOf(numbers);
            long entryCount = (count - NumbersBeforeEntries(header)) / WidthOf<Entry>();
            var entries = new EntryList
            {
                Numbers = (double*)table.Entries, Width = WidthOf<Entry>(), Count = entryCount,
            };
            var summaries = new EntryList
            {
                Numbers = (double*)table.Summaries, Width = WidthOf<Summary>(), Count = (long)header->SummaryCount,
            };
            return HasSoundSets(&table, terms) && HasWholeLevels(header)
                && AreSoundCells(&table, table.Cells, table.CellCount, entries, terms)
                && AreSoundCells(&table, table.Spans, (int)header->SpanCount, summaries, terms);
        }
    }
}
