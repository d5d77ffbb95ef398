//! Whether the secrets that lie in the checkout would be hidden.

use std::path::{Path, PathBuf};

use hookset::git::Git;
use hookset::{Project, text};
use hookset_secrets::{Coverage, Redactor, is_template};

/// A larger ignored file is data or build output.
const LARGEST: u64 = 256 << 10;
/// Enough to show that a file's values are not known.
const TRIED_OF_EACH: usize = 20;

/// Each problem with its fix. The checkout's own secrets are printed bare, and `shown` is what hook-redact leaves.
pub(super) fn problems(
    project: &Project,
    shown: impl Fn(&str) -> Option<String>,
) -> Vec<(String, &'static str)> {
    let redactor = Redactor::read_only(project);
    let coverage = redactor.index();
    let mut problems: Vec<_> = coverage.problems(project).into_iter().collect();
    let extent = project.extent();
    let covered = coverage.covered.iter().filter(|path| extent.iter().any(|top| path.starts_with(top)));
    let strays: Vec<_> =
        ignored_files(project).into_iter().filter(|path| !coverage.covered.contains(path)).collect();
    let mut tried = Vec::new();
    for path in covered.chain(&strays) {
        let mut secrets = redactor.secrets_in(path);
        // In a covered file, a value may stay on purpose: a template's, or the project's name.
        secrets.retain(|(_, value)| strays.contains(path) || !redactor.find(value.as_bytes()).is_empty());
        tried.extend(secrets.into_iter().take(TRIED_OF_EACH).map(|secret| (path, secret)));
    }
    if tried.is_empty() {
        return problems;
    }
    let printed: String = tried.iter().map(|(_, (_, value))| format!("{value}\n")).collect();
    let Some(shown) = shown(&printed) else { return problems };
    tried.retain(|(_, (_, value))| shown.contains(value));
    tried.dedup_by_key(|(path, _)| *path);
    for (path, (name, _)) in tried {
        let file = Coverage::name(project, path);
        let fix = match strays.contains(path) {
            true => {
                "add the file to `secrets.globs` in hookset.json, or to `secrets.exempt` if that is no secret"
            }
            false => "install hook-redact again, since it knows fewer files than hookctl does",
        };
        problems.push((format!("the value of {name} in {file} would not be hidden"), fix));
    }
    problems
}

/// The files that git is told to ignore, outside ignored folders. People keep their secrets in such files.
fn ignored_files(project: &Project) -> Vec<PathBuf> {
    let Some(top) =
        project.checkout().map(|checkout| &checkout.top).filter(|top| project.extent().contains(top))
    else {
        return Vec::new();
    };
    let listed =
        Git::at(top).run(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
    let listed = listed.map(|listed| listed.stdout).unwrap_or_default();
    let may_be_settings = |path: &Path| {
        let is_output = path.extension().is_some_and(|end| {
            ["log", "map", "lock", "out", "html", "tsbuildinfo"].iter().any(|known| end == *known)
        });
        !is_output
            && !is_template(path)
            && path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST)
    };
    text::decode(&listed)
        .split('\0')
        .map(|name| top.join(name))
        .filter(|path| may_be_settings(path))
        .collect()
}
