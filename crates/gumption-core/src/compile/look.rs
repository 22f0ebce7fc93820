//! Checks the `look` of a brain, a tool or a scene. The library only passes it on, but a viewer has no lines to blame.

use super::{Builder, Spec};
use crate::base::diagnostic::unknown;
use crate::base::error::{Error, Result};
use crate::base::value::{Type, Value};
use crate::runtime::brain::Entry;

/// The inspector's page has a picture for each.
const ICONS: &str = "person guard raider archer thief librarian settler dog food water coffee fridge sink bed wall door \
    door_open ladder gold book shelf lamp key chest desk chair workbench tree rock bush fire house well sword shield flag \
    target star heart noise eye clue chat sleep erase circle square diamond triangle";
const COLORS: [&str; 10] = ["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "brown", "gray"];
const MOST_BARS: usize = 8;
const MOST_VARIANTS: usize = 32;

/// Checks a tool's `look`.
pub fn of_tool(look: &Entry) -> Result<()> {
    alone(look, |builder, spec| {
        builder.icon(spec);
        builder.color(spec);
        builder.flag(spec, "drag");
    })
}

/// Checks the `look` of a scene that has these tools.
pub fn of_scene(look: &Entry, tools: &[&str]) -> Result<()> {
    alone(look, |builder, spec| builder.word(spec, "tool", "tool", tools))
}

fn alone(look: &Entry, read: impl FnOnce(&mut Builder, &mut Spec)) -> Result<()> {
    let mut builder = Builder::default();
    builder.part(look, "`look`", read);
    if builder.errors.is_empty() { Ok(()) } else { Err(Error::script(builder.errors)) }
}

impl Builder {
    /// Checks a brain's `look`, once its keys and behaviours are known.
    pub(super) fn check_look(&mut self, look: &Entry, is_inherited: bool) {
        self.part(look, "`look`", |this, spec| {
            this.style(spec);
            this.number(spec, "layer", f64::MIN..=f64::MAX);
            this.flag(spec, "moves");
            this.key_field(spec, "label", None);
            this.key_field(spec, "badge", Some(Type::String));
            this.short_list(spec, "bars", MOST_BARS).iter().for_each(|bar| this.bar(bar));
            for variant in this.short_list(spec, "when", MOST_VARIANTS) {
                this.part(&variant, "each of `when`", |this, spec| this.variant(spec, is_inherited));
            }
        });
    }

    fn part(&mut self, entry: &Entry, what: &str, read: impl FnOnce(&mut Self, &mut Spec)) {
        let Some(mut spec) = self.as_table(entry, what).map(Spec::new) else { return };
        read(self, &mut spec);
        if let Some(item) = spec.items().first() {
            self.error(item.place.clone(), format!("{what} takes only named fields"));
        }
        self.close(spec);
    }

    fn short_list(&mut self, spec: &mut Spec, field: &'static str, most: usize) -> Vec<Entry> {
        let list = self.list(spec, field);
        if let Some(extra) = list.get(most) {
            self.error(extra.place.clone(), format!("`{field}` has at most {most} entries, not {}", list.len()));
        }
        list
    }

    fn bar(&mut self, bar: &Entry) {
        if bar.plain().is_some() {
            self.named_key(bar, "each of `bars`", Some(Type::Number));
            return;
        }
        self.part(bar, "each of `bars`", |this, spec| {
            this.required(spec, "key");
            this.key_field(spec, "key", Some(Type::Number));
            let [min, max, _] = ["min", "max", "mark"].map(|field| this.number(spec, field, f64::MIN..=f64::MAX));
            if min.zip(max).is_some_and(|(min, max)| min >= max) {
                this.error(spec.place(), "a bar's `min` must be below its `max`");
            }
            this.color(spec);
        });
    }

    fn variant(&mut self, spec: &mut Spec, is_inherited: bool) {
        self.style(spec);
        let [key, is, running] = ["key", "is", "running"].map(|field| spec.get(field));
        if key.is_none() && (running.is_none() || is.is_some()) {
            self.error(spec.place(), "each of `when` needs a `key`, with or without `is`, or else `running`");
        }
        let ty = self.key_field(spec, "key", None);
        if let Some((is, ty)) = is.zip(ty).filter(|(is, ty)| is.plain().and_then(Value::type_of) != Some(*ty)) {
            self.mismatch::<()>(
                &is,
                "`is`",
                if matches!(ty, Type::Table | Type::Agent) { "left out" } else { ty.noun() },
            );
        }
        // A derived brain may have replaced the behaviour, which is no mistake of the look.
        if !is_inherited {
            let names: Vec<_> = self.nodes.iter().filter_map(|node| node.name.clone()).collect();
            self.word(spec, "running", "behaviour", &names.iter().map(|name| &**name).collect::<Vec<_>>());
        }
    }

    fn style(&mut self, spec: &mut Spec) {
        self.icon(spec);
        self.color(spec);
        self.number(spec, "size", 0.05..=100.0);
        self.flag(spec, "hidden");
    }

    fn icon(&mut self, spec: &mut Spec) {
        self.word(spec, "icon", "icon", &ICONS.split(' ').collect::<Vec<_>>());
    }

    fn color(&mut self, spec: &mut Spec) {
        let color = self.text(spec, "color").unwrap_or_default();
        match color.strip_prefix('#') {
            Some(digits) if digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => {}
            Some(_) => {
                let place = spec.get("color").and_then(|entry| entry.place);
                self.error(place, format!("`{color}` is not a colour: write six digits, as in `#ff8800`"));
            }
            None => self.word(spec, "color", "colour", &COLORS),
        }
    }

    fn word(&mut self, spec: &mut Spec, field: &'static str, what: &str, known: &[&str]) {
        if let Some(word) = self.text(spec, field).filter(|word| !known.contains(&&**word)) {
            self.error(spec.get(field).and_then(|entry| entry.place), unknown(what, &word, known.iter().copied()));
        }
    }

    fn key_field(&mut self, spec: &mut Spec, field: &'static str, wanted: Option<Type>) -> Option<Type> {
        self.named_key(&spec.get(field)?, &format!("`{field}`"), wanted)
    }

    /// The type of the key of memory that the entry names.
    fn named_key(&mut self, entry: &Entry, what: &str, wanted: Option<Type>) -> Option<Type> {
        let name = self.as_text(entry, what)?;
        let mistake = match (self.layout.find(&name), wanted) {
            (None, _) => unknown("key", &name, self.layout.names()),
            (Some(column), Some(wanted)) if column.ty != wanted => {
                format!("{what} must name a key that holds {}, and `{name}` holds {}", wanted.noun(), column.ty.noun())
            }
            (Some(column), _) => return Some(column.ty),
        };
        self.error(entry.place.clone(), mistake);
        None
    }
}
