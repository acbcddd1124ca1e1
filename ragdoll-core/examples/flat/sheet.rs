//! Draws frames of a fall side by side, as SVG.

use ragdoll_core::glam::DVec2;
use ragdoll_core::{FlatBone, FlatPose};
use std::fmt::{Display, Formatter, Result};

/// The size of one frame, in pixels.
const CELL: [usize; 2] = [640, 400];
const COLUMNS: usize = 3;

pub struct Sheet<'a> {
    pub bones: &'a [FlatBone],
    pub ground: &'a [DVec2],
    /// The time of each frame, in seconds, and its poses.
    pub frames: &'a [(f64, Vec<FlatPose>)],
}

impl Display for Sheet<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let (width, height) = (COLUMNS * CELL[0], self.frames.len().div_ceil(COLUMNS) * CELL[1]);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">"#
        )?;
        writeln!(f, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
        let ground: Vec<_> = self.ground.iter().map(|at| format!("{},{}", at.x, at.y)).collect();
        let ground = ground.join(" ");
        for (index, (time, poses)) in self.frames.iter().enumerate() {
            let (x, y) = (index % COLUMNS * CELL[0], index / COLUMNS * CELL[1]);
            writeln!(f, r#"<g transform="translate({x} {y})">"#)?;
            writeln!(
                f,
                r#"<polyline points="{ground}" fill="none" stroke="black" stroke-width="2"/>"#
            )?;
            writeln!(f, r#"<text x="30" y="380" font-size="24">{time:.2} s</text>"#)?;
            for far in [true, false] {
                let layer = |(bone, _): &(&FlatBone, _)| bone.name.starts_with("far") == far;
                for (bone, pose) in self.bones.iter().zip(poses).filter(layer) {
                    sprite(f, bone, pose, if far { "#9db4cc" } else { "#e08a3c" })?;
                }
            }
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</svg>")
    }
}

/// As a game draws it: moved to the bone's position, and turned by its angle.
fn sprite(f: &mut Formatter<'_>, bone: &FlatBone, pose: &FlatPose, colour: &str) -> Result {
    let (DVec2 { x, y }, degrees) = (pose.position, pose.angle.to_degrees());
    let (length, thickness, radius) = (bone.length, bone.thickness, 0.5 * bone.thickness);
    write!(f, r#"<g transform="translate({x:.2} {y:.2}) rotate({degrees:.2})">"#)?;
    write!(f, r#"<rect y="-{radius}" width="{length}" height="{thickness}" "#)?;
    writeln!(f, r#"rx="{radius}" ry="{radius}" fill="{colour}" stroke="black"/></g>"#)
}
