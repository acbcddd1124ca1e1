//! Small skeletons in the manner of the rigs that users bring.
//!
//! A line is a chain: the bone that it hangs from, or `-`, then `> NAME X Y Z` for each bone, in
//! metres, facing +Z. `*` is either side, and `NAME=ROLE` says what the bone is.

use ragdoll_core::glam::Vec3;
use ragdoll_core::{Bone, Skeleton, Transform};

#[derive(Clone)]
pub struct Family {
    pub skeleton: Skeleton,
    /// Each role, and its bone.
    pub roles: Vec<(String, usize)>,
}

impl Family {
    /// `sides` stand for `*` on the left and on the right.
    pub fn new(chains: &str, sides: [&str; 2]) -> Self {
        let mut family = Self { skeleton: Skeleton::default(), roles: vec![] };
        let mut origins: Vec<Vec3> = vec![];
        for line in chains.lines() {
            for side in 0..if line.contains('*') { 2 } else { 1 } {
                let mut links = line.split('>').map(str::trim);
                let from = links.next().unwrap().replace('*', sides[side]);
                let mut parent = family.skeleton.find_bone(&from);
                for link in links {
                    let fields: Vec<&str> = link.split_whitespace().collect();
                    let mut origin = Vec3::from([1, 2, 3].map(|at| fields[at].parse().unwrap()));
                    origin.x *= [1.0, -1.0][side];
                    let (name, role) = fields[0].split_once('=').unwrap_or((fields[0], ""));
                    let translation = origin - parent.map_or(Vec3::ZERO, |it| origins[it]);
                    let rest = Transform { translation, ..Transform::IDENTITY };
                    family.skeleton.bones.push(Bone::new(
                        name.replace('*', sides[side]),
                        parent,
                        rest,
                    ));
                    if !role.is_empty() {
                        family.roles.push((role.replace('*', ["l", "r"][side]), origins.len()));
                    }
                    parent = Some(origins.len());
                    origins.push(origin);
                }
            }
        }
        family
    }

    pub fn renamed(mut self, rename: impl Fn(&str) -> String) -> Self {
        self.skeleton.bones.iter_mut().for_each(|bone| bone.name = rename(&bone.name));
        self
    }

    /// With all its roots under a new one.
    pub fn under(mut self, root: Transform) -> Self {
        let bones = &mut self.skeleton.bones;
        let top = bones.len();
        for bone in bones.iter_mut() {
            bone.parent = bone.parent.or(Some(top));
            bone.rest.translation /= root.scale;
        }
        bones.push(Bone::new("Armature", None, root));
        self
    }

    /// With its bones listed in the order of their keys.
    pub fn shuffled(mut self, keys: &[u32]) -> Self {
        let mut order: Vec<usize> = (0..self.skeleton.bones.len()).collect();
        order.sort_by_key(|&bone| keys[bone]);
        let place = |bone: usize| order.iter().position(|&it| it == bone).unwrap();
        self.skeleton.bones = order.iter().map(|&it| self.skeleton.bones[it].clone()).collect();
        self.skeleton.bones.iter_mut().for_each(|bone| bone.parent = bone.parent.map(place));
        self.roles.iter_mut().for_each(|role| role.1 = place(role.1));
        self
    }
}

const LETTERS: [&str; 2] = ["L", "R"];
const WORDS: [&str; 2] = ["Left", "Right"];

/// A person whose bones have these names, from the hips to the head, down an arm, and down a leg.
fn person(names: &str, more: &str, sides: [&str; 2]) -> Family {
    let mut chains = String::from(
        "- > @=pelvis 0 .96 0 > @ 0 1.08 0 > @=chest 0 1.3 0 > @=neck 0 1.5 -.02 > @=head 0 1.6 0
        CHEST > @ .03 1.45 0 > @=upper_arm_* .19 1.45 -.02 > @=forearm_* .47 1.45 -.03 > @=hand_* .73 1.45 -.02
        HIPS > @=thigh_* .1 .93 0 > @=calf_* .1 .51 .01 > @=foot_* .1 .09 -.02 > @ .1 .02 .12\n",
    );
    let names: Vec<&str> = names.split_whitespace().collect();
    names.iter().for_each(|name| chains = chains.replacen('@', name, 1));
    Family::new(&(chains.replace("CHEST", names[2]).replace("HIPS", names[0]) + more), sides)
}

