//! Adds to writes what keeps all state in memory.
//!
//! - A table that is about to be written may be a constant in memory, which is copied first: see `bind::tables::constants`.
//! - A function may assign to a local of another only while that one's call lasts: see [`check_assignment`].

use full_moon::ast::{
    Assignment, Block, Call, CompoundAssignment, Expression, FunctionArgs, FunctionBody, FunctionCall, FunctionName,
    GenericFor, Index, LastStmt, LocalAssignment, LocalFunction, NumericFor, Parameter, Prefix, Repeat, Stmt, Suffix,
    Var,
};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use gumption_core::base::error::Error;
use rustc_hash::FxHashMap;

use super::REDECLARED;
use crate::load::syntax::{end_of_suffix, name_of, span_of, start_of};
use crate::vm::{Lua, Returns, Role};

/// What rewritten code calls where a local is declared that another function assigns to.
pub(crate) fn note_declaration(lua: Lua<'_>) -> Returns {
    lua.give(lua.role() as u32)
}

/// What it calls before that assignment, with the local's name and what [`note_declaration`] gave.
///
/// What a function makes is frozen or gone when its call ends, so a local of the same kind of code is of this call.
pub(crate) fn check_assignment(lua: Lua<'_>) -> Returns {
    let is_declared_by = |role: Role| lua.number_at(2) == Some((role as u32).into());
    if matches!(lua.role(), Role::Load | Role::Test) || is_declared_by(Role::Test) || is_declared_by(lua.role()) {
        return Ok(0);
    }
    let name = lua.display(1);
    Err(Error::invalid(format!(
        "cannot assign to `{name}` after its file has loaded, since saves would lose it; keep it in `memory` or `world`"
    )))
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Anything,
    /// A table made on the spot, which is no constant.
    NewTable,
    /// A function such as `table.insert`.
    Writer,
}

struct Local {
    /// How many functions it is inside.
    level: usize,
    /// Where a statement can go that is in scope wherever it is.
    at: u32,
    holds: Holds,
    is_noted: bool,
}

#[derive(Default)]
pub(super) struct Writes<'a> {
    prefix: &'a str,
    is_debuggable: bool,
    /// Whole statements to insert, and then parts of expressions.
    statements: Vec<(u32, String)>,
    parts: Vec<(u32, String)>,
    locals: Vec<Local>,
    /// For each name, the locals that have it and are in scope.
    visible: FxHashMap<String, Vec<usize>>,
    /// The names that each open block has declared.
    blocks: Vec<Vec<String>>,
    /// By a block's address: the parameters or loop variables that it begins with, and whether `until` follows it.
    heads: FxHashMap<*const Block, (Vec<String>, bool)>,
    is_method: bool,
    level: usize,
    /// Where each open statement begins, if another can go there.
    starts: Vec<Option<u32>>,
}

fn word(token: &TokenReference) -> &str {
    name_of(token.token()).unwrap_or_default()
}

impl<'a> Writes<'a> {
    pub fn new(prefix: &'a str, is_debuggable: bool) -> Self {
        Self { prefix, is_debuggable, ..Self::default() }
    }

    pub fn insertions(self) -> impl Iterator<Item = (u32, String)> {
        self.statements.into_iter().chain(self.parts)
    }

    fn declare(&mut self, name: &str, at: u32, holds: Holds) {
        if self.is_debuggable && at > 0 && self.blocks.last().is_some_and(|block| block.iter().any(|own| own == name)) {
            self.statements.push((at, format!(" local {}{REDECLARED}{name};", self.prefix)));
        }
        self.visible.entry(name.into()).or_default().push(self.locals.len());
        self.locals.push(Local { level: self.level, at, holds, is_noted: false });
        self.blocks.last_mut().into_iter().for_each(|block| block.push(name.into()));
    }

