//! Puts a condition's result into words.

use super::{Env, Expr, Formula, Op};
use crate::base::value::Value;

impl Formula {
    /// The part that decides the result, with the values that it read: `hunger > 50 is false (hunger = 42)`.
    pub fn explain(&self, env: &mut impl Env) -> String {
        let part = deciding_part(&self.expr, env);
        let holds = part.truth(env);
        let shown = self.text.get(part.span.clone()).filter(|text| !text.is_empty()).unwrap_or(&self.text);
        let shown = shown.lines().map(str::trim).collect::<Vec<_>>().join(" ");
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
        // A function's constants have names, such as `LIMIT`.
        let names_constant = |name: &str| {
            expr.as_constant().is_some_and(|value| value.to_string() != name)
                && name.starts_with(|first: char| first.is_alphabetic() || first == '_')
                && !name.starts_with("math.")
                && !name.contains('(')
        };
        match self.text.get(expr.span.clone()) {
            Some(name) if !name.is_empty() && (is_reading || is_since || names_constant(name)) => {
                let reading = format!("{name} = {}", brief(&expr.value(env)));
                if !readings.contains(&reading) {
                    readings.push(reading);
                }
            }
            _ => expr.operands().iter().for_each(|operand| self.collect_readings(operand, env, readings)),
        }
    }
}

fn deciding_part<'a>(expr: &'a Expr, env: &mut impl Env) -> &'a Expr {
    let holds = expr.truth(env);
    let parts = match &expr.op {
        // Where the chosen branch is a constant, the choice says more.
        Op::If(parts) => {
            let chosen = &parts[if parts[0].truth(env) { 1 } else { 2 }];
            return deciding_part(if chosen.as_constant().is_some() { &parts[0] } else { chosen }, env);
        }
        Op::All(parts) if !holds => parts,
        Op::Any(parts) if holds => parts,
        _ => return expr,
    };
    parts.iter().find(|part| part.truth(env) == holds).map_or(expr, |part| deciding_part(part, env))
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