pub fn mixamo() -> Family {
    person(
        "Hips Spine Spine1 Neck Head *Shoulder *Arm *ForeArm *Hand *UpLeg *Leg *Foot *ToeBase",
        "Head > HeadTop_End 0 1.8 .02
        *ToeBase > *Toe_End .1 .02 .2
        *Hand > *HandIndex1 .82 1.45 0 > *HandIndex2 .86 1.45 0 > *HandIndex3 .89 1.45 0",
        WORDS,
    )
}

pub fn unreal() -> Family {
    person(
        "pelvis spine_01 spine_02 neck_01 head clavicle_* upperarm_* lowerarm_* hand_* thigh_* calf_* foot_* ball_*",
        "upperarm_* > upperarm_twist_01_* .2 1.45 -.02
        lowerarm_* > lowerarm_twist_01_* .61 1.45 -.02
        thigh_* > thigh_twist_01_* .1 .72 0
        calf_* > calf_twist_01_* .1 .3 0
        - > ik_foot_root 0 0 0
        ik_foot_root > ik_foot_* .1 .09 -.02
        - > ik_hand_root 0 0 0 > ik_hand_gun -.73 1.45 -.02
        ik_hand_gun > ik_hand_* .73 1.45 -.02",
        ["l", "r"],
    )
}

pub fn unity(more: &str, sides: [&str; 2]) -> Family {
    person(
        "Hips Spine Chest Neck Head *Shoulder *UpperArm *LowerArm *Hand *UpperLeg *LowerLeg *Foot *Toes",
        more,
        sides,
    )
}

/// Rigify's deforming bones, with the arms and the legs hung from the bones given.
fn rigify(arms: &str, legs: &str) -> Family {
    let chains = format!(
        "- > root 0 0 0 > DEF-spine=pelvis 0 1.01 -.05 > DEF-spine.001 0 1.16 -.02 > DEF-spine.002 0 1.29 0 > DEF-spine.003=chest 0 1.47 0
        DEF-spine.003 > DEF-spine.004=neck 0 1.66 -.01 > DEF-spine.005 0 1.72 .01 > DEF-spine.006=head 0 1.78 .02
        {arms} > DEF-shoulder.* .02 1.6 .07
        {arms} > DEF-upper_arm.*=upper_arm_* .2 1.58 -.03 > DEF-upper_arm.*.001 .32 1.51 -.06 > DEF-forearm.*=forearm_* .44 1.45 -.09
        DEF-forearm.* > DEF-forearm.*.001 .55 1.38 -.07 > DEF-hand.*=hand_* .66 1.31 -.05
        {legs} > DEF-pelvis.* 0 1.01 -.05
        {legs} > DEF-thigh.*=thigh_* .1 1.07 -.01 > DEF-thigh.*.001 .1 .8 .01 > DEF-shin.*=calf_* .1 .54 .03
        DEF-shin.* > DEF-shin.*.001 .1 .31 .01 > DEF-foot.*=foot_* .1 .09 -.02 > DEF-toe.* .1 .02 .09"
    );
    Family::new(&chains, LETTERS)
}

const CHARACTER_CREATOR: &str = "- > BoneRoot 0 0 0 > Hip=pelvis 0 .98 0 > Waist 0 1.06 0 > Spine01 0 1.12 0 > Spine02=chest 0 1.27 0
    Spine02 > NeckTwist01=neck 0 1.5 -.03 > NeckTwist02 0 1.54 -.02 > Head=head 0 1.58 -.01 > FacialBone 0 1.58 -.01
    FacialBone > *_Eye .03 1.66 .07
    Spine02 > *_RibsTwist .1 1.32 .1 > *_Breast .1 1.32 .13
    Spine02 > *_Clavicle .04 1.45 0 > *_Upperarm=upper_arm_* .18 1.44 -.04 > *_Forearm=forearm_* .46 1.44 -.05 > *_Hand=hand_* .7 1.44 -.04
    *_Upperarm > *_UpperarmTwist01 .18 1.44 -.04 > *_UpperarmTwist02 .32 1.44 -.04
    *_Forearm > *_ForearmTwist01 .46 1.44 -.05 > *_ForearmTwist02 .58 1.44 -.05
    Hip > Pelvis 0 .98 0
    Pelvis > *_Thigh=thigh_* .09 .95 0 > *_Calf=calf_* .09 .5 0 > *_Foot=foot_* .09 .06 -.03 > *_ToeBase .09 .01 .11
    *_Thigh > *_ThighTwist01 .09 .95 0 > *_ThighTwist02 .09 .72 0
    *_Calf > *_KneeShareBone .09 .5 0";

