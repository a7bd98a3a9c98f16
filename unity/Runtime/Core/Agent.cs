using System;
using System.Collections.Generic;
using Impel.Driving;
using Impel.Engine;
using Impel.Loading;
using Impel.State;

namespace Impel
{
    /// <summary>How an action ended, as the game reports it.</summary>
    public enum ActionStatus
    {
        /// <summary>The game finished the action.</summary>
        Done,
        /// <summary>The game could not finish the action.</summary>
        Failed,
    }

    /// <summary>
    /// One character: what it is told, and what it remembers. Inputs and members stay until they are changed, and
    /// events and reports wait for the next decision. Use an agent from one thread at a time.
    /// </summary>
    public sealed class Agent
    {
        const long SeedLimit = 1L << 53;

        internal readonly double[] Inputs;
        internal readonly MemberList[] Groups;
        internal readonly EventsAndReports EventsAndReports;
        internal readonly LatestDecision Latest = new LatestDecision();
        internal readonly double Key;
        internal AgentState State;
        readonly Form _form;
        long? _seed;
        bool _isRestored;
        ulong _luck = (ulong)Guid.NewGuid().GetHashCode();

        internal Agent(Brain brain, Id id)
        {
            (Brain, Id, Key, _form) = (brain, id, id.Key, brain.First.Inputs);
            Inputs = new double[_form.Width];
            Array.Fill(Inputs, double.NaN);
            Groups = Array.ConvertAll(brain.First.Groups, group => new MemberList(group.Form));
            EventsAndReports = new EventsAndReports(brain.First);
            State = new AgentState(brain.Binding.Compiled);
        }

        /// <summary>The brain that this agent decides with.</summary>
        public Brain Brain { get; }

        /// <summary>The id that it was made with, which may be none.</summary>
        public Id Id { get; }

        /// <summary>
        /// Fixes the agent's random draws: with a seed, the same id, time and inputs draw the same. It must be below
        /// 2^53. Without one, each decision picks its own.
        /// </summary>
        public long? Seed
        {
            get => _seed;
            set => _seed = value is null or (> -SeedLimit and < SeedLimit)
                ? value
                : throw new ImpelException("A seed must be below 2^53.");
        }

        /// <summary>
        /// Set this if the game's clock is no part of its saved games. No time then passes between a restored state and
        /// the next decision, whatever the clock shows.
        /// </summary>
        public bool PausesWhileSaved { get; set; }

        /// <summary>Sets an input that is a number. It keeps this value until it is set again.</summary>
        /// <param name="input">The input, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">The number, which may not be NaN.</param>
        /// <returns>This agent, so that calls can be chained.</returns>
        public Agent Set(Input<double> input, double value)
        {
            _form.Write(Inputs, 0, 1, input.Name, value);
            return this;
        }

        /// <summary>Sets an input that is a flag. It keeps this value until it is set again.</summary>
        /// <param name="input">The input, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">Whether it is true.</param>
        /// <returns>This agent, so that calls can be chained.</returns>
        public Agent Set(Input<bool> input, bool value)
        {
            _form.Write(Inputs, 0, 1, input.Name, value);
            return this;
        }

        /// <summary>Sets an input that is an enum. It keeps this value until it is set again.</summary>
        /// <param name="input">The input, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">The name of one of the enum's values.</param>
        /// <returns>This agent, so that calls can be chained.</returns>
        public Agent Set(Input<string> input, string value)
        {
            _form.Write(Inputs, 0, 1, input.Name, value);
            return this;
        }

        /// <summary>Sets an input that is a vector. It keeps this value until it is set again.</summary>
        /// <param name="input">The input, from the class that <c>impel export</c> writes.</param>
        /// <param name="value">The vector.</param>
        /// <returns>This agent, so that calls can be chained.</returns>
        public Agent Set(Input<Vector3d> input, Vector3d value)
        {
            _form.Write(Inputs, 0, 1, input.Name, value);
            return this;
        }

        /// <summary>Sets all the tags of an input.</summary>
        /// <param name="input">The input, from the class that <c>impel export</c> writes.</param>
        /// <param name="tags">Those that it has. An array, a List or a HashSet is read without allocating.</param>
        /// <returns>This agent, so that calls can be chained.</returns>
        /// <exception cref="ImpelException">The set has no such tag. It stays as it was.</exception>
        public Agent Set(Input<TagSet> input, IEnumerable<Tag> tags)
        {
            _form.WriteTags(Inputs, 0, 1, input.Name, tags);
            return this;
        }

        /// <summary>Turns one tag of an input on or off, and leaves the others.</summary>
        /// <param name="input">The input, from the class that <c>impel export</c> writes.</param>
        /// <param name="tag">The tag.</param>
        /// <param name="isOn">Whether the set has it.</param>
        /// <returns>This agent, so that calls can be chained.</returns>
        /// <exception cref="ImpelException">The set has no such tag.</exception>
        public Agent Set(Input<TagSet> input, Tag tag, bool isOn)
        {
            _form.WriteTag(Inputs, 0, 1, input.Name, tag, isOn);
            return this;
        }

