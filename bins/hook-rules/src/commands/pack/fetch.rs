//! Getting a pack's files into a folder of ours.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use hookset::{Context, Project, Result, ensure, process, text};

use super::source::PackSource;
use super::starter;

const MOST_FILES: usize = 10_000;
const MOST_BYTES: u64 = 64 << 20;
const GIT_TIMEOUT: Duration = Duration::from_secs(300);

/// Fills `target`, notes the commit in `origin`, and returns what was left out. `scratch` is for git.
pub(super) fn fetch(origin: &mut PackSource, scratch: &Path, target: &Path) -> Result<Vec<String>> {
    fs::create_dir(target)?;
    if origin.repo.is_empty() {
        return starter::write(&origin.source, target).map(|()| Vec::new());
    }
    let local = Path::new(&origin.repo);
    let is_repository = local.join(".git").exists() || local.join("HEAD").is_file();
    let tree = if local.is_dir() && !is_repository {
        ensure!(
            origin.reference.is_empty(),
            "{} is not the top of a git repository, so it has no refs",
            origin.repo
        );
        local.to_owned()
    } else {
        fs::create_dir(scratch)?;
        origin.commit = check_out(origin, scratch)?;
        scratch.to_owned()
    };
    let top = Project::resolve(&tree.join(&origin.subpath));
    ensure!(top.starts_with(Project::resolve(&tree)), "`{}` leads out of the repository", origin.subpath);
    ensure!(top.is_dir(), "there is no folder `{}` in {}", origin.subpath, origin.repo);
    ensure!(!Project::resolve(target).starts_with(&top), "{} holds the packs themselves", top.display());
    let mut copier = Copier::default();
    copier.copy(&top, target, Path::new(""))?;
    Ok(copier.left_out)
}

fn check_out(origin: &PackSource, folder: &Path) -> Result<String> {
    let wanted = if origin.reference.is_empty() { "HEAD" } else { &origin.reference };
    git(folder, &["init", "--quiet", "--template="])?;
    let revision = match git(folder, &["fetch", "--quiet", "--depth=1", "--", &origin.repo, wanted]) {
        Ok(_) => "FETCH_HEAD",
        // A short commit id can only be found in the whole history, and some servers serve nothing less.
        Err(error) => {
            let all = [
                "fetch",
                "--quiet",
                "--tags",
                "--",
                &origin.repo,
                "+refs/heads/*:refs/remotes/*",
                "+HEAD:refs/fetched",
            ];
            git(folder, &all).map_err(|_| error)?;
            if wanted == "HEAD" { "refs/fetched" } else { wanted }
        }
    };
    let commit = git(folder, &["rev-parse", "--verify", "--quiet", &format!("{revision}^{{commit}}")]);
    let commit = commit.ok().with_context(|| format!("{} has no ref `{wanted}`", origin.repo))?;
    git(
        folder,
        &[
            "-c",
            "core.autocrlf=false",
            "-c",
            "core.hooksPath=/dev/null",
            "checkout",
            "--quiet",
            &commit,
            "--",
        ],
    )?;
    Ok(commit)
}

fn git(folder: &Path, args: &[&str]) -> Result<String> {
    let mut git = Command::new("git");
    // It has no terminal, so neither git nor ssh may wait for a password there.
    git.current_dir(folder).args(args).envs([("GIT_TERMINAL_PROMPT", "0"), ("SSH_ASKPASS_REQUIRE", "force")]);
    for inherited in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"]
    {
        git.env_remove(inherited);
    }
    let finished = process::run(git, b"", GIT_TIMEOUT).context("cannot start git")?;
    ensure!(finished.status.is_some(), "git did not finish within {GIT_TIMEOUT:?}");
    ensure!(
        finished.succeeded(),
        "git: {}",
        text::decode(&finished.stderr).lines().next().unwrap_or("failed")
    );
    Ok(text::decode(&finished.stdout).trim().into())
}

#[derive(Default)]
struct Copier {
    files: usize,
    bytes: u64,
    left_out: Vec<String>,
}

impl Copier {
    /// Only folders and regular files, so that nothing is read or written through a link.
    fn copy(&mut self, from: &Path, to: &Path, inner: &Path) -> Result<()> {
        for entry in fs::read_dir(from.join(inner))? {
            let entry = entry?;
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            let (path, about) = (inner.join(entry.file_name()), entry.metadata()?);
            (self.files, self.bytes) = (self.files + 1, self.bytes + about.len());
            ensure!(
                self.files <= MOST_FILES && self.bytes <= MOST_BYTES,
                "it is past the limit of 10,000 files or 64 MiB"
            );
            if about.is_dir() {
                fs::create_dir(to.join(&path))?;
                self.copy(from, to, &path)?;
            } else if about.is_file() {
                fs::copy(entry.path(), to.join(&path))
                    .with_context(|| format!("cannot copy {}", path.display()))?;
            } else {
                self.left_out.push(path.display().to_string());
            }
        }
        Ok(())
    }
}
