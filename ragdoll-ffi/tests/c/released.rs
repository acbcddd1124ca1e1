//! The header and the C program of each release.

use crate::programs::build_and_run;
use crate::{layout, workspace};
use std::fs;
use std::path::Path;

const RELEASES: &[&str] = &["0.1", "0.2"];

fn header(folder: &str) -> String {
    fs::read_to_string(workspace().join(folder).join("ragdoll.h")).unwrap()
}

#[test]
fn each_releases_program_runs_with_its_own_header_and_with_todays() {
    for release in RELEASES {
        let folder = format!("dev/compat/{release}");
        let source = workspace().join(&folder).join("game.c");
        build_and_run(&format!("built-{release}"), &folder, &source);
        build_and_run(&format!("rebuilt-{release}"), "include", &source);
    }
}

#[test]
fn each_releases_structs_keep_their_layouts() {
    for release in RELEASES {
        let [old, new] =
            [&format!("dev/compat/{release}"), "include"].map(|it| layout::of_header(&header(it)));
        assert_eq!(layout::breaks(&old, &new), [""; 0], "release {release}");
    }
}

/// C refuses a macro that is defined again with another value, and a function that is declared again with
/// another type.
#[test]
fn each_releases_constants_and_functions_are_as_they_were() {
    for release in RELEASES {
        let old = header(&format!("dev/compat/{release}"));
        let functions =
            old.split("#endif // __cplusplus").nth(1).unwrap().split("#ifdef").next().unwrap();
        let mut source = format!("#include <ragdoll.h>\n{functions}");
        let is_constant = |name: &&str| !["H", "VERSION"].contains(name) && !name.contains('(');
        for line in old.lines() {
            let name =
                line.strip_prefix("#define RAGDOLL_").and_then(|rest| rest.split(' ').next());
            if let Some(name) = name.filter(is_constant) {
                source +=
                    &format!("#ifndef RAGDOLL_{name}\n#error {name} is gone\n#endif\n{line}\n");
            }
        }
        let declarations = functions.lines().filter(|line| line.starts_with(char::is_alphabetic));
        let names: Vec<_> = declarations
            .filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next())
            .collect();
        assert!(
            names.len() > 150
                && names.iter().all(|name| header("include").contains(&format!("{name}(")))
        );
        let uses =
            names.iter().fold(String::new(), |all, name| all + "(void (*)(void))" + name + ",\n");
        source +=
            &format!("void (*all[])(void) = {{{uses}}};\nint main(void) {{ return !all[0]; }}\n");

        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("declared-{release}.c"));
        fs::write(&path, source).unwrap();
        build_and_run(&format!("declared-{release}"), "include", &path);
    }
}
