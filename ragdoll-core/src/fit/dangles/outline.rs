//! Chooses the few vertices that represent a dangle's skin.

use crate::fit::wrap::directions;
use glam::Vec3;

/// Up to `most` vertices of `skin`, each with its bone, that reach as far as the whole skin in
/// every direction, to within `slack` metres if possible.
pub(super) fn outline(skin: &[(usize, Vec3)], most: usize, slack: f32) -> Vec<(usize, Vec3)> {
    let peak = |way: Vec3| skin.iter().max_by(|a, b| a.1.dot(way).total_cmp(&b.1.dot(way)));
    let mut peaks: Vec<_> =
        directions(5).filter_map(|way| Some((way, *peak(way)?, f32::MAX))).collect();
    let mut chosen = vec![];
    while chosen.len() < most {
        let worst = peaks.iter().max_by(|a, b| a.2.total_cmp(&b.2)).filter(|it| it.2 > slack);
        let Some(&(_, next, _)) = worst else { break };
        chosen.push(next);
        for (way, peak, shortfall) in &mut peaks {
            *shortfall = shortfall.min((peak.1 - next.1).dot(*way));
        }
    }
    chosen
}
