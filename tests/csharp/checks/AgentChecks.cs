using System;
using System.Globalization;
using System.Linq;
using System.Threading.Tasks;
using Impel;
using Impel.Brains;
using static Check;

static class AgentChecks
{
    public static void ADecisionReadsAsTheDocsShow()
    {
        var agent = NewAgent("Medic", "medic-1");
        agent.Set(Medic.Mana, 50);
        agent.Members(Medic.Ally).Add("tank").Set(Medic.AllyHealth, 25);
        Decision decision = agent.Decide(0);
        Equal((Medic.Actions.Heal, true, 0, 0.75, true), (decision.Action, decision.Target == "tank", decision.TargetIndex, decision.Score, decision.Started));
        Equal(false, agent.Decide(1).Started);
        decision = agent.Set(Medic.Mana, 0).Decide(2);
        Equal((Medic.Actions.Attack, true, -1), (decision.Action, decision.Target == null, decision.TargetIndex));
    }

    public static void MembersStayUntilTheyAreRemoved()
    {
        foreach (int count in new[] { 3, 100 })
        {
            Agent agent = NewAgent("Medic").Set(Medic.Mana, 50);
            MemberList allies = agent.Members(Medic.Ally).Clear();
            for (int id = 0; id < count; id++) allies.Add(id).Set(Medic.AllyHealth, 10 + id / 10.0);
            Refuses("Two of ally have the id \"2\"", () => allies.Add("2"));
            allies.Add(2).Set(Medic.AllyHealth, 50);
            Equal((0, 1), (agent.Decide(0).Target.Number, allies[1].Number));
            allies.Add(count - 1);
            Member last = allies.Add(count - 1).Set(Medic.AllyHealth, 1);
            Equal((count, count - 1), (allies.Count, agent.Decide(0).TargetIndex));
            Equal((true, false), (allies.Remove(0), allies.Remove(0)));
            Refuses("Add it again", () => last.Set(Medic.AllyHealth, 1));
            Equal(((Id)(count - 1), count - 2), (agent.Decide(0).Target, agent.Decide(0).TargetIndex));
            allies.Clear().Add("fresh");
            Refuses("ally.health of \"fresh\" was never set", () => agent.Decide(0));
        }
    }

    public static void EveryMisuseIsNamed()
    {
        Agent medic = NewAgent("Medic"), resident = NewAgent("Resident");
        Refuses("mana was never set", () => medic.Decide(0));
        Refuses("mana must be finite", () => medic.Set(Medic.Mana, double.NaN));
        Refuses("has no number input \"hunger\"", () => medic.Set(Resident.Hunger, 1));
        Refuses("has no bool input \"mana\"", () => medic.Set(new Input<bool>("mana"), true));
        Refuses("has no group \"person\"", () => medic.Members(Resident.Person));
        Refuses("has no event \"hit\"", () => medic.Raise(Rival.Events.Hit));
        Refuses("needs an id", () => medic.Members(Medic.Ally).Add(null));
        Refuses("time must be", () => resident.Decide(double.NaN));
        Refuses("below 2^53", () => resident.Seed = long.MinValue);
        Decision old = resident.Decide(0);
        Equal((1.0, true), (old.Get(Resident.Outputs.Pace), old.Has(Resident.Outputs.Mood)));
        Refuses("no layer \"legs\"", () => old.InLayer("legs"));
        resident.Decide(1);
        Refuses("not the agent's latest", () => old.Get(Resident.Outputs.Pace));
        Refuses("of person called \"object.distance\"", () => resident.Members(Resident.Person).Add(1).Set(Resident.ObjectDistance, 1));
        Refuses("\"calm\" is not a value of object.offers", () => resident.Members(Resident.Object).Add(1).Set(Resident.ObjectOffers, "calm"));
    }

    public static void AnEventWithoutItsFieldIsRefusedOnceAndTheRestAreKept()
    {
        Agent agent = NewAgent("Medic").Set(Medic.Mana, 1);
        agent.Raise(Medic.Events.Scream);
        PendingEvent sound = agent.Raise(Medic.Events.Scream).Set(Medic.Events.ScreamLoudness, 3);
        Refuses("scream.loudness was never set", () => agent.Decide(0));
        Equal(3, agent.Decide(0).Get(Medic.Outputs.Alarm));
        Refuses("handled already", () => sound.Set(Medic.Events.ScreamLoudness, 1));
    }

