using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Impel.Engine;
using Impel.Loading;

namespace Impel
{
    /// <summary>One member, for setting its variables. It lasts until its list is cleared or loses a member.</summary>
    public readonly struct Member
    {
        readonly MemberList _list;
        readonly int _row, _arrangement;

        internal Member(MemberList list, int row) => (_list, _row, _arrangement) = (list, row, list.Arrangement);

        /// <summary>Sets a variable of this member that is a number.</summary>
        /// <param name="input">The variable, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">The number, which may not be NaN.</param>
        /// <returns>This member, so that calls can be chained.</returns>
        [MethodImpl(Platform.Inlined)]
        public Member Set(MemberInput<double> input, double value)
        {
            Form.Write(_list.Values, _row, _list.Stride, input.Name, value);
            return this;
        }

        /// <summary>Sets a variable of this member that is a flag.</summary>
        /// <param name="input">The variable, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">Whether it is true.</param>
        /// <returns>This member, so that calls can be chained.</returns>
        [MethodImpl(Platform.Inlined)]
        public Member Set(MemberInput<bool> input, bool value)
        {
            Form.Write(_list.Values, _row, _list.Stride, input.Name, value);
            return this;
        }

        /// <summary>Sets a variable of this member that is an enum.</summary>
        /// <param name="input">The variable, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">The name of one of the enum's values.</param>
        /// <returns>This member, so that calls can be chained.</returns>
        [MethodImpl(Platform.Inlined)]
        public Member Set(MemberInput<string> input, string value)
        {
            Form.Write(_list.Values, _row, _list.Stride, input.Name, value);
            return this;
        }

        /// <summary>Sets a variable of this member that is a vector.</summary>
        /// <param name="input">The variable, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">The vector.</param>
        /// <returns>This member, so that calls can be chained.</returns>
        [MethodImpl(Platform.Inlined)]
        public Member Set(MemberInput<Vector3d> input, Vector3d value)
        {
            Form.Write(_list.Values, _row, _list.Stride, input.Name, value);
            return this;
        }

        /// <summary>Sets all the tags of a variable of this member.</summary>
        /// <param name="input">The variable, from the class that <c>impel export</c> writes.</param>
        /// <param name="tags">Those that it has. An array, a List or a HashSet is read without allocating.</param>
        /// <returns>This member, so that calls can be chained.</returns>
        /// <exception cref="ImpelException">The set has no such tag. It stays as it was.</exception>
        public Member Set(MemberInput<TagSet> input, IEnumerable<Tag> tags)
        {
            Form.WriteTags(_list.Values, _row, _list.Stride, input.Name, tags);
            return this;
        }

        /// <summary>Turns one tag of a variable of this member on or off, and leaves the others.</summary>
        /// <param name="input">The variable, from the class that <c>impel export</c> writes.</param>
        /// <param name="tag">The tag.</param>
        /// <param name="isOn">Whether the set has it.</param>
        /// <returns>This member, so that calls can be chained.</returns>
        /// <exception cref="ImpelException">The set has no such tag.</exception>
        public Member Set(MemberInput<TagSet> input, Tag tag, bool isOn)
        {
            Form.WriteTag(_list.Values, _row, _list.Stride, input.Name, tag, isOn);
            return this;
        }

        /// <summary>Sets a variable of this member that refers to a table.</summary>
        /// <typeparam name="T">Stands for the table.</typeparam>
        /// <param name="input">The variable, from the class that <c>impel export</c> writes.</param>
        /// <param name="row">The row, or default for none.</param>
        /// <returns>This member, so that calls can be chained.</returns>
        /// <exception cref="ImpelException">The table has no such row.</exception>
        public Member Set<T>(MemberInput<Row<T>> input, Row<T> row)
        {
            Form.WriteRow(_list.Values, _row, _list.Stride, input.Name, row.Name);
            return this;
        }

        /// <summary>Sets a variable of this member that refers to a group.</summary>
        /// <typeparam name="T">Stands for the group.</typeparam>
        /// <param name="input">The variable, from the class that <c>impel export</c> writes.</param>
        /// <param name="member">The member's id, or null. It counts as none while the group lacks it.</param>
        /// <returns>This member, so that calls can be chained.</returns>
        public Member Set<T>(MemberInput<Reference<T>> input, Reference<T> member)
        {
            Form.WriteMember(_list.Values, _row, _list.Stride, input.Name, member.Id);
            return this;
        }

        Form Form
        {
            [MethodImpl(Platform.Inlined)]
            get => _list.Arrangement == _arrangement ? _list.Form : throw Moved();
        }

        static ImpelException Moved() =>
            new ImpelException("This member's list has been cleared or has lost a member since. Add it again.");
    }
}
