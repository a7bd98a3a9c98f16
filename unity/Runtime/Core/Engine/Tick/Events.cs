using static Impel.Engine.Frame;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;
using static Impel.Engine.Tick;

namespace Impel.Engine
{
    /// <summary>What has happened to the block's agents since their last decision.</summary>
    internal static unsafe class Events
    {
        /// <summary>A handler runs for one agent at a time, since each event reads what the last one wrote.</summary>
        static bool Handle(Frame* frame, Event* given, double position)
        {
            long agent = given->Agent - AgentNumber(frame, 0);
            if (!IsWithin(agent, 0, AgentsInBlock(frame))) return false;
            if (!IsWithin(given->Handler, 0, frame->Routine->Tick.Handlers.Count)) return false;
            HandlerHeader* handler = HandlerAt(frame->Routine, given->Handler);
            var numbers = (double*)(given + 1);
            Frame* own = frame->Tick->HandlerFrames[given->Handler];
            own->Columns = frame->Columns;
            own->Domains[Ir.Agent].First = frame->Tick->First + (int)agent;
            for (int at = 0; at < handler->Columns.Count; at++)
            {
                if (!Assign(own, Items<int>(&handler->Columns)[at], &numbers[at])) return false;
            }
            int counter = frame->Routine->Tick.EventColumn;
            return (counter < 0 || Assign(own, counter, &position)) && Interpreter.RunBlock(own);
        }

        public static bool HandleEvents(Frame* frame)
        {
            long size = sizeof(Event) + (long)frame->Routine->Tick.EventWidth * sizeof(double);
            ItemList list = BlockItems(frame, frame->Tick->Job->Events, size);
            long agent = AgentNumber(frame, 0);
            for (long index = 0, agentsFirst = 0; index < list.Count; index++)
            {
                var given = (Event*)((byte*)list.Items + index * size);
                if (given->Agent > agent) agentsFirst = index;
                if (given->Agent < agent || !Handle(frame, given, index - agentsFirst)) return false;
                agent = given->Agent;
            }
            return true;
        }

        static bool SetCell(Frame* frame, int input, long agent, double value)
        {
            double* rows = ChangedRows(frame, input);
            if (rows != null) rows[agent] = value;
            return rows != null;
        }

        static bool TakeReport(Frame* frame, Report* report)
        {
            TickHeader* header = &frame->Routine->Tick;
            long agent = report->Agent - AgentNumber(frame, 0);
            if (!IsWithin(agent, 0, AgentsInBlock(frame))) return false;
            if (!IsWithin(report->Action, 0, header->ReportColumns.Count)) return false;
            for (int index = 0; index < header->Reported.Count; index++)
            {
                Reported* layer = Items<Reported>(&header->Reported) + index;
                double* actions = Columns.InputRows(frame, layer->ActionColumn, Ir.Agent, out long step);
                if (actions == null) return false;
                if (actions[agent * step] == report->Action && !SetCell(frame, layer->Column, agent, 1)) return false;
            }
            int column = Items<int>(&header->ReportColumns)[report->Action];
            return column < 0 || SetCell(frame, column, agent, report->Status);
        }

        public static bool TakeReports(Frame* frame)
        {
            ItemList list = BlockItems(frame, frame->Tick->Job->Reports, sizeof(Report));
            for (long index = 0; index < list.Count; index++)
            {
                if (!TakeReport(frame, (Report*)list.Items + index)) return false;
            }
            return true;
        }
    }
}
