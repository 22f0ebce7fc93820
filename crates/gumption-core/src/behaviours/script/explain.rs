//! Where a script waits, what for, and what its locals hold.

use super::{ScriptLeaf, ScriptStage};
use crate::base::value::Value;
use crate::expr::brief;
use crate::runtime::brain::{NodeId, ScriptFrame, WaitKind};
use crate::runtime::state::Block;
use crate::runtime::update::{AgentContext, Because};

const LONGEST_SHOWN: usize = 80;

impl ScriptLeaf {
    /// The locals that have a name and a value, outermost function first.
    pub fn locals(&self, block: &Block, lane: usize, id: NodeId) -> Vec<(&str, Value)> {
        let Some(stash) = block.stash(lane, id) else { return Vec::new() };
        let frames = stash.words.chunks(ScriptFrame::WORDS).filter_map(|words| self.program().frame(words));
        let locals = frames.flat_map(|frame| &self.program().site(frame).locals).zip(&stash.values).zip(1u32..);
        let tables = block.memory.table(self.tables, lane);
        let shown = locals.filter_map(|((local, value), position)| {
            let value = tables.and_then(|tables| tables.lookup(&position.into())).unwrap_or(value);
            Some((local.name.as_deref().filter(|name| *name != "_" && *value != Value::Nil)?, value.clone()))
        });
        shown.collect()
    }

    pub(super) fn explain(&self, cx: &mut AgentContext<'_>, id: NodeId) -> Option<Because> {
        let frames = cx.stash(id)?.words.rchunks(ScriptFrame::WORDS).filter_map(|words| self.program().frame(words));
        let sites: Vec<_> = frames.map(|frame| self.program().site(frame)).collect();
        let (site, callers) = sites.split_first()?;
        let left = cx.slot_number(self.until).map(|deadline| cx.seconds_until(deadline.max(cx.now)));
        let name_in = |value: Option<&Value>| value.and_then(Value::as_str).unwrap_or_default().to_owned();
        let mut what = match self.stage(cx) {
            ScriptStage::Time => left.as_ref().map_or("for ever".into(), |left| format!("for another {left}")),
            ScriptStage::Condition => format!("for its condition ({})", cx.describe("", self.condition(cx, id)?).text),
            ScriptStage::Function => "for its function to give true".into(),
            ScriptStage::Message => format!("for the message `{}`", name_in(cx.stash(id)?.values.last())),
            ScriptStage::Act => {
                let name = cx.own(self.pending.as_ref()?.computed_name?);
                format!("for the game to finish `{}`", name_in(Some(&name)))
            }
            ScriptStage::Child(_) if site.kind == WaitKind::MoveTo => "to arrive".into(),
            ScriptStage::Child(_) if site.kind == WaitKind::LookAt => "to have turned".into(),
            ScriptStage::Child(_) if site.kind == WaitKind::Flee => "to have got away".into(),
            ScriptStage::Child(tag) => {
                let child = cx.brain.node(self.child(cx, id, tag)?);
                format!("for `{}` to end", child.name.as_ref().unwrap_or(&child.key))
            }
            _ => return None,
        };
        if let Some(left) = left.filter(|_| self.stage(cx) != ScriptStage::Time) {
            what += &format!(", for at most another {left}");
        }
        let mut text = format!("waits at line {} {what}", site.place.as_ref()?.line());
        for (index, place) in callers.iter().filter_map(|caller| caller.place.as_ref()).take(3).enumerate() {
            text += &format!("{} from {}:{}", if index == 0 { ", run" } else { "," }, place.file(), place.line());
        }
        let show = |(name, value): (&str, Value)| {
            let shown = brief(&value);
            let end = shown.floor_char_boundary(LONGEST_SHOWN);
            format!("{name} = {}{}", &shown[..end], if end < shown.len() { " ..." } else { "" })
        };
        let locals: Vec<String> = self.locals(cx.block, cx.lane, id).into_iter().map(show).collect();
        if !locals.is_empty() {
            text += &format!(", with {}", locals.join(", "));
        }
        Some(Because::new(text, &site.place))
    }
}
