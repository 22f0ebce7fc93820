//! Agents' coming and going.

use gumption::{Agent, Table, Value};

use crate::handles::{self, GumptionAgent, GumptionBrain, GumptionWorld};
use crate::pointers::{Out, OutList};
use crate::registry::with;
use crate::status::{CallError, GumptionStatus};
use crate::value::GumptionValue;

/// Makes an agent, which is entered at the next tick. `memory` is null, or a table of the keys to set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_spawn(
    world: GumptionWorld,
    brain: GumptionBrain,
    memory: *const GumptionValue,
    agent: *mut GumptionAgent,
) -> GumptionStatus {
    with(world, |session| {
        let (memory, agent) = unsafe { (session.reader().read(memory, "memory")?, Out::new(agent, "agent")?) };
        let memory = match memory {
            Value::Nil => Table::new(),
            Value::Table(memory) => memory,
            other => return Err(CallError::invalid(format!("`memory` must be a table or nil, not {other}"))),
        };
        agent.put(session.world.spawn_with(&session.brain(brain)?, &memory)?.to_bits());
        Ok(())
    })
}

/// Has the agent exit its behaviours and vanish at the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_remove(world: GumptionWorld, agent: GumptionAgent) -> GumptionStatus {
    with(world, |session| Ok(session.world.remove(handles::agent(agent)?)?))
}

/// Lends a list of the brain's agents, or with 0 of all. Spawns join at the end, and when an agent vanishes the brain's
/// last takes its place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agents(
    world: GumptionWorld,
    brain: GumptionBrain,
    agents: *mut *const GumptionAgent,
    count: *mut usize,
) -> GumptionStatus {
    with(world, |session| {
        let agents = unsafe { OutList::new(agents, "agents", count, "count") }?;
        let brain = (brain != 0).then(|| session.brain(brain)).transpose()?;
        let (world, arena) = (&session.world, session.arenas.renew("agents"));
        agents.put(match &brain {
            Some(brain) => arena.counted(world.agents_of(brain).count(), world.agents_of(brain).map(Agent::to_bits)),
            None => arena.counted(world.agents().count(), world.agents().map(Agent::to_bits)),
        });
        Ok(())
    })
}

/// The agent's brain, or 0 if the agent is gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_brain_of(
    world: GumptionWorld,
    agent: GumptionAgent,
    brain: *mut GumptionBrain,
) -> GumptionStatus {
    with(world, |session| {
        let brain = unsafe { Out::new(brain, "brain") }?;
        let found = Agent::from_bits(agent).and_then(|agent| session.world.brain_of(agent).ok().cloned());
        brain.put(found.map_or(0, |found| session.brain_handle(found.name())));
        Ok(())
    })
}

/// Moves the agent to another brain at the top of the next tick, keeping what a reload would keep.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_set_brain(
    world: GumptionWorld,
    agent: GumptionAgent,
    brain: GumptionBrain,
) -> GumptionStatus {
    with(world, |session| Ok(session.world.set_brain(handles::agent(agent)?, &session.brain(brain)?)?))
}

/// Updates the agent only every so many seconds, in place of its brain's `every`. With 0, on every tick.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_set_every(world: GumptionWorld, agent: GumptionAgent, seconds: f64) -> GumptionStatus {
    with(world, |session| Ok(session.world.set_every(handles::agent(agent)?, seconds)?))
}
