//! Asks the scenery for the pieces around one figure.

use crate::collide::{Gathered, Horizon, Lent, Mover, Region, Request};
use crate::environment::Environment;
use crate::figure::Figure;
use crate::scenery::Bounds;
use glam::Vec3;

/// The most moving objects, besides a figure's carrier, that ray contacts allow for.
const MOST_RAY_MOVERS: usize = 2;

/// Fills a `region` around the figure's origin, for a `horizon` from `start`. If there are too many
/// triangles, takes only those that the figure's capsules can reach. Returns false if rays must be
/// used instead, in which case the pool is given the nearby moving objects.
pub(super) fn gather(
    figure: &Figure,
    region: &mut Region,
    pool: &mut Lent<'_>,
    environment: &Environment<'_>,
    horizon: &Horizon,
    start: f64,
) -> bool {
    let request = Request {
        centre: figure.origin,
        half_size: region.half_size,
        groups: figure.options.stopped_by,
        times: [start as f32, start as f32 + horizon.time],
        filter: None,
    };
    let mut gathered = Gathered::TooMany;
    if !region.crowded {
        (region.obstacles, gathered) = pool.gather(environment.scenery, &request);
    }
    if gathered == Gathered::TooMany {
        let filter = &|centre, radius| {
            horizon.reaches(figure.model(), figure.state.outline(), centre, radius)
        };
        (region.obstacles, gathered) =
            pool.gather(environment.scenery, &Request { filter: Some(filter), ..request });
        region.crowded = true;
    }
    region.kept = gathered == Gathered::All;
    if !region.kept {
        note_movers(figure, region.half_size.max_element(), pool, environment, start);
    }
    if gathered == Gathered::Nothing {
        region.half_size = Vec3::ZERO;
    }
    region.kept
}

/// Tells the pool of the objects that move within `reach` of a figure's origin, as they are at
/// `start`.
fn note_movers(
    figure: &Figure,
    reach: f32,
    pool: &mut Lent<'_>,
    environment: &Environment<'_>,
    start: f64,
) {
    let carrier = figure.support.carrier.map(|carrier| carrier.object);
    let bounds = Bounds::around(figure.origin, reach);
    let changes = environment
        .changes
        .iter()
        .filter(|change| Some(change.object) != carrier && change.bounds.overlaps(&bounds));
    let movers =
        carrier.into_iter().chain(changes.map(|change| change.object)).filter_map(|object| {
            let motion = environment.scenery.motion(object).filter(|motion| motion.is_moving())?;
            Some(Mover::new(object, &motion.after(start), figure.origin))
        });
    pool.movers().extend(movers.take(1 + MOST_RAY_MOVERS));
}
