using System;
using System.Collections.Generic;
using Impel.Loading;

namespace Impel.Driving
{
    /// <summary>An agent's latest decision. It is overwritten, so that deciding allocates nothing.</summary>
    internal sealed class LatestDecision
    {
        public readonly List<string> Warnings = new List<string>();
        public CompiledBrain Compiled;
        public int Number;
        public long Seed;
        public double[] Results = Array.Empty<double>();
        /// <summary>Each layer has room for the most groups that one of the brain's actions has.</summary>
        public (Id Id, int Index)[] Targets;
        /// <summary>These two are by the positions of the results, if the brain has such outputs.</summary>
        public Id[] References;
        public TagSet[] TagSets;

        public void Begin(CompiledBrain compiled, long seed)
        {
            if (Compiled != compiled) MakeRoom(compiled);
            (Number, Seed) = (unchecked(Number + 1), seed);
            Warnings.Clear();
        }

        public void Warn(string warning)
        {
            if (!Warnings.Contains(warning)) Warnings.Add(warning);
        }

        void MakeRoom(CompiledBrain compiled)
        {
            (Compiled, Results) = (compiled, new double[compiled.ResultCount]);
            Targets = new (Id, int)[compiled.Layers.Length * compiled.MostTargets];
            References = compiled.References.Length > 0 ? new Id[compiled.ResultCount] : null;
            TagSets = null;
        }
    }
}
