//! Whole runs of the standard scenes, with scenery queries and reads. An element is one figure-step.

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use ragdoll_core::glam::DVec3;
use ragdoll_workload::{Host, Level, Run, Scene, TIMED_STEPS, never_settling, time};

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

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    bench(&mut criterion, "flat", Host::Shapes, Scene::flat, &[1, 16, 256]);
    bench(&mut criterion, "street", Host::Shapes, Scene::street, &[256]);
    bench(&mut criterion, "street by rays", Host::Rays, Scene::street, &[256]);
    let pile = |figures| Scene::pile(Level::floor(), figures, DVec3::ZERO);
    bench(&mut criterion, "pile", Host::Shapes, pile, &[3, 20]);
    criterion.final_summary();
}
