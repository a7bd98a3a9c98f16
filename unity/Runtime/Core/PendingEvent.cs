using System.Collections.Generic;
using Impel.Driving;
using Impel.Loading;

namespace Impel
{
    /// <summary>An event that waits for the agent's next decision, for setting its fields.</summary>
    public readonly struct PendingEvent
    {
        readonly QueuedEvent _event;
        readonly int _use;

        internal PendingEvent(QueuedEvent queued) => (_event, _use) = (queued, queued.Use);

        /// <summary>Sets a field of this event that is a number.</summary>
        /// <param name="field">The field, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">The number, which may not be NaN.</param>
        /// <returns>This event, so that calls can be chained.</returns>
        public PendingEvent Set(EventField<double> field, double value)
        {
            Form.Write(_event.Values, 0, 1, field.Name, value);
            return this;
        }

        /// <summary>Sets a field of this event that is a flag.</summary>
        /// <param name="field">The field, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">Whether it is true.</param>
        /// <returns>This event, so that calls can be chained.</returns>
        public PendingEvent Set(EventField<bool> field, bool value)
        {
            Form.Write(_event.Values, 0, 1, field.Name, value);
            return this;
        }

        /// <summary>Sets a field of this event that is an enum.</summary>
        /// <param name="field">The field, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">The name of one of the enum's values.</param>
        /// <returns>This event, so that calls can be chained.</returns>
        public PendingEvent Set(EventField<string> field, string value)
        {
            Form.Write(_event.Values, 0, 1, field.Name, value);
            return this;
        }

        /// <summary>Sets a field of this event that is a vector.</summary>
        /// <param name="field">The field, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">The vector.</param>
        /// <returns>This event, so that calls can be chained.</returns>
        public PendingEvent Set(EventField<Vector3d> field, Vector3d value)
        {
            Form.Write(_event.Values, 0, 1, field.Name, value);
            return this;
        }

        /// <summary>Sets all the tags of a field of this event.</summary>
        /// <param name="field">The field, from the class that <c>impel export</c> writes.</param>
        /// <param name="tags">Those that it has. An array, a List or a HashSet is read without allocating.</param>
        /// <returns>This event, so that calls can be chained.</returns>
        /// <exception cref="ImpelException">The set has no such tag. It stays as it was.</exception>
        public PendingEvent Set(EventField<TagSet> field, IEnumerable<Tag> tags)
        {
            Form.WriteTags(_event.Values, 0, 1, field.Name, tags);
            return this;
        }

        /// <summary>Turns one tag of a field of this event on or off, and leaves the others.</summary>
        /// <param name="field">The field, from the class that <c>impel export</c> writes.</param>
        /// <param name="tag">The tag.</param>
        /// <param name="isOn">Whether the set has it.</param>
        /// <returns>This event, so that calls can be chained.</returns>
        /// <exception cref="ImpelException">The set has no such tag.</exception>
        public PendingEvent Set(EventField<TagSet> field, Tag tag, bool isOn)
        {
            Form.WriteTag(_event.Values, 0, 1, field.Name, tag, isOn);
            return this;
        }

        /// <summary>Sets a field of this event that refers to a table.</summary>
        /// <typeparam name="T">Stands for the table.</typeparam>
        /// <param name="field">The field, from the class that <c>impel export</c> writes.</param>
        /// <param name="row">The row, or default for none.</param>
        /// <returns>This event, so that calls can be chained.</returns>
        /// <exception cref="ImpelException">The table has no such row.</exception>
        public PendingEvent Set<T>(EventField<Row<T>> field, Row<T> row)
        {
            Form.WriteRow(_event.Values, 0, 1, field.Name, row.Name);
            return this;
        }

        /// <summary>Sets a field of this event that refers to a group.</summary>
        /// <typeparam name="T">Stands for the group.</typeparam>
        /// <param name="field">The field, from the class that <c>impel export</c> writes.</param>
        /// <param name="member">The member's id, or null. It counts as none while the group lacks it.</param>
        /// <returns>This event, so that calls can be chained.</returns>
        public PendingEvent Set<T>(EventField<Reference<T>> field, Reference<T> member)
        {
            Form.WriteMember(_event.Values, 0, 1, field.Name, member.Id);
            return this;
        }

        Form Form => _event.Use == _use
            ? _event.Form
            : throw new ImpelException("This event has been handled already. Raise another.");
    }
}
