#nullable enable
using System;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    // Agents' coming and going.
    public sealed unsafe partial class World
    {
        private Agent[] listed = Array.Empty<Agent>();

        /// <summary>Makes an agent, which is entered at the next tick. <paramref name="memory"/> is a table of keys to set.</summary>
        public Agent Spawn(Brain brain, Value memory = default)
        {
            using var turn = Enter();
            ulong agent;
            return new Agent(Checked(gumption_spawn(id, brain.Id, Data(memory), &agent), &agent));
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

        /// <summary>Whether the agent is not yet gone.</summary>
        public bool Contains(Agent agent) => !BrainOf(agent).IsNone;

        /// <summary>The agent's brain, or none if the agent is gone.</summary>
        public Brain BrainOf(Agent agent)
        {
            using var turn = Enter();
            ulong brain;
            return new Brain(Checked(gumption_brain_of(id, agent.Id, &brain), &brain));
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
    }
}
