//! Swings a figure's dangles, once its parts have been moved. Dangles exert no force on the parts.
//!
//! Positions are relative to the figure's root, at the size of its unscaled rig.

use super::batch::{Batch, Member};
use super::gathering::gather;
use crate::collide::{Horizon, Lent, Region, Solids, Tangent, Vicinity};
use crate::environment::Environment;
use crate::figure::floating::weight_left;
use crate::figure::{Figure, Quality};
use crate::frame::{Frame, with_frames};
use crate::math;
use crate::pose::{Binding, Link, MOST_CLUSTERS, Outlines, Swing};
use crate::scenery::Cast;
use crate::skeleton::DangleKind;
use crate::solver::Body;
use crate::solver::dangle::{Barrier, Mount, Pendulum};
use crate::store::{Slot, Store, quality_at};
use glam::{Quat, Vec3};

/// The number of steps that bring dangles to rest in one call, and the length of each, in seconds.
const DRAPING: (usize, f32) = (14, 0.05);
/// How far a cluster looks for planes, as a multiple of its radius. Turning out of one plane may
/// take it into another.
const LOOKOUT: f32 = 1.5;
/// A cluster that is this deep in a capsule, as a fraction of the capsule's radius, has been
/// pressed in by scenery. It is left there, since it could come out on the far side.
const SWALLOWED: f32 = 0.6;
/// The most capsules of the body that hair and cloth lie on.
const MOST_CAPSULES: usize = 40;
/// Up to this many independent links swing together, so that the processor overlaps their
/// arithmetic.
const RUN: usize = 4;

pub(super) fn swing_dangles(batch: &mut Batch<'_, '_>) {
    for Member { figure, slot, .. } in batch.members.iter_mut() {
        if !slot.swings.all.is_empty() && figure.progress.quality > Quality::Low {
            swing(
                figure,
                slot,
                &mut batch.pool,
                batch.environment,
                (1, batch.environment.duration as f32),
                true,
            );
        }
    }
}

impl Store {
    /// Advances an unsolved ragdoll's dangles by `time`, or brings them to rest if it is `None`.
    pub(super) fn swing_alone(
        &mut self,
        index: usize,
        time: Option<f32>,
        pool: &mut Lent<'_>,
        environment: &Environment<'_>,
    ) {
        let (figure, slot) = (&mut self.figures[index], &mut self.slots[index]);
        let allowed = quality_at(figure.root(), &self.budget.cones, self.settings.quality_distance);
        if !slot.swings.all.is_empty() && allowed.min(figure.options.quality) > Quality::Low {
            figure.trace();
            swing(
                figure,
                slot,
                pool,
                environment,
                time.map_or(DRAPING, |time| (1, time.min(DRAPING.1))),
                false,
            );
        }
    }
}

/// Takes this many `steps`, each of a `time`, with the parts where they are.
fn swing(
    figure: &Figure,
    slot: &mut Slot,
    pool: &mut Lent<'_>,
    environment: &Environment<'_>,
    (steps, time): (usize, f32),
    is_solved: bool,
) {
    let Some(binding) = figure.rig.binding().filter(|_| !figure.rig.portion().is_gear()) else {
        return;
    };
    let (root, factor) = (Vec3::from(figure.report().root), figure.rig.factor());
    let mut region = Region::default();
    let gathered = figure.region.kept || {
        let survey = figure.survey();
        let horizon =
            Horizon { time: 0.0, margin: binding.links.reach * factor, suspicious: false };
        region.half_size = survey.max.max(-survey.min) + horizon.margin;
        environment
            .scenery
            .again(|| gather(figure, &mut region, pool, environment, &horizon, environment.end))
    };
    let vicinity = gathered.then(|| {
        let solids = Solids { passing: figure.recovery.passing.all(), ..Solids::ALL };
        Vicinity::new(
            pool.around(if figure.region.kept { &figure.region } else { &region }),
            solids,
        )
    });
    let mut surroundings = Surroundings { figure, environment, vicinity, root, factor };
    figure.with_parts(|own| {
        own.iter_mut().filter(|_| factor != 1.0).for_each(|part| part.position /= factor);
        let (mut capsules, mut count) = ([([Vec3::ZERO; 2], 0.0); MOST_CAPSULES], 0);
        if binding.links.all.iter().any(|link| link.kind == DangleKind::Hanging) {
            for (place, (part, capsule)) in
                capsules.iter_mut().zip(&figure.rig.0.model.world_capsules)
            {
                *place = (
                    [capsule.from, capsule.from + capsule.along]
                        .map(|end| own[*part].to_outer(end.into())),
                    capsule.radius,
                );
                count += 1;
            }
        }
        let Slot { stumps, bones, swings, .. } = slot;
        figure.rig.with_whole(own, stumps, |parts| {
            let figure = Dangling {
                figure,
                binding,
                parts,
                capsules: &capsules[..count],
                outlines: &bones.outlines,
                is_solved,
            };
            (0..steps).for_each(|_| figure.step(&mut swings.all, &mut surroundings, time));
        });
    });
    if !figure.region.kept {
        pool.forget(&mut region);
    }
}

