using static Impel.Engine.Ir;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>Checks an image whole, so that the rest of the engine can trust every index in it.</summary>
    internal static unsafe class Soundness
    {
        // Far more than any brain needs, and few enough that no size which is made of them overflows.
        const int MostOfAKind = 1 << 24;

        /// <summary>Whether a span's items are aligned, and lie before the end of the image.</summary>
        public static bool SpanFits(Span* span, byte* end, int size) =>
            span->Offset >= 0 && span->Count >= 0 && ((ulong)span + (ulong)span->Offset) % sizeof(double) == 0
            && span->Offset + (long)span->Count * size <= end - (byte*)span;

        public static bool Fits<T>(Span* span, byte* end) where T : unmanaged => SpanFits(span, end, sizeof(T));

        public static bool IsInputOf(RoutineHeader* routine, long input, int domain) =>
            IsWithin(input, 0, InputCount(routine)) && InputDomain(routine, (int)input) == domain;

        public static bool IsAgentInput(RoutineHeader* routine, long input) => IsInputOf(routine, input, Ir.Agent);

        public static bool IsAgentInputOrNone(RoutineHeader* routine, int input) =>
            input == -1 || IsAgentInput(routine, input);

        /// <summary>Whether it is a domain whose rows belong to agents, and fit in a register.</summary>
        public static bool IsInRegisters(RoutineHeader* routine, double domain) =>
            IsWholeWithin(domain, Ir.Agent, DomainCount(routine))
            && StorageOf(routine, (int)domain) >= Storage.Registers;

        /// <summary>Of a span of integers that fits.</summary>
        public static bool AreWithin(Span* span, long first, long end)
        {
            for (int at = 0; at < span->Count; at++)
            {
                if (!IsWithin(Items<int>(span)[at], first, end)) return false;
            }
            return true;
        }

        static bool IsCount(int count) => IsWithin(count, 0, MostOfAKind);

        static bool IsSoundProduct(RoutineHeader* routine, Product* product, byte* end)
        {
            if (!Fits<int>(&product->Axes, end) || !IsWithin(product->Axes.Count, 0, MostAxes + 1)) return false;
            if (!IsWithin(product->Storage, 0, StorageEnd)) return false;
            int* axes = Items<int>(&product->Axes);
            for (AxisList seen = default; seen.Count < product->Axes.Count; seen.Count++)
            {
                if (axes[seen.Count] < 0 || HasAxis(&seen, axes[seen.Count])) return false;
                seen.Items[seen.Count] = axes[seen.Count];
            }
            bool isShortlist = (Storage)product->Storage == Storage.Shortlist;
            return routine->GroupCount > 0 && (product->Axes.Count == 0) == isShortlist;
        }

        /// <summary>They ascend, so that members are counted before their combinations.</summary>
        static bool HasSoundUsedDomains(RoutineHeader* routine, byte* end)
        {
            if (!Fits<int>(&routine->UsedDomains, end)) return false;
            for (int used = 1; used < routine->UsedDomains.Count; used++)
            {
                if (UsedDomain(routine, used) <= UsedDomain(routine, used - 1)) return false;
            }
            return AreWithin(&routine->UsedDomains, FirstGroup, DomainCount(routine));
        }

        static bool HasSoundDomains(RoutineHeader* routine, byte* end)
        {
            if (!Fits<int>(&routine->InputDomains, end) || !Fits<Product>(&routine->Products, end)
                || !IsCount(InputCount(routine)) || !IsCount(routine->Products.Count)
                || !IsWithin(routine->GroupCount, 0, InputCount(routine) + 1))
            {
                return false;
            }
            for (int index = 0; index < routine->Products.Count; index++)
            {
                if (!IsSoundProduct(routine, Items<Product>(&routine->Products) + index, end)) return false;
            }
            return AreWithin(&routine->InputDomains, Ir.Agent, DomainCount(routine))
                && HasSoundUsedDomains(routine, end);
        }

        static bool AreAgentInputs(RoutineHeader* routine, Span* span, byte* end, bool mayBeNone)
        {
            if (!Fits<int>(span, end)) return false;
            for (int at = 0; at < span->Count; at++)
            {
                int input = Items<int>(span)[at];
                if (!IsAgentInput(routine, input) && !(mayBeNone && input == -1)) return false;
            }
            return true;
        }

        static bool HasSoundTick(RoutineHeader* routine, byte* end)
        {
            TickHeader* tick = &routine->Tick;
            if (!Fits<Reported>(&tick->Reported, end)) return false;
            for (int index = 0; index < tick->Reported.Count; index++)
            {
                Reported* layer = Items<Reported>(&tick->Reported) + index;
                if (!IsAgentInput(routine, layer->ActionColumn) || !IsAgentInput(routine, layer->Column)) return false;
            }
            bool hasClock = IsAgentInput(routine, tick->TimeColumn) && IsAgentInput(routine, tick->LastTimeColumn);
            return (hasClock || (tick->TimeColumn == -1 && tick->LastTimeColumn == -1 && tick->Lifetimes.Count == 0))
                && IsAgentInputOrNone(routine, tick->ElapsedColumn) && IsAgentInputOrNone(routine, tick->EventColumn)
                && IsWithin(tick->ChangedCount, 0, InputCount(routine) + 1)
                && IsWithin(tick->EventWidth, 0, InputCount(routine) + 1)
                && AreAgentInputs(routine, &tick->TimestampColumns, end, false)
                && AreAgentInputs(routine, &tick->ReportColumns, end, true) && Fits<double>(&tick->Lifetimes, end)
                && Fits<HandlerHeader>(&tick->Handlers, end);
        }

        static bool HasSoundHeader(RoutineHeader* routine, byte* end) =>
            Fits<Line>(&routine->Lines, end) && Fits<uint>(&routine->Lists, end) && Fits<double>(&routine->Numbers, end)
            && Fits<SearchHeader>(&routine->Searches, end) && IsCount(routine->RegisterCount)
            && IsCount(routine->BufferCount) && IsCount(routine->ResultCount) && HasSoundDomains(routine, end)
            && HasSoundTick(routine, end);

        /// <summary>A search's step, or a handler. Neither has any of its own.</summary>
        static bool IsSoundInner(RoutineHeader* routine, RoutineHeader* inner, byte* end, int memoryCount) =>
            HasSoundHeader(inner, end) && inner->Searches.Count == 0 && inner->Tick.Handlers.Count == 0
            && inner->GroupCount == routine->GroupCount && Lines.HasSoundCode(inner, memoryCount);

        static bool HasSoundMoves(SearchHeader* search)
        {
            for (int index = 0; index < search->Moves.Count; index++)
            {
                Move* move = &MovesOf(search)[index];
                long changes = move->ChangeCount;
                if (changes < 0 || !IsWithin(move->FirstChange, 0, search->Changes.Count - changes + 1)
                    || !IsWithin(move->FirstResult, 0, StepOf(search)->ResultCount - (FirstChangeResult + changes) + 1))
                {
                    return false;
                }
            }
            return AreWithin(&search->Changes, 0, search->VariableCount);
        }

        /// <summary>What no step changes is copied from the routine's registers.</summary>
        static bool HasSoundGiven(RoutineHeader* routine, SearchHeader* search)
        {
            RoutineHeader* step = StepOf(search);
            for (int input = step->GroupCount + search->VariableCount; input < InputCount(step); input++)
            {
                if (!IsInRegisters(routine, InputDomain(step, input))) return false;
            }
            return true;
        }

        static bool IsSoundSearch(RoutineHeader* routine, SearchHeader* search, byte* end)
        {
            if (search->Step.Count != 1 || !Fits<RoutineHeader>(&search->Step, end)) return false;
            RoutineHeader* step = StepOf(search);
            return IsSoundInner(routine, step, end, 0) && step->ResultCount > GoalResult
                && IsWithin(search->VariableCount, 0, InputCount(step) - step->GroupCount + 1) && IsCount(search->Depth)
                && IsWithin(search->MostStates, 1, MostStates + 1) && Fits<Move>(&search->Moves, end)
                && Fits<int>(&search->Changes, end) && HasSoundMoves(search) && HasSoundGiven(routine, search);
        }

        static bool IsSoundHandler(RoutineHeader* routine, HandlerHeader* handler, byte* end)
        {
            RoutineHeader* own = &handler->Routine;
            return IsSoundInner(routine, own, end, routine->Tick.Lifetimes.Count) && own->ResultCount == 0
                && InputCount(own) <= InputCount(routine) && AreAgentInputs(routine, &handler->Columns, end, false)
                && handler->Columns.Count <= routine->Tick.EventWidth;
        }

        /// <summary>One that passes touches nothing but its frame, its columns and its lists.</summary>
        public static bool IsSound(void* image, long size)
        {
            var routine = (RoutineHeader*)image;
            byte* end = (byte*)image + size;
            if ((ulong)image % sizeof(double) != 0 || size < sizeof(RoutineHeader) || !HasSoundHeader(routine, end))
                return false;
            for (int index = 0; index < routine->Searches.Count; index++)
            {
                SearchHeader* search = SearchAt(routine, index);
                if (search->Step.Count != 0 && !IsSoundSearch(routine, search, end)) return false;
            }
            for (int index = 0; index < routine->Tick.Handlers.Count; index++)
            {
                if (!IsSoundHandler(routine, HandlerAt(routine, index), end)) return false;
            }
            return Lines.HasSoundCode(routine, routine->Tick.Lifetimes.Count);
        }
    }
}
