//! A script's function, as definitions and expressions hold it.

use std::any::Any;
use std::sync::Arc;

use crate::diagnostic::Place;

/// Cloning one is cheap. Only `walk` knows how to call it.
#[derive(Clone)]
pub(crate) struct Function(Arc<Parts<dyn Any + Send + Sync>>);

struct Parts<Code: ?Sized> {
    place: Option<Place>,
    code: Code,
}

impl Function {
    pub fn new(code: impl Any + Send + Sync, place: Option<Place>) -> Self {
        Self(Arc::new(Parts { place, code }))
    }

    /// Where it is defined, unless it is built in.
    pub fn place(&self) -> Option<Place> {
        self.0.place.clone()
    }

    #[inline]
    pub fn code<Code: Any>(&self) -> Option<&Code> {
        self.0.code.downcast_ref()
    }
}
