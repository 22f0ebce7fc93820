//! Where a file's tables, calls of `ai`, functions and names are.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use full_moon::ast::{
    AnonymousFunction, Call, Expression, Field, FunctionArgs, FunctionCall, FunctionDeclaration, LocalFunction, Suffix,
    TableConstructor,
};
use full_moon::node::Node;
use full_moon::visitors::Visitor;
use gumption::with_ast;

use super::literal::key_text;

pub(super) fn span_of(node: &impl Node) -> Range<usize> {
    let tokens =
        node.tokens().map(|token| token.token().start_position().bytes()..token.token().end_position().bytes());
    tokens.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end)).unwrap_or_default()
}

/// The entries of a table, or the arguments of a call such as `ai.wait(1)`.
#[derive(Clone)]
pub(crate) struct List {
    pub brackets: Range<usize>,
    /// With the `ai.name` in front, if there is one.
    pub whole: Range<usize>,
    pub is_call: bool,
    pub entries: Vec<ListEntry>,
}

#[derive(Clone)]
pub(crate) struct ListEntry {
    /// As [`key_text`] writes it, and where it stands.
    pub key: Option<(String, Range<usize>)>,
    pub start: usize,
    pub value: Range<usize>,
    /// Where the comma after it ends.
    pub comma: Option<usize>,
}

impl List {
    pub fn position(&self, key: &str) -> Option<usize> {
        let key = key_text(&key.into());
        self.entries.iter().rposition(|entry| entry.key.as_ref().is_some_and(|(own, _)| *own == key))
    }

    /// The positions of the entries without a key.
    pub fn items(&self) -> impl Iterator<Item = usize> {
        (0..self.entries.len()).filter(|at| self.entries[*at].key.is_none())
    }
}

pub(crate) struct WrittenFunction {
    pub name: Option<String>,
    pub span: Range<usize>,
    pub line: usize,
}

#[derive(Default)]
pub(crate) struct Syntax {
    /// By where the table's brace or the call begins.
    pub lists: BTreeMap<usize, List>,
    /// The start and the end of each entry's value.
    values: BTreeSet<(usize, usize)>,
    /// One comes before those inside it.
    pub functions: Vec<WrittenFunction>,
    /// Without comments and blanks.
    pub tokens: Vec<Range<usize>>,
}

impl Syntax {
    pub fn of(text: &str) -> Option<Self> {
        with_ast(text, |ast| {
            let mut reader = SyntaxReader { text, syntax: Self::default(), calls: BTreeMap::new() };
            reader.visit_ast(ast);
            reader.syntax.tokens = ast.nodes().tokens().map(span_of).collect();
            reader.syntax.tokens.sort_by_key(|token| token.start);
            reader.syntax
        })
    }

    pub fn list(&self, origin: &Range<usize>) -> Option<&List> {
        self.lists.get(&origin.start).filter(|list| list.brackets.end == origin.end)
    }

    /// The list that this expression is, and nothing else.
    pub fn list_filling(&self, value: &Range<usize>) -> Option<&List> {
        self.lists.range(value.clone()).map(|(_, list)| list).take(2).filter(|list| list.whole == *value).last()
    }

    pub fn is_value(&self, span: &Range<usize>) -> bool {
        self.values.contains(&(span.start, span.end))
    }

    pub fn function_around(&self, span: &Range<usize>) -> Option<&WrittenFunction> {
        self.functions.iter().rfind(|function| function.span.start < span.start && span.end < function.span.end)
    }
}

struct SyntaxReader<'t> {
    text: &'t str,
    syntax: Syntax,
    /// The calls of `ai` with one table, by where that begins.
    calls: BTreeMap<usize, Range<usize>>,
}

impl SyntaxReader<'_> {
    fn add_list(&mut self, start: usize, list: List) {
        self.syntax.values.extend(list.entries.iter().map(|entry| (entry.value.start, entry.value.end)));
        self.syntax.lists.insert(start, list);
    }

    fn add_function(&mut self, function: &impl Node, name: Option<Range<usize>>) {
        let line = function.start_position().map_or(0, |start| start.line());
        let name = name.map(|name| self.text[name].into());
        self.syntax.functions.push(WrittenFunction { name, span: span_of(function), line });
    }
}

impl Visitor for SyntaxReader<'_> {
    fn visit_table_constructor(&mut self, table: &TableConstructor) {
        let entries = table.fields().pairs().filter_map(|pair| {
            let (key, value) = match pair.value() {
                Field::NoKey(value) => (None, value),
                Field::NameKey { key, value, .. } => (Some((self.text[span_of(key)].into(), span_of(key))), &**value),
                Field::ExpressionKey { brackets, key, value, .. } => {
                    let name = super::literal::plain(self.text, key).unwrap_or_default();
                    (Some((key_text(&name), span_of(brackets))), &**value)
                }
                _ => return None,
            };
            let (value, comma) = (span_of(value), pair.punctuation().map(|comma| span_of(comma).end));
            Some(ListEntry { start: key.as_ref().map_or(value.start, |(_, key)| key.start), key, value, comma })
        });
        let (entries, brackets) = (entries.collect(), span_of(table.braces()));
        let whole = self.calls.remove(&brackets.start).unwrap_or(brackets.clone());
        self.add_list(brackets.start, List { brackets, whole, is_call: false, entries });
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        let Some(Suffix::Call(Call::AnonymousCall(given))) = call.suffixes().last() else { return };
        if &self.text[span_of(call.prefix())] != "ai" {
            return;
        }
        let (whole, brackets) = (span_of(call), span_of(&**given));
        let name = self.text[whole.start..brackets.start].trim_end().strip_prefix("ai.");
        let kind = gumption::inspect::editing::kinds().find(|kind| Some(kind.name) == name);
        let is_positional = kind.is_some_and(|kind| kind.form == Some(gumption::inspect::editing::Form::Arguments));
        match &**given {
            FunctionArgs::Parentheses { arguments, .. } if is_positional => {
                let entries = arguments.pairs().map(|pair| {
                    let (value, comma) = (span_of(pair.value()), pair.punctuation().map(|comma| span_of(comma).end));
                    ListEntry { key: None, start: value.start, value, comma }
                });
                self.add_list(whole.start, List { brackets, whole, is_call: true, entries: entries.collect() });
            }
            FunctionArgs::Parentheses { arguments, .. } => {
                let table = arguments.iter().next().filter(|first| matches!(first, Expression::TableConstructor(_)));
                self.calls.extend(table.map(|table| (span_of(table).start, whole)));
            }
            _ if is_positional => {
                let entry = ListEntry { key: None, start: brackets.start, value: brackets.clone(), comma: None };
                self.add_list(whole.start, List { brackets, whole, is_call: true, entries: vec![entry] });
            }
            _ => drop(self.calls.insert(brackets.start, whole)),
        }
    }

    fn visit_anonymous_function(&mut self, function: &AnonymousFunction) {
        self.add_function(function, None);
    }

    fn visit_local_function(&mut self, function: &LocalFunction) {
        self.add_function(function, Some(span_of(function.name())));
    }

    fn visit_function_declaration(&mut self, function: &FunctionDeclaration) {
        self.add_function(function, Some(span_of(function.name())));
    }
}