/// A figure whose parts stay where they are.
struct Dangling<'a> {
    figure: &'a Figure,
    binding: &'a Binding,
    outlines: &'a Outlines,
    /// The frames of the whole figure's parts, including severed ones.
    parts: &'a [Frame],
    /// The ends and the radius of each capsule.
    capsules: &'a [([Vec3; 2], f32)],
    /// Whether the solver moves the figure, so that its velocities show whether it is still.
    is_solved: bool,
}

/// A link after its unconstrained swing, before collision.
#[derive(Clone, Copy, Default)]
struct Swung {
    mount: Mount,
    joint: Vec3,
    /// A point in free space, on the correct side of any surface that the link meets.
    open: Vec3,
    /// The link's rotation before the swing. `None` if the link is idle, and is left as it is.
    before: Option<Quat>,
    /// The weight of the game's animation in the drawn pose, 0 to 1.
    animated: f32,
}

impl Swung {
    /// Blends the link's `swing` with the game's animation, and returns the link's frame.
    fn draw(&self, swing: &mut Swing) -> Frame {
        if self.animated > 0.0 {
            swing.turn[0] = math::blend(swing.turn[0], Quat::IDENTITY, self.animated);
            swing.slip[0] *= 1.0 - self.animated;
        }
        Frame {
            position: self.joint + math::rotate(self.mount.neutral, swing.slip[0]),
            rotation: math::compose_wide(self.mount.neutral, swing.turn[0]),
        }
    }
}

impl Dangling<'_> {
    fn step(&self, swings: &mut [Swing], surroundings: &mut Surroundings<'_>, time: f32) {
        let (figure, links) = (self.figure, &self.binding.links.all);
        let gravity = figure.gravity(surroundings.environment.gravity)
            * weight_left(figure, surroundings.environment.waters)
            / surroundings.factor;
        let mut barriers = [Barrier::default(); 3 * MOST_CLUSTERS];
        // Each link's joint and rotation.
        with_frames(links.len(), |frames| {
            let mut first = 0;
            while first < links.len() {
                let is_ready = |link: &&Link| link.parent.is_none_or(|it| it < first);
                let count = links[first..].iter().take(RUN).take_while(is_ready).count().max(1);
                let mut run = [None; RUN];
                for (index, swung) in (first..first + count).zip(&mut run) {
                    *swung = self.predict(index, swings, frames, gravity, time);
                }
                for (index, swung) in (first..).zip(&run) {
                    if let Some(swung) = swung {
                        let swing = &mut swings[index];
                        self.correct(index, swung, swing, surroundings, &mut barriers, time);
                        frames[index] = swung.draw(swing);
                    }
                }
                first += count;
            }
        });
    }

    fn pendulum(&self, index: usize, mount: Mount) -> Pendulum<'_> {
        let (link, outline) = (&self.binding.links.all[index], &self.outlines.links[index]);
        Pendulum { link, outline, clusters: &self.outlines.clusters, mount }
    }

    /// Swings a link with no collision, unless its part has been cut off. `frames` holds the frames
    /// of the earlier links.
    #[inline(always)]
    fn predict(
        &self,
        index: usize,
        swings: &mut [Swing],
        frames: &[Frame],
        gravity: Vec3,
        time: f32,
    ) -> Option<Swung> {
        let (figure, link) = (self.figure, &self.binding.links.all[index]);
        let (part, factor) = (figure.rig.own_part(link.part)?, figure.rig.factor());
        let above = link
            .parent
            .map_or_else(|| self.binding.carrier(link.bone, self.parts), |it| frames[it]);
        let joint = above.to_outer(self.outlines.links[index].offset);
        let arm = (joint - self.parts[link.part].position) * factor;
        let body = Body::of(figure.model(), &figure.state, part);
        let mut velocity = Vec3::from(body.velocity_at(arm.into())) / factor;
        // A link feels its parent's swing but not its grandparent's, or a chain would whip.
        velocity +=
            link.parent.map_or(Vec3::ZERO, |it| swings[it].spin.cross(joint - above.position));
        let (activation, animated) = figure
            .actuation
            .get()
            .map_or((0.0, 0.0), |it| (it.motors[part].activation, it.motors[part].animated));
        let strength = if link.kind == DangleKind::Extremity { activation.min(1.0) } else { 0.0 };
        let mount = Mount { neutral: above.rotation, velocity, gravity, strength };
        let open = if link.parent.is_some() {
            above.position.midpoint(joint)
        } else {
            self.parts[link.part].to_outer(figure.rig.0.model.centre(part))
        };
        let (pendulum, swing) = (self.pendulum(index, mount), &mut swings[index]);
        let is_idle = self.is_solved && pendulum.is_idle(swing, body.spin.into(), time);
        let before = (!is_idle).then_some(swing.turn[0]);
        if is_idle {
            swing.idle -= 1;
        } else {
            pendulum.predict(swing, time);
        }
        Some(Swung { mount, joint, open, before, animated })
    }

    /// Turns a link that has `swung` out of the body and the scenery. `barriers` is working memory.
    #[inline(always)]
    fn correct(
        &self,
        index: usize,
        &Swung { mount, joint, open, before, .. }: &Swung,
        swing: &mut Swing,
        surroundings: &mut Surroundings<'_>,
        barriers: &mut [Barrier],
        time: f32,
    ) {
        let Some(before) = before else { return };
        let pendulum = self.pendulum(index, mount);
        let rotation = math::compose_wide(mount.neutral, swing.turn[0]);
        let own = Frame { position: joint, rotation };
        let leaning = self.find_body(pendulum.link, own, barriers);
        let count = leaning + surroundings.find(&pendulum, open, own, &mut barriers[leaning..]);
        let lift = pendulum.lift(&mut barriers[leaning..count]);
        pendulum.correct(swing, before, [&barriers[..leaning], &barriers[leaning..count]], time);
        swing.slip[0] += math::rotate(mount.neutral.conjugate(), lift);
        if !(swing.turn[0].is_finite() && (swing.slip[0] + swing.spin + mount.velocity).is_finite())
        {
            *swing = Swing::default();
        }
    }

    /// Writes the barriers between the body and a `link` of hair or cloth in this `frame`, and
    /// returns their count.
    fn find_body(&self, link: &Link, frame: Frame, barriers: &mut [Barrier]) -> usize {
        let mut count = 0;
        for cluster in link.clusters.clone().take_while(|_| link.kind == DangleKind::Hanging) {
            let own = &self.outlines.clusters[cluster];
            let (centre, mut deepest) = (frame.to_outer(own.centre), (0.0, Vec3::ZERO));
            for &(ends, radius) in self.capsules {
                let (out, radius) = (centre - math::nearest_on(ends, centre), radius - own.inset);
                if radius > 0.0
                    && out.length_squared() < radius * radius
                    && (deepest.0..SWALLOWED * radius).contains(&(radius - out.length()))
                {
                    deepest = (radius - out.length(), out);
                }
            }
            if let Some(normal) = deepest.1.try_normalize() {
                barriers[count] = Barrier {
                    cluster,
                    normal,
                    offset: normal.dot(centre - frame.position) + deepest.0,
                };
                count += 1;
            }
        }
        count
    }
}

