//! Adds to a file's text what Luau does not offer, keeping every line where it is.
//!
//! - Each table constructor, and each call such as `ai.wait(3)`, reports its [`Site`], so that mistakes and edits can
//!   point at a value. Functions that take `self` are spared, since they run every tick.
//! - `writes` guards the writes that would lose state.
//! - A function that has a [`Sketch`] is offered to `lower`, with another that lists the values of its outer names.
//! - A function for `ai.script` is lowered last, with all these additions.

mod assigned;
pub(crate) mod writes;

use std::collections::HashMap;

use full_moon::ast::{
    AnonymousFunction, Call, FunctionArgs, FunctionBody, FunctionCall, FunctionDeclaration, Index, LocalFunction,
    Parameter, Prefix, Suffix, TableConstructor, VarExpression,
};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

pub(crate) use self::assigned::Assigned;
use self::writes::Writes;
use super::site::Site;
use super::syntax::{Span, end_of_suffix, name_of, span_of};
use crate::lower::Sketch;
use crate::script::lower::{self as scripts, FoundScripts, LoweredScript};
use gumption_core::behaviours::language::constructors;
use gumption_core::compile::Form;

/// Each site around a table takes registers, of which Luau has few. Deeper tables get the line of the one around them.
const DEEPEST_SITE: usize = 32;

const REDECLARED: &str = "_again_";

/// The text of a file that takes the helpers and returns the original file as a function.
pub(crate) struct Rewritten {
    pub text: String,
    pub sites: Vec<Site>,
    pub sketches: Vec<Sketch>,
    pub scripts: Vec<LoweredScript>,
}

/// Sites are numbered from `first_site`, and sketches from `first_sketch` if they are wanted.
/// Luau must have accepted the text, which bounds its nesting.
pub(crate) fn rewrite(text: &str, first_site: usize, first_sketch: Option<usize>) -> Result<Rewritten, (u32, String)> {
    // No script can name the helpers, since it would have to contain its own hash.
    let prefix = format!("__g{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
    let ast = gumption_check::parse(text)?;
    let mut assigned = Assigned::default();
    assigned.visit_ast(&ast);
    let scripts = FoundScripts::of(&ast, text, &prefix);
    let mut pass = Pass { text, prefix: &prefix, first_site, first_sketch, assigned, scripts, ..Pass::default() };
    pass.visit_ast(&ast);
    let has_scripts = !pass.scripts.edits.is_empty();
    pass.edits.append(&mut pass.scripts.edits);
    let mut writes = Writes::new(&prefix, first_sketch.is_none());
    writes.visit_ast(&ast);
    pass.edits.extend(writes.insertions().map(|(at, text)| (at..at, text)));
    pass.edits.sort_by_key(|(span, _)| (span.start, span.end));
    let helpers = ["note", "offer", "lent", "copy", "declare", "assign", "script", "waits", "begin", "next", "holds"]
        .map(|name| format!("{prefix}{name}"));
    // Luau inlines the function. Under a debugger it would not, and a step would lead into it.
    let own = match first_sketch {
        Some(_) => format!("function {prefix}own(t) return if {prefix}lent[1] then {prefix}copy(t) else t end"),
        None => format!("{prefix}own={prefix}copy"),
    };
    let mut out = format!(
        "local {}=...;local {prefix}pack,{prefix}unpack=table.pack,table.unpack;local {own};return function(...) ",
        helpers.join(",")
    );
    let mut copied = 0;
    for (span, replacement) in &pass.edits {
        out += &text[copied..span.start as usize];
        out += replacement;
        copied = span.end as usize;
    }
    out += &text[copied..];
    out += "\nend";
    let (text, scripts) = if has_scripts { scripts::lower(&out, &prefix)? } else { (out, Vec::new()) };
    Ok(Rewritten { text, sites: pass.sites, sketches: pass.sketches, scripts })
}

#[derive(Default)]
struct Pass<'a> {
    text: &'a str,
    prefix: &'a str,
    first_site: usize,
    edits: Vec<(Span, String)>,
    sites: Vec<Site>,
    first_sketch: Option<usize>,
    sketches: Vec<Sketch>,
    assigned: Assigned,
    scripts: FoundScripts,
    /// How many of the enclosing functions take `self`.
    callbacks: usize,
    /// How many table constructors are open.
    tables: usize,
    /// For the table in `f { }`, where `f` ends: Luau refuses a call whose parenthesis begins a line.
    callee_ends: HashMap<u32, u32>,
}

/// Whether a local or an upvalue is one that was added here.
pub(crate) fn is_helper(name: &str) -> bool {
    name.starts_with("__g") && name.len() > 12
}

/// The name that its block is about to declare again, if this is the helper that says so to the debugger.
pub(crate) fn redeclared(helper: &str) -> Option<&str> {
    Some(helper.split_once(REDECLARED).filter(|_| is_helper(helper))?.1)
}

fn is_self(token: &TokenReference) -> bool {
    name_of(token.token()) == Some("self")
}

fn takes_self(body: &FunctionBody) -> bool {
    matches!(body.parameters().iter().next(), Some(Parameter::Name(name)) if is_self(name))
}

