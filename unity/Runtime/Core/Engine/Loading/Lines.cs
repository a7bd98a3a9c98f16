using static Impel.Engine.Ir;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;
using static Impel.Engine.Soundness;

namespace Impel.Engine
{
    /// <summary>Checks each line of a routine.</summary>
    internal static unsafe class Lines
    {
        const int OwnOperands = 3;

        static bool IsOwnInput(RoutineHeader* routine, Line* line, double input) =>
            input == ToInteger(input) && IsInputOf(routine, ToInteger(input), (int)line->Domain);

        static bool IsSoundDraw(RoutineHeader* routine, Line* line)
        {
            if (line->NumberCount < DrawFirstDomain || line->B != FirstScoreOperand + 2 * (long)OptionCount(line))
                return false;
            for (uint at = DrawFirstDomain; at < line->NumberCount; at++)
            {
                if (!IsInRegisters(routine, NumbersOf(routine, line)[at])) return false;
            }
            return true;
        }

        /// <summary>Null unless the routine has that search, with its step.</summary>
        static SearchHeader* SearchNamed(RoutineHeader* routine, double index) =>
            IsWholeWithin(index, 0, routine->Searches.Count) && SearchAt(routine, (int)index)->Step.Count != 0
                ? SearchAt(routine, (int)index)
                : null;

        /// <summary>What the numbers of each op must hold, once it is known that there are enough of them.</summary>
        static bool HasSoundNumbers(RoutineHeader* routine, Line* line, int memoryCount)
        {
            double* numbers = NumbersOf(routine, line);
            int inputs = InputCount(routine);
            SearchHeader* search;
            switch ((Op)line->Op)
            {
                case Op.Load:
                case Op.LoadRescaled: return IsOwnInput(routine, line, numbers[0]);
                case Op.Recall:
                    double column = numbers[RecallColumn];
                    return (column == -1 ? line->Domain >= Ir.Agent : IsOwnInput(routine, line, column))
                        && IsWholeWithin(numbers[RecallMemory], 0, memoryCount);
                case Op.Remember:
                    return IsInRegisters(routine, line->Domain) && IsWholeWithin(numbers[0], 0, memoryCount);
                case Op.Assign: return IsWholeWithin(numbers[0], 0, inputs) && IsAgentInput(routine, (int)numbers[0]);
                case Op.Store:
                case Op.StoreInteger:
                    return line->Domain != ChunkDomain(routine)
                        && IsWholeWithin(numbers[0], inputs, inputs + routine->ResultCount);
                case Op.Skip: return IsWholeWithin(numbers[0], 0, LinesOf(routine) + routine->Lines.Count - line);
                case Op.Conjoin:
                case Op.Disjoin: return IsWholeWithin(numbers[0], 1, NormEnd);
                case Op.Polyline: return line->NumberCount >= 2;
                case Op.Bezier: return line->NumberCount >= KeyWidth;
                case Op.Broadcast:
                case Op.Index: return IsInRegisters(routine, line->Domain);
                case Op.Sum:
                case Op.Greatest:
                case Op.PositionOfGreatest: return line->Domain == Ir.Agent && IsInRegisters(routine, numbers[0]);
                case Op.MemberAt:
                case Op.Gather:
                case Op.Find: return line->Domain >= Ir.Agent && IsInRegisters(routine, numbers[0]);
                case Op.Draw: return IsSoundDraw(routine, line);
                case Op.ClippedCentroid: return Tables.IsSoundCentroid(numbers, line->NumberCount, line->B);
                case Op.Defuzzify: return Tables.IsSoundOutline(numbers, line->NumberCount, line->B);
                case Op.Search:
                    search = SearchNamed(routine, numbers[0]);
                    return search != null
                        && line->B == FirstVariableOperand + InputCount(StepOf(search)) - routine->GroupCount;
                case Op.Found:
                    search = SearchNamed(routine, numbers[0]);
                    return search != null && IsWholeWithin(numbers[1], 0, 2L * search->Depth);
                default: return true;
            }
        }

        static bool WritesItsTarget(Op op) => op >= Op.Loop
            ? op is Op.Spread or Op.Combine or Op.Fetch or Op.LoadChunk
            : op is not (Op.Store or Op.StoreInteger or Op.Skip or Op.Remember or Op.Assign);

        /// <summary>A field that the op does not use is 0.</summary>
        static bool HasSoundRegisters(RoutineHeader* routine, Line* line, int operandCount)
        {
            uint* own = &line->A, operands = own;
            long count = Fewer(operandCount, OwnOperands);
            if (operandCount == Any)
            {
                if ((long)line->A + line->B > routine->Lists.Count) return false;
                operands = ListsOf(routine) + line->A;
                count = line->B;
            }
            for (long unused = operandCount == Any ? 2 : count; unused < OwnOperands; unused++)
            {
                if (own[unused] != 0) return false;
            }
            bool hasTarget = WritesItsTarget((Op)line->Op);
            for (long at = 0; at < count; at++)
            {
                if (!IsWithin(operands[at], 0, routine->RegisterCount) || (hasTarget && operands[at] == line->Target))
                    return false;
            }
            return IsWithin(line->Target, 0, hasTarget ? routine->RegisterCount : 1);
        }

        static bool HasSoundDomain(RoutineHeader* routine, Line* line) =>
            line->Domain == Shared || line->Domain == ChunkDomain(routine) || IsInRegisters(routine, line->Domain);

        static bool IsSoundLine(RoutineHeader* routine, Line* line, int memoryCount) =>
            IsWithin(line->Op, 1, OpEnd) && HasSoundDomain(routine, line)
            && (long)line->FirstNumber + line->NumberCount <= routine->Numbers.Count
            && (NumberCounts[line->Op] == Any || line->NumberCount == NumberCounts[line->Op])
            && HasSoundRegisters(routine, line, OperandCounts[line->Op]) && HasSoundNumbers(routine, line, memoryCount);

        /// <summary>
        /// Once all else in the routine is sound. A handler's target memories are those of its brain.
        /// </summary>
        public static bool HasSoundCode(RoutineHeader* routine, int memoryCount)
        {
            uint* lists = ListsOf(routine);
            if (routine->Lists.Count < 1 || !IsWithin(lists[0], 0, routine->Lists.Count)) return false;
            for (uint at = 1; at <= lists[0]; at++)
            {
                if (!IsWithin(lists[at], 0, routine->Lines.Count)) return false;
                if ((Op)LinesOf(routine)[lists[at]].Op is not (Op.Load or Op.LoadRescaled)) return false;
            }
            for (int at = 0; at < routine->Lines.Count; at++)
            {
                if (!IsSoundLine(routine, &LinesOf(routine)[at], memoryCount)) return false;
            }
            return Loops.HasSoundLoops(routine);
        }
    }
}
