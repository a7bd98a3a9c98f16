using static Impel.Engine.Frame;
using static Impel.Engine.Platform;
using static Impel.Engine.Routine;

namespace Impel.Engine
{
    /// <summary>
    /// A block's tick: the clock, the events, the reports, and then the routine. It never writes to the caller's
    /// inputs. A column that it changes is first copied, for the block's agents alone.
    /// </summary>
    internal unsafe struct Tick
    {
        public Job* Job;
        /// <summary>The block's agents among the job's.</summary>
        public int First, Agents;
        /// <summary>For each input, its copy or null.</summary>
        public double** Changed;
        public int* ChangedInputs;
        public int ChangedCount, MostChanged;
        public double* Copies;
        public RecordTable Records;
        public Frame** HandlerFrames;

        /// <summary>Gives null while the arena only measures.</summary>
        public static Tick* LayOutTick(Arena* memory, RoutineHeader* routine, int rows)
        {
            Tick* own = memory->Take<Tick>(1);
            var made = new Tick { MostChanged = routine->Tick.ChangedCount };
            made.Changed = (double**)memory->TakePointers(InputCount(routine));
            made.ChangedInputs = memory->Take<int>(made.MostChanged);
            made.Copies = memory->Take<double>((long)rows * made.MostChanged);
            made.HandlerFrames = (Frame**)memory->TakePointers(routine->Tick.Handlers.Count);
            for (int index = 0; index < routine->Tick.Handlers.Count; index++)
            {
                var room = new FrameRoom { Rows = 1 };
                Frame* frame = LayOutWithoutTick(memory, &HandlerAt(routine, index)->Routine, room);
                if (frame == null) continue;
                frame->Tick = own;
                frame->Domains[Ir.Shared].Count = frame->Domains[Ir.Agent].Count = 1;
                made.HandlerFrames[index] = frame;
            }
            if (own != null) *own = made;
            return own;
        }

        /// <summary>The copy of an input, with a row for each agent of the frame, or null if it is too short.</summary>
        public static double* ChangedRows(Frame* frame, int input)
        {
            Tick* own = frame->Tick;
            if (own->Changed[input] == null)
            {
                Column* column = &frame->Columns[input];
                if (own->ChangedCount == own->MostChanged || own->First + own->Agents > column->Length) return null;
                double* values = column->Values + own->First * column->Step;
                double* copy = own->Changed[input] = own->Copies + (long)own->ChangedCount * own->Agents;
                for (int agent = 0; agent < own->Agents; agent++) copy[agent] = values[agent * column->Step];
                own->ChangedInputs[own->ChangedCount++] = input;
            }
            return own->Changed[input] + (frame->Domains[Ir.Agent].First - own->First);
        }

        /// <summary>Gives an input a value for each agent of the frame.</summary>
        public static bool Assign(Frame* frame, int input, double* values)
        {
            double* rows = ChangedRows(frame, input);
            for (int agent = 0; rows != null && agent < AgentsInBlock(frame); agent++)
                rows[agent] = WithoutNegativeZero(values[agent]);
            return rows != null;
        }

        /// <summary>What the job's lists call an agent of the frame.</summary>
        public static int AgentNumber(Frame* frame, int agent) => frame->Domains[Ir.Agent].First + agent;

        static long ItemsBefore(ItemList list, long size, long agent)
        {
            long low = 0, high = list.Count;
            while (low < high)
            {
                long middle = low + (high - low) / 2;
                if (*(int*)((byte*)list.Items + middle * size) < agent) low = middle + 1;
                else high = middle;
            }
            return low;
        }

        /// <summary>The part of a list that is for the block's agents. Each item opens with its agent.</summary>
        public static ItemList BlockItems(Frame* frame, ItemList list, long size)
        {
            if (list.Count <= 0) return list;
            long first = ItemsBefore(list, size, AgentNumber(frame, 0));
            long end = ItemsBefore(list, size, AgentNumber(frame, AgentsInBlock(frame)));
            return new ItemList { Items = (byte*)list.Items + first * size, Count = end - first };
        }

        public static bool TickBlock(Frame* frame)
        {
            Tick* own = frame->Tick;
            Job* job = own->Job;
            while (own->ChangedCount > 0) own->Changed[own->ChangedInputs[--own->ChangedCount]] = null;
            own->First = frame->Domains[Ir.Agent].First;
            own->Agents = AgentsInBlock(frame);
            own->Records = TargetMemory.EmptyTable(job);
            bool hasRun = (frame->Routine->Tick.TimeColumn < 0 || Clock.AdvanceClock(frame))
                && (job->Events.Count <= 0 || Events.HandleEvents(frame))
                && (job->Reports.Count <= 0 || Events.TakeReports(frame)) && Interpreter.RunBlock(frame);
            if (hasRun && own->Records.Count > 0) job->NextRecordCount += TargetMemory.CloseTable(&own->Records);
            return hasRun;
        }
    }
}
