using static Impel.Engine.Columns;
using static Impel.Engine.Frame;
using static Impel.Engine.Ir;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;
using static Impel.Engine.Tick;

namespace Impel.Engine
{
    /// <summary>Brings the block's agents from their last decision up to this one's time.</summary>
    internal static unsafe class Clock
    {
        /// <summary>Whether more than the slack of a span is left.</summary>
        static bool HasTimeLeft(double elapsed, double span) =>
            span - elapsed > Clamp(SlackShare * span, LeastSlack, MostSlack);

        static bool ShiftTimestamps(Frame* frame, double* shifts)
        {
            TickHeader* header = &frame->Routine->Tick;
            for (int index = 0; index < header->TimestampColumns.Count; index++)
            {
                double* timestamps = ChangedRows(frame, Items<int>(&header->TimestampColumns)[index]);
                if (timestamps == null) return false;
                for (int agent = 0; agent < AgentsInBlock(frame); agent++) timestamps[agent] += shifts[agent];
            }
            return true;
        }

        static bool IsSoundRecord(Frame* frame, MemoryRecord* record) =>
            IsWithin(record->Agent - AgentNumber(frame, 0), 0, AgentsInBlock(frame))
            && IsWithin(record->Memory, 0, frame->Routine->Tick.Lifetimes.Count) && record->Key >= 0
            && IsFinite(record->Key) && IsFinite(record->Value) && IsFinite(record->Timestamp);

        static bool CarryRecords(Frame* frame, double* times, double* shifts)
        {
            ItemList list = BlockItems(frame, frame->Tick->Job->Records, sizeof(MemoryRecord));
            var records = (MemoryRecord*)list.Items;
            for (long index = 0; index < list.Count; index++)
            {
                MemoryRecord record = records[index];
                if (!IsSoundRecord(frame, &record)) return false;
                if (index > 0 && !TargetMemory.Precedes(&records[index - 1], &record)) return false;
                long agent = record.Agent - AgentNumber(frame, 0);
                double lifetime = Items<double>(&frame->Routine->Tick.Lifetimes)[record.Memory];
                record.Timestamp += shifts[agent];
                if (HasTimeLeft(times[agent] - record.Timestamp, lifetime == OwnLifetime ? record.Value : lifetime)
                    && !TargetMemory.InsertRecord(frame, frame->Tick->Records.Count, &record))
                {
                    return false;
                }
            }
            return true;
        }

        /// <summary>Where time has gone back, none has passed, and all that the agent has noted goes back as far.</summary>
        public static bool AdvanceClock(Frame* frame)
        {
            TickHeader* header = &frame->Routine->Tick;
            double* times = SpareRegister(frame, 0), shifts = SpareRegister(frame, 1), elapsed = SpareRegister(frame, 2);
            if (!LoadInput(frame, header->TimeColumn, Ir.Agent, times)) return false;
            if (!LoadInput(frame, header->LastTimeColumn, Ir.Agent, elapsed)) return false;
            bool isShifted = false;
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
            {
                double passed = elapsed[agent] > Nothing ? times[agent] - elapsed[agent] : 0;
                shifts[agent] = Lesser(passed, 0);
                elapsed[agent] = Greater(passed, 0);
                isShifted |= passed < 0;
            }
            return (header->ElapsedColumn < 0 || Assign(frame, header->ElapsedColumn, elapsed))
                && (!isShifted || ShiftTimestamps(frame, shifts)) && CarryRecords(frame, times, shifts);
        }
    }
}
