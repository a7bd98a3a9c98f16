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
        public Id[] Targets = Array.Empty<Id>();

        public void Begin(CompiledBrain compiled, long seed)
        {
            if (Compiled != compiled)
                (Compiled, Results, Targets) =
                    (compiled, new double[compiled.ResultCount], new Id[compiled.Layers.Length]);
            (Number, Seed) = (unchecked(Number + 1), seed);
            Warnings.Clear();
        }

        public void Warn(string warning)
        {
            if (!Warnings.Contains(warning)) Warnings.Add(warning);
        }
    }
}
