//! What the calls around a token say of it: whether a string names a behaviour, and what a table is for.

use std::ops::Range;

use super::document::ScriptFile;
use crate::source::List;

impl ScriptFile {
    /// Empty past either end.
    pub fn token(&self, at: usize) -> &str {
        self.syntax.tokens.get(at).map_or("", |span| &self.text[span.clone()])
    }

    fn token_at(&self, offset: usize) -> usize {
        self.syntax.tokens.partition_point(|token| token.start < offset)
    }

    /// Whether these tokens come directly before that one.
    pub fn follows(&self, at: usize, tokens: &[&str]) -> bool {
        at >= tokens.len() && (at - tokens.len()..at).map(|at| self.token(at)).eq(tokens.iter().copied())
    }

    /// The name before the bracket that is open at this token.
    pub fn callee(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        let open = (0..at).rev().find(|at| {
            depth += match self.token(*at) {
                ")" | "}" | "]" => 1,
                "(" | "{" | "[" => -1,
                _ => 0,
            };
            depth < 0
        })?;
        open.checked_sub(1).filter(|_| self.token(open) == "(")
    }

    /// Whether it is one of these methods, or a function of this file that returns at once what begins with such a call.
    fn is_call_of(&self, name: usize, methods: &[&str], lead: &[&str]) -> bool {
        let passes_on = |span: &Range<usize>| {
            let body = (self.token_at(span.start)..self.token_at(span.end)).find(|at| self.token(*at) == ")");
            let is_returned = |method: &&str| {
                let tokens = [&[")", "return"], lead, &["world", ":", method]].concat();
                body.is_some_and(|body| self.follows(body + tokens.len(), &tokens))
            };
            methods.iter().any(is_returned)
        };
        let mut namesakes = self.syntax.functions.iter().filter(|one| one.name.as_deref() == Some(self.token(name)));
        if self.follows(name, &[":"]) {
            lead.is_empty() && methods.contains(&self.token(name))
        } else {
            namesakes.next().is_some_and(|function| passes_on(&function.span)) && namesakes.next().is_none()
        }
    }

    /// Whether this string is given to `world:why` or `world:score`, or compared with what `world:active` or `world:plan` gives.
    pub fn names_behaviour(&self, at: usize) -> bool {
        const LISTS: [&str; 2] = ["active", "plan"];
        let is_last = self.follows(at, &[","]) && self.token(at + 1) == ")";
        let asks = |name: usize| {
            (self.follows(name, &[":"]) && ["why", "score"].contains(&self.token(name)))
                || self.is_call_of(name, &LISTS, &["table", ".", "find", "("])
        };
        if is_last && self.callee(at).is_some_and(asks) {
            return true;
        }
        let is_string = |at: usize| self.token(at).starts_with(['"', '\'']);
        let mut first = at;
        while first >= 2 && self.token(first - 1) == "," && is_string(first - 2) {
            first -= 2;
        }
        let first = if self.follows(first, &["{"]) { first - 1 } else { at };
        let compares = |name: usize| ["expect", "find"].contains(&self.token(name));
        let is_compared = self.follows(first, &["=="])
            || self.follows(first, &["~="])
            || (self.follows(first, &[","]) && self.callee(first).is_some_and(compares));
        let last = first.checked_sub(2).filter(|_| is_compared);
        let close = last.and_then(|last| if self.token(last) == "]" { last.checked_sub(3) } else { Some(last) });
        let call = close.filter(|close| self.token(*close) == ")").and_then(|close| self.callee(close));
        call.is_some_and(|name| self.is_call_of(name, &LISTS, &[]))
    }

    /// Whether this table is the memory in a call of `spawn`.
    pub fn is_spawned(&self, list: &List) -> bool {
        let at = self.token_at(list.whole.start);
        self.follows(at, &[","]) && self.callee(at).is_some_and(|name| self.token(name) == "spawn")
    }

    /// Whether a scene's `report` returns this table, or a test expects it of `world:report()`.
    pub fn is_report(&self, list: &List) -> bool {
        let at = self.token_at(list.whole.start);
        let in_report = self.syntax.function_around(&list.whole).is_some_and(|function| {
            function.name.as_deref() == Some("report")
                || self.follows(self.token_at(function.span.start), &["report", "="])
        });
        self.follows(at, &[":", "report", "(", ")", ","]) || (in_report && self.follows(at, &["return"]))
    }

    /// Whether a report goes where its fields cannot be told from an agent's keys.
    pub fn keeps_report(&self) -> bool {
        (0..=self.syntax.tokens.len())
            .filter(|at| self.follows(*at, &[":", "report", "(", ")"]))
            .any(|after| self.token(after) != "." && self.callee(after).is_none_or(|name| self.token(name) != "expect"))
    }
}
