//! Keeping the client off the network.

use std::path::Path;
use std::sync::OnceLock;

use crate::{Run, Sandbox};

/// Ways to get a network namespace: root's, then that of any user who may create a user namespace.
const WAYS: [&[&str]; 2] = [&["--net"], &["--net", "--map-current-user", "--keep-caps"]];

/// Gives up the capabilities that the second way needs, so that the program has the user's own rights.
const ENTER: &str =
    r#"PATH=$PATH:/usr/sbin ip link set lo up && exec setpriv --ambient-caps=-all --inh-caps=-all "$@""#;

impl Sandbox {
    /// Prepares a run of `program` with no network.
    pub fn offline(&self, program: &Path) -> Run<'_> {
        loopback_only(self, program)
    }
}

/// A run of `program` that reaches only a loopback of its own, where the system allows that.
pub(super) fn loopback_only<'a>(sandbox: &'a Sandbox, program: &Path) -> Run<'a> {
    static WAY: OnceLock<Option<&[&str]>> = OnceLock::new();

    let enter = |way: &[&str]| sandbox.program("unshare").args(way).args(["sh", "-c", ENTER, "sh"]);
    let works =
        |way: &&[&str]| enter(way).arg("true").into_command().output().is_ok_and(|run| run.status.success());
    match WAY.get_or_init(|| WAYS.into_iter().find(works)) {
        Some(way) => enter(way).arg(program),
        None => sandbox.program(program),
    }
}
