using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Impel.Engine;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Loading
{
    /// <summary>
    /// The variables of an agent, a member or an event. They hold an enum or a row as its position among the known
    /// choices, tags as a bit for each of those, and a member as its key. Each place has a column of values, and the
    /// columns are a stride apart.
    /// </summary>
    internal sealed class Form
    {
        const int MostWordsOnStack = 16;

        public readonly string Name;
        /// <summary>An event may have the name of a group.</summary>
        public readonly bool IsEvent;
        public readonly int Number, Width;
        public readonly Field[] Variables;
        readonly string _brain;
        // By a name's number plus its kind, or -1.
        readonly int[] _places;
        // These two are by place.
        readonly Choices[] _choices;
        readonly Field[] _fields;

        /// <summary>The agent's own has no name.</summary>
        public Form(string brain, string name, bool isEvent, Field[] variables)
        {
            (_brain, Name, IsEvent, Number, Variables) = (brain, name, isEvent, Names.NumberOf(name), variables);
            int[] numbers = Variables.Select(each => Names.NumberOf(Label(each)) + (int)each.Kind).ToArray();
            _places = Enumerable.Repeat(-1, numbers.DefaultIfEmpty().Max() + 1).ToArray();
            _fields = new Field[Variables.Sum(each => each.Size)];
            for (int index = 0; index < Variables.Length; Width += Variables[index++].Size)
            {
                _places[numbers[index]] = Variables[index].Place = Width;
                _fields[Width] = Variables[index];
            }
            _choices = Array.ConvertAll(_fields, field => field?.Known);
        }

        /// <summary>The variable that stands for another version's, or null.</summary>
        public Field Find(Field other) => Array.Find(Variables, other.IsSameAs);

        public string Label(Field variable) => Name == "" ? variable.Name : $"{Name}.{variable.Name}";

        [MethodImpl(Inlined)]
        public void Write(double[] values, int row, int stride, int name, double value) =>
            values[row + stride * PlaceOf(name, ValueKind.Number)] = IsFinite(value) ? value : throw NotFinite(name);

        [MethodImpl(Inlined)]
        public void Write(double[] values, int row, int stride, int name, bool value) =>
            values[row + stride * PlaceOf(name, ValueKind.Truth)] = OneIf(value);

        public void Write(double[] values, int row, int stride, int name, Vector3d value)
        {
            int first = row + stride * PlaceOf(name, ValueKind.Vector);
            if (!IsFinite(value.X) || !IsFinite(value.Y) || !IsFinite(value.Z)) throw NotFinite(name);
            (values[first], values[first + stride], values[first + 2 * stride]) = (value.X, value.Y, value.Z);
        }

        [MethodImpl(Inlined)]
        public void Write(double[] values, int row, int stride, int name, string value)
        {
            int place = PlaceOf(name, ValueKind.Enum), choice = _choices[place].PositionOf(value);
            values[row + stride * place] = choice >= 0 ? choice : throw NotAValue(name, place, value);
        }

        public void WriteMember(double[] values, int row, int stride, int name, Id member) =>
            values[row + stride * PlaceOf(name, ValueKind.Member)] = member.Key;

        /// <summary>Null is none.</summary>
        public void WriteRow(double[] values, int row, int stride, int name, string value)
        {
            Field field = _fields[PlaceOf(name, ValueKind.Row)];
            int position = field.Known.PositionOf(value);
            if (position < 0 && value != null)
                throw new ImpelException($"{field.Of} has no row \"{value}\", so {Label(field)} cannot be set to it.");
            values[row + stride * field.Place] = position;
        }

        /// <summary>If one is refused, the set stays as it was.</summary>
        public void WriteTags(double[] values, int row, int stride, int name, IEnumerable<Tag> tags)
        {
            Field field = _fields[PlaceOf(name, ValueKind.Tags)];
            Span<long> words = field.Size <= MostWordsOnStack ? stackalloc long[field.Size] : new long[field.Size];
            words.Clear();
            // Enumerating through an interface would allocate.
            if (tags is IReadOnlyList<Tag> list)
            {
                for (int index = 0; index < list.Count; index++) Include(words, field, list[index]);
            }
            else if (tags is HashSet<Tag> set)
            {
                foreach (Tag tag in set) Include(words, field, tag);
            }
            else
            {
                foreach (Tag tag in tags ?? throw new ArgumentNullException(nameof(tags))) Include(words, field, tag);
            }
            for (int word = 0; word < words.Length; word++) values[row + stride * (field.Place + word)] = words[word];
        }

        /// <summary>The other tags stay as they are, which at first is as the default has them.</summary>
        public void WriteTag(double[] values, int row, int stride, int name, Tag tag, bool isOn)
        {
            Field field = _fields[PlaceOf(name, ValueKind.Tags)];
            int bit = BitOf(field, tag), first = row + stride * field.Place;
            if (double.IsNaN(values[first]))
            {
                for (int word = 0; word < field.Size; word++) values[first + stride * word] = 0;
                for (int each = 0; each < field.Codes.Length; each++)
                    TagBits.Put(values, first, stride, each, TagBits.Has(field.Default, 0, 1, field.Codes[each]));
            }
            TagBits.Put(values, first, stride, bit, isOn);
        }

        void Include(Span<long> words, Field field, Tag tag)
        {
            int bit = BitOf(field, tag);
            words[bit / Ir.BitsPerWord] |= TagBits.ValueOf(bit);
        }

        int BitOf(Field field, Tag tag) => field.Known.PositionOf(tag.Name) is int bit and >= 0
            ? bit
            : throw new ImpelException(
                $"\"{tag}\" is not a tag of {Label(field)}, which has {string.Join(", ", field.Known.Names)}.");

        [MethodImpl(Inlined)]
        int PlaceOf(int name, ValueKind kind)
        {
            int[] places = _places;
            int index = name + (int)kind, place = -1;
            if ((uint)index < (uint)places.Length) place = places[index];
            return place >= 0 ? place : throw Unknown(name, kind);
        }

        ImpelException Unknown(int name, ValueKind kind) =>
            Names.Unknown(_brain, Names.Of(kind) + (Name == "" ? " input" : $" of {Name} called"), name);

        ImpelException NotAValue(int name, int place, string value) => new ImpelException(
            $"\"{value}\" is not a value of {Names.TextOf(name)}, "
            + $"which has {string.Join(", ", _choices[place].Names)}.");

        static ImpelException NotFinite(int name) =>
            new ImpelException($"{Names.TextOf(name)} must be finite, not NaN or infinity.");
    }
}
