using System.Runtime.CompilerServices;
using static Impel.Engine.Frame;
using static Impel.Engine.Platform;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;
using static Impel.Engine.Tick;

namespace Impel.Engine
{
    /// <summary>
    /// A gap buffer. The free room lies where the last record was added, as the next is mostly near it.
    /// </summary>
    internal unsafe struct RecordTable
    {
        public MemoryRecord* Records;
        public long Count, Gap, GapSize;
    }

    /// <summary>The block's records, in order, in what is left of the job's room for the next ones.</summary>
    internal static unsafe class TargetMemory
    {
        /// <summary>The places of one agent's records in one target memory.</summary>
        struct RecordRange
        {
            public long First, End;
        }

        [MethodImpl(Inlined)]
        public static RecordTable EmptyTable(Job* job) => new RecordTable
        {
            Records = job->NextRecords + job->NextRecordCount, GapSize = job->RecordRoom - job->NextRecordCount,
        };

        [MethodImpl(Inlined)]
        public static bool Precedes(MemoryRecord* a, MemoryRecord* b)
        {
            if (a->Agent != b->Agent) return a->Agent < b->Agent;
            return a->Memory != b->Memory ? a->Memory < b->Memory : a->Key < b->Key;
        }

        [MethodImpl(Inlined)]
        static MemoryRecord* RecordAt(RecordTable* table, long place) =>
            &table->Records[place < table->Gap ? place : place + table->GapSize];

        static void MoveGap(RecordTable* table, long place)
        {
            MemoryRecord* records = table->Records;
            for (; table->Gap > place; table->Gap--) records[table->Gap - 1 + table->GapSize] = records[table->Gap - 1];
            for (; table->Gap < place; table->Gap++) records[table->Gap] = records[table->Gap + table->GapSize];
        }

        /// <summary>Fails if there is no room, and says so in the job.</summary>
        public static bool InsertRecord(Frame* frame, long place, MemoryRecord* record)
        {
            RecordTable* table = &frame->Tick->Records;
            if (table->GapSize <= 0)
            {
                frame->Tick->Job->NextRecordCount = -1;
                return false;
            }
            MoveGap(table, place);
            table->Records[table->Gap++] = *record;
            table->GapSize--;
            table->Count++;
            return true;
        }

        /// <summary>Moves the records together, and gives their count.</summary>
        public static long CloseTable(RecordTable* table)
        {
            MoveGap(table, table->Count);
            return table->Count;
        }

        /// <summary>Where the record is, or where it belongs.</summary>
        static long PlaceOf(RecordTable* table, RecordRange range, MemoryRecord* record)
        {
            while (range.First < range.End)
            {
                long middle = range.First + (range.End - range.First) / 2;
                if (Precedes(RecordAt(table, middle), record)) range.First = middle + 1;
                else range.End = middle;
            }
            return range.First;
        }

        /// <summary>Those with the agent and the memory of another, which lie at the earliest place or later.</summary>
        static RecordRange RangeOf(RecordTable* table, long earliest, MemoryRecord like)
        {
            var range = new RecordRange { First = earliest, End = table->Count };
            like.Key = -Unbounded;
            range.First = PlaceOf(table, range, &like);
            like.Key = Unbounded;
            range.End = PlaceOf(table, range, &like);
            return range;
        }

        /// <summary>Replaces the rows of the line's target that have a record.</summary>
        public static void Recall(Frame* frame, Line* line)
        {
            RecordTable* table = &frame->Tick->Records;
            RowRuns runs = RunsOf(frame, line->Domain);
            double* numbers = NumbersOf(frame->Routine, line), keys = RegisterAt(frame, line->A);
            double* target = RegisterAt(frame, line->Target);
            RecordRange range = default;
            for (int run = 0, rangedAgent = -1; run < runs.Count; run++)
            {
                int agent = runs.Agents[run];
                if (agent != rangedAgent && range.End == table->Count) break;
                var sought =
                    new MemoryRecord { Agent = AgentNumber(frame, agent), Memory = (int)numbers[RecallMemory] };
                if (agent != rangedAgent) range = RangeOf(table, range.End, sought);
                rangedAgent = agent;
                for (int row = runs.Starts[run]; range.First < range.End && row < runs.Starts[run + 1]; row++)
                {
                    sought.Key = keys[row];
                    long place = PlaceOf(table, range, &sought);
                    MemoryRecord* found = place < range.End ? RecordAt(table, place) : null;
                    if (found == null || found->Key != sought.Key) continue;
                    target[row] = numbers[RecallField] == (int)Recalled.Value ? found->Value : found->Timestamp;
                }
            }
        }

        public static bool Remember(Frame* frame, Line* line)
        {
            RecordTable* table = &frame->Tick->Records;
            int* starts = frame->Domains[line->Domain].Starts;
            double* keys = RegisterAt(frame, line->A), values = RegisterAt(frame, line->B);
            double* timestamps = RegisterAt(frame, line->C);
            int memory = (int)NumbersOf(frame->Routine, line)[0];
            RecordRange range = default;
            for (int agent = 0, rangedAgent = -1; agent < AgentsInBlock(frame); agent++)
            {
                for (int row = starts[agent]; row < starts[agent + 1]; row++)
                {
                    if (!(keys[row] >= 0)) continue;
                    var record = new MemoryRecord
                    {
                        Agent = AgentNumber(frame, agent), Memory = memory, Key = WithoutNegativeZero(keys[row]),
                        Value = WithoutNegativeZero(values[row]), Timestamp = timestamps[row],
                    };
                    if (rangedAgent != agent) range = RangeOf(table, range.End, record);
                    rangedAgent = agent;
                    long place = PlaceOf(table, range, &record);
                    if (place < range.End && RecordAt(table, place)->Key == record.Key)
                    {
                        *RecordAt(table, place) = record;
                        continue;
                    }
                    if (!InsertRecord(frame, place, &record)) return false;
                    range.End++;
                }
            }
            return true;
        }
    }
}
