using System;
using System.Collections.Generic;
using System.Linq;
using Impel.Engine;
using static Impel.Loading.AssetFile;

namespace Impel.Loading
{
    /// <summary>
    /// One version of a brain: its routine, and the names of its columns and results. It never changes.
    /// </summary>
    internal sealed unsafe class CompiledBrain
    {
        public readonly string Name, Revision;
        public readonly string[] EnumNames, TagNames, StateKinds;
        /// <summary>It lasts as long as this does.</summary>
        public readonly RoutineHeader* Routine;
        /// <summary>What each column holds until it is given something else.</summary>
        public readonly double[] Resting;
        public readonly Form Inputs;
        /// <summary>The tables are among them.</summary>
        public readonly GroupLayout[] Groups;
        public readonly CombinationLimit CombinationLimit;
        public readonly EventLayout[] Events;
        public readonly ActionLayout[] Actions;
        /// <summary>The most groups that one action is for.</summary>
        public readonly int MostTargets;
        public readonly LayerLayout[] Layers;
        public readonly OutputLayout[] Outputs;
        /// <summary>The outputs that refer to a member or a row.</summary>
        public readonly OutputLayout[] References;
        public readonly (int Position, string Warning)[] GiveUps;
        public readonly int SeedColumn, KeyColumn, TimeColumn, LastTimeColumn, ResultCount, EventWidth;
        public readonly SlotLayout[] Slots;
        public readonly TargetMemoryLayout[] TargetMemories;
        /// <summary>With no more than the safe records in its target memories, a state is within the limit.</summary>
        public readonly int MostStateBytes, SafeRecords;
        public readonly string EvictionWarning;
        readonly AssetFile _file;

        public CompiledBrain(byte[] bytes)
        {
            _file = new AssetFile(bytes);
            AssetHeader* asset = _file.Header;
            Routine = &asset->Routine;
            (Name, Revision) = (Text(&asset->Name), Text(&asset->Revision));
            (EnumNames, StateKinds) = (Texts(&asset->EnumNames), Texts(&asset->StateKinds));
            Resting = Copied<double>(&asset->Resting);
            TagNames = Texts(&asset->TagNames);
            string[] groupNames = Each(&asset->Groups, (GroupEntry* each) => Text(&each->Name));
            string[][] rows = Each(&asset->Groups, (GroupEntry* each) => Texts(&each->Rows));
            Form FormOf(string name, Span* variables, bool isEvent = false) => new Form(
                Name, name, isEvent,
                Each(variables, (Variable* each) => new Field(this, asset, each, groupNames, rows)));
            Inputs = FormOf("", &asset->Inputs);
            Groups = Each(&asset->Groups, (GroupEntry* each) => new GroupLayout
            {
                Form = FormOf(Text(&each->Name), &each->Variables), KeyColumn = each->KeyColumn,
                Rows = each->IsTable != 0 ? Texts(&each->Rows) : null,
            });
            CombinationLimit = new CombinationLimit(asset, groupNames);
            Events = Each(&asset->Events, (EventEntry* each) => new EventLayout
            {
                Form = FormOf(Text(&each->Name), &each->Fields, isEvent: true), AsksAtMe = each->AsksAtMe != 0,
            });
            Actions = Each(&asset->Actions, (ActionEntry* each) => new ActionLayout
            {
                Name = Text(&each->Name), Groups = Copied<int>(&each->Groups),
                GroupNames = Array.ConvertAll(Copied<int>(&each->Groups), group => Groups[group].Form.Number),
            });
            MostTargets = Actions.Select(action => action.Groups.Length).DefaultIfEmpty().Max();
            Layers = Each(&asset->Layers, (LayerEntry* each) => new LayerLayout
            {
                Name = Text(&each->Name), First = each->First, Held = each->Held,
                Plan = each->Plan, Depth = each->Depth,
            });
            Outputs = Each(&asset->Outputs, (OutputEntry* each) => new OutputLayout
            {
                Name = Text(&each->Name), Number = Names.NumberOf(Text(&each->Name)), Kind = (ValueKind)each->Kind,
                Position = each->Position, Actions = each->IsAlwaysReturned != 0 ? null : Copied<int>(&each->Actions),
                Tags = Copied<int>(&each->Tags), Group = each->Group,
                GroupName = each->Group < 0 ? null : groupNames[each->Group],
            });
            References = Array.FindAll(Outputs, output => output.Group >= 0);
            GiveUps = Each(&asset->GiveUps, (GiveUpEntry* each) => (each->Position, Text(&each->Warning)));
            (SeedColumn, KeyColumn, TimeColumn) = (asset->SeedColumn, asset->AgentKeyColumn, asset->TimeColumn);
            (LastTimeColumn, EventWidth) = (Routine->Tick.LastTimeColumn, Routine->Tick.EventWidth);
            ResultCount = Routine->ResultCount;
            int[] timestamps = Copied<int>(&Routine->Tick.TimestampColumns);
            Slots = Each(&asset->Slots, (SlotEntry* each) => new SlotLayout
            {
                Key = Text(&each->Key), Form = (SlotForm)each->Form, Names = Texts(&each->Names), Column = each->Column,
                IsTimestamp = timestamps.Contains(each->Column), Start = Resting[each->Column],
                Position = each->Position,
            });
            TargetMemories = Each(
                &asset->TargetMemories,
                (MemoryEntry* each) => new TargetMemoryLayout { Key = Text(&each->Key), Domain = each->Domain });
            (MostStateBytes, SafeRecords) = (asset->MostStateBytes, asset->SafeRecords);
            EvictionWarning = Text(&asset->EvictionWarning);
            // The engine has checked every position, but not what only a host gives a meaning.
            if (!Array.TrueForAll(Resting, Scalars.IsFinite) || !Array.TrueForAll(Slots, slot => slot.IsSound))
                throw Damaged();
            GC.KeepAlive(_file);
        }

        /// <summary>What a game sets.</summary>
        public IEnumerable<Form> Forms => Groups.Where(group => group.Rows == null).Select(group => group.Form)
            .Prepend(Inputs).Concat(Events.Select(each => each.Form));

        public bool IsRandom => SeedColumn >= 0;

        public bool IsTimed => LastTimeColumn >= 0;
    }
}
