//! The locals of a function that is being lowered, and which of them a wait must keep.

use gumption_core::runtime::brain::LocalName;

use super::facts::VARARGS;
use super::output::Snippet;
use super::{LineMistake, ScriptWriter};
use crate::load::rewrite::is_helper;
use crate::load::syntax::Span;

#[derive(Default)]
pub(super) struct SlotScope {
    /// Each has the slot of its index.
    locals: Vec<SlotLocal>,
    /// The most that there have been.
    pub most: usize,
    /// Where the repeated part of each open loop begins.
    pub loops: Vec<u32>,
    /// The locals that an open statement names before a wait, but reads after it.
    put_off: Vec<usize>,
}

struct SlotLocal {
    /// `None` for a value that lives in its slot: a loop's state, or a part of an expression.
    name: Option<String>,
    span: Span,
    /// How many loops were open at its declaration.
    loops: usize,
    /// A wait need not keep it: it is a function that is made again on the way back, or a result that is still to come.
    is_skipped: bool,
    /// While another local has its name, a function reads it, if it is needed at all.
    has_getter: bool,
}

/// How far a scope had grown.
#[derive(Clone, Copy)]
pub(super) struct ScopeMark(usize, usize);

impl SlotScope {
    pub fn mark(&self) -> ScopeMark {
        ScopeMark(self.locals.len(), self.put_off.len())
    }

    pub fn go_back(&mut self, ScopeMark(locals, put_off): ScopeMark) {
        self.locals.truncate(locals);
        self.put_off.truncate(put_off);
    }

    /// Gives its slot.
    pub fn push(&mut self, name: Option<&str>, span: Span) -> usize {
        self.locals.push(SlotLocal {
            name: name.map(String::from),
            span,
            loops: self.loops.len(),
            is_skipped: false,
            has_getter: false,
        });
        self.most = self.most.max(self.locals.len());
        self.locals.len() - 1
    }

    pub fn set_skipped(&mut self, slot: usize, is_skipped: bool) {
        self.locals[slot].is_skipped = is_skipped;
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.locals.iter().rposition(|local| local.name.as_deref() == Some(name))
    }

    pub fn read_later(&mut self, name: &str) {
        self.put_off.extend(self.find(name));
    }
}

impl ScriptWriter<'_> {
    pub(super) fn slot_name(&self, slot: usize) -> String {
        format!("{}s{slot}", self.prefix)
    }

    /// A slot that lasts until the scope goes back.
    pub(super) fn new_slot(&mut self) -> (usize, String) {
        let slot = self.scope.push(None, 0..0);
        (slot, self.slot_name(slot))
    }

    /// Whether the local may be read once the code has come to the start of `hidden`, in which its name is another's.
    fn is_needed(&self, slot: usize, hidden: Span) -> bool {
        let SlotLocal { name: Some(name), span, loops, .. } = &self.scope.locals[slot] else { return true };
        self.scope.put_off.contains(&slot)
            || self.facts.captures(name, span.start..hidden.start)
            || self.facts.mentions(name, hidden.end..span.end)
            || self.scope.loops.get(*loops).is_some_and(|start| self.facts.mentions(name, *start..hidden.start))
    }

    /// Whether an inner function may assign to a local that is in scope.
    pub(super) fn has_shared_local(&self) -> bool {
        let is_shared =
            |name: &String, span: &Span| self.assigned.contains(name) && self.facts.captures(name, span.clone());
        self.scope.locals.iter().any(|local| local.name.as_ref().is_some_and(|name| is_shared(name, &local.span)))
    }

    /// Brings a name into scope for this span. The caller must then write its declaration.
    pub(super) fn introduce(&mut self, name: &str, span: Span) -> Result<usize, LineMistake> {
        if name == self.facts.agent {
            return Err(
                self.mistake(span.start, &format!("in a script `{name}` is the agent; give this local another name"))
            );
        }
        if let Some(hidden) = self.scope.find(name) {
            let has_getter = !self.scope.locals[hidden].is_skipped && self.is_needed(hidden, span.clone());
            self.scope.locals[hidden].has_getter = has_getter;
            if has_getter {
                self.out.write(format!("local function {}get{hidden}() return {name} end", self.prefix));
            }
        }
        Ok(self.scope.push(Some(name), span))
    }

    /// Declares locals that get these values, or else what their slots hold.
    pub(super) fn declare(&mut self, names: &[&str], values: Option<Snippet>, span: Span) -> Result<(), LineMistake> {
        if names.is_empty() {
            return Ok(());
        }
        let slots = Snippet::list((self.scope.locals.len()..).take(names.len()).map(|slot| self.slot_name(slot)));
        if let Some(values) = values {
            self.when_running(slots.clone() + "=" + values);
        }
        names.iter().try_for_each(|name| self.introduce(name, span.clone()).map(drop))?;
        self.out.write(Snippet::from(format!("local {}=", names.join(","))) + slots + ";");
        Ok(())
    }

    /// What a wait that ends at this byte keeps: the code that gives each value, and what is known of it.
    pub(super) fn kept_at(&self, end: u32) -> (Vec<String>, Vec<LocalName>) {
        let keep = |(slot, local): (usize, &SlotLocal)| {
            let hiding = local.name.as_ref().filter(|name| self.scope.find(name) != Some(slot));
            let (code, is_needed) = match local.name.as_deref() {
                _ if local.is_skipped => ("nil".into(), false),
                _ if hiding.is_some() && local.has_getter => (format!("{}get{slot}()", self.prefix), true),
                _ if hiding.is_some() => ("nil".into(), false),
                None | Some(VARARGS) => (self.slot_name(slot), self.is_needed(slot, end..end)),
                Some(name) => (name.into(), is_helper(name) || self.is_needed(slot, end..end)),
            };
            (code, LocalName { name: local.name.as_deref().filter(|name| !is_helper(name)).map(Into::into), is_needed })
        };
        self.scope.locals.iter().enumerate().map(keep).unzip()
    }
}
