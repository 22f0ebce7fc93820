//! Actions as components: present from a start command until the action is finished or cancelled.

use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::prelude::*;
use gumption::{CommandKind, Table, Ticket};
use tracing::error;

use crate::events::AgentCommand;
use crate::resource::Gumption;
use crate::value::MemoryValue;

/// The arguments of an `ai.act`.
#[derive(Clone, Copy, Debug)]
pub struct Arguments<'a> {
    table: &'a Table,
    gumption: &'a Gumption,
}

impl<'a> Arguments<'a> {
    /// The argument with this name. It is an error if it has another type, or is absent and not an `Option`.
    pub fn get<T: MemoryValue>(&self, name: &str) -> Result<T, BevyError> {
        let value = self.table.get(name).cloned().unwrap_or_default();
        match T::unpack(&value) {
            Some(stored) => Ok(T::from_stored(stored, self.gumption)),
            None => Err(format!("the argument `{name}` must be {}, but it is {value}", T::NOUN).into()),
        }
    }

    /// All of them, as the script gave them.
    pub fn table(&self) -> &'a Table {
        self.table
    }
}

/// The ticket of the action that the entity's `A` stands for.
#[derive(Component)]
struct Open<A: Component> {
    ticket: Ticket,
    action: PhantomData<fn() -> A>,
}

pub(crate) fn install<A: Component>(
    app: &mut App,
    name: String,
    make: impl Fn(Arguments<'_>) -> Result<A, BevyError> + Send + Sync + 'static,
) {
    let obey = move |command: On<AgentCommand>, mut gumption: ResMut<Gumption>, mut commands: Commands| {
        let (entity, Some(ticket)) = (command.entity, command.ticket.filter(|_| *command.name == *name)) else {
            return;
        };
        if command.kind == CommandKind::Cancel {
            return commands.queue(move |world: &mut World| cancel::<A>(world, entity, ticket));
        }
        let table = command.args.as_table().cloned().unwrap_or_default();
        match make(Arguments { table: &table, gumption: &gumption }) {
            Ok(action) => commands.queue(move |world: &mut World| start(world, entity, ticket, action)),
            Err(error) => {
                // Any further lines are a backtrace of the game, which says nothing about the script.
                error!("{entity} cannot start `{name}`: {}", error.to_string().lines().next().unwrap_or_default());
                gumption.finish(ticket, false);
            }
        }
    };
    app.add_observer(obey).add_observer(abandon::<A>);
}

fn start<A: Component>(world: &mut World, entity: Entity, ticket: Ticket, action: A) {
    // An entity holds one `A`, so an earlier action of this kind cannot go on.
    if let Some(earlier) = world.get::<Open<A>>(entity).map(|open| open.ticket).filter(|open| *open != ticket) {
        world.resource_mut::<Gumption>().finish(earlier, false);
    }
    if let Ok(mut target) = world.get_entity_mut(entity) {
        target.insert((action, Open::<A> { ticket, action: PhantomData }));
    }
}

fn cancel<A: Component>(world: &mut World, entity: Entity, ticket: Ticket) {
    if world.get::<Open<A>>(entity).is_some_and(|open| open.ticket == ticket) {
        world.entity_mut(entity).remove::<(Open<A>, A)>();
    }
}

pub(crate) fn finish<A: Component>(world: &mut World, entity: Entity, succeeded: bool) {
    let Some(ticket) = world.get::<Open<A>>(entity).map(|open| open.ticket) else { return };
    world.resource_mut::<Gumption>().finish(ticket, succeeded);
    cancel::<A>(world, entity, ticket);
}

/// Fails an action whose component the game took away. It waits, as an agent that is being despawned must still get to
/// cancel its actions.
fn abandon<A: Component>(removal: On<Remove, A>, mut commands: Commands) {
    let entity = removal.entity;
    commands.queue(move |world: &mut World| {
        if world.get::<A>(entity).is_none() {
            finish::<A>(world, entity, false);
        }
    });
}
