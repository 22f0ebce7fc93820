//! Turns a function that waits into one that returns at each wait, and can be called again to go on from there.
//!
//! ```text
//! function(self, shots)             function(self, pc, s1, s2, s3, ...) local shots = s1
//!   for i = 1, shots do               if pc <= 1 then if pc == 0 then s2 = 1 end for n = s2, shots do s2 = n
//!                                       if pc == 0 then s3 = n end local i = s3
//!     self:emit("fire", i)              if pc == 0 then self:emit("fire", i) end
//!     self:wait(0.1)                    if pc == 0 then return WAITS, 1, shots, s2, i, 0.1 elseif pc == 1 then pc = 0 end
//!   end                               end end
//! end                               end
//! ```
//!
//! The waits are numbered from 1. A call with `pc` set to one runs nothing but the declarations on the way to it, which
//! take their values from the slots `s1`, `s2` and so on. There `pc` becomes 0, and `...` holds the wait's results. So
//! locals stay Luau's own, and errors and the debugger see the lines and names as they were written.

mod expressions;
mod facts;
mod find;
mod loops;
mod output;
mod scope;
mod statements;

use std::collections::HashSet;

use full_moon::ast::{Call, Expression, FunctionArgs, FunctionBody, FunctionCall, Suffix};
use full_moon::visitors::{Visit, Visitor};
use gumption_core::runtime::brain::{LocalName, WaitKind};

use self::facts::{ScriptFacts, VARARGS, parameter_names, root_of};
pub(crate) use self::find::FoundScripts;
use self::output::{LineWriter, Snippet};
use self::scope::SlotScope;
use crate::load::rewrite::{Assigned, is_helper};
use crate::load::syntax::{Span, span_of};

/// A line, and what is wrong on it.
type LineMistake = (u32, String);

/// What lowering has learnt of one function.
pub(crate) struct LoweredScript {
    pub hash: u64,
    pub line: u32,
    /// How many named parameters follow the agent, and how many slots follow `pc`.
    pub parameters: usize,
    pub slots: usize,
    pub waits: Vec<LoweredWait>,
    /// The names that it uses, each with the fields that follow it.
    pub paths: Vec<Vec<String>>,
}

pub(crate) struct LoweredWait {
    pub kind: WaitKind,
    pub line: u32,
    pub locals: Vec<LocalName>,
    pub literal: Option<String>,
    /// Its first argument, if that is a name from outside the function, with any fields.
    pub target: Option<Vec<String>>,
}

/// Lowers the functions that [`FoundScripts`] has marked in a text. Each call of the helper `script` then gets an index into
/// the list, the new function, and another that has the outer names as its upvalues.
pub(crate) fn lower(text: &str, prefix: &str) -> Result<(String, Vec<LoweredScript>), LineMistake> {
    let line_starts: Vec<u32> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
    let mut pass =
        ScriptPass { text, prefix, line_starts: &line_starts, out: String::new(), copied: 0, lowered: Ok(Vec::new()) };
    pass.visit_ast(&gumption_check::parse(text)?);
    Ok((pass.out + &text[pass.copied as usize..], pass.lowered?))
}

struct ScriptPass<'a> {
    text: &'a str,
    prefix: &'a str,
    line_starts: &'a [u32],
    out: String,
    copied: u32,
    lowered: Result<Vec<LoweredScript>, LineMistake>,
}

impl Visitor for ScriptPass<'_> {
    fn visit_function_call(&mut self, call: &FunctionCall) {
        let Some("script") = root_of(call.prefix()).and_then(|name| name.strip_prefix(self.prefix)) else { return };
        let (Some(Suffix::Call(Call::AnonymousCall(given))), Ok(all)) = (call.suffixes().next(), &mut self.lowered)
        else {
            return;
        };
        let FunctionArgs::Parentheses { arguments, .. } = &**given else { return };
        let [Expression::String(hash), Expression::Function(function)] = arguments.iter().collect::<Vec<_>>()[..]
        else {
            return;
        };
        let (hash, body) = (span_of(hash), function.body());
        let mut lowering =
            ScriptWriter::new(body, LineWriter::new(self.text, self.line_starts, hash.start), self.prefix);
        let lowered = match hash.start < self.copied {
            true => Err(lowering
                .mistake(hash.start, "a running script cannot make another; move this one to the top of the file")),
            false => lowering.function(body, hash.clone()),
        };
        match lowered {
            Ok((text, lowered)) => {
                self.out += &self.text[self.copied as usize..hash.start as usize];
                self.out += &format!("{},{text}", all.len());
                self.copied = span_of(body.end_token()).end;
                all.push(lowered);
            }
            Err(mistake) => self.lowered = Err(mistake),
        }
    }
}

