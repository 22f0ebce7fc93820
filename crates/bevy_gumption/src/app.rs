//! Methods added to `App` and `EntityCommands`.

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use gumption::Value;
use tracing::error;

use crate::action::{self, Arguments};
use crate::plugin::{GumptionSystems, schedule_of};
use crate::resource::Gumption;
use crate::sync;
use crate::value::MemoryValue;

/// No other crate can implement the traits here, so they can gain methods.
mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
    impl Sealed for bevy_ecs::system::EntityCommands<'_> {}
}

/// Ties components to brains. Add [`GumptionPlugin`](crate::GumptionPlugin) first: the syncs panic without it.
pub trait GumptionAppExt: sealed::Sealed {
    /// Before each tick, writes a key of memory for each agent that is new or whose `C` has changed. Brains without
    /// that key are passed over.
    fn sync_to_memory<C: Component, T: MemoryValue>(
        &mut self,
        key: &str,
        read: impl Fn(&C) -> T + Send + Sync + 'static,
    ) -> &mut Self;

    /// After each tick, applies a key of memory to each agent's `C`, which counts as changed only if it then differs.
    /// Brains without that key are passed over.
    fn sync_from_memory<C: Component<Mutability = Mutable> + Clone + PartialEq, T: MemoryValue>(
        &mut self,
        key: &str,
        write: impl Fn(&mut C, T) + Send + Sync + 'static,
    ) -> &mut Self;

    /// Gives an entity the component `A` while its agent runs `ai.act(name, ...)`.
    ///
    /// End the action with [`finish_action`](GumptionCommandsExt::finish_action). It fails if `make` gives an error,
    /// which is logged, if the game removes `A`, or if the agent starts another action that is also an `A`.
    fn add_action<A: Component>(
        &mut self,
        name: &str,
        make: impl Fn(Arguments<'_>) -> Result<A, BevyError> + Send + Sync + 'static,
    ) -> &mut Self;
}

impl GumptionAppExt for App {
    fn sync_to_memory<C: Component, T: MemoryValue>(
        &mut self,
        key: &str,
        read: impl Fn(&C) -> T + Send + Sync + 'static,
    ) -> &mut Self {
        let system = sync::to_memory(key.into(), read).in_set(GumptionSystems::ToMemory);
        self.add_systems(schedule_of(self), system.ambiguous_with(GumptionSystems::ToMemory))
    }

    fn sync_from_memory<C: Component<Mutability = Mutable> + Clone + PartialEq, T: MemoryValue>(
        &mut self,
        key: &str,
        write: impl Fn(&mut C, T) + Send + Sync + 'static,
    ) -> &mut Self {
        let system = sync::from_memory(key.into(), write).in_set(GumptionSystems::FromMemory);
        self.add_systems(schedule_of(self), system)
    }

    fn add_action<A: Component>(
        &mut self,
        name: &str,
        make: impl Fn(Arguments<'_>) -> Result<A, BevyError> + Send + Sync + 'static,
    ) -> &mut Self {
        action::install(self, name.into(), make);
        self
    }
}

/// Speaks to an entity's agent. Both methods do nothing if the entity is despawned or not an agent.
pub trait GumptionCommandsExt: sealed::Sealed {
    /// Ends the action that [`add_action`](GumptionAppExt::add_action) made an `A` for, and removes the `A`.
    fn finish_action<A: Component>(&mut self, succeeded: bool) -> &mut Self;

    /// Sends the agent a message, which it handles at the next tick.
    fn send_to_agent(&mut self, name: &str, data: impl Into<Value>) -> &mut Self;
}

impl GumptionCommandsExt for EntityCommands<'_> {
    fn finish_action<A: Component>(&mut self, succeeded: bool) -> &mut Self {
        let entity = self.id();
        self.commands().queue(move |world: &mut World| action::finish::<A>(world, entity, succeeded));
        self
    }

    fn send_to_agent(&mut self, name: &str, data: impl Into<Value>) -> &mut Self {
        let (entity, name, data): (_, _, Value) = (self.id(), name.to_owned(), data.into());
        self.commands().queue(move |world: &mut World| {
            if let Some(mut gumption) = world.get_resource_mut::<Gumption>()
                && let Some(agent) = gumption.agent(entity)
                && let Err(error) = gumption.send(agent, &name, data)
            {
                error!("cannot send {entity} `{name}`: {error}");
            }
        });
        self
    }
}
