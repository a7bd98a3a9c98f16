using System;
using Impel.Engine;
using Impel.Loading;
using Impel.State;

namespace Impel.Driving
{
    /// <summary>A decision as the service's JSON, for the debugger and for logs.</summary>
    internal static class Transcript
    {
        const int RecordingVersion = 1;

        public static string Recorded(string brain, string request, string reply) => new JsonWriter().Open('{')
            .Key("version").Whole(RecordingVersion).Key("brain").Text(brain)
            .Key("at").Number(DateTimeOffset.UtcNow.ToUnixTimeMilliseconds() / 1000.0)
            .Key("request").Raw(request).Key("reply").Raw(reply).Close('}').ToString();

        /// <summary>What the agent's next decision would be asked.</summary>
        public static string Request(Agent agent, double time)
        {
            var json = new JsonWriter().Open('{').Key("time").Number(time).Key("state").Raw(agent.SaveState());
            WriteId(json, "id", agent.Id);
            WriteRow(json.Key("inputs").Open('{'), agent.Brain.First.Inputs, agent.Inputs, 0, 1).Close('}');
            json.Key("targets").Open('{');
            foreach (MemberList members in agent.Groups)
            {
                json.Key(members.Form.Name).Open('[');
                for (int row = 0; row < members.Count; row++)
                {
                    WriteId(json.Open('{'), "id", members.Ids[row]);
                    WriteRow(json, members.Form, members.Values, row, members.Stride).Close('}');
                }
                json.Close(']');
            }
            json.Close('}').Key("events").Open('[');
            foreach (QueuedEvent queued in agent.EventsAndReports.Events.GetRange(0, agent.EventsAndReports.EventCount))
            {
                WriteId(json.Open('{').Key("type").Text(queued.Form.Name), "source", queued.Source);
                WriteId(json, "target", queued.Target);
                WriteRow(json, queued.Form, queued.Values, 0, 1).Close('}');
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
            if (decision.Warnings.Count > 0)
            {
                json.Key("warnings").Open('[');
                foreach (string warning in decision.Warnings) json.Text(warning);
                json.Close(']');
            }
            return json.Close('}').ToString();
        }

        static JsonWriter WriteChoice(JsonWriter json, Decision decision)
        {
            json.Key("action").Text(decision.Action);
            if (decision.Target.IsNone) json.Key("target").Text(null);
            WriteId(json, "target", decision.Target);
            json.Key("score").Number(decision.Action == null ? double.NaN : decision.Score);
            json.Key("started").Bool(decision.Started).Key("outputs").Open('{');
            foreach (OutputLayout output in decision.Latest.Compiled.Outputs)
            {
                if (!decision.Returns(output)) continue;
                json.Key(output.Name);
                if (output.Kind == ValueKind.Number) json.Number(decision.Get(new Output<double>(output.Name)));
                else if (output.Kind == ValueKind.Enum) json.Text(decision.Get(new Output<string>(output.Name)));
                else WriteVector(json, decision.Get(new Output<Vector3d>(output.Name)));
            }
            json.Close('}');
            if (decision.Layer != "") json.Key("held").Bool(decision.Held);
            if (decision.PlanLength == 0) return json;
            json.Key("plan").Open('[');
            for (int step = 0, length = decision.PlanLength; step < length; step++) json.Text(decision.PlanStep(step));
            json.Close(']');
            return decision.Cost is double cost ? json.Key("cost").Number(cost) : json;
        }

        static JsonWriter WriteRow(JsonWriter json, Form form, double[] values, int row, int stride)
        {
            foreach (Field variable in form.Variables)
            {
                int place = row + stride * variable.Place;
                if (double.IsNaN(values[place])) continue;
                json.Key(variable.Name);
                if (variable.Kind == ValueKind.Number) json.Number(values[place]);
                else if (variable.Kind == ValueKind.Truth) json.Bool(values[place] > 0);
                else if (variable.Kind == ValueKind.Enum) json.Text(variable.Choices[(int)values[place]]);
                else WriteVector(json, new Vector3d(values[place], values[place + stride], values[place + 2 * stride]));
            }
            return json;
        }

        static void WriteVector(JsonWriter json, Vector3d vector) =>
            json.Open('[').Number(vector.X).Number(vector.Y).Number(vector.Z).Close(']');

        static void WriteId(JsonWriter json, string key, Id id)
        {
            if (id.IsNumber) json.Key(key).Raw(id.ToString());
            else if (!id.IsNone) json.Key(key).Text(id.ToString());
        }
    }
}
