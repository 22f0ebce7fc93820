//! Where the nodes of a syntax tree stand, and what they are.

use std::ops::Range;

use full_moon::ast::{Ast, Expression, Index, Suffix, Var};
use full_moon::node::Node;
use full_moon::tokenizer::{Token, TokenType};

/// Bytes of a file's text.
pub(crate) type Span = Range<u32>;

/// Runs a parser where it cannot overflow the stack.
pub(crate) fn on_deep_stack<T>(parse: impl FnOnce() -> T) -> T {
    // WebAssembly's stack is set when it is linked, and its memory never shrinks.
    #[cfg(target_family = "wasm")]
    return parse();
    // Luau accepts a thousand levels of nesting. Only the pages that are touched cost memory.
    #[cfg(not(target_family = "wasm"))]
    stacker::maybe_grow(256 << 20, 256 << 20, parse)
}

/// Reads the tree of any text that is Luau. Luau goes first, since it bounds the nesting.
pub fn with_ast<T>(text: &str, read: impl FnOnce(&Ast) -> T) -> Option<T> {
    on_deep_stack(|| {
        crate::vm::compile(text, true).and_then(|_| gumption_check::parse(text)).ok().map(|ast| read(&ast))
    })
}

pub(crate) fn span_of(node: &impl Node) -> Span {
    node.range().map_or(0..0, |(start, end)| start.bytes() as u32..end.bytes() as u32)
}

/// Not by `start_position`, whose time doubles with each `if` expression or interpolated string inside another.
pub(crate) fn start_of(node: &impl Node) -> u32 {
    node.tokens().next().map_or(0, |token| span_of(token).start)
}

/// For nodes that end in brackets, whose range full_moon cuts short. It takes time by the node's size.
pub(crate) fn end_by_tokens(node: &impl Node) -> u32 {
    node.tokens().map(|token| span_of(token).end).max().unwrap_or(0)
}

pub(crate) fn end_of_suffix(suffix: &Suffix) -> u32 {
    match suffix {
        Suffix::Index(Index::Brackets { brackets, .. }) => span_of(brackets).end,
        Suffix::TypeInstantiation(_) => end_by_tokens(suffix),
        _ => span_of(suffix).end,
    }
}

pub(crate) fn end_of(expression: &Expression) -> u32 {
    match expression {
        Expression::BinaryOperator { rhs: last, .. } | Expression::UnaryOperator { expression: last, .. } => {
            end_of(last)
        }
        Expression::IfExpression(choice) => end_of(choice.else_expression()),
        Expression::InterpolatedString(text) => span_of(text.last_string()).end,
        Expression::TypeAssertion { type_assertion, .. } => end_by_tokens(type_assertion),
        Expression::Var(Var::Expression(variable)) => variable.suffixes().last().map_or(0, end_of_suffix),
        _ => expression.end_position().map_or(0, |end| end.bytes() as u32),
    }
}

pub(crate) fn span_of_value(value: &Expression) -> Span {
    start_of(value)..end_of(value)
}

pub(crate) fn name_of(token: &Token) -> Option<&str> {
    if let TokenType::Identifier { identifier } = token.token_type() { Some(identifier) } else { None }
}
