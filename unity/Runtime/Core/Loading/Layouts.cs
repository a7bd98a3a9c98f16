using System;
using Impel.Engine;

// What a routine's columns and results mean, as ir/asset_layout.py describes it.
// A column or a position that a brain does not have is -1.
namespace Impel.Loading
{
    internal sealed class GroupLayout
    {
        public Form Form;
        public int KeyColumn;
        /// <summary>A table's, or null for a group whose members the game gives.</summary>
        public string[] Rows;
    }

    internal sealed class ActionLayout
    {
        public string Name;
        /// <summary>Positions among the brain's groups, in the order of its "for".</summary>
        public int[] Groups;
        /// <summary>Those groups' names, by their numbers.</summary>
        public int[] GroupNames;
    }

    internal sealed class LayerLayout
    {
        public string Name;
        /// <summary>A plan is its cost, then as many steps as the depth.</summary>
        public int First, Held, Plan, Depth;

        public int Action => First + (int)LayerResult.Action;

        public int Target => First + (int)LayerResult.Target;

        public int Score => First + (int)LayerResult.Score;

        public int Started => First + (int)LayerResult.Started;
    }

    internal sealed class OutputLayout
    {
        public string Name;
        public ValueKind Kind;
        public int Number, Position;
        /// <summary>Those that return it, or null for always.</summary>
        public int[] Actions;
        /// <summary>Positions among the brain's tag names.</summary>
        public int[] Tags;
        /// <summary>The group or table that it refers to.</summary>
        public int Group;
        public string GroupName;

        public bool IsReturnedBy(int action) => Actions == null || Array.IndexOf(Actions, action) >= 0;
    }

    internal sealed class SlotLayout
    {
        public const double None = -1, Gone = -2;

        public string Key;
        public SlotForm Form;
        public string[] Names;
        public bool IsTimestamp;
        public double Start;
        public int Column, Position;

        /// <summary>The value that a stored state leaves out.</summary>
        public double Absent => Form == SlotForm.Number ? Ir.Nothing : None;

        /// <summary>A timestamp is shifted, so it must be a number.</summary>
        public bool IsSound => CanHold(Start) && (Form == SlotForm.Number || !IsTimestamp);

        /// <summary>Whether a state could be saved with this value.</summary>
        public bool CanHold(double value) => Form switch
        {
            SlotForm.Number => Scalars.IsFinite(value),
            SlotForm.Name => value <= None || Scalars.IsWholeWithin(value, 0, Names.Length),
            _ => value < Id.WholeLimit,
        };
    }

    internal sealed class TargetMemoryLayout
    {
        public string Key;
        public int Domain;
    }

    internal sealed class EventLayout
    {
        public Form Form;
        public bool AsksAtMe;
    }
}
