//! Reads and writes Lua literals.

use std::fmt;

use full_moon::LuaVersion;
use full_moon::ast::{Call, Expression, Field, FunctionArgs, LastStmt, Suffix, UnOp};
use full_moon::tokenizer::{Lexer, LexerResult, TokenType};
use gumption::{Table, Value, Vector, with_ast};

use super::syntax::span_of;

const DEEPEST_TYPED: usize = 32;

/// A value as a file would hold it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    Plain(Value),
    /// The call in front of the braces, such as `ai.curve.bell`, and the entries. An item has no key.
    Table(Option<String>, Vec<(Option<String>, Literal)>),
}

impl From<&Value> for Literal {
    fn from(value: &Value) -> Self {
        let Some(table) = value.as_table() else { return Self::Plain(value.clone()) };
        let items = table.items().iter().map(|item| (None, item.into()));
        let fields = table.fields().map(|(key, value)| (Some(key_text(key)), value.into()));
        Self::Table(None, items.chain(fields).collect())
    }
}

/// A key as it stands before `=`.
pub(crate) fn key_text(key: &Value) -> String {
    let is_name = |name: &&str| {
        let tokens = tokens(name).unwrap_or_default();
        matches!(&tokens[..], [TokenType::Identifier { identifier }] if identifier.as_str() == *name)
    };
    key.as_str().filter(is_name).map_or_else(|| format!("[{}]", Literal::from(key)), str::to_owned)
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(Value::Number(number)) if number.is_infinite() => {
                f.write_str(if *number > 0.0 { "math.huge" } else { "-math.huge" })
            }
            Self::Plain(Value::Number(number)) if number.is_nan() => f.write_str("0 / 0"),
            Self::Plain(value) => write!(f, "{value}"),
            Self::Table(constructor, entries) => {
                if let Some(constructor) = constructor {
                    write!(f, "{constructor} ")?;
                }
                let entries: Vec<_> = entries.iter().map(|(key, value)| entry_text(key.as_deref(), value)).collect();
                if entries.is_empty() { f.write_str("{}") } else { write!(f, "{{ {} }}", entries.join(", ")) }
            }
        }
    }
}

fn entry_text(key: Option<&str>, value: &Literal) -> String {
    key.map_or_else(|| value.to_string(), |key| format!("{key} = {value}"))
}

fn tokens(text: &str) -> Option<Vec<TokenType>> {
    let LexerResult::Ok(tokens) = Lexer::new(text, LuaVersion::luau()).collect() else { return None };
    let kinds = tokens.iter().map(|token| token.token_type().clone());
    Some(kinds.filter(|kind| !kind.is_trivia() && *kind != TokenType::Eof).collect())
}

/// The value of a literal that someone typed. Nothing in it is run.
pub(crate) fn parse_typed(text: &str) -> Option<Value> {
    if let Some(number) = text.trim().parse::<f64>().ok().filter(|number| number.is_finite()) {
        return Some(number.into());
    }
    // Only what a literal can hold gets to the parser, which bounds how deep that goes.
    let (mut depth, mut signs) = (0usize, 0);
    for token in tokens(&lexable(text))? {
        match token {
            TokenType::Symbol { symbol } => match symbol.to_string().as_str() {
                "{" | "(" | "[" => depth += 1,
                "}" | ")" | "]" => depth = depth.checked_sub(1)?,
                "-" | "#" => signs += 1,
                "," | ";" => signs = 0,
                "=" | "." | "true" | "false" | "nil" => {}
                _ => return None,
            },
            TokenType::InterpolatedString { .. } => return None,
            _ => {}
        }
        if depth > DEEPEST_TYPED || signs > 2 {
            return None;
        }
    }
    let source = format!("return {text}");
    with_ast(&lexable(&source), |ast| {
        let Some(LastStmt::Return(returned)) = ast.nodes().last_stmt() else { return None };
        plain(&source, returned.returns().iter().next().filter(|_| returned.returns().len() == 1)?)
    })?
}

/// A handle such as `#83v1` is no Lua, but `#83_1` is, and has the same length.
fn lexable(text: &str) -> String {
    let after_digit = |(at, letter)| {
        if letter == 'v' && text[..at].ends_with(|last: char| last.is_ascii_digit()) { '_' } else { letter }
    };
    text.char_indices().map(after_digit).collect()
}

