//! Reads Lua literals, keeping where each part was written.

use std::fmt;
use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::ast::{Call, Expression, Field, FunctionArgs, FunctionCall, LastStmt, Suffix, TableConstructor, UnOp};
use full_moon::node::Node;
use full_moon::tokenizer::{Lexer, LexerResult, TokenReference, TokenType};
use gumption::{Table, Value, Vector};

const PREFIX: &str = "return ";
/// The parser recurses, and a table that Luau accepted may hold deeply nested functions.
const PARSER_STACK: usize = 256 << 20;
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
fn key_text(key: &Value) -> String {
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

pub(super) fn entry_text(key: Option<&str>, value: &Literal) -> String {
    key.map_or_else(|| value.to_string(), |key| format!("{key} = {value}"))
}

/// An expression in a file.
pub(super) struct Written {
    pub span: Range<usize>,
    pub form: WrittenKind,
}

pub(super) enum WrittenKind {
    Plain(Value),
    Table(WrittenTable),
    Computed,
}

pub(super) struct WrittenTable {
    pub constructor: Option<(String, Range<usize>)>,
    pub braces: Range<usize>,
    pub entries: Vec<WrittenEntry>,
}

pub(super) struct WrittenEntry {
    /// `None` for an item, and nil for a key that is computed.
    pub key: Option<Value>,
    pub start: usize,
    pub value: Written,
    pub separator: Option<Range<usize>>,
}

impl WrittenEntry {
    pub fn key_text(&self) -> Option<String> {
        self.key.as_ref().map(key_text)
    }
}

impl Written {
    /// The expression that fills these bytes of the source.
    pub fn at(source: &str, span: Range<usize>) -> Option<Self> {
        let text = format!("{PREFIX}{}", source.get(span.clone())?);
        let reader = LiteralReader { source, offset: span.start };
        let parse = || {
            let ast = full_moon::parse_fallible(&text, LuaVersion::luau()).into_result().ok()?;
            let Some(LastStmt::Return(returned)) = ast.nodes().last_stmt() else { return None };
            returned.returns().iter().next().filter(|_| returned.returns().len() == 1).map(|only| reader.read(only))
        };
        let thread = std::thread::Builder::new().stack_size(PARSER_STACK);
        std::thread::scope(|scope| thread.spawn_scoped(scope, parse).ok()?.join().ok()?)
    }

    pub fn is_literal(&self) -> bool {
        match &self.form {
            WrittenKind::Plain(_) => true,
            WrittenKind::Table(table) => table.entries.iter().all(|entry| entry.value.is_literal()),
            WrittenKind::Computed => false,
        }
    }

    fn value(&self) -> Option<Value> {
        match &self.form {
            WrittenKind::Plain(value) => Some(value.clone()),
            WrittenKind::Table(WrittenTable { constructor: None, entries, .. }) => {
                let mut table = Table::new();
                for entry in entries {
                    match &entry.key {
                        Some(key) => table.insert(key.clone(), entry.value.value()?).then_some(())?,
                        None => table.push(entry.value.value()?),
                    }
                }
                Some(table.into())
            }
            _ => None,
        }
    }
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
    for token in tokens(text)? {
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
    Written::at(text, 0..text.len())?.value()
}

struct LiteralReader<'a> {
    source: &'a str,
    offset: usize,
}

impl LiteralReader<'_> {
    fn span(&self, node: &impl Node) -> Range<usize> {
        let at = |bytes: usize| self.offset + bytes.saturating_sub(PREFIX.len());
        node.range().map_or(0..0, |(start, end)| at(start.bytes())..at(end.bytes()))
    }

    fn text(&self, span: Range<usize>) -> &str {
        self.source.get(span).unwrap_or("")
    }

    fn read(&self, expression: &Expression) -> Written {
        let span = self.span(expression);
        let form = match expression {
            Expression::TableConstructor(table) => Some(WrittenKind::Table(self.table(None, table))),
            Expression::FunctionCall(call) => self.call(call),
            _ => self.plain(expression).map(WrittenKind::Plain),
        };
        Written { span, form: form.unwrap_or(WrittenKind::Computed) }
    }

    fn plain(&self, expression: &Expression) -> Option<Value> {
        match (expression, self.text(self.span(expression))) {
            (Expression::Number(_), digits) => number(digits).map(Value::from),
            (Expression::String(token), _) => string(token).map(Value::from),
            (Expression::UnaryOperator { unop: UnOp::Minus(_), expression }, _) => {
                Some((-self.plain(expression)?.as_number()?).into())
            }
            (_, handle) if handle.starts_with('#') => handle.parse().ok().map(Value::Agent),
            (_, "math.huge") => Some(f64::INFINITY.into()),
            (_, "nil") => Some(Value::Nil),
            (_, word) => word.parse().ok().map(Value::Boolean),
        }
    }

    fn call(&self, call: &FunctionCall) -> Option<WrittenKind> {
        let Suffix::Call(Call::AnonymousCall(arguments)) = call.suffixes().last()? else { return None };
        let start = self.span(call).start;
        let name = self.text(start..self.span(arguments).start).trim_end();
        let listed: Vec<&Expression> = match &**arguments {
            FunctionArgs::Parentheses { arguments, .. } => arguments.iter().collect(),
            _ => Vec::new(),
        };
        let table = match (&**arguments, &listed[..]) {
            (FunctionArgs::TableConstructor(table), _) | (_, [Expression::TableConstructor(table)]) => table,
            (_, [_, _] | [_, _, _]) if name == "vector.create" => {
                let part = |at: usize| listed.get(at).map_or(Some(0.0), |part| self.plain(part)?.as_number());
                return Some(WrittenKind::Plain(Vector::new(part(0)? as f32, part(1)? as f32, part(2)? as f32).into()));
            }
            _ => return None,
        };
        // Any other function could do anything with its table.
        name.starts_with("ai.")
            .then(|| WrittenKind::Table(self.table(Some((name.into(), start..start + name.len())), table)))
    }

    fn table(&self, constructor: Option<(String, Range<usize>)>, table: &TableConstructor) -> WrittenTable {
        let entries = table.fields().pairs().filter_map(|pair| {
            let (key, value) = match pair.value() {
                Field::NoKey(value) => (None, value),
                Field::NameKey { key, value, .. } => (Some(self.text(self.span(key)).into()), &**value),
                Field::ExpressionKey { key, value, .. } => (Some(self.plain(key).unwrap_or_default()), &**value),
                _ => return None,
            };
            let (start, separator) = (self.span(pair.value()).start, pair.punctuation().map(|mark| self.span(mark)));
            Some(WrittenEntry { key, start, value: self.read(value), separator })
        });
        WrittenTable { constructor, braces: self.span(table.braces()), entries: entries.collect() }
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
fn string(token: &TokenReference) -> Option<String> {
    let TokenType::StringLiteral { literal, .. } = token.token_type() else { return None };
    if token.token().to_string().starts_with('[') {
        return Some(literal.to_string());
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
        for text in [r#"{ 1, -2.5, true, ["a b"] = "x\n\"y\"", n = { #3 } }"#, "vector.create(1, -2, 0)", "-math.huge"]
        {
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
