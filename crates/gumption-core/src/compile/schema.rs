//! How each kind of behaviour and its fields are described.
//!
//! The compiler takes from here which fields a table may have, and their defaults. The editor's palette and forms, the
//! type definitions and the lints are made from the same descriptions.

use serde::Serialize;

use super::{Builder, Spec};
use crate::runtime::brain::{BodySpec, Def};
use crate::runtime::update::NodeLogic;

/// How one of `ai`'s constructors is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Form {
    /// With one table, which becomes the result.
    Table,
    /// With positional arguments, which become the result's items.
    Arguments,
    /// Not at all: it is a constant.
    Marker,
}

/// What a field holds.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "is", content = "of", rename_all = "camelCase")]
pub enum FieldType {
    /// These four are an expression in quotes, a function or a constant.
    Condition,
    Amount,
    Place,
    Expression,
    Assignments,
    Number,
    Flag,
    Text,
    /// One string, or a list of them.
    Words,
    /// The same, for the tags of bodies to look for.
    Tags,
    Vector,
    /// The name of one of the agent's keys, with the Lua that would declare a new one.
    Key(&'static str),
    /// The name of a state of the nearest machine.
    State,
    /// The name of a behaviour.
    Name,
    Choice(&'static [&'static str]),
    /// With its type, as lua-language-server writes it.
    Function(&'static str),
    /// A key's default value.
    Declaration,
    Curve,
    Any,
    /// With the fields that its parent lets it have besides its own.
    Behaviour(&'static TableSchema),
    Table(&'static TableSchema),
    List(&'static FieldType),
    Map(&'static FieldType),
    Either(&'static [FieldType]),
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Field {
    pub name: &'static str,
    pub holds: FieldType,
    pub about: &'static str,
    /// A default that is no number is told in `about`.
    pub default: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct TableSchema {
    /// Its class in the type definitions.
    pub name: &'static str,
    /// What such a table is, as in "a layer of `ai.layers`".
    pub noun: &'static str,
    pub fields: &'static [Field],
    pub items: Option<&'static FieldType>,
    /// The Lua of a new one.
    pub example: &'static str,
}

pub type Compile = fn(&mut Builder, &mut Spec) -> Box<dyn NodeLogic>;

/// One of `ai`'s constructors, or a kind of behaviour that is written without one.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Kind {
    pub name: &'static str,
    pub about: &'static str,
    /// `None` for a kind that no constructor makes.
    pub form: Option<Form>,
    /// With [`Form::Arguments`], its fields are the arguments. A `$` in its example stands for a child.
    pub schema: TableSchema,
    /// What the brain must have for the example to load: a path such as `memory.spot`, and its Lua.
    pub needs: &'static [(&'static str, &'static str)],
    /// `None` for what is no behaviour, such as a curve.
    #[serde(rename = "isBehaviour", serialize_with = "is_some")]
    pub compile: Option<Compile>,
}

fn is_some<S: serde::Serializer>(compile: &Option<Compile>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(compile.is_some())
}

pub const fn field(name: &'static str, holds: FieldType, about: &'static str) -> Field {
    Field { name, holds, about, default: None }
}

impl Field {
    pub const fn or(self, default: f64) -> Self {
        Self { default: Some(default), ..self }
    }
}

pub const fn table(name: &'static str, noun: &'static str, fields: &'static [Field]) -> TableSchema {
    TableSchema { name, noun, fields, items: None, example: "{}" }
}

impl TableSchema {
    pub const fn with_items(self, items: &'static FieldType) -> Self {
        Self { items: Some(items), ..self }
    }

    pub const fn like(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

impl Kind {
    /// One that is called with a table.
    pub const fn new(name: &'static str, about: &'static str, example: &'static str, fields: &'static [Field]) -> Self {
        let schema = table("", "", fields).like(example);
        Self { name, about, form: Some(Form::Table), schema, needs: &[], compile: None }
    }

    pub const fn positional(self) -> Self {
        Self { form: Some(Form::Arguments), ..self }
    }

    pub const fn with_items(self, items: &'static FieldType) -> Self {
        Self { schema: self.schema.with_items(items), ..self }
    }

    pub const fn needing(self, needs: &'static [(&'static str, &'static str)]) -> Self {
        Self { needs, ..self }
    }

    pub const fn compiled_by(self, compile: Compile) -> Self {
        Self { compile: Some(compile), ..self }
    }
}

impl FieldType {
    /// Of several, the one that this value is meant as.
    pub(crate) fn fitting(&'static self, value: &Def) -> &'static Self {
        let Self::Either(all) = self else { return self };
        let table = if let Def::Table(table) = value { Some(table) } else { None };
        let is_list = table.is_some_and(|table| table.kind.is_none() && !table.items.is_empty());
        let fits = |one: &&Self| match one {
            Self::List(_) => is_list,
            Self::Table(_) => table.is_some() && !is_list,
            Self::Behaviour(_) => !is_list && !matches!(value, Def::Plain(_)),
            _ => table.is_none(),
        };
        all.iter().find(fits).unwrap_or(&all[0])
    }

    /// The extra fields of the behaviours that it holds.
    pub fn child_schema(&self) -> Option<&'static TableSchema> {
        match self {
            Self::Behaviour(schema) => Some(schema),
            Self::List(inner) | Self::Map(inner) => inner.child_schema(),
            Self::Either(all) => all.iter().find_map(Self::child_schema),
            _ => None,
        }
    }
}

/// What the builder is told of the choosers and leaves, which are built on it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grammar {
    pub kinds: &'static [&'static [Kind]],
    /// The fields that only a brain has.
    pub brain: Option<&'static TableSchema>,
    /// Reads a brain's `body`.
    pub body: Option<fn(&mut Builder, &mut Spec) -> Option<BodySpec>>,
}

impl Grammar {
    pub fn kinds(&self) -> impl Iterator<Item = &'static Kind> + use<> {
        self.kinds.iter().copied().flatten()
    }

    /// The kind of a table that this constructor made.
    pub fn kind(&self, constructor: Option<&str>) -> Option<&'static Kind> {
        self.kinds().find(|kind| kind.name == constructor.unwrap_or("behaviour"))
    }

    /// Where a field belongs that only a brain has, or the child of some chooser.
    pub(super) fn home_of(&self, field: &str) -> Option<String> {
        let types =
            self.kinds().flat_map(|kind| kind.schema.fields.iter().map(|one| &one.holds).chain(kind.schema.items));
        let homes =
            types.filter_map(FieldType::child_schema).chain(self.brain).filter(|home| home.field(field).is_some());
        homes.map(|home| home.noun.to_owned()).reduce(|all, noun| format!("{all} or {noun}"))
    }
}
