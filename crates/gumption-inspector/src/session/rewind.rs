//! Going back in time, and going on from there.

use gumption::{Brain, Tickets, Value, World};

use super::{InspectorState, WorldOwner, code_of};
use crate::request::Refusal;

impl InspectorState {
    pub(super) fn seek(&mut self, tick: u64, world: &mut World, stage: WorldOwner<'_>) -> Result<(), Refusal> {
        (self.is_paused, self.steps_until, self.paused_because) = (true, 0, None);
        let outcome = self.visit(tick, world);
        if matches!(stage, WorldOwner::Recording(..)) {
            self.run_to(tick);
        }
        if self.past.is_away() && matches!(stage, WorldOwner::Game) {
            // The game carried these out the first time.
            world.drain_commands().for_each(drop);
            world.drain_inputs().for_each(drop);
        }
        outcome
    }

    fn visit(&mut self, tick: u64, world: &mut World) -> Result<(), Refusal> {
        if !self.past.is_away() {
            self.present_code = code_of(world);
        }
        let outcome = self.past.seek(tick, world);
        self.viewer.forget_world();
        self.watching.changed_key(world);
        outcome
    }

    /// Plays one tick of a recording's past again. Gives false if the world is at the present.
    pub fn play_past(&mut self, world: &mut World) -> bool {
        let was_away = self.past.is_away();
        if was_away {
            let next = world.ticks() + 1;
            self.watching.stops().for_each(|stop| drop(world.watch(stop.agent.0, true)));
            let stopped = self.past.advance(next, world).map(|()| self.watching.awaited_again(world));
            if let Ok(Some(reason)) | Err(Refusal(reason)) = self.visit(next, world).and(stopped) {
                self.pause_because(reason);
            }
            self.remember(world);
        }
        was_away
    }

    pub(super) fn go_on_from_here(&mut self, world: &mut World, stage: WorldOwner<'_>) {
        let Some(present) = self.past.present() else { return };
        let mut outcome = Ok(());
        if matches!(stage, WorldOwner::Game) {
            // The game is still carrying out the present's actions. This cancels those and starts the earlier ones.
            let here = world.snapshot();
            world.rewind(present);
            outcome = world.restore(&here, Tickets::Restart).map(drop);
        }
        if let Err(error) = outcome.and(self.install_present_code(world)) {
            self.notes.warn(&format!("The latest code does not fit this moment: {}", Refusal::from(error).0));
        }
        self.forget_future(world);
    }

    pub(super) fn install_present_code(&self, world: &mut World) -> gumption::Result<()> {
        let outcomes =
            Vec::from_iter(self.present_code.iter().map(|(brain, config)| install(brain, config.clone(), world)));
        outcomes.into_iter().collect()
    }

    /// Its `config` is the present's, except where the file has changed it.
    pub(super) fn note_reload_in_past(&mut self, brain: &Brain) {
        let old = self.present_code.extract_if(.., |(old, _)| old.name() == brain.name()).last();
        let config = brain.config().map(|(key, declared)| {
            let mut before = old.iter().flat_map(|(old, values)| old.config().zip(values));
            let kept = before.find(|((name, was), _)| *name == key && was.value == declared.value);
            kept.map_or(declared.value, |(_, value)| value.clone())
        });
        self.present_code.push((brain.clone(), config.collect()));
    }

    pub(super) fn forget_future(&mut self, world: &mut World) {
        self.past.forget_future(world);
        self.watching.forget_future(world);
        self.viewer.forget_world();
        (self.branch, self.steps_until) = (self.branch + 1, 0);
    }
}

fn install(brain: &Brain, config: Vec<Value>, world: &mut World) -> gumption::Result<()> {
    match world.brain(brain.name()) {
        Ok(running) if running != brain => drop(world.reload(brain)?),
        _ => world.add_brain(brain)?,
    }
    brain.config().zip(config).try_for_each(|((key, _), value)| world.set_config(brain, key, value))
}
