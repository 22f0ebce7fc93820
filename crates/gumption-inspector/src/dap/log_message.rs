//! The message of a logpoint.

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, TokenType};

/// Replaces each `{expression}` by its value. From a brace that nothing closes, the message stays as it is.
pub(super) fn fill_in(mut message: &str, mut evaluate: impl FnMut(&str) -> String) -> String {
    let mut line = String::new();
    while let Some((before, rest)) = message.split_once('{')
        && let Some((expression, after)) = closing_brace(rest).and_then(|end| rest.split_at_checked(end))
    {
        line += before;
        line += &evaluate(expression);
        message = &after[1..];
    }
    line + message
}

/// Where the first `}` stands that belongs to no table or string of the Lua before it.
fn closing_brace(lua: &str) -> Option<usize> {
    let (mut lexer, mut depth) = (Lexer::new_lazy(lua, LuaVersion::luau()), 0);
    loop {
        let (LexerResult::Ok(token) | LexerResult::Recovered(token, _)) = lexer.process_next()? else { continue };
        match token.token_type() {
            TokenType::Symbol { symbol: Symbol::LeftBrace } => depth += 1,
            TokenType::Symbol { symbol: Symbol::RightBrace } if depth > 0 => depth -= 1,
            TokenType::Symbol { symbol: Symbol::RightBrace } => return Some(token.start_position().bytes()),
            _ => {}
        }
    }
}

#[test]
fn an_expression_ends_at_its_own_brace() {
    for (message, filled) in [
        ("it's {a} and {b}.", "it's <a> and <b>."),
        ("{#{1, {2}}} items", "<#{1, {2}}> items"),
        (r#"é {t["é}"] .. '{\'' .. [[}]]}!"#, r#"é <t["é}"] .. '{\'' .. [[}]]>!"#),
        ("{`a {f({})} b`}}", "<`a {f({})} b`>}"),
        ("{a ? b} {c", "<a ? b> {c"),
        ("{'a} {`b", "{'a} {`b"),
    ] {
        assert_eq!(fill_in(message, |expression| format!("<{expression}>")), filled);
    }
}
