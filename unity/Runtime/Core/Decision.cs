using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Impel.Driving;
using Impel.Engine;
using Impel.Loading;

namespace Impel
{
    /// <summary>
    /// What an agent chose: in the first layer, if its brain has several. The fields can be kept. The rest is read from
    /// the agent, and only until it decides again.
    /// </summary>
    public readonly struct Decision
    {
        /// <summary>The action's name, or null if nothing was chosen.</summary>
        public readonly string Action;
        /// <summary>The member or row that the action is for, or none. Of several, it is the first group's.</summary>
        public readonly Id Target;
        /// <summary>The target's position among its group's members, or -1.</summary>
        public readonly int TargetIndex;
        /// <summary>The member of each group that the action is for.</summary>
        public readonly Targets Targets;
        /// <summary>The chosen option's score, or 0 if nothing was chosen.</summary>
        public readonly double Score;
        /// <summary>Whether this action starts now on these targets, rather than goes on.</summary>
        public readonly bool Started;
        /// <summary>Whether the layer repeats its last result, since it is not yet due.</summary>
        public readonly bool Held;
        /// <summary>The layer's name, or empty in a brain without layers.</summary>
        public readonly string Layer;

        readonly Agent _agent;
        readonly int _layer, _number;

        internal Decision(Agent agent, int index)
        {
            LatestDecision latest = agent.Latest;
            LayerLayout layer = latest.Compiled.Layers[index];
            double[] results = latest.Results;
            int action = (int)results[layer.Action];
            (_agent, _layer, _number, Layer) = (agent, index, latest.Number, layer.Name);
            Action = action < 0 ? null : latest.Compiled.Actions[action].Name;
            if (action < 0 || results[layer.Target] < 0)
            {
                (Target, TargetIndex) = (default, -1);
                Targets = default;
            }
            else
            {
                int first = index * latest.Compiled.MostTargets;
                (Target, TargetIndex) = latest.Targets[first];
                Targets = new Targets(latest.Compiled.Actions[action].GroupNames, latest.Targets, first);
            }
            Score = action < 0 ? 0 : results[layer.Score];
            Started = results[layer.Started] >= 0.5;
            Held = layer.Held >= 0 && results[layer.Held] >= 0.5;
        }

        /// <summary>How many layers the brain has. A brain without layers counts as one.</summary>
        public int LayerCount => Latest.Compiled.Layers.Length;

        /// <summary>Gives what was chosen in a layer, by its position.</summary>
        /// <param name="index">From 0 to one less than <see cref="LayerCount"/>.</param>
        /// <returns>That layer's decision.</returns>
        public Decision InLayer(int index) => (uint)index < LayerCount
            ? new Decision(_agent, index)
            : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>Gives what was chosen in a layer, by its name.</summary>
        /// <param name="name">The layer's name.</param>
        /// <returns>That layer's decision.</returns>
        /// <exception cref="ImpelException">The brain has no such layer.</exception>
        public Decision InLayer(string name)
        {
            for (int index = 0; index < LayerCount; index++)
            {
                if (Latest.Compiled.Layers[index].Name == name) return new Decision(_agent, index);
            }
            throw new ImpelException($"The brain \"{_agent.Brain.Name}\" has no layer \"{name}\".");
        }

        /// <summary>Tells whether the brain, or the chosen action, returns an output.</summary>
        /// <typeparam name="T">The output's type.</typeparam>
        /// <param name="output">The output, from the class that <c>impel export</c> writes.</param>
        /// <returns>True if Get can read it.</returns>
        public bool Has<T>(Output<T> output) => Find(output.Name) is { } found && Returns(found);

        /// <summary>Reads an output that is a number.</summary>
        /// <param name="output">The output, from the class that <c>impel export</c> writes.</param>
        /// <returns>Its value.</returns>
        /// <exception cref="ImpelException">
        /// The brain has no such output, or the chosen action does not return it.
        /// </exception>
        public double Get(Output<double> output) => Latest.Results[PositionOf(output.Name, ValueKind.Number)];

        /// <summary>Reads an output that is an enum.</summary>
        /// <param name="output">The output, from the class that <c>impel export</c> writes.</param>
        /// <returns>The name of the enum's value.</returns>
        /// <exception cref="ImpelException">
        /// The brain has no such output, or the chosen action does not return it.
        /// </exception>
        public string Get(Output<string> output) =>
            Named(Latest.Compiled.EnumNames, Latest.Results[PositionOf(output.Name, ValueKind.Enum)]);

        /// <summary>Reads an output that is a vector.</summary>
        /// <param name="output">The output, from the class that <c>impel export</c> writes.</param>
        /// <returns>Its value.</returns>
        /// <exception cref="ImpelException">
        /// The brain has no such output, or the chosen action does not return it.
        /// </exception>
        public Vector3d Get(Output<Vector3d> output)
        {
            int position = PositionOf(output.Name, ValueKind.Vector);
            return new Vector3d(
                Latest.Results[position], Latest.Results[position + 1], Latest.Results[position + 2]);
        }

        /// <summary>Reads an output that is tags.</summary>
        /// <param name="output">The output, from the class that <c>impel export</c> writes.</param>
        /// <returns>The tags that it has. The agent fills the same set again for later decisions.</returns>
        /// <exception cref="ImpelException">
        /// The brain has no such output, or the chosen action does not return it.
        /// </exception>
        public TagSet Get(Output<TagSet> output)
        {
            (int position, int[] tags) = (PositionOf(output.Name, ValueKind.Tags), Find(output.Name).Tags);
            TagSet[] sets = Latest.TagSets ??= new TagSet[Latest.Results.Length];
            return (sets[position] ??= new TagSet(tags.Length)).Filled(Latest, position, tags);
        }

        /// <summary>Reads an output that refers to a table.</summary>
        /// <typeparam name="T">Stands for the table.</typeparam>
        /// <param name="output">The output, from the class that <c>impel export</c> writes.</param>
        /// <returns>The row, or none.</returns>
        /// <exception cref="ImpelException">
        /// The brain has no such output, or the chosen action does not return it.
        /// </exception>
        public Row<T> Get<T>(Output<Row<T>> output) => Row<T>.Of(Referred(PositionOf(output.Name, ValueKind.Row)));

        /// <summary>Reads an output that refers to a group.</summary>
        /// <typeparam name="T">Stands for the group.</typeparam>
        /// <param name="output">The output, from the class that <c>impel export</c> writes.</param>
        /// <returns>The member, or none.</returns>
        /// <exception cref="ImpelException">
        /// The brain has no such output, or the chosen action does not return it.
        /// </exception>
        public Reference<T> Get<T>(Output<Reference<T>> output) => Referred(PositionOf(output.Name, ValueKind.Member));

        /// <summary>How many steps a plan or a lookahead found. The first is the action.</summary>
        public int PlanLength
        {
            get
            {
                int length = 0;
                while (length < Layout.Depth && Latest.Results[Layout.Plan + 1 + length] >= 0) length++;
                return length;
            }
        }

        /// <summary>Gives one step of what a plan or a lookahead found.</summary>
        /// <param name="index">From 0 to one less than <see cref="PlanLength"/>.</param>
        /// <returns>The name of that step's action.</returns>
        public string PlanStep(int index) => (uint)index < PlanLength
            ? Named(Latest.Compiled.Actions, Latest.Results[Layout.Plan + 1 + index]).Name
            : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>A plan's cost, or null.</summary>
        public double? Cost => Layout.Depth > 0
            && Latest.Results[Layout.Plan] > Ir.Nothing ? Latest.Results[Layout.Plan] : (double?)null;

        /// <summary>The seed that was used, if the brain draws.</summary>
        public long? Seed => Latest.Compiled.IsRandom ? Latest.Seed : (long?)null;

        /// <summary>What was ignored or given up, if anything. Log these.</summary>
        public IReadOnlyList<string> Warnings => Latest.Warnings;

        /// <summary>Writes the whole decision, with every layer and the state.</summary>
        /// <returns>The JSON that the server would reply with.</returns>
        public string ToJson() => Transcript.Reply(InLayer(0), _agent.SaveState());

        internal LatestDecision Latest
        {
            [MethodImpl(Platform.Inlined)]
            get => _agent != null && _agent.Latest.Number == _number ? _agent.Latest : throw Outdated();
        }

        internal bool Returns(OutputLayout output) => output.IsReturnedBy((int)Latest.Results[Layout.Action]);

        LayerLayout Layout => Latest.Compiled.Layers[_layer];

        static ImpelException Outdated() =>
            new ImpelException("This is not the agent's latest decision, so only its fields are left.");

        static T Named<T>(T[] items, double result) =>
            Scalars.IsWholeWithin(result, 0, items.Length) ? items[(int)result] : throw AssetFile.Damaged();

        Id Referred(int position) => Latest.References?[position] ?? default(Id);

        OutputLayout Find(int name)
        {
            foreach (OutputLayout output in Latest.Compiled.Outputs)
            {
                if (output.Number == name) return output;
            }
            return null;
        }

        int PositionOf(int name, ValueKind kind)
        {
            OutputLayout output = Find(name);
            if (output?.Kind != kind) throw Names.Unknown(_agent.Brain.Name, $"{Names.Of(kind)} output", name);
            if (Returns(output)) return Layout.First + output.Position;
            throw NotReturned(output);
        }

        ImpelException NotReturned(OutputLayout output) => new ImpelException(
            $"The action chosen ({Action ?? "none"}) does not return \"{output.Name}\". Ask Has first.");
    }
}
