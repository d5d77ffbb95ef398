//! Where a pack comes from.

use std::env;
use std::path::{Component, Path};

use hookset::{Context, Project, Result, ensure, text};

use super::starter;

const INFO_FILE: &str = ".packinfo";

/// What `.packinfo` records, in hooksmith's format with one more line for the ref.
#[derive(Default)]
pub(super) struct PackSource {
    /// As the user gave it.
    pub(super) source: String,
    /// A git URL, a folder, or nothing for what is built in.
    pub(super) repo: String,
    pub(super) subpath: String,
    pub(super) reference: String,
    pub(super) commit: String,
    pub(super) date: String,
}

impl PackSource {
    pub(super) fn parse(source: &str, reference: Option<String>, subpath: Option<String>) -> Result<Self> {
        let exists = |source: &str| Path::new(source).is_dir();
        let (place, pinned) = match source.rsplit_once('#') {
            Some((place, pinned)) if !exists(source) => (place, Some(pinned.to_owned())),
            _ => (source, None),
        };
        let place = if place.len() > 1 { place.trim_end_matches('/') } else { place };
        let (repo, inner) = if starter::has(source) {
            (String::new(), "")
        } else if exists(place) {
            (Project::resolve(place.as_ref()).to_string_lossy().into_owned(), "")
        } else {
            split_remote(place)
                .with_context(|| format!("`{source}` is no folder, git URL, OWNER/REPO or `starter`"))?
        };
        let subpath = subpath.unwrap_or_else(|| inner.into());
        let reference = reference.or(pinned).unwrap_or_default();
        Self { source: source.into(), repo, subpath, reference, ..Self::default() }.checked()
    }

    pub(super) fn read(pack: &Path) -> Result<Self> {
        let info =
            text::read(&pack.join(INFO_FILE))?.context("it has no .packinfo that says where it came from")?;
        let value =
            |key: &str| info.lines().filter_map(|line| line.strip_prefix(key)?.strip_prefix('=')).next_back();
        let [source, repo, subpath, reference, commit] = ["source", "repo", "subpath", "ref", "commit"]
            .map(|key| value(key).unwrap_or_default().to_owned());
        let date = value("updated").or(value("installed")).unwrap_or_default().into();
        Self { source, repo, subpath, reference, commit, date }.checked()
    }

    pub(super) fn pinned(self, reference: Option<String>) -> Result<Self> {
        Self { reference: reference.unwrap_or(self.reference), ..self }.checked()
    }

    /// `verb` is `installed` or `updated`.
    pub(super) fn write(&self, pack: &Path, verb: &str) -> Result<()> {
        let Self { source, repo, subpath, reference, commit, .. } = self;
        let now = jiff::Timestamp::now();
        let info = format!(
            "source={source}\nrepo={repo}\nsubpath={subpath}\nref={reference}\ncommit={commit}\n{verb}={now:.0}\n"
        );
        Ok(std::fs::write(pack.join(INFO_FILE), info)?)
    }

    /// The last part of the source.
    pub(super) fn default_name(&self) -> &str {
        let last = [&self.subpath, &self.repo, &self.source].into_iter().find(|text| !text.is_empty());
        let last = last.map_or("", |text| text.trim_end_matches(".git").trim_end_matches(['/', '\\']));
        last.rsplit(['/', '\\', ':']).next().unwrap_or_default()
    }

    fn checked(self) -> Result<Self> {
        let stays = |part: Component| matches!(part, Component::Normal(_) | Component::CurDir);
        ensure!(
            Path::new(&self.subpath).components().all(stays),
            "`{}` leads out of the repository",
            self.subpath
        );
        for text in [&self.source, &self.repo, &self.subpath, &self.reference] {
            ensure!(
                !text.contains(char::is_control) && !text.starts_with('-'),
                "`{text}` cannot be part of a source"
            );
        }
        Ok(self)
    }
}

/// The repository, and the folder in it.
fn split_remote(place: &str) -> Option<(String, &str)> {
    if let Some((repo, inner)) = place.split_once(".git/").filter(|_| place.contains(':')) {
        return Some((format!("{repo}.git"), inner));
    }
    // After this many slashes the folder starts.
    let cut = |slashes: usize| match place.match_indices('/').nth(slashes) {
        Some((at, _)) => (&place[..at], &place[at + 1..]),
        None => (place, ""),
    };
    if place.starts_with("https://") || place.starts_with("http://") {
        let (repo, inner) = if place.ends_with(".git") { (place, "") } else { cut(4) };
        return Some((repo.into(), inner));
    }
    let is_path = place.starts_with(['.', '~']) || Path::new(place).has_root();
    if place.contains(':') && !is_path {
        return Some((place.into(), ""));
    }
    // A folder that is misspelt must not turn into a download.
    let first = place.split_once('/').filter(|_| !is_path)?.0;
    let (repo, inner) = cut(1);
    let is_folder_here = env::current_dir().is_ok_and(|here| here.join(first).exists());
    (!is_folder_here).then(|| (format!("https://github.com/{}.git", repo.trim_end_matches(".git")), inner))
}
