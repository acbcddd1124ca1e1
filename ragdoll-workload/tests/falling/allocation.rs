//! A steady step stays off the heap.

use ragdoll_core::glam::{DVec3, Mat4, Vec3};
use ragdoll_core::{Seed, Settings};
use ragdoll_workload::{Engine, Run, Scene};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged, and counting does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises about `layout` are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Steps, reads and disturbs every figure for 8 s. Returns the steps that allocated.
fn allocating_steps(run: &mut Run) -> Vec<usize> {
    let mut matrices = [Mat4::IDENTITY; 11];
    let allocates = |&step: &usize| {
        let before = ALLOCATIONS.get();
        run.step();
        for &body in &run.bodies {
            run.ragdolls.read_matrices_from(body, DVec3::ONE, &mut matrices).unwrap();
            run.ragdolls.bounds(body).unwrap();
            run.ragdolls.position(body).unwrap();
            if step == 300 {
                run.ragdolls.apply_impulse(body, 1, Vec3::Y * 100.0, None).unwrap();
            }
        }
        ALLOCATIONS.get() != before
    };
    (0..480).filter(allocates).collect()
}

#[test]
fn falling_settling_waking_and_reading_allocate_nothing_once_warm() {
    for (name, scene) in [("flat", Scene::flat(40)), ("street", Scene::street(40))] {
        let before = ALLOCATIONS.get();
        let mut run = Run::new(&scene, &Settings::default()).unwrap();
        assert!(ALLOCATIONS.get() > before, "allocations are not being counted");
        let first = allocating_steps(&mut run);
        assert!(first.len() <= 24, "{name}: the first fall allocated in steps {first:?}");
        for (&body, launch) in run.bodies.iter().zip(&scene.launches) {
            run.ragdolls.seed(body, &launch.place(Seed::default())).unwrap();
        }
        assert_eq!(allocating_steps(&mut run), [], "{name}: steps of a second fall that allocated");
    }
}
