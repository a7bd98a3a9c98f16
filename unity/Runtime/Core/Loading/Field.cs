using System;
using System.Linq;
using Impel.Engine;
using static Impel.Engine.Ir;

namespace Impel.Loading
{
    /// <summary>One variable of a form.</summary>
    internal sealed unsafe class Field
    {
        /// <summary>Stands for no row and no member.</summary>
        public const double None = -1;

        public readonly string Name;
        public readonly ValueKind Kind;
        public readonly int Column;
        /// <summary>A number for each of its columns, or NaN where it has no default.</summary>
        public readonly double[] Default;
        /// <summary>An enum's values, the tags, or the rows of its table.</summary>
        public readonly string[] Choices;
        /// <summary>For each choice: its number in a column, or for a tag which bit of the columns it is.</summary>
        public readonly int[] Codes;
        /// <summary>The group or table that it refers to, or null.</summary>
        public readonly string Of;
        /// <summary>How many places of its form it takes.</summary>
        public readonly int Size;
        public int Place;
        /// <summary>What a game can set: the choices, then the tags or rows that reloads have brought.</summary>
        public volatile Choices Known;

        public Field(CompiledBrain compiled, AssetHeader* asset, Variable* variable, string[] groups, string[][] rows)
        {
            (Name, Kind, Column) = (AssetFile.Text(&variable->Name), (ValueKind)variable->Kind, variable->Column);
            Of = variable->Group < 0 ? null : groups[variable->Group];
            Default = variable->Defaults.Count > 0
                ? AssetFile.Copied<double>(&variable->Defaults)
                : Enumerable.Repeat(double.NaN, Asset.WidthOf(asset, variable->Kind)).ToArray();
            string[] names = Kind == ValueKind.Row ? rows[variable->Group]
                : Kind == ValueKind.Tags           ? compiled.TagNames
                                                   : compiled.EnumNames;
            Codes = Kind == ValueKind.Row
                ? Enumerable.Range(0, names.Length).ToArray()
                : AssetFile.Copied<int>(&variable->Choices);
            Choices = Array.ConvertAll(Codes, code => names[code]);
            if (Kind == ValueKind.Enum || CanGrow) Known = new Choices(Choices);
            // The spare word is for the tags that reloads bring.
            Size = Kind == ValueKind.Tags ? Choices.Length / BitsPerWord + 2 : Default.Length;
        }

        /// <summary>Whether it follows a reload that adds or removes some of its choices.</summary>
        public bool CanGrow => Kind is ValueKind.Tags or ValueKind.Row;

        public bool IsSameAs(Field other) => Name == other.Name && Kind == other.Kind && Of == other.Of;

        /// <summary>Lets a game set the tags or rows that another version has, such as one that it returned.</summary>
        public void Learn(Field later)
        {
            int room = Kind == ValueKind.Tags ? Size * BitsPerWord : int.MaxValue;
            Known = new Choices(Known.Names.Concat(later.Choices.Except(Known.Names)).Take(room).ToArray());
        }
    }
}
