//! Answers what expressions and functions ask about lines, paths, influences and slots.

use super::Sightline;
use crate::base::error::{Error, Result};
use crate::base::value::{Agent, Value, Vector};
use crate::expr::{Env, Expr, Op, Question};
use crate::runtime::spatial::Plane;
use crate::runtime::state::State;
use crate::runtime::update::{AgentContext, Output, Reach};

/// Tracing a line counts as a unit of work for so many cells.
const CELLS_A_UNIT: f64 = 4.0;
const MOST_WORK_A_LINE: f64 = 1_000.0;

impl State {
    /// How many more could take a slot of this name. It is 0 for an agent that is gone.
    pub fn free_slots(&self, owner: Agent, name: &str) -> Result<usize> {
        let Some(at) = self.agents.find(owner) else { return Ok(0) };
        let brain = self.populations[at.population].compiled();
        let unknown =
            || Error::unknown(&format!("slot of `{}`", brain.name), name, brain.slots.iter().map(|slots| &*slots.name));
        self.claims
            .slots
            .group(owner, name)
            .filter(|group| group.is_offered())
            .map(|group| group.free())
            .ok_or_else(unknown)
    }

    /// For the body of this agent, if one is given. Without a grid or a mesh it is the straight distance.
    pub fn path_length(&self, out: &mut Output, body: Option<Agent>, ends: [Vector; 2], most: f64) -> f64 {
        let ground = body.and_then(|agent| self.ground_for(agent)).or_else(|| self.space.ground());
        let straight = ends[0].distance(ends[1]);
        let walked =
            ground.filter(|_| straight <= most).map_or(Some(0.0), |ground| out.lengths.between(ground, ends, most));
        walked.map_or(f64::INFINITY, |walked| if straight.is_nan() { straight } else { walked.max(straight) })
    }
}

impl AgentContext<'_> {
    pub(crate) fn ask_world(&mut self, question: Question, [first, second]: &[Value; 2]) -> Result<Value> {
        let name = first.as_str().or(second.as_str()).unwrap_or_default();
        Ok(match question {
            Question::LineOfSight => {
                let (Some(from), Some(to)) = (self.place_of(first), self.place_of(second)) else {
                    return Ok(false.into());
                };
                let line = Sightline::new(first.as_agent().or(self.me()), from, to, second.as_agent());
                let work = 1 + (from.distance(to) / CELLS_A_UNIT).min(MOST_WORK_A_LINE) as usize;
                (self.may_work(self.node, work) && self.is_clear(line)?).into()
            }
            Question::PathLength { most } => {
                let ends = self.place_of(first).zip(self.place_of(second));
                ends.map_or(f64::NAN, |ends| self.path_length(first.as_agent(), ends.into(), most)).into()
            }
            Question::Influence => {
                self.place_of(second).map_or(Ok(f64::NAN), |place| self.influence(name, place))?.into()
            }
            Question::FreeSlots => {
                (first.as_agent().map_or(Ok(0), |owner| self.state().free_slots(owner, name))? as f64).into()
            }
        })
    }

    #[inline]
    fn place_of(&mut self, place: &Value) -> Option<Vector> {
        place.as_vector().or_else(|| self.other(place.as_agent()?, "position").as_vector())
    }

    /// As [`State::path_length`], by default for the agent's own body.
    pub fn path_length(&mut self, body: Option<Agent>, ends: [Vector; 2], most: f64) -> f64 {
        if self.work_left < 0 {
            return f64::NAN;
        }
        let (length, work) = self.measure_path(body.or(self.me()), ends, most);
        self.may_work(self.node, work);
        length
    }

    /// The length, and the work that it took.
    fn measure_path(&mut self, body: Option<Agent>, ends: [Vector; 2], most: f64) -> (f64, usize) {
        let state: &State = match &self.reach {
            Reach::Shared(state) => state,
            Reach::Whole(state) => state,
        };
        (state.path_length(self.out, body, ends, most), self.out.lengths.take_work())
    }

    /// Whether the agent's body could walk between the places in at most this length. It counts as none of its work.
    pub(super) fn is_short_walk(&mut self, [from, to]: [Vector; 2], most: f64) -> bool {
        let (up, ground) = (self.state().space.up(), self.state().space.ground());
        let end = ground.and_then(|ground| ground.shifted(from, up.planar(to) - up.planar(from)));
        end.is_some_and(|end| end.distance(to) < 0.5) || self.measure_path(self.me(), [from, to], most).0 <= most
    }

    /// Whether evaluating it could call a function of the game's.
    pub fn asks_the_game(&self, expr: &Expr) -> bool {
        let game_sees = self.state().space.facts.game_sees;
        expr.contains(&|part| match part.op {
            Op::Call(_) | Op::WatchedCall(..) => true,
            Op::Ask(Question::LineOfSight, _) => game_sees,
            _ => false,
        })
    }
}
