using System;
using System.Collections.Generic;
using System.Linq;
using Impel.Engine;
using Impel.Loading;
using Impel.State;

namespace Impel.Driving
{
    /// <summary>A decision as the service's JSON, for the debugger and for logs.</summary>
    internal static class Transcript
    {
        const int RecordingVersion = 1;

        public static string Recorded(Agent agent, string request) => new JsonWriter().Open('{')
            .Key("version").Whole(RecordingVersion).Key("brain").Text(agent.Brain.Name)
            .Key("at").Number(DateTimeOffset.UtcNow.ToUnixTimeMilliseconds() / 1000.0)
            .Key("request").Raw(request).Key("reply").Raw(new Decision(agent, 0).ToJson()).Close('}').ToString();

        /// <summary>What the agent's next decision would be asked.</summary>
        public static string Request(Agent agent, Binding binding, double time)
        {
            var json = new JsonWriter().Open('{').Key("time").Number(time).Key("state").Raw(agent.SaveState());
            WriteId(json, "id", agent.Id);
            void WriteAndClose(Form form, double[] values, int row, int stride)
            {
                foreach (Field variable in form.Variables)
                    WriteVariable(json, agent, binding, variable, values, row + stride * variable.Place, stride);
                json.Close('}');
            }
            json.Key("inputs").Open('{');
            WriteAndClose(agent.Brain.First.Inputs, agent.Inputs, 0, 1);
            json.Key("targets").Open('{');
            foreach (MemberList members in agent.Groups)
            {
                // An empty list would be warned of, if it is a table's.
                if (members.Count == 0) continue;
                json.Key(members.Form.Name).Open('[');
                for (int row = 0; row < members.Count; row++)
                {
                    WriteId(json.Open('{'), "id", members.Ids[row]);
                    WriteAndClose(members.Form, members.Values, row, members.Stride);
                }
                json.Close(']');
            }
            json.Close('}').Key("events").Open('[');
            foreach (QueuedEvent queued in agent.EventsAndReports.Events.GetRange(0, agent.EventsAndReports.EventCount))
            {
                WriteId(json.Open('{').Key("type").Text(queued.Form.Name), "source", queued.Source);
                WriteId(json, "target", queued.Target);
                WriteAndClose(queued.Form, queued.Values, 0, 1);
            }
            json.Close(']').Key("ended").Open('[');
            foreach ((string action, ActionStatus status) in agent.EventsAndReports.Reports)
            {
                json.Open('{')
                    .Key("action")
                    .Text(action)
                    .Key("status")
                    .Text(status == ActionStatus.Done ? "done" : "failed")
                    .Close('}');
            }
            return json.Close(']').Close('}').ToString();
        }

        public static string Reply(Decision decision, string state)
        {
            JsonWriter json = WriteChoice(new JsonWriter().Open('{'), decision);
            json.Key("state").Raw(state).Key("revision").Text(decision.Latest.Compiled.Revision);
            if (decision.Layer != "")
            {
                json.Key("layers").Open('{');
                for (int index = 0; index < decision.LayerCount; index++)
                {
                    WriteChoice(json.Key(decision.InLayer(index).Layer).Open('{'), decision.InLayer(index)).Close('}');
                }
                json.Close('}');
            }
            if (decision.Seed is long seed) json.Key("seed").Whole(seed);
            if (decision.Warnings.Count > 0) WriteTexts(json.Key("warnings"), decision.Warnings);
            return json.Close('}').ToString();
        }

        static JsonWriter WriteChoice(JsonWriter json, Decision decision)
        {
            json.Key("action").Text(decision.Action);
            WriteId(json.Key("target"), decision.Target);
            if (decision.Targets.Count > 1)
            {
                json.Key("targets").Open('{');
                for (int axis = 0; axis < decision.Targets.Count; axis++)
                    WriteId(json.Key(decision.Targets.GroupAt(axis)), decision.Targets.At(axis).Id);
                json.Close('}');
            }
            json.Key("score").Number(decision.Action == null ? double.NaN : decision.Score);
            json.Key("started").Bool(decision.Started).Key("outputs").Open('{');
            foreach (OutputLayout output in decision.Latest.Compiled.Outputs)
            {
                if (decision.Returns(output)) WriteOutput(json.Key(output.Name), decision, output.Name, output.Kind);
            }
            json.Close('}');
            if (decision.Layer != "") json.Key("held").Bool(decision.Held);
            if (decision.PlanLength == 0) return json;
            json.Key("plan").Open('[');
            for (int step = 0, length = decision.PlanLength; step < length; step++) json.Text(decision.PlanStep(step));
            json.Close(']');
            return decision.Cost is double cost ? json.Key("cost").Number(cost) : json;
        }

        static JsonWriter WriteOutput(JsonWriter json, Decision decision, string name, ValueKind kind) => kind switch
        {
            ValueKind.Number => json.Number(decision.Get(new Output<double>(name))),
            ValueKind.Enum => json.Text(decision.Get(new Output<string>(name))),
            ValueKind.Tags => WriteTexts(json, decision.Get(new Output<TagSet>(name)).Select(tag => tag.Name)),
            ValueKind.Row => json.Text(decision.Get(new Output<Row<object>>(name)).Name),
            ValueKind.Member => WriteId(json, decision.Get(new Output<Reference<object>>(name)).Id),
            _ => WriteVector(json, decision.Get(new Output<Vector3d>(name))),
        };

        /// <summary>Without the tags and rows that a reload has removed, which the service would refuse.</summary>
        static void WriteVariable(
            JsonWriter json, Agent agent, Binding binding, Field variable, double[] values, int place, int stride)
        {
            double value = values[place];
            if (double.IsNaN(value)) return;
            string[] known = variable.Known?.Names;
            string choice = variable.Kind is ValueKind.Enum or ValueKind.Row && value >= 0 ? known[(int)value] : null;
            if (binding.Ignores(variable, choice)) return;
            json.Key(variable.Name);
            _ = variable.Kind switch
            {
                ValueKind.Number => json.Number(value),
                ValueKind.Truth => json.Bool(value > 0),
                ValueKind.Enum or ValueKind.Row => json.Text(choice),
                ValueKind.Member => WriteId(json, IdWithKey(agent, variable.Of, value)),
                ValueKind.Tags => WriteTexts(json, known.Where(
                    (tag, bit) => TagBits.Has(values, place, stride, bit) && !binding.Ignores(variable, tag))),
                _ => WriteVector(json, new Vector3d(value, values[place + stride], values[place + 2 * stride])),
            };
        }

        /// <summary>For a member that is away, the key itself is an id with that key.</summary>
        static Id IdWithKey(Agent agent, string group, double key)
        {
            if (key < 0) return default;
            MemberList members = Array.Find(agent.Groups, each => each.Form.Name == group);
            return members?.Find(key) is int position and >= 0 ? members[position] : (long)key;
        }

        static JsonWriter WriteTexts(JsonWriter json, IEnumerable<string> texts)
        {
            json.Open('[');
            foreach (string text in texts) json.Text(text);
            return json.Close(']');
        }

        static JsonWriter WriteVector(JsonWriter json, Vector3d vector) =>
            json.Open('[').Number(vector.X).Number(vector.Y).Number(vector.Z).Close(']');

        static JsonWriter WriteId(JsonWriter json, Id id) =>
            id.IsNumber ? json.Raw(id.ToString()) : json.Text(id.IsNone ? null : id.ToString());

        static void WriteId(JsonWriter json, string key, Id id)
        {
            if (!id.IsNone) WriteId(json.Key(key), id);
        }
    }
}
