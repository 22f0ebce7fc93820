//! Small questions about syntax trees.

use full_moon::ast::{
    BinOp, Call, Expression, Field, FunctionArgs, FunctionBody, FunctionCall, Index, Prefix, Suffix, TableConstructor,
    Var,
};
use full_moon::tokenizer::{Symbol, Token, TokenReference, TokenType};

use crate::facts::Word;
use gumption_core::base::value::Type;

/// Tells apart the nodes of one type in one tree.
pub(super) fn address<T>(node: &T) -> usize {
    std::ptr::from_ref(node).addr()
}

fn located(token: &Token, text: String) -> Word {
    let (start, end) = (token.start_position(), token.end_position());
    Word { text, line: start.line() as u32, span: start.bytes() as u32..end.bytes() as u32 }
}

/// A name, or the contents of a string.
pub(super) fn word(token: &TokenReference) -> Word {
    match token.token_type() {
        TokenType::StringLiteral { literal, .. } => located(token.token(), literal.to_string()),
        _ => located(token.token(), token.token().to_string()),
    }
}

pub(super) fn comment(token: &Token) -> Word {
    located(token, token.to_string())
}

/// The expression without its parentheses and type assertions.
pub(super) fn bare(mut value: &Expression) -> &Expression {
    while let Expression::Parentheses { expression, .. } | Expression::TypeAssertion { expression, .. } = value {
        value = expression;
    }
    value
}

pub(super) fn is_conditional(value: &Expression) -> bool {
    matches!(
        value,
        Expression::IfExpression(_) | Expression::BinaryOperator { binop: BinOp::And(_) | BinOp::Or(_), .. }
    )
}

/// Every string that the expression can give, if it is one or a choice such as `near and "fight" or "chase"`.
pub(super) fn strings(value: &Expression) -> Option<Vec<Word>> {
    let choices: Vec<&Expression> = match bare(value) {
        Expression::String(text) => return Some(vec![word(text)]).filter(|words| !words[0].text.contains('\\')),
        Expression::BinaryOperator { binop: BinOp::And(_), rhs, .. } => vec![rhs],
        Expression::BinaryOperator { binop: BinOp::Or(_), lhs, rhs } => vec![lhs, rhs],
        Expression::IfExpression(choice) => {
            let middle = choice.else_if_expressions().into_iter().flatten().map(|branch| branch.expression());
            middle.chain([choice.if_expression(), choice.else_expression()]).collect()
        }
        _ => return None,
    };
    Some(choices.into_iter().map(strings).collect::<Option<Vec<_>>>()?.concat())
}

/// The type of memory that could hold this literal. Only an agent's key takes nil.
pub(super) fn literal_type(value: &Expression) -> Option<Type> {
    match bare(value) {
        Expression::Number(_) => Some(Type::Number),
        Expression::String(_) | Expression::InterpolatedString(_) => Some(Type::String),
        Expression::TableConstructor(_) => Some(Type::Table),
        Expression::Symbol(symbol) => match symbol.token_type() {
            TokenType::Symbol { symbol: Symbol::True | Symbol::False } => Some(Type::Boolean),
            TokenType::Symbol { symbol: Symbol::Nil } => Some(Type::Agent),
            _ => None,
        },
        _ => None,
    }
}

fn named_fields(table: &TableConstructor) -> impl Iterator<Item = (String, &Expression)> {
    table.fields().iter().filter_map(|field| match field {
        Field::NameKey { key, value, .. } => Some((word(key).text, &**value)),
        Field::ExpressionKey { key, value, .. } => Some((strings(key)?.pop()?.text, &**value)),
        _ => None,
    })
}

/// The names in a table constructor.
pub(super) fn keys_of(value: &Expression) -> Vec<String> {
    let Expression::TableConstructor(table) = bare(value) else { return Vec::new() };
    named_fields(table).map(|(name, _)| name).collect()
}

/// `c` in `a.b.c`.
pub(super) fn last_name(target: &Var) -> Option<&TokenReference> {
    match target {
        Var::Name(name) => Some(name),
        Var::Expression(chain) => match chain.suffixes().last()? {
            Suffix::Index(Index::Dot { name, .. }) => Some(name),
            _ => None,
        },
        _ => None,
    }
}

/// The arguments, if this calls the function with this dotted name.
fn arguments_of<'a>(call: &'a FunctionCall, path: &[&str]) -> Option<&'a FunctionArgs> {
    let (mut suffixes, (root, keys)) = (call.suffixes(), path.split_first()?);
    let is_named = matches!(call.prefix(), Prefix::Name(name) if word(name).text == *root)
        && keys.iter().all(
            |key| matches!(suffixes.next(), Some(Suffix::Index(Index::Dot { name, .. })) if word(name).text == *key),
        );
    match suffixes.next()? {
        Suffix::Call(Call::AnonymousCall(arguments)) if is_named => Some(arguments),
        _ => None,
    }
}

/// The function in `test(name, function() end)`.
pub(super) fn test_body(call: &FunctionCall) -> Option<&FunctionBody> {
    let FunctionArgs::Parentheses { arguments, .. } = arguments_of(call, &["test"])? else { return None };
    if let Expression::Function(function) = arguments.iter().nth(1)? { Some(function.body()) } else { None }
}

/// The keys in `ai.scene { memory = { ... } }`.
pub(super) fn scene_memory(call: &FunctionCall) -> Vec<String> {
    let Some(FunctionArgs::TableConstructor(table)) = arguments_of(call, &["ai", "scene"]) else { return Vec::new() };
    named_fields(table).filter(|(name, _)| name == "memory").flat_map(|(_, memory)| keys_of(memory)).collect()
}
