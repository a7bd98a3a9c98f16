using System.Runtime.CompilerServices;
using static Impel.Engine.Platform;

namespace Impel.Engine
{
    internal struct StateRecord
    {
        public ulong Hash;
        /// <summary>The newest way to it, and where the results of stepping it were put.</summary>
        public int FirstLabel, ResultRow;
    }

    /// <summary>
    /// The states that a search has met, each once, in a hash table with open addressing. The state after the last is the
    /// candidate, which is written in place before it is looked up.
    /// </summary>
    internal unsafe struct StateSet
    {
        public const int None = -1;
        const uint FewestBuckets = 256;

        public StateRecord* Records;
        public double* Values;
        public int* Buckets;
        public int Width, Count;
        uint _bucketCount;

        /// <summary>No more than half are ever in use.</summary>
        public static long BucketsFor(long states)
        {
            long count = FewestBuckets;
            while (count < 2 * states) count *= 2;
            return count;
        }

        [MethodImpl(Inlined)]
        public double* ValuesOf(int state) => Values + (long)state * Width;

        /// <summary>A state's hash is the xor of these, so a step rehashes only what it changes.</summary>
        [MethodImpl(Inlined)]
        public static ulong HashPart(int variable, double value)
        {
            ulong mixed = BitsOf(value) + (ulong)(variable + 1) * 0x9E3779B97F4A7C15;
            mixed = (mixed ^ (mixed >> 32)) * 0xBF58476D1CE4E5B9;
            mixed = (mixed ^ (mixed >> 29)) * 0x9E3779B97F4A7C15;
            return mixed ^ (mixed >> 32);
        }

        void RefillBuckets(uint bucketCount)
        {
            _bucketCount = bucketCount;
            for (uint bucket = 0; bucket < bucketCount; bucket++) Buckets[bucket] = None;
            for (int state = 0; state < Count; state++)
            {
                ulong bucket = Records[state].Hash;
                while (Buckets[bucket & (bucketCount - 1)] != None) bucket++;
                Buckets[bucket & (bucketCount - 1)] = state;
            }
        }

        bool AreEqual(int one, int other)
        {
            if (Records[one].Hash != Records[other].Hash) return false;
            ulong* a = (ulong*)ValuesOf(one), b = (ulong*)ValuesOf(other);
            ulong differences = 0;
            for (int variable = 0; variable < Width; variable++) differences |= a[variable] ^ b[variable];
            return differences == 0;
        }

        /// <summary>The earlier state that equals the candidate, or else the candidate, which joins the set.</summary>
        public int InternCandidate()
        {
            int candidate = Count;
            ulong mask = _bucketCount - 1, bucket = Records[candidate].Hash & mask;
            for (; Buckets[bucket] != None; bucket = (bucket + 1) & mask)
            {
                if (AreEqual(Buckets[bucket], candidate)) return Buckets[bucket];
            }
            Buckets[bucket] = candidate;
            Records[candidate].FirstLabel = Records[candidate].ResultRow = None;
            if (2 * (uint)++Count > _bucketCount) RefillBuckets(2 * _bucketCount);
            return candidate;
        }

        /// <summary>Leaves only the first state, whose values the caller has written. None of them is -0.</summary>
        public void RestartStates()
        {
            ulong hash = 0;
            for (int variable = 0; variable < Width; variable++) hash ^= HashPart(variable, Values[variable]);
            Records[0].Hash = hash;
            Count = 0;
            RefillBuckets(FewestBuckets);
            InternCandidate();
        }
    }
}
