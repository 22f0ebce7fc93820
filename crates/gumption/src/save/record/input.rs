//! One call of the game's, as data.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::journal::{Answer, Tape};
use crate::brain::Brain;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::save::{Packed, Snapshot};
use crate::space;
use crate::value::{Agent, Text};
use crate::world::{Ticket, World};

/// One call that changed a world, with what host functions returned during it. See [`World::keep_inputs`].
#[derive(Clone)]
pub struct Input {
    pub(super) call: Call,
    pub(super) brains: Vec<Brain>,
    #[cfg(feature = "lua")]
    pub(super) scene: Option<crate::Scene>,
    /// The world after a [`Call::Jump`].
    pub(super) outcome: Option<Snapshot>,
    pub(super) answers: Vec<Answer>,
}

/// Recordings hold the position of each variant, so add new ones at the end.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Call {
    Tick(f64),
    Scene(SceneCall),
    /// A load, a restore or a rewind.
    Jump,
    Reload,
    Register(Text),
    SetLimits(Box<Limits>),
    Random,
    AddBrain,
    Spawn(Packed),
    /// With what each foreign handle was translated to.
    LoadAgent(Vec<u8>, Vec<(Agent, Agent)>),
    Remove(Agent),
    SetBrain(Agent),
    SetEvery(Agent, f64),
    Write(Agent, Text, Packed),
    WriteColumn(Text, Vec<Packed>),
    SetShared(Text, Packed),
    SetConfig(Text, Packed),
    Send(Agent, Text, Packed, f64),
    Broadcast(Text, Packed),
    Ask(Agent, Text, Packed),
    Finish(u64, bool),
    /// It matters to a scene, which would have seen the commands.
    DrainCommands,
    Space(Box<space::Edit>),
}

/// The scene's functions are run again, so what they do is not noted.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum SceneCall {
    Tick(f64),
    DeclareMemory,
    Prepare,
    Start,
    Reload,
    UseTool(Text, i32, i32),
    Report,
}

impl Call {
    pub fn alone(self) -> Input {
        Input {
            call: self,
            brains: Vec::new(),
            #[cfg(feature = "lua")]
            scene: None,
            outcome: None,
            answers: Vec::new(),
        }
    }

    pub fn of(self, brain: &Brain) -> Input {
        self.of_all(std::slice::from_ref(brain))
    }

    pub fn of_all(self, brains: &[Brain]) -> Input {
        Input { brains: brains.to_vec(), ..self.alone() }
    }
}

#[cfg(feature = "lua")]
impl SceneCall {
    pub fn of(self, scene: &crate::Scene) -> Input {
        Input { scene: Some(scene.clone()), ..Call::Scene(self).alone() }
    }

    fn repeat(&self, scene: &crate::Scene, world: &mut World) -> Result<()> {
        match self {
            Self::Tick(dt) => scene.tick(world, *dt),
            Self::DeclareMemory => scene.declare_memory(world),
            Self::Prepare => scene.prepare(world),
            Self::Start => scene.start(world),
            Self::Reload => scene.reload(world).map(drop),
            Self::UseTool(name, x, y) => scene.use_tool(world, name, *x, *y),
            Self::Report => {
                scene.report(world);
                Ok(())
            }
        }
    }
}

impl Input {
    /// Whether it is a tick, of the world or of a scene.
    pub fn is_tick(&self) -> bool {
        matches!(self.call, Call::Tick(_) | Call::Scene(SceneCall::Tick(_)))
    }

    /// Roughly how many bytes it takes, without the strings and tables that it shares with the world.
    pub fn size(&self) -> usize {
        let held = match &self.call {
            Call::WriteColumn(_, values) => size_of_val(&values[..]),
            Call::LoadAgent(bytes, _) => bytes.len(),
            _ => self.outcome.as_ref().map_or(0, Snapshot::size),
        };
        size_of::<Self>() + size_of_val(&self.answers[..]) + held
    }

    fn repeat(&self, world: &mut World) -> Result<()> {
        let incomplete = || Error::invalid("the input lacks a part");
        let brain = || self.brains.first().ok_or_else(incomplete);
        match &self.call {
            Call::Tick(dt) => world.tick(*dt)?,
            #[cfg(feature = "lua")]
            Call::Scene(call) => call.repeat(self.scene.as_ref().ok_or_else(incomplete)?, world)?,
            #[cfg(not(feature = "lua"))]
            Call::Scene(_) => return Err(incomplete()),
            Call::Jump => world.rewind(self.outcome.as_ref().ok_or_else(incomplete)?),
            Call::Reload => drop(world.reload_all(&self.brains)?),
            Call::Register(name) => world.out.host.stand_in(name),
            Call::SetLimits(limits) => world.set_limits(Limits::clone(limits)),
            Call::Random => _ = world.random(),
            Call::AddBrain => world.add_brain(brain()?)?,
            Call::Spawn(memory) => _ = world.spawn_with(brain()?, memory.0.as_table().ok_or_else(incomplete)?)?,
            Call::LoadAgent(saved, handles) => {
                world.load_agent_with(saved, |old| Some(handles.iter().find(|pair| pair.0 == old)?.1))?;
            }
            Call::Remove(agent) => world.remove(*agent)?,
            Call::SetBrain(agent) => world.set_brain(*agent, brain()?)?,
            Call::SetEvery(agent, seconds) => world.set_every(*agent, *seconds)?,
            Call::Write(agent, key, value) => world.set_value(*agent, key, value.0.clone())?,
            Call::WriteColumn(key, values) => {
                world.add_brain(brain()?)?;
                let agents: Vec<Agent> = world.agents_of(brain()?).collect();
                agents
                    .into_iter()
                    .zip(values)
                    .try_for_each(|(agent, value)| world.set_value(agent, key, value.0.clone()))?;
            }
            Call::SetShared(key, value) => world.set_shared(key, value.0.clone())?,
            Call::SetConfig(key, value) => world.set_config(brain()?, key, value.0.clone())?,
            Call::Send(agent, name, data, delay) => world.send_after(*agent, name, data.0.clone(), *delay)?,
            Call::Broadcast(name, data) => world.broadcast(name, data.0.clone())?,
            Call::Ask(agent, name, data) => drop(world.ask(*agent, name, data.0.clone())?),
            Call::Finish(ticket, succeeded) => _ = world.finish(Ticket::from_bits(*ticket), *succeeded),
            Call::DrainCommands => world.drain_commands().for_each(drop),
            Call::Space(edit) => space::apply(world, space::Edit::clone(edit))?,
        }
        Ok(())
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("is_tick", &self.is_tick()).finish_non_exhaustive()
    }
}

impl World {
    /// Makes the same call again. Host functions are not called, but answer as they did.
    pub fn apply(&mut self, input: &Input) -> Result<()> {
        let draft = self.journal.draft(|| input.clone());
        let outcome = self.unheard(Tape::Giving(input.answers.iter().cloned().collect()), |world| input.repeat(world));
        outcome.0.map(|()| self.note(draft))
    }
}
