//! The committed header.

use crate::workspace;
use std::fs;

#[test]
fn the_header_is_what_cbindgen_makes_of_the_source() {
    let source = workspace().join("ragdoll-ffi");
    let config = cbindgen::Config::from_file(source.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(source.join("src/lib.rs"));
    let mut fresh = Vec::new();
    builder.generate().unwrap().write(&mut fresh);
    let fresh = String::from_utf8(fresh).unwrap();

    let path = workspace().join("include/ragdoll.h");
    if std::env::var_os("RAGDOLL_WRITE_HEADER").is_some() {
        fs::write(&path, &fresh).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap().lines().eq(fresh.lines()),
        "include/ragdoll.h is stale; run `RAGDOLL_WRITE_HEADER=1 cargo test -p ragdoll-ffi`"
    );
}
