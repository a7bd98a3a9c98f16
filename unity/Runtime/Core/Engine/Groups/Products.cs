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
            public long Row, Position;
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

        /// <summary>The rows from one member to the next along an axis, or 0 if the domain lacks it.</summary>
        static int StrideOf(Frame* frame, AxisList* axes, int axis, int agent)
        {
            long stride = HasAxis(axes, axis) ? 1 : 0;
            for (int at = axes->Count - 1; stride > 0 && axes->Items[at] != axis; at--)
                stride = Fewer(stride * AxisLength(frame, axes->Items[at], agent), frame->Capacity);
            return (int)stride;
        }

        /// <summary>For each of the block's wide rows, with the narrow domain at the held axis's start.</summary>
        static Projection* Projected(Frame* frame, int wide, int narrow, int held)
        {
            AxisList wideAxes = AxesOf(frame->Routine, wide), narrowAxes = AxesOf(frame->Routine, narrow);
            int* starts = frame->Domains[wide].Starts;
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
            {
                if (starts[agent] == starts[agent + 1]) continue;
                Projection* rows = (Projection*)frame->Scratch + starts[agent];
                *rows = new Projection { Row = frame->Domains[narrow].Starts[agent] };
                for (int at = wideAxes.Count - 1, count = 1, positionStep = 1; at >= 0; at--)
                {
                    int axis = wideAxes.Items[at], length = AxisLength(frame, axis, agent);
                    int rowStep = axis == held ? 0 : StrideOf(frame, &narrowAxes, axis, agent);
                    for (int row = count; row < count * length; row++)
                    {
                        rows[row].Row = rows[row - count].Row + rowStep;
                        rows[row].Position = rows[row - count].Position + (rowStep != 0 ? 0 : positionStep);
                    }
                    count *= length;
                    positionStep *= rowStep != 0 ? 1 : length;
                }
            }
            return (Projection*)frame->Scratch;
        }

        public static void BroadcastAlongAxes(Frame* frame, Line* line, int narrow)
        {
            Projection* from = Projected(frame, (int)line->Domain, narrow, -1);
            double* values = RegisterAt(frame, line->A), target = RegisterAt(frame, line->Target);
            for (int row = 0; row < frame->Domains[line->Domain].Count; row++) target[row] = values[from[row].Row];
        }

        public static void ReduceAlongAxes(Frame* frame, Line* line, int wide)
        {
            var op = (Op)line->Op;
            Projection* to = Projected(frame, wide, (int)line->Domain, -1);
            double* values = RegisterAt(frame, line->A), positions = RegisterAt(frame, line->B);
            double* target = RegisterAt(frame, line->Target);
            double* best = op == Op.Greatest ? target : SpareRegister(frame, 0);
            int rows = frame->Domains[line->Domain].Count;
            for (int row = 0; row < rows; row++)
            {
                target[row] = op == Op.PositionOfGreatest ? -1 : 0;
                best[row] = Ir.Nothing;
            }
            for (int from = 0; from < frame->Domains[wide].Count; from++)
            {
                long row = to[from].Row;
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

        public static void Gather(Frame* frame, Line* line)
        {
            double* numbers = NumbersOf(frame->Routine, line);
            int domain = (int)numbers[GatherDomain], axis = (int)numbers[GatherAxis];
            AxisList axes = AxesOf(frame->Routine, domain);
            Projection* from = Projected(frame, (int)line->Domain, domain, axis);
            int* starts = frame->Domains[line->Domain].Starts, sources = frame->Domains[domain].Starts;
            double* values = RegisterAt(frame, line->A), positions = RegisterAt(frame, line->B);
            double* target = RegisterAt(frame, line->Target);
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
            {
                int length = sources[agent] < sources[agent + 1] ? AxisLength(frame, axis, agent) : 0;
                long stride = StrideOf(frame, &axes, axis, agent);
                for (int row = starts[agent]; row < starts[agent + 1]; row++)
                {
                    bool isThere = positions[row] >= 0 && positions[row] < length;
                    target[row] = isThere ? values[from[row].Row + (int)positions[row] * stride] : 0;
                }
            }
        }
    }
}
