using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Impel.Engine;

namespace Impel.Loading
{
    /// <summary>
    /// An enum's values, a set's tags or a table's rows. A game's constants are the same objects, so a guess from two
    /// letters finds most at once.
    /// </summary>
    internal sealed class Choices
    {
        const int Guesses = 128;

        struct Guess
        {
            public string Name;
            public int Position;
        }

        public readonly string[] Names;
        readonly Guess[] _guesses = new Guess[Guesses];
        readonly Dictionary<string, int> _positions = new Dictionary<string, int>();

        public Choices(string[] names)
        {
            Names = names;
            for (int position = 0; position < names.Length; position++)
            {
                _positions[names[position]] = position;
                if (names[position] != "")
                    _guesses[Digest(names[position])] = new Guess { Name = names[position], Position = position };
            }
        }

        [MethodImpl(Platform.Inlined)]
        public int PositionOf(string value)
        {
            if (string.IsNullOrEmpty(value)) return -1;
            Guess guess = _guesses[Digest(value)];
            return ReferenceEquals(guess.Name, value) ? guess.Position : Find(value);
        }

        int Find(string value) => _positions.TryGetValue(value, out int position) ? position : -1;

        static int Digest(string name) => (name[0] + 5 * name[name.Length - 1] + 29 * name.Length) & (Guesses - 1);
    }
}
