using System;
using System.Linq;
using System.Text.RegularExpressions;
using Impel;
using Impel.Brains;
using static Check;

/// <summary>Whatever an asset or a state holds, the runtime decides or throws an ImpelException.</summary>
static class DamageChecks
{
    const int ChecksumAt = 12, FirstWord = 4;

    static readonly double[] Numbers = { 0, -1, -2, 0.5, 1, 2, 3, 7, 64, 1e9, 1e18, 1e300, double.MinValue, double.MaxValue, double.NaN, double.PositiveInfinity };
    static readonly int[] Integers = { 0, 1, -1, 2, 3, 8, 64, 1000, int.MaxValue, int.MinValue };
    static readonly string[] Values = { "0", "-1", "0.5", "1e100", "-1e100", "1.7e308", "-1.7976931348623157e308", "null", "[]", "[1]", "{}", "true", "\"\"", "\"7\"", "\"9007199254740991\"" };

    static readonly (string Name, Action<Agent, int> Sense)[] Brains =
    {
        ("Medic", (agent, tick) =>
        {
            agent.Set(Medic.Mana, 50).Members(Medic.Ally).Add(tick).Set(Medic.AllyHealth, 25);
            agent.Raise(Medic.Events.Scream).Set(Medic.Events.ScreamLoudness, 3);
        }),
        ("Rival", (agent, tick) =>
        {
            for (int id = 0; id < 5 * tick; id++) agent.Members(Rival.Enemy).Add(id).Set(Rival.EnemyDistance, id);
            agent.Raise(Rival.Events.Hit, tick, "me").Set(Rival.Events.HitDamage, 9);
        }),
        ("Warlock", (agent, tick) =>
        {
            agent.Set(Warlock.Wards, Warlock.WardsTags.Cursed, true).Set(Warlock.Nemesis, 1).Members(Warlock.Friend).Add(tick);
            agent.Members(Warlock.Foe).Add(tick).Set(Warlock.FoeStatus, new[] { Warlock.StatusTags.Wet }).Set(Warlock.FoeVictim, 1);
            agent.Raise(Warlock.Events.Hit, tick).Set(Warlock.Events.HitBy, Warlock.SpellRows.Flame);
        }),
        ("Knight", (agent, tick) =>
        {
            agent.Set(Knight.Difficulty, Knight.LevelRows.Rookie).Members(Knight.Tile).Add(tick).Set(Knight.TilePosition, new Vector3d(tick, 0, 0));
            agent.Members(Knight.Enemy).Add(tick).Set(Knight.EnemyPosition, new Vector3d(tick, 1, 0));
        }),
        ("Guard", (agent, tick) => agent.Set(Guard.Health, 100).Set(Guard.SeesEnemy, true).Report(Guard.Actions.Grenade, ActionStatus.Failed)),
        ("Villager", (agent, tick) => agent.Set(Villager.Coins, tick).Set(Villager.Bread, 0)),
        ("Resident", (agent, tick) => agent.Set(Resident.Hunger, 80).Members(Resident.Object).Add(tick).Set(Resident.ObjectOffers, "meal").Set(Resident.ObjectDistance, 3)),
    };

    static int Rounds => Arguments.Length > 1 ? int.Parse(Arguments[1]) : 1000;

    public static void ADamagedAssetThatIsSealedAgainDoesNoHarm()
    {
        var random = new Random(1);
        foreach ((string name, Action<Agent, int> sense) in Brains)
        {
            byte[] whole = Bytes(name);
            int refused = Enumerable.Range(0, Rounds).Count(_ => IsRefused(() => Live(Brain.Load(Damaged(whole, random)).NewAgent("me"), sense)));
            Equal(true, refused > Rounds / 5 && refused < Rounds * 9 / 10);
        }
    }

    public static void ADamagedStateDoesNoHarm()
    {
        var random = new Random(1);
        foreach ((string name, Action<Agent, int> sense) in Brains)
        {
            Agent agent = NewAgent(name, "me");
            Live(agent, sense);
            string state = agent.SaveState();
            MatchCollection values = Regex.Matches(state, "(?<=[:,\\[])(\"[^\"]*\"|-?[0-9][^,\\]}]*)");
            int refused = Enumerable.Range(0, Rounds).Count(_ => IsRefused(() =>
            {
                Match value = values[random.Next(values.Count)];
                agent.PausesWhileSaved = random.Next(2) == 0;
                agent.RestoreState(state.Remove(value.Index, value.Length).Insert(value.Index, Values[random.Next(Values.Length)]));
                Live(agent, sense);
            }));
            Equal(true, refused > 0 && refused < Rounds);
        }
    }

    static void Live(Agent agent, Action<Agent, int> sense)
    {
        foreach (int tick in new[] { 1, 3, 2 })
        {
            sense(agent, tick);
            agent.Decide(tick).ToJson();
        }
        agent.RestoreState(agent.SaveState());
    }

    static bool IsRefused(Action call)
    {
        try
        {
            call();
            return false;
        }
        catch (ImpelException)
        {
            return true;
        }
    }

    static byte[] Damaged(byte[] whole, Random random)
    {
        byte[] asset = whole.ToArray();
        for (int changes = random.Next(1, 3); changes > 0; changes--)
        {
            int at = 4 * random.Next(FirstWord, asset.Length / 4), old = BitConverter.ToInt32(asset, at);
            byte[] bytes = random.Next(5) switch
            {
                0 => BitConverter.GetBytes(Numbers[random.Next(Numbers.Length)]),
                1 => BitConverter.GetBytes(Integers[random.Next(Integers.Length)]),
                2 => BitConverter.GetBytes(old ^ 1 << random.Next(20)),
                3 => BitConverter.GetBytes(random.Next(70)),
                _ => BitConverter.GetBytes(old + random.Next(-2, 3)),
            };
            bytes.CopyTo(asset, at - at % bytes.Length);
        }
        uint crc = uint.MaxValue;
        for (int at = 0; at < asset.Length; at += at == ChecksumAt - 1 ? 1 + sizeof(uint) : 1)
        {
            crc ^= asset[at];
            for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1) * 0xEDB88320;
        }
        BitConverter.GetBytes(~crc).CopyTo(asset, ChecksumAt);
        return asset;
    }
}
