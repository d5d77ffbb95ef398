//! The versions of files that git already has: in the index, or in commits that no remote has yet.

use std::collections::BTreeSet;
use std::path::Path;

use hookset::effects::Run;
use hookset::git::Git;
use hookset::{Checkout, Context, Result, text};

use super::{Carried, Visit};

/// How `git diff` and `git log` are asked for [`changes`].
pub(super) const RAW: [&str; 6] =
    ["--raw", "-z", "--no-abbrev", "--find-renames", "--diff-filter=d", "--ignore-submodules"];
/// A larger file is judged by its name.
const LARGEST: usize = 16 << 20;

/// A version whose text has not been read yet.
pub(super) struct Change {
    pub(super) carried: Carried,
    blob: String,
}

pub(super) fn pushed(run: &Run, visit: Visit) -> Result<()> {
    let folder = run.value("--source -s").map(|source| run.target(source).path).or(run.cwd.clone());
    let Some(checkout) = folder.and_then(|folder| Checkout::around(&folder)) else { return Ok(()) };
    let git = Git::at(&checkout.top);
    let mut tips = Vec::new();
    tips.extend(run.has("--all --branches --mirror").then_some("--branches"));
    tips.extend(run.has("--tags --mirror").then_some("--tags"));
    let refspecs = run.operands().get(1..).filter(|_| run.is("git push")).unwrap_or_default();
    for refspec in refspecs {
        let source = refspec.trim_start_matches('+').split(':').next().unwrap_or_default();
        let exists =
            || git.run(["rev-parse", "--quiet", "--verify", source]).is_ok_and(|answer| answer.succeeded());
        match source {
            "" => {}
            _ if source.contains('*') => tips.push("--branches"),
            _ if !source.starts_with('-') && exists() => tips.push(source),
            // A branch that this call makes first.
            _ => tips.push("HEAD"),
        }
    }
    if tips.is_empty() && refspecs.is_empty() {
        tips.push("HEAD");
    }
    let log =
        ["log", "--ignore-missing", "--root", "--reverse", "--format=%H"].into_iter().chain(RAW).chain(tips);
    read(&git, changes(&checkout.top, &git.text(log.chain(["--not", "--remotes", "--"]))?), visit)
}

/// The files in a listing, each version of one once.
pub(super) fn changes(top: &Path, listing: &str) -> Vec<Change> {
    let (mut changes, mut commit, mut seen) = (Vec::new(), None, BTreeSet::new());
    let mut fields = listing.split('\0');
    while let Some(field) = fields.next() {
        let [_, mode, old, blob, status] = field.trim_start().split(' ').collect::<Vec<_>>()[..] else {
            commit = Some(text::head(field.trim_start(), 7).to_owned());
            continue;
        };
        // A rename or a copy has the old name first.
        let Some(name) = fields.nth(status.starts_with(['R', 'C']).into()) else { break };
        if mode.starts_with("100") && seen.insert((name, blob)) {
            let replaces = (status != "A").then(|| old.into());
            let carried =
                Carried { path: top.join(name), replaces, commit: commit.clone(), ..Carried::default() };
            changes.push(Change { carried, blob: blob.into() });
        }
    }
    changes
}

/// Visits the changes with their texts, of which only some megabytes are held at a time.
pub(super) fn read(git: &Git, changes: Vec<Change>, visit: Visit) -> Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let names: String = changes.iter().flat_map(|change| [&change.blob, "\n"]).collect();
    let sizes = git.answer(["cat-file", "--batch-check=%(objectsize)"], names.as_bytes())?;
    let sizes = text::decode(&sizes).into_owned();
    let sizes = sizes.lines().map(|size| size.parse().ok().filter(|&size| size <= LARGEST));
    let mut left = changes.into_iter().zip(sizes).peekable();
    while left.peek().is_some() {
        let mut total = 0;
        let batch: Vec<(Change, Option<usize>)> = std::iter::from_fn(|| {
            let next = left.next_if(|_| total < LARGEST)?;
            total += next.1.unwrap_or(0);
            Some(next)
        })
        .collect();
        let names: String = batch
            .iter()
            .filter(|(_, size)| size.is_some())
            .flat_map(|(change, _)| [&change.blob, "\n"])
            .collect();
        // Each text stands between two newlines.
        let texts = git.answer(["cat-file", "--batch="], names.as_bytes())?;
        let mut rest = &texts[..];
        for (Change { mut carried, .. }, size) in batch {
            if let Some(size) = size {
                let (framed, after) = rest.split_at_checked(size + 2).context("git's answer is cut short")?;
                (carried.text, rest) = (text::decode(&framed[1..=size]).into_owned(), after);
            }
            if !visit(carried) {
                return Ok(());
            }
        }
    }
    Ok(())
}
