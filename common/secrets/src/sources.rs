//! Gathers the user's real secrets: from the checkout's files, the home folder and the environment.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hookset::Project;

use crate::coverage::{Coverage, Gap};
use crate::files::SecretFiles;
use crate::found::SettingsFile;
use crate::generated::Oddness;
use crate::harvest::{Harvest, Secret};
use crate::home::{Home, entries_of};
use crate::index::{Depth, Index, Indexed};
use crate::own_names;
use crate::reader::{Reader, Role};
use crate::table::is_template;
use crate::values::may_be_random;
use crate::words::Words;

/// Files that programs look for in each folder above their own.
const INHERITED: Words = Words(" .env .env.local .envrc .mcp.json ");

pub(crate) struct Sources<'a> {
    pub(crate) project: &'a Project,
    pub(crate) files: &'a SecretFiles,
    /// Files that a call has named, wherever they lie.
    pub(crate) named: Vec<PathBuf>,
    pub(crate) read_only: bool,
    pub(crate) patience: Duration,
}

impl Sources<'_> {
    pub(crate) fn secrets(&self, depth: Depth) -> Vec<Secret> {
        let extent = self.project.extent();
        let index = Index::new(&extent, self.files, self.read_only);
        let mut paths = index.look(depth, self.patience).files;
        // The call has made or found a file that later calls must know too.
        let is_new = |path: &PathBuf| {
            path.is_file() && !paths.contains(path) && {
                let real = Project::resolve(path);
                extent.iter().any(|folder| real.starts_with(folder)) && !paths.contains(&real)
            }
        };
        if depth == Depth::Top && self.named.iter().any(is_new) {
            paths = index.look(Depth::All, self.patience).files;
        }
        let reader = Reader::new(self.project.root(), self.files, depth);
        self.gather(&extent, paths, depth, reader, &mut |_, _| {})
    }

    /// Searches and reads everything anew.
    pub(crate) fn coverage(&self) -> Coverage {
        let extent = self.project.extent();
        let Indexed { files, mut gaps } =
            Index::new(&extent, self.files, self.read_only).look(Depth::All, Duration::from_secs(5));
        gaps.retain(|(path, _)| !self.files.is_exempt(path));
        let (mut coverage, mut seen) = (Coverage { covered: Vec::new(), gaps }, BTreeSet::new());
        let reader = Reader::new(self.project.root(), self.files, Depth::All).afresh();
        self.gather(&extent, files, Depth::All, reader, &mut |path, gap| match gap {
            _ if !seen.insert(path.to_owned()) || self.files.is_exempt(path) => {}
            Some(gap) => coverage.gaps.push((path.into(), gap)),
            None => coverage.covered.push(path.into()),
        });
        coverage
    }

    /// The secrets of the `indexed` files and of all other places. `tell` learns of each file that exists.
    fn gather(
        &self,
        extent: &[PathBuf],
        indexed: Vec<PathBuf>,
        depth: Depth,
        mut reader: Reader,
        tell: &mut dyn FnMut(&Path, Option<Gap>),
    ) -> Vec<Secret> {
        let mut read = |reader: &mut Reader, path: &Path, role, secrets: &mut Vec<Secret>| match reader
            .read(path, role)
        {
            Ok(None) => {}
            Ok(Some(found)) => {
                tell(path, None);
                if !found.is_empty() && !self.files.is_exempt(path) {
                    secrets.extend(found);
                }
            }
            Err(gap) => tell(path, Some(gap)),
        };
        let (templates, own): (Vec<_>, Vec<_>) = indexed.into_iter().partition(|path| is_template(path));
        let (mut harvest, mut home) = (Harvest::default(), Home::default());
        let mut giving = Vec::new();
        for path in own.into_iter().chain(self.named.iter().cloned()).chain(inherited(extent)) {
            let before = harvest.secrets.len();
            read(&mut reader, &path, Role::Project, &mut harvest.secrets);
            if harvest.secrets.len() == before {
                continue;
            }
            if self.files.suggested(&path).is_none() {
                let file = SettingsFile::at(path.clone());
                for secret in harvest.secrets[before..].iter_mut().filter(|secret| is_chosen(&secret.value)) {
                    secret.chosen_in = Some(file.clone());
                }
            }
            giving.push(path);
        }
        for (name, value) in env::vars_os() {
            let (Some(name), Some(value)) = (name.to_str(), value.to_str()) else { continue };
            harvest.variable(name, value);
            home.variable(name, value);
        }
        let mut secrets = harvest.secrets;
        drop_published(&mut secrets, &templates, &mut reader);

        home.add_usual_places();
        // A remote's address may hold a token.
        let git = self.project.checkout().map(|checkout| checkout.common_dir.join("config"));
        secrets.extend(git.and_then(|path| reader.read(&path, Role::Settings).ok()?).into_iter().flatten());
        for (path, role) in &home.paths {
            read(&mut reader, path, *role, &mut secrets);
        }
        let keys = if depth == Depth::All { Home::key_files() } else { Vec::new() };
        for path in self.listed_elsewhere().chain(keys).filter(|path| self.files.suggested(path).is_some()) {
            read(&mut reader, &path, Role::Project, &mut secrets);
        }
        if !self.read_only {
            reader.save();
        }
        own_names::spare(&mut secrets, extent, &giving);
        secrets
    }

    /// The folders' files that the user's globs may name outside the project, where only the last part is a pattern.
    fn listed_elsewhere(&self) -> impl Iterator<Item = PathBuf> {
        let outside = |folder: &&Path| !Project::resolve(folder).starts_with(self.project.root());
        self.files.folders_listed().filter(outside).flat_map(entries_of)
    }
}

/// Whether a person made the value up, or it says that it is for development.
fn is_chosen(value: &str) -> bool {
    value.starts_with("django-insecure-")
        || !may_be_random(value.as_bytes()) && Oddness::of(value.as_bytes()).total < 14
}

/// The files above the checkout that its programs may load, up to the home folder.
fn inherited(extent: &[PathBuf]) -> Vec<PathBuf> {
    let home = env::home_dir();
    let is_below_home = |folder: &&Path| home.as_deref().is_none_or(|home| !home.starts_with(folder));
    let above = extent[0].ancestors().take_while(is_below_home).chain(home.as_deref());
    let above = above.filter(|folder| !extent.iter().any(|searched| folder.starts_with(searched)));
    above.flat_map(|folder| INHERITED.iter().map(|name| folder.join(name))).collect()
}

/// A value that a committed template holds too is known to everyone who has the repository.
fn drop_published(secrets: &mut Vec<Secret>, templates: &[PathBuf], reader: &mut Reader) {
    let mut values = |path: &Path, role| -> BTreeSet<String> {
        reader.read(path, role).into_iter().flatten().flatten().map(|secret| secret.value).collect()
    };
    for path in templates {
        let held = if secrets.is_empty() { return } else { values(path, Role::Template) };
        if secrets.iter().any(|secret| held.contains(&secret.value)) {
            let published = values(path, Role::Published);
            secrets.retain(|secret| !published.contains(&secret.value));
        }
    }
}
