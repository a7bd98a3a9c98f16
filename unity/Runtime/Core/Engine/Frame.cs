using System.Runtime.CompilerServices;
using static Impel.Engine.Arena;
using static Impel.Engine.Ir;
using static Impel.Engine.Platform;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>One domain's part of the block.</summary>
    internal unsafe struct BlockRows
    {
        /// <summary>In the whole column.</summary>
        public int First;
        public int Count;
        /// <summary>Of each agent's rows in the block, and the end of the last.</summary>
        public int* Starts;
    }

    /// <summary>A domain's rows in runs that each belong to one agent, who in a chunk has any number.</summary>
    internal unsafe struct RowRuns
    {
        public int Count;
        public int* Starts, Agents;
    }

    /// <summary>What a frame is made for: a register's rows, a buffer's, and a search's states.</summary>
    internal struct FrameRoom
    {
        public int Rows, Combinations, States;
    }

    /// <summary>A block of whole agents: a register for each live value, with a row for each agent or member.</summary>
    internal unsafe struct Frame
    {
        // Some instructions work in these, which follow the routine's own.
        const int SpareRegisters = 3;

        public RoutineHeader* Routine;
        public Column* Columns;
        public int Capacity, BufferCapacity;
        public long Width, BufferWidth;
        /// <summary>A buffer is a longer register, for a product that a wider one reads.</summary>
        public double* Registers, Buffers;
        public BlockRows* Domains;
        /// <summary>For each domain, where its rows end in the first register.</summary>
        public byte** Ends;
        public RowRuns Chunk;
        public Loop* Loop;
        /// <summary>For whichever draw or defuzzifier is running.</summary>
        public void* Scratch;
        public Searcher* Searchers;
        /// <summary>A handler's frame has the brain's.</summary>
        public Tick* Tick;

        /// <summary>Whole cache lines, so that the last vector may run past the last row.</summary>
        public static long RegisterWidth(int rows)
        {
            const long line = CacheLine / sizeof(double);
            return (rows + line - 1) / line * line;
        }

        static long ScratchSize(RoutineHeader* routine, int rows)
        {
            long size = 0;
            for (Line* line = LinesOf(routine), end = line + routine->Lines.Count; line < end; line++)
            {
                if ((Op)line->Op == Op.Draw) size = More(size, (long)Draws.DrawScratchSize(routine, line, rows));
                if ((Op)line->Op == Op.Defuzzify)
                    size = More(size, (long)Defuzzifiers.DefuzzifyScratchSize(routine, line));
            }
            return size;
        }

        static BlockRows* LayOutDomains(Arena* memory, RoutineHeader* routine, int rows)
        {
            BlockRows* domains = memory->Take<BlockRows>(ChunkDomain(routine) + 1);
            int* noRows = memory->Take<int>(rows + 1L);
            for (int domain = 0; domains != null && domain < DomainCount(routine); domain++)
                domains[domain].Starts = noRows;
            for (int used = -1; used < routine->UsedDomains.Count; used++)
            {
                int* starts = memory->Take<int>(rows + 1L);
                if (domains != null) domains[used < 0 ? Ir.Agent : UsedDomain(routine, used)].Starts = starts;
            }
            // An agent is its own one row, so that what walks over members serves for it too.
            for (int agent = 0; domains != null && agent <= rows; agent++) domains[Ir.Agent].Starts[agent] = agent;
            return domains;
        }

        /// <summary>Gives null while the arena only measures.</summary>
        public static Frame* LayOutWithoutTick(Arena* memory, RoutineHeader* routine, FrameRoom room)
        {
            int rows = room.Rows;
            Frame* frame = memory->Take<Frame>(1);
            var made = new Frame { Routine = routine, Capacity = rows, Width = RegisterWidth(rows) };
            made.Registers = memory->Take<double>((routine->RegisterCount + SpareRegisters) * made.Width);
            (made.BufferCapacity, made.BufferWidth) = (room.Combinations, RegisterWidth(room.Combinations));
            made.Buffers = memory->Take<double>(routine->BufferCount * made.BufferWidth);
            made.Loop = Engine.Loop.LayOutLoop(memory, routine, rows);
            made.Domains = LayOutDomains(memory, routine, rows);
            made.Ends = (byte**)memory->TakePointers(ChunkDomain(routine) + 1);
            made.Scratch = memory->ArenaTake((ulong)ScratchSize(routine, rows));
            made.Searchers = Searcher.LayOutSearchers(memory, routine, room);
            if (frame != null) *frame = made;
            return frame;
        }

        public static Frame* LayOutFrame(Arena* memory, RoutineHeader* routine, FrameRoom room)
        {
            Frame* frame = LayOutWithoutTick(memory, routine, room);
            Tick* own = Engine.Tick.LayOutTick(memory, routine, room.Rows);
            if (frame != null) frame->Tick = own;
            return frame;
        }

        [MethodImpl(Inlined)]
        public static double* RegisterAt(Frame* frame, uint index) => frame->Registers + index * frame->Width;

        [MethodImpl(Inlined)]
        public static double* SpareRegister(Frame* frame, int index) =>
            RegisterAt(frame, (uint)(frame->Routine->RegisterCount + index));

        [MethodImpl(Inlined)]
        public static int AgentsInBlock(Frame* frame) => frame->Domains[Ir.Agent].Count;

        [MethodImpl(Inlined)]
        public static int RowsOfAgent(Frame* frame, int domain, int agent) =>
            frame->Domains[domain].Starts[agent + 1] - frame->Domains[domain].Starts[agent];

        public static int AxisLength(Frame* frame, int axis, int agent) =>
            RowsOfAgent(frame, FirstGroup + axis % frame->Routine->GroupCount, agent);

        [MethodImpl(Inlined)]
        public static RowRuns RunsOf(Frame* frame, uint domain) => domain == ChunkDomain(frame->Routine)
            ? frame->Chunk
            : new RowRuns
            {
                Count = AgentsInBlock(frame), Starts = frame->Domains[domain].Starts,
                Agents = frame->Domains[Ir.Agent].Starts,
            };

        /// <summary>The register or the buffer that holds a domain's rows.</summary>
        public static double* HolderAt(Frame* frame, double holder, double domain) =>
            StorageOf(frame->Routine, (int)domain) == Storage.Buffers
                ? frame->Buffers + (uint)holder * frame->BufferWidth
                : RegisterAt(frame, (uint)holder);

        /// <summary>For a domain whose rows change while a block runs.</summary>
        public static void SetRowCount(Frame* frame, int domain, int count)
        {
            frame->Domains[domain].Count = count;
            frame->Ends[domain] = (byte*)(frame->Registers + count);
        }

        /// <summary>Of a line that lists its operands apart. There are line->B.</summary>
        [MethodImpl(Inlined)]
        public static double* ListedOperand(Frame* frame, Line* line, uint index) =>
            RegisterAt(frame, ListsOf(frame->Routine)[line->A + index]);
    }
}
