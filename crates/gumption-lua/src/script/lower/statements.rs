//! Lowers blocks and the statements that are no loops.

use full_moon::ast::punctuated::Punctuated;
use full_moon::ast::{Block, CompoundAssignment, Expression, FunctionBody, If, LastStmt, Stmt, Var};
use full_moon::tokenizer::TokenReference;

use super::output::Snippet;
use super::{LineMistake, ScriptWriter};
use crate::load::rewrite::redeclared;
use crate::load::syntax::{Span, name_of, span_of, span_of_value, start_of};

/// A statement, with all the text up to the next.
pub(super) struct SpannedStatement<'t> {
    pub syntax: Result<&'t Stmt, &'t LastStmt>,
    pub span: Span,
}

/// `end` is where the word that closes the block begins.
pub(super) fn statements_of(block: &Block, end: u32) -> Vec<SpannedStatement<'_>> {
    let all: Vec<_> = block.stmts().map(Ok).chain(block.last_stmt().map(Err)).collect();
    let starts: Vec<u32> = all.iter().map(|one| one.map_or_else(start_of, start_of)).chain([end]).collect();
    all.into_iter()
        .zip(starts.windows(2))
        .map(|(syntax, ends)| SpannedStatement { syntax, span: ends[0]..ends[1] })
        .collect()
}

pub(super) fn words<'t>(names: impl IntoIterator<Item = &'t TokenReference>) -> Vec<&'t str> {
    names.into_iter().filter_map(|name| name_of(name)).collect()
}

