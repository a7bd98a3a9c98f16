using static Impel.Engine.Ir;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>Checks that each loop is whole, and that its views stay within what they view.</summary>
    internal static unsafe class Loops
    {
        /// <summary>Only such a domain is counted, and so known to fit.</summary>
        static bool IsUsed(RoutineHeader* routine, double domain)
        {
            for (int used = 0; used < routine->UsedDomains.Count; used++)
            {
                if (UsedDomain(routine, used) == domain) return true;
            }
            return domain == Ir.Agent;
        }

        static bool AreSlotsOf(AxisList* axes, double number)
        {
            if (!(number >= 0 && number <= uint.MaxValue) || number != (uint)number) return false;
            for (var slots = (uint)number; slots != 0; slots >>= SlotBits)
            {
                if (!IsWithin(FirstSlot(slots), 0, axes->Count)) return false;
            }
            return true;
        }

        /// <summary>Whether the slots name axes that are as long as the domain's own.</summary>
        static bool SpansDomain(RoutineHeader* routine, AxisList* axes, View* view)
        {
            if (!IsUsed(routine, view->Domain) || !AreSlotsOf(axes, view->Slots)) return false;
            AxisList own = AxesOf(routine, (int)view->Domain);
            var slots = (uint)view->Slots;
            for (int at = 0; at < own.Count; at++, slots >>= SlotBits)
            {
                if (slots == 0 || (axes->Items[FirstSlot(slots)] - own.Items[at]) % routine->GroupCount != 0)
                    return false;
            }
            return slots == 0 && StorageOf(routine, (int)view->Domain) != Storage.Shortlist;
        }

        /// <summary>Of a used domain. It is none of the line's own registers.</summary>
        static bool IsHolder(RoutineHeader* routine, double holder, double domain, long own)
        {
            Storage storage = StorageOf(routine, (int)domain);
            if (storage == Storage.Buffers) return IsWholeWithin(holder, 0, routine->BufferCount);
            return storage != Storage.Nowhere && IsWholeWithin(holder, 0, routine->RegisterCount) && holder != own;
        }

        static bool IsSoundView(RoutineHeader* routine, AxisList* axes, View* view, long own) =>
            SpansDomain(routine, axes, view) && IsHolder(routine, view->Holder, view->Domain, own);

        /// <summary>0 for an op that a Combine cannot run.</summary>
        static uint CombinedOperands(int op) => (Op)op switch
        {
            Op.Where => 3U,
            Op.Add or Op.Subtract or Op.Multiply or Op.Minimum or Op.Maximum => 2U,
            Op.Less or Op.LessOrEqual or Op.Equal => 2U,
            _ => 0U,
        };

        static bool IsSoundCombination(RoutineHeader* routine, AxisList* axes, Line* line)
        {
            double* numbers = NumbersOf(routine, line);
            uint count = line->NumberCount > 0 ? CombinedOperands(ToInteger(numbers[0])) : 0;
            if (count == 0 || line->NumberCount != 1 + count * ViewWidth) return false;
            for (var view = (View*)(numbers + 1); count > 0; view++, count--)
            {
                bool isSpread = view->Domain == Shared && view->Slots == 0;
                if (!(isSpread || SpansDomain(routine, axes, view))) return false;
                if (!IsHolder(routine, view->Holder, view->Domain, line->Target)) return false;
            }
            return true;
        }

        static bool IsSoundRanking(RoutineHeader* routine, AxisList* axes, Line* line)
        {
            var table = (Ranking*)NumbersOf(routine, line);
            bool hasDomain = (Op)line->Op == Op.Shortlist
                ? IsUsed(routine, table->Domain) && StorageOf(routine, (int)table->Domain) == Storage.Shortlist
                    && table->Slots == 0
                : SpansDomain(routine, axes, (View*)table);
            return hasDomain && IsHolder(routine, table->Holder, table->Domain, line->A)
                && IsHolder(routine, table->Positions, table->Domain, line->A) && table->Holder != table->Positions
                && AreSlotsOf(axes, table->Order);
        }

        /// <summary>So many lines are left between it and the Repeat.</summary>
        static bool IsSoundInLoop(RoutineHeader* routine, AxisList* axes, Line* line, long left)
        {
            var view = (View*)NumbersOf(routine, line);
            int inputs = InputCount(routine);
            switch ((Op)line->Op)
            {
                case Op.Loop: return false;
                case Op.Skip: return NumbersOf(routine, line)[0] <= left;
                case Op.Gate: return IsSoundView(routine, axes, view, -1);
                case Op.Spread: return IsSoundView(routine, axes, view, line->Target);
                case Op.Combine: return IsSoundCombination(routine, axes, line);
                case Op.Keep:
                case Op.AddUp: return IsSoundView(routine, axes, view, line->A);
                case Op.LoadChunk: return SpansDomain(routine, axes, view) && IsWholeWithin(view->Holder, 0, inputs);
                case Op.StoreChunk:
                    return SpansDomain(routine, axes, view)
                        && IsWholeWithin(view->Holder, inputs, inputs + routine->ResultCount);
                case Op.KeepGreatest:
                case Op.Shortlist: return IsSoundRanking(routine, axes, line);
                default: return true;
            }
        }

        static bool RanksForAgents(RoutineHeader* routine, Line* line) => (Op)line->Op == Op.Shortlist
            || ((Op)line->Op == Op.KeepGreatest && ((View*)NumbersOf(routine, line))->Domain == Ir.Agent);

        /// <summary>Every line after the first has the chunk's rows, so none runs while no loop does.</summary>
        static bool IsSoundLoop(RoutineHeader* routine, Line* first, Line* last)
        {
            var header = (LoopHeader*)NumbersOf(routine, first);
            if (first->Domain != Ir.Agent || !IsUsed(routine, header->Product)) return false;
            if (header->Product < FirstProduct(routine)) return false;
            AxisList axes = AxesOf(routine, (int)header->Product);
            if (!IsWholeWithin(header->FirstInner, 0, axes.Count)) return false;
            if (!IsWholeWithin(header->GateCount, 0, Fewer(MostGates + 1, last - first))) return false;
            int shortlists = 0;
            for (Line* line = first + 1; line <= last; line++)
            {
                if ((Op)line->Op == Op.Shortlist) shortlists++;
                if (line->Domain != ChunkDomain(routine)
                    || ((Op)line->Op == Op.Gate) != (line - first <= (int)header->GateCount)
                    || !IsSoundInLoop(routine, &axes, line, last - line - 1))
                {
                    return false;
                }
            }
            return shortlists <= 1 && (header->HasCeiling == 0 || RanksForAgents(routine, last - 1));
        }

        static bool IsSoundFetch(RoutineHeader* routine, Line* line)
        {
            var view = (View*)NumbersOf(routine, line);
            return line->Domain >= Ir.Agent && IsUsed(routine, view->Domain) && view->Slots == 0
                && IsHolder(routine, view->Holder, view->Domain, line->Target);
        }

        /// <summary>Once each line is known to have its registers and its count of numbers.</summary>
        public static bool HasSoundLoops(RoutineHeader* routine)
        {
            Line* first = null;
            for (Line* line = LinesOf(routine), end = line + routine->Lines.Count; line < end; line++)
            {
                var op = (Op)line->Op;
                if (first == null && op == Op.Loop) first = line;
                if (op == Op.Fetch && !IsSoundFetch(routine, line)) return false;
                bool needsLoop = line->Domain == ChunkDomain(routine) || (op > Op.Loop && op != Op.Fetch);
                if (needsLoop && first == null) return false;
                if (op != Op.Repeat) continue;
                if (!IsSoundLoop(routine, first, line)) return false;
                first = null;
            }
            return first == null;
        }
    }
}
