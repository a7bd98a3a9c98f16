using System.Linq;
using Impel.Engine;

namespace Impel.Loading
{
    internal static class RoutineReader
    {
        public static Code Read(AssetReader asset)
        {
            var routine = new Routine {
                GroupCount = asset.Int(),
                Columns = asset.Ints(),
                Instructions = asset.List(() => ReadInstruction(asset)),
                Branches =
                    asset.List(() => new Branch { First = asset.Int(), Count = asset.Int(), Masks = asset.Ints() }),
                Results = asset.Ints(),
                Searches = asset.List(
                    () => new SearchProblem {
                        Step = Read(asset),
                        VariableCount = asset.Int(),
                        Depth = asset.Int(),
                        MostStates = asset.Int(),
                        IsLookahead = asset.Bool(),
                        Actions = asset.Ints(),
                        Changes = asset.List(asset.Ints),
                    }),
            };
            bool isInOrder =
                routine.Instructions.Select((each, position) => each.Operands.All(operand => operand < position))
                    .All(each => each);
            bool isSound = isInOrder && routine.Instructions.All(HasSoundTable);
            return isSound ? Assembler.Assemble(routine) : throw AssetReader.Damaged();
        }

        /// <summary>The fuzzy tables are read through pointers, so nothing else would notice a wrong index.</summary>
        static unsafe bool HasSoundTable(Instruction instruction)
        {
            int count = instruction.Numbers.Length, terms = instruction.Operands.Length;
            fixed (double* numbers = instruction.Numbers)
            {
                if (instruction.Op == Op.ClippedCentroid) return Tables.IsSoundCentroid(numbers, count, terms);
                return instruction.Op != Op.Defuzzify || Tables.IsSoundOutline(numbers, count, terms);
            }
        }

        static Instruction ReadInstruction(AssetReader asset)
        {
            int op = asset.Int();
            if (op < (int)Op.Constant || op >= (int)Op.Compensate) throw AssetReader.Damaged();
            return new Instruction { Op = (Op)op, Domain = asset.Int(), Operands = asset.Ints(),
                                     Numbers = asset.List(asset.Number) };
        }
    }
}
