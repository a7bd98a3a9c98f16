using System;
using System.Globalization;
using System.Runtime.CompilerServices;

namespace Impel
{
    /// <summary>
    /// Names an agent or a member, by text or a whole number. 7 and "7" are the same, and the default is none.
    /// </summary>
    public readonly struct Id : IEquatable<Id>
    {
        internal const long WholeLimit = 1L << 53;
        const ulong FnvOffset = 0xCBF29CE484222325;
        static readonly string NumberMark = new string('#', 1);

        readonly string _text;
        readonly long _number;

        Id(string text, long number) => (_text, _number) = (text, number);

        /// <summary>Makes an id from text.</summary>
        /// <param name="text">The text, which is compared exactly, or null for none.</param>
        /// <returns>The id.</returns>
        public static implicit operator Id(string text) => new Id(text, 0);

        /// <summary>Makes an id from a whole number.</summary>
        /// <param name="number">The number, which <see cref="Number"/> gives back.</param>
        /// <returns>The id.</returns>
        public static implicit operator Id(long number) => new Id(NumberMark, number);

        /// <summary>Whether this names nobody, as the default id does.</summary>
        public bool IsNone => _text == null;

        /// <summary>The number that it was made from, or null.</summary>
        public long? Number => IsNumber ? _number : (long?)null;

        internal bool IsNumber => ReferenceEquals(_text, NumberMark);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal bool IsIdentical(in Id other) => ReferenceEquals(_text, other._text) && _number == other._number;

        /// <summary>The number that stands for it in draws and states, or -1 for none.</summary>
        internal double Key => IsNone              ? -1
            : !IsNumber                            ? KeyOf(_text)
            : _number >= 0 && _number < WholeLimit ? _number
                                                   : KeyOf(_number);

        /// <summary>Compares two ids. 7 and "7" are equal.</summary>
        /// <param name="other">The id to compare with.</param>
        /// <returns>Whether they name the same agent or member.</returns>
        public bool Equals(Id other) => IsIdentical(other) || Key == other.Key;

        /// <summary>Compares this id with any object.</summary>
        /// <param name="other">The object to compare with.</param>
        /// <returns>Whether it is an equal id.</returns>
        public override bool Equals(object other) => other is Id id && Equals(id);

        /// <summary>Hashes the id.</summary>
        /// <returns>A hash that is the same for equal ids.</returns>
        public override int GetHashCode() => Key.GetHashCode();

        /// <summary>Compares two ids. 7 and "7" are equal.</summary>
        /// <param name="left">One id.</param>
        /// <param name="right">The other id.</param>
        /// <returns>Whether they are equal.</returns>
        public static bool operator ==(Id left, Id right) => left.Equals(right);

        /// <summary>Compares two ids. 7 and "7" are equal.</summary>
        /// <param name="left">One id.</param>
        /// <param name="right">The other id.</param>
        /// <returns>Whether they differ.</returns>
        public static bool operator !=(Id left, Id right) => !left.Equals(right);

        /// <summary>Writes the id.</summary>
        /// <returns>Its text or its number, or empty text for none.</returns>
        public override string ToString() => IsNumber ? _number.ToString(CultureInfo.InvariantCulture) : _text ?? "";

        internal static bool TryReadKey(string text, out long key)
        {
            key = 0;
            if (text.Length == 0 || text.Length > 16) return false;
            foreach (char digit in text)
            {
                if (digit < '0' || digit > '9') return false;
                key = 10 * key + (digit - '0');
            }
            return key < WholeLimit;
        }

        /// <summary>That of its text, which is not made, since Unity's instance ids are often negative.</summary>
        static double KeyOf(long number)
        {
            ulong hash = number < 0 ? Absorbed(FnvOffset, '-') : FnvOffset;
            long unit = 1;
            while (number / unit / 10 != 0) unit *= 10;
            for (; unit > 0; unit /= 10) hash = Absorbed(hash, '0' + (int)Math.Abs(number / unit % 10));
            return (long)(hash >> 11);
        }

        /// <summary>A whole number written plainly is itself. Other text is the FNV-1a of its UTF-8.</summary>
        static double KeyOf(string text)
        {
            if (TryReadKey(text, out long whole) && (text[0] != '0' || text.Length == 1)) return whole;
            ulong hash = FnvOffset;
            for (int index = 0; index < text.Length; index++)
            {
                int point = text[index];
                if (point < 0x80)
                {
                    hash = Absorbed(hash, point);
                    continue;
                }
                if (index + 1 < text.Length && char.IsSurrogatePair(text[index], text[index + 1]))
                {
                    point = char.ConvertToUtf32(text[index], text[++index]);
                }
                int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
                hash = Absorbed(hash, (0xFF80 >> following) & 0xFF | point >> 6 * following);
                while (following > 0) hash = Absorbed(hash, 0x80 | (point >> 6 * --following) & 0x3F);
            }
            return (long)(hash >> 11);
        }

        static ulong Absorbed(ulong hash, int octet) => unchecked((hash ^ (uint)octet) * 0x100000001B3);
    }
}
