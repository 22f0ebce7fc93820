#nullable enable
using System;
using Gumption.Interop;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    // Logs and explanations.
    public sealed unsafe partial class World
    {
        /// <summary>The log lines, warnings and script errors since the last call. With none it allocates nothing.</summary>
        public LogEntry[] DrainLogs()
        {
            using var turn = Enter();
            GumptionLog** logs;
            nuint count;
            Check(gumption_drain_logs(id, &logs, &count));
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
            return Checked(gumption_score(id, agent.Id, Text(name), &score), &score);
        }

        /// <summary>Why the behaviour with this name is running, or is not.</summary>
        public string Why(Agent agent, string name)
        {
            using var turn = Enter();
            byte* why;
            Check(gumption_why(id, agent.Id, Text(name), &why));
            return Utf8.Decode(why);
        }
    }
}
