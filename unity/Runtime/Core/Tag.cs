using System;

namespace Impel
{
    /// <summary>One tag. It goes by its name, so it suits every set that declares that name.</summary>
    public readonly struct Tag : IEquatable<Tag>
    {
        /// <summary>Its name in the brain.</summary>
        public readonly string Name;

        /// <summary>Refers to a tag by name.</summary>
        /// <param name="name">Its name in the brain, such as "wet".</param>
        public Tag(string name) => Name = name;

        /// <summary>Compares two tags.</summary>
        /// <param name="other">The tag to compare with.</param>
        /// <returns>Whether they have the same name.</returns>
        public bool Equals(Tag other) => Name == other.Name;

        /// <summary>Compares this tag with any object.</summary>
        /// <param name="other">The object to compare with.</param>
        /// <returns>Whether it is an equal tag.</returns>
        public override bool Equals(object other) => other is Tag tag && Equals(tag);

        /// <summary>Hashes the tag.</summary>
        /// <returns>A hash that is the same for equal tags.</returns>
        public override int GetHashCode() => ToString().GetHashCode();

        /// <summary>Compares two tags.</summary>
        /// <param name="left">One tag.</param>
        /// <param name="right">The other tag.</param>
        /// <returns>Whether they are equal.</returns>
        public static bool operator ==(Tag left, Tag right) => left.Equals(right);

        /// <summary>Compares two tags.</summary>
        /// <param name="left">One tag.</param>
        /// <param name="right">The other tag.</param>
        /// <returns>Whether they differ.</returns>
        public static bool operator !=(Tag left, Tag right) => !left.Equals(right);

        /// <summary>Writes the tag.</summary>
        /// <returns>Its name.</returns>
        public override string ToString() => Name ?? "";
    }
}
