using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using Impel;
using Impel.Brains;
using UnityEditor.AssetImporters;
using UnityEngine;
using static Check;

static class UnityChecks
{
    public static void TheImporterMakesAnAssetOrNamesTheFault()
    {
        Equal((null, "guard"), (Imported("Guard").Error, ((BrainAsset)Imported("Guard").mainObject).Brain.Name));
        Equal(true, Imported("future").Error.StartsWith("future.impel: This brain is of version 4"));
    }

    public static void ActionsStartAndEndInPairs()
    {
        ImpelAgent guard = Spawn("Guard", out List<string> told);
        guard.sensing.AddListener(agent => agent.Set(Guard.Health, 100).Set(Guard.Ammo, 0).Set(Guard.SeesEnemy, Time.timeAsDouble > 1));
        Play(3, guard);
        Equal("+patrol -patrol +grenade -grenade +reload", string.Join(" ", told));
        told.Clear();
        guard.Report(Guard.Actions.Reload, ActionStatus.Done);
        Send(guard, "Update");
        Send(guard, "OnDisable");
        Send(guard, "Update");
        Equal("-reload +reload -reload +reload", string.Join(" ", told));
    }

    public static void AnActionEndsWhenAnyOfItsMembersChanges()
    {
        ImpelAgent warlock = Spawn("Warlock", out _);
        var told = new List<string>();
        warlock.actionStarted.AddListener(decision => told.Add($"+{decision.Targets}"));
        warlock.actionEnded.AddListener(decision => told.Add($"-{decision.Targets}"));
        warlock.Agent.Members(Warlock.Foe).Add("imp");
        Play(1, warlock);
        string saved = warlock.Agent.SaveState();
        warlock.Agent.Members(Warlock.Foe).Add("ogre").Set(Warlock.FoeGap, 1);
        Play(1, warlock);
        // The brain goes on with what was saved, so only the members tell that the game must start it.
        warlock.Agent.RestoreState(saved);
        warlock.Agent.Members(Warlock.Foe).Remove("ogre");
        Play(1, warlock);
        Equal("+imp -imp +ogre -ogre +imp", string.Join(" ", told).Replace("spell: flame, foe: ", ""));
    }

    public static void ALoadedGameGoesOnFromItsSaveWhateverTheClockShows()
    {
        foreach (double gap in new[] { 500, -50 })
        {
            Time.timeAsDouble = 100;
            ImpelAgent guard = Spawn("Guard", out List<string> told);
            guard.Agent.Set(Guard.Health, 100).Set(Guard.SeesEnemy, true);
            Play(1, guard);
            string saved = guard.Agent.SaveState();
            Time.timeAsDouble += gap;
            guard.Agent.RestoreState(saved);
            guard.DecideSoon();
            Play(3, guard);
            Equal(("+grenade -grenade +shoot", 0), (string.Join(" ", told), Debug.Lines.Count));
            Play(2, guard);
            Equal(2, told.Count(each => each == "+grenade"));
        }
    }

    public static void LayersAreToldApartAndAListenerMayDisableTheAgent()
    {
        ImpelAgent rival = Spawn("Rival", out List<string> told), quitter = Spawn("Rival", out List<string> toldOfQuitter);
        quitter.actionStarted.AddListener(_ => Send(quitter, "OnDisable"));
        foreach (ImpelAgent each in new[] { rival, quitter })
        {
            each.Agent.Members(Rival.Enemy).Add("orc").Set(Rival.EnemyDistance, 9);
            each.Agent.Raise(Rival.Events.Hit, "orc", each.Agent.Id).Set(Rival.Events.HitDamage, 50);
            Send(each, "Update");
        }
        Equal((2, $"{told[0]} -{told[0][1..]}"), (told.Count, string.Join(" ", toldOfQuitter)));
    }

    public static void AnotherIdMakesANewAgentAndAFailedSensingIsSurvived()
    {
        ImpelAgent rival = Spawn("Rival", out List<string> told);
        rival.Agent.Seed = 1;
        rival.id = "late";
        Equal((true, 1), (rival.Agent.Id == "late", Debug.Lines.Count));
        rival.Agent.Members(Rival.Enemy).Add("orc");
        rival.sensing.AddListener(agent => agent.Members(Rival.Enemy).Add("orc").Set(Rival.EnemyDistance, 9));
        Play(1, rival);
        Equal(true, told.Count > 0);
    }

