//! Checks the `look` of a brain, a tool or a scene. The library only passes it on, but a viewer has no lines to blame.

use super::{Builder, Spec};
use crate::base::diagnostic::unknown;
use crate::base::error::{Error, Result};
use crate::base::value::{Type, Value};
use crate::compile::schema::{Field, FieldType as T, TableSchema, field, table};
use crate::runtime::brain::Entry;

const ICON: Field = field("icon", T::Text, "One of the inspector's icons, such as `guard`.");
const COLOR: Field = field("color", T::Text, "A name such as `teal`, or `#rrggbb`.");
const SIZE: Field = field("size", T::Number, "In cells.");
const HIDDEN: Field = field("hidden", T::Flag, "It is not drawn.");
const BAR: TableSchema = table(
    "Bar",
    "a bar",
    &[
        field("key", T::Key("0"), "A number key."),
        field("min", T::Number, "The value of an empty bar."),
        field("max", T::Number, "The value of a full one."),
        COLOR,
        field("mark", T::Number, "A value to mark on it."),
    ],
)
.like(r#"{ key = "health" }"#);
const VARIANT: TableSchema = table(
    "Variant",
    "a variant",
    &[
        field("key", T::Key("false"), "It applies while this key is true, or equals `is`."),
        field("is", T::Any, "The value to compare with."),
        field("running", T::Name, "It applies while this behaviour runs."),
        ICON,
        COLOR,
        SIZE,
        HIDDEN,
    ],
)
.like(r#"{ key = "alert", color = "red" }"#);
pub const LOOK: TableSchema = table(
    "Look",
    "a look",
    &[
        ICON,
        COLOR,
        SIZE,
        HIDDEN,
        field("moves", T::Flag, "It is a solid disc, and not a pale tile."),
        field("layer", T::Number, "Higher is drawn on top."),
        field("label", T::Key(r#""""#), "A key whose value is written under it."),
        field("badge", T::Key(r#""""#), "A string key whose value names an icon to draw beside it."),
        field("bars", T::List(&T::Either(&[T::Key("0"), T::Table(&BAR)])), "Number keys to show."),
        field("when", T::List(&T::Table(&VARIANT)), "Other looks. The first that applies is drawn."),
    ],
);
const OF_TOOL: TableSchema = table("", "", &[ICON, COLOR, field("drag", T::Flag, "")]);
const OF_SCENE: TableSchema = table("", "", &[field("tool", T::Text, "")]);

/// The inspector's page has a picture for each.
const ICONS: &str = "person guard raider archer thief librarian settler dog food water coffee fridge sink bed wall door \
    door_open ladder gold book shelf lamp key chest desk chair workbench tree rock bush fire house well sword shield flag \
    target star heart noise eye clue chat sleep erase circle square diamond triangle";
const COLORS: [&str; 10] = ["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "brown", "gray"];
const MOST_BARS: usize = 8;
const MOST_VARIANTS: usize = 32;

/// Checks a tool's `look`.
pub fn of_tool(look: &Entry) -> Result<()> {
    alone(look, &OF_TOOL, |builder, spec| {
        builder.icon(spec);
        builder.color(spec);
        builder.flag(spec, "drag");
    })
}

/// Checks the `look` of a scene that has these tools.
pub fn of_scene(look: &Entry, tools: &[&str]) -> Result<()> {
    alone(look, &OF_SCENE, |builder, spec| builder.word(spec, "tool", "tool", tools))
}

fn alone(look: &Entry, schema: &'static TableSchema, read: impl FnOnce(&mut Builder, &mut Spec)) -> Result<()> {
    let mut builder = Builder::default();
    builder.part(look, "`look`", schema, read);
    if builder.errors.is_empty() { Ok(()) } else { Err(Error::script(builder.errors)) }
}

impl Builder {
    /// Checks a brain's `look`, once its keys and behaviours are known.
    pub(super) fn check_look(&mut self, look: &Entry, is_inherited: bool) {
        self.part(look, "`look`", &LOOK, |this, spec| {
            this.style(spec);
            this.number(spec, "layer", f64::MIN..=f64::MAX);
            this.flag(spec, "moves");
            this.key_field(spec, "label", None);
            this.key_field(spec, "badge", Some(Type::String));
            this.short_list(spec, "bars", MOST_BARS).iter().for_each(|bar| this.bar(bar));
            for variant in this.short_list(spec, "when", MOST_VARIANTS) {
                this.part(&variant, "each of `when`", &VARIANT, |this, spec| this.variant(spec, is_inherited));
            }
        });
    }

    fn part(
        &mut self,
        entry: &Entry,
        what: &str,
        schema: &'static TableSchema,
        read: impl FnOnce(&mut Self, &mut Spec),
    ) {
        let Some(mut spec) = self.as_table(entry, what).map(|table| Spec::of(table, schema)) else { return };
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
        self.part(bar, "each of `bars`", &BAR, |this, spec| {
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
