using System;
using System.Runtime.CompilerServices;
using Impel.Engine;

namespace Impel.Loading
{
    /// <summary>
    /// An enum's values. A game's constants are the same objects, so a guess from two letters finds most at once.
    /// </summary>
    internal sealed class Choices
    {
        const int Guesses = 128;

        public readonly string[] Names;
        readonly int[] _guesses;

        public Choices(string[] names)
        {
            (Names, _guesses) = (names, names.Length > 0 ? new int[Guesses] : null);
            for (int position = 0; position < names.Length; position++) _guesses[Digest(names[position])] = position;
        }

        [MethodImpl(Platform.Inlined)]
        public int PositionOf(string value)
        {
            if (value == null || _guesses == null) return -1;
            int guess = _guesses[Digest(value)];
            return ReferenceEquals(Names[guess], value) ? guess : Array.IndexOf(Names, value);
        }

        static int Digest(string name) =>
            name.Length == 0 ? 0 : (name[0] + 5 * name[name.Length - 1] + 29 * name.Length) & (Guesses - 1);
    }
}
