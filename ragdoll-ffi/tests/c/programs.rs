//! Builds the programs in `examples-c` as pedantic C99, against the shared library, and runs them.

use crate::workspace;
use std::env;
use std::path::Path;
use std::process::Command;

fn succeed(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&output.stderr));
}

fn run(name: &str) {
    build_and_run(name, "include", &workspace().join(format!("examples-c/{name}.c")));
}

/// `headers` is a folder of the workspace.
pub fn build_and_run(name: &str, headers: &str, source: &Path) {
    let test = env::current_exe().unwrap();
    let libraries = test.parent().unwrap().display();
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    succeed(
        Command::new(env::var_os("CC").unwrap_or("cc".into()))
            .current_dir(workspace())
            .args(["-std=c99", "-pedantic-errors", "-I", headers])
            .arg(source)
            .args([format!("-L{libraries}"), format!("-Wl,-rpath,{libraries}")])
            .args(["-lragdoll", "-lm", "-lpthread", "-o"])
            .arg(&program),
    );
    // Cargo's search path can hold a library from an earlier `cargo build`.
    succeed(Command::new(program).env_remove("LD_LIBRARY_PATH"));
}

#[test]
fn the_first_program_drops_a_figure_on_the_floor() {
    run("fall");
}

#[test]
fn the_manuals_samples_work() {
    run("manual");
}

#[test]
fn a_character_falls_in_a_level() {
    run("character");
}

#[test]
fn a_survivor_gets_up_where_the_server_has_it() {
    run("game");
}

#[test]
fn a_body_rides_a_platform_in_the_hosts_own_collision() {
    run("host");
}

#[test]
fn every_host_callback_is_heard_and_bad_answers_are_reported() {
    run("test_host");
}

#[test]
fn a_client_draws_the_servers_body_on_a_moving_deck() {
    run("network");
}

#[test]
fn updates_name_a_hosts_own_carriers_and_bad_ones_are_refused() {
    run("test_network");
}

#[test]
fn a_guard_flinches_falls_is_dragged_and_floats() {
    run("muscles");
}

#[test]
fn what_is_written_through_c_reads_back() {
    run("test_api");
}

#[test]
fn what_gameplay_needs_works_through_c() {
    run("test_game");
}

#[test]
fn layouts_hold_and_a_program_with_older_structs_still_works() {
    run("test_abi");
}

#[test]
fn bad_calls_are_refused_by_name() {
    run("test_errors");
}

#[test]
fn a_runner_goes_limp_and_gets_up_in_the_hosts_convention() {
    run("get_up");
}

#[test]
fn a_tuned_rig_is_saved_and_loaded() {
    run("rig_file");
}

#[test]
fn a_game_is_rolled_back_and_loaded_to_the_bit() {
    run("save");
}

#[test]
fn a_2d_character_falls_against_ground_and_a_wall() {
    run("flat");
}

#[test]
fn every_kind_of_character_fits_in_any_space() {
    run("test_characters");
}

#[test]
fn a_step_is_shared_between_the_games_threads() {
    run("threads");
}

#[test]
fn any_floating_point_mode_gives_the_same_bits_and_is_left_as_it_was() {
    run("test_float_mode");
}

#[test]
fn a_game_fits_a_fibers_stack() {
    run("test_stack");
}

#[test]
fn memory_comes_from_the_hosts_allocator_and_a_frame_takes_none() {
    run("allocator");
}

#[test]
fn one_body_has_its_own_size_gravity_and_weapon_in_the_hosts_convention() {
    run("one_body");
}

#[test]
fn a_body_pushes_a_door_open_unless_it_is_locked() {
    run("props");
}

#[test]
fn a_swordsman_falls_in_three_pieces() {
    run("sever");
}

#[test]
fn a_character_keeps_its_feet_falls_and_gets_up() {
    run("balance");
}
