//! Takes the waits out of expressions.
//!
//! Each method writes the statements that must come first, and gives the expression that is left. What Lua would have
//! evaluated before a wait is put in a slot, unless it gives the same afterwards.

use full_moon::ast::luau::IfExpression;
use full_moon::ast::{BinOp, Call, Expression, Field, FunctionArgs, Index, Prefix, Suffix, TableConstructor, Var};
use full_moon::tokenizer::{StringLiteralQuoteType, TokenType};
use gumption_core::runtime::brain::WaitKind;

use super::facts::{VARARGS, field_of, root_of};
use super::output::Snippet;
use super::{LineMistake, LoweredWait, ScriptWriter};
use crate::load::syntax::{Span, end_of_suffix, name_of, span_of, span_of_value, start_of};

type Remainder = Result<Snippet, LineMistake>;

fn span_of_chain(prefix: &Prefix, suffixes: &[&Suffix]) -> Span {
    start_of(prefix)..suffixes.last().map_or_else(|| span_of(prefix).end, |last| end_of_suffix(last))
}

/// `f "a"` and `f { }` have one.
fn arguments_of(arguments: &FunctionArgs) -> Vec<Expression> {
    match arguments {
        FunctionArgs::Parentheses { arguments, .. } => arguments.iter().cloned().collect(),
        FunctionArgs::String(text) => vec![Expression::String(text.clone())],
        FunctionArgs::TableConstructor(table) => vec![Expression::TableConstructor(table.clone())],
        _ => Vec::new(),
    }
}

/// The text of a string, if it has no escapes but the usual ones.
fn literal(value: &Expression) -> Option<String> {
    let Expression::String(token) = value else { return None };
    let TokenType::StringLiteral { literal, quote_type, .. } = token.token_type() else { return None };
    if *quote_type == StringLiteralQuoteType::Brackets {
        let text = literal.replace("\r\n", "\n");
        return Some(text.strip_prefix('\n').unwrap_or(&text).into());
    }
    let (mut text, mut letters) = (String::new(), literal.chars());
    while let Some(letter) = letters.next() {
        text.push(if letter == '\\' {
            letters.next().filter(|next| matches!(next, '\\' | '"' | '\''))?
        } else {
            letter
        });
    }
    Some(text)
}

/// A name and the fields that follow it.
fn path_of(value: &Expression) -> Option<Vec<&str>> {
    match value {
        Expression::Var(Var::Name(name)) => Some(vec![name_of(name)?]),
        Expression::Var(Var::Expression(chain)) => path_of_chain(chain.prefix(), chain.suffixes()),
        _ => None,
    }
}

fn path_of_chain<'t>(prefix: &'t Prefix, suffixes: impl Iterator<Item = &'t Suffix>) -> Option<Vec<&'t str>> {
    [root_of(prefix)].into_iter().chain(suffixes.map(field_of)).collect()
}

