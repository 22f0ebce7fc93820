//! All about the chosen agent.

use std::collections::BTreeMap;
use std::sync::Arc;

use gumption::inspect::Behaviour;
use gumption::inspect::editing::Query;
use gumption::{Agent, Result, Table, Value, World};
use serde::Serialize;

use super::Viewer;
use super::listing::doing;
use super::tactics::SurveyView;
use crate::request::{AgentText, FrameRequest};
use crate::values::{EntryView, Excerpt, MOST_ENTRIES, entries, shortened, shown};

const MOST_EXPLAINED: usize = 64;
const MOST_LISTED: usize = 20;

#[derive(Serialize)]
pub(super) struct AgentView {
    id: AgentText,
    brain: usize,
    style: usize,
    label: Option<String>,
    doing: String,
    position: Option<[f32; 2]>,
    running: Vec<usize>,
    memory: Vec<EntryView>,
    /// By the index of the running behaviour.
    data: BTreeMap<usize, Vec<EntryView>>,
    scores: Vec<ScoreView>,
    plan: Vec<Arc<str>>,
    reasons: BTreeMap<usize, Reason>,
    mail: Vec<MessageView>,
    claims: Vec<Claim>,
    survey: Option<SurveyView>,
}

#[derive(Serialize)]
pub(crate) struct ScoreView {
    behaviour: usize,
    score: f64,
    eligible: bool,
    readings: Vec<FactorView>,
}

#[derive(Serialize)]
struct FactorView {
    input: f64,
    output: f64,
}

#[derive(Serialize)]
struct Reason {
    text: String,
    place: Option<Excerpt>,
}

#[derive(Serialize)]
struct MessageView {
    name: String,
    sender: Option<AgentText>,
    data: String,
    due: f64,
}

#[derive(Serialize)]
struct Claim {
    holder: AgentText,
    held: AgentText,
    position: Option<[f32; 2]>,
}

pub(crate) fn scores(world: &mut World, agent: Agent, supposed: &Table) -> Result<Vec<ScoreView>> {
    let scores = world.inspect_mut().scores(agent, supposed)?.into_iter().map(|score| {
        let readings =
            score.factors.into_iter().map(|one| FactorView { input: one.input, output: one.output }).collect();
        // JSON has no infinity.
        ScoreView { behaviour: score.behaviour, score: score.total.min(f64::MAX), eligible: score.eligible, readings }
    });
    Ok(scores.collect())
}

/// `None` for what has no value outside the brain, such as `place`.
pub(crate) fn evaluate(world: &mut World, agent: Agent, path: &str, texts: &[String]) -> Result<Vec<Option<String>>> {
    let brain = world.brain_of(agent)?.clone();
    let index = brain.behaviour(path).map_or(0, Behaviour::index);
    let value = |text: &String| world.inspect_mut().evaluate(agent, &Query::new(&brain, index, text).ok()?).ok();
    Ok(texts.iter().take(MOST_EXPLAINED).map(value).map(|value| Some(shortened(&shown(&value?), 80))).collect())
}

impl Viewer {
    pub(super) fn agent(&self, world: &mut World, agent: Agent, request: &FrameRequest) -> Result<AgentView> {
        let brain = world.brain_of(agent)?.clone();
        let index = self.code.iter().position(|(known, _)| *known == brain).unwrap_or(0);
        let asked = request.behaviour.as_ref().and_then(|path| brain.behaviour(path));
        let listed = request.explain.iter().take(MOST_EXPLAINED).filter_map(|index| brain.behaviours().nth(*index));
        let reasons = asked.into_iter().chain(listed).filter_map(|behaviour| {
            let why = world.why(agent, behaviour.path()).ok()?;
            let place = why.place.or(behaviour.place().cloned()).filter(|_| Some(behaviour) == asked).map(Excerpt);
            Some((behaviour.index(), Reason { text: shortened(&why.text, 2000), place }))
        });
        let reasons = reasons.collect();
        let mail = world.inspect().mail(agent)?.into_iter().take(MOST_LISTED).map(|message| {
            let data = if message.data == Value::Nil { String::new() } else { shown(&message.data) };
            MessageView {
                name: shortened(&message.name, 200),
                sender: message.sender.map(AgentText),
                data,
                due: message.time,
            }
        });
        let claims =
            world.inspect().claims().filter(|(held, holder)| [held, holder].contains(&&agent)).take(MOST_LISTED);
        let claims = claims.map(|(held, holder)| Claim {
            holder: AgentText(holder),
            held: AgentText(held),
            position: self.position(world, held),
        });
        let (claims, survey) = (claims.collect(), self.survey(world, agent, request));
        let (scores, plan) = (scores(world, agent, &Table::new())?, world.plan(agent)?);
        let mut data = BTreeMap::<usize, Vec<EntryView>>::new();
        for (behaviour, key, value) in world.inspect().data(agent)?.take(MOST_ENTRIES) {
            data.entry(behaviour.index()).or_default().push(EntryView(key.into(), value));
        }
        Ok(AgentView {
            id: AgentText(agent),
            brain: index,
            style: self.looks[index].style_of(world, agent),
            label: self.looks[index].label_of(world, agent),
            doing: doing(world, agent, MOST_LISTED),
            position: self.position(world, agent),
            running: world.inspect().running(agent)?.map(Behaviour::index).collect(),
            memory: entries(world.memory(agent)?),
            data,
            scores,
            plan,
            reasons,
            mail: mail.collect(),
            claims,
            survey,
        })
    }
}
