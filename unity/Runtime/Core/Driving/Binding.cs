using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Impel.Engine;
using Impel.Loading;

namespace Impel.Driving
{
    /// <summary>Joins, by their names, what a game sets to the columns of the compiled brain that decides.</summary>
    internal sealed class Binding
    {
        const string IsATable = "is a table, whose rows are written in the brain, so it was ignored.";

        public readonly CompiledBrain Compiled;
        public readonly Feed[] Inputs;
        /// <summary>For each of the compiled brain's groups: the position of the game's, or -1.</summary>
        public readonly (int Given, Feed[] Feeds)[] Groups;
        /// <summary>For each of the game's events: the position of the compiled brain's handler, or -1.</summary>
        public readonly (int Handler, Feed[] Feeds)[] Events;
        /// <summary>The game's groups that are tables in the compiled brain, so that members have no effect.</summary>
        public readonly (int Given, string Warning)[] Tables;
        /// <summary>Names what the game sets to no effect, or is null.</summary>
        public readonly string Warning;
        readonly HashSet<(Field, string)> _lostChoices = new HashSet<(Field, string)>();
        readonly ThreadLocal<ExecutionContext> _contexts;

        public Binding(CompiledBrain first, CompiledBrain compiled)
        {
            if (compiled.Name != first.Name)
                throw new ImpelException($"This is the brain \"{compiled.Name}\", not \"{first.Name}\".");
            foreach (OutputLayout output in first.Outputs)
            {
                if (!compiled.Outputs.Any(
                        each => (each.Name, each.Kind, each.GroupName) == (output.Name, output.Kind, output.GroupName)))
                    throw Unfit($"may read the output {output.Name}");
            }
            var ignored = new List<string>();
            foreach ((string label, Field given, Field wanted) in Pairs(first, compiled))
            {
                if (wanted == null) ignored.Add(label);
                if (wanted == null || !given.CanGrow) continue;
                foreach (string choice in given.Known.Names.Except(wanted.Choices))
                {
                    _lostChoices.Add((given, choice));
                    ignored.Add($"\"{choice}\" in {label}");
                }
            }
            string lost = string.Join(", ", ignored);
            Warning = lost == "" ? null : $"Since its reload, the brain ignores what the game sets for: {lost}.";
            Compiled = compiled;
            Inputs = Feed.Of(first.Inputs, compiled.Inputs);
            Groups = Array.ConvertAll(compiled.Groups, group =>
            {
                int given = Array.FindIndex(first.Groups, each => each.Form.Name == group.Form.Name);
                return (given, given < 0 || group.Rows != null ? null : Feed.Of(first.Groups[given].Form, group.Form));
            });
            Tables = (
                from position in Enumerable.Range(0, Groups.Length)
                where compiled.Groups[position].Rows != null && Groups[position].Given >= 0
                select (Groups[position].Given, $"targets.{compiled.Groups[position].Form.Name} {IsATable}")).ToArray();
            Events = Array.ConvertAll(first.Events, given =>
            {
                int handler = Array.FindIndex(compiled.Events, each => each.Form.Name == given.Form.Name);
                if (handler < 0) return (handler, null);
                return (handler, Feed.Of(given.Form, compiled.Events[handler].Form));
            });
            _contexts = new ThreadLocal<ExecutionContext>(() => new ExecutionContext(compiled));
        }

        /// <summary>This thread's.</summary>
        public ExecutionContext Context => _contexts.Value;

        /// <summary>Binds a later version, and lets the game set the tags and rows that it brings.</summary>
        public static Binding Reloaded(CompiledBrain first, CompiledBrain compiled)
        {
            // A version that is refused must leave nothing behind.
            _ = new Binding(first, compiled);
            foreach ((_, Field given, Field wanted) in Pairs(first, compiled))
            {
                if (wanted != null && given.CanGrow) given.Learn(wanted);
            }
            return new Binding(first, compiled);
        }

        /// <summary>Whether a tag or a row that the game knows is gone from the compiled brain.</summary>
        public bool Ignores(Field given, string choice) => _lostChoices.Contains((given, choice));

        public static ImpelException Unfit(string need) =>
            new ImpelException($"The running game {need}, which this version lacks. Export the brain, and restart.");

        /// <summary>Each variable that the game sets, with the compiled brain's or null.</summary>
        static IEnumerable<(string, Field, Field)> Pairs(CompiledBrain first, CompiledBrain compiled) =>
            from form in first.Forms
            let other = compiled.Forms.FirstOrDefault(each => (each.Name, each.IsEvent) == (form.Name, form.IsEvent))
            from variable in form.Variables
            select (form.Label(variable), variable, other?.Find(variable));
    }
}
