//! Changes literals in a file's text, and nothing around them.

use std::ops::Range;

use super::literal::{Literal, Written, WrittenEntry, WrittenKind, WrittenTable, entry_text};

/// The edits to one file.
pub(crate) struct Rewrite<'a> {
    source: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Rewrite<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, edits: Vec::new() }
    }

    /// Changes the expression at `span`, whose value is `before`. Parts that stay the same may be computed.
    pub fn replace(&mut self, span: Range<usize>, before: &Literal, after: &Literal) -> Result<(), String> {
        let written = Written::at(self.source, span.clone()).ok_or_else(|| self.computed(&span))?;
        self.change(&written, before, after)
    }

    /// Adds a field to the table at `span`.
    pub fn add_field(&mut self, span: Range<usize>, key: &str, value: &Literal) -> Result<(), String> {
        let Some(Written { form: WrittenKind::Table(table), .. }) = Written::at(self.source, span.clone()) else {
            return Err(self.computed(&span));
        };
        // The field may be there already, with a value that came out as nil.
        match table.entries.iter().find(|entry| entry.key_text().as_deref() == Some(key)) {
            Some(entry) => self.change(&entry.value, &Literal::Plain(gumption::Value::Nil), value)?,
            None => self.append(&table, &[entry_text(Some(key), value)]),
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<String, String> {
        self.edits.sort_by(|a, b| (a.0.start, a.0.end, &a.1).cmp(&(b.0.start, b.0.end, &b.1)));
        self.edits.dedup();
        let (mut text, mut copied) = (String::new(), 0);
        for (span, replacement) in &self.edits {
            let Some(between) = self.source.get(copied..span.start) else {
                return Err(format!(
                    "line {} is shared by values that were tuned differently",
                    self.line_of(span.start)
                ));
            };
            text.extend([between, replacement]);
            copied = span.end;
        }
        Ok(text + &self.source[copied..])
    }

    fn line_of(&self, offset: usize) -> usize {
        1 + self.source.bytes().take(offset).filter(|byte| *byte == b'\n').count()
    }

    fn computed(&self, span: &Range<usize>) -> String {
        let text: String = self.source[span.clone()].lines().next().unwrap_or("").chars().take(60).collect();
        format!(
            "`{text}` on line {} is computed; change it in the file, or make it a literal",
            self.line_of(span.start)
        )
    }

    fn change(&mut self, written: &Written, before: &Literal, after: &Literal) -> Result<(), String> {
        match (&written.form, before, after) {
            _ if before == after => {}
            (WrittenKind::Table(table), Literal::Table(old_kind, old), Literal::Table(new_kind, new)) => {
                let stays_the_same_kind = old_kind == new_kind;
                if !stays_the_same_kind {
                    let ((_, span), name) =
                        table.constructor.as_ref().zip(new_kind.clone()).ok_or_else(|| self.computed(&written.span))?;
                    self.edits.push((span.clone(), name));
                }
                self.change_entries(table, if stays_the_same_kind { old } else { &[] }, new)?;
            }
            // A literal that differs from the running value was overwritten by the script later.
            (WrittenKind::Plain(value), Literal::Plain(old), _) if value == old => {
                self.edits.push((written.span.clone(), after.to_string()));
            }
            _ => return Err(self.computed(&written.span)),
        }
        Ok(())
    }

    fn change_entries(
        &mut self,
        table: &WrittenTable,
        before: &[(Option<String>, Literal)],
        after: &[(Option<String>, Literal)],
    ) -> Result<(), String> {
        let (before, mut after) = (addressed(before.iter().cloned()), addressed(after.iter().cloned()));
        let mut spare = Vec::new();
        for (address, entry) in addressed(table.entries.iter().map(|entry| (entry.key_text(), entry))) {
            let old = before.iter().find(|(other, _)| *other == address);
            match (old, after.iter().position(|(other, _)| *other == address)) {
                (Some((_, old)), Some(at)) => self.change(&entry.value, old, &after.remove(at).1)?,
                _ if entry.value.is_literal() => spare.push(entry),
                _ => return Err(self.computed(&entry.value.span)),
            }
        }
        // What is unchanged and unwritten is a default.
        after.retain(|entry| !before.contains(entry));
        let added: Vec<String> =
            after.iter().map(|(address, value)| entry_text(address.as_deref().ok(), value)).collect();
        // New entries take the places of old ones, so that the layout stays.
        for (entry, text) in spare.iter().zip(&added) {
            self.edits.push((entry.start..entry.value.span.end, text.clone()));
        }
        match spare.get(added.len()..) {
            Some(unwanted) => self.remove(table, unwanted),
            None => self.append(table, &added[spare.len()..]),
        }
        Ok(())
    }

    fn remove(&mut self, table: &WrittenTable, unwanted: &[&WrittenEntry]) {
        for entry in unwanted {
            let start = self.source[..entry.start].trim_end_matches([' ', '\t']).len();
            let end = entry.separator.as_ref().map_or(entry.value.span.end, |separator| separator.end);
            let line_end = ["\r\n", "\n"].into_iter().find(|mark| self.source[end..].starts_with(mark));
            let own_line = line_end.filter(|_| self.source[..start].ends_with('\n'));
            self.edits.push((start..end + own_line.map_or(0, str::len), String::new()));
        }
        // A table without a trailing comma gets none.
        let last_kept = table.entries.iter().rfind(|entry| unwanted.iter().all(|other| other.start != entry.start));
        if table.entries.last().is_some_and(|last| last.separator.is_none()) {
            self.edits.extend(last_kept.and_then(|kept| kept.separator.clone()).map(|comma| (comma, String::new())));
        }
    }

    fn append(&mut self, table: &WrittenTable, entries: &[String]) {
        let closing = table.braces.end - 1;
        let closing_line = self.indent_before(closing).map(|indent| closing - indent.len());
        let indent = table.entries.iter().find_map(|entry| self.indent_before(entry.start));
        let list = entries.join(", ");
        let (at, text) = match (table.entries.last(), closing_line.zip(indent)) {
            (None, _) if table.braces.len() == 2 => (closing, format!(" {list} ")),
            (None, _) => (table.braces.start + 1, format!(" {list}")),
            (Some(WrittenEntry { separator: None, value, .. }), _) => (value.span.end, format!(", {list}")),
            (Some(WrittenEntry { separator: Some(comma), .. }), None) => (comma.end, format!(" {list},")),
            (Some(_), Some((line, indent))) => {
                let line_end = if self.source[..line].ends_with("\r\n") { "\r\n" } else { "\n" };
                (line, entries.iter().flat_map(|entry| [indent, entry, ",", line_end]).collect())
            }
        };
        self.edits.push((at..at, text));
    }

    /// The blanks from the start of the line to this offset, if there is nothing else.
    fn indent_before(&self, offset: usize) -> Option<&'a str> {
        let text = self.source[..offset].trim_end_matches([' ', '\t']);
        text.ends_with('\n').then(|| &self.source[text.len()..offset])
    }
}

