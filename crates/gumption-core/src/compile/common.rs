//! The fields that every behaviour has, and those of a brain.

use super::{Builder, NodeRole, Spec};
use crate::runtime::brain::{Entry, Holds};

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
        self.every = self.size(spec, "every", 0.0);
        self.look = spec.get("look");
        self.slots = self.offered_slots(spec);
        self.body = self.grammar.body.and_then(|compile| compile(self, spec));
    }
}
