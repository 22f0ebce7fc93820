//! Grid maps, level files and fast optimal path search.
