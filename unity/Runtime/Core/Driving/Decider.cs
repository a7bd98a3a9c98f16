using System;
using Impel.Engine;
using Impel.Loading;
using Impel.State;

namespace Impel.Driving
{
    /// <summary>
    /// One decision: the agent into the columns, the engine's tick, and the results back into the agent.
    /// </summary>
    internal static unsafe class Decider
    {
        public static void Decide(Agent agent, Binding binding, double time, long seed)
        {
            (CompiledBrain compiled, ExecutionContext context) = (binding.Compiled, binding.Context);
            (AgentState state, LatestDecision latest) = (agent.State, agent.Latest);

            // Even after a refusal, the game will add its members again.
            foreach (MemberList members in agent.Groups) members.IsBeingListed = false;

            // Whatever can be refused comes before the state changes.
            if (!(Math.Abs(time) <= AgentState.LatestTime))
                throw new ImpelException("The time must be a number of seconds, not NaN or infinity.");
            do
            {
                FillInputs(agent, binding, context);
                agent.EventsAndReports.Pack(binding, context);
                double* cells = context.Cells;
                if (compiled.IsRandom) cells[compiled.SeedColumn] = seed;
                if (compiled.KeyColumn >= 0) cells[compiled.KeyColumn] = agent.Key;
                if (compiled.TimeColumn >= 0) cells[compiled.TimeColumn] = time;
                state.Fill(cells);
            }
            while (!context.Run(state));
            if (!AreSound(context.Results, binding, context.Counts)) throw AssetFile.Damaged();

            latest.Begin(compiled, seed);
            state.WarnOfItsPast(time, latest);
            if (!agent.EventsAndReports.IsEmpty) agent.EventsAndReports.Conclude(agent, binding);
            if (state.Keep(context, time, agent.Key)) latest.Warn(compiled.EvictionWarning);
            Conclude(agent, binding, context.Results, context.Counts);
            // It owns the memory that the pointers were into.
            GC.KeepAlive(context);
        }

        static void FillInputs(Agent agent, Binding binding, ExecutionContext context)
        {
            (int[] counts, GroupLayout[] groups) = (context.Counts, binding.Compiled.Groups);
            for (int group = 0; group < counts.Length; group++)
            {
                int given = binding.Groups[group].Given;
                counts[group] = groups[group].Rows?.Length ?? (given < 0 ? 0 : agent.Groups[given].Count);
            }
            binding.Compiled.CombinationLimit.Check(counts);
            context.Reserve();
            if (Feed.FillRow(binding.Inputs, context.Cells, agent.Inputs) is Feed unset) throw unset.Refusal();
            for (int group = 0; group < counts.Length; group++)
            {
                context.Cells[group] = counts[group];
                if (counts[group] == 0 || groups[group].Rows != null) continue;
                MemberList members = agent.Groups[binding.Groups[group].Given];
                Feed.FillMembers(binding.Groups[group].Feeds, groups[group], context.Columns, members);
            }
        }

        /// <summary>A result is data, so one that names something is checked before it is used.</summary>
        static bool AreSound(double* results, Binding binding, int[] counts)
        {
            CompiledBrain compiled = binding.Compiled;
            foreach (LayerLayout layer in compiled.Layers)
            {
                double action = results[layer.Action], member = results[layer.Target];
                if (!Scalars.IsWholeWithin(action, -1, compiled.Actions.Length)) return false;
                foreach (OutputLayout output in compiled.References)
                {
                    if (!output.IsReturnedBy((int)action)) continue;
                    double referred = results[layer.First + output.Position];
                    if (!Scalars.IsWholeWithin(referred, -1, counts[output.Group])) return false;
                }
                if (action < 0) continue;
                int[] groups = compiled.Actions[(int)action].Groups;
                double options = groups.Length > 0 ? 1 : 0;
                foreach (int group in groups) options *= counts[group];
                if (!Scalars.IsWholeWithin(member, -1, (int)Math.Min(options, int.MaxValue))) return false;
            }
            foreach (SlotLayout slot in compiled.Slots)
            {
                if (!slot.CanHold(results[slot.Position])) return false;
            }
            return true;
        }

        static void Conclude(Agent agent, Binding binding, double* results, int[] counts)
        {
            (CompiledBrain compiled, LatestDecision latest) = (binding.Compiled, agent.Latest);
            double[] kept = latest.Results;
            for (int position = 0; position < kept.Length; position++) kept[position] = results[position];
            for (int layer = 0; layer < compiled.Layers.Length; layer++)
            {
                LayerLayout layout = compiled.Layers[layer];
                int action = (int)results[layout.Action], option = (int)results[layout.Target];
                int[] groups = action < 0 || option < 0 ? Array.Empty<int>() : compiled.Actions[action].Groups;
                for (int axis = groups.Length - 1; axis >= 0; axis--)
                {
                    int member = option;
                    if (axis > 0) option = Math.DivRem(option, counts[groups[axis]], out member);
                    latest.Targets[layer * compiled.MostTargets + axis] =
                        (IdOf(agent, binding, groups[axis], member), member);
                }
                // The game may change its members before it reads an output.
                foreach (OutputLayout output in compiled.References)
                {
                    int position = layout.First + output.Position, member = (int)results[position];
                    bool isSome = member >= 0 && output.IsReturnedBy(action);
                    latest.References[position] = isSome ? IdOf(agent, binding, output.Group, member) : default;
                }
            }
            foreach ((int given, string warning) in binding.Tables)
            {
                if (agent.Groups[given].Count > 0) latest.Warn(warning);
            }
            foreach ((int position, string warning) in compiled.GiveUps)
            {
                if (results[position] >= 0.5) latest.Warn(warning);
            }
        }

        static Id IdOf(Agent agent, Binding binding, int group, int member) =>
            binding.Compiled.Groups[group].Rows is { } rows
                ? rows[member]
                : agent.Groups[binding.Groups[group].Given].Ids[member];
    }
}
