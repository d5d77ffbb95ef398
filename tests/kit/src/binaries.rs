//! Finding the workspace's binaries from any test.

use std::collections::BTreeMap;
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError};

use serde_json::Value;

/// The root of the checkout.
pub fn workspace_root() -> &'static Path {
    // Canonical, which under Wine also gives it a drive letter.
    static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
        dunce::canonicalize(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).expect("the kit lies in tests/kit")
    });
    &ROOT
}

/// The path of an up-to-date binary of the workspace, such as `hook-log`.
///
/// A binary of the package under test is already built. Any other is built on first use, unless
/// `HOOKSET_BIN_DIR` names a folder that holds it: that is how the same tests run on installed or
/// cross-compiled binaries.
pub fn binary(name: &str) -> PathBuf {
    static BUILT: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());

    let provided =
        env::var_os("HOOKSET_BIN_DIR").map(|dir| Path::new(&dir).join(format!("{name}{EXE_SUFFIX}")));
    let own = || env::var_os(format!("CARGO_BIN_EXE_{name}")).map(PathBuf::from);
    provided.and_then(|path| dunce::canonicalize(path).ok()).or_else(own).unwrap_or_else(|| {
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        built.entry(name.to_owned()).or_insert_with(|| cargo_build(&["--bin", name])).clone()
    })
}

/// The path of one of the SDK's examples, such as `no-generated`.
pub fn example(name: &str) -> PathBuf {
    let test = env::current_exe().expect("the test has a path");
    let built = test.with_file_name(format!("../examples/{name}{EXE_SUFFIX}"));
    // `cargo test` builds the examples, unless it is told to build one test only.
    dunce::canonicalize(built).unwrap_or_else(|_| cargo_build(&["--example", name]))
}

/// Runs `cargo build` in the workspace with arguments that select one binary, and returns its path.
pub fn cargo_build(args: &[&str]) -> PathBuf {
    let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["build", "--message-format=json-render-diagnostics"])
        .args(args)
        .current_dir(workspace_root())
        .output()
        .expect("cargo starts");
    assert!(output.status.success(), "cannot build {args:?}:\n{}", String::from_utf8_lossy(&output.stderr));
    serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .find_map(|message| Some(PathBuf::from(message.ok()?["executable"].as_str()?)))
        .expect("cargo names the executable")
}
