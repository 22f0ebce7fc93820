//! One module for each way to choose, and the leaves that need no body.

pub(crate) mod act;
pub(crate) mod actions;
mod block_scores;
mod each;
pub mod language;
pub(crate) mod layers;
pub(crate) mod leaves;
pub(crate) mod machine;
mod messages;
mod option_picker;
pub(crate) mod pick;
pub(crate) mod planner;
mod queue;
mod score_set;
pub mod script;
pub(crate) mod selector;
mod send;
pub(crate) mod tree;
pub(crate) mod utility;
pub(crate) mod waits;

pub use option_picker::OptionPicker;
pub use score_set::CompiledConsideration;

use crate::compile::schema::Kind;
use crate::runtime::brain::{Compiled, NodeId};

/// Each module describes its own kinds. The editor's palette has them in this order.
const KINDS: &[&[Kind]] = &[
    tree::KINDS,
    selector::KINDS,
    machine::KINDS,
    layers::KINDS,
    utility::KINDS,
    actions::KINDS,
    planner::KINDS,
    queue::KINDS,
    leaves::KINDS,
    waits::KINDS,
    act::KINDS,
    send::KINDS,
    script::KINDS,
    crate::spatial::KINDS,
    pick::KINDS,
    crate::compile::CURVES,
    crate::compile::DECLARATION_KINDS,
];

impl Compiled {
    /// The picker of this chooser, if it scores.
    pub fn picker(&self, chooser: NodeId) -> Option<&OptionPicker> {
        let of_utility = self.logic_as::<utility::Utility>(chooser).map(|utility| &utility.0);
        of_utility.or_else(|| Some(&self.logic_as::<planner::Planner>(chooser)?.picker))
    }

    /// The considerations of an option, a goal or an `ai.pick`.
    pub fn considerations(&self, id: NodeId) -> &[CompiledConsideration] {
        let of_option = self.as_option(id).map(|(picker, index)| &picker.scores.bids[index].considerations[..]);
        let of_pick = self.logic_as::<pick::PlacePicker>(id).map(|pick| &pick.considerations[..]);
        of_pick.or(of_option).unwrap_or_default()
    }

    /// The picker that has this option or goal, and its index there.
    pub fn as_option(&self, option: NodeId) -> Option<(&OptionPicker, usize)> {
        let picker = self.picker(self.node(option).parent?)?;
        Some((picker, picker.index_of(option)?))
    }
}
