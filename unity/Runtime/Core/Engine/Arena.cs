namespace Impel.Engine
{
    /// <summary>
    /// Cuts cleared memory into buffers. With no memory it only measures, so one function gives a size and a layout.
    /// </summary>
    internal unsafe struct Arena
    {
        public const int CacheLine = 64;
        const ulong Most = 1UL << 62;

        byte* _memory;
        public ulong Used;

        /// <summary>A measure allows for the worst alignment.</summary>
        public static Arena ArenaIn(void* memory) =>
            new Arena { _memory = (byte*)memory, Used = memory == null ? CacheLine : (0 - (ulong)memory) % CacheLine };

        /// <summary>Each buffer starts on a cache line. Gives null while measuring.</summary>
        public void* ArenaTake(ulong bytes)
        {
            byte* buffer = _memory == null ? null : _memory + Used;
            Used += (bytes + CacheLine - 1) / CacheLine * CacheLine;
            // A size that no machine has must not wrap round to one that it does.
            if (Used > Most) Used = Most;
            return buffer;
        }

        public T* Take<T>(long count) where T : unmanaged => (T*)ArenaTake((ulong)count * (ulong)sizeof(T));

        public void* TakePointers(long count) => ArenaTake((ulong)count * (ulong)sizeof(void*));
    }
}
