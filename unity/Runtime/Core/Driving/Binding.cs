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
        public readonly CompiledBrain Compiled;
        public readonly Feed[] Inputs;
        /// <summary>For each of the compiled brain's groups: the position of the game's, or -1.</summary>
        public readonly (int Given, Feed[] Feeds)[] Groups;
        /// <summary>For each of the game's events: the position of the compiled brain's handler, or -1.</summary>
        public readonly (int Handler, Feed[] Feeds)[] Events;
        /// <summary>Names what the game sets to no effect, or is null.</summary>
        public readonly string Warning;
        readonly ThreadLocal<ExecutionContext> _contexts;

        public Binding(CompiledBrain first, CompiledBrain compiled)
        {
            if (compiled.Name != first.Name)
                throw new ImpelException($"This is the brain \"{compiled.Name}\", not \"{first.Name}\".");
            foreach (OutputLayout output in first.Outputs)
            {
                if (!compiled.Outputs.Any(each => each.Name == output.Name && each.Kind == output.Kind))
                    throw Unfit($"may read the output {output.Name}");
            }
            string lost =
                string.Join(", ", VariablesOf(first).Except(VariablesOf(compiled)).Select(each => each.Label));
            Warning = lost == "" ? null : $"Since its reload, the brain ignores what the game sets for: {lost}.";
            Compiled = compiled;
            Inputs = Feed.Of(first.Inputs, compiled.Inputs, compiled);
            Groups = Array.ConvertAll(compiled.Groups, group =>
            {
                int given = Array.FindIndex(first.Groups, each => each.Form.Name == group.Form.Name);
                return (given, given < 0 ? null : Feed.Of(first.Groups[given].Form, group.Form, compiled));
            });
            Events = Array.ConvertAll(first.Events, given =>
            {
                int handler = Array.FindIndex(compiled.Events, each => each.Form.Name == given.Form.Name);
                if (handler < 0) return (handler, null);
                return (handler, Feed.Of(given.Form, compiled.Events[handler].Form, compiled));
            });
            _contexts = new ThreadLocal<ExecutionContext>(() => new ExecutionContext(compiled));
        }

        /// <summary>This thread's.</summary>
        public ExecutionContext Context => _contexts.Value;

        public static ImpelException Unfit(string need) =>
            new ImpelException($"The running game {need}, which this version lacks. Export the brain, and restart.");

        static IEnumerable<(string Label, ValueKind)> VariablesOf(CompiledBrain compiled) =>
            from form in compiled.Groups.Select(each => each.Form).Prepend(compiled.Inputs)
                .Concat(compiled.Events.Select(each => each.Form))
            from variable in form.Variables
            select (form.Label(variable), variable.Kind);
    }
}