const MAKE_HUMAN: &str = "- > root=pelvis 0 .92 -.06 > spine05 0 .93 0 > spine04 0 1 -.02 > spine03 0 1.07 -.01 > spine02 0 1.15 -.02 > spine01=chest 0 1.3 -.03
    spine01 > neck01=neck 0 1.47 0 > neck02 0 1.51 .01 > neck03 0 1.55 .02 > head=head 0 1.58 .02 > jaw 0 1.57 .05
    spine01 > clavicle.* .02 1.4 .06 > shoulder01.* .1 1.43 .02 > upperarm01.*=upper_arm_* .17 1.39 .01 > upperarm02.* .22 1.34 .01
    upperarm02.* > lowerarm01.*=forearm_* .34 1.2 .01 > lowerarm02.* .4 1.14 .08 > wrist.*=hand_* .46 1.08 .16 > metacarpal1.* .48 1.06 .19 > finger2-1.* .5 1.02 .25
    root > pelvis.* 0 .93 0 > upperleg01.*=thigh_* .1 .92 0 > upperleg02.* .11 .83 .01 > lowerleg01.*=calf_* .14 .5 .03
    lowerleg01.* > lowerleg02.* .16 .29 .01 > foot.*=foot_* .18 .07 0 > toe1-1.* .17 .02 .14";

/// The feet hang from the root, and the upper and lower body are apart.
const LOOSE_FEET: &str = "- > Root 0 0 0 > Body 0 .9 0 > Hips 0 .95 0 > Abdomen 0 1.1 0 > Torso=chest 0 1.3 0 > Neck 0 1.5 0 > Head=head 0 1.58 0
    Torso > Shoulder.* .05 1.45 0 > UpperArm.*=upper_arm_* .2 1.44 0 > LowerArm.*=forearm_* .45 1.44 -.02 > Palm.*=hand_* .7 1.44 0
    Body > UpperLeg.*=thigh_* .1 .9 0 > LowerLeg.*=calf_* .1 .5 .03 > LowerLeg.*_end .1 .05 0
    Root > Foot.*=foot_* .1 .05 0 > Foot.*_end .1 .05 .2
    Root > PoleTarget.* .1 .5 .7";

/// Rigid pieces with no elbows or knees, each a root.
const BLOCKS: &str = "- > body=chest 0 .75 0
    - > head=head 0 1.5 0
    - > *arm=upper_arm_* .35 1.4 0
    - > *leg=thigh_* .12 .75 0";

const TRIMMINGS: &str =
    "Chest > *Wing1 .08 1.4 -.12 > *Wing2 .5 1.7 -.3 > *Wing3 1 1.8 -.4 > *Wing4 1.5 1.5 -.4
    Hips > Tail1 0 .93 -.12 > Tail2 0 .7 -.4 > Tail3 0 .5 -.8
    Hips > *Skirt1 .16 .95 0 > *Skirt2 .22 .6 0 > *Skirt3 .26 .3 0 > *Skirt4 .3 .03 0
    Head > *Hair1 .1 1.72 -.05 > *Hair2 .2 1.4 -.1 > *Hair3 .22 1.1 -.1 > *Hair4 .22 .8 -.1
    RightHand > Spear -.8 1.43 0 > SpearPoint -.8 1.43 1.4";

/// People whose shape alone shows every role.
pub fn plain_people() -> Vec<(&'static str, Family)> {
    let synty_unreal = "Pelvis spine_01 spine_03 neck_01 head clavicle_* UpperArm_* lowerarm_* Hand_* Thigh_* calf_* Foot_* ball_*";
    let synty_unity = "Hips Spine_01 Spine_03 Neck Head Clavicle_* Shoulder_* Elbow_* Hand_* UpperLeg_* LowerLeg_* Ankle_* Ball_*";
    let vrm = "hips spine chest neck head *Shoulder *UpperArm *LowerArm *Hand *UpperLeg *LowerLeg *Foot *Toes";
    vec![
        ("Mixamo", mixamo()),
        ("Unreal", unreal()),
        ("Synty for Unreal", person(synty_unreal, "", LETTERS)),
        ("Synty for Unity", person(synty_unity, "Ball_* > Toes_* .1 .02 .18", LETTERS)),
        ("Unity", unity("", WORDS)),
        ("VRM", person(vrm, "", ["left", "right"])),
    ]
}