        /// <summary>Sets an input that refers to a table.</summary>
        /// <typeparam name="T">Stands for the table.</typeparam>
        /// <param name="input">The input, from the class that <c>impel export</c> writes.</param>
        /// <param name="row">The row, or default for none.</param>
        /// <returns>This agent, so that calls can be chained.</returns>
        /// <exception cref="ImpelException">The table has no such row.</exception>
        public Agent Set<T>(Input<Row<T>> input, Row<T> row)
        {
            _form.WriteRow(Inputs, 0, 1, input.Name, row.Name);
            return this;
        }

        /// <summary>Sets an input that refers to a group.</summary>
        /// <typeparam name="T">Stands for the group.</typeparam>
        /// <param name="input">The input, from the class that <c>impel export</c> writes.</param>
        /// <param name="member">The member's id, or null. It counts as none while the group lacks it.</param>
        /// <returns>This agent, so that calls can be chained.</returns>
        public Agent Set<T>(Input<Reference<T>> input, Reference<T> member)
        {
            _form.WriteMember(Inputs, 0, 1, input.Name, member.Id);
            return this;
        }

        /// <summary>Gives the members of a target group, to add, change or remove them.</summary>
        /// <param name="group">The group, from the class that <c>impel export</c> writes.</param>
        /// <returns>This agent's own list, which it keeps between decisions.</returns>
        /// <exception cref="ImpelException">The brain has no such group.</exception>
        public MemberList Members(Group group)
        {
            foreach (MemberList members in Groups)
            {
                if (members.Form.Number == group.Name) return members;
            }
            throw Names.Unknown(Brain.Name, "group", group.Name);
        }

        /// <summary>Queues an event for the next decision.</summary>
        /// <param name="type">The type of event, from the class that <c>impel export</c> writes.</param>
        /// <param name="source">The id of whoever caused it, if anyone.</param>
        /// <param name="target">
        /// The id of whoever it happened to, if anyone. The agent's own id makes event.at_me true.
        /// </param>
        /// <returns>The event, on which to set its fields.</returns>
        public PendingEvent Raise(EventName type, Id source = default, Id target = default) =>
            EventsAndReports.Raise(type, source, target);

        /// <summary>Reports that an action has ended. The next decision takes it into account.</summary>
        /// <param name="action">The action's name.</param>
        /// <param name="status">Whether it was finished or failed.</param>
        public void Report(string action, ActionStatus status) =>
            EventsAndReports.Reports.Add((action ?? throw new ArgumentNullException(nameof(action)), status));

        /// <summary>
        /// Decides what to do, from the inputs, members, events and reports that the agent has been given.
        /// </summary>
        /// <param name="time">
        /// The game's time in seconds. A brain that does not depend on time uses it only for its random draws.
        /// </param>
        /// <returns>The choice and its outputs.</returns>
        /// <exception cref="ImpelException">
        /// An input with no default was never set, or the members make too many combinations. The agent's state is as
        /// it was.
        /// </exception>
        public Decision Decide(double time)
        {
            Binding binding = Brain.Binding;
            if (State.Compiled != binding.Compiled)
            {
                State = StateText.Read(binding.Compiled, SaveState());
                State.Warning = binding.Warning;
            }
            if (_isRestored && PausesWhileSaved) State.ResumeAt(time);
            long seed = !binding.Compiled.IsRandom
                ? 0
                : _seed ?? (long)(Scalars.SplitMix(unchecked(_luck++ * 0x9E3779B97F4A7C15)) >> 11);
            Action<string> reporter = Brain.Reporter;
            string request = reporter == null ? null : Transcript.Request(this, binding, time);
            Decider.Decide(this, binding, time, seed);
            _isRestored = false;
            reporter?.Invoke(Transcript.Recorded(this, request));
            return new Decision(this, 0);
        }

        /// <summary>Saves what the agent remembers. Inputs and members are no part of it.</summary>
        /// <returns>JSON that <see cref="RestoreState"/> and the server both take.</returns>
        public string SaveState() => StateText.Write(State, Key);

        /// <summary>
        /// Restores a saved state, even one from an older version of the brain. Queued events and reports are dropped.
        /// </summary>
        /// <param name="state">What <see cref="SaveState"/> or the server gave, or null to make the agent new.</param>
        /// <exception cref="ImpelException">
        /// It is garbled, or another brain's. The agent's state is as it was.
        /// </exception>
        public void RestoreState(string state)
        {
            State = StateText.Read(Brain.Binding.Compiled, state);
            EventsAndReports.Clear();
            _isRestored = true;
        }
    }
}
