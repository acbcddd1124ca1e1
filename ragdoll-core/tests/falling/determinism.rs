//! A fall's bits depend on nothing but that fall.

use crate::stage::bits;
use ragdoll_core::glam::{DVec3, Mat4, Vec3};
use ragdoll_core::{ErrorKind, RagdollDesc, RagdollSet, Rig, STEP, Seed, Settings, Simd, State};
use ragdoll_testkit::workload::random_tree;
use ragdoll_testkit::workload::{Launch, Scene};
use ragdoll_world::World;

const FIGURES: usize = 37;
const STEPS: usize = 300;

/// One figure's state and matrices after each step.
type Record = Vec<(State, Vec<u32>)>;

/// A street of humanoids and random trees, some very fast and some without self-collision.
struct Crowd {
    world: World,
    members: Vec<(Rig, Launch)>,
}

impl Crowd {
    fn new() -> Self {
        let scene = Scene::street(FIGURES);
        let descs = [RagdollDesc::humanoid(), random_tree(1, true), random_tree(2, true)];
        let rigs = descs.map(|desc| Rig::new(&desc).unwrap());
        let member = |(index, &launch): (usize, &Launch)| {
            let rig = (index % 7).saturating_sub(4);
            let position = launch.position + DVec3::Y * rig as f64;
            let dive = if index % 5 == 0 { Vec3::NEG_Y * 40.0 } else { Vec3::ZERO };
            (rigs[rig].clone(), Launch { position, velocity: launch.velocity + dive, ..launch })
        };
        let members = scene.launches.iter().enumerate().map(member).collect();
        Self { world: scene.level.world().unwrap(), members }
    }

    /// Plays the members in `order`, each starting `stagger` steps after the one before and
    /// destroyed when its record is full. `None` if this processor lacks `simd`.
    fn play(&self, simd: Simd, order: &[usize], stagger: usize) -> Option<Vec<Record>> {
        let mut settings = Settings::default();
        settings.simd = simd;
        let mut ragdolls = match RagdollSet::new(&settings) {
            Err(error) if error.kind() == ErrorKind::Unsupported => return None,
            ragdolls => ragdolls.unwrap(),
        };
        assert!(simd == Simd::Auto || ragdolls.simd() == simd, "{simd:?} was not used");
        let (mut bodies, mut records) = (vec![], vec![Record::new(); order.len()]);
        for step in 0..STEPS + stagger * order.len() {
            while bodies.len() < order.len() && bodies.len() * stagger <= step {
                let index = order[bodies.len()];
                let (rig, launch) = &self.members[index];
                let body = ragdolls.create(rig).unwrap();
                let mut options = ragdolls.options(body).unwrap();
                options.self_collision = index % 4 != 3;
                ragdolls.set_options(body, &options).unwrap();
                ragdolls.seed(body, &launch.place(Seed::default())).unwrap();
                bodies.push(body);
            }
            ragdolls.step(STEP, &self.world).unwrap();
            for (&body, record) in bodies.iter().zip(&mut records).filter(|at| at.1.len() < STEPS) {
                let mut matrices = vec![Mat4::NAN; ragdolls.rig(body).unwrap().part_count()];
                ragdolls.read_matrices(body, &mut matrices).unwrap();
                record.push((ragdolls.state(body).unwrap(), bits(&matrices)));
                match record.len() {
                    70 => ragdolls.apply_impulse(body, 1, Vec3::splat(20.0), None).unwrap(),
                    STEPS => ragdolls.destroy(body).unwrap(),
                    _ => {}
                }
            }
        }
        Some(records)
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits_in_any_company_and_order() {
    let crowd = Crowd::new();
    let all: Vec<_> = (0..FIGURES).collect();
    let shuffled: Vec<_> = all.iter().map(|index| (index * 17 + 5) % FIGURES).collect();
    let expected = crowd.play(Simd::Scalar, &all, 0).unwrap();
    assert!(expected.iter().all(|record| record[0].1 != record[60].1), "a figure did not move");
    let companies: [(&str, &[usize], usize); 5] = [
        ("all at once", &all, 0),
        ("shuffled", &shuffled, 0),
        ("coming and going", &shuffled, 11),
        ("three", &[12, 0, 8], 0),
        ("alone", &[3], 0),
    ];
    for simd in [Simd::Scalar, Simd::Sse2, Simd::Avx2, Simd::Avx512, Simd::Neon, Simd::Auto] {
        for (company, order, stagger) in companies {
            for (record, &index) in crowd.play(simd, order, stagger).iter().flatten().zip(order) {
                let differs = (0..STEPS).find(|&step| record[step] != expected[index][step]);
                assert_eq!(differs, None, "{simd:?}, {company}: the step where {index} differs");
            }
        }
    }
}
