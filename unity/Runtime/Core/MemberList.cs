using System;
using System.Collections.Generic;
using Impel.Engine;
using Impel.Loading;

namespace Impel
{
    /// <summary>The members of one group that an agent knows of. Among equal scores the earlier one wins.</summary>
    public sealed class MemberList
    {
        const int MostToScan = 32;

        internal readonly Form Form;
        internal Id[] Ids = Array.Empty<Id>();
        internal double[] Keys = Array.Empty<double>();
        /// <summary>A column for each variable. NaN is a value that was not set, and fills the unused rows.</summary>
        internal double[] Values = Array.Empty<double>();
        /// <summary>How many members there is room for. It is whole vectors.</summary>
        internal int Stride;
        /// <summary>Counts the times that members moved.</summary>
        internal int Arrangement;
        /// <summary>
        /// From Clear until the next decision the game lists the whole group, so a repeat is a mistake.
        /// </summary>
        internal bool IsBeingListed;
        Dictionary<double, int> _index;
        // The entries before this have different ids, even those that were cleared.
        int _distinct;

        internal MemberList(Form form) => Form = form;

        /// <summary>How many members there are.</summary>
        public int Count { get; private set; }

        /// <summary>The id at a position, in the order in which they were added.</summary>
        /// <param name="index">From 0 to one less than <see cref="Count"/>.</param>
        /// <returns>That member's id.</returns>
        public Id this[int index] => (uint)index < Count ? Ids[index] : throw new IndexOutOfRangeException();

        /// <summary>Adds a member, or finds the one that has this id.</summary>
        /// <param name="id">The member's id, which is unique in its group.</param>
        /// <returns>The member, on which to set its variables.</returns>
        /// <exception cref="ImpelException">It is added twice between Clear and the next decision.</exception>
        public Member Add(Id id)
        {
            // A list that is cleared and filled for each decision mostly gets the same ids again.
            int position = Count;
            if (position < _distinct && Ids[position].IsIdentical(id)) Count++;
            else position = FindOrAppend(id);
            return new Member(this, position);
        }

        /// <summary>Removes a member. The others keep their order.</summary>
        /// <param name="id">The member's id.</param>
        /// <returns>Whether it was in the list.</returns>
        public bool Remove(Id id)
        {
            int position = Find(id.Key);
            if (position < 0) return false;
            int after = (_distinct = --Count) - position;
            Array.Copy(Ids, position + 1, Ids, position, after);
            Array.Copy(Keys, position + 1, Keys, position, after);
            for (int column = 0; column < Values.Length; column += Stride)
            {
                Array.Copy(Values, column + position + 1, Values, column + position, after);
                Values[column + Count] = double.NaN;
            }
            Rearranged();
            return true;
        }

        /// <summary>Removes every member, so that the group can be listed afresh.</summary>
        /// <returns>This list, so that calls can be chained.</returns>
        public MemberList Clear()
        {
            // One long run is faster than several short ones, unless most of it is unused.
            int run = 4 * Count >= Stride ? Values.Length : Count;
            for (int start = 0; start < Values.Length; start += Math.Max(run, Stride))
                Values.AsSpan(start, run).Fill(double.NaN);
            (Count, IsBeingListed) = (0, true);
            Rearranged();
            return this;
        }

        int FindOrAppend(Id id)
        {
            if (id.IsNone) throw new ImpelException($"Each {Form.Name} needs an id.");
            double key = id.Key;
            int position = Find(key);
            if (position >= 0)
            {
                if (!IsBeingListed) return position;
                IsBeingListed = false;
                throw new ImpelException($"Two of {Form.Name} have the id \"{id}\". Ids are unique in a group.");
            }
            if (Count == Stride) Grow(Lanes.Padded(Math.Max(4, Count + Count / 2)));
            (Ids[Count], Keys[Count]) = (id, key);
            return (_distinct = ++Count) - 1;
        }

        void Grow(int stride)
        {
            var values = new double[checked(stride * Form.Width)];
            Array.Fill(values, double.NaN);
            for (int place = 0; place < Form.Width; place++)
                Array.Copy(Values, place * Stride, values, place * stride, Count);
            Array.Resize(ref Ids, stride);
            Array.Resize(ref Keys, stride);
            (Values, Stride) = (values, stride);
        }

        void Rearranged()
        {
            Arrangement++;
            _index?.Clear();
        }

        internal int Find(double key)
        {
            double[] keys = Keys;
            if (Count <= MostToScan)
            {
                for (int position = 0; position < Count; position++)
                {
                    if (keys[position] == key) return position;
                }
                return -1;
            }
            _index ??= new Dictionary<double, int>();
            while (_index.Count < Count) _index.Add(keys[_index.Count], _index.Count);
            return _index.TryGetValue(key, out int found) ? found : -1;
        }
    }
}
