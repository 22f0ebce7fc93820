//! Finds the functions that a file gives to `ai.script`.

use std::collections::{BTreeMap, HashSet};

use full_moon::ast::{
    Ast, Call, Expression, FunctionArgs, FunctionBody, FunctionCall, LocalAssignment, LocalFunction, Suffix, Var,
};
use full_moon::node::Node;
use full_moon::tokenizer::{Token, TokenReference};
use full_moon::visitors::{Visit, Visitor};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::facts::{ScriptFacts, field_of, root_of};
use crate::load::syntax::{Span, name_of, span_of};

/// Those that wait. The others need no change.
#[derive(Default)]
pub(crate) struct FoundScripts {
    /// The hash of each one's tokens, by where its body begins.
    hashes: BTreeMap<u32, u64>,
    /// They put each in a call of the helper `script`, with its hash, for [`lower`](super::lower) to find.
    pub edits: Vec<(Span, String)>,
}

impl FoundScripts {
    pub fn of(ast: &Ast, text: &str, prefix: &str) -> Self {
        let mut finder = Finder { prefix, names: HashSet::new(), is_marking: false, scripts: Self::default() };
        if text.contains("script") {
            finder.visit_ast(ast);
            finder.is_marking = true;
            finder.visit_ast(ast);
        }
        finder.scripts
    }

    pub fn has(&self, function: &FunctionBody) -> bool {
        !self.hashes.is_empty() && self.hashes.contains_key(&span_of(function.parameters_parentheses()).start)
    }
}

struct Finder<'a> {
    prefix: &'a str,
    /// The names that are given to `ai.script`, which the first pass collects.
    names: HashSet<String>,
    is_marking: bool,
    scripts: FoundScripts,
}

/// Comments and spaces do not count, nor do the line ends in a string.
struct Hasher(u64);

impl Visitor for Hasher {
    fn visit_token(&mut self, token: &Token) {
        if !token.token_type().is_trivia() {
            self.0 = xxh3_64_with_seed(token.to_string().replace('\r', "").as_bytes(), self.0);
        }
    }
}

impl Finder<'_> {
    /// The start of the call that marks the function, if it waits.
    fn mark(&mut self, function: &FunctionBody) -> Option<String> {
        let facts = self.is_marking.then(|| ScriptFacts::of(function))?;
        if facts.waits.is_empty() && facts.nested_wait.is_none() {
            return None;
        }
        let mut hasher = Hasher(0);
        function.visit(&mut hasher);
        self.scripts.hashes.insert(span_of(function.parameters_parentheses()).start, hasher.0);
        Some(format!("{}script('{}',", self.prefix, hasher.0))
    }

    fn mark_value(&mut self, value: &Expression) {
        let Expression::Function(function) = value else { return };
        if let Some(call) = self.mark(function.body()) {
            let (start, end) = (span_of(function).start, span_of(function.body().end_token()).end);
            self.scripts.edits.extend([(start..start, call), (end..end, ")".into())]);
        }
    }

    fn is_given(&self, name: &TokenReference) -> bool {
        name_of(name).is_some_and(|name| self.names.contains(name))
    }
}

impl Visitor for Finder<'_> {
    fn visit_function_call(&mut self, call: &FunctionCall) {
        let mut suffixes = call.suffixes();
        if root_of(call.prefix()) == Some("ai")
            && suffixes.next().and_then(field_of) == Some("script")
            && let Some(Suffix::Call(Call::AnonymousCall(given))) = suffixes.next()
            && let FunctionArgs::Parentheses { arguments, .. } = &**given
        {
            match arguments.iter().next() {
                Some(Expression::Var(Var::Name(name))) => self.names.extend(name_of(name).map(String::from)),
                Some(value) => self.mark_value(value),
                None => {}
            }
        }
    }

    fn visit_local_assignment(&mut self, local: &LocalAssignment) {
        for (name, value) in local.names().iter().zip(local.expressions()) {
            if self.is_given(name) {
                self.mark_value(value);
            }
        }
    }

    fn visit_local_function(&mut self, local: &LocalFunction) {
        let (keyword, name) = (local.function_token(), local.name());
        let is_plain = local.attributes().next().is_none()
            && keyword.start_position().map(|at| at.line()) == name.end_position().map(|at| at.line());
        if is_plain
            && self.is_given(name)
            && let Some(call) = self.mark(local.body())
        {
            let (head, end) = (span_of(keyword).start..span_of(name).end, span_of(local.body().end_token()).end);
            self.scripts
                .edits
                .extend([(head, format!("{0};{0}={call}function", name.token())), (end..end, ") do end".into())]);
        }
    }
}
