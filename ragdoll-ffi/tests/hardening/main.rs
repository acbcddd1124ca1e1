//! Random sequences of calls through the C API.

mod caller;
mod host;
mod table;
mod values;

use caller::Caller;
use ragdoll::desc::{dangle::*, fit::*, joint::*, part::*, skeleton::*, text::*, *};
use ragdoll::flat::{body::*, scenery::*, *};
use ragdoll::{
    allocator::*, balance::*, grips::*, handles::*, mass::*, muscles::*, surface::*, water::*,
};
use ragdoll::{animation::*, body::*, debug::*, defaults::*, events::*, game::*, geometry::*};
use ragdoll::{host::*, jobs::*, network::*, pieces::*, query::*, read::*, rig::*, save::*};
use ragdoll::{scenery::*, seed::*, set::*, severing::*, space::*, status::*, values::*, world::*};
use ragdoll_testkit::replay::CAST;
use ragdoll_testkit::rounds::{each_round, rounds};
use std::collections::BTreeSet;
use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ptr::null;
use table::{CALLED_ELSEWHERE, FRAME, OTHERS, Row};

type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// The buffers that a caller keeps.
const PACKET: usize = 0;
const SET: usize = 1;
const WORLD: usize = 2;
const TEXT: usize = 3;

const CALLS_IN_A_ROUND: usize = 250;

fn result<T>(call: impl FnOnce(Out<'_, T>) -> RagdollStatus) -> Option<T> {
    let mut out = MaybeUninit::uninit();
    // SAFETY: a call that succeeds writes its result.
    (call(Some(&mut out)) == RAGDOLL_OK).then(|| unsafe { out.assume_init() })
}

fn rig_of(set: &RagdollSet, body: RagdollId) -> Option<Box<RagdollRig>> {
    result(|out| ragdoll_rig_create_from_body(Some(set), body, out, None))
}

/// Of parts and of bones.
fn counts(rig: &RagdollRig) -> [usize; 2] {
    [ragdoll_rig_get_part_count, ragdoll_rig_get_bone_count]
        .map(|count| result(|out| count(Some(rig), out, None)).unwrap())
}

/// The bits of every part and bone, which must be finite. A stale handle has none.
fn pose_bits(set: &RagdollSet, body: RagdollId) -> Vec<u32> {
    let Some(rig) = rig_of(set, body) else { return vec![] };
    let mut bits = vec![];
    for (read, count) in [ragdoll_read_matrices, ragdoll_read_bones].into_iter().zip(counts(&rig)) {
        let mut floats = vec![0.0; 16 * count];
        // SAFETY: there is room for `count` matrices.
        let status = unsafe { read(Some(set), body, None, floats.as_mut_ptr(), count, 0, None) };
        assert_eq!(status, RAGDOLL_OK);
        assert!(floats.iter().all(|float| float.is_finite()), "a pose is not finite");
        bits.extend(floats.into_iter().map(f32::to_bits));
    }
    bits
}

fn rows(groups: &'static [&[Row]]) -> Vec<&'static Row> {
    groups.iter().copied().flatten().collect()
}

impl Caller {
    /// With one object of each kind, a few bodies that are falling, and the bystander among them.
    fn in_a_game(seed: u64) -> Self {
        let mut c = Self::new(seed);
        let make = |c: &mut Self, call: &dyn Fn(&mut Self) -> RagdollStatus| {
            assert_eq!(call(c), RAGDOLL_OK);
            c.finish();
        };
        // SAFETY: the settings may be null.
        make(&mut c, &|c| unsafe { ragdoll_set_create(null(), c.made(), None) });
        make(&mut c, &|c| ragdoll_scenery_create_floor(-1.0, c.made(), None));
        make(&mut c, &|c| ragdoll_world_create(None, c.made(), None));
        make(&mut c, &|c| ragdoll_geometry_create_ball(0.5, c.made(), None));
        let cast: Vec<_> = CAST.all().collect();
        for _ in 0..3 {
            let text = c.pick(&cast).desc().to_text();
            let (start, length) = (text.as_ptr().cast(), text.len());
            // SAFETY: the text is that long.
            make(&mut c, &|c| unsafe {
                ragdoll_desc_create_from_text(start, length, c.made(), None)
            });
            make(&mut c, &|c| ragdoll_rig_create(c.any(), c.made(), None));
            make(&mut c, &|c| ragdoll_create(c.any(), c.any(), c.new_body(), None));
            let seed = RagdollSeed { position: c.any(), velocity: c.any(), ..Default::default() };
            // SAFETY: the seed is a def.
            make(&mut c, &|c| unsafe {
                ragdoll_seed(c.any(), *c.bodies.last().unwrap(), &seed, None)
            });
        }
        c.bystander = c.bodies.remove(1);
        c
    }

    fn set(&self) -> &RagdollSet {
        &self.pools.sets.live[0]
    }

    fn pick_row(&mut self) -> &'static Row {
        let groups = self.pick(&[FRAME, OTHERS, OTHERS]);
        self.pick(&rows(groups))
    }

    /// Makes a call, checks all that must hold after any, and returns whether it succeeded.
    fn call(&mut self, row: &Row) -> bool {
        let hash = |c: &Self| result(|out| ragdoll_get_state_hash(Some(c.set()), out, None));
        let (before, bystander) = (hash(self), pose_bits(self.set(), self.bystander));
        self.wildness = self.pick(&[0, 0, 10, 50, 200, 600]);
        let _naming = Naming(row.name);
        let status = (row.call)(self);
        assert_ne!(status, RAGDOLL_ERROR_INTERNAL, "{}", self.message());
        self.finish();
        if status != RAGDOLL_OK {
            // SAFETY: the text is never freed.
            assert_ne!(unsafe { CStr::from_ptr(ragdoll_status_text(status)) }, c"unknown status");
            assert!(!self.message().is_empty());
            assert_eq!(hash(self), before, "it failed, and changed the set: {}", self.message());
        } else if hash(self) != before {
            self.bodies.iter().for_each(|&body| drop(pose_bits(self.set(), body)));
            let is_unmoved = pose_bits(self.set(), self.bystander) == bystander;
            // Another set's state has no bystander, and may give out its handle again.
            assert!(is_unmoved || row.is_for_all || bystander.is_empty(), "it moved the bystander");
        }
        status == RAGDOLL_OK
    }
}

/// Says which call a panic came from.
struct Naming(&'static str);

impl Drop for Naming {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in {}", self.0);
        }
    }
}