impl ScriptWriter<'_> {
    pub(super) fn expression(&mut self, value: &Expression) -> Remainder {
        let span = span_of_value(value);
        if !self.has_wait(span.clone()) {
            return Ok(span.into());
        }
        Ok(match value {
            Expression::BinaryOperator { lhs, binop: binop @ (BinOp::And(_) | BinOp::Or(_)), rhs }
                if self.has_wait(span_of_value(rhs)) =>
            {
                self.short_circuit(lhs, matches!(binop, BinOp::Or(_)), rhs)?
            }
            Expression::BinaryOperator { lhs, binop, rhs } => {
                let sides = self.operands([&**lhs, &**rhs])?.into_iter().map(Snippet::in_parentheses);
                sides.reduce(|left, right| left + self.out.source(span_of(binop)) + right).unwrap_or_default()
            }
            Expression::UnaryOperator { unop, expression } => {
                Snippet::from(self.out.source(span_of(unop))) + self.expression(expression)?.in_parentheses()
            }
            Expression::Parentheses { expression, .. } | Expression::TypeAssertion { expression, .. } => {
                self.expression(expression)?.in_parentheses()
            }
            Expression::FunctionCall(call) => self.chain(call.prefix(), &call.suffixes().collect::<Vec<_>>())?,
            Expression::Var(Var::Expression(chain)) => {
                self.chain(chain.prefix(), &chain.suffixes().collect::<Vec<_>>())?
            }
            Expression::TableConstructor(table) => self.table(table)?,
            Expression::IfExpression(choice) => self.if_expression(choice)?,
            Expression::InterpolatedString(text) => {
                let values = self.operands(text.expressions())?;
                let parts = text.segments().zip(values);
                parts.fold(Snippet::default(), |all, (part, value)| {
                    all + span_of(&part.literal) + value.in_parentheses()
                }) + span_of(text.last_string())
            }
            _ => return Err(self.unsupported(span.start)),
        })
    }

    /// Expressions that Lua evaluates from left to right.
    fn operands<'t>(&mut self, values: impl IntoIterator<Item = &'t Expression>) -> Result<Vec<Snippet>, LineMistake> {
        let values: Vec<_> = values.into_iter().collect();
        let last_wait = values.iter().rposition(|value| self.has_wait(span_of_value(value))).unwrap_or(0);
        let lower = |(at, value)| if at < last_wait { self.stable(value) } else { self.expression(value) };
        values.into_iter().enumerate().map(lower).collect()
    }

    pub(super) fn list<'t>(&mut self, values: impl IntoIterator<Item = &'t Expression>) -> Remainder {
        self.operands(values).map(Snippet::list)
    }

    /// Evaluates it now, and keeps its first value.
    pub(super) fn hoist(&mut self, value: Snippet) -> Snippet {
        let slot = Snippet::from(self.new_slot().1);
        self.when_running(slot.clone() + "=" + value);
        slot
    }

    /// Whether the path gives the same after a wait. What is outside the function cannot change.
    fn is_stable_path(&mut self, path: Option<Vec<&str>>) -> bool {
        let Some(path) = path else { return false };
        let is_own = path[0] == self.facts.agent || self.scope.find(path[0]).is_some();
        let is_stable = !is_own || (path.len() == 1 && !self.assigned.contains(path[0]));
        if is_stable {
            self.scope.read_later(path[0]);
        }
        is_stable
    }

    /// What is left gives the same after any wait.
    pub(super) fn stable(&mut self, value: &Expression) -> Remainder {
        let span = span_of_value(value);
        let source = self.out.source(span.clone());
        let is_literal = matches!(
            value,
            Expression::Number(_) | Expression::String(_) | Expression::Symbol(_) | Expression::Function(_)
        );
        // Lines that were put off would push all later ones down.
        if !source.contains('\n') && source != VARARGS && (is_literal || self.is_stable_path(path_of(value))) {
            return Ok(span.into());
        }
        self.expression(value).map(|value| self.hoist(value))
    }

    fn stable_chain(&mut self, prefix: &Prefix, suffixes: &[&Suffix]) -> Remainder {
        let path = path_of_chain(prefix, suffixes.iter().copied());
        match path.clone().filter(|_| self.is_stable_path(path)) {
            Some(path) => Ok(path.join(".").into()),
            None => self.chain(prefix, suffixes).map(|value| self.hoist(value)),
        }
    }

    /// The chain with its table and its key fixed, but not yet looked up: a target, or a function, which cannot be kept.
    pub(super) fn place(&mut self, prefix: &Prefix, suffixes: &[&Suffix]) -> Remainder {
        match suffixes.split_last() {
            Some((Suffix::Index(Index::Brackets { expression, .. }), before)) => {
                Ok(self.stable_chain(prefix, before)? + "[" + self.stable(expression)? + "]")
            }
            Some((Suffix::Index(Index::Dot { name, .. }), before)) => {
                Ok(self.stable_chain(prefix, before)? + format!(".{}", name.token()))
            }
            _ => self.stable_chain(prefix, suffixes),
        }
    }

    pub(super) fn is_wait(&self, prefix: &Prefix, suffixes: &[&Suffix]) -> bool {
        matches!(suffixes, [only] if self.facts.as_wait(prefix, only).is_some())
    }

    pub(super) fn chain(&mut self, prefix: &Prefix, suffixes: &[&Suffix]) -> Remainder {
        let span = span_of_chain(prefix, suffixes);
        let (last, before) = match (prefix, suffixes.split_last()) {
            (_, Some(split)) if self.has_wait(span.clone()) => split,
            (Prefix::Expression(inner), None) => return self.expression(inner),
            _ => return Ok(span.into()),
        };
        if let (Suffix::Call(Call::MethodCall(call)), [], Some((_, kind, _))) =
            (last, before, self.facts.as_wait(prefix, last))
        {
            return self.wait(kind, &arguments_of(call.args()), span);
        }
        let base = match (self.has_wait(span_of_chain(prefix, before).end..span.end), last) {
            (true, Suffix::Call(Call::AnonymousCall(_))) => self.place(prefix, before)?,
            (true, _) => self.stable_chain(prefix, before)?,
            _ if self.is_wait(prefix, before) => self.chain(prefix, before)?.in_parentheses(),
            _ => self.chain(prefix, before)?,
        };
        Ok(match last {
            Suffix::Call(Call::AnonymousCall(arguments)) => {
                base + self.list(&arguments_of(arguments))?.in_parentheses()
            }
            Suffix::Call(Call::MethodCall(call)) => {
                base + format!(":{}", call.name().token()) + self.list(&arguments_of(call.args()))?.in_parentheses()
            }
            Suffix::Index(Index::Brackets { expression, .. }) => base + "[" + self.expression(expression)? + "]",
            Suffix::Index(Index::Dot { name, .. }) => base + format!(".{}", name.token()),
            _ => base,
        })
    }

    fn wait(&mut self, kind: WaitKind, arguments: &[Expression], span: Span) -> Remainder {
        self.out.go_to(span.start);
        let (mark, prefix, literal) = (self.scope.mark(), self.prefix, arguments.first().and_then(literal));
        let is_outer = |path: &Vec<&str>| path[0] != self.facts.agent && self.scope.find(path[0]).is_none();
        let target = arguments
            .first()
            .and_then(path_of)
            .filter(is_outer)
            .map(|path| path.into_iter().map(String::from).collect());
        // A function is evaluated again each time that it is to be called.
        let is_polled = kind == WaitKind::Condition && literal.is_none();
        let mut given = match arguments.split_first() {
            Some((condition, others))
                if is_polled
                    && (matches!(condition, Expression::Function(_)) || self.is_stable_path(path_of(condition))) =>
            {
                let others = self
                    .operands(others)?
                    .into_iter()
                    .map(|other| Snippet::from(format!("if {prefix}pc==0 then")) + other.in_parentheses() + "else nil");
                [Snippet::from(format!("{prefix}holds")) + Snippet::from(span_of_value(condition)).in_parentheses()]
                    .into_iter()
                    .chain(others)
                    .collect()
            }
            _ if is_polled => {
                let wanted = "an expression in quotes or a function, written here, or else the name of a function";
                return Err(self.mistake(span.start, &format!("the condition of `self:wait_until` must be {wanted}")));
            }
            _ => self.operands(arguments)?,
        };
        if !is_polled {
            self.scope.go_back(mark);
        }
        let (kept, locals) = self.kept_at(span.end);
        self.scope.go_back(mark);
        self.waits.push(LoweredWait { kind, line: self.out.line_of(span.start), locals, literal, target });
        let number = self.waits.len();
        let again = if is_polled { format!("or {prefix}pc=={number} and (...)==nil") } else { String::new() };
        self.out.write(format!("if {prefix}pc==0 {again} then"));
        if self.has_shared_local() && !given.is_empty() {
            // An argument may call a function that changes a local, so the locals are read last.
            self.out.write(
                Snippet::from(format!("local {prefix}given={prefix}pack")) + Snippet::list(given).in_parentheses(),
            );
            given = vec![format!("{prefix}unpack({prefix}given,1,{prefix}given.n)").into()];
        }
        let head = Snippet::from(format!("return {prefix}waits,{number}"));
        self.out.write(Snippet::list([head].into_iter().chain(kept.into_iter().map(Snippet::from)).chain(given)));
        self.out.write(format!("elseif {prefix}pc=={number} then {prefix}pc=0 end"));
        Ok(VARARGS.into())
    }

    /// Writes code that gives a slot one value or another, and gives the slot.
    fn with_result(&mut self, write: impl FnOnce(&mut Self, &str) -> Result<(), LineMistake>) -> Remainder {
        let (slot, name) = self.new_slot();
        let mark = self.scope.mark();
        self.scope.set_skipped(slot, true);
        write(self, &name)?;
        self.scope.go_back(mark);
        self.scope.set_skipped(slot, false);
        Ok(name.into())
    }

    /// Opens a branch in which the slot gets this value.
    fn branch(&mut self, condition: Snippet, slot: &str, value: &Expression) -> Result<(), LineMistake> {
        self.out.write(Snippet::from("if") + self.branch_condition(condition, span_of_value(value)) + "then");
        let (mark, value) = (self.scope.mark(), self.expression(value)?);
        self.scope.go_back(mark);
        self.out.write(Snippet::from(format!("{slot}=")) + value);
        Ok(())
    }

    fn short_circuit(&mut self, left: &Expression, is_or: bool, right: &Expression) -> Remainder {
        self.with_result(|this, slot| {
            let (mark, left) = (this.scope.mark(), this.expression(left)?);
            this.scope.go_back(mark);
            this.when_running(Snippet::from(format!("{slot}=")) + left);
            this.branch(format!("{} {slot}", if is_or { "not" } else { "" }).into(), slot, right)?;
            this.out.write("end");
            Ok(())
        })
    }

    fn if_expression(&mut self, choice: &IfExpression) -> Remainder {
        let others = choice
            .else_if_expressions()
            .into_iter()
            .flatten()
            .map(|arm| (arm.binding(), arm.condition(), arm.expression()));
        let arms: Vec<_> =
            [(choice.binding(), choice.condition(), choice.if_expression())].into_iter().chain(others).collect();
        self.with_result(|this, slot| {
            for &(binding, condition, value) in &arms {
                if binding.is_some() {
                    return Err(this.unsupported(start_of(condition)));
                }
                let (mark, condition) = (this.scope.mark(), this.expression(condition)?);
                this.scope.go_back(mark);
                this.branch(condition, slot, value)?;
                this.out.write("else");
            }
            this.branch("true".into(), slot, choice.else_expression())?;
            this.out.write(" end".repeat(arms.len() + 1));
            Ok(())
        })
    }

    fn table(&mut self, table: &TableConstructor) -> Remainder {
        let parts = table.fields().iter().flat_map(|field| match field {
            Field::ExpressionKey { key, value, .. } => vec![&**key, &**value],
            Field::NameKey { value, .. } => vec![&**value],
            Field::NoKey(value) => vec![value],
            _ => Vec::new(),
        });
        let mut parts = self.operands(parts)?.into_iter();
        let mut next = || parts.next().unwrap_or_default();
        let fields = table.fields().iter().map(|field| match field {
            Field::ExpressionKey { .. } => Snippet::from("[") + next() + "]=" + next(),
            Field::NameKey { key, .. } => Snippet::from(format!("{}=", key.token())) + next(),
            _ => next(),
        });
        Ok(Snippet::from("{") + Snippet::list(fields) + "}")
    }
}