/// The work on one function.
struct ScriptWriter<'a> {
    prefix: &'a str,
    facts: ScriptFacts,
    assigned: HashSet<String>,
    out: LineWriter<'a>,
    scope: SlotScope,
    waits: Vec<LoweredWait>,
}

impl<'a> ScriptWriter<'a> {
    fn new(function: &FunctionBody, out: LineWriter<'a>, prefix: &'a str) -> Self {
        let mut assigned = Assigned::default();
        function.block().visit(&mut assigned);
        Self {
            prefix,
            facts: ScriptFacts::of(function),
            assigned: assigned.0,
            out,
            scope: SlotScope::default(),
            waits: Vec::new(),
        }
    }

    fn function(&mut self, function: &FunctionBody, hash: Span) -> Result<(String, LoweredScript), LineMistake> {
        if let Some((at, method)) = self.facts.nested_wait {
            let advice = "wait in the script itself, or make this function an `ai.script` and give it to `self:run`";
            let problem = "cannot wait inside another function, such as one for `pcall` or `table.sort`";
            return Err(self.mistake(at, &format!("`self:{method}` {problem}; {advice}")));
        }
        let (prefix, end) = (self.prefix, span_of(function.end_token()).start);
        let body = span_of(function.parameters_parentheses()).end..end;
        let names: Vec<&str> = parameter_names(function).skip(1).collect();
        let parameters = names.iter().filter(|name| **name != VARARGS).count();
        self.declare(&names[..parameters], None, body.clone())?;
        if names.len() > parameters {
            let slot = self.slot_name(parameters);
            self.when_running(Snippet::from(format!("{slot}={prefix}pack(...)")));
            self.scope.push(Some(VARARGS), body);
            let unpacked = (VARARGS.len() as u32, format!("{prefix}unpack({slot},1,{slot}.n)"));
            self.out.replacements.extend(self.facts.places_of(VARARGS).iter().map(|at| (*at, unpacked.clone())));
        }
        self.block(function.block(), end)?;
        self.out.go_to(end);

        let slots: String = (0..self.scope.most).map(|index| self.slot_name(index) + ",").collect();
        let paths: Vec<_> =
            std::mem::take(&mut self.facts.paths).into_iter().filter(|path| !is_helper(&path[0])).collect();
        let mut outer: Vec<&str> = paths.iter().map(|path| &*path[0]).collect();
        outer.dedup();
        let text = format!(
            "function({},{prefix}pc,{slots}...) {} end,function() return {{{}}} end",
            self.facts.agent,
            self.out.text,
            outer.join(",")
        );
        // Where the function stands can decide what `rewrite` adds to it, and so which values its waits keep.
        let of_tokens = self.out.source(hash.start + 1..hash.end - 1).parse().unwrap_or(0);
        let counts: Vec<u8> = self.waits.iter().map(|wait| wait.locals.len() as u8).collect();
        let (line, hash) = (self.out.line_of(hash.start), xxhash_rust::xxh3::xxh3_64_with_seed(&counts, of_tokens));
        Ok((
            text,
            LoweredScript {
                hash,
                line,
                parameters,
                slots: self.scope.most,
                waits: std::mem::take(&mut self.waits),
                paths,
            },
        ))
    }

    fn mistake(&self, at: u32, message: &str) -> LineMistake {
        (self.out.line_of(at), message.into())
    }

    fn has_wait(&self, span: Span) -> bool {
        self.facts.waits_in(span) > 0
    }

    /// The condition that the function is running, and not on its way back to a wait.
    fn is_running(&self) -> String {
        format!("{}pc==0", self.prefix)
    }

    /// The condition that it is running, or on its way to a wait in this span, which is the next to be lowered.
    fn may_enter(&self, span: Span) -> String {
        format!("{}pc<={}", self.prefix, self.waits.len() + self.facts.waits_in(span))
    }

    fn when_running(&mut self, statements: Snippet) {
        self.out.write(Snippet::from(format!("if {} then", self.is_running())) + statements + "end");
    }

    /// The condition for entering a branch with this span, which is the next to be lowered.
    fn branch_condition(&self, condition: Snippet, branch: Span) -> Snippet {
        Snippet::from(format!("(if {} then", self.is_running()))
            + condition.in_parentheses()
            + format!("else {})", self.may_enter(branch))
    }
}
