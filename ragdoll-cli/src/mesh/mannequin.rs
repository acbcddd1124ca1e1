//! A skin for a figure that has none: its own shapes, with a ball at every joint.

use super::{Material, Mesh};
use glam::{Mat4, Vec3, vec3};
use ragdoll_core::{PartDesc, RagdollDesc, Shape};

/// Meshes in model space, whose joints are the parts of `desc`.
pub fn mannequin(desc: &RagdollDesc) -> Vec<Mesh> {
    let mut body = Mesh::new(Material::plain([244, 150, 40], 0.35));
    let mut dark = Mesh::new(Material::plain([58, 60, 68], 0.35));
    for (index, part) in desc.parts.iter().enumerate() {
        on_part(&mut body, desc, index, |mesh| {
            for shape in &part.shapes {
                match *shape {
                    Shape::Capsule { from, to, radius } => mesh.add_capsule(from, to, radius),
                    Shape::Box { size, position, rotation } => {
                        mesh.add_box(size, position, rotation);
                    }
                    _ => {}
                }
            }
        });
        if let ("head", Some((from, to, radius))) = (part.name.as_str(), main_capsule(part)) {
            let at = |along: f32, offset: Vec3| from.lerp(to, along) + offset * radius;
            if (part.rotation * Vec3::Y).y > 0.7 {
                // A visor shows which way an upright head faces.
                let [left, right] = [0.3, -0.3].map(|x| at(0.7, vec3(x, 0.0, 0.66)));
                on_part(&mut dark, desc, index, |m| m.add_capsule(right, left, 0.39 * radius));
                continue;
            }
            // A muzzle points forward, and has its -Z on top.
            for side in [-1.0, 1.0] {
                let eye = at(0.25, vec3(0.75 * side, 0.0, -0.45));
                on_part(&mut dark, desc, index, |mesh| mesh.add_capsule(eye, eye, 0.24 * radius));
                let [base, tip] =
                    [1.0, 1.8].map(|out| at(0.0, vec3(0.4 * side, -0.55, -0.6) * out));
                on_part(&mut body, desc, index, |mesh| mesh.add_capsule(base, tip, 0.2 * radius));
            }
        }
    }
    for joint in &desc.joints {
        let (parent, child) = (&desc.parts[joint.parent], &desc.parts[joint.child]);
        let (Some(above), Some(below)) = (main_capsule(parent), main_capsule(child)) else {
            continue;
        };
        let pivot = parent.rotation.inverse() * (child.position - parent.position);
        let anchor = nearest_on(above, pivot);
        // A limb starts at its joint. A head or a torso stands off from it, on a thinner stalk.
        let is_limb = nearest_on(below, Vec3::ZERO).length() < 0.5 * below.2;
        let radius = if is_limb { below.2 * 1.04 } else { 0.55 * above.2.min(below.2) };
        if is_limb && anchor.distance(pivot) > above.2 {
            on_part(&mut body, desc, joint.parent, |m| {
                m.add_capsule(anchor, pivot, 0.98 * below.2)
            });
        }
        let ball = if is_limb && anchor.distance(pivot) < 0.1 * above.2 {
            radius.max(above.2 * 1.04)
        } else {
            radius
        };
        let start = if is_limb { pivot } else { anchor };
        on_part(&mut dark, desc, joint.parent, |mesh| mesh.add_capsule(start, pivot, ball));
    }
    vec![body, dark]
}

fn main_capsule(part: &PartDesc) -> Option<(Vec3, Vec3, f32)> {
    match *part.shapes.first()? {
        Shape::Capsule { from, to, radius } => Some((from, to, radius)),
        _ => None,
    }
}

fn nearest_on((from, to, _): (Vec3, Vec3, f32), point: Vec3) -> Vec3 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    from.lerp(to, along.clamp(0.0, 1.0))
}

/// Calls `add` to build geometry in a part's frame, and binds the new vertices to that part.
fn on_part(mesh: &mut Mesh, desc: &RagdollDesc, index: usize, add: impl FnOnce(&mut Mesh)) {
    let first = mesh.vertices.len();
    add(mesh);
    let part = &desc.parts[index];
    let rest = [Mat4::from_rotation_translation(part.rotation, part.position)];
    for vertex in &mut mesh.vertices[first..] {
        (vertex.position, vertex.normal) = vertex.posed(&rest);
        vertex.joints[0] = index as u32;
    }
}
