//! Bounds the nesting of a script where the stack is small. In WebAssembly the parser takes kilobytes for each level.

use full_moon::LuaVersion;
use full_moon::tokenizer::{InterpolatedStringKind as Part, Lexer, LexerResult, Symbol as S, TokenType};

/// Brackets or `if` expressions within each other. A block counts as two.
const DEEPEST: u32 = 100;

/// Refuses at the first line that is too deep.
pub(crate) fn check(text: &str) -> Result<(), (u32, String)> {
    let mut lexer = Lexer::new_lazy(text, LuaVersion::luau());
    // An `if` where a value is expected has no `end`.
    let (mut depth, mut expects_value, mut is_in_value) = (0u32, false, false);
    // How many of those stand directly within each other.
    let (mut chain, mut previous) = (0, S::Semicolon);
    while let Some(LexerResult::Ok(token) | LexerResult::Recovered(token, _)) = lexer.process_next() {
        let TokenType::Symbol { symbol } = token.token_type() else {
            expects_value = match token.token_type() {
                TokenType::InterpolatedString { kind, .. } => matches!(kind, Part::Begin | Part::Middle),
                other => expects_value && other.is_trivia(),
            };
            continue;
        };
        let step = match symbol {
            S::LeftParen | S::LeftBrace | S::LeftBracket => 1,
            S::RightParen | S::RightBrace | S::RightBracket => -1,
            S::Function | S::Do | S::Repeat => 2,
            S::If if !expects_value => 2,
            S::End | S::Until => -2,
            _ => 0,
        };
        depth = depth.saturating_add_signed(step);
        let is_choice = *symbol == S::If && expects_value;
        if is_choice {
            chain = if matches!(previous, S::Then | S::Else) { chain + 1 } else { 0 };
        }
        previous = *symbol;
        if depth + chain * u32::from(is_choice) > DEEPEST {
            let problem = format!("in WebAssembly, expressions nest at most {DEEPEST} deep, and a block counts as two");
            return Err((token.start_position().line() as u32, problem));
        }
        is_in_value = if *symbol == S::If { expects_value } else { is_in_value };
        expects_value = match symbol {
            S::Then | S::Else => is_in_value,
            S::Do | S::Repeat | S::Semicolon | S::True | S::False | S::Nil | S::Ellipsis => false,
            _ => step >= 0 || *symbol == S::Until,
        };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_true_nesting_counts() {
        let flat = "x = if a then 1 else if b then 2 else 3\nif a then f({}) elseif b then else repeat until c end\n\
            print(`{if a then 1 else 2} {if b then 3 else 4}`)\n";
        assert_eq!(check(&flat.repeat(500)), Ok(()));
        let nested = |count| check(&("if a then\n".repeat(count) + &"end\n".repeat(count))).map_err(|(line, _)| line);
        assert_eq!([nested(50), nested(51)], [Ok(()), Err(51)]);
        assert!(check(&format!("x = {} 2", "if a then 1 else ".repeat(102))).is_err());
    }
}
