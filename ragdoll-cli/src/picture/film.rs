//! A run as it is pictured: what stands where on each frame.

use super::outline::enclose;
use super::posed::{Posed, place, posed};
use super::ropes::ropes;
use super::shadow::ShadowMap;
use super::shot::Shot;
use super::{camera, viewpoint};
use crate::frame::Frame;
use crate::mesh::{Mesh, capsule_cage, grip_block};
use crate::scene::Form;
use crate::simulate::Level;
use crate::stage::Stage;
use anyhow::Result;
use glam::{Mat4, Quat, Vec3};
use ragdoll_world::World;

/// A recorded run, with a camera and a sun. Positions are relative to the stage's origin.
pub struct Film<'a> {
    pub(super) stage: &'a Stage<'a>,
    pub(super) frames: &'a [Frame],
    /// One for each frame.
    pub(super) shots: Vec<Shot>,
    /// The meshes of the static scenery. `fixed` holds the same scenery for ray casts.
    pub(super) scenery: Vec<Posed<'a>>,
    fixed: World,
    cage: Mesh,
    knot: Mesh,
    /// The direction to the sun.
    pub(super) sun: Vec3,
    pub(super) scenery_shadow: ShadowMap,
    pub(super) threads: usize,
}

/// Whose figures a picture shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Server,
    Client,
}

/// How finely a picture is drawn.
pub(super) struct Look {
    /// In pixels.
    pub width: u32,
    /// Samples along one side of a pixel, 1 to 3.
    pub samples: u32,
    /// Whether the grid has lines between the whole metres.
    pub fine_grid: bool,
}

impl<'a> Film<'a> {
    pub fn new(stage: &'a Stage<'a>, frames: &'a [Frame], threads: usize) -> Result<Self> {
        let still = stage.props.iter().filter(|prop| !prop.scenery.changes());
        let scenery: Vec<_> = still.flat_map(|prop| posed(stage, prop, 0.0)).collect();
        let mut fixed = stage.world.clone();
        stage.changing().try_for_each(|prop| fixed.remove(prop.id))?;
        let shots = camera::follow(stage, frames)?;
        // From above the camera's shoulder, so that shadows fall in view and to one side.
        let behind = shots[shots.len() / 4].back.with_y(0.0).normalize_or(Vec3::Z);
        let sun = (Quat::from_rotation_y(-1.0) * behind + 1.25 * Vec3::Y).normalize();
        let seen = shots.iter().map(|shot| (shot.target, 3.5 * shot.distance));
        let scenery_shadow = ShadowMap::new(sun, enclose(seen), 2048, &scenery);
        let (cage, knot) = (capsule_cage(), grip_block());
        Ok(Self { stage, frames, shots, scenery, fixed, cage, knot, sun, scenery_shadow, threads })
    }

    /// The scenery that changes, where it is on this frame.
    pub(super) fn movers(&self, frame: usize) -> Vec<Posed<'a>> {
        let time = self.frames[frame].time;
        self.stage.changing().flat_map(|prop| posed(self.stage, prop, time)).collect()
    }

    /// A point and a rotation for each plane.
    pub(super) fn planes(&self, frame: usize) -> Vec<(Vec3, Quat)> {
        let planes = self.stage.props.iter().filter(|p| matches!(p.scenery.form, Form::Plane));
        planes.filter_map(|prop| place(self.stage, prop, self.frames[frame].time)).collect()
    }

    /// The capsules that figures follow, and their grips.
    pub(super) fn targets(&self, frame: usize) -> Vec<Posed<'_>> {
        let (stage, up) = (self.stage, self.stage.scene.up());
        let cages = stage.actors.iter().filter_map(|actor| {
            let middle = (stage.target(actor, self.frames[frame].time)? - stage.origin()).as_vec3();
            let matrix = Mat4::from_scale_rotation_translation(
                Vec3::splat(actor.height),
                Quat::from_rotation_arc(Vec3::Y, up),
                middle - up * (0.5 * actor.height),
            );
            Some(Posed::new(&self.cage, &[matrix], false))
        });
        let size = 0.05 * stage.actors[0].height;
        let grips = ropes(stage, &self.frames[..=frame]).into_iter().flat_map(|ends| {
            let [held, anchor] = ends.map(|end| (end - stage.origin()).as_vec3());
            let turn = Quat::from_rotation_arc(Vec3::Z, (anchor - held).normalize_or(Vec3::Z));
            let rope = Vec3::splat(0.2 * size).with_z(held.distance(anchor).max(0.2 * size));
            [(Vec3::splat(size), Quat::IDENTITY, anchor), (rope, turn, held.midpoint(anchor))]
                .map(|(scale, turn, at)| Mat4::from_scale_rotation_translation(scale, turn, at))
        });
        cages.chain(grips.map(|matrix| Posed::new(&self.knot, &[matrix], false))).collect()
    }

    /// Whether the two frames give the same picture.
    pub(super) fn are_alike(&self, frames: [usize; 2]) -> bool {
        let (stage, [a, b]) = (self.stage, frames.map(|frame| &self.frames[frame]));
        self.shots[frames[0]] == self.shots[frames[1]]
            && a.figures == b.figures
            && ropes(stage, &self.frames[..=frames[0]]) == ropes(stage, &self.frames[..=frames[1]])
            && stage.changing().all(|prop| place(stage, prop, a.time) == place(stage, prop, b.time))
            && stage.actors.iter().all(|x| stage.target(x, a.time) == stage.target(x, b.time))
    }

    /// The depth up to which scenery is cut away, if a wall hides the figures. Scenery that changes
    /// counts only if the figures also have something overhead, so that a passing car is not taken
    /// for a room.
    pub(super) fn cutaway(&self, frame: usize) -> Option<f32> {
        let level = Level::new(self.stage, self.frames[frame].time).ok()?;
        let shot = &self.shots[frame];
        let start = |way: Vec3| shot.subject.0 + way * (0.5 * shot.subject.1);
        let meets = |world, way, to| viewpoint::obstacle(self.stage, world, start(way), to);
        let roof = meets(&level.world, Vec3::Y, start(Vec3::Y) + Vec3::Y * shot.distance);
        let world = if roof.is_some() { &level.world } else { &self.fixed };
        let gap = meets(world, shot.back, shot.eye())?;
        Some((shot.eye() - start(shot.back)).dot(shot.back) - 0.5 * gap)
    }

    pub(super) fn figures(&self, frame: usize, side: Side) -> Vec<Posed<'a>> {
        let mut posed = vec![];
        for (actor, figure) in self.stage.actors.iter().zip(&self.frames[frame].figures) {
            let shown = if side == Side::Client { figure.replica() } else { Some(figure) };
            let pieces = shown.into_iter().flat_map(|it| [it].into_iter().chain(&it.pieces));
            for figure in pieces {
                let place = Mat4::from_translation((figure.origin - self.stage.origin()).as_vec3());
                let joints = actor.character.joints.iter();
                let joints: Vec<_> =
                    joints.map(|&(bone, bind)| place * figure.bones[bone] * bind).collect();
                posed.extend(
                    actor.character.meshes.iter().map(|mesh| Posed::new(mesh, &joints, false)),
                );
            }
        }
        posed
    }
}
