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

        Form Form => _event.Use == _use
            ? _event.Form
            : throw new ImpelException("This event has been handled already. Raise another.");
    }
}
