//! The cost of each query, on 128 × 128 m of rolling ground with 1 m cells.

#![allow(missing_docs)]

#[allow(dead_code)]
#[path = "../tests/scenery/levels.rs"]
mod levels;

use criterion::{Criterion, criterion_group, criterion_main};
use glam::{DVec3, Vec3};
use levels::*;
use ragdoll_core::{Cast, Scenery, Surface};
use ragdoll_world::{Geometry, Placement};
use std::hint::black_box;

fn spot(random: &mut Random) -> DVec3 {
    (random.point(60.0) + 64.0).with_y(0.5).as_dvec3()
}

fn queries(criterion: &mut Criterion) {
    let mut random = Random(1);
    let grounds =
        [("mesh", grid_mesh(128, 1.0, rolling)), ("field", grid_field(128, 1.0, rolling))];
    for (name, ground) in grounds {
        let world = world_of([(Placement::IDENTITY, ground)]);
        let mut group = criterion.benchmark_group(name);
        group.bench_function("gather", |bencher| {
            bencher.iter(|| {
                gather_each(&world, spot(&mut random), 1.0, |_, piece| _ = black_box(piece))
            });
        });
        for (name, radius) in [("ray", 0.0), ("ball", 0.1)] {
            let cast = |from| Cast::ball(from, Vec3::new(0.8, -0.6, 0.0), 5.0, radius);
            group.bench_function(name, |bencher| {
                bencher.iter(|| world.cast(&cast(spot(&mut random))))
            });
        }
    }

    let (mut world, car) = (world_of([]), Geometry::box_of(Vec3::new(1.8, 1.4, 4.2)).unwrap());
    let place = |index: u32| {
        Placement::at(DVec3::new((index % 100).into(), 0.0, (index / 100).into()) * 6.0)
    };
    let cars: Vec<_> =
        (0..10_000).map(|i| world.add(&car, place(i), Surface::default()).unwrap()).collect();
    let mut group = criterion.benchmark_group("10000 boxes");
    group.bench_function("gather", |bencher| {
        bencher.iter(|| {
            gather_each(&world, spot(&mut random) * 4.0, 1.0, |_, piece| _ = black_box(piece))
        });
    });
    let mut cars = cars.iter().cycle();
    group.bench_function("set_pose", |bencher| {
        bencher.iter(|| world.place(*cars.next().unwrap(), Placement::at(spot(&mut random) * 4.0)));
    });
}

criterion_group!(benches, queries);
criterion_main!(benches);
