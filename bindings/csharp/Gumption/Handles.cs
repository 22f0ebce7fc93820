#nullable enable
using System;

namespace Gumption
{
    /// <summary>An agent of one world. It is safe to keep after the agent is gone. The default is none.</summary>
    public readonly struct Agent : IEquatable<Agent>
    {
        public readonly ulong Id;

        public Agent(ulong id) => Id = id;

        public bool IsNone => Id == 0;

        public bool Equals(Agent other) => Id == other.Id;
        public override bool Equals(object? other) => other is Agent same && Equals(same);
        public override int GetHashCode() => Id.GetHashCode();
        public override string ToString() => $"Agent {Id}";
        public static bool operator ==(Agent a, Agent b) => a.Id == b.Id;
        public static bool operator !=(Agent a, Agent b) => a.Id != b.Id;
    }

    /// <summary>Names one start command until it is finished or cancelled. The default is none.</summary>
    public readonly struct Ticket : IEquatable<Ticket>
    {
        public readonly ulong Id;

        public Ticket(ulong id) => Id = id;

        public bool IsNone => Id == 0;

        public bool Equals(Ticket other) => Id == other.Id;
        public override bool Equals(object? other) => other is Ticket same && Equals(same);
        public override int GetHashCode() => Id.GetHashCode();
        public override string ToString() => $"Ticket {Id}";
        public static bool operator ==(Ticket a, Ticket b) => a.Id == b.Id;
        public static bool operator !=(Ticket a, Ticket b) => a.Id != b.Id;
    }

    /// <summary>A brain of one world. It lasts through reloads and loads. The default is none.</summary>
    public readonly struct Brain : IEquatable<Brain>
    {
        public readonly ulong Id;

        public Brain(ulong id) => Id = id;

        public bool IsNone => Id == 0;

        public bool Equals(Brain other) => Id == other.Id;
        public override bool Equals(object? other) => other is Brain same && Equals(same);
        public override int GetHashCode() => Id.GetHashCode();
        public override string ToString() => $"Brain {Id}";
        public static bool operator ==(Brain a, Brain b) => a.Id == b.Id;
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
