//! Finds a function's statements, and the names in them that it does not declare. The core parses their expressions.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::Arc;

use full_moon::ast::{
    Block, Call, Expression, FunctionBody, FunctionCall, If, Index, LastStmt, LocalAssignment, Parameter, Prefix, Stmt,
    Suffix, TableConstructor, Var,
};
use full_moon::visitors::{Visit, Visitor};
use gumption_core::base::value::Text;
use gumption_core::expr::{FunctionSyntax, StatementSyntax};

use crate::load::syntax::{end_of, name_of, span_of, span_of_value, start_of};

/// In a longer function, entering Luau is the smaller part of the cost.
const LONGEST_TEXT: usize = 8 << 10;
const MOST_STATEMENTS: usize = 100;
const MOST_OUTER_NAMES: usize = 32;

pub(crate) struct Sketch {
    pub(super) syntax: Arc<FunctionSyntax>,
    /// The names from outside that it uses, and that nothing assigns to.
    pub outer_names: Vec<String>,
    /// Each use of one, such as `RATES.walk`, with the index of the name.
    pub(super) outer_paths: BTreeSet<(usize, Vec<String>)>,
}

impl Sketch {
    /// `assigned` has the names that `text`, the function's file, assigns to. Gives `None` if it is plainly not simple.
    pub fn of(function: &FunctionBody, text: &str, assigned: &HashSet<String>) -> Option<Self> {
        let span = span_of(function);
        let text = text.get(span.start as usize..span.end as usize).filter(|text| text.len() <= LONGEST_TEXT)?;
        let parameters: Vec<Text> = function.parameters().iter().map_while(parameter_name).map(Text::from).collect();
        let mut reader = SketchReader { start: span.start, locals: parameters.clone(), ..SketchReader::default() };
        let body = reader.block(function.block());
        let is_plain =
            |one: &&StatementSyntax| matches!(one, StatementSyntax::Local(_) | StatementSyntax::Assignment(_));
        let gives_up = matches!(body.iter().find(|one| !is_plain(one)), Some(StatementSyntax::Other));
        let (mut outer_names, mut outer_paths) = (Vec::new(), BTreeSet::new());
        for path in reader.outer_paths.into_iter().filter(|path| !assigned.contains(&path[0])) {
            // The paths are sorted, so those of one name come together.
            if outer_names.last() != path.first() {
                outer_names.push(path[0].clone());
            }
            outer_paths.insert((outer_names.len() - 1, path));
        }
        let syntax = Arc::new(FunctionSyntax { text: text.into(), parameters, body });
        (!gives_up && outer_names.len() <= MOST_OUTER_NAMES).then_some(Self { syntax, outer_names, outer_paths })
    }

    /// Roughly the bytes that it keeps.
    pub fn size(&self) -> usize {
        size_of::<Self>() + 8 * self.syntax.text.len()
    }
}

#[derive(Default)]
struct SketchReader {
    /// Where the function begins in its file.
    start: u32,
    locals: Vec<Text>,
    statements: usize,
    outer_paths: BTreeSet<Vec<String>>,
    /// The expression that is being read makes a table or a function, or calls a method.
    is_complex: bool,
}

fn parameter_name(parameter: &Parameter) -> Option<&str> {
    if let Parameter::Name(name) = parameter { name_of(name) } else { None }
}

fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

/// Wherever a method gives `None`, the statement is one that only Luau can run.
impl SketchReader {
    fn block(&mut self, block: &Block) -> Vec<StatementSyntax> {
        let (in_scope, mut read) = (self.locals.len(), Vec::new());
        if self.statements_of(block, &mut read).is_none() {
            read.push(StatementSyntax::Other);
        }
        self.locals.truncate(in_scope);
        read
    }

    fn statements_of(&mut self, block: &Block, read: &mut Vec<StatementSyntax>) -> Option<()> {
        for statement in block.stmts() {
            read.push(self.statement(statement)?);
        }
        let Some(last) = block.last_stmt() else { return Some(()) };
        let LastStmt::Return(last) = last else { return None };
        let result = if last.returns().is_empty() { None } else { Some(self.expression(only(last.returns())?)?) };
        read.push(StatementSyntax::Return(result));
        Some(())
    }

