//! For the build script of a hook.

use std::path::Path;
use std::{env, fs};

/// The functions that ordinary calls run, in groups with the most used first. `make link-order` writes it.
/// A name that no longer exists does no harm.
const ORDER: &str = include_str!("order.txt");

/// Links the package's programs so that they start sooner, on Linux with glibc.
///
/// They lie at a fixed address, so the loader has no pointers to adjust. Libraries, the heap and the stack
/// still get random addresses. And in a release build the code of an ordinary call lies together, so that
/// the kernel maps a third as many pages.
pub fn for_a_quick_start() {
    tell_cargo("rerun-if-changed=build.rs");
    if !has("CARGO_CFG_TARGET_OS", "linux") || !has("CARGO_CFG_TARGET_ENV", "gnu") {
        return;
    }
    if !has("CARGO_CFG_TARGET_FEATURE", "crt-static") {
        tell_cargo("rustc-link-arg-bins=-no-pie");
    }
    // mold and gold cannot read such a script.
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let has_own_linker = env::var_os("RUSTC_LINKER").is_some() || flags.contains("link");
    if has("PROFILE", "release") && !has_own_linker {
        let script = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("order.ld");
        fs::write(&script, linker_script()).expect("a build script may write there");
        tell_cargo(&format!("rustc-link-arg-bins=-T{}", script.display()));
    }
}

fn linker_script() -> String {
    let sections = |name: &str| format!(" .text.{name} .text.unlikely.{name}\n");
    let group = |names: &str| format!("*({})\n", names.lines().map(sections).collect::<String>());
    let groups: String = ORDER.replace('\r', "").split("\n\n").map(group).collect();
    format!("SECTIONS {{ .text.ordinary : {{\n{groups}}} }} INSERT BEFORE .text;\n")
}

fn has(variable: &str, value: &str) -> bool {
    env::var(variable).is_ok_and(|values| values.split(',').any(|one| one == value))
}

#[expect(clippy::print_stdout, reason = "that is how a build script talks to Cargo")]
fn tell_cargo(instruction: &str) {
    println!("cargo::{instruction}");
}
