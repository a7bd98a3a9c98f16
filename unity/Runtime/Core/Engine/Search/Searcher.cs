using System.Runtime.CompilerServices;
using static Impel.Engine.Frame;
using static Impel.Engine.Platform;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;

namespace Impel.Engine
{
    /// <summary>One way to a state.</summary>
    internal struct Label
    {
        public double Cost, RoundedCost;
        public int State, Parent, Move, Steps;
        /// <summary>An older way to the same state.</summary>
        public int Next;
        public bool IsBeaten;
    }

    /// <summary>
    /// What one search works with. The core reserves memory for a search's limit. Here it is only for as many states as
    /// the frame was made for, and a run that needs more fails, to be run again in a larger frame.
    /// </summary>
    internal unsafe struct Searcher
    {
        /// <summary>A state can be worth reaching in several ways, such as a cheap one and a short one.</summary>
        public const int LabelsAState = 4;
        // How many states are stepped at once, and how many such results are kept until their turn.
        const int MostPassRows = 64, MostKeptRows = 2056;
        // How many passes' worth of the queue are looked through for states to step.
        const int PassesAhead = 8;

        public SearchHeader* Search;
        // A frame's searches run one after another, so they share the memory of these.
        public StateSet States;
        public Heap Queue;
        public Label* Labels;
        /// <summary>The state whose results each kept row holds.</summary>
        public int* RowOwners;

        public Frame* StepFrame;
        public Column* StepColumns;
        /// <summary>KeptRows of each.</summary>
        public double* StepResults;
        public int StateRoom, KeptRows, PassRows, FreeRow;

        public int LabelCount, FavouriteMove;
        /// <summary>For each agent of the block: each step's action or -1, then each step's cost so far.</summary>
        public double* Findings;

        [MethodImpl(Inlined)]
        public double StepResult(int result, int row) => StepResults[(long)result * KeptRows + row];

        [MethodImpl(Inlined)]
        public bool IsStepped(int state)
        {
            int row = States.Records[state].ResultRow;
            return row != StateSet.None && RowOwners[row] == state;
        }

        static Searcher WithSharedMemory(Arena* memory, RoutineHeader* routine, int room)
        {
            long states = 0, width = 0;
            for (int index = 0; index < routine->Searches.Count; index++)
            {
                SearchHeader* search = SearchAt(routine, index);
                if (search->Step.Count == 0) continue;
                states = More(states, Fewer(search->MostStates, room));
                width = More(width, search->VariableCount);
            }
            var made = new Searcher { KeptRows = (int)Fewer(states + MostPassRows, MostKeptRows) };
            made.States.Records = memory->Take<StateRecord>(states + 1);
            made.States.Values = memory->Take<double>((states + 1) * width);
            made.States.Buckets = memory->Take<int>(StateSet.BucketsFor(states + 1));
            made.Queue.Entries = memory->Take<HeapEntry>(states * LabelsAState);
            made.Labels = memory->Take<Label>(states * LabelsAState);
            made.RowOwners = memory->Take<int>(made.KeptRows);
            return made;
        }

        static Column* LayOutStepColumns(Arena* memory, RoutineHeader* step, int rows)
        {
            Column* columns = memory->Take<Column>(InputCount(step) + step->ResultCount);
            for (int input = 0; input < InputCount(step); input++)
            {
                var column = new Column { Values = memory->Take<double>(rows), Length = rows, Step = 1 };
                if (columns != null) columns[input] = column;
            }
            return columns;
        }

        /// <summary>One for each of the routine's searches. Gives null while the arena only measures.</summary>
        public static Searcher* LayOutSearchers(Arena* memory, RoutineHeader* routine, FrameRoom room)
        {
            if (routine->Searches.Count == 0) return null;
            Searcher* searchers = memory->Take<Searcher>(routine->Searches.Count);
            Searcher made = WithSharedMemory(memory, routine, room.States);
            FrameRoom stepRoom = room;
            stepRoom.Rows = (int)More(room.Rows, MostPassRows);
            for (int index = 0; index < routine->Searches.Count; index++)
            {
                SearchHeader* search = made.Search = SearchAt(routine, index);
                if (search->Step.Count == 0) continue;
                made.States.Width = search->VariableCount;
                made.StateRoom = (int)Fewer(search->MostStates, room.States);
                made.StepFrame = LayOutFrame(memory, StepOf(search), stepRoom);
                made.StepColumns = LayOutStepColumns(memory, StepOf(search), stepRoom.Rows);
                made.StepResults = memory->Take<double>((long)StepOf(search)->ResultCount * made.KeptRows);
                made.Findings = memory->Take<double>(room.Rows * 2L * search->Depth);
                if (searchers != null) searchers[index] = made;
            }
            return searchers;
        }

        double* StepInput(int column) => StepColumns[column].Values;

        /// <summary>Repeats what no step changes for this agent, members included, for every row of a pass.</summary>
        public void SetGiven(Frame* frame, Line* line, int agent)
        {
            RoutineHeader* step = StepOf(Search);
            int groups = step->GroupCount;
            PassRows = MostPassRows;
            for (int used = 0; used < step->UsedDomains.Count; used++)
            {
                int group = UsedDomain(step, used) - Ir.FirstGroup;
                if (group >= groups) break;
                int members = RowsOfAgent(frame, Ir.FirstGroup + group, agent);
                for (int row = 0; row < MostPassRows; row++) StepInput(group)[row] = members;
            }
            for (int column = groups + Search->VariableCount; column < InputCount(step); column++)
            {
                int members = RowsOfAgent(frame, InputDomain(step, column), agent);
                PassRows = (int)Fewer(PassRows, StepFrame->Capacity / More(members, 1));
            }
            for (int column = groups + Search->VariableCount; column < InputCount(step); column++)
            {
                int* starts = frame->Domains[InputDomain(step, column)].Starts;
                double* given = ListedOperand(frame, line, (uint)(FirstVariableOperand + column - groups));
                double* copy = StepInput(column);
                for (int row = 0; row < PassRows; row++)
                {
                    for (int member = starts[agent]; member < starts[agent + 1]; member++) *copy++ = given[member];
                }
            }
        }

        /// <summary>
        /// Steps the first state of the queue, and others near it that have no results yet. Their results wait until
        /// their turn, so how many are stepped at once never changes what is found.
        /// </summary>
        public void StepForemost()
        {
            RoutineHeader* step = StepOf(Search);
            int first = FreeRow + PassRows > KeptRows ? 0 : FreeRow, rows = 0;
            long places = Fewer(Queue.Size, (long)PassesAhead * PassRows);
            for (long place = 0; place < places && rows < PassRows; place++)
            {
                Label* way = &Labels[Queue.ItemAt(place)];
                if (way->IsBeaten || IsStepped(way->State)) continue;
                States.Records[way->State].ResultRow = first + rows;
                RowOwners[first + rows] = way->State;
                double* values = States.ValuesOf(way->State);
                for (int variable = 0; variable < States.Width; variable++)
                    StepInput(step->GroupCount + variable)[rows] = values[variable];
                rows++;
            }
            for (int result = 0; result < step->ResultCount; result++)
            {
                StepColumns[InputCount(step) + result] =
                    new Column { Values = StepResults + (long)result * KeptRows + first, Length = rows, Step = 1 };
            }
            // Compiled code cannot fail here, since the columns are the search's own.
            var job = new Job { Frame = StepFrame, Columns = StepColumns, Agents = rows };
            Blocks.Run(&job);
            FreeRow = first + rows;
        }
    }
}
