//! The committed header, and the record of its layouts.

use crate::{layout, workspace};
use std::fs;

const LAYOUTS: &str = "include/ragdoll_layout.h";
const REWRITE: &str = "RAGDOLL_WRITE_HEADER=1 cargo test --workspace --test c the_header";

#[test]
fn the_header_is_what_cbindgen_makes_of_the_source() {
    let source = workspace().join("ragdoll-ffi");
    let config = cbindgen::Config::from_file(source.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(source.join("src/lib.rs"));
    let mut fresh = Vec::new();
    builder.generate().unwrap().write(&mut fresh);
    let fresh = String::from_utf8(fresh).unwrap();

    compare("include/ragdoll.h", &fresh);

    let layouts = layout::of_header(&fresh);
    let recorded = fs::read_to_string(workspace().join(LAYOUTS)).unwrap_or_default();
    let breaks = layout::breaks(&layout::read(&recorded), &layouts);
    assert!(
        breaks.is_empty(),
        "this would break programs that are already built:\n{}\n\
         If the layout was never released, delete {LAYOUTS} and run `{REWRITE}`",
        breaks.join("\n")
    );
    compare(LAYOUTS, &layout::write(&layouts));
}

fn compare(file: &str, fresh: &str) {
    let path = workspace().join(file);
    if std::env::var_os("RAGDOLL_WRITE_HEADER").is_some() {
        fs::write(&path, fresh).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap_or_default();
    assert!(committed.lines().eq(fresh.lines()), "{file} is stale; run `{REWRITE}`");
}
