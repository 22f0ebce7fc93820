//! Makes one of the game's calls again.

use crate::base::command::Ticket;
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::base::value::Agent;
use crate::runtime::update::{HostAnswers, Watchdog};
use crate::save::Difference;
use crate::spatial::Edit;
use crate::world::{Call, Input, World};

impl Input {
    fn repeat(&self, world: &mut World) -> Result<()> {
        let incomplete = || Error::invalid("the input lacks a part");
        let brain = || self.brains.first().ok_or_else(incomplete);
        match &self.call {
            Call::Tick { dt } => world.tick(*dt)?,
            Call::Scene(call) => self.scene.as_ref().ok_or_else(incomplete)?.repeat(call, world)?,
            Call::Jump => world.rewind(self.outcome.as_ref().ok_or_else(incomplete)?),
            Call::Reload => drop(world.reload_all(&self.brains)?),
            Call::Register { name } => world.out.host.stand_in(name),
            Call::SetLimits { limits } => world.set_limits(Limits::from_names(limits)),
            Call::Random => _ = world.random(),
            Call::AddBrain => world.add_brain(brain()?)?,
            Call::Spawn { memory } => _ = world.spawn_with(brain()?, memory.0.as_table().ok_or_else(incomplete)?)?,
            Call::LoadAgent { saved, handles } => {
                world.load_agent_with(saved, |old| Some(handles.iter().find(|pair| pair.0 == old)?.1))?;
            }
            Call::Remove { agent } => world.remove(*agent)?,
            Call::SetBrain { agent } => world.set_brain(*agent, brain()?)?,
            Call::SetEvery { agent, seconds } => world.set_every(*agent, *seconds)?,
            Call::Write { agent, key, value } => world.set_value(*agent, key, value.0.clone())?,
            Call::WriteColumn { key, values } => {
                world.add_brain(brain()?)?;
                let agents: Vec<Agent> = world.agents_of(brain()?).collect();
                agents
                    .into_iter()
                    .zip(values)
                    .try_for_each(|(agent, value)| world.set_value(agent, key, value.0.clone()))?;
            }
            Call::Append { agent: Some(agent), key, value } => world.append(*agent, key, value.0.clone())?,
            Call::Append { agent: None, key, value } => world.append_shared(key, value.0.clone())?,
            Call::SetShared { key, value } => world.set_shared(key, value.0.clone())?,
            Call::SetConfig { key, value } => world.set_config(brain()?, key, value.0.clone())?,
            Call::Send { agent, name, data, delay } => world.send_after(*agent, name, data.0.clone(), *delay)?,
            Call::Broadcast { name, data } => world.broadcast(name, data.0.clone())?,
            Call::Ask { agent, name, data } => drop(world.ask(*agent, name, data.0.clone())?),
            Call::Finish { ticket, succeeded } => _ = world.finish(Ticket::from_bits(*ticket), *succeeded),
            Call::DrainCommands => world.drain_commands().for_each(drop),
            Call::Space(edit) => world.edit_space(Edit::clone(edit))?,
        }
        Ok(())
    }
}

impl World {
    /// Makes the same call again. Host functions are not called, but answer as they did, and the watchdog stops what it
    /// stopped then and nothing else.
    pub fn apply(&mut self, input: &Input) -> Result<()> {
        let draft = self.journal.draft(|| input.clone());
        let answers = HostAnswers::Giving(input.answers.iter().cloned().collect());
        let outcome = self.unheard(answers, Watchdog::replaying(&input.stops), |world| input.repeat(world));
        outcome.0.map(|()| self.note(draft))
    }

    /// Runs `step`, such as a tick, and then repeats its inputs on a copy of the world as it was. A difference means
    /// that a replay would not agree. Host functions are called only once, but `print` comes twice.
    pub fn verify(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<Option<Difference>> {
        let mut twin = Self::new(0);
        twin.rewind(&self.snapshot());
        self.out.host.names().for_each(|name| twin.out.host.stand_in(name));
        let (outcome, inputs) = self.with_inputs(step);
        outcome?;
        inputs.iter().try_for_each(|input| twin.apply(input))?;
        Ok(twin.difference(&self.snapshot()).or_else(|| twin.difference_in_commands(&self.out.commands)))
    }
}
