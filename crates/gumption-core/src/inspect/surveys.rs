//! The candidates of an agent's picks.

use super::Inspection;
use crate::base::error::{Error, Result};
use crate::base::report::Survey;
use crate::base::value::Agent;
use crate::behaviours::pick::PlacePicker;
use crate::runtime::brain::NodeId;
use crate::world::World;

impl Inspection<&World> {
    /// The agent's last query of any `ai.pick`, if it made one while it was [watched](World::watch).
    pub fn last_survey(self, agent: Agent) -> Result<Option<Survey>> {
        let at = self.world.state.locate(agent)?;
        Ok(self.world.state.block(at).extra(at.lane).and_then(|extra| extra.survey.as_deref().cloned()))
    }
}

impl Inspection<&mut World> {
    /// What the `ai.pick` with this [index](super::Behaviour::index) would find now. Nothing is changed.
    pub fn survey(self, agent: Agent, behaviour: usize) -> Result<Survey> {
        self.world.probe(agent, |cx| {
            let id = (behaviour < cx.brain.nodes.len()).then(|| NodeId::new(behaviour));
            let found = id.and_then(|id| Some((id, cx.brain.logic_as::<PlacePicker>(id)?)));
            let (id, picker) = found.ok_or_else(|| Error::invalid(format!("behaviour {behaviour} is no `ai.pick`")))?;
            Ok(picker.survey_now(cx, id))
        })
    }
}
