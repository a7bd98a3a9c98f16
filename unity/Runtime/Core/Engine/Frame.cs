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

    /// <summary>A block of whole agents: a register for each live value, with a row for each agent or member.</summary>
    internal unsafe struct Frame
    {
        // Some instructions work in these, which follow the routine's own.
        const int SpareRegisters = 3;

        public RoutineHeader* Routine;
        public Column* Columns;
        public int Capacity;
        public long Width;
        public double* Registers;
        public BlockRows* Domains;
        /// <summary>For each domain, where its rows end in the first register.</summary>
        public byte** Ends;
        /// <summary>For whichever draw, defuzzifier or instruction between products is running.</summary>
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
            long size = routine->UsedDomains.Count > 0 ? (long)Products.ProductsScratchSize(rows) : 0;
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
            BlockRows* domains = memory->Take<BlockRows>(DomainCount(routine));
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

        /// <summary>Gives null while the arena only measures. A search has room for so many states.</summary>
        public static Frame* LayOutWithoutTick(Arena* memory, RoutineHeader* routine, int rows, int states)
        {
            Frame* frame = memory->Take<Frame>(1);
            var made = new Frame { Routine = routine, Capacity = rows, Width = RegisterWidth(rows) };
            made.Registers = memory->Take<double>((routine->RegisterCount + SpareRegisters) * made.Width);
            made.Domains = LayOutDomains(memory, routine, rows);
            made.Ends = (byte**)memory->TakePointers(DomainCount(routine));
            made.Scratch = memory->ArenaTake((ulong)ScratchSize(routine, rows));
            made.Searchers = Searcher.LayOutSearchers(memory, routine, rows, states);
            if (frame != null) *frame = made;
            return frame;
        }

        public static Frame* LayOutFrame(Arena* memory, RoutineHeader* routine, int rows, int states)
        {
            Frame* frame = LayOutWithoutTick(memory, routine, rows, states);
            Tick* own = Engine.Tick.LayOutTick(memory, routine, rows);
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

        /// <summary>Of a line that lists its operands apart. There are line->B.</summary>
        [MethodImpl(Inlined)]
        public static double* ListedOperand(Frame* frame, Line* line, uint index) =>
            RegisterAt(frame, ListsOf(frame->Routine)[line->A + index]);
    }
}
