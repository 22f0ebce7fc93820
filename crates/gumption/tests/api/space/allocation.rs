#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use super::*;

thread_local! {
    /// Each thread counts its own, so that other tests may run meanwhile.
    static ALLOCATIONS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

struct Counting;

// SAFETY: every request is passed unchanged to the system's allocator, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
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

#[test]
fn walking_seeing_and_hearing_allocate_nothing() {
    let mut world = world_on(Grid::new(200, 100, Moves::Eight).unwrap());
    let mover = brain(
        "name = 'mover', memory = { goal = vector.zero, seen = ai.agent, heard = 0 }, run = ai.move_to('goal'),
         body = { speed = 4, turn_rate = 1, tags = 'mover', sight = { tags = 'mover', range = 3, as = 'seen' },
                  hearing = { certainty = 'heard', fade = 20 } }",
    );
    let (food, seeker) = (food(), seeker());
    for y in 0..100 {
        send_off(&mut world, &mover, at(0, y), at(199, y));
        place(&mut world, &seeker, at(0, y));
        place(&mut world, &food, at(199, y));
    }
    world.noise(at(10, 50), 30.0, "bang").unwrap();
    run(&mut world, 40);
    world.noise(at(10, 50), 20.0, "bang").unwrap();
    let before = ALLOCATIONS.get();
    run(&mut world, 100);
    assert_eq!(ALLOCATIONS.get() - before, 0);
}

#[test]
fn a_crowd_that_walks_allocates_nothing() {
    let mut world = world_on(Grid::new(200, 100, Moves::Eight).unwrap());
    let mover = brain(
        "name = 'mover', memory = { goal = vector.zero }, run = ai.move_to('goal'), body = { speed = 4, radius = 0.3 }",
    );
    for y in 0..100 {
        send_off(&mut world, &mover, at(0, y), at(199, 99 - y));
    }
    run(&mut world, 40);
    let before = ALLOCATIONS.get();
    run(&mut world, 100);
    assert_eq!(ALLOCATIONS.get() - before, 0);
}
