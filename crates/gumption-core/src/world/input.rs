//! One call of the game's, as data.

use std::fmt;
use std::sync::Arc;

use super::World;
use crate::base::error::Result;
use crate::format::ClockStop;
pub use crate::format::{Call, SceneCall};
use crate::runtime::brain::{Brain, ScriptState};
use crate::runtime::state::Snapshot;
use crate::runtime::update::Answer;

/// One call that changed a world, with what host functions returned and the watchdog stopped during it.
/// See [`World::keep_inputs`](crate::World::keep_inputs).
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
    #[doc(hidden)]
    pub stops: Vec<ClockStop>,
}

/// A scene, whose calls an input can make again.
pub trait SceneScript: Send + Sync {
    fn name(&self) -> &str;

    fn script_state(&self) -> Arc<dyn ScriptState>;

    fn repeat(&self, call: &SceneCall, world: &mut World) -> Result<()>;
}

impl Call {
    pub fn alone(self) -> Input {
        Input { call: self, brains: Vec::new(), scene: None, outcome: None, answers: Vec::new(), stops: Vec::new() }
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
        matches!(self.call, Call::Tick { .. } | Call::Scene(SceneCall::Tick { .. }))
    }

    /// Roughly how many bytes it takes, without the strings and tables that it shares with the world.
    pub fn size(&self) -> usize {
        let held = match &self.call {
            Call::WriteColumn { values, .. } => size_of_val(&values[..]),
            Call::LoadAgent { saved, .. } => saved.len(),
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
