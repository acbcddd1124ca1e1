//! The boundary adds no allocation to a frame.

use ragdoll::status::{RAGDOLL_OK, RagdollStatus};
use ragdoll::{body::*, desc::*, events::*, game::*, read::*, rig::*, scenery::*, seed::*, set::*};
use std::mem::MaybeUninit;

fn made<T>(create: impl FnOnce(Option<&mut MaybeUninit<T>>) -> RagdollStatus) -> T {
    let mut out = MaybeUninit::uninit();
    assert_eq!(create(Some(&mut out)), RAGDOLL_OK);
    // SAFETY: a call that succeeds writes its result.
    unsafe { out.assume_init() }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let desc = made(|out| ragdoll_desc_create_humanoid(out, None));
    let rig = made(|out| ragdoll_rig_create(Some(&desc), out, None));
    let floor = made(|out| ragdoll_scenery_create_floor(0.0, out, None));
    // SAFETY: the settings may be null.
    let mut set = made(|out| unsafe { ragdoll_set_create(std::ptr::null(), out, None) });
    let body = made(|out| ragdoll_create(Some(&mut set), Some(&rig), out, None));
    // SAFETY: the seed is a def.
    let status = unsafe { ragdoll_seed(Some(&mut set), body, &RagdollSeed::default(), None) };
    assert_eq!(status, RAGDOLL_OK);

    let mut matrices = [0.0; 16 * 11];
    let mut events: Vec<_> = (0..1024).map(|_| RagdollEvent::default()).collect();
    events[0].struct_size = size_of::<RagdollEvent>() as u32;
    let mut frame = || {
        // SAFETY: there is one viewer.
        let status = unsafe { ragdoll_set_viewers(Some(&mut set), &Default::default(), 1, None) };
        assert_eq!(status, RAGDOLL_OK);
        assert_eq!(ragdoll_step(Some(&mut set), 0.02, Some(&floor), None, None), RAGDOLL_OK);
        // SAFETY: there is room for 1024 events.
        made(|count| unsafe {
            ragdoll_read_events(Some(&set), events.as_mut_ptr(), 1024, count, None)
        });
        let to = matrices.as_mut_ptr();
        // SAFETY: there is room for 11 matrices.
        let status = unsafe { ragdoll_read_matrices(Some(&set), body, None, to, 11, 0, None) };
        assert_eq!(status, RAGDOLL_OK);
    };
    frame();
    assert_eq!(allocation_counter::measure(|| (0..30).for_each(|_| frame())).count_total, 0);
}
