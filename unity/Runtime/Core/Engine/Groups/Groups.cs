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
            if (OperandDomain(frame, line) != Ir.Agent)
            {
                Products.BroadcastAlongAxes(frame, line, OperandDomain(frame, line));
                return;
            }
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

        static void MemberAt(int agents, int* starts, double* target, double* values, double* positions)
        {
            for (int agent = 0; agent < agents; agent++)
            {
                bool isThere = positions[agent] >= 0 && positions[agent] < starts[agent + 1] - starts[agent];
                target[agent] = isThere ? values[starts[agent] + (int)positions[agent]] : 0;
            }
        }

        /// <summary>A Sum, a Greatest, its position or a MemberAt.</summary>
        public static void Reduce(Frame* frame, Line* line)
        {
            if (line->Domain != Ir.Agent)
            {
                Products.ReduceAlongAxes(frame, line, OperandDomain(frame, line));
                return;
            }
            int* starts = frame->Domains[OperandDomain(frame, line)].Starts;
            double* values = RegisterAt(frame, line->A), target = RegisterAt(frame, line->Target);
            int agents = AgentsInBlock(frame);
            switch ((Op)line->Op)
            {
                case Op.Sum: Sum(agents, starts, target, values); break;
                case Op.MemberAt: MemberAt(agents, starts, target, values, RegisterAt(frame, line->B)); break;
                default: Greatest(agents, starts, target, values, (Op)line->Op == Op.PositionOfGreatest); break;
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
            int* starts = frame->Domains[line->Domain].Starts;
            int* members = frame->Domains[OperandDomain(frame, line)].Starts;
            double* keys = RegisterAt(frame, line->A), sought = RegisterAt(frame, line->B);
            double* target = RegisterAt(frame, line->Target);
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
            {
                for (int row = starts[agent]; row < starts[agent + 1]; row++)
                {
                    int member = sought[row] >= 0 ? members[agent] : members[agent + 1];
                    while (member < members[agent + 1] && keys[member] != sought[row]) member++;
                    target[row] = member < members[agent + 1] ? member - members[agent] : -1;
                }
            }
        }
    }
}