    public static void AChildTakesItsParentsNames() =>
        Equal(Resident.Actions.Potter, NewAgent("Homebody").Set(Resident.Hunger, 1).Decide(0).Action);

    public static void WithoutASeedEachDecisionDrawsAfresh()
    {
        Agent agent = NewAgent("Medic").Set(Medic.Mana, 1);
        (double luck, long? seed) = (agent.Decide(0) is var first ? first.Get(Medic.Outputs.Luck) : 0, first.Seed);
        Equal(false, luck == agent.Decide(0).Get(Medic.Outputs.Luck));
        agent.Seed = seed;
        Equal(luck, agent.Decide(0).Get(Medic.Outputs.Luck));
    }

    public static void AStateIsSavedAndRestoredInAnyCulture()
    {
        var german = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        (german.NumberFormat.NumberDecimalSeparator, german.NumberFormat.NumberGroupSeparator, german.NumberFormat.NegativeSign) = (",", ".", "−");
        CultureInfo.CurrentCulture = german;
        Agent before = Fighter(), after = Fighter();
        Equal(Guard.Actions.Grenade, before.Decide(-1.1).Action);
        after.RestoreState("\uFEFF" + before.SaveState().Replace(",", ",\r\n  "));
        Equal((true, before.SaveState()), (after.SaveState().Contains("\"time\":-1.1"), after.SaveState()));
        Equal(Guard.Actions.Shoot, after.Decide(0).Action);
        after.RestoreState(null);
        Equal(Guard.Actions.Grenade, after.Decide(0).Action);
    }

    public static void AGarbledStateIsRefusedAndChangesNothing()
    {
        Agent agent = Fighter();
        agent.Decide(1);
        string state = agent.SaveState();
        for (int length = 1; length < state.Length; length++) Refuses("not whole JSON", () => agent.RestoreState(state[..length]));
        Refuses("not whole JSON", () => agent.RestoreState(new string('[', 100000)));
        Refuses("not a state", () => agent.RestoreState("[1]"));
        Refuses("Upgrade the Impel package", () => agent.RestoreState(state.Replace("\"version\":1", "\"version\":2")));
        Refuses("\"machine:mood\" should be a name", () => agent.RestoreState(state.Replace("\"combat\"", "7")));
        Refuses("no key \"hit_points\"", () => agent.RestoreState(state.Replace("\"action\"", "\"hit_points\"")));
        Refuses("from the brain \"guard\", not \"medic\"", () => NewAgent("Medic").RestoreState(state));
        Equal(state, agent.SaveState());
        agent.RestoreState(state.Replace("guard", "sentry"));
        Equal((1, 0), (agent.Decide(2).Warnings.Count, agent.Decide(3).Warnings.Count));
    }

    public static void ADamagedOrNewerAssetIsRefused()
    {
        byte[] asset = Bytes("Medic");
        for (int position = 0; position < asset.Length; position++)
        {
            string cause = position < 6 ? "not a brain" : "damaged";
            Refuses(cause, () => Brain.Load(asset[..position]));
            Refuses(cause, () => Brain.Load(asset.Select((each, index) => (byte)(index == position ? each ^ 2 : each)).ToArray()));
        }
        Refuses("as text", () => Brain.Load(asset.Where(each => each != '\r').ToArray()));
        Refuses("git lfs pull", () => Brain.Load("version https://git-lfs"u8.ToArray()));
        Refuses("version 4, and this runtime reads 3", () => Brain.Load(Bytes("future")));
    }

    public static void AReloadKeepsStateAndInputsAndTakesNewDefaults()
    {
        Agent agent = NewAgent("Medic").Set(Medic.Mana, 50);
        agent.Members(Medic.Ally).Add("tank").Set(Medic.AllyHealth, 25);
        agent.Raise(Medic.Events.Scream).Set(Medic.Events.ScreamLoudness, 3);
        agent.Decide(0);
        Refuses("does not set faith", () => agent.Brain.Reload(Bytes("medic_needing_faith")));
        Refuses("may read the output luck", () => agent.Brain.Reload(Bytes("medic_without_luck")));
        Refuses("may set object.offers to \"snack\"", () => NewAgent("Resident").Brain.Reload(Bytes("resident_without_snacks")));
        Refuses("is the brain \"guard\"", () => agent.Brain.Reload(Bytes("Guard")));
        agent.Brain.Reload(Bytes("medic_edited"));
        agent.Set(Medic.Mana, 0).Raise(Medic.Events.Scream);
        Decision decision = agent.Decide(1);
        Equal((Medic.Actions.Heal, false, 0.75 * 0.5, 3.0), (decision.Action, decision.Started, decision.Score, decision.Get(Medic.Outputs.Alarm)));
        Equal((true, true), (decision.Warnings[0].EndsWith(": mana, scream.loudness."), decision.Warnings[1].Contains("no handler")));
    }