    public static void ACrowdKeepsItsIntervalAndTakesTurns()
    {
        var counts = new Dictionary<double, int>();
        ImpelAgent[] crowd = Enumerable.Range(0, 100).Select(_ => Spawn("Resident", out List<string> _)).ToArray();
        foreach (ImpelAgent each in crowd) each.decided.AddListener(_ => counts[Time.timeAsDouble] = counts.GetValueOrDefault(Time.timeAsDouble) + 1);
        Play(10, crowd);
        Equal((true, true), (Math.Abs(counts.Values.Skip(1).Sum() - 5000) < 20, counts.Values.Skip(1).Max() <= 12));
    }

    public static void TheComponentWarnsOnceAndAllocatesNothing()
    {
        ImpelAgent resident = Spawn("Resident", out _);
        for (int tick = 0; tick < 3; tick++)
        {
            resident.Report("dance", ActionStatus.Done);
            Play(1, resident);
        }
        Equal(true, Debug.Lines.Single().Contains("\"dance\" was reported"));
        var update = (Action)Message(resident, "Update").CreateDelegate(typeof(Action), resident);
        AllocatesNothing(tick =>
        {
            Time.timeAsDouble += 1;
            update();
        });
    }

    public static void TheSampleKeepsItsPartyAlive()
    {
        ImpelAgent healer = Spawn("Healer", out _);
        var sample = new Impel.Samples.HealerSample { Siblings = { healer } };
        Send(sample, "Awake");
        Play(60, healer, sample);
        Equal((true, true), (sample.party.All(ally => ally.health > 50), Debug.Lines.Contains("heal rogue")));
    }

    /// <summary>A guard that takes a frame for each line that it is sent, and prints the decision and the Console.</summary>
    public static void LinkedGame()
    {
        ImpelAgent guard = Spawn("Guard", out _);
        (guard.id, guard.interval) = ("gate", 0);
        guard.sensing.AddListener(agent => agent.Set(Guard.Health, 100).Set(Guard.SeesEnemy, true));
        PlayLinked(guard);
    }

    public static void LinkedWarlock()
    {
        ImpelAgent warlock = Spawn("Warlock", out _);
        (warlock.id, warlock.interval) = ("tower", 0);
        warlock.sensing.AddListener(agent =>
        {
            agent.Set(Warlock.Status, new[] { Warlock.StatusTags.Frozen, Warlock.StatusTags.Wet }).Set(Warlock.Nemesis, "imp").Set(Warlock.Favourite, default);
            agent.Members(Warlock.Foe).Add("imp").Set(Warlock.FoeCasting, Warlock.SpellRows.Shatter).Set(Warlock.FoeVictim, 4);
            agent.Raise(Warlock.Events.Hit).Set(Warlock.Events.HitBy, Warlock.SpellRows.Flame).Set(Warlock.Events.HitLeaves, Array.Empty<Tag>());
        });
        PlayLinked(warlock);
    }

    static void PlayLinked(ImpelAgent agent)
    {
        agent.decided.AddListener(decision => Console.WriteLine(decision.ToJson()));
        var link = new ImpelLiveLink { address = Arguments[1] };
        while (Console.ReadLine() != null)
        {
            Play(1 / 60.0, agent, link);
            lock (Debug.Lines) Console.WriteLine(string.Join(" | ", Debug.Lines));
        }
        Send(link, "OnDisable");
    }

    static AssetImportContext Imported(string brain)
    {
        var context = new AssetImportContext { assetPath = $"{brain}.impel" };
        ((ScriptedImporter)Activator.CreateInstance(Assembly.LoadFrom(Path.Combine(AppContext.BaseDirectory, "Impel.Editor.dll")).GetType("Impel.Importing.BrainImporter"))).OnImportAsset(context);
        return context;
    }

    static ImpelAgent Spawn(string brain, out List<string> told)
    {
        List<string> lines = told = new List<string>();
        var component = new ImpelAgent { brain = (BrainAsset)Imported(brain).mainObject };
        component.actionStarted.AddListener(decision => lines.Add($"+{decision.Action}"));
        component.actionEnded.AddListener(decision => lines.Add($"-{decision.Action}"));
        return component;
    }

    static void Play(double seconds, params MonoBehaviour[] components)
    {
        Time.deltaTime = 1 / 60f;
        for (int frame = 0; frame < Math.Round(seconds * 60); frame++)
        {
            Time.timeAsDouble += 1 / 60.0;
            foreach (MonoBehaviour each in components) Send(each, "Update");
        }
    }

    static MethodInfo Message(object component, string name) => component.GetType().GetMethod(name, BindingFlags.NonPublic | BindingFlags.Instance);

    static void Send(object component, string name) => Message(component, name).Invoke(component, null);
}
