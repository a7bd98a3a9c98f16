using static Impel.Engine.Frame;
using static Impel.Engine.Platform;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;
using static Impel.Engine.StateSet;

namespace Impel.Engine
{
    /// <summary>
    /// Plans and lookaheads: a search over states in order of cost, then of steps. A state keeps every way to it that no
    /// other beats in both. A lookahead is the same search with no costs, where only ways of one length are rivals.
    /// </summary>
    internal static unsafe class Search
    {
        // Costs are compared in whole billionths, so that three thirds tie with one, as they do on paper.
        const double CostUnits = 1e9, Dearest = 1e290;

        enum Expansion { DeadEnd, WentOn, OutOfRoom }

        /// <summary>Whether a move after its parent is listed before another way. The favourite opens first.</summary>
        static bool IsListedFirst(Searcher* with, int parent, int move, int other)
        {
            Label* labels = with->Labels;
            int otherParent = labels[other].Parent, otherMove = labels[other].Move;
            while (parent != otherParent)
            {
                int steps = labels[parent].Steps, otherSteps = labels[otherParent].Steps;
                if (steps >= otherSteps) (move, parent) = (labels[parent].Move, labels[parent].Parent);
                if (otherSteps >= steps) (otherMove, otherParent) = (labels[otherParent].Move, labels[otherParent].Parent);
            }
            bool isFavoured = move == with->FavouriteMove;
            return parent == 0 && (isFavoured || otherMove == with->FavouriteMove) ? isFavoured : move < otherMove;
        }

        /// <summary>Weighs a way against those known. One that ties and is listed first takes the other's label.</summary>
        static bool IsNewWay(Searcher* with, Label* way)
        {
            for (int index = way->Next; index != None; index = with->Labels[index].Next)
            {
                Label* rival = &with->Labels[index];
                if (rival->RoundedCost == way->RoundedCost && rival->Steps == way->Steps)
                {
                    if (with->Search->IsLookahead == 0 && IsListedFirst(with, way->Parent, way->Move, index))
                        (rival->Parent, rival->Move, rival->Cost) = (way->Parent, way->Move, way->Cost);
                    return false;
                }
                // The newest label stands first, and all the others are shorter still.
                if (with->Search->IsLookahead != 0) break;
                if (rival->RoundedCost <= way->RoundedCost && rival->Steps <= way->Steps) return false;
                if (way->RoundedCost <= rival->RoundedCost && way->Steps <= rival->Steps) rival->IsBeaten = true;
            }
            return true;
        }

        static void AddLabel(Searcher* with, Label* way)
        {
            int index = with->States.Records[way->State].FirstLabel = with->LabelCount++;
            with->Labels[index] = *way;
            with->Queue.PushItem(way->RoundedCost, (uint)way->Steps, index);
        }

        /// <summary>The state that a move leads to from one that has been stepped.</summary>
        static int StateAfter(Searcher* with, int state, Move* move)
        {
            StateSet* states = &with->States;
            double* before = states->ValuesOf(state), after = states->ValuesOf(states->Count);
            ulong hash = states->Records[state].Hash;
            for (int variable = 0; variable < states->Width; variable++) after[variable] = before[variable];
            for (int change = 0; change < move->ChangeCount; change++)
            {
                int variable = ChangesOf(with->Search)[move->FirstChange + change];
                after[variable] =
                    with->StepResult(move->FirstResult + FirstChangeResult + change, states->Records[state].ResultRow);
                hash ^= HashPart(variable, before[variable]) ^ HashPart(variable, after[variable]);
            }
            states->Records[states->Count].Hash = hash;
            return states->InternCandidate();
        }

        static bool IsAvailable(Searcher* with, int state, Move* move) =>
            with->StepResult(move->FirstResult + AvailableResult, with->States.Records[state].ResultRow) >= 0.5;

        static Expansion Expand(Searcher* with, int parent)
        {
            SearchHeader* search = with->Search;
            Label from = with->Labels[parent];
            int row = with->States.Records[from.State].ResultRow;
            Expansion outcome = Expansion.DeadEnd;
            for (int index = 0; index < search->Moves.Count; index++)
            {
                Move* move = &MovesOf(search)[index];
                if (!IsAvailable(with, from.State, move)) continue;
                outcome = Expansion.WentOn;
                int state = StateAfter(with, from.State, move);
                if (with->States.Count > with->StateRoom || with->LabelCount == with->StateRoom * Searcher.LabelsAState)
                    return Expansion.OutOfRoom;
                double cost = from.Cost + Clamp(with->StepResult(move->FirstResult + CostResult, row), 0, Dearest);
                var way = new Label
                {
                    Cost = cost, RoundedCost = NearestWhole(cost * CostUnits), State = state, Parent = parent,
                    Move = index, Steps = from.Steps + 1, Next = with->States.Records[state].FirstLabel,
                };
                if (IsNewWay(with, &way)) AddLabel(with, &way);
            }
            return outcome;
        }

        /// <summary>Takes the first label from the queue, with its state stepped, or None if it was beaten.</summary>
        static int TakeLabel(Searcher* with)
        {
            Label* way = &with->Labels[with->Queue.ItemAt(0)];
            if (!way->IsBeaten && !with->IsStepped(way->State)) with->StepForemost();
            int index = with->Queue.PopItem();
            return way->IsBeaten ? None : index;
        }

        static double GoalResult(Searcher* with, Label* way) =>
            with->StepResult(Routine.GoalResult, with->States.Records[way->State].ResultRow);

