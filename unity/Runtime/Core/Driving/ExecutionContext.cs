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
        int _rows, _states;

        public ExecutionContext(CompiledBrain compiled) =>
            (_compiled, Counts) = (compiled, new int[compiled.Groups.Length]);

        /// <summary>Makes room for the members that are counted. If it has to grow, the columns are lost.</summary>
        public void Reserve()
        {
            int[] counts = Counts;
            RoutineHeader* routine = _compiled.Routine;
            long rows = 1;
            for (int group = 0; group < routine->GroupCount; group++) rows = Scalars.More(rows, counts[group]);
            for (int domain = Routine.FirstProduct(routine); domain < Routine.DomainCount(routine); domain++)
            {
                AxisList axes = Routine.AxesOf(routine, domain);
                long product = 1;
                for (int at = 0; at < axes.Count; at++)
                    product = Scalars.Fewer(product * counts[axes.Items[at] % routine->GroupCount], MostRows + 1);
                rows = Scalars.More(rows, product);
            }
            if (rows <= _rows) return;
            if (rows > MostRows) throw OutOfMemory();
            int room = FewestRows;
            while (room < rows) room *= 2;
            Grow(room, Math.Max(_states, FewestStates));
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
            if (job.LacksStateRoom)
            {
                Grow(_rows, (int)Scalars.Fewer(4L * _states, Ir.MostStates));
                return false;
            }
            if (NextRecordCount >= 0) throw AssetFile.Damaged();
            NextRecords = new MemoryRecord[2 * Math.Max(NextRecords.Length, state.RecordCount) + FewestRows];
            return false;
        }

        void Grow(int rows, int states)
        {
            Arena measure = Arena.ArenaIn(null);
            LayOut(&measure, rows, states);
            // Should there be too little, the next decision starts from nothing.
            _memory?.Dispose();
            _rows = _states = 0;
            try
            {
                _memory = new NativeBuffer(measure.Used);
            }
            catch (OutOfMemoryException)
            {
                throw OutOfMemory();
            }
            Arena whole = Arena.ArenaIn(_memory.Start);
            LayOut(&whole, rows, states);
            (_rows, _states) = (rows, states);
        }

        void LayOut(Arena* memory, int rows, int states)
        {
            RoutineHeader* routine = _compiled.Routine;
            int inputs = Routine.InputCount(routine);
            _frame = Frame.LayOutFrame(memory, routine, rows, states);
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
