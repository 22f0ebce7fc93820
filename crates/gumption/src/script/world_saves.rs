//! The methods of `world` that save, load and reload.
//!
//! Call `world_methods::settled` around whatever reads or replaces memory, and hand a save to the script with
//! `Lua::push_object`.

use super::access::Methods;

pub(super) const METHODS: Methods = &[];
