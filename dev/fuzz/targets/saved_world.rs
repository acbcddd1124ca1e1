#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    (ragdoll_testkit::hardening::decoder("saved_world").read)(input);
});