    fn count(&mut self) -> Option<()> {
        self.statements += 1;
        (self.statements <= MOST_STATEMENTS).then_some(())
    }

    fn statement(&mut self, statement: &Stmt) -> Option<StatementSyntax> {
        self.count()?;
        match statement {
            Stmt::LocalAssignment(declaration) => self.declaration(declaration),
            Stmt::Assignment(both) => self.assignment(only(both.variables())?, only(both.expressions())?),
            Stmt::CompoundAssignment(both) => self.assignment(both.lhs(), both.rhs()),
            Stmt::If(choice) => self.choice(choice),
            Stmt::Do(inner) => Some(StatementSyntax::Do(self.block(inner.block()))),
            _ => None,
        }
    }

    fn declaration(&mut self, declaration: &LocalAssignment) -> Option<StatementSyntax> {
        let (mut values, mut declared) = (declaration.expressions().iter(), Vec::new());
        for name in declaration.names() {
            let value = values.next().map_or(Some(None), |value| self.expression(value).map(Some))?;
            declared.push((Text::from(name_of(name)?), value));
        }
        self.locals.extend(declared.iter().map(|(name, _)| name.clone()));
        values.next().is_none().then_some(StatementSyntax::Local(declared))
    }

    fn assignment(&mut self, target: &Var, value: &Expression) -> Option<StatementSyntax> {
        self.expression(value)?;
        Some(StatementSyntax::Assignment(self.within(start_of(target)..end_of(value))))
    }

    /// Each `elseif` becomes an `if` in the `else` before it.
    fn choice(&mut self, choice: &If) -> Option<StatementSyntax> {
        let others = choice.else_if().into_iter().flatten().map(|arm| (arm.binding(), arm.condition(), arm.block()));
        let mut otherwise = choice.else_block().map_or(Vec::new(), |block| self.block(block));
        for (binding, condition, block) in others.rev().chain([(choice.binding(), choice.condition(), choice.block())])
        {
            let condition = self.count().filter(|()| binding.is_none()).and_then(|()| self.expression(condition));
            let arm = condition.map(|condition| StatementSyntax::If(condition, [self.block(block), otherwise]));
            otherwise = vec![arm.unwrap_or(StatementSyntax::Other)];
        }
        otherwise.pop()
    }

    fn expression(&mut self, expression: &Expression) -> Option<Range<usize>> {
        self.is_complex = false;
        expression.visit(self);
        (!self.is_complex).then(|| self.within(span_of_value(expression)))
    }

    fn within(&self, span: Range<u32>) -> Range<usize> {
        span.start.saturating_sub(self.start) as usize..span.end.saturating_sub(self.start) as usize
    }

    fn note<'a>(&mut self, root: Option<&'a str>, suffixes: impl Iterator<Item = &'a Suffix>) {
        let Some(root) = root.filter(|root| !self.is_complex && !self.locals.iter().any(|local| **local == **root))
        else {
            return;
        };
        let fields = suffixes.map_while(|suffix| match suffix {
            Suffix::Index(Index::Dot { name, .. }) => name_of(name),
            _ => None,
        });
        self.outer_paths.insert([root].into_iter().chain(fields).map(String::from).collect());
    }
}

fn root_of(prefix: &Prefix) -> Option<&str> {
    if let Prefix::Name(name) = prefix { name_of(name) } else { None }
}

impl Visitor for SketchReader {
    fn visit_var(&mut self, variable: &Var) {
        match variable {
            Var::Name(name) => self.note(name_of(name), std::iter::empty()),
            Var::Expression(chain) => self.note(root_of(chain.prefix()), chain.suffixes()),
            _ => {}
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.note(root_of(call.prefix()), call.suffixes());
    }

    fn visit_call(&mut self, call: &Call) {
        self.is_complex |= matches!(call, Call::MethodCall(_));
    }

    fn visit_table_constructor(&mut self, _: &TableConstructor) {
        self.is_complex = true;
    }

    fn visit_function_body(&mut self, _: &FunctionBody) {
        self.is_complex = true;
    }
}
