using static Impel.Engine.Frame;
using static Impel.Engine.Ir;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>Moves through the caller's columns, a block of whole agents at a time.</summary>
    internal static unsafe class Blocks
    {
        // Of a product that only loops visit, so that a block's rows can be counted in 32 bits.
        const int MostVisitedRows = 1 << 30;

        /// <summary>Gives how many of so many agents fit in the frame with their members of one group.</summary>
        static int CountMembers(Frame* frame, int group, int agents)
        {
            Column* column = &frame->Columns[group];
            long first = frame->Domains[Ir.Agent].First;
            int* starts = frame->Domains[FirstGroup + group].Starts;
            if (first + agents > column->Length) return 0;
            for (int agent = 0; agent < agents; agent++)
            {
                double count = column->Values[(first + agent) * column->Step];
                if (!(count >= 0 && count <= frame->Capacity - starts[agent])) return agent;
                starts[agent + 1] = starts[agent] + (int)count;
            }
            return agents;
        }

        /// <summary>The same for a product. A shortlist has no rows until its loop begins.</summary>
        static int CountCombinations(Frame* frame, int domain, int agents)
        {
            AxisList axes = AxesOf(frame->Routine, domain);
            int* starts = frame->Domains[domain].Starts;
            Storage storage = StorageOf(frame->Routine, domain);
            long room = storage == Storage.Buffers ? frame->BufferCapacity : frame->Capacity;
            if (storage == Storage.Nowhere) room = MostVisitedRows;
            for (int agent = 0; agent < agents; agent++)
            {
                long rows = storage == Storage.Shortlist ? 0 : 1;
                for (int at = 0; at < axes.Count; at++)
                    rows = Fewer(rows * AxisLength(frame, axes.Items[at], agent), room + 1);
                if (rows > room - starts[agent]) return agent;
                starts[agent + 1] = starts[agent] + (int)rows;
            }
            return agents;
        }

        /// <summary>
        /// Takes as many agents from the first on as fit, with all their members. Fails if none does.
        /// </summary>
        static bool NextBlock(Frame* frame, int first, int end)
        {
            BlockRows* domains = frame->Domains;
            RoutineHeader* routine = frame->Routine;
            int agents = (int)Fewer(frame->Capacity, end - first);
            domains[Ir.Agent].First = first;
            for (int used = 0; used < routine->UsedDomains.Count; used++)
            {
                int domain = UsedDomain(routine, used);
                agents = domain < FirstProduct(routine)
                    ? CountMembers(frame, domain - FirstGroup, agents)
                    : CountCombinations(frame, domain, agents);
            }
            domains[Ir.Agent].Count = domains[Shared].Count = agents;
            for (int used = 0; used < routine->UsedDomains.Count; used++)
            {
                BlockRows* rows = &domains[UsedDomain(routine, used)];
                rows->First += rows->Count;
                rows->Count = rows->Starts[agents];
                domains[Shared].Count = (int)More(domains[Shared].Count, Fewer(rows->Count, frame->Capacity));
            }
            return agents > 0;
        }

        static bool RunAgents(Frame* frame, int first, int end)
        {
            for (; first < end; first += AgentsInBlock(frame))
            {
                if (!NextBlock(frame, first, end) || !Tick.TickBlock(frame)) return false;
            }
            return true;
        }

        /// <summary>
        /// Fails if a column is too short, if one agent has more rows than the frame, if a list is out of order or
        /// names what the routine lacks, or if records or states find no room. It changes none of what it is given to
        /// read.
        /// </summary>
        public static bool Run(Job* job)
        {
            Frame* frame = job->Frame;
            frame->Columns = job->Columns;
            frame->Tick->Job = job;
            job->NextRecordCount = 0;
            job->LacksStateRoom = job->LacksRows = false;
            for (int used = 0; used < frame->Routine->UsedDomains.Count; used++)
            {
                BlockRows* rows = &frame->Domains[UsedDomain(frame->Routine, used)];
                rows->First = rows->Count = 0;
            }
            return RunAgents(frame, 0, job->Agents);
        }
    }
}
