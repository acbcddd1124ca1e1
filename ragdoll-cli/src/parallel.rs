//! Work shared between threads.

use std::thread;

/// Runs `work` on every item, with one thread for each. The results keep the items' order.
pub fn map<T: Send, R: Send>(items: &mut [T], work: impl Fn(&mut T) -> R + Sync) -> Vec<R> {
    let Some((first, others)) = items.split_first_mut() else { return vec![] };
    thread::scope(|scope| {
        let running: Vec<_> = others.iter_mut().map(|item| scope.spawn(|| work(item))).collect();
        let own = work(first);
        let join = |thread: thread::ScopedJoinHandle<R>| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        std::iter::once(own).chain(running.into_iter().map(join)).collect()
    })
}
