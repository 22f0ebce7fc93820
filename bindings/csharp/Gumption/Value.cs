#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Globalization;
using System.Numerics;
using Gumption.Interop;

namespace Gumption
{
    /// <summary>What a <see cref="Value"/> holds. Take a kind that you do not know for nil.</summary>
    public enum ValueKind : uint
    {
        /// <summary>No value, or no agent.</summary>
        Nil = Native.GUMPTION_TYPE_NIL,
        /// <summary>True or false.</summary>
        Boolean = Native.GUMPTION_TYPE_BOOLEAN,
        /// <summary>A double.</summary>
        Number = Native.GUMPTION_TYPE_NUMBER,
        /// <summary>Text.</summary>
        [SuppressMessage("Naming", "CA1720", Justification = "It is Lua's name for the type.")]
        String = Native.GUMPTION_TYPE_STRING,
        /// <summary>Three floats.</summary>
        Vector = Native.GUMPTION_TYPE_VECTOR,
        /// <summary>An agent, which may be gone.</summary>
        Agent = Native.GUMPTION_TYPE_AGENT,
        /// <summary>List items and fields.</summary>
        Table = Native.GUMPTION_TYPE_TABLE,
    }

    /// <summary>
    /// Anything that memory, a message or a command can hold. The default is nil. A table that the library gave is a
    /// view, which throws once the method that gave it has been called again: <see cref="Copy"/> it to keep it.
    /// Reading a value as another kind throws <see cref="InvalidCastException"/>.
    /// </summary>
    public readonly unsafe struct Value
    {
        private const int Deepest = 200;
        private const int MostEntries = 1 << 24;

        private readonly GumptionValue raw;
        /// <summary>A string, a <see cref="Table"/>, or the <see cref="Lease"/> that <c>raw</c> points into.</summary>
        private readonly object? held;
        private readonly long term;

        private Value(ValueKind kind, GumptionPayload payload, object? held = null)
        {
            (raw, this.held, term) = (new GumptionValue { type = (uint)kind, @as = payload }, held, 0);
        }

        internal Value(GumptionValue raw, Lease lease)
        {
            (this.raw, term) = (raw, lease.Term);
            held = (ValueKind)raw.type switch
            {
                ValueKind.String => lease.Strings.Get(new ReadOnlySpan<byte>(raw.@as.@string, (int)raw.length)),
                ValueKind.Table => lease,
                _ => null,
            };
        }

        /// <summary>A boolean.</summary>
        public static implicit operator Value(bool flag) => new(ValueKind.Boolean, new() { boolean = flag ? (byte)1 : (byte)0 });
        /// <summary>A number.</summary>
        public static implicit operator Value(double number) => new(ValueKind.Number, new() { number = number });
        /// <summary>A string, or nil for null.</summary>
        public static implicit operator Value(string? text) => text == null ? default : new(ValueKind.String, default, text);
        /// <summary>A vector.</summary>
        public static implicit operator Value(Vector3 vector) => new(ValueKind.Vector, new() { vector = Raw(vector) });
        /// <summary>An agent, or nil for none.</summary>
        public static implicit operator Value(Agent agent) => agent.IsNone ? default : new(ValueKind.Agent, new() { agent = agent.Id });
        /// <summary>The table itself and not a copy, or nil for null.</summary>
        public static implicit operator Value(Table? table) => table == null ? default : new(ValueKind.Table, default, table);

        internal static GumptionVector Raw(Vector3 vector) => new() { x = vector.X, y = vector.Y, z = vector.Z };
        internal static Vector3 Vector(GumptionVector raw) => new(raw.x, raw.y, raw.z);

        /// <summary>What it holds.</summary>
        public ValueKind Kind => (ValueKind)raw.type;
        /// <summary>Whether it holds nothing.</summary>
        public bool IsNil => Kind == ValueKind.Nil;

        /// <summary>The boolean that it holds.</summary>
        public bool AsBoolean() => Payload(ValueKind.Boolean).boolean != 0;
        /// <summary>The number that it holds.</summary>
        public double AsNumber() => Payload(ValueKind.Number).number;
        /// <summary>The string that it holds.</summary>
        public string AsString() => held as string ?? throw NotA(ValueKind.String);
        /// <summary>Nil gives the agent that is none.</summary>
        public Agent AsAgent() => IsNil ? default : new Agent(Payload(ValueKind.Agent).agent);

        /// <summary>The vector that it holds.</summary>
        public Vector3 AsVector() => Vector(Payload(ValueKind.Vector).vector);

        private GumptionPayload Payload(ValueKind wanted) => Kind == wanted ? raw.@as : throw NotA(wanted);
        private InvalidCastException NotA(ValueKind wanted) => new($"The value is of the kind {Kind}, not {wanted}.");

        /// <summary>The number of a table's entries, list items included.</summary>
        public int Count => held is Table table ? table.Entries.Count : Lent().Length;

        /// <summary>A table's entry, counted from 0. In a result the list items come first, in order.</summary>
        public KeyValuePair<Value, Value> EntryAt(int index)
        {
            if (held is Table table) return table.Entries[index];
            GumptionEntry entry = Lent()[index];
            return new(new Value(entry.key, (Lease)held!), new Value(entry.value, (Lease)held!));
        }

        /// <summary>A table's value under a key, or nil. List items are under 1, 2, 3 and so on, as in Lua.</summary>
        public Value this[Value key]
        {
            get
            {
                if (held is Table table) return table[key];
                ReadOnlySpan<GumptionEntry> entries = Lent();
                var lease = (Lease)held!;
                // Beginning where a list item would be finds it at once.
                bool isItem = key.Kind == ValueKind.Number && key.AsNumber() >= 1 && key.AsNumber() <= entries.Length;
                for (int step = 0, first = isItem ? (int)key.AsNumber() - 1 : 0; step < entries.Length; step++)
                {
                    ref readonly GumptionEntry entry = ref entries[(first + step) % entries.Length];
                    if (new Value(entry.key, lease).IsSameKey(key)) return new Value(entry.value, lease);
                }
                return default;
            }
        }

        private ReadOnlySpan<GumptionEntry> Lent()
        {
            if (held is not Lease lease) throw NotA(ValueKind.Table);
            if (lease.Term == term) return new ReadOnlySpan<GumptionEntry>(raw.@as.entries, (int)raw.length);
            throw new InvalidOperationException(
                "This table is gone: the method that gave it was called again, or has returned if it was a host " +
                "function, or the world was disposed. Copy() a table to keep it.");
        }

        internal bool IsSameKey(in Value other) => Kind == other.Kind && Kind switch
        {
            ValueKind.Boolean => AsBoolean() == other.AsBoolean(),
            ValueKind.Number => AsNumber() == other.AsNumber(),
            ValueKind.String => AsString() == other.AsString(),
            ValueKind.Agent => AsAgent() == other.AsAgent(),
            _ => false,
        };

        /// <summary>The same value, which no later call can end. Only a view needs copying, and that allocates.</summary>
        public Value Copy()
        {
            if (held is not Lease) return this;
            var copy = new Table();
            for (int at = 0; at < Count; at++)
            {
                var (key, value) = EntryAt(at);
                copy.Entries.Add(new(key, value.Copy()));
            }
            return copy;
        }

        internal GumptionValue* Write(Scratch scratch)
        {
            int budget = MostEntries;
            GumptionValue* written = scratch.Take<GumptionValue>(1);
            *written = Write(scratch, 0, ref budget);
            return written;
        }

        private GumptionValue Write(Scratch scratch, int depth, ref int budget)
        {
            GumptionValue written = raw;
            if (held is string text)
            {
                written.@as.@string = scratch.Bytes(text, out int length);
                written.length = (uint)length;
            }
            else if (Kind == ValueKind.Table)
            {
                int count = Count;
                if (depth >= Deepest || (budget -= count) < 0)
                {
                    throw new GumptionException(ErrorKind.Limit, "the table holds itself, or is far too large");
                }
                GumptionEntry* entries = written.@as.entries = scratch.Take<GumptionEntry>(count);
                written.length = (uint)count;
                for (int at = 0; at < count; at++)
                {
                    var (key, value) = EntryAt(at);
                    entries[at].key = key.Write(scratch, depth + 1, ref budget);
                    entries[at].value = value.Write(scratch, depth + 1, ref budget);
                }
            }
            return written;
        }

        /// <inheritdoc/>
        public override string ToString() => Kind switch
        {
            ValueKind.Boolean => AsBoolean() ? "true" : "false",
            ValueKind.Number => AsNumber().ToString(CultureInfo.InvariantCulture),
            ValueKind.String => AsString(),
            ValueKind.Vector => AsVector().ToString(),
            ValueKind.Agent => AsAgent().ToString(),
            ValueKind.Table => "table",
            _ => "nil",
        };
    }
}
