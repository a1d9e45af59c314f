//! A steady-state tick allocates nothing. The allocator is global, so this is a binary of its own.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use flank::*;
use flank_testing::skirmish;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_tick_with_movement_fire_effects_and_movers_allocates_nothing() {
    let mut sim = skirmish::started().sim;
    let actors: Vec<_> = sim
        .actors()
        .map(|(id, _, actor)| (id, actor.clone()))
        .collect();
    // Buffers grow to fit the busiest tick so far, so the first rounds are not counted.
    for round in 0..3 {
        let (before, mut seen) = (ALLOCATIONS.get(), [0; 4]);
        for (id, snapshot) in &actors {
            sim.restore_actor(*id, snapshot);
        }
        // As long as the lift takes there and back.
        for tick in 0..480 {
            for (seat, (id, _)) in actors.iter().enumerate() {
                skirmish::fidget(
                    sim.intent_mut(*id).unwrap(),
                    skirmish::random_bits(1, tick, seat),
                );
            }
            for event in sim.step() {
                match event {
                    Event::Footstep(..) => seen[0] += 1,
                    Event::Hit(_) => seen[1] += 1,
                    Event::Activated(..) => seen[2] += 1,
                    Event::MoverArrived(_) => seen[3] += 1,
                    _ => {}
                }
            }
            std::hint::black_box(sim.state_hash());
        }
        assert!(seen.iter().all(|count| *count > 0), "{seen:?}");
        assert!(
            round < 2 || ALLOCATIONS.get() == before,
            "{} allocations",
            ALLOCATIONS.get() - before
        );
    }
}
