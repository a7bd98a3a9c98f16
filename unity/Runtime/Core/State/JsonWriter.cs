using System;
using System.Globalization;
using System.Text;
using Impel.Engine;

namespace Impel.State
{
    /// <summary>Writes JSON, which .NET Standard cannot do without a package or reflection.</summary>
    internal sealed class JsonWriter
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
        readonly StringBuilder _text = new StringBuilder();
        bool _needsComma;

        public JsonWriter Raw(string json)
        {
            _text.Append(_needsComma ? "," : "").Append(json);
            _needsComma = true;
            return this;
        }

        public JsonWriter Open(char bracket) => Raw("").Then(bracket, false);

        public JsonWriter Close(char bracket) => Then(bracket, true);

        public JsonWriter Key(string key) => Text(key).Then(':', false);

        public JsonWriter Bool(bool value) => Raw(value ? "true" : "false");

        public JsonWriter Whole(long value) => Raw(value.ToString(Invariant));

        /// <summary>Null for NaN.</summary>
        public JsonWriter Number(double value)
        {
            if (!Scalars.IsFinite(value)) return Raw("null");
            Span<char> text = stackalloc char[Decimals.LongestText];
            return Raw(text.Slice(0, Decimals.Write(value, text)).ToString());
        }

        public JsonWriter Text(string value)
        {
            if (value == null) return Raw("null");
            Raw("\"");
            foreach (char letter in value)
            {
                if (letter < ' ' || letter == '"' || letter == '\\')
                    _text.Append("\\u").Append(((int)letter).ToString("x4", Invariant));
                else _text.Append(letter);
            }
            return Then('"', true);
        }

        public override string ToString() => _text.ToString();

        JsonWriter Then(char mark, bool needsComma)
        {
            _text.Append(mark);
            _needsComma = needsComma;
            return this;
        }
    }
}
