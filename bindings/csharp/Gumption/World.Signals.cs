#nullable enable
using System;
using Gumption.Interop;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    // Commands, tickets, messages and queries.
    public sealed unsafe partial class World
    {
        private Command[] taken = Array.Empty<Command>();

        /// <summary>The commands since the last call, in order. The next call overwrites the span and ends their tables.</summary>
        public ReadOnlySpan<Command> DrainCommands()
        {
            using var turn = Enter();
            GumptionCommand** commands;
            nuint count;
            Check(gumption_drain_commands(id, &commands, &count));
            Lease lease = Renew();
            Span<Command> room = Room(ref taken, count);
            for (int at = 0; at < room.Length; at++) room[at] = new Command(commands[at], lease);
            return room;
        }

        /// <summary>Ends an action. Gives false for a stale ticket, which changes nothing.</summary>
        public bool Finish(Ticket ticket, bool succeeded = true) => Finish(new ReadOnlySpan<Ticket>(&ticket, 1), succeeded) == 1;

        /// <summary>Ends many actions, and counts the tickets that were not stale.</summary>
        public int Finish(ReadOnlySpan<Ticket> tickets, bool succeeded = true)
        {
            using var turn = Enter();
            nuint accepted;
            fixed (Ticket* given = tickets)
            {
                Check(gumption_finish(id, (ulong*)given, (nuint)tickets.Length, succeeded, &accepted));
            }
            return (int)accepted;
        }

        /// <summary>Sends a message, which is handled at the first tick at least <paramref name="delay"/> seconds from now.</summary>
        public void Send(Agent agent, string name, Value data = default, double delay = 0)
        {
            using var turn = Enter();
            Check(gumption_send(id, agent.Id, Text(name), Data(data), delay));
        }

        /// <summary>Sends a message to every agent whose brain names it in a handler or a transition.</summary>
        public void Broadcast(string name, Value data = default)
        {
            using var turn = Enter();
            Check(gumption_broadcast(id, Text(name), Data(data)));
        }

        /// <summary>Asks the agent's running behaviours at once. Gives null if none answers.</summary>
        public Value? Ask(Agent agent, string name, Value data = default)
        {
            using var turn = Enter();
            GumptionValue raw;
            bool answered;
            Value answer = Lend(gumption_ask(id, agent.Id, Text(name), Data(data), &raw, &answered), &raw);
            return answered ? answer : default(Value?);
        }
    }
}
