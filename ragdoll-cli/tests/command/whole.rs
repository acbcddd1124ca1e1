//! Creatures, things worn and held, and pieces.

use crate::fixture::with_hero;
use crate::player::Player;
use crate::support::*;
use serde_json::Value;

fn inspect(name: &str, height: f32, mass: f32) -> Value {
    let path = format!("more/{name}");
    let report =
        with_models("", &[&path]).inspect(&format!("{path} --height {height} --mass {mass}"));
    assert_eq!(report["warnings"], Value::Array(vec![]), "{name}");
    report
}

/// The share of the mass that is in the parts with any of these `words` in their names, and how many those are.
fn share(report: &Value, words: &[&str]) -> (f64, usize) {
    let parts = report["parts"].as_array().unwrap().iter();
    let named: Vec<_> = parts
        .filter(|it| words.iter().any(|word| it["name"].as_str().unwrap().contains(word)))
        .collect();
    (
        named.iter().map(|it| it["mass"].as_f64().unwrap()).sum::<f64>()
            / report["mass"].as_f64().unwrap(),
        named.len(),
    )
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn wings_are_limbs_and_bellies_feathers_and_struts_are_no_parts() {
    let trex = inspect("m2m_trex.glb", 4.0, 7000.0);
    assert_eq!(
        (&trex["kind"], share(&trex, &["Stomach", "Pelvis", "Shoulder"]).1),
        (&"creature".into(), 0)
    );
    let dragon = inspect("m2m_dragon.glb", 3.0, 2000.0);
    let wings = share(&dragon, &["wing"]);
    assert!(dragon["kind"] == "quadruped" && wings.0 < 0.2 && wings.1 >= 6, "{wings:?}");
    let eagle = inspect("m2m_eagle.glb", 0.35, 5.0);
    assert_eq!([share(&eagle, &["head"]).1, share(&eagle, &["feather"]).1], [1, 0]);
    assert!(share(&eagle, &["wing"]).0 < 0.4);
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn legs_may_have_three_pieces() {
    let frog = inspect("quat_frog.glb", 0.1, 0.3);
    assert_eq!((&frog["kind"], &frog["roles"]["head"]), (&"quadruped".into(), &"Head".into()));
    let mech = inspect("quat_mech_george.glb", 3.0, 800.0);
    assert_eq!(
        (&mech["roles"]["thigh_l"], &mech["roles"]["foot_l"]),
        (&"UpperLeg.L".into(), &"Foot.L".into())
    );
    assert_eq!(share(&mech, &[""]).1, 11);
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn a_winged_or_crouching_animal_goes_down() {
    // Each has the share of its height that it must end under. The dragon's rump stays on its heels.
    for (name, height, share) in
        [("more/m2m_dragon.glb", 3.0, 0.7), ("quat_dog_noname.glb", 0.6, 0.65)]
    {
        let [[before, after], [_, thrown]] = [[0, 0, 0], [2, 3, 4]].map(|velocity| {
            let figure = format!("model = '{name}'\nheight = {height}\nvelocity = {velocity:?}");
            let trace =
                with_models(&format!("seconds = 8\nfps = 2\n{FLOOR}[[figure]]\n{figure}"), &[name])
                    .trace("");
            [0, trace.last()].map(|frame| trace.centre_of_mass(frame).y)
        });
        assert!(
            after < share * before && after - thrown < 0.25 * (before - thrown),
            "{name}: from {before} to {after}, and {thrown} when thrown"
        );
    }
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn a_spiders_legs_are_no_wings_and_each_has_a_knee() {
    let report =
        with_models("", &["quat_spider.glb"]).succeed("inspect quat_spider.glb --height 0.6");
    assert_eq!(report.matches("hinge").count(), 8, "{report}");
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn a_t_rex_that_drops_dead_ends_on_its_side_and_one_with_no_knees_on_its_back() {
    for (name, height, part, least) in
        [("more/m2m_trex.glb", 4.0, "Hips", 60.0), ("kenney_mini.glb", 1.8, "torso", 45.0)]
    {
        let scene =
            format!("seconds = 9\nfps = 1\n{FLOOR}[[figure]]\nmodel = '{name}'\nheight = {height}");
        let trace = with_models(&scene, &[name]).trace("");
        let turn = trace.matrix(trace.last(), part) * trace.matrix(0, part).inverse();
        let tilt = turn.y_axis.y.acos().to_degrees();
        assert!(tilt > least, "{name}: {tilt}°");
    }
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn weapons_hats_capes_wings_and_hair_end_out_of_the_floor() {
    for (name, height) in
        [("kaykit_knight.glb", 1.8), ("more/quat_demon.gltf", 1.9), ("vroid_testkun.glb", 1.8)]
    {
        let figure = |number: u8| {
            let (x, z) = (0.9 * f32::from(number)).sin_cos();
            let speed = 0.5 + 0.1 * f32::from(number);
            format!(
                "[[figure]]\nmodel = '{name}'\nheight = {height}\nvelocity = [{}, 0.5, {}]\nspin = [{z}, 0, {}]\n",
                speed * x,
                speed * z,
                -x
            )
        };
        let folder = with_models(
            &format!("seconds = 8\nfps = 1\n{FLOOR}{}", (0..20).map(figure).collect::<String>()),
            &[name],
        );
        folder.succeed("run scene.toml --glb out.glb");
        let player = Player::new(&folder.read("out.glb"));
        let lowest = [true, false].map(|skinned| {
            player.corners(8, skinned).iter().map(|it| it.y).fold(f32::MAX, f32::min)
        });
        assert!(lowest[0] > -0.03 * height && lowest[1] > -0.03, "{name}: {lowest:?}");
    }
}

#[test]
fn a_severed_figure_lists_every_part_and_settles_when_all_its_pieces_have() {
    let severs = "severs = [{ at = 0.2, joint = 'elbow_l' }, { at = 0.1, joint = 'shoulder_l' }]\n\
        hits = [{ at = 0.3, part = 'forearm_l', impulse = [6, 16, 0] }]";
    let folder = with_hero(&format!(
        "seconds = 8\n[network]\n{FLOOR}[[figure]]\nmodel = 'hero.gltf'\n{severs}"
    ));
    let trace = folder.trace("--glb out.glb");
    let apart = |frame| trace.joint(frame, "forearm_l").distance(trace.joint(frame, "upper_arm_l"));
    assert!(apart(12) < 0.4 && apart(trace.last()) > 3.0);
    assert!((0..=trace.last()).all(|frame| trace.matrix(frame, "forearm_l").determinant() > 0.99));
    let rests = (0..=trace.last()).find(|&frame| trace.state(frame) == "settled").unwrap();
    assert_eq!(trace.joint(rests, "forearm_l"), trace.joint(trace.last(), "forearm_l"));

    let player = Player::new(&folder.read("out.glb"));
    let longest = |key| {
        let corners = player.corners(key, true);
        corners
            .as_chunks()
            .0
            .iter()
            .map(|&[a, b, c]| a.distance(b).max(b.distance(c)))
            .fold(0.0, f32::max)
    };
    assert!(longest(trace.last()) < 1.3 * longest(0));
    let farthest = player.corners(trace.last(), true).iter().map(|it| it.x).fold(0.0, f32::max);
    assert!((f64::from(farthest) - trace.joint(trace.last(), "forearm_l").x).abs() < 0.6);
}

#[test]
fn a_sever_that_names_nothing_is_refused_with_the_choices() {
    for (sever, words) in
        [("joint = 'wrist'", "elbow_l"), ("gear = 'hat'", "`gear`"), ("at = 1", "either")]
    {
        let folder = Folder::with_scene(&format!("{MANNEQUIN}severs = [{{ {sever} }}]"));
        folder.refuse("run scene.toml", &["scene.toml", words]);
    }
}

#[test]
#[cfg_attr(not(models), ignore = "set RAGDOLL_MODELS")]
fn a_mass_for_its_size_is_about_what_such_a_creature_weighs() {
    for (name, height, masses) in [
        ("m2m_male.glb", 1.8, 65.0..85.0),
        ("m2m_male.glb", 1.2, 18.0..28.0),
        ("quat_dog_noname.glb", 0.6, 10.0..60.0),
        ("quat_farm_horse.glb", 2.0, 400.0..1000.0),
    ] {
        let rig =
            ragdoll_cli::__private::read_rig(&with_models("", &[name]).path(name), |_| height)
                .unwrap();
        let mass = rig.desc().mass_for_size();
        assert!(masses.contains(&mass), "{name}: {mass} kg");
    }
}
