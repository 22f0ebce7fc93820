//! Lowers a script's simple function to statements over expressions.
//!
//! The script's language finds the statements and the values of the outer names. Their expressions go through the same
//! parser and checks as those in quotes. Whatever that refuses becomes [`Statement::GiveUp`], which leaves the call to
//! the script, so refusing is always right.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::parse::{Parser, Scope};
use super::{Expr, Op};
use crate::base::memory::Column;
use crate::base::value::{Agent, Text, Type, Value};

/// A function as it is written. Its ranges are bytes of `text`.
pub struct FunctionSyntax {
    pub text: Text,
    pub parameters: Vec<Text>,
    pub body: Vec<StatementSyntax>,
}

pub enum StatementSyntax {
    /// Each name, and its value unless that is left out.
    Local(Vec<(Text, Option<Range<usize>>)>),
    /// The whole of `a = b` or `a += b`.
    Assignment(Range<usize>),
    If(Range<usize>, [Vec<StatementSyntax>; 2]),
    Do(Vec<StatementSyntax>),
    Return(Option<Range<usize>>),
    Other,
}

/// A function's syntax, and what the names from outside it stand for, such as `LIMIT`, `RATES.walk` and `math.floor`.
pub struct FunctionSource {
    pub syntax: Arc<FunctionSyntax>,
    pub outer: BTreeMap<String, OuterValue>,
}

pub enum OuterValue {
    Constant(Value),
    /// A function of expressions, by its name there.
    Function(String),
    /// `ai.RUNNING`
    Running,
}

impl PartialEq for OuterValue {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            // As text, NaN equals itself and 0 differs from -0.
            (Self::Constant(a), Self::Constant(b)) => a.to_string() == b.to_string(),
            (Self::Function(a), Self::Function(b)) => a == b,
            (a, b) => matches!((a, b), (Self::Running, Self::Running)),
        }
    }
}

/// Stands for `ai.RUNNING`, as a handle that no agent gets. Its expression has the type of a table, so that the checks
/// take it as true and keep it out of keys. Nothing else in a lowered function has that type.
pub(crate) const RUNNING: Agent = Agent::new(u32::MAX - 1, u32::MAX);

pub(crate) struct Lowered {
    pub text: Text,
    pub body: Vec<Statement>,
    /// Whether it reads the parameter after `self`, which is number local 0.
    pub reads_seconds: bool,
}

pub(crate) enum Statement {
    SetLocal(usize, Expr),
    SetNumberLocal(usize, Expr),
    Set(Column, Expr),
    If(Expr, [Vec<Statement>; 2]),
    Return(Expr),
    GiveUp,
}

impl Lowered {
    /// How many locals hold numbers at most. Other locals are counted apart.
    pub const NUMBER_LOCALS: usize = 16;

    /// Gives `None` if every call would be given up.
    pub fn new(source: &FunctionSource, scope: &mut dyn Scope) -> Option<Self> {
        let FunctionSyntax { text, parameters, body } = &*source.syntax;
        let given = [Expr::new(Op::Me, Type::Agent), Expr::new(Op::Local(0), Type::Number)];
        let given = given.into_iter().chain(std::iter::repeat(Expr::constant(())));
        let names = FunctionNames { locals: parameters.iter().cloned().zip(given).collect(), outer: &source.outer };
        let mut lowering = Lowering { text, scope, names, counts: [0, 1], reads_seconds: false };
        let mut body = lowering.block(body);
        body.push(Statement::Return(Expr::constant(())));
        (!always_gives_up(&body)?).then(|| Self { text: text.clone(), body, reads_seconds: lowering.reads_seconds })
    }
}

/// Gives `None` if the statements may run to their end, and none can return.
fn always_gives_up(statements: &[Statement]) -> Option<bool> {
    statements.iter().find_map(|statement| match statement {
        Statement::Return(_) => Some(false),
        Statement::GiveUp => Some(true),
        Statement::If(_, [then, otherwise]) => match [always_gives_up(then), always_gives_up(otherwise)] {
            [Some(true), Some(true)] => Some(true),
            arms => arms.contains(&Some(false)).then_some(false),
        },
        _ => None,
    })
}

