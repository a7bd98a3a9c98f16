using static Impel.Engine.Ir;
using static Impel.Engine.Routine;
using static Impel.Engine.Scalars;
using static Impel.Engine.Soundness;

namespace Impel.Engine
{
    /// <summary>Checks an exported file: its header, its routine, and every name and position in it.</summary>
    internal sealed unsafe class Asset
    {
        const uint CrcPolynomial = 0xEDB88320;
        // The magic bytes before the line end.
        static readonly int NameSize = AssetMagic.Length - 2;
        static readonly int ChecksumAt = AssetMagic.Length + sizeof(int);
        static readonly int AssetAt = AssetMagic.Length + sizeof(FileHeader);

        AssetHeader* _asset;
        RoutineHeader* _routine;
        byte* _end;

        delegate bool ItemCheck(void* item);

        bool AreAll<T>(Span* span, ItemCheck isSound) where T : unmanaged
        {
            if (!Fits<T>(span, _end)) return false;
            for (int index = 0; index < span->Count; index++)
            {
                if (!isSound(Items<T>(span) + index)) return false;
            }
            return true;
        }

        bool IsText(void* item)
        {
            var text = (Span*)item;
            return Fits<byte>(text, _end) && Items<byte>(text) + text->Count < _end
                && Items<byte>(text)[text->Count] == 0;
        }

        bool AreIndices(Span* span, int count) => Fits<int>(span, _end) && AreWithin(span, 0, count);

        bool AreResults(long first, long count) => count >= 0 && IsWithin(first, 0, _routine->ResultCount - count + 1);

        public static int WidthOf(AssetHeader* asset, int kind)
        {
            if (kind == (int)ValueKind.Tags) return 1 + (asset->TagNames.Count - 1) / BitsPerWord;
            return kind == (int)ValueKind.Vector ? 3 : 1;
        }

        /// <summary>A row is a table's, and a member a sent group's. Nothing else refers to either.</summary>
        bool IsGroupFor(int kind, int group)
        {
            if (group == -1) return kind != (int)ValueKind.Row;
            if (!IsWithin(group, 0, _asset->Groups.Count)) return false;
            bool isTable = Items<GroupEntry>(&_asset->Groups)[group].IsTable != 0;
            return kind == (int)(isTable ? ValueKind.Row : ValueKind.Member);
        }

        bool AreAxes(Span* groups) => groups->Count <= MostAxes && AreIndices(groups, _routine->GroupCount);

        /// <summary>All but its column, which depends on whose it is.</summary>
        bool IsSoundVariable(void* item)
        {
            var variable = (Variable*)item;
            int nameCount = variable->Kind == (int)ValueKind.Tags ? _asset->TagNames.Count : _asset->EnumNames.Count;
            return IsText(&variable->Name) && IsWithin(variable->Kind, 0, ValueKindEnd)
                && Fits<double>(&variable->Defaults, _end)
                && (variable->Defaults.Count == 0 || variable->Defaults.Count == WidthOf(_asset, variable->Kind))
                && AreIndices(&variable->Choices, nameCount) && IsGroupFor(variable->Kind, variable->Group);
        }

        bool AreVariablesOf(Span* span, int domain)
        {
            if (!AreAll<Variable>(span, IsSoundVariable)) return false;
            for (int index = 0; index < span->Count; index++)
            {
                Variable* variable = Items<Variable>(span) + index;
                for (long axis = 0; axis < WidthOf(_asset, variable->Kind); axis++)
                {
                    if (!IsInputOf(_routine, variable->Column + axis, domain)) return false;
                }
            }
            return true;
        }

        bool IsSoundGroup(void* item)
        {
            var group = (GroupEntry*)item;
            int position = (int)(group - Items<GroupEntry>(&_asset->Groups));
            if (!IsText(&group->Name) || !IsAgentInput(_routine, position) || !AreAll<Span>(&group->Rows, IsText))
                return false;
            if (group->IsTable != 0)
                return group->KeyColumn == -1 && AreAll<Variable>(&group->Variables, IsSoundVariable);
            return group->Rows.Count == 0 && AreVariablesOf(&group->Variables, FirstGroup + position)
                && (group->KeyColumn == -1 || IsInputOf(_routine, group->KeyColumn, FirstGroup + position));
        }

        bool IsSoundCombination(void* item)
        {
            var combination = (CombinationEntry*)item;
            return IsText(&combination->Owner) && AreAxes(&combination->Groups);
        }

        bool IsSoundEvent(void* item)
        {
            var entry = (EventEntry*)item;
            if (!IsText(&entry->Name) || !AreAll<Variable>(&entry->Fields, IsSoundVariable)) return false;
            int width = _routine->Tick.EventWidth;
            for (int index = 0; index < entry->Fields.Count; index++)
            {
                Variable* field = Items<Variable>(&entry->Fields) + index;
                if (!IsWithin(field->Column, EventNumberEnd, width - WidthOf(_asset, field->Kind) + 1)) return false;
            }
            return width >= EventNumberEnd;
        }

        bool IsSoundAction(void* item)
        {
            var action = (ActionEntry*)item;
            return IsText(&action->Name) && AreAxes(&action->Groups);
        }

        bool IsSoundOutput(void* item)
        {
            var output = (OutputEntry*)item;
            return IsText(&output->Name) && IsWithin(output->Kind, 0, ValueKindEnd) && output->Position >= 0
                && AreIndices(&output->Actions, _asset->Actions.Count)
                && AreIndices(&output->Tags, _asset->TagNames.Count) && IsGroupFor(output->Kind, output->Group);
        }

