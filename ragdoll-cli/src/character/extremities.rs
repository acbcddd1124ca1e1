//! The mannequin's hands and feet, which are dangles on bones of their own.

use crate::mesh::Mesh;
use glam::{Mat4, Vec3, vec3};
use ragdoll_core::{AngleRange, Bone, Dangle, DangleKind, RagdollDesc, Ride, Shape, Transform};

/// Two capsules side by side at the end of a limb, in the limb's frame. Lengths are multiples of
/// the limb's radius.
struct Extremity {
    limb: &'static str,
    name: &'static str,
    /// The ends of the centre line. The capsules are offset from it by plus and minus `aside`.
    ends: [Vec3; 2],
    aside: Vec3,
    radius: f32,
    /// In degrees: about X, about Z and about Y.
    ranges: [[f32; 2]; 3],
    stiffness: f32,
}

const EXTREMITIES: [Extremity; 2] = [
    Extremity {
        limb: "forearm",
        name: "hand",
        ends: [vec3(0.0, 0.6, 0.0), vec3(0.0, 2.5, 0.0)],
        aside: vec3(0.0, 0.0, 0.4),
        radius: 0.55,
        ranges: [[-25.0, 25.0], [-75.0, 75.0], [-35.0, 35.0]],
        stiffness: 0.5,
    },
    // The foot can point farther down than a person's, since the shin's shape leaves no room for
    // it.
    Extremity {
        limb: "calf",
        name: "foot",
        ends: [vec3(0.0, 0.4, 0.1), vec3(0.0, 0.45, -2.4)],
        aside: vec3(0.25, 0.0, 0.0),
        radius: 0.55,
        ranges: [[-25.0, 80.0], [-20.0, 20.0], [-30.0, 30.0]],
        stiffness: 1.4,
    },
];

/// Adds a hand or foot bone to each forearm and calf of `desc`, which must have a bone for each
/// part. Appends their geometry to `mesh`, and their rest matrices to `rest`.
pub(super) fn add(desc: &mut RagdollDesc, mesh: &mut Mesh, rest: &mut Vec<Mat4>) {
    for (own, side) in EXTREMITIES.iter().flat_map(|own| [(own, "l"), (own, "r")]) {
        let Some(index) = desc.find_part(&format!("{}_{side}", own.limb)) else { continue };
        let (part, is_last) =
            (&desc.parts[index], desc.joints.iter().all(|joint| joint.parent != index));
        let (&[Shape::Capsule { to, radius, .. }], Some(skeleton), true) =
            (&part.shapes[..], &mut desc.skeleton, is_last)
        else {
            continue;
        };
        let (bone, place, first) =
            (rest.len(), rest[index] * Mat4::from_translation(to), mesh.vertices.len());
        let local = Transform { translation: to, ..Transform::IDENTITY };
        skeleton.skeleton.bones.push(Bone::new(format!("{}_{side}", own.name), Some(index), local));
        skeleton.rides.push(Ride::Part(index));
        rest.push(place);

        let capsules =
            [own.aside, -own.aside].map(|aside| own.ends.map(|end| (end + aside) * radius));
        capsules.iter().for_each(|&[from, to]| mesh.add_capsule(from, to, own.radius * radius));
        for vertex in &mut mesh.vertices[first..] {
            (vertex.position, vertex.normal) = vertex.posed(&[place]);
            vertex.joints[0] = bone as u32;
        }
        let corners = capsules.as_flattened().iter().flat_map(|&end| {
            Vec3::AXES.into_iter().flat_map(move |axis| {
                [1.0, -1.0].map(|way| end + axis * (way * own.radius * radius))
            })
        });
        let points =
            corners.map(|it| part.position + glam::Mat3::from_quat(part.rotation) * (to + it));
        let mut dangle = Dangle::new(DangleKind::Extremity, bone, points);
        [dangle.swing_x, dangle.swing_z, dangle.twist] =
            own.ranges.map(|[min, max]| AngleRange::degrees(min, max));
        (dangle.rotation, dangle.stiffness) = (part.rotation, own.stiffness);
        skeleton.dangles.push(dangle);
    }
}
