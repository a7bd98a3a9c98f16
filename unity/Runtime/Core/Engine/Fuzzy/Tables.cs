using static Impel.Engine.Ir;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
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
        // With more, the count of a span's cells would not fit in 32 bits.
        const int MostSpanLevels = 14;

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

        public static bool IsSoundCentroid(double* numbers, long count, uint terms)
        {
            long at = CentroidHeaderWidth;
            while (at + PieceWidth <= count)
            {
                var piece = (Piece*)(numbers + at);
                if (!IsWholeWithin(piece->Term, 0, terms) || !IsWholeWithin(piece->KnotCount, 2, count)) return false;
                at += PieceWidth + (long)piece->KnotCount * KnotWidth;
            }
            return at == count;
        }

        static bool IsSoundHeader(OutlineHeader* header, long count) =>
            count >= OutlineHeaderWidth && IsWholeWithin(header->Method, 1, DefuzzifierEnd)
            && IsWholeWithin(header->Implication, 1, NormEnd)
            && IsWholeWithin(header->Aggregation, 1, NormEnd) && IsWholeWithin(header->SetCount, 0, count)
            && IsWholeWithin(header->CellCount, 0, count) && IsWholeWithin(header->SingletonCount, 0, count)
            && IsWholeWithin(header->LevelCount, 0, MostSpanLevels + 1)
            && IsWholeWithin(header->SpanCount, 0, count) && IsWholeWithin(header->SummaryCount, 0, count);

        static long NumbersBeforeEntries(OutlineHeader* header)
        {
            long cellsAndSpans = (long)(header->CellCount + header->SingletonCount + header->SpanCount) + 2;
            return OutlineHeaderWidth + ((long)header->SetCount + 1) * OutlineSetWidth
                + cellsAndSpans * CellWidth + (long)header->SummaryCount * SummaryWidth;
        }

        static bool HasSoundSets(OutlineTable* table, uint terms)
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
        static bool AreSoundCells(OutlineTable* table, Cell* cells, int count, EntryList entries, uint terms)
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

        public static bool IsSoundOutline(double* numbers, long count, uint terms)
        {
            var header = (OutlineHeader*)numbers;
            if (!IsSoundHeader(header, count) || NumbersBeforeEntries(header) > count) return false;
            OutlineTable table = OutlineTableOf(numbers);
            long entryCount = (count - NumbersBeforeEntries(header)) / EntryWidth;
            var entries = new EntryList
            {
                Numbers = (double*)table.Entries, Width = EntryWidth, Count = entryCount,
            };
            var summaries = new EntryList
            {
                Numbers = (double*)table.Summaries, Width = SummaryWidth, Count = (long)header->SummaryCount,
            };
            return HasSoundSets(&table, terms) && HasWholeLevels(header)
                && AreSoundCells(&table, table.Cells, table.CellCount, entries, terms)
                && AreSoundCells(&table, table.Spans, (int)header->SpanCount, summaries, terms);
        }
    }
}
