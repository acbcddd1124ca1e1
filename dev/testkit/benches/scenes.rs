//! Whole runs of the standard scenes, with scenery queries and reads. An element is one figure-step.

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use ragdoll_core::Result;
use ragdoll_core::glam::{DVec3, Mat4};
use ragdoll_testkit::workload::{
    Convoy, Host, Level, Run, Scene, TIMED_STEPS, never_settling, people, time,
};

fn bench(
    criterion: &mut Criterion,
    name: &str,
    host: Host,
    scene_of: fn(usize) -> Scene,
    sizes: &[usize],
) {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    for &figures in sizes {
        let scene = scene_of(figures);
        group.throughput(Throughput::Elements((figures * TIMED_STEPS) as u64));
        group.bench_function(BenchmarkId::from_parameter(figures), |bencher| {
            let build = || {
                let mut run = Run::new(&scene, &never_settling()).expect("the scene is valid");
                run.host = host;
                run
            };
            bencher.iter_batched_ref(build, |run| time(run, figures), BatchSize::PerIteration);
        });
    }
    group.finish();
}

fn characters(criterion: &mut Criterion) -> Result<()> {
    let (rigs, scene) = (people()?, Scene::street(256));
    let build = || Run::mixed(&scene, &rigs, &never_settling()).expect("the scene is valid");
    let mut group = criterion.benchmark_group("eight characters");
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    group.throughput(Throughput::Elements((256 * TIMED_STEPS) as u64));
    group.bench_function("street", |bencher| {
        bencher.iter_batched_ref(build, |run| time(run, 256), BatchSize::PerIteration);
    });
    let (mut run, mut bones) = (build(), vec![Mat4::IDENTITY; rigs[0].bone_count()]);
    run.call(0.1)?;
    group.throughput(Throughput::Elements(256)).bench_function("read bones", |bencher| {
        bencher.iter(|| {
            run.bodies.iter().try_for_each(|&body| run.ragdolls.read_bones(body, &mut bones))
        });
    });
    group.finish();
    Ok(())
}

fn carried(criterion: &mut Criterion) {
    let mut settled = None;
    let mut group = criterion.benchmark_group("carried");
    group.throughput(Throughput::Elements(1000)).bench_function("1000", |bencher| {
        let convoy = settled.get_or_insert_with(|| {
            let mut convoy = Convoy::new(100, &Default::default()).expect("the scene is valid");
            convoy.settle();
            convoy
        });
        bencher.iter(|| convoy.step());
    });
    group.finish();
}

fn main() -> Result<()> {
    let mut criterion = Criterion::default().configure_from_args();
    bench(&mut criterion, "flat", Host::Shapes, Scene::flat, &[1, 16, 256]);
    bench(&mut criterion, "street", Host::Shapes, Scene::street, &[256]);
    bench(&mut criterion, "street by rays", Host::Rays, Scene::street, &[256]);
    let pile = |figures| Scene::pile(Level::floor(), figures, DVec3::ZERO);
    bench(&mut criterion, "pile", Host::Shapes, pile, &[3, 20]);
    characters(&mut criterion)?;
    carried(&mut criterion);
    criterion.final_summary();
    Ok(())
}
