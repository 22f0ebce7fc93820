//! Lowers the loops that have a wait in them.

use full_moon::ast::{Block, GenericFor, LastStmt, NumericFor, Repeat, Stmt, While};

use super::output::Snippet;
use super::statements::{SpannedStatement, statements_of, words};
use super::{LineMistake, ScriptWriter};
use crate::load::syntax::{span_of, span_of_value, start_of};

/// Adds each `break` and `continue` of the statement that belongs to the loop around it.
fn add_jumps<'t>(statement: Result<&'t Stmt, &'t LastStmt>, jumps: &mut Vec<&'t LastStmt>) {
    let blocks: Vec<&Block> = match statement {
        Ok(Stmt::Do(inner)) => vec![inner.block()],
        Ok(Stmt::If(choice)) => {
            let others = choice.else_if().into_iter().flatten().map(|arm| arm.block());
            others.chain([choice.block()]).chain(choice.else_block()).collect()
        }
        Err(jump @ (LastStmt::Break(_) | LastStmt::Continue(_))) => return jumps.push(jump),
        _ => return,
    };
    blocks.into_iter().flat_map(|block| statements_of(block, 0)).for_each(|inner| add_jumps(inner.syntax, jumps));
}

fn jumps_of<'t>(statement: &SpannedStatement<'t>) -> Vec<&'t LastStmt> {
    let mut jumps = Vec::new();
    add_jumps(statement.syntax, &mut jumps);
    jumps
}

impl ScriptWriter<'_> {
    pub(super) fn while_loop(&mut self, repeated: &While) -> Result<(), LineMistake> {
        self.scope.loops.push(start_of(repeated));
        self.out.write("while true do");
        let (mark, condition) = (self.scope.mark(), self.expression(repeated.condition())?);
        self.scope.go_back(mark);
        self.out.write(
            Snippet::from(format!("if {} and not", self.is_running())) + condition.in_parentheses() + "then break end",
        );
        self.end_loop(repeated.block(), start_of(repeated.end_token()))
    }

    fn end_loop(&mut self, block: &Block, end: u32) -> Result<(), LineMistake> {
        self.block(block, end)?;
        self.out.write("end");
        self.scope.loops.pop();
        Ok(())
    }

    pub(super) fn repeat_loop(&mut self, repeated: &Repeat) -> Result<(), LineMistake> {
        let (until, condition) = (start_of(repeated.until_token()), span_of_value(repeated.until()));
        let all = statements_of(repeated.block(), until);
        let continues =
            |one: &SpannedStatement<'_>| jumps_of(one).iter().any(|jump| matches!(jump, LastStmt::Continue(_)));
        let first_continue = all.iter().position(continues).filter(|_| self.has_wait(condition.clone()));
        let (before, skippable) = all.split_at(first_continue.unwrap_or(all.len()));
        self.scope.loops.push(start_of(repeated));
        self.out.write("repeat");
        self.statements(before, condition.end)?;
        if !skippable.is_empty() {
            self.skippable(skippable, until)?;
        }
        let condition = self.expression(repeated.until())?;
        self.out.write(Snippet::from("until") + condition);
        self.scope.loops.pop();
        Ok(())
    }

    /// The waits of an `until` go before it, where `continue` would pass over them. So these statements get a loop of
    /// their own. Luau lets no `until` see the locals that a `continue` can skip.
    fn skippable(&mut self, statements: &[SpannedStatement<'_>], end: u32) -> Result<(), LineMistake> {
        let (mark, (_, has_broken)) = (self.scope.mark(), self.new_slot());
        for jump in statements.iter().flat_map(jumps_of).filter(|jump| matches!(jump, LastStmt::Break(_))) {
            let span = span_of(jump);
            self.out.replacements.insert(span.start, (span.end - span.start, format!("{has_broken}=true break")));
        }
        self.when_running(format!("{has_broken}=false").into());
        self.out.write(format!("if {} then repeat", self.may_enter(statements[0].span.start..end)));
        self.statements(statements, end)?;
        self.out.write(format!("until true if {has_broken} then break end end"));
        self.scope.go_back(mark);
        Ok(())
    }

    /// On the way back, the loop begins at the number that it had come to.
    pub(super) fn numeric_for(&mut self, repeated: &NumericFor) -> Result<(), LineMistake> {
        let first = self.expression(repeated.start())?;
        let (slot, pass) = (self.hoist(first), format!("{}pass", self.prefix));
        let bounds = [repeated.end()].into_iter().chain(repeated.step());
        let bounds = bounds.map(|bound| self.stable(bound)).collect::<Result<Vec<_>, _>>()?;
        let body = span_of(repeated.do_token()).end..start_of(repeated.end_token());
        self.out.write(
            Snippet::from(format!("for {pass}="))
                + slot.clone()
                + ","
                + Snippet::list(bounds)
                + "do"
                + slot
                + format!("={pass}"),
        );
        self.scope.loops.push(body.start);
        self.declare(&words([repeated.index_variable()]), Some(pass.into()), body.clone())?;
        self.end_loop(repeated.block(), body.end)
    }

    /// An iterator cannot be kept, so `script::iterate` stands in for it.
    pub(super) fn generic_for(&mut self, repeated: &GenericFor) -> Result<(), LineMistake> {
        let (mark, prefix, iterator) = (self.scope.mark(), self.prefix, self.list(repeated.expressions())?);
        self.scope.go_back(mark);
        let [table, order, position] = [(); 3].map(|()| self.new_slot().1);
        self.when_running(
            Snippet::from(format!("{table},{order},{position}={prefix}begin")) + iterator.in_parentheses(),
        );
        let (names, body) = (words(repeated.names()), span_of(repeated.do_token()).end..start_of(repeated.end_token()));
        let mark = self.scope.mark();
        let values = names.iter().map(|_| self.new_slot().1).collect::<Vec<_>>().join(",");
        self.scope.go_back(mark);
        self.out.write("while true do");
        self.when_running(
            format!("{position},{values}={prefix}next({table},{order},{position}) if not {position} then break end")
                .into(),
        );
        self.scope.loops.push(body.start);
        self.declare(&names, None, body.clone())?;
        self.end_loop(repeated.block(), body.end)
    }
}
