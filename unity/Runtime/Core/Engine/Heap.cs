using System.Runtime.CompilerServices;
using static Impel.Engine.Platform;

namespace Impel.Engine
{
    internal struct HeapEntry
    {
        public double Cost;
        /// <summary>Its low 32 bits are what the entry stands for.</summary>
        public ulong Order;
    }

    /// <summary>A binary heap that gives the least cost first, and on a tie the least order.</summary>
    internal unsafe struct Heap
    {
        public HeapEntry* Entries;
        public long Size;

        [MethodImpl(Inlined)]
        public int ItemAt(long place) => (int)(uint)Entries[place].Order;

        [MethodImpl(Inlined)]
        public static bool IsBefore(HeapEntry* a, HeapEntry* b) =>
            (a->Cost < b->Cost) | ((a->Cost == b->Cost) & (a->Order < b->Order));

        public void RaiseEntry(long place, HeapEntry entry)
        {
            for (; place > 0 && IsBefore(&entry, &Entries[(place - 1) >> 1]); place = (place - 1) >> 1)
                Entries[place] = Entries[(place - 1) >> 1];
            Entries[place] = entry;
        }

        /// <summary>Ties in cost go to the lower rank, and then to the lower item.</summary>
        public void PushItem(double cost, uint rank, int item) =>
            RaiseEntry(Size++, new HeapEntry { Cost = cost, Order = (ulong)rank << 32 | (uint)item });

        /// <summary>
        /// The gap sinks to the bottom with one comparison a level, and the last entry rises from there.
        /// </summary>
        public int PopItem()
        {
            int first = ItemAt(0);
            long last = --Size, place = 0;
            while (2 * place + 2 <= last)
            {
                long below = 2 * place + 1;
                below += OneIf(IsBefore(&Entries[below + 1], &Entries[below]));
                if (below == last) break;
                Entries[place] = Entries[below];
                place = below;
            }
            RaiseEntry(place, Entries[last]);
            return first;
        }
    }
}