    fn close_block(&mut self) {
        for name in self.blocks.pop().unwrap_or_default() {
            self.visible.get_mut(&name).and_then(Vec::pop);
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.visible.get(name)?.last().copied()
    }

    fn before_statement(&mut self, text: String) {
        self.statements.extend(self.starts.last().copied().flatten().map(|start| (start, text)));
    }

    fn assign(&mut self, target: &Var) {
        match target {
            Var::Name(name) => self.assign_name(word(name)),
            Var::Expression(chain) => {
                let suffixes: Vec<&Suffix> = chain.suffixes().collect();
                self.write(chain.prefix(), &suffixes[..suffixes.len().saturating_sub(1)]);
            }
            _ => {}
        }
    }

    fn assign_name(&mut self, name: &str) {
        let (prefix, Some(number)) = (self.prefix, self.find(name)) else { return };
        let local = &mut self.locals[number];
        local.holds = Holds::Anything;
        if local.level == self.level {
            return;
        }
        // A file's own locals are declared while it loads.
        let declared_by = if local.level == 0 { "nil".into() } else { format!("{prefix}by{number}") };
        if local.level > 0 && !std::mem::replace(&mut local.is_noted, true) {
            self.statements.push((local.at, format!(" local {declared_by}={prefix}declare();")));
        }
        self.before_statement(format!(" {prefix}assign('{name}',{declared_by});"));
    }

    /// The table at the end of this chain is about to be written, and so are those that hold it.
    fn write(&mut self, root: &Prefix, suffixes: &[&Suffix]) {
        let Prefix::Name(root) = root else { return };
        let indices = suffixes.iter().rev().take_while(|suffix| matches!(suffix, Suffix::Index(_)));
        // What a file's own locals hold is never from memory.
        if self.find(word(root)).is_some_and(|local| self.locals[local].level > 0) {
            for suffix in indices.clone() {
                self.parts.extend([
                    (span_of(root).start, format!(" {}own(", self.prefix)),
                    (end_of_suffix(suffix), ")".into()),
                ]);
            }
        }
        if indices.count() == suffixes.len() {
            self.write_local(word(root));
        }
    }

    fn write_local(&mut self, name: &str) {
        let (prefix, start) = (self.prefix, self.starts.last().copied().flatten().unwrap_or(0));
        let is_own = |local: &Local| local.level == self.level && local.at <= start && local.holds == Holds::Anything;
        if self.level > 0 && self.find(name).is_some_and(|local| is_own(&self.locals[local])) {
            self.before_statement(format!(" if {prefix}lent[1] then {name}={prefix}copy({name},true) end "));
        }
    }

    /// Which argument the function writes, if it is one of Luau's that write a table.
    fn written_argument(&self, name: &str, field: Option<&Suffix>) -> Option<usize> {
        match (name, field, self.find(name)) {
            (_, None, Some(local)) => (self.locals[local].holds == Holds::Writer).then_some(0),
            ("rawset" | "setmetatable", None, None) => Some(0),
            ("table", Some(Suffix::Index(Index::Dot { name, .. })), None) => match word(name) {
                "insert" | "remove" | "sort" | "clear" => Some(0),
                "move" => Some(4),
                _ => None,
            },
            _ => None,
        }
    }

    fn holds(&self, value: Option<&Expression>) -> Holds {
        match value {
            Some(Expression::TableConstructor(_)) => Holds::NewTable,
            Some(Expression::Var(Var::Expression(chain))) => {
                match (chain.prefix(), &chain.suffixes().collect::<Vec<_>>()[..]) {
                    (Prefix::Name(name), [field]) if self.written_argument(word(name), Some(field)) == Some(0) => {
                        Holds::Writer
                    }
                    _ => Holds::Anything,
                }
            }
            _ => Holds::Anything,
        }
    }

    fn head<'t>(&mut self, block: &Block, names: impl IntoIterator<Item = &'t str>, has_until: bool) {
        self.heads.insert(block, (names.into_iter().map(String::from).collect(), has_until));
    }
}

