using System;
using System.Text;
using Impel.Engine;
using Impel.Loading;

namespace Impel.State
{
    /// <summary>
    /// Keeps a state within its limit, by forgetting the members that have been unseen for longest. It measures the
    /// JSON as the service writes it, without making any, so that the service takes whatever is saved here.
    /// </summary>
    internal sealed unsafe class Eviction
    {
        /// <summary>A record, with when its member was last seen by any target memory of the group.</summary>
        struct Sighting : IComparable<Sighting>
        {
            public double Timestamp, Key;
            public int Domain, Record;

            public bool IsOf(in Sighting other) => Domain == other.Domain && Key == other.Key;

            public int CompareTo(Sighting other) => Timestamp != other.Timestamp ? Timestamp.CompareTo(other.Timestamp)
                : Domain != other.Domain ? Domain.CompareTo(other.Domain)
                : Key.CompareTo(other.Key);
        }

        struct Measure
        {
            public MemoryRecord Record;
            public int Bytes;
        }

        [ThreadStatic] static Sighting[] _sightings;
        [ThreadStatic] static Measure[] _newMeasures;
        // Writing a number out is slow, and most records are as they were at the last decision.
        Measure[] _measures = Array.Empty<Measure>();
        int _measureCount;

        /// <summary>Whether any member was forgotten.</summary>
        public bool Fit(AgentState state, double agent)
        {
            long excess = BytesOfSlots(state, agent) + BytesOfRecords(state) - state.Compiled.MostStateBytes;
            if (excess <= 0) return false;
            (MemoryRecord[] records, int count) = (state.Records, state.RecordCount);
            Sighting[] oldest = OldestFirst(state);
            // A member goes from all its target memories at once.
            for (int at = 0; at < count && (excess > 0 || oldest[at].IsOf(oldest[at - 1])); at++)
            {
                excess -= _measures[oldest[at].Record].Bytes;
                records[oldest[at].Record].Memory = -1;
            }
            state.RecordCount = 0;
            for (int index = 0; index < count; index++)
            {
                if (records[index].Memory >= 0) records[state.RecordCount++] = records[index];
            }
            return true;
        }

        static Sighting[] OldestFirst(AgentState state)
        {
            (MemoryRecord[] records, int count) = (state.Records, state.RecordCount);
            if (_sightings == null || _sightings.Length < count) _sightings = new Sighting[2 * count];
            Sighting[] all = _sightings;
            for (int index = 0; index < count; index++)
            {
                int domain = state.Compiled.TargetMemories[records[index].Memory].Domain;
                all[index] = new Sighting { Domain = domain, Key = records[index].Key, Record = index };
            }
            // With no timestamps yet, this brings each member's records together.
            Array.Sort(all, 0, count);
            for (int first = 0, end = 0; first < count;)
            {
                double last = Ir.Nothing;
                do last = Scalars.Greater(records[all[end].Record].Timestamp, last);
                while (++end < count && all[end].IsOf(all[first]));
                while (first < end) all[first++].Timestamp = last;
            }
            Array.Sort(all, 0, count);
            return all;
        }

        long BytesOfRecords(AgentState state)
        {
            int count = state.RecordCount;
            if (_newMeasures == null || _newMeasures.Length < count) _newMeasures = new Measure[2 * count];
            Measure[] measures = _newMeasures;
            long bytes = 0;
            fixed (Measure* first = _measures)
            {
                Measure* old = first, end = first + _measureCount;
                for (int index = 0; index < count; index++)
                {
                    MemoryRecord record = state.Records[index];
                    // Its memory's braces, less the comma that the last record lacks.
                    if (index == 0 || state.Records[index - 1].Memory != record.Memory)
                        bytes += Field(state.Compiled.TargetMemories[record.Memory].Key, 1);
                    while (old < end && TargetMemory.Precedes(&old->Record, &record)) old++;
                    bool isKnown = old < end && old->Record.Key == record.Key && old->Record.Value == record.Value
                        && old->Record.Timestamp == record.Timestamp;
                    measures[index].Record = record;
                    bytes += measures[index].Bytes = isKnown
                        ? old->Bytes
                        : Key(record.Key) + Number(record.Value) + Number(record.Timestamp) + ":[,],".Length;
                }
            }
            if (_measures.Length < count) _measures = new Measure[2 * count];
            Array.Copy(measures, _measures, _measureCount = count);
            return bytes;
        }

        static long BytesOfSlots(AgentState state, double agent)
        {
            long bytes = "{\"version\":1}".Length + Field("brain", Text(state.Compiled.Name))
                + Field("time", Number(state.Time)) + (agent < 0 ? 0 : Field("agent", Key(agent)));
            for (int index = 0; index < state.Slots.Length; index++)
            {
                (SlotLayout slot, double value) = (state.Compiled.Slots[index], state.Slots[index]);
                if (value <= slot.Absent) continue;
                bytes += Field(slot.Key, slot.Form switch
                {
                    SlotForm.Number => Number(value),
                    SlotForm.Name => Text(slot.Names[(int)value]),
                    _ => Key(value),
                });
            }
            return bytes;
        }

        static int Field(string key, int valueBytes) => ",:".Length + Text(key) + valueBytes;

        static int Text(string text) => Encoding.UTF8.GetByteCount(text) + 2;

        static int Key(double key)
        {
            int bytes = 3;
            for (long rest = (long)key; rest >= 10; rest /= 10) bytes++;
            return bytes;
        }

        /// <summary>The service ends a whole number in ".0", and signs an exponent.</summary>
        static int Number(double value)
        {
            Span<char> text = stackalloc char[Decimals.LongestText];
            text = text.Slice(0, Decimals.Write(value, text));
            if (text.IndexOf('e') >= 0) return Math.Abs(value) > 1 ? text.Length + 1 : text.Length;
            return text.IndexOf('.') >= 0 ? text.Length : text.Length + 2;
        }
    }
}
