#nullable enable
using System;

namespace Gumption
{
    /// <summary>An agent of one world. It is safe to keep after the agent is gone. The default is none.</summary>
    public readonly struct Agent : IEquatable<Agent>
    {
        /// <summary>The number that stands for it, for the game's own saves. 0 is none.</summary>
        public ulong Id { get; }

        /// <summary>The agent with this <see cref="Id"/>.</summary>
        public Agent(ulong id) => Id = id;

        /// <summary>Whether this is the default.</summary>
        public bool IsNone => Id == 0;

        /// <inheritdoc/>
        public bool Equals(Agent other) => Id == other.Id;
        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Agent same && Equals(same);
        /// <inheritdoc/>
        public override int GetHashCode() => Id.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => $"Agent {Id}";
        /// <summary>Whether they are the same.</summary>
        public static bool operator ==(Agent a, Agent b) => a.Id == b.Id;
        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Agent a, Agent b) => a.Id != b.Id;
    }

    /// <summary>Names one start command until it is finished or cancelled. The default is none.</summary>
    public readonly struct Ticket : IEquatable<Ticket>
    {
        /// <summary>The number that stands for it, for the game's own saves. 0 is none.</summary>
        public ulong Id { get; }

        /// <summary>The ticket with this <see cref="Id"/>.</summary>
        public Ticket(ulong id) => Id = id;

        /// <summary>Whether this is the default.</summary>
        public bool IsNone => Id == 0;

        /// <inheritdoc/>
        public bool Equals(Ticket other) => Id == other.Id;
        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Ticket same && Equals(same);
        /// <inheritdoc/>
        public override int GetHashCode() => Id.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => $"Ticket {Id}";
        /// <summary>Whether they are the same.</summary>
        public static bool operator ==(Ticket a, Ticket b) => a.Id == b.Id;
        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Ticket a, Ticket b) => a.Id != b.Id;
    }

    /// <summary>A brain of one world. It lasts through reloads and loads. The default is none.</summary>
    public readonly struct Brain : IEquatable<Brain>
    {
        internal readonly ulong Id;

        internal Brain(ulong id) => Id = id;

        /// <summary>Whether this is the default.</summary>
        public bool IsNone => Id == 0;

        /// <inheritdoc/>
        public bool Equals(Brain other) => Id == other.Id;
        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Brain same && Equals(same);
        /// <inheritdoc/>
        public override int GetHashCode() => Id.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => $"Brain {Id}";
        /// <summary>Whether they are the same.</summary>
        public static bool operator ==(Brain a, Brain b) => a.Id == b.Id;
        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Brain a, Brain b) => a.Id != b.Id;
    }

    /// <summary>A memory key, from <see cref="World.FindKey{T}"/>. It lasts through reloads.</summary>
    public readonly struct Key<T> where T : unmanaged
    {
        internal readonly ulong Id;

        internal Key(ulong id) => Id = id;
    }

    /// <summary>A copy of a world's running state. It lasts until it or its world is destroyed.</summary>
    public readonly struct Snapshot
    {
        internal readonly ulong Id;

        internal Snapshot(ulong id) => Id = id;
    }
}
