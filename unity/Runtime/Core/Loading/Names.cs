using System.Collections.Generic;
using Impel.Engine;

namespace Impel.Loading
{
    /// <summary>Numbers each name once, so that setting an input looks up no text.</summary>
    internal static class Names
    {
        /// <summary>Numbers are this far apart, which leaves room to add a kind.</summary>
        public const int Spacing = Ir.ValueKindEnd;

        static readonly Dictionary<string, int> Numbers = new Dictionary<string, int>();
        static readonly List<string> Texts = new List<string> { "" };

        public static int NumberOf(string name)
        {
            lock (Numbers)
            {
                if (Numbers.TryGetValue(name, out int number)) return number;
                Texts.Add(name);
                return Numbers[name] = (Texts.Count - 1) * Spacing;
            }
        }

        public static string TextOf(int number)
        {
            lock (Numbers) return Texts[number / Spacing];
        }

        public static string Of(ValueKind kind) =>
            new[] { "number", "bool", "enum", "vector", "tags", "row", "reference" }[(int)kind];

        public static ImpelException Unknown(string brain, string noun, int name) =>
            new ImpelException($"The brain \"{brain}\" has no {noun} \"{TextOf(name)}\".");
    }
}
