//! Turns on the tests that need real models, when `RAGDOLL_MODELS` names their folder.

fn main() {
    println!("cargo::rerun-if-env-changed=RAGDOLL_MODELS");
    println!("cargo::rustc-check-cfg=cfg(models)");
    if std::env::var_os("RAGDOLL_MODELS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=models");
    }
}
