using System;
using System.Linq;
using System.Runtime.CompilerServices;
using Impel.Engine;
using Impel.Loading;

namespace Impel.Driving
{
    /// <summary>Fills one column from what the game has set, or from its default.</summary>
    internal sealed unsafe class Feed
    {
        readonly string _label;
        readonly int _column, _place;
        readonly double _default;
        readonly bool _isPlain;
        // For an enum: the code of each of the game's choices.
        readonly double[] _codes;

        /// <summary>The feeds of a form's variables, from the rows of the form that the game knows.</summary>
        public static Feed[] Of(Form given, Form wanted, CompiledBrain compiled) =>
            wanted.Variables
                .SelectMany(
                    variable => variable.Default.Select(
                        (_, axis) => new Feed(given, wanted.Label(variable), variable, axis, compiled)))
                .ToArray();

        Feed(Form given, string label, Field variable, int axis, CompiledBrain compiled)
        {
            Field source =
                Array.Find(given.Variables, each => each.Name == variable.Name && each.Kind == variable.Kind);
            (_label, _column, _default) = (label, variable.Column + axis, variable.Default[axis]);
            _place = source == null ? -1 : source.Place + axis;
            if (source == null && double.IsNaN(_default))
            {
                throw new ImpelException(
                    $"The running game does not set {label}. Give that a default, or export the brain and restart.");
            }
            if (source?.Kind == ValueKind.Enum)
            {
                if (source.Choices.Except(variable.Choices).FirstOrDefault() is string lost)
                    throw Binding.Unfit($"may set {label} to \"{lost}\"");
                _codes = Array.ConvertAll(source.Choices, choice => (double)Array.IndexOf(compiled.EnumNames, choice));
            }
            _isPlain =
                source != null && (_codes == null || _codes.Select((code, choice) => code == choice).All(each => each));
        }

        /// <summary>An agent's inputs or an event's fields. Gives the feed that lacks a value, or null.</summary>
        public static Feed FillRow(Feed[] feeds, double* cells, double[] values)
        {
            foreach (Feed feed in feeds)
            {
                double value = feed._place < 0 ? double.NaN : values[feed._place];
                if (double.IsNaN(cells[feed._column] = feed.Translated(value))) return feed;
            }
            return null;
        }

        public static void FillMembers(Feed[] feeds, GroupLayout group, Column* columns, MemberList members)
        {
            int rows = members.Count;
            fixed (double* values = members.Values, keys = members.Keys)
            {
                foreach (Feed feed in feeds)
                {
                    double* target = columns[feed._column].Values, given = values + (long)feed._place * members.Stride;
                    if (!(feed._isPlain && CopyOrDefault(rows, target, given, feed._default)))
                        feed.FillOneByOne(target, given, members);
                }
                if (group.KeyColumn >= 0) CopyOrDefault(rows, columns[group.KeyColumn].Values, keys, 0);
            }
        }

        public ImpelException Refusal(string whose = "") =>
            new ImpelException($"{_label}{whose} was never set, and has no default.");

        /// <summary>Gives whether every row has a value.</summary>
        [MethodImpl(Platform.Inlined)]
        static bool CopyOrDefault(int rows, double* target, double* values, double otherwise)
        {
            if (Lanes.AreFaster) return Lanes.CopyOrDefault(rows, target, values, otherwise);
            for (double* end = values + rows; values < end; target++, values++)
            {
                *target = *values;
                if (double.IsNaN(*values) && double.IsNaN(*target = otherwise)) return false;
            }
            return true;
        }

        void FillOneByOne(double* target, double* given, MemberList members)
        {
            for (int row = 0; row < members.Count; row++)
            {
                target[row] = Translated(_place < 0 ? double.NaN : given[row]);
                if (double.IsNaN(target[row])) throw Refusal($" of \"{members.Ids[row]}\"");
            }
        }

        [MethodImpl(Platform.Inlined)]
        double Translated(double value) => double.IsNaN(value) ? _default : _isPlain ? value : _codes[(int)value];
    }
}
