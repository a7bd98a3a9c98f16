using System.Runtime.CompilerServices;
using static Impel.Engine.Ir;
using static Impel.Engine.Platform;

namespace Impel.Engine
{
    internal unsafe struct AxisList
    {
        public int Count;
        public fixed int Items[MostAxes];
    }

    /// <summary>The parts of a routine's image.</summary>
    internal static unsafe class Routine
    {
        // A Recall's numbers.
        public const int RecallColumn = 0, RecallMemory = 1, RecallField = 2;
        // A Search's operands. After the variables comes what no step changes.
        public const int MaskOperand = 0, FavouriteOperand = 1, FirstVariableOperand = 2;
        // A step's first result is the goal's truth, or the worth to maximise. A move's own start with the others.
        public const int GoalResult = 0;
        public const int AvailableResult = 0, CostResult = 1, FirstChangeResult = 2;
        // A Draw's operands, of which a score and a chance follow for each option, and its numbers.
        public const int TopOperand = 0, ShareOperand = 1, FirstScoreOperand = 2;
        public const int DrawMostTop = 0, DrawFirstDomain = 1;

        [MethodImpl(Inlined)]
        public static T* Items<T>(Span* span) where T : unmanaged => (T*)((byte*)span + span->Offset);

        [MethodImpl(Inlined)]
        public static Line* LinesOf(RoutineHeader* routine) => Items<Line>(&routine->Lines);

        [MethodImpl(Inlined)]
        public static uint* ListsOf(RoutineHeader* routine) => Items<uint>(&routine->Lists);

        [MethodImpl(Inlined)]
        public static double* NumbersOf(RoutineHeader* routine, Line* line) =>
            Items<double>(&routine->Numbers) + line->FirstNumber;

        public static int InputCount(RoutineHeader* routine) => routine->InputDomains.Count;

        public static int InputDomain(RoutineHeader* routine, int input) => Items<int>(&routine->InputDomains)[input];

        public static int FirstProduct(RoutineHeader* routine) => FirstGroup + routine->GroupCount;

        [MethodImpl(Inlined)]
        public static int DomainCount(RoutineHeader* routine) => FirstProduct(routine) + routine->Products.Count;

        /// <summary>The lines of a loop have a row for each of its chunk's.</summary>
        [MethodImpl(Inlined)]
        public static int ChunkDomain(RoutineHeader* routine) => DomainCount(routine);

        [MethodImpl(Inlined)]
        public static Product* ProductAt(RoutineHeader* routine, int domain) =>
            Items<Product>(&routine->Products) + (domain - FirstProduct(routine));

        /// <summary>Of any domain but the chunk's.</summary>
        [MethodImpl(Inlined)]
        public static Storage StorageOf(RoutineHeader* routine, int domain) =>
            domain < FirstProduct(routine) ? Storage.Registers : (Storage)ProductAt(routine, domain)->Storage;

        [MethodImpl(Inlined)]
        public static int UsedDomain(RoutineHeader* routine, int index) => Items<int>(&routine->UsedDomains)[index];

        public static AxisList AxesOf(RoutineHeader* routine, int domain)
        {
            var axes = new AxisList { Count = OneIf(domain >= FirstGroup) };
            axes.Items[0] = domain - FirstGroup;
            if (domain < FirstProduct(routine)) return axes;
            Product* product = ProductAt(routine, domain);
            for (axes.Count = 0; axes.Count < product->Axes.Count; axes.Count++)
                axes.Items[axes.Count] = Items<int>(&product->Axes)[axes.Count];
            return axes;
        }

        public static bool HasAxis(AxisList* axes, int axis)
        {
            for (int at = 0; at < axes->Count; at++)
            {
                if (axes->Items[at] == axis) return true;
            }
            return false;
        }

        /// <summary>The place among a loop's axes that the lowest bits of a view's slots name.</summary>
        [MethodImpl(Inlined)]
        public static int FirstSlot(uint slots) => (int)(slots & ((1U << SlotBits) - 1)) - 1;

        public static HandlerHeader* HandlerAt(RoutineHeader* routine, int index) =>
            Items<HandlerHeader>(&routine->Tick.Handlers) + index;

        public static SearchHeader* SearchAt(RoutineHeader* routine, int index) =>
            Items<SearchHeader>(&routine->Searches) + index;

        public static RoutineHeader* StepOf(SearchHeader* search) => Items<RoutineHeader>(&search->Step);

        public static Move* MovesOf(SearchHeader* search) => Items<Move>(&search->Moves);

        public static int* ChangesOf(SearchHeader* search) => Items<int>(&search->Changes);

        [MethodImpl(Inlined)]
        public static uint OptionCount(Line* draw) => draw->NumberCount - DrawFirstDomain;
    }
}
