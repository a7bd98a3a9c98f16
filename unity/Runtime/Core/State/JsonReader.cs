using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Impel.State
{
    /// <summary>Reads JSON as dictionaries, lists, strings, finite doubles, bools and null.</summary>
    internal sealed class JsonReader
    {
        const int Deepest = 32;
        readonly string _text;
        int _next;

        JsonReader(string text) => _text = text;

        public static object Read(string text)
        {
            var reader = new JsonReader(text.TrimStart('\uFEFF'));
            object value = reader.Value(0);
            reader.SkipSpace();
            return reader._next == reader._text.Length ? value : throw reader.Malformed();
        }

        public static object Field(object parsed, string key) =>
            parsed is Dictionary<string, object> fields && fields.TryGetValue(key, out object value) ? value : null;

        object Value(int depth)
        {
            if (depth > Deepest) throw Malformed();
            if (Takes("{"))
            {
                var fields = new Dictionary<string, object>();
                while (!Takes("}"))
                {
                    if (fields.Count > 0) Require(",");
                    Require("\"");
                    string key = Text();
                    Require(":");
                    fields[key] = Value(depth + 1);
                }
                return fields;
            }
            if (Takes("["))
            {
                var items = new List<object>();
                while (!Takes("]"))
                {
                    if (items.Count > 0) Require(",");
                    items.Add(Value(depth + 1));
                }
                return items;
            }
            if (Takes("\"")) return Text();
            if (Takes("true")) return true;
            if (Takes("false")) return false;
            return Takes("null") ? null : (object)Number();
        }

        double Number()
        {
            int start = _next;
            while (_next < _text.Length && "+-.0123456789eE".IndexOf(_text[_next]) >= 0) _next++;
            return Decimals.TryRead(_text.AsSpan(start, _next - start), out double value) ? value : throw Malformed();
        }

        string Text()
        {
            var text = new StringBuilder();
            for (char letter; (letter = Letter()) != '"';) text.Append(letter == '\\' ? Escaped() : letter);
            return text.ToString();
        }

        char Escaped()
        {
            char letter = Letter();
            int known = "\"\\/bfnrt".IndexOf(letter);
            if (known >= 0) return "\"\\/\b\f\n\r\t"[known];
            string digits = letter == 'u' ? $"{Letter()}{Letter()}{Letter()}{Letter()}" : "";
            return ushort.TryParse(
                       digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out ushort code)
                ? (char)code
                : throw Malformed();
        }

        char Letter() => _next < _text.Length ? _text[_next++] : throw Malformed();

        bool Takes(string word)
        {
            SkipSpace();
            if (string.CompareOrdinal(_text, _next, word, 0, word.Length) != 0) return false;
            _next += word.Length;
            return true;
        }

        void Require(string word)
        {
            if (!Takes(word)) throw Malformed();
        }

        void SkipSpace()
        {
            while (_next < _text.Length && char.IsWhiteSpace(_text[_next])) _next++;
        }

        ImpelException Malformed() => new ImpelException($"This is not whole JSON, at character {_next + 1}.");
    }
}
