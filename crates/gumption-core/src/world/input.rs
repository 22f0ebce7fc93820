//! One call of the game's, as data.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::World;
use crate::base::error::Result;
use crate::base::limits::NamedLimits;
use crate::base::packed::Packed;
use crate::base::value::{Agent, Text};
use crate::runtime::brain::{Brain, ScriptState};
use crate::runtime::state::Snapshot;
use crate::runtime::update::Answer;
use crate::spatial::Edit;

/// One call that changed a world, with what host functions returned during it. See [`World::keep_inputs`](crate::World::keep_inputs).
#[derive(Clone)]
pub struct Input {
    #[doc(hidden)]
    pub call: Call,
    #[doc(hidden)]
    pub brains: Vec<Brain>,
    /// The scene of a [`Call::Scene`].
    #[doc(hidden)]
    pub scene: Option<Arc<dyn SceneScript>>,
    /// The world after a [`Call::Jump`].
    #[doc(hidden)]
    pub outcome: Option<Snapshot>,
    #[doc(hidden)]
    pub answers: Vec<Answer>,
}

/// Recordings hold the position of each variant, so add new ones at the end.
#[derive(Clone, Serialize, Deserialize)]
pub enum Call {
    Tick(f64),
    Scene(SceneCall),
    /// A load, a restore or a rewind.
    Jump,
    Reload,
    Register(Text),
    SetLimits(NamedLimits),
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
    Space(Box<Edit>),
}

/// The scene's functions are run again, so what they do is not noted.
#[derive(Clone, Serialize, Deserialize)]
pub enum SceneCall {
    Tick(f64),
    DeclareMemory,
    Prepare,
    Start,
    Reload,
    UseTool(Text, i32, i32),
    Report,
}

/// A scene, whose calls an input can make again.
pub trait SceneScript: Send + Sync {
    fn name(&self) -> &str;

    fn script_state(&self) -> Arc<dyn ScriptState>;

    fn repeat(&self, call: &SceneCall, world: &mut World) -> Result<()>;
}

impl Call {
    pub fn alone(self) -> Input {
        Input { call: self, brains: Vec::new(), scene: None, outcome: None, answers: Vec::new() }
    }

    pub fn of(self, brain: &Brain) -> Input {
        self.of_all(std::slice::from_ref(brain))
    }

    pub fn of_all(self, brains: &[Brain]) -> Input {
        Input { brains: brains.to_vec(), ..self.alone() }
    }
}

impl SceneCall {
    pub fn of(self, scene: &(impl SceneScript + Clone + 'static)) -> Input {
        Input { scene: Some(Arc::new(scene.clone())), ..Call::Scene(self).alone() }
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
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("is_tick", &self.is_tick()).finish_non_exhaustive()
    }
}
