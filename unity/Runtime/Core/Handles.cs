using Impel.Loading;

namespace Impel
{
    // `impel export` writes these for each brain. They go by name, so they also suit a brain that extends it.

    /// <summary>One of the agent's inputs.</summary>
    /// <typeparam name="T">double, bool, Vector3d, TagSet, a Row, a Reference, or string for an enum.</typeparam>
    public readonly struct Input<T>
    {
        internal readonly int Name;

        /// <summary>Refers to an input by name.</summary>
        /// <param name="name">Its name in the brain, such as "mana".</param>
        public Input(string name) => Name = Names.NumberOf(name);
    }

    /// <summary>A target group.</summary>
    public readonly struct Group
    {
        internal readonly int Name;

        /// <summary>Refers to a target group by name.</summary>
        /// <param name="name">Its name in the brain, such as "ally".</param>
        public Group(string name) => Name = Names.NumberOf(name);
    }

    /// <summary>A table. Its members are its rows, which are written in the brain.</summary>
    /// <typeparam name="T">Stands for the table: the class of its rows that <c>impel export</c> writes.</typeparam>
    public readonly struct Table<T>
    {
        internal readonly int Name;

        /// <summary>Refers to a table by name.</summary>
        /// <param name="name">Its name in the brain, such as "ability".</param>
        public Table(string name) => Name = Names.NumberOf(name);
    }

    /// <summary>A variable of a group's members, such as "ally.health".</summary>
    /// <typeparam name="T">double, bool, Vector3d, TagSet, a Row, a Reference, or string for an enum.</typeparam>
    public readonly struct MemberInput<T>
    {
        internal readonly int Name;

        /// <summary>Refers to a variable of a group's members by name.</summary>
        /// <param name="name">The names of the group and the variable, such as "ally.health".</param>
        public MemberInput(string name) => Name = Names.NumberOf(name);
    }

    /// <summary>A type of event.</summary>
    public readonly struct EventName
    {
        internal readonly int Name;

        /// <summary>Refers to a type of event by name.</summary>
        /// <param name="name">Its name in the brain, such as "hit".</param>
        public EventName(string name) => Name = Names.NumberOf(name);
    }

    /// <summary>A field of an event, such as "hit.damage".</summary>
    /// <typeparam name="T">double, bool, Vector3d, TagSet, a Row, a Reference, or string for an enum.</typeparam>
    public readonly struct EventField<T>
    {
        internal readonly int Name;

        /// <summary>Refers to a field of an event by name.</summary>
        /// <param name="name">The names of the event and the field, such as "hit.damage".</param>
        public EventField(string name) => Name = Names.NumberOf(name);
    }

    /// <summary>One of a decision's outputs.</summary>
    /// <typeparam name="T">double, Vector3d, TagSet, a Row, a Reference, or string for an enum.</typeparam>
    public readonly struct Output<T>
    {
        internal readonly int Name;

        /// <summary>Refers to an output by name.</summary>
        /// <param name="name">Its name in the brain, such as "pace".</param>
        public Output(string name) => Name = Names.NumberOf(name);
    }
}
