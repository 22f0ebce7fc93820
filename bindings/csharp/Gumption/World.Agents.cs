#nullable enable
using System;
using System.Numerics;
using Gumption.Interop;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    // Agents and their memory.
    public sealed unsafe partial class World
    {
        private Agent[] listed = Array.Empty<Agent>();

        /// <summary>Makes an agent, which is entered at the next tick. <paramref name="memory"/> is a table of keys to set.</summary>
        public Agent Spawn(Brain brain, Value memory = default)
        {
            using var turn = Enter();
            ulong agent;
            Check(gumption_spawn(id, brain.Id, Data(memory), &agent));
            return new Agent(agent);
        }

        /// <summary>Has the agent exit its behaviours and vanish at the next tick.</summary>
        public void Remove(Agent agent)
        {
            using var turn = Enter();
            Check(gumption_remove(id, agent.Id));
        }

        /// <summary>The brain's agents in the order of its columns, or all agents. The next call overwrites the span.</summary>
        public ReadOnlySpan<Agent> Agents(Brain brain = default)
        {
            using var turn = Enter();
            ulong* agents;
            nuint count;
            Check(gumption_agents(id, brain.Id, &agents, &count));
            return Keep(ref listed, agents, count);
        }

        /// <summary>Copies a lent list to an array that is used again, so that no span can point at freed memory.</summary>
        private static Span<T> Keep<T>(ref T[] kept, void* lent, nuint count) where T : unmanaged
        {
            Span<T> room = Room(ref kept, count);
            new ReadOnlySpan<T>(lent, room.Length).CopyTo(room);
            return room;
        }

        private static Span<T> Room<T>(ref T[] kept, nuint count)
        {
            if (kept.Length < (int)count) kept = new T[2 * (int)count];
            return kept.AsSpan(0, (int)count);
        }

        public bool Contains(Agent agent) => !BrainOf(agent).IsNone;

        /// <summary>The agent's brain, or none if the agent is gone.</summary>
        public Brain BrainOf(Agent agent)
        {
            using var turn = Enter();
            ulong brain;
            Check(gumption_brain_of(id, agent.Id, &brain));
            return new Brain(brain);
        }

        /// <summary>Moves the agent to another brain at the top of the next tick, keeping what a reload would keep.</summary>
        public void SetBrain(Agent agent, Brain brain)
        {
            using var turn = Enter();
            Check(gumption_set_brain(id, agent.Id, brain.Id));
        }

        /// <summary>Updates the agent only every so many seconds. With 0, on every tick.</summary>
        public void SetEvery(Agent agent, double seconds)
        {
            using var turn = Enter();
            Check(gumption_set_every(id, agent.Id, seconds));
        }

        /// <summary>One key of the agent's memory, or without a key a table of all.</summary>
        public Value Get(Agent agent, string? key = null)
        {
            using var turn = Enter();
            GumptionValue value;
            return Lend(gumption_get(id, agent.Id, Text(key), &value), &value);
        }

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

        public void SetShared(string key, Value value)
        {
            using var turn = Enter();
            Check(gumption_set_shared(id, Text(key), Data(value)));
        }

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
            uint format = typeof(T) == typeof(double) ? GUMPTION_AS_DOUBLE
                : typeof(T) == typeof(float) ? GUMPTION_AS_FLOAT
                : typeof(T) == typeof(bool) ? GUMPTION_AS_BOOL
                : typeof(T) == typeof(Vector3) ? GUMPTION_AS_VECTOR
                : typeof(T) == typeof(Agent) ? GUMPTION_AS_AGENT
                : throw new ArgumentException($"A key is double, float, bool, Vector3 or Agent, not {typeof(T)}.");
            using var turn = Enter();
            ulong key;
            Check(gumption_find_key(id, brain.Id, Text(name), format, &key));
            return new Key<T>(key);
        }

        public T Get<T>(Agent agent, Key<T> key) where T : unmanaged
        {
            T value;
            Read(key, new ReadOnlySpan<Agent>(&agent, 1), new Span<T>(&value, 1));
            return value;
        }

        public void Set<T>(Agent agent, Key<T> key, T value) where T : unmanaged =>
            Write(key, new ReadOnlySpan<Agent>(&agent, 1), new ReadOnlySpan<T>(&value, 1));

        /// <summary>Reads one key of many agents.</summary>
        public void Read<T>(Key<T> key, ReadOnlySpan<Agent> agents, Span<T> values) where T : unmanaged
        {
            using var turn = Enter();
            fixed (Agent* who = agents)
            fixed (T* room = values)
            {
                Check(gumption_read(id, key.Id, (ulong*)who, room, Paired(agents.Length, values.Length), (nuint)sizeof(T)));
            }
        }

        /// <summary>Writes one key of many agents. If one of them is gone, nothing is written.</summary>
        public void Write<T>(Key<T> key, ReadOnlySpan<Agent> agents, ReadOnlySpan<T> values) where T : unmanaged
        {
            using var turn = Enter();
            fixed (Agent* who = agents)
            fixed (T* given = values)
            {
                Check(gumption_write(id, key.Id, (ulong*)who, given, Paired(agents.Length, values.Length), (nuint)sizeof(T)));
            }
        }

        private static nuint Paired(int agents, int values) =>
            agents == values ? (nuint)agents : throw new ArgumentException($"There are {agents} agents but {values} values.");

        /// <summary>Reads one key of all the brain's agents, in the order of <see cref="Agents"/>.</summary>
        public void ReadColumn<T>(Key<T> key, Brain brain, Span<T> values) where T : unmanaged
        {
            using var turn = Enter();
            fixed (T* room = values)
            {
                Check(gumption_read_column(id, key.Id, brain.Id, room, (nuint)values.Length, (nuint)sizeof(T)));
            }
        }

        /// <summary>Writes one key of all the brain's agents, likewise. This is the fastest way in.</summary>
        public void WriteColumn<T>(Key<T> key, Brain brain, ReadOnlySpan<T> values) where T : unmanaged
        {
            using var turn = Enter();
            fixed (T* given = values)
            {
                Check(gumption_write_column(id, key.Id, brain.Id, given, (nuint)values.Length, (nuint)sizeof(T)));
            }
        }
    }
}
