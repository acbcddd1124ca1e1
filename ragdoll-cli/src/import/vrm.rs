//! The roles that a VRM avatar gives its nodes.

use serde_json::Value;

/// VRM's name for a bone, and its role. The trunk between hips and neck is left to the fit.
const ROLES: [(&str, &str); 15] = [
    ("hips", "pelvis"),
    ("neck", "neck"),
    ("head", "head"),
    ("leftUpperArm", "upper_arm_l"),
    ("leftLowerArm", "forearm_l"),
    ("leftHand", "hand_l"),
    ("rightUpperArm", "upper_arm_r"),
    ("rightLowerArm", "forearm_r"),
    ("rightHand", "hand_r"),
    ("leftUpperLeg", "thigh_l"),
    ("leftLowerLeg", "calf_l"),
    ("leftFoot", "foot_l"),
    ("rightUpperLeg", "thigh_r"),
    ("rightLowerLeg", "calf_r"),
    ("rightFoot", "foot_r"),
];

/// Each role with its node, from version 1 of the extension or else version 0.
pub fn roles(json: &Value, node_count: usize) -> Vec<(&'static str, usize)> {
    let [keyed, listed] =
        ["VRMC_vrm", "VRM"].map(|name| &json["extensions"][name]["humanoid"]["humanBones"]);
    let node = |name: &str| {
        let entry =
            keyed.get(name).or_else(|| listed.as_array()?.iter().find(|e| e["bone"] == name));
        usize::try_from(entry?["node"].as_u64()?).ok().filter(|&node| node < node_count)
    };
    ROLES.iter().filter_map(|&(name, role)| Some((role, node(name)?))).collect()
}
