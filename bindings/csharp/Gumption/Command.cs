#nullable enable
using Gumption.Interop;

namespace Gumption
{
    /// <summary>What a command asks of the game. Pass over kinds that you do not know.</summary>
    public enum CommandKind : uint
    {
        /// <summary>Begin this action, and finish its ticket when it ends.</summary>
        Start = Native.GUMPTION_COMMAND_START,
        /// <summary>Stop the action with this ticket.</summary>
        Cancel = Native.GUMPTION_COMMAND_CANCEL,
        /// <summary>Something that the agent emitted. It has no ticket.</summary>
        Event = Native.GUMPTION_COMMAND_EVENT,
    }

    /// <summary>A request from an agent to the game.</summary>
    public readonly struct Command
    {
        /// <summary>Start, cancel or event.</summary>
        public CommandKind Kind { get; }
        /// <summary>Who asks.</summary>
        public Agent Agent { get; }
        /// <summary>None for an event.</summary>
        public Ticket Ticket { get; }
        /// <summary>The name given to <c>ai.act</c> or <c>self:emit</c>.</summary>
        public string Name { get; }
        /// <summary>A table for a start, nil for a cancel, and whatever was emitted for an event.</summary>
        public Value Args { get; }

        internal unsafe Command(GumptionCommand* raw, Lease lease)
        {
            Kind = (CommandKind)raw->kind;
            Agent = new Agent(raw->agent);
            Ticket = new Ticket(raw->ticket);
            Name = lease.Strings.Get(Utf8.Bytes(raw->name));
            Args = new Value(raw->args, lease);
        }
    }
}
