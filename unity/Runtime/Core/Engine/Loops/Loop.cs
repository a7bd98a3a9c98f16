using System.Runtime.CompilerServices;
using static Impel.Engine.Frame;
using static Impel.Engine.Ir;
using static Impel.Engine.Platform;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>Rows that differ only along the inner axis. Axes count by their place in the loop's product.</summary>
    internal unsafe struct Run
    {
        public int Agent, Inner;
        public fixed int Members[MostAxes], Lengths[MostAxes];
    }

    /// <summary>One agent's rows of a gate. A row that fails stands for all that differ after the last slot.</summary>
    internal unsafe struct Gate
    {
        /// <summary>It holds where a value is no less than the least.</summary>
        public double* Values, Least;
        public uint Slots;
        public int LastSlot;
    }

    /// <summary>The rows of a register or a buffer, as a loop sees them.</summary>
    internal unsafe struct LoopView
    {
        public double* Values;
        public int* Starts;
        public int Domain;
        public uint Slots;
    }

    /// <summary>Where a run's first row falls among its agent's rows of a view, and the rows to the next.</summary>
    internal struct Place
    {
        public uint Row, Step;
    }

    /// <summary>A loop visits a product's rows a chunk at a time, so that no register need hold them all.</summary>
    internal unsafe struct Loop
    {
        const int MostRuns = 128;
        const double Holds = 0.5;
        // A guess at the share of runs whose ceiling reaches the best score so far.
        const double SharePastCeiling = 0.5;

        /// <summary>Its Loop and its Repeat.</summary>
        Line* _first, _last;
        AxisList _axes;
        /// <summary>The first row that no chunk has had, unless its agent is done.</summary>
        Run _next;
        bool _isAgentDone;
        Gate* _gates;
        /// <summary>Holds, for a gate to point at.</summary>
        double _holds;
        /// <summary>A gate is known to hold if its slots all come before the first that has changed.</summary>
        int _gateCount, _firstChanged;
        /// <summary>The chunk's.</summary>
        public Run* Runs;
        public int* Starts, Agents;
        /// <summary>A heap for each agent, at its rows of the shortlist.</summary>
        public HeapEntry* Shortlist;

        static bool HasLoops(RoutineHeader* routine) => routine->Products.Count > 0;

        public static LoopView ViewOf(Frame* frame, double* numbers)
        {
            var table = (View*)numbers;
            return new LoopView
            {
                Values = HolderAt(frame, table->Holder, table->Domain), Domain = (int)table->Domain,
                Starts = frame->Domains[(int)table->Domain].Starts, Slots = (uint)table->Slots,
            };
        }

        [MethodImpl(Inlined)]
        public static Place PlaceIn(Run* of, uint slots)
        {
            uint row = 0, step = 0;
            for (; slots != 0; slots >>= SlotBits)
            {
                int slot = FirstSlot(slots);
                row = row * (uint)of->Lengths[slot] + (uint)of->Members[slot];
                step = step * (uint)of->Lengths[slot] + (slot == of->Inner ? 1U : 0U);
            }
            return new Place { Row = row, Step = step };
        }

        /// <summary>In a heap that gives the worst first, a later position must come sooner.</summary>
        [MethodImpl(Inlined)]
        public static ulong OrderOf(uint position) => uint.MaxValue - position;

        /// <summary>Gives null while the arena only measures, or if the routine needs none.</summary>
        public static Loop* LayOutLoop(Arena* memory, RoutineHeader* routine, int rows)
        {
            if (!HasLoops(routine)) return null;
            Loop* own = memory->Take<Loop>(1);
            var made = new Loop
            {
                _gates = memory->Take<Gate>(MostGates), Runs = memory->Take<Run>(MostRuns),
                Starts = memory->Take<int>(MostRuns + 1), Agents = memory->Take<int>(MostRuns),
                Shortlist = memory->Take<HeapEntry>(rows), _holds = Holds,
            };
            if (own != null) *own = made;
            return own;
        }

        static LoopHeader* HeaderOf(Frame* frame) => (LoopHeader*)NumbersOf(frame->Routine, frame->Loop->_first);

        static LoopView GateAt(Frame* frame, int index) =>
            ViewOf(frame, NumbersOf(frame->Routine, frame->Loop->_first + 1 + index));

        static bool IsCeiling(Frame* frame, int index) =>
            HeaderOf(frame)->HasCeiling != 0 && index + 1 == (int)HeaderOf(frame)->GateCount;

        /// <summary>What a row must reach to be kept, which rises as the loop runs.</summary>
        static double* ScoreToBeat(Frame* frame, int agent)
        {
            Line* sink = frame->Loop->_last - 1;
            LoopView kept = ViewOf(frame, NumbersOf(frame->Routine, sink));
            if ((Op)sink->Op == Op.KeepGreatest) return kept.Values + agent;
            bool hasRows = kept.Starts[agent] < kept.Starts[agent + 1];
            return hasRows ? &frame->Loop->Shortlist[kept.Starts[agent]].Cost : &frame->Loop->_holds;
        }

        static bool HasSlot(uint slots, int slot)
        {
            while (slots != 0 && FirstSlot(slots) != slot) slots >>= SlotBits;
            return slots != 0;
        }

        static double ShareThatHolds(LoopView of, int agent)
        {
            int count = 0;
            for (int row = of.Starts[agent]; row < of.Starts[agent + 1]; row++)
                count += OneIf(of.Values[row] >= Holds);
            return (double)count / (of.Starts[agent + 1] - of.Starts[agent]);
        }

        /// <summary>
        /// Long runs are cheaper, but a gate can pass over only whole runs. No result depends on the choice. Gives -1
        /// if some gate fails everywhere.
        /// </summary>
        static int CheapestInnerAxis(Frame* frame, Run* of)
        {
            LoopHeader* header = HeaderOf(frame);
            int count = frame->Loop->_axes.Count, inner = count - 1;
            double* costs = stackalloc double[MostAxes];
            for (int slot = 0; slot < count; slot++) costs[slot] = 1 + header->RunCost / of->Lengths[slot];
            for (int index = 0; index < (int)header->GateCount; index++)
            {
                LoopView truths = GateAt(frame, index);
                double share = IsCeiling(frame, index) ? SharePastCeiling : ShareThatHolds(truths, of->Agent);
                if (share == 0) return -1;
                for (int slot = 0; slot < count; slot++) costs[slot] *= HasSlot(truths.Slots, slot) ? 1 : share;
            }
            for (int slot = count - 2; slot >= 0 && slot >= (int)header->FirstInner; slot--)
            {
                if (costs[slot] < costs[inner]) inner = slot;
            }
            return inner;
        }

        /// <summary>Tells whether the agent has any row to visit.</summary>
        static bool EnterAgent(Frame* frame, int agent)
        {
            Loop* own = frame->Loop;
            Run* next = &own->_next;
            next->Agent = agent;
            if (RowsOfAgent(frame, (int)HeaderOf(frame)->Product, agent) == 0) return false;
            for (int slot = 0; slot < own->_axes.Count; slot++)
            {
                next->Members[slot] = 0;
                next->Lengths[slot] = AxisLength(frame, own->_axes.Items[slot], agent);
            }
            next->Inner = CheapestInnerAxis(frame, next);
            own->_gateCount = own->_firstChanged = 0;
            for (int index = 0; next->Inner >= 0 && index < (int)HeaderOf(frame)->GateCount; index++)
            {
                LoopView truths = GateAt(frame, index);
                var made = new Gate { Values = truths.Values + truths.Starts[agent], Slots = truths.Slots };
                if (made.Slots == 0 || HasSlot(made.Slots, next->Inner)) continue;
                made.Least = IsCeiling(frame, index) ? ScoreToBeat(frame, agent) : &own->_holds;
                made.LastSlot = own->_axes.Count - 1;
                while (!HasSlot(made.Slots, made.LastSlot)) made.LastSlot--;
                own->_gates[own->_gateCount++] = made;
            }
            return next->Inner >= 0;
        }

        /// <summary>To the first run that differs from this one at the slot or before it.</summary>
        static void PassOver(Loop* own, int slot)
        {
            Run* next = &own->_next;
            next->Members[next->Inner] = 0;
            for (int later = slot + 1; later < own->_axes.Count; later++) next->Members[later] = 0;
            for (; slot >= 0; slot--)
            {
                own->_firstChanged = (int)Fewer(own->_firstChanged, slot);
                if (slot != next->Inner && ++next->Members[slot] < next->Lengths[slot]) return;
                next->Members[slot] = 0;
            }
            own->_isAgentDone = true;
        }

        /// <summary>Moves on to a run for which the gates hold, and tells whether there is one.</summary>
        static bool FindRun(Frame* frame)
        {
            Loop* own = frame->Loop;
            for (int passed = 0; own->_isAgentDone || passed < own->_gateCount;)
            {
                Gate* next = &own->_gates[passed];
                if (own->_isAgentDone)
                {
                    if (own->_next.Agent + 1 == AgentsInBlock(frame)) return false;
                    own->_isAgentDone = !EnterAgent(frame, own->_next.Agent + 1);
                    passed = 0;
                }
                else if (next->LastSlot < own->_firstChanged
                    || next->Values[PlaceIn(&own->_next, next->Slots).Row] >= *next->Least)
                {
                    passed++;
                }
                else
                {
                    PassOver(own, next->LastSlot);
                    passed = 0;
                }
            }
            own->_firstChanged = own->_axes.Count;
            return true;
        }

        /// <summary>No longer than the shared rows, which its lines read. Gives its count of rows.</summary>
        static int NextChunk(Frame* frame)
        {
            Loop* own = frame->Loop;
            int count = 0, rows = 0, room = (int)Fewer(ChunkRows, frame->Domains[Shared].Count);
            for (Run* next = &own->_next; count < MostRuns && FindRun(frame); count++)
            {
                int length = (int)Fewer(next->Lengths[next->Inner] - next->Members[next->Inner], room);
                if (length > room - rows) break;
                own->Runs[count] = *next;
                own->Agents[count] = next->Agent;
                own->Starts[count + 1] = rows += length;
                next->Members[next->Inner] += length;
                if (next->Members[next->Inner] == next->Lengths[next->Inner]) PassOver(own, own->_axes.Count - 1);
            }
            frame->Chunk = new RowRuns { Count = count, Starts = own->Starts, Agents = own->Agents };
            SetRowCount(frame, ChunkDomain(frame->Routine), rows);
            return rows;
        }

        static void Fill(Frame* frame, double holder, double domain, double value)
        {
            double* rows = HolderAt(frame, holder, domain);
            for (int row = 0, count = frame->Domains[(int)domain].Count; row < count; row++) rows[row] = value;
        }

        /// <summary>Gives each agent as many rows as its top can have, which all start with a score of 0.</summary>
        static bool OpenShortlist(Frame* frame, Line* line, int domain)
        {
            double* tops = RegisterAt(frame, line->B);
            BlockRows* rows = &frame->Domains[domain];
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
            {
                int options = RowsOfAgent(frame, (int)HeaderOf(frame)->Product, agent);
                long end = rows->Starts[agent] + Fewer(More(ToInteger(tops[agent]), 0), options);
                if (end > frame->Capacity) return false;
                SetRowCount(frame, domain, rows->Starts[agent + 1] = (int)end);
            }
            for (int row = 0; row < rows->Count; row++) frame->Loop->Shortlist[row] = default;
            return true;
        }

        static void CloseShortlist(Frame* frame, Ranking* table)
        {
            int* starts = frame->Domains[(int)table->Domain].Starts;
            double* scores = RegisterAt(frame, (uint)table->Holder);
            double* positions = RegisterAt(frame, (uint)table->Positions);
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
            {
                int first = starts[agent];
                var best = new Heap { Entries = frame->Loop->Shortlist + first, Size = starts[agent + 1] - first };
                for (; best.Size > 0; best.PopItem())
                {
                    long row = first + best.Size - 1;
                    scores[row] = best.Entries->Cost;
                    positions[row] = scores[row] > 0 ? OrderOf((uint)best.Entries->Order) : -1.0;
                }
            }
        }

        static bool OpenSink(Frame* frame, Line* line)
        {
            var table = (Ranking*)NumbersOf(frame->Routine, line);
            if ((Op)line->Op == Op.AddUp) Fill(frame, table->Holder, table->Domain, 0);
            if ((Op)line->Op == Op.KeepGreatest)
            {
                Fill(frame, table->Holder, table->Domain, Nothing);
                Fill(frame, table->Positions, table->Domain, -1);
            }
            return (Op)line->Op != Op.Shortlist || OpenShortlist(frame, line, (int)table->Domain);
        }

        static void CloseSink(Frame* frame, Line* line)
        {
            double* numbers = NumbersOf(frame->Routine, line);
            if ((Op)line->Op == Op.Shortlist) CloseShortlist(frame, (Ranking*)numbers);
            if ((Op)line->Op != Op.AddUp) return;
            LoopView sums = ViewOf(frame, numbers);
            for (int row = 0; row < frame->Domains[sums.Domain].Count; row++)
                sums.Values[row] = Saturated(sums.Values[row]);
        }

        /// <summary>Like RepeatLoop, but null if a shortlist finds no room.</summary>
        public static Line* BeginLoop(Frame* frame, Line* line)
        {
            Loop* own = frame->Loop;
            own->_first = line;
            own->_axes = AxesOf(frame->Routine, (int)HeaderOf(frame)->Product);
            own->_next.Agent = -1;
            own->_isAgentDone = true;
            for (own->_last = line; (Op)own->_last->Op != Op.Repeat; own->_last++)
            {
                if (OpenSink(frame, own->_last)) continue;
                frame->Tick->Job->LacksRows = true;
                return null;
            }
            return RepeatLoop(frame);
        }

        /// <summary>Takes the next chunk, and gives the line after which the code goes on.</summary>
        public static Line* RepeatLoop(Frame* frame)
        {
            Loop* own = frame->Loop;
            if (NextChunk(frame) > 0) return own->_first + (int)HeaderOf(frame)->GateCount;
            for (Line* line = own->_first; line < own->_last; line++) CloseSink(frame, line);
            return own->_last;
        }
    }
}