        /// <summary>Once no plan is found, the longest ways take a step, to tell whether the depth hid a state.</summary>
        static bool DepthHidAState(Searcher* with)
        {
            SearchHeader* search = with->Search;
            for (int index = 0; index < with->LabelCount; index++)
            {
                if (with->Labels[index].Steps == search->Depth) with->Queue.PushItem(0, 0, index);
            }
            while (with->Queue.Size > 0)
            {
                int index = TakeLabel(with), known = with->States.Count;
                for (Move* move = MovesOf(search), end = move + search->Moves.Count; index != None && move < end; move++)
                {
                    int state = with->Labels[index].State;
                    if (IsAvailable(with, state, move) && StateAfter(with, state, move) == known) return true;
                }
            }
            return false;
        }

        /// <summary>Gives the label that ends the cheapest plan, or an outcome.</summary>
        static int Plan(Searcher* with)
        {
            Label* labels = with->Labels;
            int best = (int)Outcome.NoPlan;
            while (with->Queue.Size > 0)
            {
                // After the first plan, only those that tie with it are looked at.
                Label* way = &labels[with->Queue.ItemAt(0)];
                if (best > 0 && (way->RoundedCost > labels[best].RoundedCost || way->Steps > labels[best].Steps)) break;
                int index = TakeLabel(with);
                if (index == None) continue;
                if (GoalResult(with, way) >= 0.5)
                {
                    if (way->Steps > 0 && (best < 0 || IsListedFirst(with, way->Parent, way->Move, best))) best = index;
                }
                else if (best < 0 && way->Steps < with->Search->Depth && Expand(with, index) == Expansion.OutOfRoom)
                {
                    return (int)Outcome.OutOfStates;
                }
            }
            return best < 0 && DepthHidAState(with) ? (int)Outcome.OutOfSteps : best;
        }

        /// <summary>Gives the label that ends the best sequence, with its worth for a cost, or an outcome.</summary>
        static int LookAhead(Searcher* with)
        {
            int best = (int)Outcome.NoPlan;
            double bestWorth = -Unbounded;
            while (with->Queue.Size > 0)
            {
                int index = TakeLabel(with);
                Label* way = &with->Labels[index];
                Expansion outcome = way->Steps < with->Search->Depth ? Expand(with, index) : Expansion.DeadEnd;
                if (outcome == Expansion.OutOfRoom) return (int)Outcome.OutOfStates;
                if (outcome == Expansion.WentOn || way->Steps == 0) continue;
                double worth = GoalResult(with, way);
                if (worth > bestWorth
                    || (worth == bestWorth && best > 0 && IsListedFirst(with, way->Parent, way->Move, best)))
                {
                    (best, bestWorth) = (index, worth);
                }
            }
            if (best > 0) with->Labels[best].Cost = bestWorth;
            return best;
        }

        static int SearchFor(Searcher* with, Frame* frame, Line* line, int agent)
        {
            SearchHeader* search = with->Search;
            for (int variable = 0; variable < search->VariableCount; variable++)
            {
                with->States.Values[variable] =
                    WithoutNegativeZero(ListedOperand(frame, line, (uint)(FirstVariableOperand + variable))[agent]);
            }
            with->States.RestartStates();
            with->FavouriteMove = None;
            for (int move = 0; move < search->Moves.Count; move++)
            {
                if (MovesOf(search)[move].Action == ListedOperand(frame, line, FavouriteOperand)[agent])
                    with->FavouriteMove = move;
            }
            with->SetGiven(frame, line, agent);
            with->Queue.Size = with->LabelCount = with->FreeRow = 0;
            var start = new Label { Parent = None, Move = None, Next = None };
            AddLabel(with, &start);
            return search->IsLookahead != 0 ? LookAhead(with) : Plan(with);
        }

        static double* FindingsOf(Searcher* with, int agent) => with->Findings + agent * 2L * with->Search->Depth;

        static void WriteFindings(Searcher* with, int agent, int found)
        {
            double* actions = FindingsOf(with, agent), costs = actions + with->Search->Depth;
            for (int step = 0; step < with->Search->Depth; step++)
            {
                actions[step] = -1;
                costs[step] = found > 0 ? with->Labels[found].Cost : 0;
            }
            for (; found > 0; found = with->Labels[found].Parent)
            {
                Label* way = &with->Labels[found];
                actions[way->Steps - 1] = MovesOf(with->Search)[way->Move].Action;
                costs[way->Steps - 1] = way->Cost;
            }
        }

        /// <summary>For each agent whose mask holds. Fails if the frame has too little room, and tells the job.</summary>
        public static bool SearchBlock(Frame* frame, Line* line)
        {
            Searcher* with = &frame->Searchers[(int)NumbersOf(frame->Routine, line)[0]];
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
            {
                bool isAsked = ListedOperand(frame, line, MaskOperand)[agent] >= 0.5;
                int found = isAsked ? SearchFor(with, frame, line, agent) : (int)Outcome.NoPlan;
                if (found == (int)Outcome.OutOfStates && with->StateRoom < with->Search->MostStates)
                {
                    frame->Tick->Job->LacksStateRoom = true;
                    return false;
                }
                WriteFindings(with, agent, found);
                RegisterAt(frame, line->Target)[agent] = found > 0 ? with->Labels[found].Steps : found;
            }
            return true;
        }

        public static void ReadFindings(Frame* frame, Line* line)
        {
            double* numbers = NumbersOf(frame->Routine, line), target = RegisterAt(frame, line->Target);
            Searcher* with = &frame->Searchers[(int)numbers[0]];
            for (int agent = 0; agent < AgentsInBlock(frame); agent++)
                target[agent] = FindingsOf(with, agent)[(int)numbers[1]];
        }
    }
}
