//! Writes the type definitions of choosers, leaves and their tables, from their descriptions.

use std::collections::BTreeMap;

use gumption::inspect::editing::{BEHAVIOUR, BRAIN, Field, FieldType, Form, Kind, TableSchema, kinds};

const HEAD: &str = "\
---@meta
-- The choosers, the leaves and the tables that brains are made of, for lua-language-server. This file never runs.

---@alias gumption.Condition string|boolean|fun(self: gumption.Agent): any
---@alias gumption.Amount string|number|fun(self: gumption.Agent): number
---@alias gumption.Destination string|vector|fun(self: gumption.Agent): gumption.Place
---@alias gumption.Expression string|number|boolean|table|fun(self: gumption.Agent, place: any): any
---@alias gumption.Tags string|string[]
---@alias gumption.Child gumption.Behaviour|gumption.Brain|fun(self: gumption.Agent, dt: number): any

---@class gumption.Curve

---@class gumption.Marker
";

#[derive(Default)]
struct TypeWriter {
    classes: BTreeMap<String, String>,
    /// The classes of the children of choosers.
    roles: Vec<String>,
}

fn about(field: &Field) -> String {
    format!("{}{}", field.about, field.default.map(|default| format!(" By default {default}.")).unwrap_or_default())
}

impl TypeWriter {
    fn name(&mut self, ty: &FieldType) -> String {
        match ty {
            FieldType::Condition => "gumption.Condition".into(),
            FieldType::Amount => "gumption.Amount".into(),
            FieldType::Place => "gumption.Destination".into(),
            FieldType::Expression => "gumption.Expression".into(),
            FieldType::Number => "number".into(),
            FieldType::Flag => "boolean".into(),
            FieldType::Vector => "vector".into(),
            FieldType::Curve => "gumption.Curve".into(),
            FieldType::Assignments | FieldType::Text | FieldType::Key(_) | FieldType::Name => "string".into(),
            FieldType::State => "string|gumption.Marker".into(),
            FieldType::Words | FieldType::Tags => "gumption.Tags".into(),
            FieldType::Declaration | FieldType::Any => "any".into(),
            FieldType::Choice(words) => Vec::from_iter(words.iter().map(|word| format!("{word:?}"))).join("|"),
            FieldType::Function(signature) => (*signature).into(),
            FieldType::Behaviour(role) if role.fields.is_empty() => "gumption.Child".into(),
            FieldType::Behaviour(role) => {
                let class = self.class(role.name, ": gumption.Behaviour", role);
                self.roles.extend((!self.roles.contains(&class)).then(|| class.clone()));
                format!("{class}|gumption.Child")
            }
            FieldType::Table(schema) => self.class(schema.name, "", schema),
            FieldType::List(inner) => format!("({})[]", self.name(inner)),
            FieldType::Map(inner) => format!("table<string, {}>", self.name(inner)),
            FieldType::Either(all) => Vec::from_iter(all.iter().map(|one| self.name(one))).join("|"),
        }
    }

    fn class(&mut self, name: &str, parent: &str, schema: &TableSchema) -> String {
        let mut text = format!("\n---@class gumption.{name}{parent}\n");
        text.extend(schema.items.map(|items| format!("---@field [integer] {}\n", self.name(items))));
        text.extend(
            schema
                .fields
                .iter()
                .map(|field| format!("---@field {}? {} # {}\n", field.name, self.name(&field.holds), about(field))),
        );
        self.classes.insert(name.into(), text);
        format!("gumption.{name}")
    }

    fn constructor(&mut self, kind: &Kind) -> String {
        let parameters = match kind.form {
            None => return String::new(),
            Some(Form::Marker) => {
                return format!("\n---{}\n---@type gumption.Marker\nai.{} = nil\n", kind.about, kind.name);
            }
            Some(Form::Arguments) => {
                kind.schema.fields.iter().map(|field| (field.name, self.name(&field.holds), about(field))).collect()
            }
            Some(Form::Table) => {
                let name: String =
                    kind.name.split(['.', '_']).map(|word| word[..1].to_uppercase() + &word[1..]).collect();
                vec![(
                    "fields",
                    self.class(&name, if kind.compile.is_some() { ": gumption.Chooser" } else { "" }, &kind.schema),
                    String::new(),
                )]
            }
        };
        let result = if kind.compile.is_some() {
            "Behaviour"
        } else if kind.name.starts_with("curve.") {
            "Curve"
        } else {
            "Marker"
        };
        let lines: String = parameters
            .iter()
            .flat_map(|(name, ty, about)| ["---@param ", name, "? ", ty, " # ", about, "\n"])
            .collect();
        let names = Vec::from_iter(parameters.iter().map(|(name, ..)| *name)).join(", ");
        format!(
            "\n---{}\n{}---@return gumption.{result}\nfunction ai.{}({names}) end\n",
            kind.about,
            lines.replace(" # \n", "\n"),
            kind.name
        )
    }
}

pub fn behaviours() -> String {
    let mut writer = TypeWriter::default();
    let constructors: String = kinds().map(|kind| writer.constructor(kind)).collect();
    let plain = kinds().filter(|kind| kind.form.is_none()).flat_map(|kind| kind.schema.fields);
    let own: String = plain
        .map(|field| format!("---@field {}? {} # {}\n", field.name, writer.name(&field.holds), about(field)))
        .collect();
    writer.class(BEHAVIOUR.name, "", &BEHAVIOUR);
    writer.classes.entry(BEHAVIOUR.name.into()).or_default().push_str(&own);
    writer.class(BRAIN.name, ": gumption.Behaviour", &BRAIN);
    let chooser = format!(
        "\n---A chooser can be any other chooser's child, so it takes all of their fields.\n---@class gumption.Chooser: {}\n",
        writer.roles.join(", ")
    );
    [HEAD.into(), chooser].into_iter().chain(writer.classes.into_values()).chain([constructors]).collect()
}
