//! Runs a lowered function. Wherever the script might do otherwise, be it through an error, a nil or a table, the call
//! is given up: its writes are undone, and the script runs it from the start. So only the script reports errors.

use smallvec::SmallVec;

use super::{AgentContext, Arguments, Reply};
use crate::base::memory::Column;
use crate::base::value::{Agent, Type, Value};
use crate::expr::{Env, Formula, Lowered, RUNNING, Statement};

impl AgentContext<'_> {
    /// Gives `None` if the call was given up.
    #[inline]
    pub(super) fn run_lowered(&mut self, function: &Lowered, arguments: Arguments<'_>) -> Option<Reply> {
        let mut call = LoweredCall::new(self);
        match arguments {
            Arguments::Seconds(seconds) => call.numbers[0] = seconds,
            Arguments::None if !function.reads_seconds => {}
            _ => return None,
        }
        match call.block(&function.body).filter(|result| !call.has_failed && !has_nan(result)) {
            Some(Value::Agent(RUNNING)) => Some(Reply::Running),
            Some(result) => Some(Reply::Value(result)),
            None => {
                call.undo();
                None
            }
        }
    }

    /// A lowered condition's result in words, unless the script would have to give it.
    pub(super) fn explain_lowered(&mut self, function: &Lowered) -> Option<String> {
        let formula = Formula { expr: function.as_expression()?.0, text: function.text.clone(), place: None };
        self.run_lowered(function, Arguments::None).map(|_| formula.explain(self))
    }
}

/// The bits of a NaN depend on how it was computed.
#[inline]
fn has_nan(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_nan(),
        Value::Vector(vector) => [vector.x, vector.y, vector.z].into_iter().any(f32::is_nan),
        _ => false,
    }
}

struct LoweredCall<'c, 'a> {
    cx: &'c mut AgentContext<'a>,
    /// The locals. Numbers are kept apart, here and below, because they are the most common and need no `Value`.
    numbers: [f64; Lowered::NUMBER_LOCALS],
    values: SmallVec<[Value; 4]>,
    /// What each write replaced.
    old_numbers: SmallVec<[(Column, f64); 8]>,
    old_values: SmallVec<[(Column, Value); 4]>,
    /// Once this is set, what is computed or written no longer matters.
    has_failed: bool,
}

impl<'c, 'a> LoweredCall<'c, 'a> {
    #[inline(always)]
    fn new(cx: &'c mut AgentContext<'a>) -> Self {
        Self {
            cx,
            numbers: Default::default(),
            values: SmallVec::new(),
            old_numbers: SmallVec::new(),
            old_values: SmallVec::new(),
            has_failed: false,
        }
    }

    /// Gives the function's result if the statements end it.
    fn block(&mut self, statements: &[Statement]) -> Option<Value> {
        for statement in statements {
            match statement {
                Statement::SetNumberLocal(index, value) => self.numbers[*index] = value.number(self),
                Statement::SetLocal(index, value) => {
                    self.values.resize(self.values.len().max(index + 1), Value::Nil);
                    self.values[*index] = value.value(self);
                }
                Statement::Set(column, value) if column.ty == Type::Number => {
                    let number = value.number(self);
                    self.old_numbers.push((*column, self.cx.own_number(*column)));
                    self.has_failed |= number.is_nan() || !self.cx.try_write_number(*column, number);
                }
                // What a write does to a claim could not be undone.
                Statement::Set(column, _) if self.cx.brain.claims().any(|(_, claim)| claim.column == *column) => {
                    self.has_failed = true;
                }
                Statement::Set(column, value) => {
                    let value = value.value(self);
                    self.old_values.push((*column, self.cx.own(*column)));
                    self.has_failed |=
                        has_nan(&value) || value == RUNNING.into() || self.cx.write(*column, value).is_err();
                }
                Statement::If(condition, [then, otherwise]) => {
                    let arm = if condition.truth(self) { then } else { otherwise };
                    if let result @ Some(_) = self.block(arm) {
                        return result;
                    }
                }
                Statement::Return(result) => return Some(result.value(self)),
                Statement::GiveUp => {
                    self.has_failed = true;
                    return Some(Value::Nil);
                }
            }
        }
        None
    }

    fn undo(&mut self) {
        self.old_numbers.drain(..).rev().for_each(|(column, number)| self.cx.store(column, number));
        self.old_values.drain(..).rev().for_each(|(column, value)| self.cx.store(column, value));
    }
}

impl Env for LoweredCall<'_, '_> {
    #[inline]
    fn own(&self, column: Column) -> Value {
        self.cx.own(column)
    }

    #[inline]
    fn own_number(&self, column: Column) -> f64 {
        self.cx.own_number(column)
    }

    #[inline]
    fn local(&self, index: usize) -> Value {
        self.values[index].clone()
    }

    #[inline]
    fn local_number(&self, index: usize) -> f64 {
        self.numbers[index]
    }

    fn config(&self, index: usize) -> Value {
        Env::config(self.cx, index)
    }

    fn shared(&self, index: usize) -> Value {
        Env::shared(self.cx, index)
    }

    fn me(&self) -> Option<Agent> {
        self.cx.me()
    }

    fn other(&mut self, agent: Agent, key: &str) -> Value {
        match self.cx.value_of(agent, key) {
            Ok(Value::Table(_)) | Err(_) => {}
            Ok(Value::Nil) if !self.cx.is_alive(agent) => {}
            Ok(value) => return value,
        }
        self.has_failed = true;
        Value::Nil
    }

    fn fault(&mut self, _: String) {
        self.has_failed = true;
    }

    fn tolerate(&mut self) {
        self.has_failed = true;
    }
}
