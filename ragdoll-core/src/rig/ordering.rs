//! Orders a rig's constraints so that one seldom waits for the one before it.

use super::layout::Connection;

/// The triangles' edges, each once, in runs that share no point and so do not wait for each other.
pub(super) fn batched_edges(triangles: impl Iterator<Item = [usize; 3]>) -> Vec<[usize; 2]> {
    let mut batches: Vec<Vec<[usize; 2]>> = vec![];
    for [a, b] in triangles.flat_map(|[a, b, c]| [[a, b], [b, c], [a, c]]) {
        let edge = [a.min(b), a.max(b)];
        if batches.iter().flatten().any(|&other| other == edge) {
            continue;
        }
        match batches
            .iter_mut()
            .find(|batch| batch.iter().flatten().all(|point| !edge.contains(point)))
        {
            Some(batch) => batch.push(edge),
            None => batches.push(vec![edge]),
        }
    }
    batches.concat()
}

/// The indices of `joints`, with those of each part spread evenly through the list.
pub(super) fn spread_joints(joints: &[Connection]) -> Vec<usize> {
    let ends = |joint: usize| [joints[joint].parent, joints[joint].child];
    let (mut left, mut order): (Vec<_>, Vec<usize>) = ((0..joints.len()).collect(), vec![]);
    loop {
        // One that shares no part with the last two, and of those the one at the busiest part.
        let merit = |&place: &usize| {
            let own = ends(left[place]);
            let shares = |other: &usize| ends(*other).iter().any(|part| own.contains(part));
            let rest = order.iter().rev().take(2).take_while(|other| !shares(other)).count();
            let waiting = |part| left.iter().filter(|&&other| ends(other).contains(&part)).count();
            (rest, waiting(own[0]).max(waiting(own[1])))
        };
        let Some(place) = (0..left.len()).rev().max_by_key(merit) else { return order };
        order.push(left.remove(place));
    }
}
