//! Puts a condition's result into words.

use super::{Env, Expr, Formula, Op};
use crate::base::value::Value;

/// The decimals to try in turn, and at last all of them.
const DIGITS: [Option<i32>; 4] = [Some(3), Some(6), Some(9), None];

impl Formula {
    /// The part that decides the result, with the values that it read: `hunger > 50 is false (hunger = 42)`.
    pub fn explain(&self, env: &mut impl Env) -> String {
        let part = deciding_part(&self.expr, env);
        let holds = part.truth(env);
        let shown = self.text.get(part.span.clone()).filter(|text| !text.is_empty()).unwrap_or(&self.text);
        let shown = shown.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        // The values are put in place of the readings, with more and more digits until they give the same result.
        let readings = DIGITS.into_iter().find_map(|digits| {
            let (mut as_shown, mut readings) = (part.clone(), Vec::new());
            for operand in as_shown.operands_mut() {
                self.fill_in(operand, digits, env, &mut readings);
            }
            (digits.is_none() || as_shown.truth(env) == holds).then_some(readings)
        });
        let readings = readings.filter(|readings| !readings.is_empty());
        let readings = readings.map_or(String::new(), |readings| format!(" ({})", readings.join(", ")));
        format!("`{shown}` is {holds}{readings}")
    }

    /// Lists what the expression reads, and replaces each number that it reads with the one that is shown.
    fn fill_in(&self, expr: &mut Expr, digits: Option<i32>, env: &mut impl Env, readings: &mut Vec<String>) {
        let is_since = expr.operands().iter().any(|operand| operand.span.is_empty() && operand.as_constant().is_none());
        let is_reading = matches!(expr.op, Op::Local(_))
            || matches!(
                expr.op,
                Op::Own(_)
                    | Op::Config(_)
                    | Op::Shared(_)
                    | Op::Index(_)
                    | Op::Length(_)
                    | Op::Distance(_)
                    | Op::Ask(..)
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
                let mut value = expr.unlimited().value(env);
                if let Value::Number(number) = &mut value {
                    *number = round(*number, digits);
                    *expr = Expr::constant(*number);
                }
                let reading = format!("{name} = {value}");
                if !readings.contains(&reading) {
                    readings.push(reading);
                }
            }
            _ => expr.operands_mut().iter_mut().for_each(|operand| self.fill_in(operand, digits, env, readings)),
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

fn round(number: f64, digits: Option<i32>) -> f64 {
    let scale = digits.filter(|_| (0.001..1e12).contains(&number.abs())).map(|digits| 10f64.powi(digits));
    scale.map_or(number, |scale| (number * scale).round() / scale)
}

/// A value for a sentence: numbers lose the digits that nobody reads.
pub(crate) fn brief(value: &Value) -> String {
    value.as_number().map_or_else(|| value.clone(), |number| round(number, DIGITS[0]).into()).to_string()
}

/// Numbers for a sentence, with as few digits as keep what it says of them true.
pub(crate) fn round_keeping<const N: usize>(numbers: [f64; N], is_true: impl Fn([f64; N]) -> bool) -> [Value; N] {
    let rounded = DIGITS.map(|digits| numbers.map(|number| round(number, digits)));
    rounded.into_iter().find(|rounded| is_true(*rounded)).unwrap_or(numbers).map(Value::Number)
}
