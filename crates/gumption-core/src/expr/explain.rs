//! Puts a condition's result into words.

use super::{Env, Expr, Formula, Op};
use crate::base::value::Value;

impl Formula {
    /// The part that decides the result, with the values that it read: `hunger > 50 is false (hunger = 42)`.
    pub fn explain(&self, env: &mut impl Env) -> String {
        let holds = self.expr.truth(env);
        let part = deciding_part(&self.expr, holds, env);
        let shown = self.text.get(part.span.clone()).filter(|text| !text.is_empty()).unwrap_or(&self.text);
        let mut readings = Vec::new();
        for operand in part.operands() {
            self.collect_readings(operand, env, &mut readings);
        }
        let readings = if readings.is_empty() { String::new() } else { format!(" ({})", readings.join(", ")) };
        format!("`{shown}` is {holds}{readings}")
    }

    fn collect_readings(&self, expr: &Expr, env: &mut impl Env, readings: &mut Vec<String>) {
        let is_since = expr.operands().iter().any(|operand| operand.span.is_empty() && operand.as_constant().is_none());
        let is_reading = matches!(
            expr.op,
            Op::Own(_) | Op::Config(_) | Op::Shared(_) | Op::Index(_) | Op::Length(_) | Op::Distance(_)
        );
        match self.text.get(expr.span.clone()) {
            Some(name) if !name.is_empty() && (is_reading || is_since) => {
                let reading = format!("{name} = {}", brief(&expr.value(env)));
                if !readings.contains(&reading) {
                    readings.push(reading);
                }
            }
            _ => expr.operands().iter().for_each(|operand| self.collect_readings(operand, env, readings)),
        }
    }
}

fn deciding_part<'a>(expr: &'a Expr, holds: bool, env: &mut impl Env) -> &'a Expr {
    let parts = match &expr.op {
        Op::All(parts) if !holds => parts,
        Op::Any(parts) if holds => parts,
        _ => return expr,
    };
    parts.iter().find(|part| part.truth(env) == holds).map_or(expr, |part| deciding_part(part, holds, env))
}

/// A value for a sentence: numbers lose the digits that nobody reads.
pub(crate) fn brief(value: &Value) -> String {
    match value {
        Value::Number(number) if number.abs() >= 0.001 && number.abs() < 1e12 => {
            ((number * 1000.0).round() / 1000.0).to_string()
        }
        other => other.to_string(),
    }
}
