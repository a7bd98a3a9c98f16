using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Impel;

/// <summary>Answers each message from client.py with a line of JSON, through the calls that a game makes.</summary>
static class Host
{
    static readonly Dictionary<Id, Agent> Kept = new();
    static Brain _brain;

    static void Main()
    {
        using var input = new BinaryReader(new BufferedStream(Console.OpenStandardInput()));
        using var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false)) { AutoFlush = true };
        for (int tag; (tag = input.BaseStream.ReadByte()) >= 0;)
        {
            object message = Messages.Read(input, tag);
            try
            {
                output.WriteLine(message.Has("load") ? Load(message.At("load")) : Decide(message));
            }
            catch (ImpelException error)
            {
                string escaped = string.Concat(error.Message.Select(letter => $"\\u{(int)letter:x4}"));
                output.WriteLine($"{{\"refusal\":\"{escaped}\"}}");
            }
        }
    }

    static string Load(object asset)
    {
        _brain = Brain.Load(Convert.FromBase64String((string)asset));
        Kept.Clear();
        return "{}";
    }

    static string Decide(object request)
    {
        Agent agent = AgentFor(request);
        agent.Seed = (long?)request.At("seed");
        foreach ((string name, object value) in request.At("inputs").Fields())
        {
            _ = value switch
            {
                double number => agent.Set(new Input<double>(name), number),
                bool truth => agent.Set(new Input<bool>(name), truth),
                string text => agent.Set(new Input<string>(name), text),
                _ when value.Has("tags") => agent.Set(new Input<TagSet>(name), TagsOf(value)),
                _ when value.Has("row") => agent.Set(new Input<Row<object>>(name), RowOf(value)),
                _ when value.Has("id") => agent.Set(new Input<Reference<object>>(name), IdOf(value.At("id"))),
                _ => agent.Set(new Input<Vector3d>(name), VectorOf(value)),
            };
        }
        foreach ((string name, object given) in request.At("targets").Fields())
        {
            MemberList members = agent.Members(new Group(name)).Clear();
            foreach (object member in (object[])given) Add(members, member);
        }
        foreach (object happening in (object[])request.At("events")) Raise(agent, happening);
        foreach (object report in (object[])request.At("ended"))
        {
            bool isDone = report.At("status") is "done";
            agent.Report((string)report.At("action"), isDone ? ActionStatus.Done : ActionStatus.Failed);
        }
        return agent.Decide((double)request.At("time")).ToJson();
    }

    static Agent AgentFor(object request)
    {
        Id id = IdOf(request.At("id"));
        bool keeps = (bool)request.At("keeps_agent");
        if (keeps && Kept.TryGetValue(id, out Agent kept)) return kept;
        Agent agent = _brain.NewAgent(id);
        agent.RestoreState((string)request.At("state"));
        return keeps ? Kept[id] = agent : agent;
    }

    static void Add(MemberList members, object given)
    {
        Member member = members.Add(IdOf(given.At("id")));
        foreach ((string name, object value) in given.At("values").Fields())
        {
            _ = value switch
            {
                double number => member.Set(new MemberInput<double>(name), number),
                bool truth => member.Set(new MemberInput<bool>(name), truth),
                string text => member.Set(new MemberInput<string>(name), text),
                _ when value.Has("tags") => member.Set(new MemberInput<TagSet>(name), TagsOf(value)),
                _ when value.Has("row") => member.Set(new MemberInput<Row<object>>(name), RowOf(value)),
                _ when value.Has("id") => member.Set(new MemberInput<Reference<object>>(name), IdOf(value.At("id"))),
                _ => member.Set(new MemberInput<Vector3d>(name), VectorOf(value)),
            };
        }
    }

    static void Raise(Agent agent, object given)
    {
        var type = new EventName((string)given.At("type"));
        PendingEvent pending = agent.Raise(type, IdOf(given.At("source")), IdOf(given.At("target")));
        foreach ((string name, object value) in given.At("values").Fields())
        {
            _ = value switch
            {
                double number => pending.Set(new EventField<double>(name), number),
                bool truth => pending.Set(new EventField<bool>(name), truth),
                string text => pending.Set(new EventField<string>(name), text),
                _ when value.Has("tags") => pending.Set(new EventField<TagSet>(name), TagsOf(value)),
                _ when value.Has("row") => pending.Set(new EventField<Row<object>>(name), RowOf(value)),
                _ when value.Has("id") => pending.Set(new EventField<Reference<object>>(name), IdOf(value.At("id"))),
                _ => pending.Set(new EventField<Vector3d>(name), VectorOf(value)),
            };
        }
    }

    static Vector3d VectorOf(object value)
    {
        double[] axes = ((object[])value).Select(Convert.ToDouble).ToArray();
        return new Vector3d(axes[0], axes[1], axes[2]);
    }

    static IEnumerable<Tag> TagsOf(object value) => ((object[])value.At("tags")).Select(name => new Tag((string)name));

    static Row<object> RowOf(object value) => new((string)value.At("row"));

    static Id IdOf(object id) => id is long number ? (Id)number : (string)id;
}