#[test]
fn no_sequence_of_calls_crashes_or_makes_a_pose_that_is_not_finite() {
    let mut succeeded = BTreeSet::new();
    each_round(rounds(400), |seed| {
        let mut caller = Caller::in_a_game(seed);
        for _ in 0..CALLS_IN_A_ROUND {
            let row = caller.pick_row();
            if caller.call(row) {
                succeeded.insert(row.name);
            }
        }
    });
    let names = rows(FRAME).into_iter().chain(rows(OTHERS)).map(|row| row.name);
    let never: Vec<_> = names.filter(|name| !succeeded.contains(name)).collect();
    assert!(never.is_empty(), "these were only ever refused: {never:?}");
}

#[test]
fn a_bystander_falls_to_the_same_bits_whatever_is_done_to_the_others() {
    each_round(rounds(150), |seed| {
        let [mut abused, mut calm] = [seed; 2].map(Caller::in_a_game);
        let floor = result(|out| ragdoll_scenery_create_floor(-1.0, out, None)).unwrap();
        for frame in 0..CALLS_IN_A_ROUND / 4 {
            for _ in 0..4 {
                let row = abused.pick_row();
                _ = !row.is_for_all && abused.call(row);
            }
            let [one, other] = [&mut abused, &mut calm].map(|c| {
                let set = &mut *c.pools.sets.live[0];
                assert_eq!(ragdoll_step(Some(set), 0.025, Some(&floor), None, None), RAGDOLL_OK);
                pose_bits(set, c.bystander)
            });
            assert!(!one.is_empty() && one == other, "the bystander differs on frame {frame}");
        }
    });
}

#[test]
fn the_table_has_every_function_in_the_header() {
    let code = include_str!("../../../include/ragdoll.h").lines();
    let declarations = code.filter(|line| line.starts_with(char::is_alphabetic));
    let names = declarations.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    let mut missing: BTreeSet<_> = names.filter(|name| name.starts_with("ragdoll_")).collect();
    let covered = rows(FRAME).into_iter().chain(rows(OTHERS)).map(|row| row.name);
    for name in covered.chain(CALLED_ELSEWHERE.iter().copied()) {
        assert!(missing.remove(name), "{name} is listed twice, or is not in the header");
    }
    assert!(missing.is_empty(), "add these to calls/table.rs: {missing:?}");
}
