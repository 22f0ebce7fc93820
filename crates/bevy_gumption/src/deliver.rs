//! Hands the game what a tick has left for it.

use std::mem::take;

use bevy_ecs::prelude::*;
use gumption::{Command, ScriptError};
use tracing::{error, info, warn};

use crate::events::{AgentCommand, ScriptFailed};
use crate::links::Links;
use crate::mind::dismiss;
use crate::resource::Gumption;

/// The errors and warnings that have been logged since the last edit.
#[derive(Default)]
pub(crate) struct Logged {
    errors: Vec<ScriptError>,
    edits: u64,
}

pub(crate) fn report(
    mut gumption: ResMut<Gumption>,
    mut failed: MessageWriter<ScriptFailed>,
    mut logged: Local<Logged>,
) {
    let Gumption { world, links, library, .. } = &mut *gumption;
    library.log_printed();
    for line in world.drain_logs() {
        match line.agent.and_then(|agent| links.entity(agent)) {
            Some(entity) => info!("{entity}: {}", line.text),
            None => info!("{}", line.text),
        }
    }
    if logged.edits != library.edits {
        *logged = Logged { errors: Vec::new(), edits: library.edits };
    }
    for warning in world.drain_warnings() {
        if warning.clone().merge_into(&mut logged.errors) {
            warn!("\n{}", warning.render());
        }
    }
    for error in world.drain_errors() {
        let entity = error.agent.and_then(|agent| links.entity(agent));
        if error.clone().merge_into(&mut logged.errors) {
            let who = entity.map_or_else(|| "a script".into(), |entity| format!("the script of {entity}"));
            error!("{who} failed:\n{}", error.render());
        }
        failed.write(ScriptFailed { entity, error });
    }
}

pub(crate) fn deliver(world: &mut World, mut buffer: Local<Vec<AgentCommand>>) {
    let Gumption { world: agents, links, tracker, .. } = world.resource_mut::<Gumption>().into_inner();
    buffer.extend(agents.drain_commands().filter_map(|command| address(command, links)));
    let gone = take(&mut tracker.gone);
    buffer.drain(..).for_each(|command| announce(world, command));
    for agent in gone {
        let mut gumption = world.resource_mut::<Gumption>();
        if !gumption.contains(agent)
            && let Some((link, is_held)) = gumption.links.forget(agent)
        {
            dismiss(world, agent, link, is_held);
        }
    }
}

pub(crate) fn address(command: Command, links: &Links) -> Option<AgentCommand> {
    Some(AgentCommand { entity: links.entity(command.agent)?, command })
}

pub(crate) fn announce(world: &mut World, command: AgentCommand) {
    world.write_message(command.clone());
    world.trigger(command);
    // What an observer does for a cancel must be done before it hears of the next start.
    world.flush();
}
