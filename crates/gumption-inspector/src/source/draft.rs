//! Changes the entries of a file's tables in the manner in which they are laid out, and nothing around them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::literal::key_text;
use super::syntax::{List, ListEntry, Syntax};

const WIDTH: usize = 120;
/// A new field of a few words goes before these, and before the items.
const LONG_FIELDS: [&str; 7] = ["considerations", "transitions", "run", "states", "kinds", "goals", "tasks"];

/// One step of the way to a value in a definition.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged)]
pub(crate) enum Step {
    Item(usize),
    Field(String),
}

/// A file's text while it is being changed.
#[derive(Clone)]
pub(crate) struct Draft {
    pub text: String,
    /// What each change replaced, and the length of what it put there.
    splices: Vec<(Range<usize>, usize)>,
    line_end: &'static str,
    indent_step: String,
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The text with its later lines under this indent. It assumes that the first was as deep as a closing last one.
fn indented(text: &str, indent: &str) -> String {
    // Blanks in a long string are part of it.
    let Some((first, rest)) = text.split_once('\n').filter(|_| !text.contains("[[") && !text.contains("[=")) else {
        return text.replace("\r\n", "\n");
    };
    let least =
        rest.lines().filter(|line| !line.trim().is_empty()).map(|line| indent_of(line).len()).min().unwrap_or(0);
    let is_closer = |line: &str| {
        indent_of(line).len() == least && ["}", ")", "end"].iter().any(|end| line.trim_start().starts_with(end))
    };
    let hang = if rest.lines().any(is_closer) { "" } else { "\t" };
    let line =
        |line: &str| if line.trim().is_empty() { "\n".into() } else { format!("\n{indent}{hang}{}", &line[least..]) };
    first.trim_end_matches('\r').to_owned() + &rest.lines().map(line).collect::<String>()
}

/// Tables without their line breaks, unless they have something that needs those.
fn on_one_line(text: &str) -> Option<String> {
    let is_plain = !["--", "[[", "[=", "\\", "function"].iter().any(|mark| text.contains(mark));
    let join = |all: String, line: &str| {
        format!("{} {line}", if line.starts_with('}') { all.trim_end_matches(',') } else { &all })
    };
    let mut lines = text.lines().map(str::trim);
    lines.next().filter(|_| is_plain).map(|first| lines.fold(first.into(), join))
}

/// The template with this text in place of its `$`.
pub(crate) fn substitute(template: &str, text: &str) -> String {
    let Some((before, after)) = template.split_once('$') else { return template.into() };
    format!("{before}{}{after}", indented(text, indent_of(before.rsplit('\n').next().unwrap_or(""))))
}

/// The text inside as many new tables as there are steps.
fn nested(steps: &[Step], text: &str) -> String {
    let is_long = |step: &Step| text.contains('\n') || (*step == Step::Item(0) && text.starts_with('{'));
    steps.iter().rev().fold(text.into(), |inner, step| {
        let key =
            if let Step::Field(key) = step { format!("{} = ", key_text(&key.as_str().into())) } else { String::new() };
        substitute(&if is_long(step) { format!("{{\n\t{key}$,\n}}") } else { format!("{{ {key}$ }}") }, &inner)
    })
}

impl Draft {
    pub fn new(text: &str) -> Self {
        let indent_step =
            text.lines().filter(|line| !line.trim().is_empty()).map(indent_of).find(|indent| !indent.is_empty());
        let line_end = if text.find('\n').is_some_and(|end| text[..end].ends_with('\r')) { "\r\n" } else { "\n" };
        Self { text: text.into(), splices: Vec::new(), line_end, indent_step: indent_step.unwrap_or("  ").into() }
    }

    /// Where what began at this offset of the first text begins now.
    pub fn now(&self, offset: usize) -> Result<usize, String> {
        self.splices.iter().try_fold(offset, |at, (old, length)| match at {
            _ if at >= old.end => Ok(at - old.len() + length),
            _ if at <= old.start => Ok(at),
            _ => Err("two changes fall on one piece of the file".into()),
        })
    }

    pub fn splice(&mut self, span: Range<usize>, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\n', self.line_end);
        self.text.replace_range(span.clone(), &text);
        self.splices.push((span, text.len()));
    }

