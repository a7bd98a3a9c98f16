namespace Impel.Engine
{
    /// <summary>The caller's numbers, read or written in place. Step is 1, or 0 to repeat a value.</summary>
    internal unsafe struct Column
    {
        /// <summary>An input's memory goes on to the end of a cache line, since it is read in whole vectors.</summary>
        public double* Values;
        public long Length, Step;
    }

    /// <summary>The caller's items, in order of agent.</summary>
    internal unsafe struct ItemList
    {
        public void* Items;
        public long Count;
    }

    /// <summary>One tick for some agents. An agent's state is its slots, which are columns, and its records.</summary>
    internal unsafe struct Job
    {
        public Frame* Frame;
        /// <summary>The routine's inputs, of which the first are the groups' counts, then its results.</summary>
        public Column* Columns;
        public int Agents;
        public ItemList Events, Reports, Records;
        /// <summary>The tick writes the next records here. Their count is -1 if they did not fit.</summary>
        public MemoryRecord* NextRecords;
        public long RecordRoom, NextRecordCount;
        /// <summary>Set if a search outgrew the frame's room for states before it reached its own limit.</summary>
        public bool LacksStateRoom;
        /// <summary>Set if one agent's shortlist did not fit in the frame's rows.</summary>
        public bool LacksRows;
    }
}
