//! All about the chosen agent.

use std::collections::BTreeMap;
use std::sync::Arc;

use gumption::inspect::Behaviour;
use gumption::{Agent, Result, Table, Value, World};
use serde::Serialize;

use super::Viewer;
use super::listing::doing;
use crate::request::{FrameRequest, Handle};
use crate::values::{Entry, Excerpt, MOST_ENTRIES, entries, shortened, shown};
use crate::watching::{Change, Watching};

const MOST_EXPLAINED: usize = 64;
const MOST_LISTED: usize = 20;

#[derive(Serialize)]
pub(super) struct AgentView {
    id: Handle,
    brain: usize,
    style: usize,
    label: Option<String>,
    doing: String,
    position: Option<[f32; 2]>,
    running: Vec<usize>,
    memory: Vec<Entry>,
    /// By the index of the running behaviour.
    data: BTreeMap<usize, Vec<Entry>>,
    scores: Vec<Score>,
    plan: Vec<Arc<str>>,
    reasons: BTreeMap<usize, Reason>,
    mail: Vec<Letter>,
    claims: Vec<Claim>,
    changes: Vec<Change>,
}

#[derive(Serialize)]
pub(crate) struct Score {
    behaviour: usize,
    score: f64,
    eligible: bool,
    readings: Vec<Reading>,
}

#[derive(Serialize)]
struct Reading {
    input: f64,
    output: f64,
}

#[derive(Serialize)]
struct Reason {
    text: String,
    place: Option<Excerpt>,
}

#[derive(Serialize)]
struct Letter {
    name: String,
    sender: Option<Handle>,
    data: String,
    due: f64,
}

#[derive(Serialize)]
struct Claim {
    holder: Handle,
    held: Handle,
    position: Option<[f32; 2]>,
}

pub(crate) fn scores(world: &mut World, agent: Agent, supposed: &Table) -> Result<Vec<Score>> {
    let scores = world.scores(agent, supposed)?.into_iter().map(|score| {
        let readings = score.factors.into_iter().map(|one| Reading { input: one.input, output: one.output }).collect();
        // JSON has no infinity.
        Score { behaviour: score.behaviour, score: score.total.min(f64::MAX), eligible: score.eligible, readings }
    });
    Ok(scores.collect())
}

impl Viewer {
    pub(super) fn agent(
        &self,
        world: &mut World,
        agent: Agent,
        request: &FrameRequest,
        watching: &Watching,
    ) -> Result<AgentView> {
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
        let mail = world.mail(agent)?.into_iter().take(MOST_LISTED).map(|message| {
            let data = if message.data == Value::Nil { String::new() } else { shown(&message.data) };
            Letter { name: shortened(&message.name, 200), sender: message.sender.map(Handle), data, due: message.time }
        });
        let claims = world.claims().filter(|(held, holder)| [held, holder].contains(&&agent)).take(MOST_LISTED);
        let claims = claims.map(|(held, holder)| Claim {
            holder: Handle(holder),
            held: Handle(held),
            position: self.position(world, held),
        });
        let claims = claims.collect();
        let (scores, plan) = (scores(world, agent, &Table::new())?, world.plan(agent)?);
        let mut data = BTreeMap::<usize, Vec<Entry>>::new();
        for (behaviour, key, value) in world.data(agent)?.take(MOST_ENTRIES) {
            data.entry(behaviour.index()).or_default().push(Entry(key.into(), value));
        }
        Ok(AgentView {
            id: Handle(agent),
            brain: index,
            style: self.looks[index].style_of(world, agent),
            label: self.looks[index].label_of(world, agent),
            doing: doing(world, agent, MOST_LISTED),
            position: self.position(world, agent),
            running: world.running(agent)?.map(Behaviour::index).collect(),
            memory: entries(world.memory(agent)?),
            data,
            scores,
            plan,
            reasons,
            mail: mail.collect(),
            claims,
            changes: watching.changes_after(agent, request.seen_change),
        })
    }
}