    fn syntax(&self) -> Result<Syntax, String> {
        Syntax::of(&self.text).ok_or_else(|| "that is not whole Lua".into())
    }

    /// The list that began at this offset of the first text.
    pub fn list(&self, origin: usize) -> Result<List, String> {
        self.syntax()?.lists.remove(&self.now(origin)?).ok_or_else(|| "two changes fall on one table".into())
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// Before the line end.
    fn line_finish(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |end| at + end)
    }

    fn next_line(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |end| at + end + 1)
    }

    fn indent_at(&self, at: usize) -> String {
        indent_of(&self.text[self.line_start(at)..]).into()
    }

    fn begins_line(&self, at: usize) -> bool {
        self.text[self.line_start(at)..at].trim().is_empty()
    }

    /// Whether at most a comment follows on the line.
    fn ends_line(&self, at: usize) -> bool {
        let rest = self.text[at..self.line_finish(at)].trim_start();
        rest.is_empty() || (rest.starts_with("--") && !rest.starts_with("--["))
    }

    fn has_own_lines(&self, entry: &ListEntry) -> bool {
        self.begins_line(entry.start) && self.ends_line(entry.comma.unwrap_or(entry.value.end))
    }

    /// The start of the comment lines directly above an entry, or else of its own line.
    fn comments_start(&self, entry: &ListEntry) -> usize {
        let mut start = self.line_start(entry.start);
        while let Some(above) = start.checked_sub(1).map(|end| self.line_start(end)) {
            let line = self.text[above..start].trim_start();
            if !line.starts_with("--") || line.starts_with("--[") || line.contains("]]") {
                break;
            }
            start = above;
        }
        start
    }

    /// In new text, a tab stands for one step of the file's indentation.
    fn fitted(&self, text: &str, indent: &str) -> String {
        if text.contains("[[") || text.contains("[=") {
            return text.into();
        }
        let text = indented(text, "");
        let line = |(number, line): (usize, &str)| match number {
            _ if number == 0 || line.is_empty() => line.into(),
            _ => format!("{indent}{}{}", indent_of(line).replace('\t', &self.indent_step), line.trim_start()),
        };
        Vec::from_iter(text.split('\n').enumerate().map(line)).join("\n")
    }

    pub fn replace(&mut self, span: Range<usize>, text: &str) {
        // Inside a table that is written on one line, a new table stays on that line if it fits.
        let (line, rest) =
            (self.line_start(span.start)..self.line_finish(span.start), span.end..self.line_finish(span.end));
        let is_inside =
            span.end <= line.end && self.text[rest].split("--").next().is_some_and(|rest| rest.contains('}'));
        let joined = on_one_line(text).filter(|joined| is_inside && line.len() - span.len() + joined.len() <= WIDTH);
        self.splice(span.clone(), &joined.unwrap_or_else(|| self.fitted(text, &self.indent_at(span.start))));
    }

    /// Sets a value below the list, and makes the tables on the way that are missing. A last step to an item inserts one
    /// if `inserts`.
    pub fn set(&mut self, list: &List, steps: &[Step], text: &str, inserts: bool) -> Result<(), String> {
        let Some((step, rest)) = steps.split_first() else { return Err("there is nothing to set".into()) };
        let found = match step {
            Step::Item(index) => list.items().nth(*index),
            Step::Field(key) => list.position(key),
        };
        match (found, step) {
            (Some(at), Step::Item(_)) if inserts && rest.is_empty() => self.insert(list, at, text),
            (Some(at), _) if rest.is_empty() => self.replace(list.entries[at].value.clone(), text),
            (Some(at), _) => {
                let value = &list.entries[at].value;
                let inner = self.syntax()?.list_filling(value).cloned();
                return self.set(&inner.ok_or_else(|| self.computed(value))?, rest, text, inserts);
            }
            (None, Step::Item(_)) => {
                let after_items = list.items().last().map_or(list.entries.len(), |last| last + 1);
                self.insert(list, after_items, &nested(rest, text));
            }
            (None, Step::Field(key)) => {
                let rank = |key: Option<&str>| {
                    key.map_or(usize::MAX, |key| {
                        LONG_FIELDS.iter().position(|long| *long == key).map_or(0, |at| at + 1)
                    })
                };
                let is_later = |entry: &ListEntry| {
                    key == "name" || rank(entry.key.as_ref().map(|(key, _)| key.as_str())) > rank(Some(key))
                };
                let at = list.entries.iter().position(is_later).unwrap_or(list.entries.len());
                self.insert(list, at, &format!("{} = {}", key_text(&key.as_str().into()), nested(rest, text)));
            }
        }
        Ok(())
    }

