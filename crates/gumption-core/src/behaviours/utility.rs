//! `ai.utility`: the option with the best score.

use smallvec::SmallVec;

use super::each::{AS, EACH};
use super::option_picker::{EVERY, INERTIA, WEIGHT};
use super::option_picker::{OptionPicker, Pick, WrittenOption};
use super::score_set::CONSIDERATIONS;
use crate::compile::BACKOFF;
use crate::compile::schema::{FieldType as T, Kind, TableSchema, table};
use crate::compile::{Builder, NodeRole, Spec};
use crate::runtime::brain::NodeId;
use crate::runtime::update::{AgentContext, Because, NodeLogic, Status};

const OPTION: TableSchema = table("Option", "an option of `ai.utility`", &[WEIGHT, CONSIDERATIONS, EACH, AS]);

pub(super) const KINDS: &[Kind] = &[Kind::new(
    "utility",
    "Runs the option with the best score.",
    "ai.utility {\n  $,\n}",
    &[INERTIA, EVERY, BACKOFF],
)
.with_items(&T::Behaviour(&OPTION))
.compiled_by(compile)];

pub(super) struct Utility(pub OptionPicker);

impl Utility {
    fn running(&self, cx: &AgentContext<'_>, id: NodeId) -> Option<Pick> {
        Some(self.0.adopted(cx, self.0.index_of(cx.running_child(id)?)?))
    }

    /// Ends the running option if its target is gone or its own fields say so.
    fn review(&self, cx: &mut AgentContext<'_>, pick: Pick) -> Option<Status> {
        let option = self.0.options[pick.index];
        if !self.0.has_lost_target(cx, pick) {
            return cx.review(option);
        }
        cx.because(|cx| cx.about(option, "lost its target"));
        cx.note_lapse(option);
        cx.interrupt(option);
        Some(Status::Closed)
    }

    /// Scores if it is time, and updates the winner. `None` when no option is left.
    fn choose_and_update(
        &self,
        cx: &mut AgentContext<'_>,
        running: Option<Pick>,
        tried: &[Pick],
    ) -> Option<(Pick, Status)> {
        let picker = &self.0;
        let kept = running.filter(|pick| cx.is_committed(picker.options[pick.index]) || !picker.is_due(cx));
        let Some(pick) = kept.or_else(|| picker.best_to_take_over(cx, running, tried)) else {
            if let Some(vetoed) = running {
                cx.because(|cx| cx.about(picker.options[vetoed.index], "scores 0, and no other option is left"));
            }
            return None;
        };
        let pick =
            running.filter(|running| *running == pick || !cx.may_enter(picker.options[pick.index])).unwrap_or(pick);
        if Some(pick) == running {
            return Some((pick, cx.proceed(picker.options[pick.index])));
        }
        cx.because(|cx| picker.winning(cx, pick));
        running.inspect(|beaten| cx.interrupt(picker.options[beaten.index]));
        picker.adopt(cx, pick);
        if picker.every.is_none() {
            picker.scores.hand_over(cx, pick.index);
        }
        Some((pick, cx.start(picker.options[pick.index])))
    }
}

impl NodeLogic for Utility {
    fn is_steady(&self) -> bool {
        true
    }

    fn update(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Status {
        let mut tried = SmallVec::<[Pick; 4]>::new();
        let mut running = self.running(cx, id);
        let mut reviewed = running.and_then(|pick| Some((pick, self.review(cx, pick)?)));
        while let Some((pick, status)) = reviewed.take().or_else(|| self.choose_and_update(cx, running, &tried)) {
            let option = self.0.options[pick.index];
            cx.note_ending(option, pick.target, status, self.0.backoff);
            if status == Status::Success {
                cx.count_run(option);
            }
            if matches!(status, Status::Running | Status::Success) {
                return status;
            }
            tried.push(pick);
            running = None;
        }
        Status::Failure
    }

    fn why_not(&self, cx: &mut AgentContext<'_>, id: NodeId, child: NodeId) -> Option<Because> {
        let running = self.running(cx, id);
        self.0.why_not(cx, self.0.index_of(child)?, running).or_else(|| {
            let option = self.0.options[running?.index];
            cx.why_committed(option).or_else(|| Some(cx.about(option, "runs until the scores are next taken")))
        })
    }
}

pub fn compile(builder: &mut Builder, spec: &mut Spec) -> Box<dyn NodeLogic> {
    let candidates = builder.children(
        spec,
        &NodeRole { schema: Some(&OPTION), backs_off: true, ..NodeRole::default() },
        WrittenOption::read,
    );
    Box::new(Utility(OptionPicker::new(builder, spec, candidates)))
}
