using System;

namespace Impel
{
    /// <summary>One member of a group, by its id. The default is none.</summary>
    /// <typeparam name="T">Stands for the group: a class that <c>impel export</c> writes.</typeparam>
    public readonly struct Reference<T> : IEquatable<Reference<T>>
    {
        /// <summary>The member's id, or none.</summary>
        public readonly Id Id;

        Reference(Id id) => Id = id;

        /// <summary>Whether this is no member.</summary>
        public bool IsNone => Id.IsNone;

        /// <summary>Refers to a member.</summary>
        /// <param name="id">The member's id, or none.</param>
        /// <returns>The reference.</returns>
        public static implicit operator Reference<T>(Id id) => new Reference<T>(id);

        /// <summary>Refers to a member whose id is text.</summary>
        /// <param name="id">The member's id, or null for none.</param>
        /// <returns>The reference.</returns>
        public static implicit operator Reference<T>(string id) => new Reference<T>(id);

        /// <summary>Refers to a member whose id is a whole number.</summary>
        /// <param name="id">The member's id.</param>
        /// <returns>The reference.</returns>
        public static implicit operator Reference<T>(long id) => new Reference<T>(id);

        /// <summary>Compares two references.</summary>
        /// <param name="other">The reference to compare with.</param>
        /// <returns>Whether they have the same id, or are both none.</returns>
        public bool Equals(Reference<T> other) => Id == other.Id;

        /// <summary>Compares this reference with any object.</summary>
        /// <param name="other">The object to compare with.</param>
        /// <returns>Whether it is an equal reference.</returns>
        public override bool Equals(object other) => other is Reference<T> reference && Equals(reference);

        /// <summary>Hashes the reference.</summary>
        /// <returns>A hash that is the same for equal references.</returns>
        public override int GetHashCode() => Id.GetHashCode();

        /// <summary>Compares two references.</summary>
        /// <param name="left">One reference.</param>
        /// <param name="right">The other reference.</param>
        /// <returns>Whether they are equal.</returns>
        public static bool operator ==(Reference<T> left, Reference<T> right) => left.Equals(right);

        /// <summary>Compares two references.</summary>
        /// <param name="left">One reference.</param>
        /// <param name="right">The other reference.</param>
        /// <returns>Whether they differ.</returns>
        public static bool operator !=(Reference<T> left, Reference<T> right) => !left.Equals(right);

        /// <summary>Writes the reference.</summary>
        /// <returns>The member's id, or empty text for none.</returns>
        public override string ToString() => Id.ToString();
    }
}
