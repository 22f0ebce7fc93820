//! What a script's function mentions, and where it waits.

use std::collections::{BTreeMap, BTreeSet};

use full_moon::ast::{Call, Expression, FunctionBody, FunctionCall, Index, Parameter, Prefix, Suffix, Var};
use full_moon::visitors::{Visit, Visitor};
use gumption_core::runtime::brain::WaitKind;

use crate::load::syntax::{Span, name_of, span_of};
use crate::script::requests::WAITS;

/// The name under which a function's `...` is kept.
pub(super) const VARARGS: &str = "...";

#[derive(Default)]
pub(super) struct ScriptFacts {
    /// The name of its first parameter.
    pub agent: String,
    /// Where the name of each method that waits begins, in order.
    pub waits: Vec<u32>,
    /// The first wait that is in an inner function, which cannot be.
    pub nested_wait: Option<(u32, &'static str)>,
    /// Where each name is used, in order; and where that is in an inner function.
    mentions: BTreeMap<String, Vec<u32>>,
    captures: BTreeMap<String, Vec<u32>>,
    /// Each name with the fields that follow it, such as `moves.dash`.
    pub paths: BTreeSet<Vec<String>>,
    /// For each inner function that is open, whether the agent's name means something else in it.
    inner: Vec<bool>,
}

pub(super) fn parameter_names(function: &FunctionBody) -> impl Iterator<Item = &str> {
    function.parameters().iter().map(|parameter| match parameter {
        Parameter::Name(name) => name_of(name).unwrap_or_default(),
        _ => VARARGS,
    })
}

pub(super) fn root_of(prefix: &Prefix) -> Option<&str> {
    if let Prefix::Name(name) = prefix { name_of(name) } else { None }
}

pub(super) fn field_of(suffix: &Suffix) -> Option<&str> {
    if let Suffix::Index(Index::Dot { name, .. }) = suffix { name_of(name) } else { None }
}

fn has_any(places: Option<&Vec<u32>>, span: Span) -> bool {
    places.is_some_and(|places| count_within(places, span) > 0)
}

fn count_within(places: &[u32], span: Span) -> usize {
    places.partition_point(|at| *at < span.end).saturating_sub(places.partition_point(|at| *at < span.start))
}

impl ScriptFacts {
    pub fn of(function: &FunctionBody) -> Self {
        let mut facts = Self { agent: parameter_names(function).next().unwrap_or_default().into(), ..Self::default() };
        function.block().visit(&mut facts);
        facts.waits.sort_unstable();
        facts.mentions.values_mut().chain(facts.captures.values_mut()).for_each(|places| places.sort_unstable());
        facts
    }

    pub fn waits_in(&self, span: Span) -> usize {
        count_within(&self.waits, span)
    }

    pub fn mentions(&self, name: &str, span: Span) -> bool {
        has_any(self.mentions.get(name), span)
    }

    pub fn captures(&self, name: &str, span: Span) -> bool {
        has_any(self.captures.get(name), span)
    }

    pub fn places_of(&self, name: &str) -> &[u32] {
        self.mentions.get(name).map_or(&[], Vec::as_slice)
    }

    /// The method's name, kind and place, if this is a call of one that waits.
    pub fn as_wait(&self, prefix: &Prefix, suffix: &Suffix) -> Option<(&'static str, WaitKind, u32)> {
        let Suffix::Call(Call::MethodCall(call)) = suffix else { return None };
        let (method, kind, _) = WAITS.iter().find(|(method, ..)| name_of(call.name()) == Some(method))?;
        (root_of(prefix)? == self.agent).then(|| (*method, *kind, span_of(call.name()).start))
    }

    fn mention(&mut self, name: &str, at: u32) {
        self.mentions.entry(name.into()).or_default().push(at);
        if !self.inner.is_empty() {
            self.captures.entry(name.into()).or_default().push(at);
        }
    }

    fn chain<'a>(&mut self, prefix: &'a Prefix, suffixes: impl Iterator<Item = &'a Suffix>) {
        let (Some(root), mut suffixes) = (root_of(prefix), suffixes.peekable()) else { return };
        self.mention(root, span_of(prefix).start);
        match suffixes.peek().and_then(|first| self.as_wait(prefix, first)) {
            Some((.., at)) if self.inner.is_empty() => self.waits.push(at),
            Some((method, _, at)) if !self.inner.contains(&true) => _ = self.nested_wait.get_or_insert((at, method)),
            _ => {}
        }
        self.paths.insert([root].into_iter().chain(suffixes.map_while(field_of)).map(String::from).collect());
    }
}

impl Visitor for ScriptFacts {
    fn visit_var(&mut self, variable: &Var) {
        match variable {
            Var::Name(name) => self.chain(&Prefix::Name(name.clone()), std::iter::empty()),
            Var::Expression(chain) => self.chain(chain.prefix(), chain.suffixes()),
            _ => {}
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.chain(call.prefix(), call.suffixes());
    }

    fn visit_function_name(&mut self, name: &full_moon::ast::FunctionName) {
        name.names()
            .iter()
            .take(1)
            .for_each(|root| self.mention(name_of(root).unwrap_or_default(), span_of(root).start));
    }

    fn visit_expression(&mut self, expression: &Expression) {
        if let Expression::Symbol(symbol) = expression
            && self.inner.is_empty()
            && symbol.token().to_string() == VARARGS
        {
            self.mention(VARARGS, span_of(symbol).start);
        }
    }

    fn visit_function_body(&mut self, function: &FunctionBody) {
        self.inner.push(parameter_names(function).any(|name| name == self.agent));
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.inner.pop();
    }
}