pub(super) fn plain(source: &str, expression: &Expression) -> Option<Value> {
    match (expression, &source[span_of(expression)]) {
        (Expression::Number(_), digits) => number(digits).map(Value::from),
        (Expression::String(_), quoted) => string(quoted).map(Value::from),
        (Expression::UnaryOperator { unop: UnOp::Minus(_), expression }, _) => {
            Some((-plain(source, expression)?.as_number()?).into())
        }
        (Expression::TableConstructor(written), _) => {
            let mut table = Table::new();
            for field in written.fields() {
                let (key, value) = match field {
                    Field::NoKey(value) => (None, value),
                    Field::NameKey { key, value, .. } => (Some(source[span_of(key)].into()), &**value),
                    Field::ExpressionKey { key, value, .. } => (Some(plain(source, key)?), &**value),
                    _ => return None,
                };
                match key {
                    Some(key) => table.insert(key, plain(source, value)?).then_some(())?,
                    None => table.push(plain(source, value)?),
                }
            }
            Some(table.into())
        }
        (Expression::FunctionCall(call), text)
            if text.starts_with("vector.create(") && call.suffixes().count() == 2 =>
        {
            let Suffix::Call(Call::AnonymousCall(given)) = call.suffixes().last()? else { return None };
            let FunctionArgs::Parentheses { arguments, .. } = &**given else { return None };
            let parts = arguments.iter().map(|part| Some(plain(source, part)?.as_number()? as f32));
            match parts.collect::<Option<Vec<_>>>()?[..] {
                [x, y] => Some(Vector::new(x, y, 0.0).into()),
                [x, y, z] => Some(Vector::new(x, y, z).into()),
                _ => None,
            }
        }
        (_, handle) if handle.starts_with('#') => handle.parse().ok().map(Value::Agent),
        (_, "vector.zero") => Some(Vector::default().into()),
        (_, "math.huge") => Some(f64::INFINITY.into()),
        (_, "nil") => Some(Value::Nil),
        (_, word) => word.parse().ok().map(Value::Boolean),
    }
}

fn number(digits: &str) -> Option<f64> {
    let digits = digits.replace('_', "").to_lowercase();
    let whole = |digits, radix| u64::from_str_radix(digits, radix).ok().map(|whole| whole as f64);
    match digits.split_at_checked(2) {
        Some(("0x", rest)) => whole(rest, 16),
        Some(("0b", rest)) => whole(rest, 2),
        _ => digits.parse().ok(),
    }
}

/// The text of a string, or `None` if it has one of the rarer escapes.
fn string(quoted: &str) -> Option<String> {
    let level = quoted.strip_prefix('[').and_then(|rest| rest.find('['));
    let marks = level.map_or(1, |level| level + 2);
    let literal = quoted.get(marks..quoted.len().checked_sub(marks)?)?;
    if level.is_some() {
        return Some(literal.into());
    }
    let (mut text, mut rest) = (String::new(), literal.chars());
    while let Some(next) = rest.next() {
        text.push(match if next == '\\' { Some(rest.next()?) } else { None } {
            None => next,
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('u') => {
                let digits: String = rest.by_ref().skip(1).take_while(|digit| *digit != '}').collect();
                char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
            }
            Some(mark @ ('\\' | '"' | '\'')) => mark,
            Some(_) => return None,
        });
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_page_shows_can_be_typed_back() {
        for text in [
            r#"{ 1, -2.5, true, ["a b"] = "x\n\"y\"", n = { #3, #83v1, "2v" } }"#,
            "vector.create(1, -2, 0)",
            "-math.huge",
        ] {
            assert_eq!(Literal::from(&parse_typed(text).unwrap()).to_string(), text);
        }
        assert_eq!(parse_typed("0x1_0"), Some(16.into()));
    }

    #[test]
    fn anything_but_a_literal_is_refused() {
        let (deep, signs) = ("{".repeat(20_000), "- ".repeat(20_000));
        for text in ["", "1 + 1", "1, 2", "f()", "x", "{ x }", "{ [x] = 1 }", "function() end", "'open", &deep, &signs]
        {
            assert_eq!(parse_typed(text), None, "{text}");
        }
    }
}