impl ScriptWriter<'_> {
    /// The block must be entered only while running, or on the way to one of its waits.
    pub(super) fn block(&mut self, block: &Block, end: u32) -> Result<(), LineMistake> {
        let mark = self.scope.mark();
        self.statements(&statements_of(block, end), end)?;
        self.scope.go_back(mark);
        Ok(())
    }

    /// `end` is where their locals go out of scope.
    pub(super) fn statements(&mut self, mut rest: &[SpannedStatement<'_>], end: u32) -> Result<(), LineMistake> {
        while let (Some(first), Some(last)) = (rest.first(), rest.last()) {
            self.out.go_to(first.span.start);
            if !self.has_wait(first.span.start..end) {
                self.out.write(first.span.start..last.span.end);
                break;
            }
            let is_plain = |one: &&SpannedStatement<'_>| {
                use Stmt::{ConstAssignment, ConstFunction, LocalAssignment, LocalFunction};
                !matches!(one.syntax, Ok(LocalAssignment(_) | LocalFunction(_) | ConstAssignment(_) | ConstFunction(_)))
                    && !self.has_wait(one.span.clone())
            };
            let plain = rest.iter().take_while(is_plain).count();
            match plain.checked_sub(1) {
                Some(last) => self.when_running((first.span.start..rest[last].span.end).into()),
                None => self.statement(first, first.span.end..end)?,
            }
            rest = &rest[plain.max(1)..];
        }
        Ok(())
    }

    /// `after` is the rest of its block.
    fn statement(&mut self, statement: &SpannedStatement<'_>, after: Span) -> Result<(), LineMistake> {
        let (mark, span) = (self.scope.mark(), statement.span.clone());
        match statement.syntax {
            Ok(Stmt::LocalAssignment(local)) => return self.locals(local.names(), local.expressions(), span, after),
            Ok(Stmt::ConstAssignment(local)) => return self.locals(local.names(), local.expressions(), span, after),
            Ok(Stmt::LocalFunction(local)) => return self.local_function(local.name(), local.body(), span, after.end),
            Ok(Stmt::ConstFunction(local)) => return self.local_function(local.name(), local.body(), span, after.end),
            Ok(Stmt::Assignment(both)) => {
                let targets =
                    both.variables().iter().map(|target| self.target(target)).collect::<Result<Vec<_>, _>>()?;
                let values = self.list(both.expressions())?;
                self.when_running(Snippet::list(targets) + "=" + values);
            }
            Ok(Stmt::CompoundAssignment(both)) => self.compound_assignment(both)?,
            Ok(Stmt::FunctionCall(call)) => {
                let suffixes: Vec<_> = call.suffixes().collect();
                let rest = self.chain(call.prefix(), &suffixes)?;
                if !self.is_wait(call.prefix(), &suffixes) {
                    self.when_running(rest);
                }
            }
            Ok(Stmt::If(choice)) => self.choice(choice)?,
            Ok(syntax) => {
                self.out.write(format!("if {} then", self.may_enter(span.clone())));
                match syntax {
                    Stmt::Do(inner) => self.block(inner.block(), start_of(inner.end_token()))?,
                    Stmt::While(repeated) => self.while_loop(repeated)?,
                    Stmt::Repeat(repeated) => self.repeat_loop(repeated)?,
                    Stmt::NumericFor(repeated) => self.numeric_for(repeated)?,
                    Stmt::GenericFor(repeated) => self.generic_for(repeated)?,
                    _ => return Err(self.unsupported(span.start)),
                }
                self.out.write("end");
            }
            Err(LastStmt::Return(results)) => {
                let results = self.list(results.returns())?;
                self.when_running(Snippet::from("return") + results);
            }
            Err(_) => return Err(self.unsupported(span.start)),
        }
        self.scope.go_back(mark);
        Ok(())
    }

    pub(super) fn unsupported(&self, at: u32) -> LineMistake {
        self.mistake(
            at,
            "a script cannot wait in this construct; wait on a line of its own, and keep the result in a local",
        )
    }

    fn locals(
        &mut self,
        names: &Punctuated<TokenReference>,
        values: &Punctuated<Expression>,
        span: Span,
        after: Span,
    ) -> Result<(), LineMistake> {
        let (mark, names) = (self.scope.mark(), words(names));
        // It takes no slot, since a save must also fit the code without a debugger.
        if names.iter().any(|name| redeclared(name).is_some()) {
            self.out.write(span);
            return Ok(());
        }
        if let ([name], [Expression::Function(_)]) = (&names[..], &values.iter().collect::<Vec<_>>()[..])
            && !self.assigned.contains(*name)
        {
            return self.remade_function(name, span, after);
        }
        let values = if values.is_empty() { "nil".into() } else { self.list(values)? };
        self.scope.go_back(mark);
        self.declare(&names, Some(values), after)
    }

    fn local_function(
        &mut self,
        name: &TokenReference,
        body: &FunctionBody,
        span: Span,
        end: u32,
    ) -> Result<(), LineMistake> {
        let (name, scope) = (name_of(name).unwrap_or_default(), span.start..end);
        if !self.assigned.contains(name) {
            return self.remade_function(name, span, scope);
        }
        self.declare(&[name], Some("nil".into()), scope)?;
        self.when_running(Snippet::from(format!("{name}=function")) + (start_of(body)..span_of(body.end_token()).end));
        Ok(())
    }

    /// A function cannot be kept, but its declaration can run again on the way back to a wait.
    fn remade_function(&mut self, name: &str, statement: Span, scope: Span) -> Result<(), LineMistake> {
        let slot = self.introduce(name, scope)?;
        self.scope.set_skipped(slot, true);
        self.out.write(statement);
        Ok(())
    }

    fn target(&mut self, target: &Var) -> Result<Snippet, LineMistake> {
        match target {
            Var::Expression(chain) => self.place(chain.prefix(), &chain.suffixes().collect::<Vec<_>>()),
            _ => Ok(span_of(target).into()),
        }
    }

    /// As in Luau, a field is read before the right side is evaluated, and a local after.
    fn compound_assignment(&mut self, both: &CompoundAssignment) -> Result<(), LineMistake> {
        let (target, operator) = (self.target(both.lhs())?, span_of(both.compound_operator()));
        let old = match both.lhs() {
            Var::Name(name) => {
                self.scope.read_later(name_of(name).unwrap_or_default());
                target.clone()
            }
            _ => self.hoist(target.clone()),
        };
        let value = self.expression(both.rhs())?.in_parentheses();
        self.when_running(target + "=" + old + self.out.source(operator.start..operator.end - 1) + value);
        Ok(())
    }

    fn choice(&mut self, choice: &If) -> Result<(), LineMistake> {
        let others = choice.else_if().into_iter().flatten();
        let others = others.map(|arm| (arm.else_if_token(), arm.binding(), arm.condition(), arm.block()));
        let arms: Vec<_> = [(choice.if_token(), choice.binding(), choice.condition(), choice.block())]
            .into_iter()
            .chain(others)
            .collect();
        let end = start_of(choice.end_token());
        let ends = arms.iter().skip(1).map(|arm| start_of(arm.0)).chain([choice.else_token().map_or(end, start_of)]);
        let mut open = 0;
        for (&(keyword, binding, condition, block), arm_end) in arms.iter().zip(ends) {
            if binding.is_some() {
                return Err(self.unsupported(start_of(keyword)));
            }
            self.out.go_to(start_of(keyword));
            let is_nested = open > 0 && self.has_wait(span_of_value(condition));
            if is_nested {
                self.out.write("else");
            }
            let word = if open == 0 || is_nested { "if" } else { "elseif" };
            open += usize::from(word == "if");
            let (mark, holds) = (self.scope.mark(), self.expression(condition)?);
            self.scope.go_back(mark);
            self.out.write(
                Snippet::from(word) + self.branch_condition(holds, span_of_value(condition).end..arm_end) + "then",
            );
            self.block(block, arm_end)?;
        }
        if let (Some(keyword), Some(block)) = (choice.else_token(), choice.else_block()) {
            self.out.write(format!("elseif {} then", self.may_enter(start_of(keyword)..end)));
            self.block(block, end)?;
        }
        self.out.write(" end".repeat(open));
        Ok(())
    }
}