impl Visitor for Writes<'_> {
    fn visit_block(&mut self, block: &Block) {
        self.blocks.push(Vec::new());
        let first = block.stmts().next().map_or_else(|| block.last_stmt().map_or(0, start_of), start_of);
        for name in self.heads.get_mut(&(block as *const _)).map(|head| std::mem::take(&mut head.0)).unwrap_or_default()
        {
            self.declare(&name, first, Holds::Anything);
        }
    }

    fn visit_block_end(&mut self, block: &Block) {
        if !self.heads.remove(&(block as *const _)).is_some_and(|(_, has_until)| has_until) {
            self.close_block();
        }
    }

    fn visit_repeat(&mut self, repeat: &Repeat) {
        self.head(repeat.block(), [], true);
    }

    fn visit_repeat_end(&mut self, _: &Repeat) {
        self.close_block();
    }

    fn visit_numeric_for(&mut self, numeric: &NumericFor) {
        self.head(numeric.block(), [word(numeric.index_variable())], false);
    }

    fn visit_generic_for(&mut self, generic: &GenericFor) {
        self.head(generic.block(), generic.names().iter().map(word), false);
    }

    fn visit_function_name(&mut self, name: &FunctionName) {
        self.is_method = name.method_name().is_some();
        if let (false, [only]) = (self.is_method, &name.names().iter().collect::<Vec<_>>()[..]) {
            self.assign_name(word(only));
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let named = body
            .parameters()
            .iter()
            .filter_map(|one| if let Parameter::Name(name) = one { Some(word(name)) } else { None });
        let receiver = std::mem::take(&mut self.is_method).then_some("self");
        self.head(body.block(), receiver.into_iter().chain(named), false);
        self.level += 1;
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.level -= 1;
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        // The start of a call such as `ai.wait(3)` is taken by the call that reports its site.
        let is_ai = |call: &FunctionCall| matches!(call.prefix(), Prefix::Name(name) if word(name) == "ai");
        self.starts.push((!matches!(statement, Stmt::FunctionCall(call) if is_ai(call))).then(|| start_of(statement)));
    }

    fn visit_stmt_end(&mut self, _: &Stmt) {
        self.starts.pop();
    }

    fn visit_last_stmt(&mut self, statement: &LastStmt) {
        self.starts.push(Some(start_of(statement)));
    }

    fn visit_last_stmt_end(&mut self, _: &LastStmt) {
        self.starts.pop();
    }

    fn visit_local_assignment_end(&mut self, local: &LocalAssignment) {
        let mut values = local.expressions().iter();
        let declared: Vec<_> = local.names().iter().map(|name| (word(name), self.holds(values.next()))).collect();
        declared.into_iter().for_each(|(name, holds)| self.declare(name, start_of(local), holds));
    }

    fn visit_local_function(&mut self, function: &LocalFunction) {
        self.declare(word(function.name()), start_of(function), Holds::Anything);
    }

    fn visit_assignment(&mut self, assignment: &Assignment) {
        assignment.variables().iter().for_each(|target| self.assign(target));
    }

    fn visit_compound_assignment(&mut self, assignment: &CompoundAssignment) {
        self.assign(assignment.lhs());
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        let (Prefix::Name(name), mut suffixes) = (call.prefix(), call.suffixes().peekable()) else { return };
        let field = suffixes.next_if(|suffix| matches!(suffix, Suffix::Index(_)));
        let (Some(written), Some(Suffix::Call(Call::AnonymousCall(given)))) =
            (self.written_argument(word(name), field), suffixes.next())
        else {
            return;
        };
        let FunctionArgs::Parentheses { arguments, .. } = &**given else { return };
        match arguments.iter().nth(written).or(arguments.iter().next()) {
            Some(Expression::Var(Var::Name(name))) => self.write_local(word(name)),
            Some(Expression::Var(Var::Expression(chain))) => {
                self.write(chain.prefix(), &chain.suffixes().collect::<Vec<_>>())
            }
            _ => {}
        }
    }
}
