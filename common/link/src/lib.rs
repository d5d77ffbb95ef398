//! For the build script of a hook.

use std::env;

/// Links the package's programs at a fixed address, on Linux with glibc. The loader then has no pointers to
/// adjust, which saves a sixth of a hook's life. Libraries, the heap and the stack still get random addresses.
#[expect(clippy::print_stdout, reason = "that is how a build script talks to Cargo")]
pub fn at_fixed_address() {
    let has = |name: &str, value: &str| {
        env::var(format!("CARGO_CFG_TARGET_{name}"))
            .is_ok_and(|values| values.split(',').any(|one| one == value))
    };
    println!("cargo::rerun-if-changed=build.rs");
    if has("OS", "linux") && has("ENV", "gnu") && !has("FEATURE", "crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
