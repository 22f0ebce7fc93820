#nullable enable
using System;
using Gumption.Interop;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    // Logs, explanations and the inspector.
    public sealed unsafe partial class World
    {
        /// <summary>The log lines, warnings and script errors since the last call. With none it allocates nothing.</summary>
        public LogEntry[] TakeLogs()
        {
            using var turn = Enter();
            GumptionLog** logs;
            nuint count;
            Check(gumption_logs(id, &logs, &count));
            LogEntry[] entries = count == 0 ? Array.Empty<LogEntry>() : new LogEntry[count];
            for (int at = 0; at < entries.Length; at++) entries[at] = new LogEntry(logs[at]);
            return entries;
        }

        /// <summary>A list of the names of the agent's running behaviours, depth first.</summary>
        public Value Active(Agent agent)
        {
            using var turn = Enter();
            GumptionValue names;
            return Lend(gumption_active(id, agent.Id, &names), &names);
        }

        /// <summary>A list of the steps that are left of the agent's plans, the running one first.</summary>
        public Value Plan(Agent agent)
        {
            using var turn = Enter();
            GumptionValue names;
            return Lend(gumption_plan(id, agent.Id, &names), &names);
        }

        /// <summary>The present score of the option or goal with this name, without inertia.</summary>
        public double Score(Agent agent, string name)
        {
            using var turn = Enter();
            double score;
            Check(gumption_score(id, agent.Id, Text(name), &score));
            return score;
        }

        /// <summary>Why the behaviour with this name is running, or is not.</summary>
        public string Why(Agent agent, string name)
        {
            using var turn = Enter();
            byte* why;
            Check(gumption_why(id, agent.Id, Text(name), &why));
            return Utf8.Decode(why);
        }

        /// <summary>Starts a web server that shows the world, and gives the page's address.</summary>
        /// <param name="port">0 means 4867, or a free one if that is taken.</param>
        /// <param name="address">The IP address to listen on. The default, loopback, lets in only this computer.</param>
        /// <param name="token">The secret in the page's address. The default is new for each run.</param>
        public string StartInspector(int port = 0, string? address = null, string? token = null)
        {
            using var turn = Enter();
            var options = new GumptionInspectorOptions
            {
                size = (uint)sizeof(GumptionInspectorOptions), port = (uint)port, address = Text(address), token = Text(token),
            };
            byte* url;
            Check(gumption_start_inspector(id, &options, &url));
            return Utf8.Decode(url);
        }

        /// <summary>
        /// Answers the page; call it once a frame before the tick. Gives how fast its user wants time to pass: 1 is
        /// real time, and at 0 the game should not tick. Without an inspector it gives 1.
        /// </summary>
        public double UpdateInspector()
        {
            using var turn = Enter();
            double speed;
            Check(gumption_update_inspector(id, &speed));
            return speed;
        }

        public void StopInspector()
        {
            using var turn = Enter();
            Check(gumption_stop_inspector(id));
        }
    }
}
