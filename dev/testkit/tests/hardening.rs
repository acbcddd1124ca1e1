//! The fuzzer's harnesses, on seeded changes to their samples.

use ragdoll_testkit::hardening::decoder;
use ragdoll_testkit::replay::Dice;
use ragdoll_testkit::rounds::{each_round, rounds};

const NUMBERS: [&str; 20] = [
    "0", "-0.0", "1", "-1", "2", "64", "180", "360", "999", "0.001", "0.0001", "1e-9", "1e-40",
    "1e5", "1e6", "9e8", "3e38", "1e300", "nan", "inf",
];

fn change_bytes(bytes: &mut Vec<u8>, dice: &mut Dice) {
    let at = dice.below(bytes.len());
    let floats = [f32::NAN, f32::INFINITY, f32::MAX, -1e30, 1e18, 1e9, -1.0, 1e-40];
    let value = match dice.below(12) {
        0 => return bytes.truncate(at + 1),
        1..4 => vec![bytes[at] ^ 1 << dice.below(8)],
        4..6 => vec![[0, 1, 2, 7, 64, 127, 128, 255][dice.below(8)]],
        6..9 => floats[dice.below(8)].to_le_bytes().into(),
        9 => [f64::NAN, 1e300, -1e12, 1e-300][dice.below(4)].to_le_bytes().into(),
        10 => vec![[0, 255][dice.below(2)]; 1 + dice.below(16)],
        _ => bytes[dice.below(bytes.len())..].iter().take(12).copied().collect(),
    };
    bytes[at..].iter_mut().zip(value).for_each(|(to, from)| *to = from);
}

/// Mostly swaps a number for another, since nearly any other change is a mistake in the syntax.
fn change_text(bytes: &mut Vec<u8>, dice: &mut Dice) {
    let at = dice.below(bytes.len());
    let span = |at: usize, within: fn(&u8) -> bool| {
        let start = at - bytes[..at].iter().rev().take_while(|byte| within(byte)).count();
        start..at + bytes[at..].iter().take_while(|byte| within(byte)).count()
    };
    let line = |at| span(at, |&byte| byte != b'\n');
    let (place, text) = match (dice.below(8), bytes[at..].iter().position(u8::is_ascii_digit)) {
        (0, _) | (_, None) => return change_bytes(bytes, dice),
        (1, _) => (line(at), b"#".to_vec()),
        (2, _) => (line(at), bytes[line(dice.below(bytes.len()))].to_vec()),
        (_, Some(digit)) => (
            span(at + digit, |byte| b"0123456789.-".contains(byte)),
            NUMBERS[dice.below(NUMBERS.len())].into(),
        ),
    };
    bytes.splice(place, text);
}

fn survives(name: &str, usual: u64, change: fn(&mut Vec<u8>, &mut Dice)) {
    let (decoder, rounds, mut accepted) = (decoder(name), rounds(usual), 0);
    let samples = (decoder.samples)();
    assert!(samples.iter().all(|sample| (decoder.read)(sample)), "a sample is refused");
    each_round(rounds, |seed| {
        let dice = &mut Dice(seed);
        let mut input = samples[dice.below(samples.len())].clone();
        (0..=dice.below(3)).for_each(|_| change(&mut input, dice));
        accepted += u64::from((decoder.read)(&input));
    });
    println!("{name}: {accepted} of {rounds} accepted");
    assert!((rounds / 50..rounds).contains(&accepted), "the changes are too harsh, or too mild");
}

#[test]
fn changed_packets_are_refused_or_harmless() {
    survives("packets", 1000, change_bytes);
}

#[test]
fn a_changed_set_is_refused_or_harmless() {
    survives("saved_set", 2000, change_bytes);
}

#[test]
fn a_changed_world_is_refused_or_harmless() {
    survives("saved_world", 1000, change_bytes);
}

#[test]
fn a_changed_rig_file_is_refused_or_harmless() {
    survives("rig_file", 2000, change_text);
}

#[test]
fn a_changed_scene_file_is_refused_or_harmless() {
    survives("scene_file", 1000, change_text);
}
