//! The versions of files that git already has: in the index, or in commits that no remote has yet.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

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

/// The commits that a push would send.
pub(super) struct Push {
    top: PathBuf,
    tips: Vec<String>,
}

impl Push {
    pub(super) fn of(run: &Run, earlier: &[Run]) -> Option<Self> {
        let folder = run.value("--source -s").map(|source| run.target(source).path).or(run.cwd.clone());
        let top = Checkout::around(&folder?)?.top;
        let git = Git::at(&top);
        let exists = |name: &str| {
            !name.starts_with('-')
                && git.run(["rev-parse", "--quiet", "--verify", name]).is_ok_and(|answer| answer.succeeded())
        };
        // What `HEAD` leads to by then.
        let mut head = vec!["HEAD"];
        for run in earlier {
            let (is_switch, is_merge) = (run.is("git switch") || run.is("git checkout"), run.is("git merge"));
            if let [branch] = run.operands()
                && (is_switch || is_merge && !run.has("--squash"))
                && exists(branch)
            {
                head.retain(|_| is_merge);
                head.push(branch);
            }
        }
        let mut tips = Vec::new();
        tips.extend(run.has("--all --branches --mirror").then_some("--branches"));
        tips.extend(run.has("--tags --mirror").then_some("--tags"));
        let refspecs = run.operands().get(1..).filter(|_| run.is("git push")).unwrap_or_default();
        for refspec in refspecs {
            match refspec.trim_start_matches('+').split(':').next().unwrap_or_default() {
                "" => {}
                source if source.contains('*') => tips.push("--branches"),
                source if source != "HEAD" && exists(source) => {
                    tips.extend([source].iter().chain(&head[1..]))
                }
                // Also a branch that this call makes first.
                _ => tips.extend(&head),
            }
        }
        if tips.is_empty() && refspecs.is_empty() {
            tips = head;
        }
        Some(Self { tips: tips.into_iter().map(String::from).collect(), top })
    }

    pub(super) fn visit(&self, visit: Visit) -> Result<()> {
        // With `-c`, a merge lists what it has from none of its parents.
        let listing = self.log(&[&["--root", "--reverse", "-c", "--format=%H"][..], &RAW].concat())?;
        read(&Git::at(&self.top), changes(&self.top, &listing), visit)
    }

    pub(super) fn messages(&self) -> Result<String> {
        self.log(&["--format=%x00%H%n%B"])
    }

    fn log(&self, options: &[&str]) -> Result<String> {
        if self.tips.is_empty() {
            return Ok(String::new());
        }
        let log = ["log", "--ignore-missing", "--no-show-signature"].iter().chain(options).copied();
        Git::at(&self.top).text(log.chain(self.tips.iter().map(String::as_str)).chain([
            "--not",
            "--remotes",
            "--",
        ]))
    }
}

/// The files in a listing, each version of one once.
pub(super) fn changes(top: &Path, listing: &str) -> Vec<Change> {
    let (mut changes, mut commit, mut seen) = (Vec::new(), None, BTreeSet::new());
    let mut fields = listing.split('\0');
    while let Some(field) = fields.next() {
        // The mode in each parent and here, the same for the blob, and a status.
        let words: Vec<&str> = field.trim_start().split(' ').collect();
        let ([.., mode], [old @ .., blob, status]) = words.split_at(words.len() / 2) else {
            commit = Some(text::head(field.trim_start(), 7).to_owned());
            continue;
        };
        // A rename or a copy has the old name first.
        let Some(name) = fields.nth((old.len() == 1 && status.starts_with(['R', 'C'])).into()) else { break };
        if mode.starts_with("100") && seen.insert((name, *blob)) {
            let replaces = old.iter().map(|&blob| blob.into()).collect();
            let carried =
                Carried { path: top.join(name), replaces, commit: commit.clone(), ..Carried::default() };
            changes.push(Change { carried, blob: (*blob).into() });
        }
    }
    changes
}

/// The texts of those versions that exist.
pub(super) fn texts(git: &Git, versions: &[String]) -> Vec<String> {
    let mut texts = Vec::new();
    let wanted = versions.iter().map(|version| Change { carried: Carried::default(), blob: version.clone() });
    _ = read(git, wanted.collect(), &mut |carried| {
        texts.extend(Some(carried.text).filter(|text| !text.is_empty()));
        true
    });
    texts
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
