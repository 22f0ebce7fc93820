//! Copies between components and memory.

use std::mem::{replace, take};

use bevy_ecs::component::Mutable;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use gumption::{Agent, Brain, ErrorKind, Key, KeyType};
use tracing::{error, warn};

use crate::agent_id::AgentId;
use crate::resource::Gumption;
use crate::value::MemoryValue;

/// One key, looked up once in each brain. Brains that lack it are passed over, as many kinds share a component.
struct KeyCache<T> {
    name: String,
    component: &'static str,
    found: Vec<(Brain, Option<Key<T>>)>,
    edits: u64,
}

impl<T: KeyType> KeyCache<T> {
    fn new<C>(name: String) -> Self {
        Self { name, component: std::any::type_name::<C>(), found: Vec::new(), edits: 0 }
    }

    /// Lets go of replaced brains. Gives true if there were any.
    fn catch_up(&mut self, gumption: &Gumption) -> bool {
        let is_edited = replace(&mut self.edits, gumption.library.edits) != gumption.library.edits;
        if is_edited {
            self.found.clear();
        }
        is_edited
    }

    #[inline]
    fn of(&mut self, agent: Agent, gumption: &Gumption) -> Option<&Key<T>> {
        let brain = gumption.brain_of(agent).ok()?;
        let index = match self.found.iter().position(|(known, _)| known == brain) {
            Some(index) => index,
            None => self.look_up(brain, gumption),
        };
        self.found[index].1.as_ref()
    }

    #[cold]
    fn look_up(&mut self, brain: &Brain, gumption: &Gumption) -> usize {
        let key = brain.key(&self.name).inspect_err(|error| {
            let mut brains = gumption.brains().chain(gumption.library.brains());
            if error.kind() != ErrorKind::UnknownName {
                error!("`{}` cannot be synced with `{}`: {error}", self.component, brain.name());
            } else if !brains.any(|any| any.keys().any(|(name, _)| name == self.name)) {
                warn!("`{}` is synced with a key that no loaded brain has: {error}", self.component);
            }
        });
        self.found.push((brain.clone(), key.ok()));
        self.found.len() - 1
    }
}

pub(crate) fn to_memory<C: Component, T: MemoryValue>(
    key: String,
    read: impl Fn(&C) -> T + Send + Sync + 'static,
) -> ScheduleConfigs<ScheduleSystem> {
    let mut keys = KeyCache::<T::Stored>::new::<C>(key);
    let mut pending = EntityHashSet::default();
    let system = move |mut gumption: ResMut<Gumption>, agents: Query<(Entity, Ref<AgentId>, Ref<C>)>| {
        // An edit may have added the key.
        let is_edited = keys.catch_up(&gumption);
        let retry = take(&mut pending);
        for (entity, agent, component) in &agents {
            let is_due = component.is_changed() || agent.is_changed() || is_edited;
            if !is_due && (retry.is_empty() || !retry.contains(&entity)) {
                continue;
            }
            let Some(key) = keys.of(**agent, &gumption) else { continue };
            let value = read(&component);
            if value.is_pending(&gumption) {
                pending.insert(entity);
            }
            let value = value.into_stored(&gumption);
            if let Err(error) = gumption.set(**agent, key, value) {
                error!("cannot write `{}` of {entity}: {error}", key.name());
            }
        }
    };
    system.into_configs()
}

pub(crate) fn from_memory<C: Component<Mutability = Mutable> + Clone + PartialEq, T: MemoryValue>(
    key: String,
    write: impl Fn(&mut C, T) + Send + Sync + 'static,
) -> ScheduleConfigs<ScheduleSystem> {
    let mut keys = KeyCache::<T::Stored>::new::<C>(key);
    let system = move |gumption: Res<Gumption>, mut agents: Query<(&AgentId, &mut C)>| {
        keys.catch_up(&gumption);
        for (agent, mut component) in &mut agents {
            let Some(Ok(value)) = keys.of(**agent, &gumption).map(|key| gumption.get(**agent, key)) else { continue };
            let mut next = C::clone(&component);
            write(&mut next, T::from_stored(value, &gumption));
            component.set_if_neq(next);
        }
    };
    system.into_configs()
}
