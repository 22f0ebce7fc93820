//! Guards for the functions that match patterns. The subject is in slot 1 and the pattern in slot 2.
//!
//! Luau counts a step for each attempt at the rest of a pattern. An attempt can go over the whole pattern, and with
//! `%b` or a back-reference over the whole subject, so such patterns pay a toll on each step.

use super::{BYTES_PER_STEP, COMPARED_PER_STEP, Returns, after, pass};
use crate::{Item, Stack};

/// Matching this many characters one by one counts as one step.
const MATCHED_PER_STEP: usize = 128;
/// The same for the simpler loop of `%b`.
const BALANCED_PER_STEP: usize = 512;

/// What an attempt counts for, beyond its own step.
fn toll(lua: Stack<'_>) -> usize {
    let subject = lua.length(1);
    let judge = |pattern: &[u8]| {
        let escaped = pattern.windows(2).filter(|pair| pair[0] == b'%');
        let scan = |pair: &[u8]| match pair[1] {
            b'b' => subject / BALANCED_PER_STEP,
            b'1'..=b'9' => subject / COMPARED_PER_STEP,
            _ => 0,
        };
        escaped.map(scan).fold(pattern.len() / MATCHED_PER_STEP, usize::saturating_add)
    };
    lua.bytes(2, judge).unwrap_or(0)
}

/// The steps for going over the subject once. At each place, a plain search may compare its whole needle, and a
/// repetition its whole set, without another attempt.
fn single_pass(lua: Stack<'_>) -> usize {
    lua.length(1).saturating_mul(1 + lua.length(2) / BYTES_PER_STEP) / BYTES_PER_STEP + pass(lua, 2)
}

fn with_toll(lua: Stack<'_>, toll: usize) -> Returns {
    lua.with_toll(toll, || after(lua, single_pass(lua)))
}

pub(super) fn find(lua: Stack<'_>) -> Returns {
    let is_plain = !matches!(lua.item(4), Item::Nil | Item::Boolean(false));
    with_toll(lua, if is_plain { 0 } else { toll(lua) })
}

pub(super) fn match_once(lua: Stack<'_>) -> Returns {
    with_toll(lua, toll(lua))
}

/// Any attempt may succeed, and then goes over the replacement.
pub(super) fn replace(lua: Stack<'_>) -> Returns {
    let replacement = if lua.item(3) == Item::String { lua.length(3) } else { 0 };
    with_toll(lua, toll(lua).saturating_add(replacement / BYTES_PER_STEP))
}

/// The matching is done by the iterator, so that is what pays.
pub(super) fn match_all(lua: Stack<'_>) -> Returns {
    let toll = toll(lua);
    after(lua, single_pass(lua))?;
    if toll > 0 {
        let (iterator, pair) = (lua.top(), lua.new_table(2, 0));
        lua.push_copy(iterator);
        lua.set_item(pair, 1);
        lua.push_number(toll as f64);
        lua.set_item(pair, 2);
        lua.push_guard(c"gmatch", next_match);
    }
    Ok(1)
}

/// Bound to Luau's iterator and its toll.
fn next_match(lua: Stack<'_>) -> Returns {
    let pair = lua.push_bound();
    let toll = lua.number_at(lua.get_item(pair, 2)).unwrap_or(0.0) as usize;
    Ok(lua.with_toll(toll, || lua.call_for_all(lua.get_item(pair, 1))))
}
