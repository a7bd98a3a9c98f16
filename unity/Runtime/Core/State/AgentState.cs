using System;
using Impel.Driving;
using Impel.Engine;
using Impel.Loading;

namespace Impel.State
{
    /// <summary>What an agent keeps between decisions, as one compiled brain's slots and records.</summary>
    internal sealed unsafe class AgentState
    {
        /// <summary>Sums and differences of such times cannot overflow.</summary>
        public const double LatestTime = 1e100;

        public readonly CompiledBrain Compiled;
        public readonly double[] Slots;
        /// <summary>In order of target memory, then of key.</summary>
        public MemoryRecord[] Records = Array.Empty<MemoryRecord>();
        public int RecordCount;
        /// <summary>That of the last decision, or Nothing.</summary>
        public double Time = Ir.Nothing;
        /// <summary>About how it was restored, for the next decision to give.</summary>
        public string Warning;
        Eviction _eviction;

        public AgentState(CompiledBrain compiled)
        {
            Compiled = compiled;
            Slots = Array.ConvertAll(compiled.Slots, slot => slot.Start);
        }

        /// <summary>Makes it as if its last decision had been at a time.</summary>
        public void ResumeAt(double time)
        {
            if (Time == Ir.Nothing || !(Math.Abs(time) <= LatestTime)) return;
            for (int slot = 0; slot < Slots.Length; slot++)
            {
                if (Compiled.Slots[slot].IsTimestamp) Slots[slot] += time - Time;
            }
            for (int index = 0; index < RecordCount; index++) Records[index].Timestamp += time - Time;
            Time = time;
        }

        public void Fill(double* cells)
        {
            if (Compiled.IsTimed) cells[Compiled.LastTimeColumn] = Time;
            for (int slot = 0; slot < Slots.Length; slot++) cells[Compiled.Slots[slot].Column] = Slots[slot];
        }

        public void WarnOfItsPast(double time, LatestDecision latest)
        {
            if (Warning != null) latest.Warn(Warning);
            Warning = null;
            if (Compiled.IsTimed && time - Time < -Ir.LeastSlack) latest.Warn(BackwardsWarning(time));
        }

        /// <summary>
        /// Takes the next state, as it would come back if it were saved and restored. Gives whether any member had to be
        /// forgotten.
        /// </summary>
        public bool Keep(ExecutionContext context, double time, double agent)
        {
            if (Compiled.IsTimed) Time = time;
            for (int index = 0; index < Slots.Length; index++)
            {
                SlotLayout slot = Compiled.Slots[index];
                double value = context.Results[slot.Position];
                Slots[index] = value > slot.Absent ? value : slot.Start;
            }
            RecordCount = context.NextRecordCount;
            if (RecordCount == 0) return false;
            if (Records.Length < RecordCount) Records = new MemoryRecord[2 * RecordCount];
            Array.Copy(context.NextRecords, Records, RecordCount);
            return RecordCount > Compiled.SafeRecords && (_eviction ??= new Eviction()).Fit(this, agent);
        }

        string BackwardsWarning(double time) => FormattableString.Invariant(
            $"Time went backwards, from {Time:G15} to {time:G15}, so none has passed for the agent.");
    }
}
