//! What reloads and recordings need to know of the scripts that made a brain.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Brain;
use crate::base::diagnostic::Place;
use crate::base::limits::Limits;
use crate::base::value::Table;

/// A path that the game has loaded, with the text if the game gave that itself.
pub type Load = (String, Option<String>);

/// A state of the script language, which a brain keeps alive.
pub trait ScriptState: Send + Sync {
    fn limits(&self) -> Limits;

    /// Every brain of this name that it has made, in order. `None` has been freed.
    fn namesakes(&self, name: &str) -> Vec<Option<Brain>>;

    /// The image of the table that its files made under this name, if they did.
    fn constant(&self, name: &str) -> Option<Table>;

    /// Every file that it has read, by path.
    fn inputs(&self) -> BTreeMap<String, Arc<[u8]>>;

    /// What the game has loaded, leaving out the first `count` loads.
    fn loads_after(&self, count: usize) -> Vec<Load>;
}

impl Brain {
    /// Whether the two come from the same text.
    pub(crate) fn has_same_code(&self, new: &Self) -> bool {
        let (Some(old_scripts), Some(new_scripts)) = (&self.scripts, &new.scripts) else { return self == new };
        if Arc::ptr_eq(old_scripts, new_scripts) {
            return Arc::ptr_eq(&self.compiled.table, &new.compiled.table);
        }
        let (before, now) = (old_scripts.inputs(), new_scripts.inputs());
        self.place().map(Place::source) == new.place().map(Place::source)
            && now.iter().all(|(path, bytes)| before.get(path).is_none_or(|old| old == bytes))
    }
}
