//! The names that Unreal gives to bones.

/// What Unreal calls the bone that has this role.
pub(super) fn unreal_name(role: &str) -> String {
    role.replace("upper_arm", "upperarm").replace("forearm", "lowerarm")
}

/// Whether a bone of this name is an IK target that stands for a hand or a foot, and if so, which
/// role it stands for.
pub(super) fn ik_target(name: &str) -> Option<&'static str> {
    match plain(name).strip_prefix("ik_")? {
        "hand_gun" => Some("hand_r"),
        end => ["hand_l", "hand_r", "foot_l", "foot_r"].into_iter().find(|&role| role == end),
    }
}

/// A name in lower case, without an exporter's namespace, and with `_` for every separator.
fn plain(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    name.trim().to_ascii_lowercase().replace(['.', ' ', '-'], "_")
}
