//! One module for each way to choose, and the leaves that need no body.

pub(crate) mod act;
pub(crate) mod actions;
mod block_scores;
mod curve;
pub mod language;
pub(crate) mod layers;
pub(crate) mod leaves;
pub(crate) mod machine;
mod messages;
mod option_picker;
pub(crate) mod planner;
mod score_set;
pub mod script;
pub(crate) mod selector;
pub(crate) mod tree;
pub(crate) mod utility;
pub(crate) mod waits;

pub(crate) use curve::{CURVES, Curve};
pub use option_picker::OptionPicker;

use crate::runtime::brain::{Compiled, NodeId};

impl Compiled {
    /// The picker of this chooser, if it scores.
    pub fn picker(&self, chooser: NodeId) -> Option<&OptionPicker> {
        let of_utility = self.logic_as::<utility::Utility>(chooser).map(|utility| &utility.0);
        of_utility.or_else(|| Some(&self.logic_as::<planner::Planner>(chooser)?.picker))
    }

    /// The picker that has this option or goal, and its index there.
    pub fn as_option(&self, option: NodeId) -> Option<(&OptionPicker, usize)> {
        let picker = self.picker(self.node(option).parent?)?;
        Some((picker, picker.index_of(option)?))
    }
}
