//! Reads a script into a syntax tree, for the checker and for loading.

use std::borrow::Cow;
use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::ast::Ast;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, TokenType};

/// A tree takes hundreds of bytes for each token, so above this many it is refused.
const MOST_TOKENS: usize = 1 << 20;
/// In a text that could have too many, a table of this many bytes that holds no function is left empty.
const LARGE_TABLE: usize = 4096;

/// The tree, or a line and what is wrong there. Luau must have accepted the text, which bounds its nesting.
pub fn parse(text: &str) -> Result<Ast, (u32, String)> {
    if cfg!(target_family = "wasm") {
        crate::nesting::check(text)?;
    }
    let text = if text.len() > MOST_TOKENS || text.contains("@[") { simplified(text)?.into() } else { Cow::from(text) };
    full_moon::parse_fallible(&text, LuaVersion::luau()).into_result().map_err(|errors| {
        let line = errors.iter().map(|error| error.range().0.line()).min().unwrap_or(1);
        (line as u32, "this is valid Luau that Gumption cannot read; write it another way".into())
    })
}

/// The text with spaces for large tables of plain data, and with `@a` for lists of attributes, which the parser lacks.
fn simplified(text: &str) -> Result<String, (u32, String)> {
    let mut lexer = Lexer::new_lazy(text, LuaVersion::luau());
    let mut blanks: Vec<Range<usize>> = Vec::new();
    let mut bytes = text.as_bytes().to_vec();
    // Where the inside of each open table begins, and how many tokens were kept before it.
    let (mut tables, mut kept) = (Vec::new(), 0);
    let (mut last_function, mut attributes, mut line) = (0, None, 1);
    while let Some(LexerResult::Ok(token) | LexerResult::Recovered(token, _)) = lexer.process_next() {
        let (start, end) = (token.start_position().bytes(), token.end_position().bytes());
        kept += usize::from(!token.token_type().is_trivia());
        line = if kept <= MOST_TOKENS { token.start_position().line() } else { line };
        let TokenType::Symbol { symbol } = token.token_type() else { continue };
        match symbol {
            Symbol::Function => last_function = start,
            Symbol::LeftBrace => tables.push((end, kept)),
            Symbol::RightBrace => {
                let is_data = |(inside, _): &(usize, _)| {
                    text.len() > MOST_TOKENS && last_function < *inside && start - inside >= LARGE_TABLE
                };
                if let Some((inside, before)) = tables.pop().filter(is_data) {
                    blanks.truncate(blanks.partition_point(|blank| blank.start < inside));
                    blanks.push(inside..start);
                    kept = before;
                }
            }
            Symbol::LeftBracket if text[..start].ends_with('@') => {
                bytes[start] = b'a';
                attributes = Some(end);
            }
            Symbol::RightBracket => blanks.extend(attributes.take().map(|inside| inside..end)),
            _ => {}
        }
    }
    if kept > MOST_TOKENS {
        let problem =
            format!("a script may have at most {MOST_TOKENS} tokens outside its large tables; split the file");
        return Err((line as u32, problem));
    }
    for blank in blanks {
        bytes[blank].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}
