using System;
using System.Globalization;
using static Impel.Engine.Platform;

namespace Impel.State
{
    /// <summary>
    /// Numbers as text and back, to the last bit. Mono's own parser misses that in about one number of a hundred, and its
    /// texts have other lengths than .NET's, so a state would not go on in the same way.
    /// </summary>
    internal static unsafe class Decimals
    {
        public const int LongestText = 32;
        // No double is nearer to 0, or further from it, than with these powers of ten.
        const int LeastPower = -345, MostPower = 309;
        const int Limbs = 40;
        const ulong MostDigits = 1_000_000_000_000_000_000;
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        /// <summary>The nearest double, by the first 19 digits. Fails for what is no number, or is too large.</summary>
        public static bool TryRead(ReadOnlySpan<char> text, out double value)
        {
            value = 0;
            bool isNegative = text.Length > 0 && text[0] == '-';
            if (!TrySplit(isNegative ? text.Slice(1) : text, out ulong digits, out long power)) return false;
            if (digits > 0 && power > MostPower) return false;
            if (digits > 0 && power >= LeastPower)
            {
                ulong bits = BitsOf(digits * Math.Pow(10, power / 2) * Math.Pow(10, power - power / 2));
                while (bits > 0 && !IsPast(digits, (int)power, bits - 1)) bits--;
                while (bits < BitsOf(double.PositiveInfinity) && IsPast(digits, (int)power, bits)) bits++;
                value = FromBits(bits);
            }
            if (isNegative) value = -value;
            return !double.IsInfinity(value);
        }

        /// <summary>Of a finite number, in as few digits as will read back. Gives the length.</summary>
        public static int Write(double value, Span<char> text)
        {
            (ulong digits, int power) = value == 0 ? (0, 0) : Shortest(Math.Abs(value));
            Span<char> figures = stackalloc char[LongestText];
            digits.TryFormat(figures, out int count, default, Invariant);
            int length = 0, exponent = count + power - 1;
            bool isPlain = exponent >= -5 && exponent < 16;
            int point = isPlain ? exponent + 1 : 1;
            if (value < 0) text[length++] = '-';
            for (int place = Math.Min(point - 1, 0); place < Math.Max(point, count); place++)
            {
                if (place == point) text[length++] = '.';
                text[length++] = place >= 0 && place < count ? figures[place] : '0';
            }
            if (isPlain) return length;
            text[length++] = 'e';
            exponent.TryFormat(text.Slice(length), out int added, default, Invariant);
            return length + added;
        }

        static bool TrySplit(ReadOnlySpan<char> text, out ulong digits, out long power)
        {
            int mark = text.IndexOfAny('e', 'E'), exponent = 0;
            bool isRead =
                mark < 0 || int.TryParse(text.Slice(mark + 1), NumberStyles.AllowLeadingSign, Invariant, out exponent);
            (digits, power) = (0, exponent);
            bool hasDigit = false, hasPoint = false;
            foreach (char letter in mark < 0 ? text : text.Slice(0, mark))
            {
                if (letter == '.' && !hasPoint)
                {
                    hasPoint = true;
                    continue;
                }
                if (letter < '0' || letter > '9') return false;
                hasDigit = true;
                if (digits < MostDigits) digits = 10 * digits + (ulong)(letter - '0');
                else power++;
                if (hasPoint) power--;
            }
            return isRead && hasDigit;
        }

        static (ulong Digits, int Power) Shortest(double size)
        {
            // 17 digits always read back, and no two numbers of 15 read as the same double.
            Span<char> text = stackalloc char[LongestText];
            size.TryFormat(text, out int length, "E16", Invariant);
            TrySplit(text.Slice(0, length), out ulong digits, out long power);
            for (ulong unit = 100; unit > 1; unit /= 10)
            {
                ulong nearer = (digits + unit / 2) / unit * unit, other = nearer > digits ? nearer - unit : nearer + unit;
                ulong found = ReadsAs(nearer, (int)power, size) ? nearer : ReadsAs(other, (int)power, size) ? other : 0;
                if (found == 0) continue;
                digits = found;
                break;
            }
            for (; digits % 10 == 0; digits /= 10) power++;
            return (digits, (int)power);
        }

        static bool ReadsAs(ulong digits, int power, double size) =>
            IsPast(digits, power, BitsOf(size) - 1) && !IsPast(digits, power, BitsOf(size));

        /// <summary>Whether digits × 10^power rounds to a greater double than that of the bits. A tie goes to even.</summary>
        static bool IsPast(ulong digits, int power, ulong bits)
        {
            int stored = Math.Max((int)(bits >> 52), 1), twos = stored - 1076;
            ulong midpoint = 2 * (bits - ((ulong)(stored - 1) << 52)) + 1;
            uint* left = stackalloc uint[Limbs], right = stackalloc uint[Limbs];
            int count = Product(left, digits, power, power - twos);
            int otherCount = Product(right, midpoint, -power, twos - power);
            if (count != otherCount) return count > otherCount;
            while (count > 0 && left[count - 1] == right[count - 1]) count--;
            return count > 0 ? left[count - 1] > right[count - 1] : (bits & 1) == 1;
        }

        /// <summary>A number times so many fives and twos, or none if they are negative. Gives the count of limbs.</summary>
        static int Product(uint* limbs, ulong number, int fives, int twos)
        {
            int count = 0;
            for (; number > 0; number >>= 32) limbs[count++] = (uint)number;
            while (fives > 0 || twos > 0)
            {
                ulong factor = 1, carry = 0;
                for (; fives > 0 && factor <= uint.MaxValue / 5; fives--) factor *= 5;
                for (; twos > 0 && factor <= uint.MaxValue / 2; twos--) factor *= 2;
                for (int limb = 0; limb < count; limb++, carry >>= 32) limbs[limb] = (uint)(carry += limbs[limb] * factor);
                if (carry > 0) limbs[count++] = (uint)carry;
            }
            return count;
        }
    }
}