/// People with split limbs, loose bones or extra ones, which take names to tell apart.
pub fn intricate_people() -> Vec<(&'static str, Family)> {
    let creator = Family::new(CHARACTER_CREATOR, LETTERS).renamed(|name| format!("CC_Base_{name}"));
    vec![
        ("Character Creator", creator),
        ("MakeHuman", Family::new(MAKE_HUMAN, LETTERS)),
        ("Rigify", rigify("DEF-spine.003", "DEF-spine")),
        ("Rigify with loose limbs", rigify("root", "root")),
        ("Rigify with several roots", rigify("-", "-")),
        ("loose feet", Family::new(LOOSE_FEET, LETTERS)),
        ("blocks", Family::new(BLOCKS, ["left", "right"])),
        ("winged and armed", unity(TRIMMINGS, WORDS)),
    ]
}

const DEER: &str = "- > Hips=pelvis 0 1 -.45 > Spine 0 1.02 -.1 > Chest=chest 0 1 .3 > Neck1=neck 0 1.08 .5 > Neck2 0 1.25 .6 > Head=head 0 1.45 .7
    Head > Ear.* .06 1.55 .68
    Head > Jaw 0 1.4 .76
    Hips > Tail1=tail 0 1.02 -.6 > Tail2 0 .92 -.7
    Chest > Shoulder.* .02 .95 .4 > Arm.*=upper_leg_f* .13 .85 .42 > ForeArm.*=lower_leg_f* .13 .45 .43 > Hand.*=foot_f* .13 .06 .42
    Hips > UpLeg.*=upper_leg_b* .13 .92 -.48 > Leg.*=lower_leg_b* .13 .48 -.58 > Foot.*=foot_b* .13 .06 -.52";

const LIZARD: &str = "- > Hips=pelvis 0 .15 -.3 > Spine 0 .16 0 > Chest=chest 0 .15 .3 > Neck 0 .16 .42 > Head=head 0 .2 .52
    Hips > Tail1=tail 0 .14 -.45 > Tail2 0 .1 -.7 > Tail3 0 .06 -.95 > Tail4 0 .04 -1.2
    Chest > FrontLeg1.*=upper_leg_f* .08 .14 .3 > FrontLeg2.*=lower_leg_f* .25 .14 .28 > FrontFoot.* .3 .02 .33
    Hips > BackLeg1.*=upper_leg_b* .08 .14 -.3 > BackLeg2.*=lower_leg_b* .27 .14 -.26 > BackFoot.* .33 .02 -.33";

const WINGS: &str = "Chest > Wing1.* .1 1.1 .25 > Wing2.* .6 1.5 .2 > Wing3.* 1.3 1.6 0";

pub fn animals() -> Vec<(&'static str, Family)> {
    vec![
        ("deer with a person's bone names", Family::new(DEER, LETTERS)),
        ("lizard", Family::new(LIZARD, LETTERS)),
        ("winged deer", Family::new(&format!("{DEER}\n{WINGS}"), LETTERS)),
    ]
}

const SNAKE: &str = "- > Body 0 .05 0 > Spine1 0 .05 .3 > Spine2 0 .05 .6 > Head 0 .05 .9
    Body > Tail1 0 .05 -.3 > Tail2 0 .05 -.6 > Tail3 0 .05 -.9";

const ANT: &str = "- > Body 0 .3 0 > Head 0 .32 .35
    Body > Abdomen 0 .3 -.3
    Body > FrontLeg1.* .08 .28 .2 > FrontLeg2.* .3 .4 .35 > FrontFoot.* .45 0 .5
    Body > MidLeg1.* .08 .28 0 > MidLeg2.* .36 .4 0 > MidFoot.* .56 0 0
    Body > BackLeg1.* .08 .28 -.2 > BackLeg2.* .3 .4 -.38 > BackFoot.* .45 0 -.6";

const RAPTOR: &str =
    "- > Hips 0 1 0 > Spine 0 1.05 .3 > Chest 0 1.1 .6 > Neck 0 1.2 .8 > Head 0 1.4 .95
    Hips > Tail1 0 1 -.3 > Tail2 0 1 -.9
    Chest > UpperArm.* .12 1 .65 > ForeArm.* .14 .85 .62 > Hand.* .14 .8 .76
    Hips > Thigh.* .15 .95 0 > Calf.* .16 .55 .18 > Foot.* .16 .22 -.08 > Toe.* .16 .02 .05";

pub fn creatures() -> Vec<(&'static str, Family)> {
    [("snake", SNAKE), ("ant", ANT), ("raptor", RAPTOR)]
        .map(|(name, chains)| (name, Family::new(chains, LETTERS)))
        .into()
}
