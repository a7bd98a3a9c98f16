using System;
using Impel.Driving;
using Impel.Loading;

namespace Impel
{
    /// <summary>An exported brain. Any number of agents and threads can share one.</summary>
    public sealed class Brain
    {
        /// <summary>The game sets the inputs of the compiled brain that it loaded, whichever decides.</summary>
        internal readonly CompiledBrain First;
        internal volatile Binding Binding;
        /// <summary>Set while a debugger watches.</summary>
        internal volatile Action<string> Reporter;

        Brain(CompiledBrain compiled) => (First, Binding) = (compiled, new Binding(compiled, compiled));

        /// <summary>Loads an exported brain.</summary>
        /// <param name="asset">The bytes of a .impel file.</param>
        /// <returns>The brain, from which to make agents.</returns>
        /// <exception cref="ImpelException">The asset is damaged, or is from another version of Impel.</exception>
        public static Brain Load(byte[] asset) => new Brain(new CompiledBrain(asset));

        /// <summary>The brain's name, which is that of its YAML file without the extension.</summary>
        public string Name => Binding.Compiled.Name;

        /// <summary>A hash of the brain's meaning, as the editor and the service show it.</summary>
        public string Revision => Binding.Compiled.Revision;

        /// <summary>Makes an agent that decides with this brain.</summary>
        /// <param name="id">Tells agents' random draws apart, and is the "me" of event.at_me.</param>
        /// <returns>A new agent, with no inputs set and nothing remembered.</returns>
        public Agent NewAgent(Id id = default) => new Agent(this, id);

        /// <summary>
        /// Takes another version of this brain. Agents keep their state, and follow it from their next decision.
        /// </summary>
        /// <param name="asset">The bytes of the new .impel file.</param>
        /// <exception cref="ImpelException">
        /// It is damaged, is another brain, or does not fit what the game was compiled for.
        /// </exception>
        public void Reload(byte[] asset)
        {
            var compiled = new CompiledBrain(asset);
            lock (First) Binding = Binding.Reloaded(First, compiled);
        }
    }
}