/// Gives each entry its key, or else its position among the items.
fn addressed<T>(entries: impl Iterator<Item = (Option<String>, T)>) -> Vec<(Result<String, usize>, T)> {
    let mut items = 0;
    let address = |(key, value): (Option<String>, T)| {
        items += usize::from(key.is_none());
        (key.ok_or(items), value)
    };
    entries.map(address).collect()
}

#[cfg(test)]
mod tests {
    use super::super::parse_typed;
    use super::*;

    fn literal(text: &str) -> Literal {
        let (kind, rest) = text.split_once(' ').filter(|_| text.starts_with("ai.")).unzip();
        match Literal::from(&parse_typed(rest.unwrap_or(text)).unwrap()) {
            Literal::Table(_, entries) => Literal::Table(kind.map(str::to_owned), entries),
            plain => plain,
        }
    }

    fn replaced(source: &str, before: &str, after: &str) -> Result<String, String> {
        let mut rewrite = Rewrite::new(source);
        rewrite.replace(0..source.len(), &literal(before), &literal(after))?;
        rewrite.finish()
    }

    #[test]
    fn only_the_changed_literals_are_touched() {
        for (source, before, after, wanted) in [
            ("-1.50", "-1.5", "2", "2"),
            ("{ 0x10 --[[ é ]], MOST }", "{ 16, 9 }", "{ 3, 9 }", "{ 3 --[[ é ]], MOST }"),
            (
                "ai.b({width=.1})",
                "ai.b { center = 1, width = 0.1 }",
                "ai.b { center = 1, width = 2 }",
                "ai.b({width=2})",
            ),
            ("ai.b {}", "ai.b { center = 1 }", "ai.b { center = 2 }", "ai.b { center = 2 }"),
            ("ai.b { x = 1, y = 2 }", "ai.b { x = 1, y = 2 }", "ai.c { at = 3 }", "ai.c { at = 3 }"),
            ("ai.c { at = 3 }", "ai.c { at = 3 }", "ai.b { x = 1, y = 2 }", "ai.b { x = 1, y = 2 }"),
            ("{\r\n\t1, -- one\r\n}", "{ 1 }", "{ 5, 6 }", "{\r\n\t5, -- one\r\n\t6,\r\n}"),
            ("{\n  1, -- one\n  2,\n  3, -- three\n}", "{ 1, 2, 3 }", "{ 1 }", "{\n  1, -- one\n -- three\n}"),
        ] {
            assert_eq!(replaced(source, before, after).as_deref(), Ok(wanted));
        }
    }

    #[test]
    fn a_computed_value_is_refused_with_its_line() {
        for (source, before, after) in [
            ("{\n2 * n }", "{ 4 }", "{ 5 }"),
            ("{\n3 }", "{ 4 }", "{ 5 }"),
            ("{\nmine { 4 } }", "{ { 4 } }", "{ { 5 } }"),
            ("ai.b {\nx = n }", "ai.b { x = 1 }", "ai.c { at = 1 }"),
        ] {
            assert!(replaced(source, before, after).unwrap_err().contains("on line 2 is computed"), "{source}");
        }
    }

    #[test]
    fn a_field_is_added_in_the_manner_of_its_table() {
        for (source, wanted) in [
            ("{ f = function() return 1, 2 end }", "{ f = function() return 1, 2 end, weight = 2 }"),
            ("{ a = 1, -- why\n}", "{ a = 1, weight = 2, -- why\n}"),
            ("{\n    a = 1,\n  }", "{\n    a = 1,\n    weight = 2,\n  }"),
        ] {
            let mut rewrite = Rewrite::new(source);
            rewrite.add_field(0..source.len(), "weight", &literal("2")).unwrap();
            assert_eq!(rewrite.finish().unwrap(), wanted);
        }
        assert!(Rewrite::new("{ weight = w }").add_field(0..14, "weight", &literal("2")).is_err());
    }

    #[test]
    fn one_literal_cannot_take_two_values() {
        let tuned_to = |values: [&str; 2]| {
            let mut rewrite = Rewrite::new("1");
            values.iter().try_for_each(|value| rewrite.replace(0..1, &literal("1"), &literal(value)))?;
            rewrite.finish()
        };
        assert_eq!(tuned_to(["2", "2"]).as_deref(), Ok("2"));
        assert!(tuned_to(["2", "3"]).is_err());
    }
}
