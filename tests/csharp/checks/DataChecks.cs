using System;
using System.Collections.Generic;
using System.Linq;
using Impel;
using Impel.Brains;
using static Check;
using static Impel.Brains.Warlock.SpellRows;
using static Impel.Brains.Warlock.StatusTags;
using static Impel.Brains.Warlock.WardsTags;

/// <summary>Tables, tags, references and several groups, as a game uses them.</summary>
static class DataChecks
{
    static readonly Tag Ice = Warlock.StatusTags.Frozen;

    public static void TargetsAreReadByGroupAndKept()
    {
        Agent agent = NewAgent("Warlock");
        MemberList foes = agent.Members(Warlock.Foe);
        foes.Add("imp");
        foes.Add(7).Set(Warlock.FoeStatus, new[] { Wet });
        Decision first = agent.Decide(0);
        foes.Add(7).Set(Warlock.FoeStatus, Oiled, true);
        Decision second = agent.Decide(1), third = agent.Decide(2);
        foes.Clear();
        Targets none = agent.Decide(3).Targets, targets = first.Targets;
        Equal((2, Spark, 7, 1), (targets.Count, targets.Of(Warlock.Spell), targets.Of(Warlock.Foe).Number, targets.IndexOf(Warlock.Foe)));
        Equal((true, 0, "spell: flame, foe: 7"), (first.Target == Spark, first.TargetIndex, second.Targets.ToString()));
        Equal((true, true, true, false), (targets != second.Targets, second.Started, second.Targets == third.Targets, third.Started));
        Equal((true, -1), (targets.Of(Warlock.Friend).IsNone, targets.IndexOf(Warlock.Friend)));
        Equal((0, true, false), (none.Count, none.Of(Warlock.Spell).IsNone, none == targets));
    }

    public static void TagsAreSetWholeOrOneByOne()
    {
        Agent agent = NewAgent("Warlock");
        string Wards() => agent.Decide(0).Get(Warlock.Outputs.Wards).ToString();
        Equal("blessed", Wards());
        agent.Set(Warlock.Wards, Ice, true);
        Equal("frozen, blessed", Wards());
        agent.Set(Warlock.Wards, Blessed, false).Set(Warlock.Wards, Cursed, false);
        Equal("frozen", Wards());
        foreach (IEnumerable<Tag> tags in new IEnumerable<Tag>[] { new List<Tag> { Cursed, Blessed, Cursed }, new HashSet<Tag> { Cursed, Blessed }, new Stack<Tag>(new[] { Blessed, Cursed }) })
        {
            agent.Set(Warlock.Wards, Array.Empty<Tag>());
            Equal("", Wards());
            agent.Set(Warlock.Wards, tags);
            Equal("blessed, cursed", Wards());
        }
        Refuses("\"wet\" is not a tag of wards, which has frozen, blessed, cursed.", () => agent.Set(Warlock.Wards, new[] { Ice, Wet }));
        Refuses("\"\" is not a tag of foe.status", () => agent.Members(Warlock.Foe).Add(1).Set(Warlock.FoeStatus, default, true));
        Decision decision = agent.Decide(0);
        foreach (Tag tag in decision.Get(Warlock.Outputs.Wards)) Equal(true, decision.Get(Warlock.Outputs.Wards).Contains(tag));
        Equal((2, false), (decision.Get(Warlock.Outputs.Wards).Count, decision.Get(Warlock.Outputs.Wards).Contains(Ice)));
    }

    public static void ReferencesGoInAndComeOutAsIds()
    {
        Agent agent = NewAgent("Warlock").Set(Warlock.Nemesis, "ogre");
        Decision decision = agent.Decide(0);
        Equal((Spark, true, false), (decision.Get(Warlock.Outputs.Favourite), decision.Get(Warlock.Outputs.Nemesis).IsNone, decision.Has(Warlock.Outputs.Saved)));
        agent.Members(Warlock.Friend).Add(-4);
        agent.Members(Warlock.Foe).Add("imp").Set(Warlock.FoeGap, 4);
        agent.Members(Warlock.Foe).Add("ogre").Set(Warlock.FoeVictim, -4).Set(Warlock.FoeCasting, Shatter);
        agent.Set(Warlock.Favourite, default).Raise(Warlock.Events.Hit, "imp").Set(Warlock.Events.HitBy, Flame).Set(Warlock.Events.HitLeaves, Ice, true);
        decision = agent.Set(Warlock.Wards, Ice, true).Decide(0);
        agent.Members(Warlock.Foe).Remove("imp");
        Equal(("imp", "ogre", -4), (decision.Get(Warlock.Outputs.Nearest).Id.ToString(), decision.Get(Warlock.Outputs.Nemesis), decision.Get(Warlock.Outputs.Saved).Id.Number));
        Equal((Shatter, true, 1.3), (decision.Get(Warlock.Outputs.Countered), decision.Get(Warlock.Outputs.Favourite).IsNone, decision.Get(Warlock.Outputs.Pain)));
        Equal(true, agent.Set(Warlock.Nemesis, null).Decide(0).Get(Warlock.Outputs.Nemesis).IsNone);
        Refuses("spell has no row \"frost\", so favourite", () => agent.Set(Warlock.Favourite, new Row<Warlock.SpellRows>("frost")));
        Refuses("has no row input \"nemesis\"", () => agent.Set(new Input<Row<object>>("nemesis"), default));
    }

