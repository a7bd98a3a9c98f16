using static Impel.Engine.Ir;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    internal static unsafe class Tables
    {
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

        static bool IsSoundCell(
            OutlineHeader* header, double* firstTerms, Entry* entries, Cell* cell, long entryCount, uint terms)
        {
            if (!IsWholeWithin(cell->FirstEntry, 0, entryCount + 1)
                || !IsWholeWithin(cell[1].FirstEntry, (long)cell->FirstEntry, entryCount + 1))
            {
                return false;
            }
            double used = 0;
            for (int entry = (int)cell->FirstEntry; entry < cell[1].FirstEntry; entry++)
            {
                if (!IsWholeWithin(entries[entry].Set, 0, (long)header->SetCount)) return false;
                used += firstTerms[(int)entries[entry].Set + 1] - firstTerms[(int)entries[entry].Set];
            }
            return used <= terms;
        }

        public static bool IsSoundOutline(double* numbers, long count, uint terms)
        {
            var header = (OutlineHeader*)numbers;
            if (count < OutlineHeaderWidth || !IsWholeWithin(header->Method, 1, DefuzzifierEnd)
                || !IsWholeWithin(header->Implication, 1, NormEnd) || !IsWholeWithin(header->Aggregation, 1, NormEnd)
                || !IsWholeWithin(header->SetCount, 0, count) || !IsWholeWithin(header->CellCount, 0, count)
                || !IsWholeWithin(header->SingletonCount, 0, count))
            {
                return false;
            }
            long sets = (long)header->SetCount, cellCount = (long)(header->CellCount + header->SingletonCount);
            long left = count - OutlineHeaderWidth - (sets + 1) - (cellCount + 1) * CellWidth;
            if (left < 0) return false;
            var firstTerms = (double*)(header + 1);
            var cells = (Cell*)(firstTerms + sets + 1);
            for (int set = 0; set <= sets; set++)
            {
                if (!IsWholeWithin(firstTerms[set], set > 0 ? (long)firstTerms[set - 1] : 0, terms + 1L)) return false;
            }
            var entries = (Entry*)(cells + cellCount + 1);
            for (int cell = 0; cell < cellCount; cell++)
            {
                if (!IsSoundCell(header, firstTerms, entries, &cells[cell], left / EntryWidth, terms)) return false;
            }
            return true;
        }
    }
}
