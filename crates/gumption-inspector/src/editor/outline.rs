//! A brain's definition as the page draws it. `page/protocol.js` describes the fields.

use std::collections::BTreeMap;
use std::ops::Range;

use gumption::inspect::editing::Definition;
use gumption::{Brain, Place, Value};
use serde_json::{Map, json};

use super::document::{Document, text_of};
use crate::values::{shortened, shown};

const MOST_SHARERS: usize = 12;

pub(super) struct OutlineWriter<'d> {
    document: &'d Document,
    /// Those who use each table or function, by the file and the start of its text.
    users: BTreeMap<(&'d str, usize), Vec<String>>,
}

impl<'d> OutlineWriter<'d> {
    pub fn new(document: &'d Document) -> Self {
        let mut users = BTreeMap::<_, Vec<_>>::new();
        for (name, (brain, root)) in &document.brains {
            let (behaviours, mut ahead) = (Vec::from_iter(brain.behaviours()), vec![(root, "")]);
            while let Some((part, around)) = ahead.pop() {
                let around = part
                    .behaviour
                    .filter(|index| *index > 0)
                    .and_then(|index| behaviours[index].name())
                    .unwrap_or(around);
                if let Some((file, span)) =
                    document.made_by(part).filter(|_| part.constructor.as_deref() != Some("step"))
                {
                    users.entry((file, span.start)).or_default().push(if around.is_empty() {
                        name.clone()
                    } else {
                        format!("{name} › {around}")
                    });
                }
                ahead.extend(part.parts().map(|inner| (inner, around)));
            }
        }
        Self { document, users }
    }

    pub fn brain(&self, brain: &Brain, root: &Definition) -> serde_json::Value {
        self.part(&Vec::from_iter(brain.behaviours()), None, root)
    }

    fn part(
        &self,
        behaviours: &[gumption::inspect::Behaviour<'_>],
        parent: Option<&Definition>,
        part: &Definition,
    ) -> serde_json::Value {
        let (document, mut view) = (self.document, Map::new());
        let mut set = |key: &str, value: serde_json::Value| drop(view.insert(key.into(), value));
        let span = |file: &str, span: Range<usize>| json!({ "file": file, "start": span.start, "end": span.end });
        let of_place = |place: &Place| span(place.file(), place.span());
        match (document.written(part), &part.place) {
            (Some(place), _) => set("written", of_place(place)),
            (None, Some(line)) if parent.is_some() => set("byCode", of_place(line)),
            _ => {}
        }
        let is_step = parent.is_some_and(|parent| parent.constructor.as_deref() == Some("step"));
        if !is_step
            && document.written(part).is_some()
            && parent.is_some_and(|parent| document.position_in(parent, part).is_none())
        {
            set("isInherited", true.into());
        }
        if let Some(value) = &part.value {
            set(
                "value",
                match value {
                    Value::String(text) => json!(&**text),
                    Value::Boolean(flag) => json!(flag),
                    Value::Number(number) if number.is_finite() => json!(number),
                    other => json!({ "text": shown(other), "isVector": other.as_vector().is_some() }),
                },
            );
            let text = document.written(part).map_or("", text_of);
            set("isLiteral", is_literal(text).into());
        }
        if let Some((file, made)) = document.made_by(part) {
            if let Some(function) = document.files[file].syntax.function_around(&made) {
                set("generator", json!({ "name": function.name, "span": span(file, function.span.clone()) }));
            }
            if let Some(users) = self.users.get(&(file, made.start)).filter(|users| users.len() > 1) {
                set("users", json!({ "count": users.len(), "names": users[..users.len().min(MOST_SHARERS)] }));
            }
            set("made", span(file, made));
        }
        if let Some(behaviour) = part.behaviour.map(|index| behaviours[index]) {
            set(
                "behaviour",
                json!({ "path": behaviour.path(), "name": behaviour.name(), "label": shortened(&behaviour.label(), 200), "kind": behaviour.kind() }),
            );
        }
        part.constructor.as_deref().inspect(|name| set("kind", json!(name)));
        if part.is_function {
            set("isFunction", true.into());
        } else if part.value.is_none() && part.origin.is_some() {
            set("items", part.items.iter().map(|item| self.part(behaviours, Some(part), item)).collect());
            let mut fields = Vec::from_iter(&part.fields);
            fields.sort_by_key(|(_, field)| {
                (document.position_in(part, field).is_none(), field.place.as_ref().map(|place| place.span().start))
            });
            set(
                "fields",
                fields.iter().map(|(name, field)| json!([&**name, self.part(behaviours, Some(part), field)])).collect(),
            );
        }
        view.into()
    }
}

/// Whether the text is a plain number, flag, vector or string, and no expression that gives one.
pub(crate) fn is_literal(text: &str) -> bool {
    let is_simple_string = text.len() >= 2
        && ['"', '\''].iter().any(|mark| text.starts_with(*mark) && text[1..].find(*mark) == Some(text.len() - 2));
    let may_be = text.starts_with(|first: char| "\"'[-.".contains(first) || first.is_ascii_digit())
        || text.starts_with("vector.")
        || text == "math.huge";
    is_simple_string || ["true", "false"].contains(&text) || (may_be && crate::source::parse_typed(text).is_some())
}
