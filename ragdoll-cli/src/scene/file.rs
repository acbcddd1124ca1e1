//! The keys of a scene file, as they are written.

use super::Kind;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

pub type Key<T> = Option<Spanned<T>>;
/// A list of any length, so that `Reader::vector` can give a clear error for the wrong length.
pub type Vector = Key<Vec<f64>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SceneKeys {
    pub seconds: Key<f64>,
    pub fps: Key<f64>,
    pub gravity: Vector,
    pub settle: Option<bool>,
    pub drag: Key<f64>,
    pub max_active: Key<f64>,
    pub follow_limit: Key<f64>,
    pub get_up_at: Key<f64>,
    #[serde(default)]
    pub viewer: Vec<ViewerKeys>,
    #[serde(default)]
    pub scenery: Vec<Spanned<SceneryKeys>>,
    #[serde(default)]
    pub figure: Vec<Spanned<FigureKeys>>,
    #[serde(default)]
    pub water: Vec<Spanned<WaterKeys>>,
    pub camera: Option<CameraKeys>,
    pub network: Option<NetworkKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [network] table")]
pub struct NetworkKeys {
    pub rate: Key<f64>,
    pub limb_bytes: Key<f64>,
    pub delay: Key<f64>,
    pub loss: Key<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [camera] table")]
pub struct CameraKeys {
    pub from: Vector,
    pub zoom: Key<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[scenery]] table")]
pub struct SceneryKeys {
    pub plane: Key<f64>,
    #[serde(rename = "box")]
    pub cuboid: Vector,
    pub mesh: Key<String>,
    pub position: Vector,
    pub rotation: Vector,
    pub friction: Key<f64>,
    pub restitution: Key<f64>,
    #[serde(default)]
    pub path: Vec<Spanned<PathKeys>>,
    pub remove_at: Key<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a key such as { at = 2, position = [8, 0, 0] }")]
pub struct PathKeys {
    pub at: Key<f64>,
    pub position: Vector,
    pub rotation: Vector,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a key such as { at = 2, position = [3, 0, 0] }")]
pub struct FollowKeys {
    pub at: Key<f64>,
    pub position: Vector,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[viewer]] table")]
pub struct ViewerKeys {
    pub position: Vector,
    pub rotation: Vector,
    pub field_of_view: Key<f64>,
    #[serde(default)]
    pub path: Vec<Spanned<PathKeys>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[figure]] table")]
pub struct FigureKeys {
    pub model: Spanned<String>,
    pub kind: Option<Kind>,
    #[serde(default)]
    pub bone_map: BTreeMap<String, String>,
    #[serde(default)]
    pub left_alone: Vec<String>,
    pub rig: Key<String>,
    pub scale_limits: Key<f64>,
    pub position: Vector,
    pub rotation: Vector,
    pub scale: Key<f64>,
    pub height: Key<f64>,
    pub mass: Key<f64>,
    pub velocity: Vector,
    pub spin: Vector,
    #[serde(default)]
    pub hits: Vec<HitKeys>,
    pub follow: Option<Vec<FollowKeys>>,
    pub priority: Key<f64>,
    #[serde(default)]
    pub pile: bool,
    pub clip: Key<String>,
    pub clip_time: Key<f64>,
    pub get_up_at: Key<f64>,
    pub get_up_clip: Key<String>,
    pub get_up_clip_face_down: Key<String>,
    pub get_up_blend: Key<f64>,
    pub strength: Key<f64>,
    #[serde(default)]
    pub brace: bool,
    #[serde(default)]
    pub balance: bool,
    pub reactions: Option<ReactionKeys>,
    pub rise_at: Key<f64>,
    pub root_force: Key<f64>,
    pub density: Key<f64>,
    #[serde(default)]
    pub tones: Vec<Spanned<ToneKeys>>,
    #[serde(default)]
    pub grips: Vec<Spanned<GripKeys>>,
    #[serde(default)]
    pub severs: Vec<Spanned<SeverKeys>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "reactions such as { clutch = 1, writhe = 0.5 }")]
pub struct ReactionKeys {
    pub clutch: Key<f64>,
    pub buckle: Key<f64>,
    pub flail: Key<f64>,
    pub catch_wall: Key<f64>,
    pub writhe: Key<f64>,
    pub help: Key<f64>,
    pub rise_after: Key<f64>,
    pub seed: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sever such as { at = 0.5, joint = \"elbow_l\" }")]
pub struct SeverKeys {
    pub at: Key<f64>,
    pub joint: Option<String>,
    pub gear: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a tone such as { at = 1, strength = 0, fade = 2 }")]
pub struct ToneKeys {
    pub at: Key<f64>,
    pub part: Option<String>,
    pub strength: Key<f64>,
    pub animated: Key<f64>,
    pub fade: Key<f64>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a grip such as { part = \"head\", position = [0, 2, 0] }"
)]
pub struct GripKeys {
    pub at: Key<f64>,
    pub until: Key<f64>,
    pub part: String,
    pub point: Vector,
    pub position: Vector,
    #[serde(default)]
    pub path: Vec<Spanned<PathKeys>>,
    pub scenery: Key<f64>,
    pub figure: Key<f64>,
    pub figure_part: Option<String>,
    pub break_force: Key<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[water]] table")]
pub struct WaterKeys {
    pub level: Key<f64>,
    #[serde(rename = "box")]
    pub cuboid: Vector,
    pub position: Vector,
    pub current: Vector,
    pub density: Key<f64>,
    pub drag: Key<f64>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a hit such as { part = \"torso\", impulse = [0, 0, 300] }"
)]
pub struct HitKeys {
    pub at: Key<f64>,
    pub part: Key<String>,
    pub impulse: Vector,
    pub point: Vector,
}
