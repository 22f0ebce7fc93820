//! The fields that every behaviour has, and those of a brain.

use super::claims::CLAIM;
use super::{Builder, NodeRole, Spec};
use crate::compile::schema::{Field, FieldType as T, TableSchema, field, table};
use crate::runtime::brain::{Entry, Holds};

/// A behaviour whose parent gives it no fields.
pub const CHILD: T = T::Behaviour(&table("Behaviour", "a behaviour", &[]));
pub const DECLARATIONS: T = T::Map(&T::Declaration);
pub const BACKOFF: Field =
    field("backoff", T::Number, "Seconds for which a failed child is passed over, doubling with each failure.").or(1.0);

/// The fields that every behaviour may have.
pub const BEHAVIOUR: TableSchema = table(
    "Behaviour",
    "a behaviour",
    &[
        field("name", T::Text, "Unique among its siblings. Saves and reloads know it by this."),
        field("start", T::Condition, "Must hold to start."),
        field("when", T::Condition, "Must hold to start and to go on."),
        field("done", T::Condition, "It succeeds as soon as this holds, and until then begins again."),
        field("cooldown", T::Amount, "Seconds after any exit in which it does not start."),
        field("timeout", T::Amount, "Seconds after which it is interrupted, and its parent sees failure."),
        field("restart_on", T::Key("0"), "When this key's value changes, it is entered anew."),
        field("commit", T::Flag, "While it runs, no chooser above replaces it."),
        field(
            "claim",
            T::Either(&[T::Key("ai.agent"), T::Table(&CLAIM)]),
            "A key whose agent it holds for itself while it runs.",
        ),
        field(
            "backoff",
            T::Number,
            "Seconds for which it is passed over after a failure. It belongs on a selector, layers, an action list, utility or a planner, or on a child of one.",
        ),
        field("on_enter", T::Function("fun(self: gumption.Agent)"), "Runs when it begins."),
        field(
            "on_update",
            T::Function("fun(self: gumption.Agent, dt: number): boolean?"),
            "Runs in each update. Return true to succeed, false to fail, or nothing to go on.",
        ),
        field(
            "on_exit",
            T::Function(r#"fun(self: gumption.Agent, reason: "success"|"failure"|"interrupted")"#),
            "Runs when it ends.",
        ),
        field(
            "on",
            T::Map(&T::Function("fun(self: gumption.Agent, data: any, sender: gumption.Agent?): any")),
            "Handlers, by the name of the message.",
        ),
        field("memory", DECLARATIONS, "Keys for each agent. Their defaults give their types."),
        field("config", DECLARATIONS, "Constants of the brain, which can be tuned while it runs."),
        field("world", DECLARATIONS, "Keys that all agents share."),
        field("data", DECLARATIONS, "Keys for each agent, which are reset whenever this behaviour begins."),
        field("extends", T::Any, "A behaviour or a brain that gives every field that this one lacks."),
        field("replace", T::Map(&T::Any), "Stand-ins for the behaviours of these names below it."),
    ],
);

impl Builder {
    pub(super) fn life_cycle(&mut self, spec: &mut Spec, handlers: &[Entry], role: &NodeRole) {
        if role.state.is_some() {
            for field in ["start", "when", "cooldown", "timeout"] {
                if let Some(entry) = spec.table.get(field) {
                    self.error(
                        entry.place.clone(),
                        format!("a state has no `{field}`: use a transition, or put it on its `run`"),
                    );
                }
            }
            self.node().outcome = Some(self.lasting_slot("outcome"));
        }
        self.node().start = self.condition(spec, "start");
        self.node().when = self.condition(spec, "when");
        self.node().done = self.condition(spec, "done");
        self.node().cooldown =
            self.amount(spec, "cooldown").map(|time| (time, self.hidden("cooldown", f64::NEG_INFINITY)));
        self.node().timeout = self.amount(spec, "timeout").map(|time| (time, self.lasting_slot("timeout")));
        self.node().claim = self.claim(spec);
        self.slot_holds("timeout", Holds::Time);
        self.node().restart_on = self.restart_on(spec);
        self.node().commit = self.flag(spec, "commit");
        self.node().on_enter = self.function(spec, "on_enter");
        self.node().on_exit = self.function(spec, "on_exit");
        self.node().on_update = self.function(spec, "on_update");
        for table in handlers {
            for (message, entry) in self.as_map(table, "`on`") {
                let handler = self.as_function(&entry, &format!("the handler of `{message}`"));
                self.listens.insert(message.clone());
                self.node().handlers.extend(handler.map(|handler| (message, handler)));
            }
        }
    }

    pub(super) fn brain_fields(&mut self, spec: &mut Spec) {
        if spec.table.get("name").is_none() {
            self.error(spec.place(), "a brain needs a `name`, by which saves and reloads know it");
        }
        if spec.table.kind.is_some() {
            self.error(spec.place(), format!("a brain is a plain table: put {} under `run`", spec.title()));
        }
        self.every = self.size(spec, "every");
        self.look = spec.get("look");
        self.slots = self.offered_slots(spec);
        self.body = self.grammar.body.and_then(|compile| compile(self, spec));
    }
}
