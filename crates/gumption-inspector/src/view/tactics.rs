//! The candidates of a pick, and an influence as a field of numbers.

use gumption::inspect::Candidate;
use gumption::{Agent, Vector, World};
use serde::Serialize;

use super::Viewer;
use crate::request::{Area, FrameRequest};
use crate::values::{shortened, shown};

const MOST_SAMPLES_ACROSS: f32 = 96.0;

#[derive(Serialize)]
pub(super) struct SurveyView {
    behaviour: usize,
    time: Option<f64>,
    candidates: Vec<CandidateView>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CandidateView {
    label: String,
    position: Option<[f32; 3]>,
    score: Option<f64>,
    is_chosen: bool,
    verdict: String,
    inputs: Vec<f64>,
}

/// Samples in rows, `step` apart.
#[derive(Serialize)]
pub(super) struct InfluenceView {
    left: f32,
    top: f32,
    step: f32,
    width: usize,
    values: Vec<f32>,
}

impl Viewer {
    /// With the height last, or back again.
    fn upright(&self, Vector { x, y, z }: Vector) -> [f32; 3] {
        if self.uses_z { [x, z, y] } else { [x, y, z] }
    }

    /// The last query, unless the page asks about another pick, or tunes one and so wants to see what it would find now.
    pub(super) fn survey(&self, world: &mut World, agent: Agent, request: &FrameRequest) -> Option<SurveyView> {
        let last = world.inspect().last_survey(agent).ok()?;
        let is_last = |index: usize| !request.is_tuning && last.as_ref().is_some_and(|last| last.behaviour == index);
        let survey = match request.pick.filter(|index| !is_last(*index)) {
            Some(index) => world.inspect_mut().survey(agent, index).ok()?,
            None => last?,
        };
        let view = |candidate: Candidate| CandidateView {
            label: shortened(&shown(&candidate.place), 60),
            position: candidate.position.map(|position| self.upright(position)),
            score: candidate.score,
            is_chosen: candidate.is_chosen,
            verdict: shortened(&candidate.verdict, 400),
            inputs: candidate.inputs,
        };
        let candidates = survey.candidates.into_iter().map(view).collect();
        Some(SurveyView { behaviour: survey.behaviour, time: survey.time, candidates })
    }

    pub(super) fn influence(&self, world: &mut World, request: &FrameRequest) -> Option<InfluenceView> {
        let (name, Area { left, top, right, bottom, .. }) = (request.influence.as_deref()?, request.area?);
        // A power of two, so that the samples stay put while the view moves.
        let step = ((right - left).max(bottom - top) / MOST_SAMPLES_ACROSS).log2().ceil().exp2();
        let [left, top] = [left, top].map(|edge| (edge / step).floor() * step);
        let [width, rows] =
            [right - left, bottom - top].map(|side| (side / step).min(MOST_SAMPLES_ACROSS) as usize + 1);
        let sample = |at: usize| {
            let flat = Vector::new(left + (at % width) as f32 * step, top + (at / width) as f32 * step, request.height);
            let [x, y, z] = self.upright(flat);
            (world.influence(name, Vector::new(x, y, z)) as f32).clamp(f32::MIN, f32::MAX)
        };
        Some(InfluenceView { left, top, step, width, values: (0..width * rows).map(sample).collect() })
    }
}
