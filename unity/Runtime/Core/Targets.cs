using System;
using Impel.Loading;

namespace Impel
{
    /// <summary>
    /// The member of each group that a chosen action is for. It is a copy, so it stays valid after later decisions.
    /// </summary>
    public readonly struct Targets : IEquatable<Targets>
    {
        readonly int[] _groups;
        // One for each axis that the engine takes. An array would be garbage.
        readonly Id _id0, _id1, _id2, _id3, _id4, _id5, _id6, _id7;
        readonly int _index0, _index1, _index2, _index3, _index4, _index5, _index6, _index7;

        internal Targets(int[] groups, (Id, int)[] members, int first)
        {
            this = default;
            _groups = groups;
            (_id0, _index0) = members[first];
            if (groups.Length == 1) return;
            (_id1, _index1) = members[first + 1];
            if (groups.Length > 2) (_id2, _index2) = members[first + 2];
            if (groups.Length > 3) (_id3, _index3) = members[first + 3];
            if (groups.Length > 4) (_id4, _index4) = members[first + 4];
            if (groups.Length > 5) (_id5, _index5) = members[first + 5];
            if (groups.Length > 6) (_id6, _index6) = members[first + 6];
            if (groups.Length > 7) (_id7, _index7) = members[first + 7];
        }

        /// <summary>How many groups and tables the action is for.</summary>
        public int Count => _groups?.Length ?? 0;

        /// <summary>Gives the member that was chosen from a group.</summary>
        /// <param name="group">The group, from the class that <c>impel export</c> writes.</param>
        /// <returns>Its id, or none if the action is not for that group.</returns>
        public Id Of(Group group) => At(AxisOf(group.Name)).Id;

        /// <summary>Gives the row that was chosen from a table.</summary>
        /// <typeparam name="T">Stands for the table.</typeparam>
        /// <param name="table">The table, from the class that <c>impel export</c> writes.</param>
        /// <returns>The row, or none if the action is not for that table.</returns>
        public Row<T> Of<T>(Table<T> table) => Row<T>.Of(At(AxisOf(table.Name)).Id);

        /// <summary>Gives the position of the member that was chosen from a group.</summary>
        /// <param name="group">The group, from the class that <c>impel export</c> writes.</param>
        /// <returns>Its position among the members, or -1 if the action is not for that group.</returns>
        public int IndexOf(Group group) => At(AxisOf(group.Name)).Index;

        /// <summary>Compares two combinations by their members' ids.</summary>
        /// <param name="other">The targets to compare with.</param>
        /// <returns>Whether they have the same groups, and the same member of each.</returns>
        public bool Equals(Targets other)
        {
            for (int axis = 0; axis < Count; axis++)
            {
                if (At(axis).Id != other.At(other.AxisOf(_groups[axis])).Id) return false;
            }
            return Count == other.Count;
        }

        /// <summary>Compares these targets with any object.</summary>
        /// <param name="other">The object to compare with.</param>
        /// <returns>Whether it is equal targets.</returns>
        public override bool Equals(object other) => other is Targets targets && Equals(targets);

        /// <summary>Hashes the combination.</summary>
        /// <returns>A hash that is the same for equal targets.</returns>
        public override int GetHashCode()
        {
            int hash = 0;
            for (int axis = 0; axis < Count; axis++) hash ^= HashCode.Combine(_groups[axis], At(axis).Id);
            return hash;
        }

        /// <summary>Compares two combinations by their members' ids.</summary>
        /// <param name="left">One combination.</param>
        /// <param name="right">The other.</param>
        /// <returns>Whether they are equal.</returns>
        public static bool operator ==(in Targets left, in Targets right) => left.Equals(right);

        /// <summary>Compares two combinations by their members' ids.</summary>
        /// <param name="left">One combination.</param>
        /// <param name="right">The other.</param>
        /// <returns>Whether they differ.</returns>
        public static bool operator !=(in Targets left, in Targets right) => !left.Equals(right);

        /// <summary>Writes the combination, for a log.</summary>
        /// <returns>Text such as "ability: fireball, enemy: orc".</returns>
        public override string ToString()
        {
            string[] parts = new string[Count];
            for (int axis = 0; axis < Count; axis++) parts[axis] = $"{GroupAt(axis)}: {At(axis).Id}";
            return string.Join(", ", parts);
        }

        internal string GroupAt(int axis) => Names.TextOf(_groups[axis]);

        internal (Id Id, int Index) At(int axis) => axis switch
        {
            0 => (_id0, _index0),
            1 => (_id1, _index1),
            2 => (_id2, _index2),
            3 => (_id3, _index3),
            4 => (_id4, _index4),
            5 => (_id5, _index5),
            6 => (_id6, _index6),
            7 => (_id7, _index7),
            _ => (default(Id), -1),
        };

        int AxisOf(int group)
        {
            int axis = Count - 1;
            while (axis >= 0 && _groups[axis] != group) axis--;
            return axis;
        }
    }
}