    pub fn computed(&self, span: &Range<usize>) -> String {
        let text: String = self.text[span.clone()].lines().next().unwrap_or("").chars().take(60).collect();
        let line = 1 + self.text[..span.start].matches('\n').count();
        format!("`{text}` on line {line} is computed; change it in the file, or make it a literal")
    }

    /// Puts an entry before the one at this position, or at the end. The text may begin with lines of comments.
    fn insert(&mut self, list: &List, at: usize, text: &str) {
        let (before, after) = (at.checked_sub(1).map(|at| &list.entries[at]), list.entries.get(at));
        let own_lines = [after, before].map(|entry| entry.filter(|entry| !list.is_call && self.has_own_lines(entry)));
        let Range { start: open, end: close } = list.brackets;
        let hanging = self.indent_at(list.whole.start) + &self.indent_step;
        let fits =
            |at: usize| !text.contains('\n') && self.line_finish(at) - self.line_start(at) + text.len() + 2 <= WIDTH;
        match (own_lines, before, after) {
            ([Some(next), _], ..) => {
                let (line, indent) = (self.comments_start(next), self.indent_at(next.start));
                self.splice(line..line, &format!("{indent}{},\n", self.fitted(text, &indent)));
            }
            ([_, Some(last)], ..) => {
                let (line, indent) = (self.next_line(last.comma.unwrap_or(last.value.end)), self.indent_at(last.start));
                self.splice(
                    line..line,
                    &format!("{indent}{}{}\n", self.fitted(text, &indent), if last.comma.is_some() { "," } else { "" }),
                );
                if last.comma.is_none() {
                    self.splice(last.value.end..last.value.end, ",");
                }
            }
            (_, Some(last), _) if list.is_call && !self.text[open..].starts_with('(') => {
                self.splice(last.value.end..last.value.end, &format!(", {text})"));
                self.splice(list.whole.start + self.text[list.whole.start..open].trim_end().len()..open, "(");
            }
            (_, Some(last), _) => {
                let end = last.value.end;
                let gap = if fits(end) || list.is_call { " ".into() } else { format!("\n{hanging}") };
                self.splice(end..end, &format!(",{gap}{}", self.fitted(text, &hanging)));
            }
            (_, None, Some(next)) => {
                let gap = if fits(next.start) { " ".into() } else { format!("\n{hanging}") };
                self.splice(next.start..next.start, &format!("{},{gap}", self.fitted(text, &hanging)));
            }
            _ if list.is_call => self.splice(open + 1..open + 1, &self.fitted(text, &self.indent_at(open))),
            _ if self.begins_line(close - 1) => {
                let line = self.line_start(close - 1);
                self.splice(line..line, &format!("{hanging}{},\n", self.fitted(text, &hanging)));
            }
            _ if fits(open) && !text.starts_with(['{']) && !text.starts_with("ai.") => {
                self.splice(open + 1..open + 1, &format!(" {text}{}", if close - open == 2 { " " } else { "" }));
            }
            _ => self.splice(
                open + 1..open + 1,
                &format!("\n{hanging}{},\n{}", self.fitted(text, &hanging), self.indent_at(open)),
            ),
        }
    }

    /// The comment lines above the entry, which go with it when it moves.
    pub fn comments_above(&self, entry: &ListEntry) -> Range<usize> {
        let line = self.line_start(entry.start);
        if self.has_own_lines(entry) { self.comments_start(entry)..line } else { line..line }
    }

    /// Puts lines of comments above the entry, if it begins a line.
    pub fn add_comments(&mut self, entry: &ListEntry, comments: &str) -> bool {
        let (line, indent) = (self.line_start(entry.start), self.indent_at(entry.start));
        let has_room = self.begins_line(entry.start);
        if has_room {
            self.splice(
                line..line,
                &comments.lines().flat_map(|comment| [&indent, comment.trim(), "\n"]).collect::<String>(),
            );
        }
        has_room
    }

