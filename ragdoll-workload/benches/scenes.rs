//! Whole runs of the standard scenes, with scenery queries and reads. An element is one figure-step.

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use ragdoll_workload::{Run, Scene, TIMED_STEPS, never_settling, time};

fn bench(criterion: &mut Criterion, name: &str, scene_of: fn(usize) -> Scene, sizes: &[usize]) {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    for &figures in sizes {
        let scene = scene_of(figures);
        group.throughput(Throughput::Elements((figures * TIMED_STEPS) as u64));
        group.bench_function(BenchmarkId::from_parameter(figures), |bencher| {
            let build = || Run::new(&scene, &never_settling()).expect("the scene is valid");
            bencher.iter_batched_ref(build, |run| time(run, figures), BatchSize::PerIteration);
        });
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    bench(&mut criterion, "flat", Scene::flat, &[1, 16, 256]);
    bench(&mut criterion, "street", Scene::street, &[256]);
    criterion.final_summary();
}
