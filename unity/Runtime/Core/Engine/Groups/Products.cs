using static Impel.Engine.Frame;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>Domains with a row for each combination of members, and the instructions between two of them.</summary>
    internal static unsafe class Products
    {
        /// <summary>Where a wide domain's row falls in a narrow one, and its position along the other axes.</summary>
        struct Projection
        {
            public int Row, Position;
        }

        static int AxisLength(Frame* frame, int axis, int agent)
        {
            int* starts = frame->Domains[Ir.FirstGroup + axis % frame->Routine->GroupCount].Starts;
            return starts[agent + 1] - starts[agent];
        }

        /// <summary>Gives how many of so many agents fit in the frame with their rows of the domain.</summary>
        public static int CountCombinations(Frame* frame, int domain, int agents)
        {
            AxisList axes = AxesOf(frame->Routine, domain);
            int* starts = frame->Domains[domain].Starts;
            for (int agent = 0; agent < agents; agent++)
            {
                long rows = 1;
                for (int at = 0; at < axes.Count; at++)
                    rows = Fewer(rows * AxisLength(frame, axes.Items[at], agent), frame->Capacity + 1L);
                if (rows > frame->Capacity - starts[agent]) return agent;
                starts[agent + 1] = starts[agent] + (int)rows;
            }
            return agents;
        }

        public static ulong ProductsScratchSize(int rows) => (ulong)rows * (ulong)sizeof(Projection);

        /// <summary>Each axis, from the last to the first, repeats the rows so far for its other members.</summary>
        static void ProjectAgent(Frame* frame, AxisList* wide, AxisList* narrow, int agent, Projection* rows)
        {
            int count = 1, rowStep = 1, positionStep = 1;
            for (int at = wide->Count - 1; at >= 0; at--)
            {
                int length = AxisLength(frame, wide->Items[at], agent);
                bool isKept = HasAxis(narrow, wide->Items[at]);
                for (int row = count; row < count * length; row++)
                {
                    rows[row].Row = rows[row - count].Row + (isKept ? rowStep : 0);
                    rows[row].Position = rows[row - count].Position + (isKept ? 0 : positionStep);
                }
                count *= length;
                if (isKept) rowStep *= length;
                else positionStep *= length;
            }
        }

        /// <summary>For each of the block's rows of the wide domain.</summary>
        static Projection* Projected(Frame* frame, int wide, int narrow)
        {
            AxisList wideAxes = AxesOf(frame->Routine, wide), narrowAxes = AxesOf(frame->Routine, narrow);
            int* starts = frame->Domains[wide].Starts;
            var rows = (Projection*)frame->Scratch;
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
            {
                if (starts[agent] == starts[agent + 1]) continue;
                rows[starts[agent]] = new Projection { Row = frame->Domains[narrow].Starts[agent] };
                ProjectAgent(frame, &wideAxes, &narrowAxes, agent, rows + starts[agent]);
            }
            return rows;
        }

        public static void BroadcastAlongAxes(Frame* frame, Line* line, int narrow)
        {
            Projection* from = Projected(frame, (int)line->Domain, narrow);
            double* values = RegisterAt(frame, line->A), target = RegisterAt(frame, line->Target);
            for (int row = 0; row < frame->Domains[line->Domain].Count; row++) target[row] = values[from[row].Row];
        }

        public static void ReduceAlongAxes(Frame* frame, Line* line, int wide)
        {
            var op = (Op)line->Op;
            Projection* to = Projected(frame, wide, (int)line->Domain);
            double* values = RegisterAt(frame, line->A), positions = RegisterAt(frame, line->B);
            double* target = RegisterAt(frame, line->Target), best = op == Op.Greatest ? target : SpareRegister(frame, 0);
            int rows = frame->Domains[line->Domain].Count;
            for (int row = 0; row < rows; row++)
            {
                target[row] = op == Op.PositionOfGreatest ? -1 : 0;
                best[row] = Ir.Nothing;
            }
            for (int from = 0; from < frame->Domains[wide].Count; from++)
            {
                int row = to[from].Row;
                if (op == Op.Sum)
                {
                    target[row] += values[from];
                }
                else if (op == Op.MemberAt)
                {
                    if (FloorOf(positions[row]) == to[from].Position) target[row] = values[from];
                }
                else if (values[from] > best[row])
                {
                    target[row] = to[from].Position;
                    best[row] = values[from];
                }
            }
            for (int row = 0; op == Op.Sum && row < rows; row++) target[row] = Saturated(target[row]);
        }
    }
}
