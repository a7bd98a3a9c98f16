using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Impel.Engine;
using Impel.Loading;

namespace Impel.State
{
    /// <summary>
    /// An agent's state as JSON. This is a stored format, which the service shares: docs/api.md describes it.
    /// </summary>
    internal static class StateText
    {
        const int Version = 1;

        public static string Write(AgentState state, double agent)
        {
            var json = new JsonWriter().Open('{').Key("version").Whole(Version).Key("brain").Text(state.Compiled.Name);
            if (agent >= 0) json.Key("agent").Text(KeyText(agent));
            if (state.Compiled.IsTimed && state.Time > Ir.Nothing) json.Key("time").Number(state.Time);
            for (int index = 0; index < state.Slots.Length; index++)
            {
                (SlotLayout slot, double value) = (state.Compiled.Slots[index], state.Slots[index]);
                if (value <= slot.Absent) continue;
                if (slot.Form == SlotForm.Number) json.Key(slot.Key).Number(value);
                else json.Key(slot.Key).Text(slot.Form == SlotForm.Name ? slot.Names[(int)value] : KeyText(value));
            }
            foreach (var records in state.Records.Take(state.RecordCount).GroupBy(record => record.Memory))
            {
                json.Key(state.Compiled.TargetMemories[records.Key].Key).Open('{');
                foreach (MemoryRecord record in records)
                    json.Key(KeyText(record.Key)).Open('[').Number(record.Value).Number(record.Timestamp).Close(']');
                json.Close('}');
            }
            return json.Close('}').ToString();
        }

        /// <summary>What the brain no longer has is dropped, and what is new takes its start value.</summary>
        public static AgentState Read(CompiledBrain compiled, string text)
        {
            var state = new AgentState(compiled);
            object parsed = string.IsNullOrEmpty(text) ? null : JsonReader.Read(text);
            if (parsed is null || IsEmptyTable(parsed)) return state;
            if (!(JsonReader.Field(parsed, "version") is double version && version >= Version
                  && JsonReader.Field(parsed, "brain") is string brain))
            {
                throw new ImpelException("This is not a state that Impel saved.");
            }
            if (version > Version)
            {
                throw new ImpelException(FormattableString.Invariant(
                    $"This state is of version {version}, and this runtime reads {Version}. Upgrade the Impel package."));
            }
            var records = new SortedDictionary<(int, double), MemoryRecord>();
            bool hasAny = false, isOwn = false;
            foreach ((string key, object value) in (Dictionary<string, object>)parsed)
            {
                if (value == null || key is "version" or "brain" or "agent") continue;
                if (key == "time")
                {
                    state.Time = value is double time && Math.Abs(time) <= AgentState.LatestTime
                        ? time
                        : throw Garbled(key, "a time in seconds");
                    continue;
                }
                hasAny = true;
                isOwn |= Take(state, records, key, value);
            }
            (state.Records, state.RecordCount) = (records.Values.ToArray(), records.Count);
            if (brain == compiled.Name) return state;
            // A brain's file may be renamed, but a state with nothing of this brain in it was given by mistake.
            if (hasAny && !isOwn)
                throw new ImpelException($"This state is from the brain \"{brain}\", not \"{compiled.Name}\".");
            state.Warning =
                $"The state is from the brain \"{brain}\". What \"{compiled.Name}\" has by the same names was kept.";
            return state;
        }

        /// <summary>Whether the entry shows that the state is this brain's own.</summary>
        static bool Take(AgentState state, IDictionary<(int, double), MemoryRecord> records, string key, object value)
        {
            string kind = key.Split(':')[0];
            int index = Array.FindIndex(state.Compiled.Slots, slot => slot.Key == key);
            if (index >= 0)
            {
                state.Slots[index] = ReadSlot(state.Compiled.Slots[index], value);
                return kind == "action" ? state.Slots[index] != SlotLayout.Gone : kind is not ("target" or "ends");
            }
            int memory = Array.FindIndex(state.Compiled.TargetMemories, each => each.Key == key);
            if (memory < 0)
            {
                return state.Compiled.StateKinds.Contains(kind)
                    ? false
                    : throw new ImpelException($"A state has no key \"{key}\".");
            }
            if (IsEmptyTable(value)) return true;
            const string Wanted = "a value and a timestamp for each member";
            foreach ((string member, object entry) in value as Dictionary<string, object> ?? throw Garbled(key, Wanted))
            {
                if (entry is not List<object> { Count: 2 } pair || pair[0] is not double amount
                    || pair[1] is not double timestamp)
                {
                    throw Garbled(key, Wanted);
                }
                double whose = ReadKey(key, member);
                records[(memory, whose)] =
                    new MemoryRecord { Memory = memory, Key = whose, Value = amount, Timestamp = timestamp };
            }
            return true;
        }

        /// <summary>Some of Lua's libraries write an empty object as a list.</summary>
        static bool IsEmptyTable(object value) => value is System.Collections.ICollection { Count: 0 };

        static double ReadSlot(SlotLayout slot, object value)
        {
            if (slot.Form == SlotForm.Member) return ReadKey(slot.Key, value);
            if (slot.Form == SlotForm.Number) return value as double? ?? throw Garbled(slot.Key, "a number");
            int position = Array.IndexOf(slot.Names, value as string ?? throw Garbled(slot.Key, "a name"));
            return position < 0 ? SlotLayout.Gone : position;
        }

        static double ReadKey(string key, object value) => value is string text && Id.TryReadKey(text, out long member)
            ? member
            : throw Garbled(key, "a member's key");

        static string KeyText(double key) => ((long)key).ToString(CultureInfo.InvariantCulture);

        static ImpelException Garbled(string key, string wanted) =>
            new ImpelException($"In this state, \"{key}\" should be {wanted}.");
    }
}
