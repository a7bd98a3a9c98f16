using System;

namespace Impel
{
    /// <summary>One row of a table. It goes by its name, and the default is none.</summary>
    /// <typeparam name="T">Stands for the table: the class of its rows that <c>impel export</c> writes.</typeparam>
    public readonly struct Row<T> : IEquatable<Row<T>>
    {
        /// <summary>Its name in the table, or null for none.</summary>
        public readonly string Name;

        /// <summary>Refers to a row by name.</summary>
        /// <param name="name">Its name in the table, such as "fireball", or null for none.</param>
        public Row(string name) => Name = name;

        /// <summary>Whether this is no row.</summary>
        public bool IsNone => Name == null;

        /// <summary>Gives a row's id, as <see cref="Decision.Target"/> has it.</summary>
        /// <param name="row">The row.</param>
        /// <returns>Its name, or none.</returns>
        public static implicit operator Id(Row<T> row) => row.Name;

        /// <summary>Compares two rows.</summary>
        /// <param name="other">The row to compare with.</param>
        /// <returns>Whether they have the same name, or are both none.</returns>
        public bool Equals(Row<T> other) => Name == other.Name;

        /// <summary>Compares this row with any object.</summary>
        /// <param name="other">The object to compare with.</param>
        /// <returns>Whether it is an equal row.</returns>
        public override bool Equals(object other) => other is Row<T> row && Equals(row);

        /// <summary>Hashes the row.</summary>
        /// <returns>A hash that is the same for equal rows.</returns>
        public override int GetHashCode() => ToString().GetHashCode();

        /// <summary>Compares two rows.</summary>
        /// <param name="left">One row.</param>
        /// <param name="right">The other row.</param>
        /// <returns>Whether they are equal.</returns>
        public static bool operator ==(Row<T> left, Row<T> right) => left.Equals(right);

        /// <summary>Compares two rows.</summary>
        /// <param name="left">One row.</param>
        /// <param name="right">The other row.</param>
        /// <returns>Whether they differ.</returns>
        public static bool operator !=(Row<T> left, Row<T> right) => !left.Equals(right);

        /// <summary>Writes the row.</summary>
        /// <returns>Its name, or empty text for none.</returns>
        public override string ToString() => Name ?? "";

        internal static Row<T> Of(Id id) => id.IsNone ? default : new Row<T>(id.ToString());
    }
}
