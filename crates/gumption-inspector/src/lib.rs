//! A live inspector, editor and debugger for Gumption brains.