    public static void MembersOfATableAreIgnoredWithAWarning()
    {
        Agent agent = NewAgent("Warlock");
        agent.Members(Warlock.Foe).Add("imp");
        agent.Members(new Group("spell")).Add("doom").Set(new MemberInput<double>("spell.power"), 1);
        Decision decision = agent.Decide(0);
        Equal((Flame, "targets.spell is a table, whose rows are written in the brain, so it was ignored."), (decision.Targets.Of(Warlock.Spell), decision.Warnings.Single()));
    }

    public static void TooManyCombinationsAreRefusedAndChangeNothing()
    {
        Agent agent = NewAgent("Knight");
        for (int id = 0; id < 9000; id++)
        {
            agent.Members(Knight.Enemy).Add(id).Set(Knight.EnemyPosition, new Vector3d(id, 0, 0));
            agent.Members(Knight.Tile).Add(id).Set(Knight.TilePosition, new Vector3d(0, id, 0));
        }
        string state = agent.SaveState();
        Refuses("which is over the limit of 1,000,000 combinations. IMPEL_MAX_COMBINATIONS raises it.", () => agent.Decide(0));
        Equal(state, agent.SaveState());
        agent.Members(Knight.Enemy).Clear();
        Equal(Knight.Actions.EndTurn, agent.Decide(0).Action);
    }

    public static void AReloadFollowsRowsAndTagsByName()
    {
        Agent agent = NewAgent("Warlock").Set(Warlock.Favourite, Flame).Set(Warlock.Status, new[] { Wet, Oiled, Ice });
        agent.Members(Warlock.Foe).Add("imp").Set(Warlock.FoeStatus, Oiled, true).Set(Warlock.FoeCasting, Shatter);
        Targets before = agent.Decide(0).Targets;
        (Row<Warlock.SpellRows> frost, Tag last) = (new("frost"), new("new59"));
        Refuses("may read the output nearest", () => agent.Brain.Reload(Bytes("warlock_nearest_friend")));
        Refuses("no row \"frost\"", () => agent.Set(Warlock.Favourite, frost));

        agent.Brain.Reload(Bytes("warlock_edited"));
        Decision decision = agent.Decide(1);
        Equal((before, false, Flame), (decision.Targets, decision.Started, decision.Get(Warlock.Outputs.Favourite)));
        Equal(("frozen, oiled", true), (decision.Get(Warlock.Outputs.Status).ToString(), decision.Get(Warlock.Outputs.Countered).IsNone));
        Equal(true, decision.Warnings.Single().Contains("\"wet\" in status, \"shatter\" in favourite"));
        decision = agent.Set(Warlock.Favourite, frost).Set(Warlock.Status, last, true).Decide(2);
        Equal((frost, "new59, frozen, oiled"), (decision.Get(Warlock.Outputs.Favourite), decision.Get(Warlock.Outputs.Status).ToString()));

        agent.Brain.Reload(Bytes("Warlock"));
        decision = agent.Decide(3);
        Equal((Spark, Shatter), (decision.Get(Warlock.Outputs.Favourite), decision.Get(Warlock.Outputs.Countered)));
        Equal("wet, oiled, frozen", decision.Get(Warlock.Outputs.Status).ToString());
    }

    public static void TagsReferencesAndTargetsAllocateNothing()
    {
        Agent agent = NewAgent("Warlock"), knight = NewAgent("Knight");
        IEnumerable<Tag>[] sets = { new[] { Wet }, new List<Tag> { Oiled, Ice }, new HashSet<Tag> { Ice } };
        Targets last = default;
        AllocatesNothing(tick =>
        {
            MemberList foes = agent.Members(Warlock.Foe).Clear(), enemies = knight.Members(Knight.Enemy).Clear(), tiles = knight.Members(Knight.Tile).Clear();
            for (int id = 0; id <= tick % 9; id++)
            {
                foes.Add(id).Set(Warlock.FoeStatus, sets[(id + tick) % 3]).Set(Warlock.FoeVictim, id).Set(Warlock.FoeCasting, Flame);
                enemies.Add(id).Set(Knight.EnemyPosition, new Vector3d(id, 1, 0)).Set(Knight.EnemyStatus, Wet, id > 2);
                tiles.Add(id).Set(Knight.TilePosition, new Vector3d(id, 0, 0));
            }
            agent.Raise(Warlock.Events.Hit, 0).Set(Warlock.Events.HitBy, Spark).Set(Warlock.Events.HitLeaves, sets[0]);
            Decision decision = agent.Decide(tick);
            agent.Set(Warlock.Status, decision.Get(Warlock.Outputs.Exploits)).Set(Warlock.Nemesis, decision.Get(Warlock.Outputs.Nearest));
            foreach (Tag tag in decision.Get(Warlock.Outputs.Wards)) _ = decision.Get(Warlock.Outputs.Status).Contains(tag);
            if (decision.Targets != last) agent.Set(Warlock.Favourite, (last = decision.Targets).Of(Warlock.Spell));
            knight.Set(Knight.Difficulty, tick % 2 == 0 ? Knight.LevelRows.Rookie : Knight.LevelRows.Veteran).Decide(tick);
        });
    }
}