    /// Comments stay.
    pub fn remove(&mut self, list: &List, at: usize) {
        let entry = &list.entries[at];
        let end = entry.comma.unwrap_or(entry.value.end);
        let is_blank = |span: Range<usize>| self.text[span].trim().is_empty();
        let before = at
            .checked_sub(1)
            .map(|at| &list.entries[at])
            .filter(|last| last.comma.is_some_and(|comma| is_blank(comma..entry.start)));
        let inside = list.brackets.start + 1..list.brackets.end - 1;
        let span = if list.is_call && entry.value == list.brackets {
            return self
                .splice(list.whole.start + self.text[list.whole.start..entry.start].trim_end().len()..end, "()");
        } else if is_blank(inside.start..entry.start) && is_blank(end..inside.end) {
            inside
        } else if self.has_own_lines(entry) && !list.is_call && is_blank(end..self.line_finish(end)) {
            self.line_start(entry.start)..self.next_line(end)
        } else if let Some(last) = before.filter(|_| !self.has_own_lines(entry) || list.is_call) {
            last.value.end..entry.value.end
        } else {
            let next = list.entries.get(at + 1).map(|next| next.start).filter(|next| is_blank(end..*next));
            entry.start..next.unwrap_or(end + indent_of(&self.text[end..]).len())
        };
        self.splice(span, "");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(source: &str, change: impl FnOnce(&mut Draft, &List)) -> String {
        let mut draft = Draft::new(&format!("return {source}"));
        let list = Syntax::of(&draft.text).unwrap().lists.pop_first().unwrap().1;
        change(&mut draft, &list);
        draft.text["return ".len()..].into()
    }

    #[test]
    fn a_field_is_added_in_the_manner_of_its_table() {
        for (source, wanted) in [
            ("{}", "{ weight = 2 }"),
            ("{ f = function() return 1, 2 end }", "{ f = function() return 1, 2 end, weight = 2 }"),
            ("{ a = 1, -- why\n}", "{ a = 1, weight = 2, -- why\n}"),
            ("{\r\n\ta = 1 -- why\r\n}", "{\r\n\ta = 1, -- why\r\n\tweight = 2\r\n}"),
            ("{\n  a = 1,\n  -- why\n  run = b,\n}", "{\n  a = 1,\n  weight = 2,\n  -- why\n  run = b,\n}"),
            ("{ ['weight'] = 0x10 --[[ é ]] }", "{ ['weight'] = 2 --[[ é ]] }"),
        ] {
            assert_eq!(
                changed(source, |draft, list| draft.set(list, &[Step::Field("weight".into())], "2", false).unwrap()),
                wanted
            );
        }
    }

    #[test]
    fn missing_tables_are_made_and_new_lines_are_indented_as_the_file_is() {
        let set =
            |source, steps: &[Step], text| changed(source, |draft, list| draft.set(list, steps, text, true).unwrap());
        let within = [Step::Item(1), Step::Field("within".into())];
        assert_eq!(set("ai.move_to('a')", &within, "1"), "ai.move_to('a', { within = 1 })");
        assert_eq!(set("{ run = a, b }", &[Step::Field("run".into())], "f {\n\ta,\n}"), "{ run = f { a }, b }");
        assert_eq!(set("ai.move_to 'a'", &within, "1"), "ai.move_to('a', { within = 1 })");
        assert_eq!(set("{\n    a,\n}", &[Step::Item(0)], "f {\n\tb,\n}"), "{\n    f {\n        b,\n    },\n    a,\n}");
    }

    #[test]
    fn a_removal_leaves_comments_and_no_gap() {
        for (source, at, wanted) in [
            ("{ a }", 0, "{}"),
            ("{ a, b, c }", 0, "{ b, c }"),
            ("{ a, b, c }", 1, "{ a, c }"),
            ("{ a,\n  b }", 1, "{ a }"),
            ("{\n  a,\n  b,\n}", 0, "{\n  b,\n}"),
            ("{\n  a, -- why\n  b,\n}", 0, "{\n  -- why\n  b,\n}"),
            ("ai.act('a', {})", 1, "ai.act('a')"),
        ] {
            assert_eq!(changed(source, |draft, list| draft.remove(list, at)), wanted);
        }
    }
}
