//! Scores every candidate of a pick and says why each lost, for tools.

use super::PlacePicker;
use super::candidates::{CandidateSource, Contender};
use super::ranking::Exclusion;
use super::reservations::Reservations;
use super::search::PickSearch;
use crate::base::report::{Candidate, Survey};
use crate::base::value::Value;
use crate::expr::{brief, round_keeping};
use crate::runtime::brain::{NodeId, Reading};
use crate::runtime::update::AgentContext;

const MOST_SHOWN: usize = 4096;

impl PlacePicker {
    /// As a query would go now, without its draw.
    pub fn survey_now(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Survey {
        let mut survey = Survey { behaviour: id.index(), time: None, candidates: Vec::new() };
        if let Some(mut search) = PickSearch::begin(self, cx, id) {
            while !search.is_finished {
                search.advance(self, cx, id);
            }
            let chosen = search.best.first().map(|best| &best.place);
            survey.candidates = cx.unnoticed(|cx| self.survey_of(cx, id, &search, chosen)).candidates;
        }
        survey
    }

    /// Watching must change nothing, so during a tick it calls neither scripts nor the game.
    pub(super) fn survey_of(
        &self,
        cx: &mut AgentContext<'_>,
        id: NodeId,
        search: &PickSearch,
        chosen: Option<&Value>,
    ) -> Survey {
        let mut contenders = Vec::new();
        if !matches!(&self.source, CandidateSource::List(list) if !may_evaluate(cx, list)) {
            self.source.list(cx, (id, self.key.ty), search.ring, 0..usize::MAX, &mut contenders);
        }
        contenders.sort_by_key(|one| (Some(&one.place) != chosen, one.order.to_bits()));
        contenders.truncate(MOST_SHOWN);
        let best = search.best.iter().find(|one| Some(&one.place) == chosen).map(|one| one.score);
        let candidates = self.among(cx, id, &contenders, |cx, reservations| {
            let judge = |contender: &Contender| {
                Self::turn_to(cx, contender);
                let (is_chosen, mut inputs) = (Some(&contender.place) == chosen, Vec::new());
                let (score, verdict) = match self.score_in_full(cx, search, reservations, contender, &mut inputs) {
                    Ok(score) => {
                        (Some(score), self.verdict(search, contender, (score, &inputs), best.filter(|_| !is_chosen)))
                    }
                    Err(verdict) => (None, verdict),
                };
                Candidate {
                    place: contender.place.clone(),
                    position: contender.position,
                    score,
                    is_chosen,
                    verdict,
                    inputs,
                }
            };
            contenders.iter().map(judge).collect()
        });
        Survey { behaviour: id.index(), time: Some(cx.now), candidates }
    }

    fn score_in_full(
        &self,
        cx: &mut AgentContext<'_>,
        search: &PickSearch,
        reservations: &Reservations,
        contender: &Contender,
        inputs: &mut Vec<f64>,
    ) -> Result<f64, String> {
        match self.exclusion(cx, search.ring.centre, reservations, contender) {
            Some(Exclusion::Unreachable) => return Err("It cannot be reached".into()),
            Some(Exclusion::Reserved(holder)) => {
                return Err(format!("It is too near what agent {holder} has reserved"));
            }
            None => {}
        }
        let readings = self.condition.iter().chain(self.considerations.iter().map(|one| &one.input));
        if !readings.into_iter().all(|reading| may_evaluate(cx, reading)) {
            let known = search.best.iter().find(|one| one.place == contender.place).map(|one| one.score);
            return known.ok_or("It failed `where` or scored less; a function or the game's raycasts decided".into());
        }
        if let Some(condition) = self.condition.as_ref().filter(|condition| !cx.holds(condition)) {
            return Err(cx.describe("It fails `where`: ", condition).text);
        }
        inputs.extend(self.considerations.iter().map(|one| one.read_in_full(cx)));
        Ok(self.considerations.iter().zip(&*inputs).map(|(one, input)| one.score(*input)).product())
    }

    /// `best` is the winner's score, unless this is the winner.
    fn verdict(
        &self,
        search: &PickSearch,
        contender: &Contender,
        (score, inputs): (f64, &[f64]),
        best: Option<f64>,
    ) -> String {
        let Some(best) = best else { return format!("It is chosen, with a score of {}", brief(&score.into())) };
        if self.top > 1 && search.best.iter().any(|one| one.place == contender.place) {
            return format!("It is among the best {}, with {}, and another was drawn", self.top, brief(&score.into()));
        }
        if score >= best * (1.0 - 1e-12) {
            let tie = if matches!(self.source, CandidateSource::List(_)) {
                "comes earlier in the list"
            } else {
                "is no further away"
            };
            return format!("It scores {}, but so does the winner, which {tie}", brief(&score.into()));
        }
        let [own, best] = round_keeping([score, best], |[own, best]| own < best);
        let factors = self.considerations.iter().zip(inputs).map(|(one, input)| (one, *input, one.score(*input)));
        let weakest = factors.min_by(|a, b| a.2.total_cmp(&b.2)).map(|(one, input, factor)| {
            format!(
                "; it does worst by `{}`, whose input of {} gives {}",
                one.label(),
                brief(&input.into()),
                brief(&factor.into())
            )
        });
        format!("It scores {own}, and the winner {best}{}", weakest.unwrap_or_default())
    }
}

fn may_evaluate(cx: &AgentContext<'_>, reading: &Reading) -> bool {
    cx.is_probe || !cx.asks_the_game(&reading.formula.expr)
}
