#![allow(unsafe_code)]

use crate::properties::Dice;
use gumption_grid::{Cell, DistanceField, Grid, Moves, Query, Search};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell as Counter;

thread_local! {
    /// Allocations and their bytes on this thread, so that other tests may run meanwhile.
    static COUNTS: Counter<(usize, usize)> = const { Counter::new((0, 0)) };
}

struct Counting;

// SAFETY: every request is passed unchanged to the system's allocator, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNTS.set((COUNTS.get().0 + 1, COUNTS.get().1 + layout.size()));
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// How many allocations some work makes, and of how many bytes in all.
pub fn measure(work: impl FnOnce()) -> (usize, usize) {
    COUNTS.set((0, 0));
    work();
    COUNTS.get()
}

#[test]
fn a_steady_query_allocates_only_its_path() {
    let mut dice = Dice::new();
    for (moves, costs) in [(Moves::Eight, 1), (Moves::Four, 1), (Moves::Eight, 9), (Moves::Four, 9)] {
        let mut grid = Grid::from_fn(40, 40, moves, |_| dice.below(4) == 0).unwrap();
        for cell in grid.cells() {
            grid.set_cost(cell, 1 + dice.below(costs) as u8).unwrap();
        }
        let cells: Vec<_> = (0..60).map(|_| dice.cell(&grid)).collect();
        let queries = cells.windows(12).flat_map(|cells| {
            let to_one = Query::new(cells[0], cells[1]);
            [to_one, to_one.partial(true), Query::nearest(cells[0], &cells[1..])]
        });
        let mut search = Search::new();
        assert!(queries.clone().filter(|&query| search.find(&grid, query).is_ok()).count() > 50);
        for query in queries {
            let mut path = None;
            let counts = measure(|| path = search.find(&grid, query).ok());
            assert_eq!(counts, path.map_or((0, 0), |path| (1, size_of_val(path.cells()))));
        }
    }
}

#[test]
fn sight_and_a_warm_field_allocate_nothing() {
    let grid = Grid::from_text("....\n.#..\n....", Moves::Eight).unwrap();
    let goals = [Cell::new(3, 1)];
    let mut field = DistanceField::new(&grid, &goals);
    let counts = measure(|| {
        assert_eq!(field.rebuild(&grid, &goals), 11);
        assert!(!grid.line_of_sight([0.0, 1.0], goals[0].center()));
    });
    assert_eq!(counts, (0, 0));
}
