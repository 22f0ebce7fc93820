//! The options of the leaves that are about one place, as a brain or a script gives them.

use std::ops::RangeInclusive;

use gumption_crowd::Flocking;

use super::ends::FURTHEST_FLIGHT;
use crate::base::diagnostic::unknown;
use crate::base::value::{Table, Text, Value};
use crate::runtime::spatial::{Steering, is_finite};

/// What a leaf does about its place.
#[derive(Clone, Default)]
pub struct Manner {
    pub(super) within: f64,
    pub(super) steering: Steering,
    /// How far from its place it draws spots.
    pub(super) wander: Option<f64>,
    /// The constant arguments of its command.
    pub(super) args: Table,
}

/// The option that is wrong, and what is wrong with it.
pub type OptionFault = (&'static str, String);

struct Options<'a>(&'a Table);

impl Options<'_> {
    fn read<T>(
        &self,
        name: &'static str,
        wanted: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>, OptionFault> {
        let wrong = |value: &Value| {
            let given = value.as_number().map_or(value.noun().into(), |number| number.to_string());
            (name, format!("`{name}` must be {wanted}, not {given}"))
        };
        self.0.get(name).map(|value| read(value).ok_or_else(|| wrong(value))).transpose()
    }

    fn number(&self, name: &'static str, range: RangeInclusive<f64>) -> Result<Option<f64>, OptionFault> {
        let read = |value: &Value| value.as_number().filter(|number| range.contains(number));
        self.read(name, "", read).or_else(|_| match *range.end() {
            f64::MAX => self.read(name, &format!("a finite number of at least {}", range.start()), read),
            most => self.read(name, &format!("from {} to {most}", range.start()), read),
        })
    }
}

impl Manner {
    /// The options that a kind of leaf takes, besides `around`.
    pub fn fields(kind: &str) -> &'static [&'static str] {
        match kind {
            "move_to" => &["within", "lead"],
            "follow" => &["offset", "within"],
            "flee" => &["distance"],
            "wander" => &["radius"],
            "flock" => &["tags", "radius", "separate", "align", "cohere"],
            _ => &[],
        }
    }

    /// What is wrong with the options that a script gives, if anything is.
    pub fn check(kind: &str, options: &Table) -> Result<(), String> {
        let fields = Self::fields(kind);
        match options.entries().find(|(key, _)| !key.as_str().is_some_and(|key| fields.contains(&key))) {
            Some((key, _)) => Err(unknown("option", key.as_str().unwrap_or(&key.to_string()), fields.iter().copied())),
            None => Self::read(kind, options).map(drop).map_err(|(_, fault)| fault),
        }
    }

    pub(super) fn read(kind: &str, given: &Table) -> Result<Self, OptionFault> {
        let (options, args, usual) = (Options(given), Table::new(), Self::default());
        let within = options.number("within", 0.0..=f64::MAX)?;
        Ok(match kind {
            "move_to" => {
                let leads = options.read("lead", "true or false", Value::as_bool)?.filter(|leads| *leads);
                let steering = if leads.is_some() { Steering::Intercept } else { Steering::Arrive };
                Self {
                    within: within.unwrap_or(0.0),
                    steering,
                    args: args.with("within", within).with("lead", leads),
                    ..usual
                }
            }
            "follow" => {
                let read = |offset: &Value| offset.as_vector().filter(|offset| is_finite(*offset));
                let offset = options.read("offset", "a vector of finite numbers", read)?;
                let (steering, args) = (Steering::Follow(offset.unwrap_or_default()), args.with("within", within));
                Self { within: within.unwrap_or(0.0), steering, args: args.with("offset", offset), ..usual }
            }
            "flee" => {
                let distance = options.number("distance", 0.0..=FURTHEST_FLIGHT)?.unwrap_or(10.0);
                Self { within: distance, steering: Steering::Flee, args: args.with("distance", distance), ..usual }
            }
            "wander" => {
                let radius = options.number("radius", 0.0..=f64::MAX)?.unwrap_or(5.0);
                Self { wander: Some(radius), args: args.with("radius", radius), ..usual }
            }
            "flock" => {
                let tags = options.read("tags", "a word or a list of at least one", words)?;
                let tags = tags.ok_or(("tags", "`ai.flock` needs `tags`".to_owned()))?;
                let radius = options.number("radius", 0.01..=1e6)?.unwrap_or(4.0);
                let weight = |rule| options.number(rule, 0.0..=1000.0).map(|weight| weight.unwrap_or(1.0));
                let (separate, align, cohere) = (weight("separate")?, weight("align")?, weight("cohere")?);
                let args = args.with("tags", tags.iter().cloned().collect::<Table>()).with("radius", radius);
                let steering =
                    Steering::Flock(tags.into_iter().collect(), Flocking { radius, separate, align, cohere });
                Self {
                    steering,
                    args: args.with("separate", separate).with("align", align).with("cohere", cohere),
                    ..usual
                }
            }
            _ => usual,
        })
    }
}

fn words(value: &Value) -> Option<Vec<Text>> {
    match value {
        Value::String(word) => Some(vec![word.clone()]),
        Value::Table(list) if list.fields().len() == 0 && !list.is_empty() => {
            list.list().map(|word| word.as_str().map(Text::from)).collect()
        }
        _ => None,
    }
}