        /// <summary>Once the outputs are known to be sound.</summary>
        bool IsSoundLayer(void* item)
        {
            var layer = (LayerEntry*)item;
            for (int index = 0; index < _asset->Outputs.Count; index++)
            {
                OutputEntry* output = Items<OutputEntry>(&_asset->Outputs) + index;
                if (!AreResults((long)layer->First + output->Position, WidthOf(_asset, output->Kind))) return false;
            }
            return IsText(&layer->Name) && AreResults(layer->First, LayerResultEnd)
                && (layer->Held == -1 || AreResults(layer->Held, 1)) && layer->Depth >= 0
                && (layer->Plan == -1 ? layer->Depth == 0 : AreResults(layer->Plan, layer->Depth + 1L));
        }

        bool IsSoundGiveUp(void* item)
        {
            var giveUp = (GiveUpEntry*)item;
            return IsText(&giveUp->Warning) && AreResults(giveUp->Position, 1);
        }

        bool IsSoundSlot(void* item)
        {
            var slot = (SlotEntry*)item;
            return IsText(&slot->Key) && IsWithin(slot->Form, 0, SlotFormEnd) && AreAll<Span>(&slot->Names, IsText)
                && IsAgentInput(_routine, slot->Column) && AreResults(slot->Position, 1);
        }

        bool IsSoundMemory(void* item)
        {
            var memory = (MemoryEntry*)item;
            return IsText(&memory->Key) && IsWithin(memory->Domain, FirstGroup, DomainCount(_routine));
        }

        bool HasCountsOfItsRoutine() =>
            _asset->Resting.Count == InputCount(_routine) && _asset->Groups.Count == _routine->GroupCount
            && _asset->Events.Count == _routine->Tick.Handlers.Count
            && _asset->Actions.Count == _routine->Tick.ReportColumns.Count
            && _asset->TargetMemories.Count == _routine->Tick.Lifetimes.Count && _asset->Layers.Count > 0;

        bool IsSoundAsset() =>
            IsSound(_asset, _end - (byte*)_asset) && HasCountsOfItsRoutine() && IsText(&_asset->Name)
            && IsText(&_asset->Revision) && IsText(&_asset->EvictionWarning) && Fits<double>(&_asset->Resting, _end)
            && IsAgentInputOrNone(_routine, _asset->TimeColumn) && IsAgentInputOrNone(_routine, _asset->SeedColumn)
            && IsAgentInputOrNone(_routine, _asset->AgentKeyColumn) && AreAll<Span>(&_asset->EnumNames, IsText)
            && AreAll<Span>(&_asset->TagNames, IsText) && AreAll<Span>(&_asset->StateKinds, IsText)
            && AreAll<GroupEntry>(&_asset->Groups, IsSoundGroup) && AreVariablesOf(&_asset->Inputs, Ir.Agent)
            && AreAll<CombinationEntry>(&_asset->Combinations, IsSoundCombination) && _asset->MostCombinations > 0
            && IsText(&_asset->CombinationsLimit) && AreAll<EventEntry>(&_asset->Events, IsSoundEvent)
            && AreAll<ActionEntry>(&_asset->Actions, IsSoundAction)
            && AreAll<OutputEntry>(&_asset->Outputs, IsSoundOutput) && AreAll<LayerEntry>(&_asset->Layers, IsSoundLayer)
            && AreAll<GiveUpEntry>(&_asset->GiveUps, IsSoundGiveUp) && AreAll<SlotEntry>(&_asset->Slots, IsSoundSlot)
            && AreAll<MemoryEntry>(&_asset->TargetMemories, IsSoundMemory);

        static bool OpensWithMagic(byte* bytes, long size, int count)
        {
            for (int at = 0; at < count; at++)
            {
                if (at == size || bytes[at] != AssetMagic[at]) return false;
            }
            return true;
        }

        /// <summary>What the file's header must hold as its checksum.</summary>
        static uint AssetChecksum(byte* file, long size)
        {
            uint* table = stackalloc uint[byte.MaxValue + 1];
            for (uint octet = 0; octet <= byte.MaxValue; octet++)
            {
                table[octet] = octet;
                for (int bit = 0; bit < 8; bit++)
                    table[octet] = (table[octet] >> 1) ^ (table[octet] & 1) * CrcPolynomial;
            }
            uint crc = uint.MaxValue;
            for (long at = 0; at < size; at++)
            {
                if ((ulong)(at - ChecksumAt) >= sizeof(uint)) crc = (crc >> 8) ^ table[(byte)crc ^ file[at]];
            }
            return ~crc;
        }

        public static FileHeader* FileHeaderIn(byte* file) => (FileHeader*)(file + AssetMagic.Length);

        /// <summary>Of a file that is sound.</summary>
        public static AssetHeader* AssetIn(byte* file) => (AssetHeader*)(file + AssetAt);

        public static AssetCheck CheckAsset(byte* file, long size)
        {
            if ((ulong)file % sizeof(double) != 0) return AssetCheck.Misaligned;
            if (!OpensWithMagic(file, size, NameSize)) return AssetCheck.NotAnAsset;
            if (size < AssetAt) return AssetCheck.Damaged;
            if (!OpensWithMagic(file, size, AssetMagic.Length)) return AssetCheck.TreatedAsText;
            FileHeader* header = FileHeaderIn(file);
            if (header->Checksum != AssetChecksum(file, size)) return AssetCheck.Damaged;
            if (header->Version < AssetVersion) return AssetCheck.TooOld;
            if (header->Version > AssetVersion) return AssetCheck.TooNew;
            if (size < AssetAt + sizeof(AssetHeader)) return AssetCheck.Damaged;
            var bounds = new Asset { _asset = AssetIn(file), _routine = &AssetIn(file)->Routine, _end = file + size };
            return bounds.IsSoundAsset() ? AssetCheck.Sound : AssetCheck.Damaged;
        }
    }
}
