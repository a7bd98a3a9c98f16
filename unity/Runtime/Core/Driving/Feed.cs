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
        readonly int _column, _place, _tagWords;
        readonly double _default;
        readonly bool _isPlain;
        // For each of the game's choices: its code, or for a tag what it adds to this column.
        readonly double[] _codes;

        /// <summary>The feeds of a form's variables, from the rows of the form that the game knows.</summary>
        public static Feed[] Of(Form given, Form wanted) =>
            wanted.Variables
                .SelectMany(
                    variable => variable.Default.Select(
                        (_, axis) => new Feed(given.Find(variable), wanted.Label(variable), variable, axis)))
                .ToArray();

        Feed(Field source, string label, Field variable, int axis)
        {
            (_label, _column, _default) = (label, variable.Column + axis, variable.Default[axis]);
            _tagWords = source?.Kind == ValueKind.Tags ? source.Size : 0;
            _place = source == null ? -1 : _tagWords > 0 ? source.Place : source.Place + axis;
            if (source == null && double.IsNaN(_default))
            {
                throw new ImpelException(
                    $"The running game does not set {label}. Give that a default, or export the brain and restart.");
            }
            if (source?.Kind == ValueKind.Enum && source.Choices.Except(variable.Choices).FirstOrDefault() is { } lost)
                throw Binding.Unfit($"may set {label} to \"{lost}\"");
            if (source?.Known is { } known)
                _codes = Array.ConvertAll(known.Names, choice => CodeOf(variable, choice, axis));
            _isPlain = source != null && _tagWords == 0
                && (_codes == null || _codes.Select((code, choice) => code == choice).All(each => each));
        }

        /// <summary>An agent's inputs or an event's fields. Gives the feed that lacks a value, or null.</summary>
        public static Feed FillRow(Feed[] feeds, double* cells, double[] values)
        {
            foreach (Feed feed in feeds)
            {
                if (double.IsNaN(cells[feed._column] = feed.ValueAt(values, 0, 1))) return feed;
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
                        feed.FillOneByOne(target, members);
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

        /// <summary>A tag or a row that a reload has removed is as if it were not set.</summary>
        double CodeOf(Field variable, string choice, int axis)
        {
            int position = variable.Known.PositionOf(choice), code = position < 0 ? -1 : variable.Codes[position];
            if (_tagWords == 0) return code < 0 ? _default : code;
            return code >= 0 && code / Ir.BitsPerWord == axis ? TagBits.ValueOf(code) : 0;
        }

        void FillOneByOne(double* target, MemberList members)
        {
            for (int row = 0; row < members.Count; row++)
            {
                target[row] = ValueAt(members.Values, row, members.Stride);
                if (double.IsNaN(target[row])) throw Refusal($" of \"{members.Ids[row]}\"");
            }
        }

        [MethodImpl(Platform.Inlined)]
        double ValueAt(double[] values, int row, int stride)
        {
            double value = _place < 0 ? double.NaN : values[row + stride * _place];
            if (double.IsNaN(value)) return _default;
            if (_isPlain) return value;
            if (_tagWords > 0) return TagsAt(values, row, stride);
            // While another thread reloads, the game may know more choices than this does.
            return value < 0 ? Field.None : value < _codes.Length ? _codes[(int)value] : _default;
        }

        double TagsAt(double[] values, int row, int stride)
        {
            double sum = 0;
            for (int word = 0; word < _tagWords; word++)
            {
                long bits = (long)values[row + stride * (_place + word)];
                for (int tag = word * Ir.BitsPerWord; bits != 0 && tag < _codes.Length; bits >>= 1, tag++)
                    sum += (bits & 1) * _codes[tag];
            }
            return sum;
        }
    }
}
