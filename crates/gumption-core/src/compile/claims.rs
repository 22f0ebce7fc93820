//! A behaviour's `claim`, and a brain's `slots`.

use std::sync::Arc;

use super::{Builder, Spec};
use crate::base::value::{Text, Type, Value};
use crate::compile::schema::{FieldType as T, TableSchema, field, table};
use crate::expr::{Compare, Expr, Formula, Op, Question};
use crate::runtime::brain::{Claim, Def, Entry, Holds, OfferedSlots, Reading, SlotClaim};
use crate::runtime::spatial::is_finite;

pub(super) const CLAIM: TableSchema = table(
    "Claim",
    "a claim",
    &[
        field("key", T::Key("ai.agent"), "The key with the agent."),
        field("slot", T::Text, "The name of its slots, of which one is taken."),
    ],
)
.like(r#"{ key = "target", slot = "seat" }"#);

const MOST_SLOTS: usize = 1_000;

impl Builder {
    pub(super) fn claim(&mut self, spec: &mut Spec) -> Option<Box<Claim>> {
        let entry = spec.get("claim")?;
        let place = entry.place.clone();
        let (key, name) = match entry.value {
            Def::Table(_) => {
                let mut parts = Spec::of(self.as_table(&entry, "`claim`")?, &CLAIM);
                let found = (self.required(&mut parts, "key"), self.text(&mut parts, "slot"));
                self.close(parts);
                found
            }
            _ => (Some(entry), None),
        };
        let (column, key) = self.as_key(&key?, "`claim`", &[Type::Agent])?;
        let (held, end) = (self.lasting_slot("claim"), self.lasting_slot("claim end"));
        self.slot_holds("claim", Holds::Agent);
        self.traits.social = true;
        let slot = name.map(|name| {
            self.asked_names.push((Question::FreeSlots, name.clone(), place));
            let awaited = self.hidden("claim awaited", Value::Nil);
            let same = Op::Compare(Compare::Equal, Box::new([Expr::own(column), Expr::own(awaited)]));
            let formula = Formula { expr: Expr::new(same, Type::Boolean), ..key.formula.clone() };
            let is_awaited = self.watched(Reading { formula, ..key.clone() });
            SlotClaim { name, number: self.lasting_slot("claim number"), awaited, is_awaited }
        });
        Some(Box::new(Claim {
            key: self.watched(key),
            column,
            held,
            end,
            slot,
            source: self.hidden("claim source", 0),
            seeks: Vec::new(),
        }))
    }

    pub(super) fn offered_slots(&mut self, spec: &mut Spec) -> Vec<Arc<OfferedSlots>> {
        self.map(spec, "slots").into_iter().filter_map(|(name, entry)| self.offer(name, &entry).map(Arc::new)).collect()
    }

    fn offer(&mut self, name: Text, entry: &Entry) -> Option<OfferedSlots> {
        let what = format!("the slot `{name}`");
        let (count, offsets) = match &entry.value {
            Def::Plain(Value::Number(count)) => (*count, Vec::new()),
            Def::Table(_) => {
                let items = self.as_list(entry, &what);
                let offset = |item: &Entry| {
                    let offset = item.plain().and_then(Value::as_vector).filter(|offset| is_finite(*offset));
                    offset.or_else(|| self.mismatch(item, "an offset", "a vector of finite numbers"))
                };
                (items.len() as f64, items.iter().filter_map(offset).collect())
            }
            _ => return self.mismatch(entry, &what, "a number, or a list of offsets"),
        };
        if !(0.0..=MOST_SLOTS as f64).contains(&count) || count.fract() != 0.0 {
            self.error(
                entry.place.clone(),
                format!("{what} has room for a whole number from 0 to {MOST_SLOTS}, not {count}"),
            );
        }
        Some(OfferedSlots { name, count: count as usize, offsets })
    }
}
