using static Impel.Engine.Frame;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>The instructions between agents and their members.</summary>
    internal static unsafe class Groups
    {
        static int OperandDomain(Frame* frame, Line* line) => (int)NumbersOf(frame->Routine, line)[0];

        public static void Broadcast(Frame* frame, Line* line)
        {
            int* starts = frame->Domains[line->Domain].Starts;
            double* values = RegisterAt(frame, line->A), target = RegisterAt(frame, line->Target);
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
            {
                for (int row = starts[agent]; row < starts[agent + 1]; row++) target[row] = values[agent];
            }
        }

        static void Sum(int agents, int* starts, double* target, double* values)
        {
            for (int agent = 0; agent < agents; agent++)
            {
                double total = 0;
                for (int row = starts[agent]; row < starts[agent + 1]; row++) total += values[row];
                target[agent] = Saturated(total);
            }
        }

        static void Greatest(int agents, int* starts, double* target, double* values, bool givesPosition)
        {
            for (int agent = 0; agent < agents; agent++)
            {
                double best = Ir.Nothing;
                int position = -1;
                for (int row = starts[agent], end = starts[agent + 1]; row < end; row++)
                {
                    if (values[row] > best) (best, position) = (values[row], row - starts[agent]);
                }
                target[agent] = givesPosition ? position : best;
            }
        }

        /// <summary>A Sum, a Greatest or its position.</summary>
        public static void Reduce(Frame* frame, Line* line)
        {
            int* starts = frame->Domains[OperandDomain(frame, line)].Starts;
            double* values = RegisterAt(frame, line->A), target = RegisterAt(frame, line->Target);
            if ((Op)line->Op == Op.Sum) Sum(AgentsInBlock(frame), starts, target, values);
            else Greatest(AgentsInBlock(frame), starts, target, values, (Op)line->Op == Op.PositionOfGreatest);
        }

        /// <summary>Each row takes the value at its position among its agent's rows of the domain, or 0.</summary>
        public static void Gather(Frame* frame, Line* line, double* values, int domain, double* positions)
        {
            RowRuns runs = RunsOf(frame, line->Domain);
            int* members = frame->Domains[domain].Starts;
            double* target = RegisterAt(frame, line->Target);
            for (int run = 0; run < runs.Count; run++)
            {
                int first = members[runs.Agents[run]], count = members[runs.Agents[run] + 1] - first;
                for (int row = runs.Starts[run]; row < runs.Starts[run + 1]; row++)
                {
                    bool isThere = positions[row] >= 0 && positions[row] < count;
                    target[row] = isThere ? values[first + (int)positions[row]] : 0;
                }
            }
        }

        /// <summary>An Index.</summary>
        public static void NumberRows(Frame* frame, Line* line)
        {
            int* starts = frame->Domains[line->Domain].Starts;
            double* target = RegisterAt(frame, line->Target);
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
            {
                for (int row = starts[agent]; row < starts[agent + 1]; row++) target[row] = row - starts[agent];
            }
        }

        public static void Find(Frame* frame, Line* line)
        {
            RowRuns runs = RunsOf(frame, line->Domain);
            int* members = frame->Domains[OperandDomain(frame, line)].Starts;
            double* keys = RegisterAt(frame, line->A), sought = RegisterAt(frame, line->B);
            double* target = RegisterAt(frame, line->Target);
            for (int run = 0; run < runs.Count; run++)
            {
                for (int row = runs.Starts[run], agent = runs.Agents[run]; row < runs.Starts[run + 1]; row++)
                {
                    int member = sought[row] >= 0 ? members[agent] : members[agent + 1];
                    while (member < members[agent + 1] && keys[member] != sought[row]) member++;
                    target[row] = member < members[agent + 1] ? member - members[agent] : -1;
                }
            }
        }
    }
}
