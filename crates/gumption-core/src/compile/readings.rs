//! Compiles a behaviour's expressions and resolves the names in them.

use super::{Builder, Spec};
use crate::base::diagnostic::Place;
use crate::base::error::Result;
use crate::base::memory::Column;
use crate::base::value::{Text, Type, Value};
use crate::expr::{self, Assignment, Expr, Fault, Formula, Lowered, Mistake, Op, Scope, Target, Use};
use crate::runtime::brain::{Def, Entry, Reading, Watch};
use crate::runtime::update::Function;

/// Each use of a function is lowered apart, so a brain that uses a long one everywhere would take long to compile.
const MOST_LOWERED_BYTES: usize = 1 << 20;

impl Builder {
    /// An expression, constant or function that is read once, or whose reader sees to waking.
    pub fn reading(&mut self, entry: &Entry, what: &str, used: Use) -> Reading {
        let (text, expr): (Text, _) = match (&entry.value, used) {
            (Def::Plain(Value::String(text)), _) => {
                let parsed = expr::parse_expression(text, used, &mut Names { builder: self, place: &entry.place });
                (text.clone(), self.accept(parsed, entry, text))
            }
            (Def::Function(function), _) => {
                let (index, lowered) = (self.functions.len(), self.lower(function));
                let same = lowered.as_ref().and_then(|lowered| watchable(lowered, used));
                self.functions.push(function.with_lowered(lowered));
                let ty = same.as_ref().and_then(|same| same.ty);
                let op = same.map_or(Op::Call(index), |same| Op::WatchedCall(index, Box::new(same)));
                ("function".into(), Some(Expr::new(op, ty)))
            }
            (Def::Plain(value @ Value::Boolean(_)), Use::Condition | Use::Input)
            | (Def::Plain(value @ Value::Number(_)), Use::Input | Use::Amount)
            | (Def::Plain(value @ Value::Vector(_)), Use::Place)
            | (Def::Plain(value), Use::Anything) => (value.to_string().into(), Some(Expr::constant(value.clone()))),
            _ => {
                let constant = match used {
                    Use::Condition => "a boolean",
                    Use::Place => "a vector",
                    _ => "a number",
                };
                ("".into(), self.mismatch(entry, what, &format!("{constant}, an expression in quotes or a function")))
            }
        };
        let expr = expr.unwrap_or(Expr::constant(()));
        self.traits.social |= expr.looks_outside();
        expr.visit(&mut |part| {
            self.asked_names.extend(part.asked_name().map(|(question, name)| (question, name, entry.place.clone())));
        });
        Reading { watch: Watch::Never, formula: Formula { expr, text, place: entry.place.clone() }, node: self.id() }
    }

    /// The function over the keys that the current behaviour sees, if it is simple enough.
    pub(super) fn lower(&mut self, function: &Function) -> Option<Lowered> {
        // The order of the agents must not depend on what is lowered.
        self.traits.social = true;
        let source = function.source().filter(|_| self.candidate.is_none())?;
        self.lowered_bytes += source.syntax.text.len();
        let has_room = self.lowered_bytes <= MOST_LOWERED_BYTES;
        has_room.then(|| Lowered::new(source, &mut Names { builder: self, place: &None }))?
    }

    /// A condition that wakes the agent when its result changes.
    pub fn as_condition(&mut self, entry: &Entry, what: &str) -> Reading {
        let reading = self.reading(entry, what, Use::Condition);
        self.watched(reading)
    }

    pub fn watched(&mut self, mut reading: Reading) -> Reading {
        if reading.formula.expr.as_constant().is_some() {
            return reading;
        }
        reading.watch = Watch::Poll;
        if self.can_watch(&reading.formula.expr) {
            reading.watch = Watch::Index(self.new_watch());
            self.conditions.push(reading.clone());
        }
        self.traits.polls |= reading.watch == Watch::Poll;
        reading
    }

    /// Whether the expression can be evaluated down the columns. If so, the brain notes what it depends on.
    pub fn can_watch(&mut self, expr: &Expr) -> bool {
        let can = !expr.looks_outside() && !expr.may_fault();
        self.traits.watches_shared |= can && expr.contains(&|part| matches!(part.op, Op::Shared(_)));
        self.traits.watches_clock |= can && expr.contains(&|part| matches!(part.op, Op::Now));
        can
    }

    pub fn new_watch(&mut self) -> usize {
        self.watch_count += 1;
        self.watch_count - 1
    }

    pub fn condition(&mut self, spec: &mut Spec, field: &'static str) -> Option<Reading> {
        Some(self.as_condition(&spec.get(field)?, &format!("`{field}`")))
    }

    /// A duration or a count, which cannot be negative.
    pub fn as_amount(&mut self, entry: &Entry, what: &str) -> Reading {
        let reading = self.reading(entry, what, Use::Amount);
        let constant = reading.formula.expr.as_constant().and_then(Value::as_number);
        if let Some(number) = constant.filter(|number| number.is_nan() || *number < 0.0) {
            self.error(entry.place.clone(), format!("{what} must be at least 0, not {number}"));
        }
        reading
    }

    pub fn amount(&mut self, spec: &mut Spec, field: &'static str) -> Option<Reading> {
        Some(self.as_amount(&spec.get(field)?, &format!("`{field}`")))
    }

