#nullable enable
using System;
using System.Numerics;
using Gumption.Interop;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    // Memory, by name and in bulk.
    public sealed unsafe partial class World
    {
        /// <summary>One key of the agent's memory, or without a key a table of all.</summary>
        public Value Get(Agent agent, string? key = null)
        {
            using var turn = Enter();
            GumptionValue value;
            return Lend(gumption_get(id, agent.Id, Text(key), &value), &value);
        }

        /// <summary>Writes one key of the agent's memory.</summary>
        public void Set(Agent agent, string key, Value value)
        {
            using var turn = Enter();
            Check(gumption_set(id, agent.Id, Text(key), Data(value)));
        }

        /// <summary>One key of the memory that brains declare under <c>world</c>, or without a key a table of all.</summary>
        public Value GetShared(string? key = null)
        {
            using var turn = Enter();
            GumptionValue value;
            return Lend(gumption_get_shared(id, Text(key), &value), &value);
        }

        /// <summary>Writes one key of the shared memory.</summary>
        public void SetShared(string key, Value value)
        {
            using var turn = Enter();
            Check(gumption_set_shared(id, Text(key), Data(value)));
        }

        /// <summary>Adds an entry to the end of a list in the agent's memory, such as an order.</summary>
        public void Append(Agent agent, string key, Value value)
        {
            using var turn = Enter();
            Check(gumption_append(id, agent.Id, Text(key), Data(value)));
        }

        /// <summary>Adds an entry to the end of a list in the shared memory, such as a job.</summary>
        public void AppendShared(string key, Value value)
        {
            using var turn = Enter();
            Check(gumption_append_shared(id, Text(key), Data(value)));
        }

        /// <summary>One key of the brain's <c>config</c>.</summary>
        public Value GetConfig(Brain brain, string key)
        {
            using var turn = Enter();
            GumptionValue value;
            return Lend(gumption_get_config(id, brain.Id, Text(key), &value), &value);
        }

        /// <summary>Changes one key of the brain's <c>config</c> for all its agents.</summary>
        public void SetConfig(Brain brain, string key, Value value)
        {
            using var turn = Enter();
            Check(gumption_set_config(id, brain.Id, Text(key), Data(value)));
        }

        /// <summary>The brain's <c>look</c> table.</summary>
        public Value Look(Brain brain)
        {
            using var turn = Enter();
            GumptionValue value;
            return Lend(gumption_look(id, brain.Id, &value), &value);
        }

        /// <summary>Looks a key up once. <typeparamref name="T"/> is double, float, bool, Vector3 or Agent.</summary>
        public Key<T> FindKey<T>(Brain brain, string name) where T : unmanaged
        {
            uint keyType = typeof(T) == typeof(double) ? GUMPTION_KEY_DOUBLE
                : typeof(T) == typeof(float) ? GUMPTION_KEY_FLOAT
                : typeof(T) == typeof(bool) ? GUMPTION_KEY_BOOL
                : typeof(T) == typeof(Vector3) ? GUMPTION_KEY_VECTOR
                : typeof(T) == typeof(Agent) ? GUMPTION_KEY_AGENT
                : throw new ArgumentException($"A key is double, float, bool, Vector3 or Agent, not {typeof(T)}.");
            using var turn = Enter();
            ulong key;
            return new Key<T>(Checked(gumption_find_key(id, brain.Id, Text(name), keyType, &key), &key));
        }

        /// <summary>Reads one key of one agent.</summary>
        public T Get<T>(Agent agent, Key<T> key) where T : unmanaged
        {
            T value;
            Read(new ReadOnlySpan<Agent>(&agent, 1), key, new Span<T>(&value, 1));
            return value;
        }

        /// <summary>Writes one key of one agent.</summary>
        public void Set<T>(Agent agent, Key<T> key, T value) where T : unmanaged =>
            Write(new ReadOnlySpan<Agent>(&agent, 1), key, new ReadOnlySpan<T>(&value, 1));

        /// <summary>Reads one key of many agents.</summary>
        public void Read<T>(ReadOnlySpan<Agent> agents, Key<T> key, Span<T> values) where T : unmanaged
        {
            using var turn = Enter();
            fixed (Agent* who = agents)
            fixed (T* room = values)
            {
                Check(gumption_read(id, (ulong*)who, key.Id, room, Paired(agents.Length, values.Length), (nuint)sizeof(T)));
            }
        }

        /// <summary>Writes one key of many agents. If one of them is gone, nothing is written.</summary>
        public void Write<T>(ReadOnlySpan<Agent> agents, Key<T> key, ReadOnlySpan<T> values) where T : unmanaged
        {
            using var turn = Enter();
            fixed (Agent* who = agents)
            fixed (T* given = values)
            {
                Check(gumption_write(id, (ulong*)who, key.Id, given, Paired(agents.Length, values.Length), (nuint)sizeof(T)));
            }
        }

        private static nuint Paired(int agents, int values) =>
            agents == values ? (nuint)agents : throw new ArgumentException($"There are {agents} agents but {values} values.");

        /// <summary>Reads one key of all the brain's agents, in the order of <see cref="Agents"/>.</summary>
        public void ReadColumn<T>(Brain brain, Key<T> key, Span<T> values) where T : unmanaged
        {
            using var turn = Enter();
            fixed (T* room = values)
            {
                Check(gumption_read_column(id, brain.Id, key.Id, room, (nuint)values.Length, (nuint)sizeof(T)));
            }
        }

        /// <summary>Writes one key of all the brain's agents, likewise. This is the fastest way in.</summary>
        public void WriteColumn<T>(Brain brain, Key<T> key, ReadOnlySpan<T> values) where T : unmanaged
        {
            using var turn = Enter();
            fixed (T* given = values)
            {
                Check(gumption_write_column(id, brain.Id, key.Id, given, (nuint)values.Length, (nuint)sizeof(T)));
            }
        }
    }
}
