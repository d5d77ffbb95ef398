//! The wheel that `make dist` packs, as a user without Rust installs it.

use std::fs;
use std::process::Command;

use hookset_testkit::{Sandbox, binary, tool, workspace_root};

use crate::jobs::{JOBS, furnish};

#[test]
#[ignore = "needs uv and wheel"]
fn uv_installs_native_binaries_that_hookctl_can_add() {
    let sandbox = furnish(Sandbox::new());
    let names = || JOBS.iter().map(|job| job.hook).chain(["hookctl"]);
    let (built, packed) = (sandbox.mkdir("~/built"), sandbox.path("~/packed"));
    // Without symbols there is a third as much to compress.
    for name in names() {
        assert!(
            Command::new("strip")
                .arg("-o")
                .args([built.join(name), binary(name)])
                .status()
                .unwrap()
                .success()
        );
    }
    let package =
        Command::new(workspace_root().join(".ci/package.sh")).args([&built, &packed]).output().unwrap();
    assert!(package.status.success(), "{package:?}");

    let files = sandbox.files(&packed);
    let wheel = files.iter().find(|file| file.extension().is_some_and(|end| end == "whl")).unwrap();
    let uv = sandbox.program(tool("uv")).args(["tool", "install", "--offline"]).arg(wheel);
    let installed = uv.env("UV_TOOL_BIN_DIR", sandbox.bin()).output();
    assert!(installed.code == 0, "{installed}");

    for name in names() {
        let is_same = fs::read(sandbox.bin().join(name)).unwrap() == fs::read(built.join(name)).unwrap();
        assert!(is_same, "{name} is not the binary itself");
    }
    let guard = &JOBS[0];
    guard.assert_done(&sandbox, &sandbox.program(guard.hook).send((guard.payload)()));
    for args in [&["init", "--yes"][..], &["doctor"]] {
        let outcome = sandbox.program("hookctl").args(args).output();
        assert!(outcome.code == 0, "{outcome}");
    }
}