/// The scenery around a figure, relative to the figure's origin and at its true size.
struct Surroundings<'a> {
    figure: &'a Figure,
    environment: &'a Environment<'a>,
    /// None in scenery that answers only casts.
    vicinity: Option<Vicinity<'a>>,
    root: Vec3,
    factor: f32,
}

impl Surroundings<'_> {
    /// Writes the planes that a link in this `frame` may meet, and returns their count. `open` is a
    /// point on their outer side.
    fn find(
        &mut self,
        pendulum: &Pendulum<'_>,
        open: Vec3,
        frame: Frame,
        barriers: &mut [Barrier],
    ) -> usize {
        let (root, factor) = (self.root, self.factor);
        let [open, joint] = [open, frame.position].map(|it| root + it * factor);
        if self
            .vicinity
            .as_mut()
            .is_some_and(|it| !it.move_to(open, joint, pendulum.outline.reach * factor))
        {
            return 0;
        }
        let mut count = 0;
        for cluster in pendulum.link.clusters.clone() {
            let own = &pendulum.clusters[cluster];
            let (centre, radius) = (
                root + frame.to_outer(own.centre) * factor,
                (LOOKOUT * own.radius + 0.1 * pendulum.outline.reach) * factor,
            );
            let planes = match &self.vicinity {
                Some(vicinity) => vicinity.planes(open, centre, radius),
                None => self.cast(open, centre, radius),
            };
            for (normal, point) in planes.into_iter().flatten() {
                barriers[count] =
                    Barrier { cluster, normal, offset: normal.dot(point - joint) / factor };
                count += 1;
            }
        }
        count
    }

    /// The plane hit by a ray cast `from` a point in free space through a ball, and the ground
    /// under the ball.
    fn cast(&self, from: Vec3, centre: Vec3, radius: f32) -> [Option<Tangent>; 2] {
        let (figure, scenery) = (self.figure, self.environment.scenery);
        let ray = |from: Vec3, way: Vec3, distance| Cast {
            groups: figure.options.stopped_by,
            ..Cast::ray(figure.origin + from.as_dvec3(), way, distance)
        };
        let ahead = (centre - from).try_normalize().and_then(|way| {
            Some((way, scenery.cast(&ray(from, way, from.distance(centre) + radius))?))
        });
        let is_open = ahead.is_none_or(|(_, hit)| hit.distance > from.distance(centre));
        let down = self.environment.gravity.try_normalize().filter(|_| is_open);
        let under = down.and_then(|way| Some((way, scenery.ground(&ray(centre, way, radius))?)));
        [(from, ahead), (centre, under)]
            .map(|(from, met)| met.map(|(way, hit)| (hit.normal, from + way * hit.distance)))
    }
}
