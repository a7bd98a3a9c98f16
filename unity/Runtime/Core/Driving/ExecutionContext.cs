using System;
using Impel.Engine;
using Impel.Loading;
using Impel.State;

namespace Impel.Driving
{
    /// <summary>
    /// One thread's frame and columns for one compiled brain, which all its agents use in turn. They grow on demand.
    /// </summary>
    internal sealed unsafe class ExecutionContext
    {
        const int FewestRows = 8, FewestStates = 128, MostRows = 1 << 26;

        /// <summary>By column: the one row of an agent's input. Those of members have buffers of their own.</summary>
        public double* Cells;
        public Column* Columns;
        /// <summary>Of each group's members.</summary>
        public readonly int[] Counts;
        public double* Results;
        /// <summary>Each event takes the room of a number, and is followed by its own.</summary>
        public double[] Events = Array.Empty<double>();
        public Report[] Reports = Array.Empty<Report>();
        public MemoryRecord[] NextRecords = Array.Empty<MemoryRecord>();
        public int EventCount, ReportCount, NextRecordCount;
        readonly CompiledBrain _compiled;
        NativeBuffer _memory;
        Frame* _frame;
        FrameRoom _room;

        public ExecutionContext(CompiledBrain compiled) =>
            (_compiled, Counts) = (compiled, new int[compiled.Groups.Length]);

        /// <summary>Makes room for the members that are counted. If it has to grow, the columns are lost.</summary>
        public void Reserve()
        {
            RoutineHeader* routine = _compiled.Routine;
            long rows = 1, combinations = 0;
            for (int group = 0; group < routine->GroupCount; group++) rows = Scalars.More(rows, Counts[group]);
            if (routine->Products.Count > 0) AllowForProducts(routine, ref rows, ref combinations);
            for (int index = 0; index < routine->Searches.Count; index++)
            {
                SearchHeader* search = Routine.SearchAt(routine, index);
                if (search->Step.Count > 0) AllowForProducts(Routine.StepOf(search), ref rows, ref combinations);
            }
            if (rows > _room.Rows || combinations > _room.Combinations) Grow(rows, combinations, FewestStates);
        }

        void AllowForProducts(RoutineHeader* routine, ref long rows, ref long combinations)
        {
            for (int used = 0; used < routine->UsedDomains.Count; used++)
            {
                int domain = Routine.UsedDomain(routine, used);
                AxisList axes = Routine.AxesOf(routine, domain);
                long count = 1;
                for (int at = 0; at < axes.Count; at++)
                    count = Scalars.Fewer(count * Counts[axes.Items[at] % routine->GroupCount], MostRows + 1);
                Storage storage = Routine.StorageOf(routine, domain);
                rows = Scalars.More(rows, storage == Storage.Registers ? count : Scalars.Fewer(count, Ir.ChunkRows));
                if (storage == Storage.Buffers) combinations = Scalars.More(combinations, count);
            }
        }

        /// <summary>Gives false if it had to grow, and must be filled and run again.</summary>
        public bool Run(AgentState state)
        {
            Job job = default;
            fixed (double* events = Events)
            fixed (Report* reports = Reports)
            fixed (MemoryRecord* records = state.Records, next = NextRecords)
            {
                job.Frame = _frame;
                job.Columns = Columns;
                job.Agents = 1;
                job.Events = new ItemList { Items = events, Count = EventCount };
                job.Reports = new ItemList { Items = reports, Count = ReportCount };
                job.Records = new ItemList { Items = records, Count = state.RecordCount };
                job.NextRecords = next;
                job.RecordRoom = NextRecords.Length;
                bool hasRun = Blocks.Run(&job);
                NextRecordCount = (int)job.NextRecordCount;
                if (hasRun) return true;
            }
            if (job.LacksStateRoom || job.LacksRows)
            {
                if (job.LacksRows) Grow(4L * _room.Rows, 0, 0);
                else Grow(0, 0, (int)Scalars.Fewer(4L * _room.States, Ir.MostStates));
                return false;
            }
            if (NextRecordCount >= 0) throw AssetFile.Damaged();
            NextRecords = new MemoryRecord[2 * Math.Max(NextRecords.Length, state.RecordCount) + FewestRows];
            return false;
        }

        /// <summary>To at least so much, and no less than it has.</summary>
        void Grow(long rows, long combinations, int states)
        {
            if (rows > MostRows || combinations > MostRows) throw OutOfMemory();
            FrameRoom room = _room;
            room.States = Math.Max(room.States, states);
            while (room.Rows < rows) room.Rows = Math.Max(2 * room.Rows, FewestRows);
            while (room.Combinations < combinations) room.Combinations = Math.Max(2 * room.Combinations, FewestRows);
            Arena measure = Arena.ArenaIn(null);
            LayOut(&measure, room);
            // Should there be too little, the next decision starts from nothing.
            _memory?.Dispose();
            _room = default;
            try
            {
                _memory = new NativeBuffer(measure.Used);
            }
            catch (OutOfMemoryException)
            {
                throw OutOfMemory();
            }
            Arena whole = Arena.ArenaIn(_memory.Start);
            LayOut(&whole, room);
            _room = room;
        }

        void LayOut(Arena* memory, FrameRoom room)
        {
            RoutineHeader* routine = _compiled.Routine;
            int inputs = Routine.InputCount(routine), rows = room.Rows;
            _frame = Frame.LayOutFrame(memory, routine, room);
            Columns = memory->Take<Column>(inputs + routine->ResultCount);
            Cells = memory->Take<double>(inputs);
            Results = memory->Take<double>(routine->ResultCount);
            for (int input = 0; input < inputs; input++)
            {
                Column column = Routine.InputDomain(routine, input) == Ir.Agent
                    ? new Column { Values = Cells + input, Length = 1 }
                    : new Column { Values = memory->Take<double>(rows), Length = rows, Step = 1 };
                if (Columns == null) continue;
                Columns[input] = column;
                new Span<double>(column.Values, (int)column.Length).Fill(_compiled.Resting[input]);
            }
            for (int result = 0; Columns != null && result < routine->ResultCount; result++)
                Columns[inputs + result] = new Column { Values = Results + result, Length = 1, Step = 1 };
        }

        ImpelException OutOfMemory() => new ImpelException(
            $"The brain \"{_compiled.Name}\" found too little memory for its members or its search. "
            + "Give it fewer members, or export it with a lower IMPEL_MAX_SEARCH_STATES.");
    }
}
