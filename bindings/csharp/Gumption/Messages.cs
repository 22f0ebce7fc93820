#nullable enable
using Gumption.Interop;

namespace Gumption
{
    /// <summary>What a command asks of the game. Pass over kinds that you do not know.</summary>
    public enum CommandKind : uint
    {
        /// <summary>Begin this action, and finish its ticket when it ends.</summary>
        Start = Native.GUMPTION_START,
        /// <summary>Stop the action with this ticket.</summary>
        Cancel = Native.GUMPTION_CANCEL,
        /// <summary>Something that the agent emitted. It has no ticket.</summary>
        Event = Native.GUMPTION_EVENT,
    }

    /// <summary>A request from an agent to the game.</summary>
    public readonly struct Command
    {
        public readonly CommandKind Kind;
        public readonly Agent Agent;
        public readonly Ticket Ticket;
        /// <summary>The name given to <c>ai.act</c> or <c>self:emit</c>.</summary>
        public readonly string Name;
        /// <summary>A table for a start, nil for a cancel, and whatever was emitted for an event.</summary>
        public readonly Value Args;

        internal unsafe Command(GumptionCommand* raw, Lease lease)
        {
            Kind = (CommandKind)raw->kind;
            Agent = new Agent(raw->agent);
            Ticket = new Ticket(raw->ticket);
            Name = lease.Strings.Get(Utf8.Bytes(raw->name));
            Args = new Value(raw->args, lease);
        }
    }

    public enum LogLevel : uint
    {
        Info = Native.GUMPTION_LOG_INFO,
        Warning = Native.GUMPTION_LOG_WARNING,
        Error = Native.GUMPTION_LOG_ERROR,
    }

    /// <summary>A log line, or all the warnings or errors of one place.</summary>
    public sealed class LogEntry
    {
        internal unsafe LogEntry(GumptionLog* raw)
        {
            (Level, Agent, Count) = ((LogLevel)raw->level, new Agent(raw->agent), (long)raw->count);
            (Text, File, Line) = (Utf8.Decode(raw->text), Utf8.Decode(raw->file), (int)raw->line);
        }

        public LogLevel Level { get; }
        /// <summary>The first agent that it came from, if any.</summary>
        public Agent Agent { get; }
        public long Count { get; }
        /// <summary>Ready to print: a warning or an error has its place and an excerpt.</summary>
        public string Text { get; }
        /// <summary>Empty if it has no place.</summary>
        public string File { get; }
        /// <summary>From 1, or 0 if it has no place.</summary>
        public int Line { get; }

        public override string ToString() => Text;
    }

    /// <summary>What a load or a restore does about the actions that the game is carrying out.</summary>
    public enum Tickets : uint
    {
        /// <summary>The open ones are cancelled, and the saved ones are started anew.</summary>
        Restart = Native.GUMPTION_RESTART_TICKETS,
        /// <summary>No commands are given, for the game restores its own side, as in rollback.</summary>
        Keep = Native.GUMPTION_KEEP_TICKETS,
    }
}