    /// A field that names a key of the agent's own, such as `as = "target"`.
    pub fn key(&mut self, spec: &mut Spec, field: &'static str, ty: Type) -> Option<(Column, Reading)> {
        self.as_key(&spec.get(field)?, &format!("`{field}`"), &[ty])
    }

    pub fn as_key(&mut self, entry: &Entry, what: &str, types: &[Type]) -> Option<(Column, Reading)> {
        let name = self.as_text(entry, what)?;
        let errors = self.errors.len();
        let reading = self.reading(entry, what, Use::Anything);
        let nouns = types.iter().map(|ty| ty.noun()).collect::<Vec<_>>().join(" or ");
        let mistake = match reading.formula.expr.op {
            Op::Own(column) if types.contains(&column.ty) => return Some((column, reading)),
            _ if self.errors.len() > errors => return None,
            Op::Own(column) => {
                format!("{what} must name a key that holds {nouns}, and `{name}` holds {}", column.ty.noun())
            }
            _ => format!("{what} must name a key of the agent's own that holds {nouns}, and `{name}` is not one"),
        };
        self.error(entry.place.clone(), mistake);
        None
    }

    /// A list as it is written, or an expression or a function that gives one.
    pub fn as_list_reading(&mut self, entry: &Entry, what: &str) -> Reading {
        let written = matches!(entry.value, Def::Table(_)).then(|| self.as_value(entry)).flatten();
        let entry = Entry { value: written.map_or_else(|| entry.value.clone(), Def::Plain), ..entry.clone() };
        let reading = self.reading(&entry, what, Use::Anything);
        if let Some(ty) = reading.formula.expr.ty.filter(|ty| *ty != Type::Table) {
            self.error(
                entry.place,
                format!("{what} must give a list, and `{}` is {}", reading.formula.text, ty.noun()),
            );
        }
        reading
    }

    pub fn assignments(&mut self, entry: &Entry, what: &str) -> Vec<Assignment> {
        let Some(text) = self.as_text(entry, what) else { return Vec::new() };
        let parsed = expr::parse_assignments(&text, &mut Names { builder: self, place: &entry.place });
        let assignments = self.accept(parsed, entry, &text).unwrap_or_default();
        let is_social = |one: &Assignment| matches!(one.target, Target::Shared(_)) || one.value.looks_outside();
        self.traits.social |= assignments.iter().any(is_social);
        assignments
    }

    fn accept<T>(&mut self, parsed: Result<T, Fault>, entry: &Entry, text: &str) -> Option<T> {
        let report = |Fault { mistake, span }| match entry.place.as_ref().and_then(|place| place.within(text, span)) {
            Some(exact) => self.error(Some(exact), mistake),
            // The excerpt does not show an expression that a script put together.
            None => {
                let one_line = text.split_whitespace().collect::<Vec<_>>().join(" ");
                self.error(entry.place.clone(), format!("in `{one_line}`: {mistake}"));
            }
        };
        parsed.map_err(report).ok()
    }
}

/// An expression by which the function can be watched.
fn watchable(function: &Lowered, used: Use) -> Option<Expr> {
    let (expr, is_total) = function.as_expression()?;
    let fits = used == Use::Condition || (used == Use::Input && matches!(expr.ty, Some(Type::Number | Type::Boolean)));
    (fits && is_total).then_some(expr)
}

struct Names<'a> {
    builder: &'a mut Builder,
    place: &'a Option<Place>,
}

impl Scope for Names<'_> {
    fn memory(&mut self, key: &str) -> Result<Expr, Mistake> {
        if let Some(candidate) = self.builder.candidate.clone().filter(|_| key == "place") {
            return Ok(candidate);
        }
        let Builder { layout, shared, config, .. } = &*self.builder;
        layout.find(key).map(Expr::own).ok_or_else(|| {
            match [("world", shared), ("config", config)].into_iter().find(|(_, keys)| keys.position(key).is_some()) {
                Some((group, _)) => format!("unknown key `{key}`; did you mean `{group}.{key}`?"),
                None => self.builder.unknown("key", key, layout.names()),
            }
        })
    }

    fn member(&mut self, group: &str, key: &str) -> Result<Expr, Mistake> {
        let builder = &*self.builder;
        let what = format!("`{group}` key");
        let (declared, op): (_, fn(usize) -> Op) = match group {
            "config" => (&builder.config, Op::Config),
            "world" => (&builder.shared, Op::Shared),
            _ => {
                let visible = || builder.open_nodes().flat_map(|node| &node.data);
                let found =
                    builder.open_nodes().find_map(|node| node.data_field(key)).map(|field| Expr::own(field.column));
                return found.ok_or_else(|| builder.unknown(&what, key, visible().map(|(name, _)| &**name)));
            }
        };
        let found = declared.position(key).map(|index| Expr::new(op(index), declared[index].ty));
        found.ok_or_else(|| builder.unknown(&what, key, declared.names()))
    }

    fn about_behaviour(&mut self, function: &str, name: &str) -> Expr {
        self.builder.about_behaviour(function, name, self.place)
    }

    fn held_for(&mut self, condition: Expr, text: &str) -> Expr {
        self.builder.held_for(condition, text, self.place)
    }
}
