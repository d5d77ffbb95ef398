//! What lies behind a tree's symlinks, where git does not look.

use std::collections::BTreeSet;

use hookset::{Project, Result, State, text};
use serde::{Deserialize, Serialize};

use super::git::{self, Paths};
use super::{ABSENT, LINK, Listing, Tree, is_bystander, version, walk};

/// The symlinks of one commit. Listing them costs a git process, so that is done once.
#[derive(Clone, Default, Deserialize, Serialize)]
struct Committed {
    commit: String,
    /// Links to what the commit holds, each with its target.
    inner: Vec<(String, String)>,
    outer: Vec<String>,
}

/// Adds to `tree` the files behind its committed links, and behind `links`.
pub(super) fn follow(tree: &mut Tree, mut links: Vec<String>, project: &Project) -> Result<()> {
    if let Some(commit) = &tree.commit {
        let Committed { inner, outer, .. } = Committed::of(commit, project)?;
        tree.aliases = inner;
        links.extend(outer);
    }
    let mut seen = BTreeSet::new();
    let mut behind = Listing::default();
    while let Some(link) = links.pop() {
        let file = project.root().join(&link);
        let (target, folder) = (Project::resolve(&file), format!("{link}/"));
        if !file.is_symlink() || is_bystander(&folder) {
            continue;
        }
        if target.is_file() {
            tree.files.insert(link, format!("to {}", version(&target, true)?));
        } else if target.is_dir()
            && !tree.ignores(&link)
            && !project.top().starts_with(&target)
            && seen.insert(target.clone())
        {
            let known = behind.unread.len();
            walk::list(&target, &folder, &mut behind)?;
            for path in
                behind.unread[known..].iter().map(|file| &file.path).filter(|path| !git::is_output_file(path))
            {
                let version = version(&project.root().join(path), false)?;
                links.extend(version.starts_with(LINK).then(|| path.clone()));
                tree.files.insert(path.clone(), version);
                tree.committed.insert(path.clone(), ABSENT.into());
            }
        }
    }
    Ok(())
}

/// Whether git's index holds the four bytes of a symlink's mode, or is split. Most do not, which saves
/// asking git.
fn may_have_links(project: &Project) -> bool {
    let index =
        project.checkout().and_then(|checkout| text::read_bytes(&checkout.git_dir.join("index")).ok()?);
    let signs: [&[u8]; 2] = [&0o120_000_u32.to_be_bytes(), b"link\0"];
    index.is_none_or(|index| signs.iter().any(|sign| memchr::memmem::find(&index, sign).is_some()))
}

impl Committed {
    fn of(commit: &str, project: &Project) -> Result<Self> {
        let state = State::<Self>::new("tests-links", &[&project.root().to_string_lossy()]);
        let known = state.load();
        if known.commit == commit {
            return Ok(known);
        }
        let (top, paths, listed) = (
            project.top(),
            Paths::of(project),
            if may_have_links(project) { git::commit_listing(project, commit)? } else { String::new() },
        );
        let entries = || listed.split('\0').filter_map(|entry| entry.split_once('\t'));
        let links: Vec<_> =
            entries().filter(|(about, _)| about.starts_with(LINK)).map(|(_, path)| path).collect();
        let files: BTreeSet<_> = entries().map(|(_, path)| path).take_while(|_| !links.is_empty()).collect();
        let is_held = |path: &String| {
            let folder = format!("{path}/");
            files.contains(path.as_str())
                || files.range(folder.as_str()..).next().is_some_and(|file| file.starts_with(&folder))
        };
        let mut found = Self { commit: commit.into(), ..Self::default() };
        for link in links {
            let target = Project::resolve(&top.join(link)).strip_prefix(top).ok().map(text::portable);
            match target.filter(|target| target != link).filter(is_held) {
                Some(target) => found.inner.push((paths.own(link), paths.own(&target))),
                None => found.outer.push(paths.own(link)),
            }
        }
        _ = state.update(|known| *known = found.clone());
        Ok(found)
    }
}
