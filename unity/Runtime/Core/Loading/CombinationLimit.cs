using System;
using System.Linq;
using Impel.Engine;
using static Impel.Loading.AssetFile;

namespace Impel.Loading
{
    /// <summary>Refuses members that would make too many combinations, as the service does.</summary>
    internal sealed unsafe class CombinationLimit
    {
        readonly (string Owner, int[] Groups)[] _combined;
        readonly string[] _groupNames;
        readonly int _most;
        readonly string _limit;

        public CombinationLimit(AssetHeader* asset, string[] groupNames)
        {
            _combined = Each(
                &asset->Combinations, (CombinationEntry* each) => (Text(&each->Owner), Copied<int>(&each->Groups)));
            (_groupNames, _most, _limit) = (groupNames, asset->MostCombinations, Text(&asset->CombinationsLimit));
        }

        /// <summary>An empty group counts as one member, since the others are still combined.</summary>
        public void Check(int[] counts)
        {
            foreach ((string owner, int[] groups) in _combined)
            {
                double total = 1;
                foreach (int group in groups) total *= Math.Max(counts[group], 1);
                if (total > _most) throw Refusal(owner, total, groups, counts);
            }
        }

        ImpelException Refusal(string owner, double total, int[] groups, int[] counts)
        {
            string factors = string.Join(
                " \u00D7 ",
                from each in groups
                where counts[each] > 0
                select FormattableString.Invariant($"{counts[each]:N0} {_groupNames[each]}"));
            return new ImpelException(FormattableString.Invariant(
                $"{owner} has {total:N0} combinations ({factors}), which is over {_limit}"));
        }
    }
}