/// What the names in a function stand for.
pub(super) struct FunctionNames<'a> {
    /// The parameters and locals in scope, innermost last.
    locals: Vec<(Text, Expr)>,
    pub outer: &'a BTreeMap<String, OuterValue>,
}

impl FunctionNames<'_> {
    pub fn local(&self, name: &str) -> Option<Expr> {
        self.locals.iter().rfind(|(known, _)| **known == *name).map(|(_, local)| local.clone())
    }
}

struct Lowering<'a> {
    text: &'a str,
    scope: &'a mut dyn Scope,
    names: FunctionNames<'a>,
    /// How many other locals, and how many number locals, have been declared.
    counts: [usize; 2],
    reads_seconds: bool,
}

impl Lowering<'_> {
    fn block(&mut self, block: &[StatementSyntax]) -> Vec<Statement> {
        let (in_scope, mut lowered) = (self.names.locals.len(), Vec::new());
        if block.iter().try_for_each(|statement| self.statement(statement, &mut lowered)).is_none() {
            lowered.push(Statement::GiveUp);
        }
        self.names.locals.truncate(in_scope);
        lowered
    }

    fn statement(&mut self, statement: &StatementSyntax, lowered: &mut Vec<Statement>) -> Option<()> {
        match statement {
            StatementSyntax::Local(declared) => {
                let mut locals = Vec::new();
                for (name, value) in declared {
                    let value = self.expression(value.as_ref())?;
                    let count = &mut self.counts[usize::from(value.ty == Some(Type::Number))];
                    let local = Expr::new(Op::Local(*count), value.ty);
                    *count += 1;
                    lowered.push(assign(&local, value).filter(|_| self.counts[1] <= Lowered::NUMBER_LOCALS)?);
                    locals.push((name.clone(), local));
                }
                self.names.locals.extend(locals);
            }
            StatementSyntax::Assignment(span) => {
                let (target, value) = self.parser(span)?.all(Parser::assignment)?;
                lowered.push(assign(&target, self.noted(value)?)?);
            }
            StatementSyntax::If(condition, arms) => {
                let condition = self.expression(Some(condition))?;
                lowered.push(Statement::If(condition, arms.each_ref().map(|arm| self.block(arm))));
            }
            StatementSyntax::Do(block) => lowered.extend(self.block(block)),
            StatementSyntax::Return(result) => lowered.push(Statement::Return(self.expression(result.as_ref())?)),
            StatementSyntax::Other => return None,
        }
        Some(())
    }

    fn parser(&mut self, span: &Range<usize>) -> Option<Parser<'_>> {
        Parser::new(self.text.get(..span.end)?, span.start, self.scope, Some(&self.names)).ok()
    }

    /// Nil if it is left out.
    fn expression(&mut self, span: Option<&Range<usize>>) -> Option<Expr> {
        let Some(span) = span else { return Some(Expr::constant(())) };
        let expr = self.parser(span)?.all(|parser| parser.expression(0))?;
        self.noted(expr)
    }

    /// A draw could not be undone.
    fn noted(&mut self, expr: Expr) -> Option<Expr> {
        self.reads_seconds |= expr.contains(&|part| matches!((&part.op, part.ty), (Op::Local(0), Some(Type::Number))));
        (!expr.draws_random()).then_some(expr)
    }
}

/// A local keeps the type of its first value. A write to `world` would be seen by others before it could be undone.
fn assign(target: &Expr, value: Expr) -> Option<Statement> {
    match target.op {
        Op::Own(column) => Some(Statement::Set(column, value)),
        _ if target.ty.is_some() && target.ty != value.ty => None,
        Op::Local(index) if target.ty == Some(Type::Number) => Some(Statement::SetNumberLocal(index, value)),
        Op::Local(index) => Some(Statement::SetLocal(index, value)),
        _ => None,
    }
}
