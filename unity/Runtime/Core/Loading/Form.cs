using System.Linq;
using System.Runtime.CompilerServices;
using Impel.Engine;
using static Impel.Engine.Platform;
using static Impel.Engine.Scalars;

namespace Impel.Loading
{
    internal sealed class Field
    {
        public string Name;
        public ValueKind Kind;
        public int Column, Place;
        /// <summary>A number for each of its columns, or NaN where it has no default.</summary>
        public double[] Default;
        public string[] Choices;
    }

    /// <summary>
    /// The variables of an agent, a member or an event. They hold an enum as its position among its choices.
    /// Each place has a column of values, and the columns are a stride apart.
    /// </summary>
    internal sealed unsafe class Form
    {
        public readonly string Name;
        public readonly int Number, Width;
        public readonly Field[] Variables;
        readonly string _brain;
        // By a name's number plus its kind, or -1.
        readonly int[] _places;
        readonly Choices[] _choices;

        /// <summary>The agent's own has no name.</summary>
        public Form(CompiledBrain compiled, string name, Span* variables)
        {
            (_brain, Name, Number) = (compiled.Name, name, Names.NumberOf(name));
            Variables = AssetFile.Each(variables, (Variable* each) => new Field
            {
                Name = AssetFile.Text(&each->Name),
                Kind = (ValueKind)each->Kind,
                Column = each->Column,
                Default = each->Defaults.Count > 0
                    ? AssetFile.Copied<double>(&each->Defaults)
                    : Enumerable.Repeat(double.NaN, Asset.WidthOf(each->Kind)).ToArray(),
                Choices = AssetFile.Copied<int>(&each->Choices).Select(code => compiled.EnumNames[code]).ToArray(),
            });
            int[] numbers = Variables.Select(each => Names.NumberOf(Label(each)) + (int)each.Kind).ToArray();
            _places = Enumerable.Repeat(-1, numbers.DefaultIfEmpty().Max() + 1).ToArray();
            _choices = new Choices[Variables.Sum(each => each.Default.Length)];
            for (int index = 0; index < Variables.Length; Width += Variables[index++].Default.Length)
            {
                _places[numbers[index]] = Variables[index].Place = Width;
                _choices[Width] = new Choices(Variables[index].Choices);
            }
        }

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

        [MethodImpl(Inlined)]
        int PlaceOf(int name, ValueKind kind)
        {
            int[] places = _places;
            int index = name + (int)kind, place;
            return (uint)index < (uint)places.Length && (place = places[index]) >= 0
                ? place
                : throw Unknown(name, kind);
        }

        ImpelException Unknown(int name, ValueKind kind) =>
            Names.Unknown(_brain, Names.Of(kind) + (Name == "" ? " input" : $" of {Name} called"), name);

        ImpelException NotAValue(int name, int place, string value) => new ImpelException(
            $"\"{value}\" is not a value of {Names.TextOf(name)}, which has {string.Join(", ", _choices[place].Names)}.");

        static ImpelException NotFinite(int name) =>
            new ImpelException($"{Names.TextOf(name)} must be finite, not NaN or infinity.");
    }
}
