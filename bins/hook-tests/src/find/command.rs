//! The command that runs a suite.

use std::path::Path;

use hookset::Project;
use hookset::text::read_or_empty;

use crate::environment::{Virtualenv, up_from, watch};
use crate::kind::Kind;
use crate::manifest::{self, Manifest};

const LOCK_FILES: [(&str, &str); 5] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];

pub(super) fn of(Manifest { kind, text }: &Manifest, folder: &Path, project: &Project) -> String {
    match kind {
        Kind::Make => format!("make {}", manifest::make_target(text).unwrap_or("test")),
        // Beside a root package, a bare `cargo test` would leave out the other members.
        Kind::Cargo
            if text.contains("[workspace]")
                && text.contains("[package]")
                && !text.contains("default-members") =>
        {
            "cargo test --workspace".into()
        }
        Kind::Cargo => "cargo test".into(),
        Kind::Node => node(text, folder, project),
        Kind::Pytest => format!("{} -q", pytest(folder, project)),
        Kind::Go => "go test ./...".into(),
    }
}

fn node(text: &str, folder: &Path, project: &Project) -> String {
    let package = manifest::package(text);
    // A workspace's member has neither sign of its own.
    let manager_in = |at: &Path| {
        let package = manifest::package(&read_or_empty(&at.join("package.json")));
        let declared = package["packageManager"].as_str().and_then(|name| name.split('@').next());
        let declared = LOCK_FILES.iter().find(|(_, manager)| declared == Some(manager));
        declared.or_else(|| LOCK_FILES.iter().find(|(file, _)| at.join(file).exists()))
    };
    let manager = up_from(folder, project).find_map(manager_in).map_or("npm", |(_, manager)| manager);
    let last = package["scripts"]["test"].as_str().and_then(|script| script.rsplit(['&', ';', '|']).next());
    let once = match last.is_some_and(|last| watch::vitest_stays(last, folder, project)) {
        true if manager == "npm" => " -- --run",
        true => " --run",
        false => "",
    };
    // `bun test` is bun's own runner, not the script.
    format!("{manager}{} test{once}", if manager == "bun" { " run" } else { "" })
}

/// Through `python -m` where that reaches it, because only then can tests import from the folder.
fn pytest(folder: &Path, project: &Project) -> String {
    let virtualenv = Virtualenv::find(folder, project);
    let is_locked = |file| up_from(folder, project).any(|at| at.join(file).exists());
    if is_locked("uv.lock") && (virtualenv.is_none() || which::which("uv").is_ok()) {
        return "uv run python -m pytest".into();
    }
    if is_locked("poetry.lock") && virtualenv.is_none() {
        return "poetry run python -m pytest".into();
    }
    let on_path = || which::which("pytest").ok()?.parent().map(Path::to_path_buf);
    let programs = virtualenv.map(|virtualenv| virtualenv.programs).or_else(on_path);
    let is_beside = |python: &&str| match &programs {
        Some(programs) => which::which_in(python, Some(programs), folder).is_ok(),
        None => which::which(python).is_ok(),
    };
    ["python", "python3"]
        .into_iter()
        .find(is_beside)
        .map_or("pytest".into(), |python| format!("{python} -m pytest"))
}