/// The arguments of a call such as `ai.wait(3)`.
fn positional_arguments(call: &FunctionCall) -> Option<&FunctionArgs> {
    let mut suffixes = call.suffixes();
    let (Prefix::Name(library), Suffix::Index(Index::Dot { name, .. }), Suffix::Call(Call::AnonymousCall(arguments))) =
        (call.prefix(), suffixes.next()?, suffixes.next()?)
    else {
        return None;
    };
    let (library, name) = (name_of(library.token())?, name_of(name.token())?);
    let is_positional = || constructors().any(|known| known == (name, Form::Arguments));
    (library == "ai" && suffixes.next().is_none() && is_positional()).then_some(arguments)
}

impl Pass<'_> {
    fn insert(&mut self, at: u32, text: impl Into<String>) {
        self.edits.push((at..at, text.into()));
    }

    /// The start of the call that reports this site.
    fn note(&mut self, site: Site) -> String {
        self.sites.push(site);
        format!("{}note({},", self.prefix, self.first_site + self.sites.len() - 1)
    }

    fn chain<'s>(&mut self, prefix: &Prefix, suffixes: impl Iterator<Item = &'s Suffix>) {
        let mut previous: Option<&Suffix> = None;
        for suffix in suffixes {
            match (suffix, self.callbacks) {
                (Suffix::Call(Call::AnonymousCall(arguments)), 0) => {
                    if let FunctionArgs::TableConstructor(table) = &**arguments {
                        let callee = previous.map_or_else(|| span_of(prefix).end, end_of_suffix);
                        self.callee_ends.insert(span_of(table.braces()).start, callee);
                    }
                }
                (Suffix::Call(Call::MethodCall(call)), 0) => {
                    self.callee_ends.insert(span_of(call.args()).start, span_of(call.name()).end);
                }
                _ => {}
            }
            previous = Some(suffix);
        }
    }

    /// The text that ends the call which offers this function, if it has a sketch.
    fn lister(&mut self, body: &FunctionBody) -> Option<String> {
        let number =
            self.first_sketch.filter(|_| self.callbacks == 0 && !self.scripts.has(body))? + self.sketches.len();
        let sketch = Sketch::of(body, self.text, &self.assigned.0)?;
        let names = sketch.outer_names.join(",");
        self.sketches.push(sketch);
        Some(format!(",function() return {{{number},{names}}} end)"))
    }
}

impl Visitor for Pass<'_> {
    fn visit_table_constructor(&mut self, table: &TableConstructor) {
        self.tables += 1;
        if self.callbacks > 0 || self.tables > DEEPEST_SITE {
            return;
        }
        let site = Site::of_table(table);
        let start = site.span.start;
        let (open, note) = (self.callee_ends.remove(&start).unwrap_or(start), self.note(site));
        self.insert(open, "(");
        self.insert(start, note);
    }

    fn visit_table_constructor_end(&mut self, table: &TableConstructor) {
        if self.callbacks == 0 && self.tables <= DEEPEST_SITE {
            self.insert(span_of(table.braces()).end, "))");
        }
        self.tables -= 1;
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.chain(call.prefix(), call.suffixes());
        let Some(arguments) = positional_arguments(call).filter(|_| self.callbacks == 0) else { return };
        let site = Site::of_call(call, arguments);
        let (start, note) = (site.span.start, self.note(site));
        self.insert(start, note);
    }

    fn visit_function_call_end(&mut self, call: &FunctionCall) {
        if self.callbacks == 0 && positional_arguments(call).is_some() {
            self.insert(span_of(call).end, ")");
        }
    }

    fn visit_var_expression(&mut self, variable: &VarExpression) {
        self.chain(variable.prefix(), variable.suffixes());
    }

    fn visit_anonymous_function(&mut self, function: &AnonymousFunction) {
        if let Some(lister) = self.lister(function.body()) {
            self.insert(span_of(function).start, format!("{}offer(", self.prefix));
            self.insert(span_of(function).end, lister);
        }
    }

    fn visit_local_function(&mut self, function: &LocalFunction) {
        if let Some(lister) = self.lister(function.body()) {
            let call = format!(" do {}offer({}{lister} end", self.prefix, function.name().token());
            self.insert(span_of(function).end, call);
        }
    }

    fn visit_function_declaration(&mut self, function: &FunctionDeclaration) {
        let (keyword, name) = (function.function_token(), function.name());
        let is_plain = name.method_name().is_none()
            && function.attributes().next().is_none()
            && keyword.start_position().map(|at| at.line()) == name.end_position().map(|at| at.line());
        if is_plain && let Some(lister) = self.lister(function.body()) {
            self.edits.push((span_of(keyword), "do".into()));
            self.insert(span_of(name).end, format!("={}offer(function", self.prefix));
            self.insert(span_of(function).end, lister + " end");
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        self.callbacks += usize::from(takes_self(body) || self.scripts.has(body));
    }

    fn visit_function_body_end(&mut self, body: &FunctionBody) {
        self.callbacks -= usize::from(takes_self(body) || self.scripts.has(body));
    }
}
