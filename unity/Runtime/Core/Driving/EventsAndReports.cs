using System;
using System.Collections.Generic;
using Impel.Engine;
using Impel.Loading;

namespace Impel.Driving
{
    internal sealed class QueuedEvent
    {
        public int Type, Use;
        public Form Form;
        public Id Source, Target;
        public double[] Values = Array.Empty<double>();
    }

    /// <summary>What an agent has been told since its last decision: events, and actions that ended.</summary>
    internal sealed unsafe class EventsAndReports
    {
        /// <summary>Those beyond the count wait to be used again.</summary>
        public readonly List<QueuedEvent> Events = new List<QueuedEvent>();
        public readonly List<(string Action, ActionStatus Status)> Reports = new List<(string, ActionStatus)>();
        public int EventCount;
        readonly CompiledBrain _first;

        public EventsAndReports(CompiledBrain first) => _first = first;

        public bool IsEmpty => EventCount == 0 && Reports.Count == 0;

        public PendingEvent Raise(EventName name, Id source, Id target)
        {
            int type = 0;
            while (type < _first.Events.Length && _first.Events[type].Form.Number != name.Name) type++;
            if (type == _first.Events.Length) throw Names.Unknown(_first.Name, "event", name.Name);
            if (EventCount == Events.Count) Events.Add(new QueuedEvent());
            QueuedEvent queued = Events[EventCount++];
            (queued.Type, queued.Form, queued.Source, queued.Target) = (type, _first.Events[type].Form, source, target);
            if (queued.Values.Length < queued.Form.Width) queued.Values = new double[queued.Form.Width];
            Array.Fill(queued.Values, double.NaN);
            return new PendingEvent(queued);
        }

        public void Clear()
        {
            while (EventCount > 0) Events[--EventCount].Use++;
            Reports.Clear();
        }

        /// <summary>Lists them for the engine. They stay queued until the decision has been made.</summary>
        public void Pack(Binding binding, ExecutionContext context)
        {
            context.EventCount = context.ReportCount = 0;
            if (EventCount > 0) PackEvents(binding, context);
            if (Reports.Count > 0) PackReports(binding.Compiled, context);
        }

        /// <summary>Warns of those that had no effect, and drops them all.</summary>
        public void Conclude(Agent agent, Binding binding)
        {
            for (int position = 0; position < EventCount; position++)
            {
                QueuedEvent queued = Events[position];
                int handler = binding.Events[queued.Type].Handler;
                if (handler < 0)
                    agent.Latest.Warn($"The event \"{queued.Form.Name}\" has no handler, so it was ignored.");
                else if (agent.Id.IsNone && binding.Compiled.Events[handler].AsksAtMe && KeyOf(queued.Target) >= 0)
                    agent.Latest.Warn("The agent has no id, so event.at_me did not hold.");
            }
            for (int index = 0; index < Reports.Count; index++)
            {
                if (PositionOf(Reports[index].Action, binding.Compiled) < 0)
                    agent.Latest.Warn($"\"{Reports[index].Action}\" was reported as ended, but it is not an action.");
            }
            Clear();
        }

        void PackEvents(Binding binding, ExecutionContext context)
        {
            int size = sizeof(Event) / sizeof(double) + binding.Compiled.EventWidth;
            if (context.Events.Length < (long)EventCount * size) context.Events = new double[2L * EventCount * size];
            fixed (double* first = context.Events)
            {
                for (int position = 0; position < EventCount; position++)
                {
                    QueuedEvent queued = Events[position];
                    (int handler, Feed[] feeds) = binding.Events[queued.Type];
                    if (handler < 0) continue;
                    var packed = (Event*)(first + (long)context.EventCount++ * size);
                    var numbers = (double*)(packed + 1);
                    *packed = new Event { Handler = handler };
                    numbers[(int)EventNumber.Source] = KeyOf(queued.Source);
                    numbers[(int)EventNumber.Target] = KeyOf(queued.Target);
                    if (Feed.FillRow(feeds, numbers, queued.Values) is not Feed lacking) continue;
                    // It is dropped as it is refused, or the agent could never decide again.
                    Events.RemoveAt(position);
                    EventCount--;
                    queued.Use++;
                    throw lacking.Refusal();
                }
            }
        }

        void PackReports(CompiledBrain compiled, ExecutionContext context)
        {
            if (context.Reports.Length < Reports.Count) context.Reports = new Report[2 * Reports.Count];
            foreach ((string name, ActionStatus status) in Reports)
            {
                int action = PositionOf(name, compiled);
                if (action >= 0)
                    context.Reports[context.ReportCount++] = new Report { Action = action, Status = (int)status };
            }
        }

        static int PositionOf(string action, CompiledBrain compiled)
        {
            int position = compiled.Actions.Length - 1;
            while (position >= 0 && compiled.Actions[position].Name != action) position--;
            return position;
        }

        /// <summary>Unity serialises a text that is not set as "".</summary>
        static double KeyOf(in Id role) => role.IsNumber || role.ToString().Length > 0 ? role.Key : -1;
    }
}