    public static void ThreadsShareABrain()
    {
        Brain brain = Brain.Load(Bytes("Villager"));
        string Life(int number)
        {
            Agent agent = brain.NewAgent(number);
            return string.Concat(Enumerable.Range(0, 50).Select(tick => agent.Set(Villager.Coins, (number + tick) % 9).Set(Villager.Bread, 0).Decide(tick).ToJson()));
        }
        string[] together = new string[200];
        Parallel.For(0, together.Length, number => together[number] = Life(number));
        Equal(true, Enumerable.Range(0, together.Length).Select(Life).SequenceEqual(together));
    }

    public static void ASteadyDecisionAllocatesNothing()
    {
        Agent rival = NewAgent("Rival", "mé"), villager = NewAgent("Villager"), guard = Fighter(), medic = NewAgent("Medic");
        AllocatesNothing(tick =>
        {
            MemberList enemies = rival.Members(Rival.Enemy).Clear();
            for (int id = 0; id < tick % 50; id++) enemies.Add(-1 - (id + tick) % 50).Set(Rival.EnemyDistance, id);
            rival.Raise(Rival.Events.Hit, -1 - tick % 50, "mé").Set(Rival.Events.HitDamage, 9);
            _ = rival.Decide(tick / 10.0).InLayer(Rival.Layers.Move).Warnings.Count;
            Decision plan = villager.Set(Villager.Coins, tick % 9).Set(Villager.Bread, 0).Decide(tick);
            _ = (plan.PlanStep(plan.PlanLength - 1), plan.Cost);
            guard.Report(Guard.Actions.Reload, ActionStatus.Done);
            guard.Set(Guard.Ammo, tick % 2).Decide(tick);
            medic.Set(Medic.Mana, tick % 100).Decide(tick).Get(Medic.Outputs.Nerve);
        });
    }

    public static void AFullMemoryForgetsWithoutAllocating()
    {
        Agent rival = NewAgent("Rival", "me");
        // Long keys and long numbers, so that few entries fill it.
        void Hit(long member) => rival.Raise(Rival.Events.Hit, (1L << 52) + member, "me").Set(Rival.Events.HitDamage, 1.0 / 3);
        for (int member = 0; member < 25_000; member++) Hit(member);
        Equal(1, rival.Decide(1.0 / 3).Warnings.Count);
        AllocatesNothing(tick =>
        {
            if (tick % 50 == 0) Hit(25_000 + tick);
            rival.Decide(1.0 / 3);
        });
        Equal(true, rival.SaveState().Length is > 1_000_000 and <= 1 << 20);
    }

    public static void APlannerTakesLittleMemoryAndGivesItBack()
    {
        static long Committed()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            using var process = System.Diagnostics.Process.GetCurrentProcess();
            return process.PrivateMemorySize64;
        }
        static Agent Planned()
        {
            Agent agent = NewAgent("Villager").Set(Villager.Coins, 3).Set(Villager.Bread, 0);
            Equal(true, agent.Decide(0).PlanLength > 0);
            return agent;
        }
        long GrowthOver(int rounds)
        {
            long before = Committed();
            for (int round = 0; round < rounds; round++)
            {
                Planned();
                if (round % 50 == 0) Committed();
            }
            return Committed() - before;
        }
        GrowthOver(300);
        // Were they kept, these would come to hundreds of megabytes.
        Equal(true, GrowthOver(1500) < 50 << 20);
        long empty = Committed();
        Agent[] kept = Enumerable.Range(0, 200).Select(_ => Planned()).ToArray();
        Equal(true, (Committed() - empty) / kept.Length < 1 << 20);
    }

    static Agent Fighter() => NewAgent("Guard").Set(Guard.Health, 100).Set(Guard.SeesEnemy, true);
}
