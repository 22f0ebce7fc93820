//! The game's calls for messages, queries, commands and reports.

use super::{Call, World};
use crate::base::command::{Command, Ticket};
use crate::base::error::Result;
use crate::base::report::{LogLine, ScriptError};
use crate::base::value::{Agent, Value};
use crate::runtime::brain::PendingCommand;
use crate::runtime::state::Recipients;
use crate::runtime::update::HostCall;

impl World {
    /// Sends a message, which is handled at the next tick. One to an agent that is gone is dropped.
    pub fn send(&mut self, agent: Agent, name: &str, data: impl Into<Value>) -> Result<()> {
        self.send_after(agent, name, data, 0.0)
    }

    /// Sends a message, which is handled at the first tick that is at least `delay` seconds from now.
    pub fn send_after(&mut self, agent: Agent, name: &str, data: impl Into<Value>, delay: f64) -> Result<()> {
        let data = data.into();
        let draft = self.journal.draft(|| Call::Send { agent, name: name.into(), data: (&data).into(), delay }.alone());
        self.state.post(Recipients::One(agent), None, name.into(), data, delay).map(|()| self.note(draft))
    }

    /// Sends a message to every agent whose brain names it in a handler or a transition.
    pub fn broadcast(&mut self, name: &str, data: impl Into<Value>) -> Result<()> {
        let data = data.into();
        let draft = self.journal.draft(|| Call::Broadcast { name: name.into(), data: (&data).into() }.alone());
        self.state.post(Recipients::All, None, name.into(), data, 0.0).map(|()| self.note(draft))
    }

    /// Asks the agent's running behaviours at once, innermost first. Gives what the first handler that does not pass
    /// returns, or `None` if there is none.
    pub fn ask(&mut self, agent: Agent, name: &str, data: impl Into<Value>) -> Result<Option<Value>> {
        let (at, data) = (self.state.locate(agent)?, data.into());
        self.state.limits.admit(&data)?;
        let draft = self.journal.draft(|| Call::Ask { agent, name: name.into(), data: (&data).into() }.alone());
        self.noting(draft, |world| {
            let answer = world.tick_context().update_agent(at, |cx| cx.ask(name, &data, None));
            world.settle();
            Ok(answer)
        })
    }

    /// The commands since the last call, in order. They pile up until they are drained.
    pub fn drain_commands(&mut self) -> impl ExactSizeIterator<Item = Command> + '_ {
        if !self.out.commands.is_empty() {
            self.note(self.journal.draft(|| Call::DrainCommands.alone()));
        }
        self.out.commands.drain(..)
    }

    /// Ends the action with this ticket; its behaviour sees that at its next update. Gives false for a stale ticket,
    /// which changes nothing.
    pub fn finish(&mut self, ticket: Ticket, succeeded: bool) -> bool {
        let Some((agent, at)) = self.state.agents.occupant(ticket.index()) else { return false };
        let population = &mut self.state.populations[at.population];
        let (brain, block) = (&*population.instance.brain.compiled, &mut population.blocks[at.block]);
        let words = block.words_of(brain, at.lane);
        let slots =
            block.running(brain, at.lane).filter_map(|id| Some((id, brain.node(id).pending.as_ref()?.slot.0 as usize)));
        let Some((id, slot)) =
            { slots }.find(|(_, slot)| PendingCommand::open_ticket(agent, words[*slot]) == Some(ticket))
        else {
            return false;
        };
        block.words_of_mut(brain, at.lane)[slot] = PendingCommand::finished(succeeded);
        block.wake(at.lane);
        crate::spatial::command_finished(&mut self.tick_context(), agent, id, succeeded);
        self.note(self.journal.draft(|| Call::Finish { ticket: ticket.to_bits(), succeeded }.alone()));
        true
    }

    /// The log lines since the last call. If over 100,000 wait, the oldest are dropped.
    pub fn drain_logs(&mut self) -> impl ExactSizeIterator<Item = LogLine> + '_ {
        self.out.logs.drain(..)
    }

    /// The script errors since the last call: one for each place, with a count.
    pub fn drain_errors(&mut self) -> impl ExactSizeIterator<Item = ScriptError> + '_ {
        self.out.merged_errors.drain(..)
    }

    /// The run-time warnings since the last call: one for each place, with a count. An agent that switches between two
    /// behaviours ten times in a row, each within a quarter of a second, is warned of as flickering. A
    /// budget for senses, paths or plans that falls a second behind is warned of once.
    pub fn drain_warnings(&mut self) -> impl ExactSizeIterator<Item = ScriptError> + '_ {
        self.out.warnings.drain(..)
    }

    /// Lets scripts call `host.name(...)`, in place of any function of that name. It runs on the thread that ticks,
    /// and an `Err` is a script error in the caller.
    pub fn register(
        &mut self,
        name: &str,
        function: impl FnMut(HostCall<'_>) -> Result<Value, String> + Send + Sync + 'static,
    ) {
        self.out.host.register(name, Box::new(function));
        self.note(self.journal.draft(|| Call::Register { name: name.into() }.alone()));
    }
}
