//! A body's `influence`, and the sum of all at a place.

use smallvec::SmallVec;

use crate::base::curve::Curve;
use crate::base::error::Result;
use crate::base::value::{Text, Vector};
use crate::compile::schema::{FieldType as T, TableSchema, field, table};
use crate::compile::{Builder, Spec};
use crate::expr::Use;
use crate::runtime::brain::{BodyParameter, Entry, Influence};
use crate::runtime::state::{Address, Block, Population, State};
use crate::runtime::update::AgentContext;

pub(super) const INFLUENCE: TableSchema = table(
    "Influence",
    "an influence",
    &[
        field("radius", T::Number, "How far it reaches."),
        field("strength", T::Amount, "Its value at the body.").or(1.0),
        field("curve", T::Curve, "How it falls, from 1 at the body to 0 at the radius; by default in a straight line."),
    ],
)
.like("{ radius = 5 }");

impl Influence {
    pub(super) fn compile(builder: &mut Builder, body: &mut Spec) -> Vec<Self> {
        let written = builder.map(body, "influence");
        let compile = |(name, entry): (Text, Entry)| {
            let mut spec = Spec::of(builder.as_table(&entry, &format!("the influence `{name}`"))?, &INFLUENCE);
            let radius = builder
                .required(&mut spec, "radius")
                .and_then(|radius| builder.as_number(&radius, "`radius`", 0.001..=1e6));
            let strength = spec.get("strength").map(|strength| builder.reading(&strength, "`strength`", Use::Amount));
            let strength = strength.and_then(|strength| BodyParameter::of(builder, strength, "strength"));
            let curve = spec.get("curve").and_then(|curve| Curve::compile(builder, &curve)).unwrap_or_default();
            builder.close(spec);
            Some(Self { name, radius: radius?, strength: strength.unwrap_or(BodyParameter::constant(1.0)), curve })
        };
        written.into_iter().filter_map(compile).collect()
    }
}

fn spread_by<'a>(population: &'a Population, name: &str) -> Option<&'a Influence> {
    population.compiled().body.as_ref()?.influences.iter().find(|influence| *influence.name == *name)
}

impl State {
    /// The sum of the influences of this name.
    pub fn influence(&mut self, name: &str, place: Vector) -> f64 {
        self.prepare_search(|population| spread_by(population, name).is_some());
        self.sum_influences(name, place, |at| self.block(at)).0
    }

    /// Also gives how many there were.
    fn sum_influences<'a>(&self, name: &str, place: Vector, block: impl Fn(Address) -> &'a Block) -> (f64, usize) {
        let mut terms = SmallVec::<[f64; 32]>::new();
        for population in &self.populations {
            let Some(influence) = spread_by(population, name) else { continue };
            self.visit_within(
                |other| std::ptr::eq(other, population),
                place,
                influence.radius,
                |one| {
                    let strength = self.agents.find(one.id).map(|at| influence.strength.read_in(self, block(at), at));
                    let term =
                        strength.map(|strength| strength * influence.curve.at(1.0 - one.distance / influence.radius));
                    terms.extend(term.filter(|term| !term.is_nan()));
                },
            );
        }
        // The bodies come in no fixed order, and a sum depends on that.
        terms.sort_unstable_by(f64::total_cmp);
        (terms.iter().fold(0.0, |sum, term| sum + term), terms.len())
    }
}

impl AgentContext<'_> {
    /// As [`State::influence`].
    pub fn influence(&mut self, name: &str, place: Vector) -> Result<f64> {
        self.searchable(|population| spread_by(population, name).is_some())?;
        let block =
            |at: Address| if (at.population, at.block) == self.home { &*self.block } else { self.state().block(at) };
        let (sum, terms) = self.state().sum_influences(name, place, block);
        self.may_work(self.node, 1 + terms);
        Ok(sum)
    }
}
