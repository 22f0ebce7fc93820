//! Where the parts of a table, or the arguments of a call, were written.

use std::collections::BTreeMap;

use full_moon::ast::{Expression, Field, FunctionArgs, FunctionCall, TableConstructor, Var};
use full_moon::tokenizer::TokenType;

use super::syntax::{Span, name_of, span_of, span_of_value};
use gumption_core::base::value::Text;

#[derive(Default)]
pub(crate) struct Site {
    pub span: Span,
    pub items: Vec<Span>,
    pub fields: BTreeMap<Text, Span>,
    /// The last item is written like `a.b`. If it is nil, that is a slip; a nil local is the way to leave one out.
    pub ends_in_lookup: bool,
}

impl Site {
    pub fn of_table(table: &TableConstructor) -> Self {
        let mut site = Self { span: span_of(table.braces()), ..Site::default() };
        for field in table.fields() {
            match field {
                Field::NoKey(value) => {
                    site.items.push(span_of_value(value));
                    site.ends_in_lookup = matches!(value, Expression::Var(Var::Expression(_)));
                }
                Field::NameKey { key, value, .. } => {
                    site.fields.extend(name_of(key.token()).map(|name| (name.into(), span_of_value(value))));
                }
                Field::ExpressionKey { key, value, .. } => {
                    if let Expression::String(key) = &**key
                        && let TokenType::StringLiteral { literal, .. } = key.token_type()
                    {
                        site.fields.insert(literal.as_str().into(), span_of_value(value));
                    }
                }
                _ => {}
            }
        }
        site
    }

    pub fn of_call(call: &FunctionCall, arguments: &FunctionArgs) -> Self {
        let mut site = Self { span: span_of(call), ..Site::default() };
        if let FunctionArgs::Parentheses { arguments, .. } = arguments {
            site.items = arguments.iter().map(span_of_value).collect();
        } else {
            site.items.push(span_of(arguments));
        }
        site
    }
}
