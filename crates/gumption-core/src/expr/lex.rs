//! Splits an expression's text into tokens.

use std::ops::Range;

use super::{Fault, Mistake};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    String(String),
    Name(&'a str),
    /// Punctuation or a keyword.
    Symbol(&'static str),
    End,
}

const KEYWORDS: [&str; 10] = ["and", "or", "not", "true", "false", "nil", "if", "then", "elseif", "else"];

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 30] = [
    "//=", "==", "~=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "^=", "//", "+", "-", "*", "/", "%", "^", "#", "<",
    ">", "=", "(", ")", "[", "]", ",", ";", ".", ":",
];

/// Habits from other languages, and what to write in their place.
const FOREIGN: [(&str, &str); 6] = [
    ("!=", "write `~=` for \"not equal\", not `!=`"),
    ("&&", "write `and`, not `&&`"),
    ("||", "write `or`, not `||`"),
    ("!", "write `not`, not `!`"),
    ("..", "an expression cannot join strings; use a function"),
    ("{", "an expression cannot make a table; use a function"),
];

/// The tokens from the byte `from` on.
pub(super) fn tokens(text: &str, from: usize) -> Result<Vec<(Token<'_>, Range<usize>)>, Fault> {
    let mut found = Vec::new();
    let mut rest = text[from..].trim_start();
    while let Some(first) = rest.chars().next() {
        if let Some(comment) = rest.strip_prefix("--") {
            rest = after_comment(comment).trim_start();
            continue;
        }
        let start = text.len() - rest.len();
        let (token, length) =
            token(rest, first).map_err(|mistake| Fault { mistake, span: start..start + first.len_utf8() })?;
        found.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    found.push((Token::End, text.len()..text.len()));
    Ok(found)
}

/// A comment ends with its line, unless it opens with `[[` or `[=[`.
fn after_comment(comment: &str) -> &str {
    let level = comment.strip_prefix('[').and_then(|rest| rest.split_once('['));
    let parts = match level.filter(|(level, _)| level.bytes().all(|sign| sign == b'=')) {
        Some((level, rest)) => rest.split_once(&format!("]{level}]")),
        None => comment.split_once(['\n', '\r']),
    };
    parts.map_or("", |(_, after)| after)
}

fn token(rest: &str, first: char) -> Result<(Token<'_>, usize), Mistake> {
    if first.is_ascii_digit() || (first == '.' && rest[1..].starts_with(|c: char| c.is_ascii_digit())) {
        return number(rest);
    }
    if first.is_ascii_alphabetic() || first == '_' {
        let word = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or(rest);
        let keyword = KEYWORDS.into_iter().find(|keyword| *keyword == word);
        return Ok((keyword.map_or(Token::Name(word), Token::Symbol), word.len()));
    }
    if first == '"' || first == '\'' {
        return string(rest, first);
    }
    if let Some((_, advice)) = FOREIGN.iter().find(|(habit, _)| rest.starts_with(habit)) {
        return Err((*advice).into());
    }
    if first.is_alphabetic() {
        return Err(format!("a name has only the letters A to Z, digits and `_`, so no `{first}`"));
    }
    let symbol = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol));
    symbol.map(|symbol| (Token::Symbol(symbol), symbol.len())).ok_or_else(|| format!("unexpected `{first}`"))
}

fn number(rest: &str) -> Result<(Token<'_>, usize), Mistake> {
    let radix = match rest.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0b" | "0B") => 2,
        _ => 10,
    };
    let mut after_exponent = false;
    let continues = |byte: &u8| {
        let fits = byte.is_ascii_alphanumeric() || b"._".contains(byte) || (after_exponent && b"+-".contains(byte));
        after_exponent = radix == 10 && b"eE".contains(byte);
        fits
    };
    let written = &rest[..rest.bytes().take_while(continues).count()];
    let digits = written.replace('_', "");
    let value = match radix {
        10 => digits.parse().ok(),
        _ => u64::from_str_radix(&digits[2..], radix).ok().map(|whole| whole as f64),
    };
    value.map(|value| (Token::Number(value), written.len())).ok_or_else(|| format!("`{written}` is not a number"))
}

fn string(rest: &str, quote: char) -> Result<(Token<'_>, usize), Mistake> {
    let mut text = String::new();
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        text.push(match character {
            _ if character == quote => return Ok((Token::String(text), at + 1)),
            '\\' => match characters.next().map(|(_, escaped)| escaped) {
                Some('n') => '\n',
                Some('t') => '\t',
                Some(same @ ('\\' | '"' | '\'')) => same,
                Some(other) => return Err(format!("unknown escape `\\{other}` in a string")),
                None => break,
            },
            plain => plain,
        });
    }
    Err(format!("a string is not closed by `{quote}`"))
}
