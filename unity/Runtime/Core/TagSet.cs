using System.Collections;
using System.Collections.Generic;
using Impel.Driving;
using Impel.Loading;

namespace Impel
{
    /// <summary>The tags that an output has, in their declared order. Copy them to keep them.</summary>
    public sealed class TagSet : IReadOnlyList<Tag>
    {
        readonly List<Tag> _tags;
        int? _decision;

        internal TagSet(int capacity) => _tags = new List<Tag>(capacity);

        /// <summary>How many tags it has.</summary>
        public int Count => _tags.Count;

        /// <summary>The tag at a position.</summary>
        /// <param name="index">From 0 to one less than <see cref="Count"/>.</param>
        /// <returns>That tag.</returns>
        public Tag this[int index] => _tags[index];

        /// <summary>Tests one tag.</summary>
        /// <param name="tag">The tag, from the class that <c>impel export</c> writes.</param>
        /// <returns>Whether the set has it.</returns>
        public bool Contains(Tag tag) => _tags.Contains(tag);

        /// <summary>Goes through the tags, without allocating.</summary>
        /// <returns>What foreach needs.</returns>
        public List<Tag>.Enumerator GetEnumerator() => _tags.GetEnumerator();

        /// <summary>Writes the tags, for a log.</summary>
        /// <returns>Their names, parted by commas.</returns>
        public override string ToString() => string.Join(", ", _tags);

        IEnumerator<Tag> IEnumerable<Tag>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Once for each decision, since the game may be going through it when it asks again.</summary>
        internal TagSet Filled(LatestDecision latest, int position, int[] bits)
        {
            if (_decision == latest.Number) return this;
            _decision = latest.Number;
            _tags.Clear();
            foreach (int bit in bits)
            {
                if (TagBits.Has(latest.Results, position, 1, bit)) _tags.Add(new Tag(latest.Compiled.TagNames[bit]));
            }
            return this;
        }
    }
}
