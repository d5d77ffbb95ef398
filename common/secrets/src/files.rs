//! Whether a file is secret: by the tables, the user's options and, where a name cannot tell, its contents.

use std::path::{Path, PathBuf};
use std::{env, fs};

use hookset::options::{Layer, Layered, Loaded, ProjectPath, Trusted};
use hookset::{Checkout, Glob, Project, text};

use crate::entries::entries;
use crate::harvest::Harvest;
use crate::names::is_secret_name;
use crate::scanner::Scanner;
use crate::settings::Syntax;
use crate::table::{self, HOME_STORES, Kind, normal};

hookset::options! {
    /// The keys of the `secrets` section that say which files are secret.
    pub struct Options {
        /// Further secret files, as globs such as *.tfvars or config/private/**
        globs: Layered<Vec<Glob>>,
        /// Files, folders or globs that hold no secrets
        exempt: Trusted<Layered<Vec<ProjectPath>>>,
    }
}

/// A file that is secret, unless an exemption is allowed to stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Classified {
    /// What it is.
    pub kind: Kind,
    /// Who exempted it: the user or a flag if either did, or else the project.
    pub exempt_by: Option<Layer>,
}

/// Knows the secret files of one project and its user.
#[derive(Clone, Debug)]
pub struct SecretFiles {
    root: PathBuf,
    globs: Vec<(Layer, Glob)>,
    exempt: Vec<(Layer, Glob)>,
    /// The folder that each glob with a fixed start begins in.
    folders: Vec<PathBuf>,
    pub(crate) problems: Vec<String>,
}

impl SecretFiles {
    /// With options that the caller has read, as part of its own.
    pub fn new(project: &Project, options: &Options) -> Self {
        let (mut globs, mut exempt, mut folders) = (Vec::new(), Vec::new(), Vec::new());
        for (layer, written) in &options.globs.0 {
            for glob in written.iter().map(|glob| glob.placed_in(project)) {
                folders.extend(glob.folders());
                globs.push((*layer, glob.in_any_case()));
            }
        }
        for (layer, paths) in &options.exempt.0.0 {
            exempt.extend(paths.iter().filter_map(|path| Some((*layer, path.glob(project)?.in_any_case()))));
        }
        Self { root: project.root().into(), globs, exempt, folders, problems: Vec::new() }
    }

    /// With the `secrets` section of the options files.
    pub fn load(project: &Project) -> Self {
        // The section's other keys are the guard's, and it reports those that are nobody's.
        let Loaded { options, problems, .. } = hookset::options::load_part(project, "secrets");
        Self { problems, ..Self::new(project, &options) }
    }

    /// The kind of secret file that `path` is or links to, whether or not it exists. A relative path starts
    /// at the project's root.
    pub fn kind(&self, path: &Path) -> Option<Kind> {
        self.classify(path).filter(|file| file.exempt_by.is_none()).map(|file| file.kind)
    }

    /// As [`kind`](Self::kind), for a caller that does not let every exemption stand.
    pub fn classify(&self, path: &Path) -> Option<Classified> {
        let written = self.root.join(path);
        let real = Project::resolve(&written);
        let names = [normal(&written), normal(&real)];
        let kind = names
            .iter()
            .find_map(|name| table::kind_of_path(name).filter(|&kind| !is_harmless(&real, name, kind)));
        let listed = || names.iter().any(|name| self.lists(name)).then_some(Kind::Listed);
        // A project's `.npmrc` that is not there yet holds no token.
        let unborn = || {
            names[1].ends_with("/.npmrc")
                && real.starts_with(&self.root)
                && !real.exists()
                && !real.parent().is_some_and(is_home)
        };
        let kind = kind.filter(|_| !unborn()).or_else(listed).filter(|_| !real.is_dir())?;
        Some(Classified { kind, exempt_by: self.exempt_by(&names[1]) })
    }

    /// Whether the folder exists to hold secrets, as `~/.ssh` does, so that reading all of it is reading them.
    pub fn is_store(&self, folder: &Path) -> bool {
        let written = self.root.join(folder);
        let names = [normal(&written), normal(&Project::resolve(&written))];
        let in_home =
            |name: &str| HOME_STORES.has(table::file_name(name)) && written.parent().is_some_and(is_home);
        names
            .iter()
            .any(|name| table::is_store(name) || in_home(name) || self.lists(name) && written.is_dir())
            && self.exempt_by(&names[1]).is_none()
    }

    /// The kind of secret file that a search's glob singles out, as `.env*` and `**/*.key` do. `*.json` singles
    /// out none, although it may match one.
    pub fn glob_target(&self, glob: &str) -> Option<Kind> {
        let listed = || !glob.starts_with('!') && self.lists(&normal(&self.root.join(glob)));
        table::glob_target(glob).or_else(|| listed().then_some(Kind::Listed))
    }

    /// The kind that the name alone suggests, with no look at the disk.
    pub(crate) fn suggested(&self, path: &Path) -> Option<Kind> {
        let name = normal(path);
        table::kind_of_path(&name).or_else(|| self.lists(&name).then_some(Kind::Listed))
    }

    /// Whether the name is that of a secret file, or of settings that may hold a secret.
    pub(crate) fn may_give_values(&self, path: &Path) -> bool {
        self.suggested(path).is_some() || Syntax::of_path(path).is_some()
    }

    /// What decides which files give which values, and so tells one cache of that from another.
    pub(crate) fn state_keys(&self) -> impl Iterator<Item = &str> {
        [env!("CARGO_PKG_VERSION")].into_iter().chain(self.globs())
    }

    pub(crate) fn is_exempt(&self, path: &Path) -> bool {
        !self.exempt.is_empty() && self.exempt_by(&normal(&Project::resolve(&self.root.join(path)))).is_some()
    }

    pub(crate) fn globs(&self) -> impl Iterator<Item = &str> {
        self.globs.iter().map(|(_, glob)| glob.as_str())
    }

    pub(crate) fn folders_listed(&self) -> impl Iterator<Item = &Path> {
        self.folders.iter().map(PathBuf::as_path)
    }

    fn lists(&self, name: &str) -> bool {
        self.globs.iter().any(|(_, glob)| glob.picks(name))
    }

    fn exempt_by(&self, name: &str) -> Option<Layer> {
        let by = |globs: &[(Layer, Glob)], by_project: bool| {
            let mut own = globs.iter().filter(|(layer, _)| (*layer == Layer::Project) == by_project);
            own.find(|(_, glob)| glob.picks(name)).map(|(layer, _)| *layer)
        };
        // A project cannot exempt what the user has listed.
        by(&self.exempt, false)
            .or_else(|| by(&self.exempt, true).filter(|_| by(&self.globs, false).is_none()))
    }
}

fn is_home(folder: &Path) -> bool {
    env::home_dir().is_some_and(|home| Project::resolve(&home) == Project::resolve(folder))
}

/// Whether a file with a secret's name proves to be none.
fn is_harmless(path: &Path, name: &str, kind: Kind) -> bool {
    const LARGEST: u64 = 4 << 20;
    let contents = || {
        fs::metadata(path).ok().filter(|file| file.len() <= LARGEST).and_then(|_| text::read(path).ok()?)
    };
    match kind {
        Kind::Key if name.ends_with(".pem") => contents().is_some_and(|text| holds_only_certificates(&text)),
        Kind::ToolCredentials if name.ends_with("/.npmrc") => {
            !path.parent().is_some_and(is_home)
                && contents().is_some_and(|text| !holds_values(path, &text, kind) && !sets_login(path, &text))
        }
        Kind::Env => {
            let named = |text: &str| {
                entries(path, text)
                    .iter()
                    .any(|entry| is_secret_name(&entry.name) && !entry.value.contains("://"))
            };
            contents().is_some_and(|text| !named(&text) && !holds_values(path, &text, kind))
                && is_tracked(path)
        }
        _ => false,
    }
}

fn holds_only_certificates(text: &str) -> bool {
    let public = |label: &str| {
        ["CERTIFICATE", "PUBLIC KEY", "PARAMETERS", "CRL"].iter().any(|word| label.contains(word))
    };
    let mut labels = text
        .split("-----BEGIN ")
        .skip(1)
        .map(|block| block.split("-----").next().unwrap_or(block))
        .peekable();
    labels.peek().is_some() && labels.all(public)
}

/// Whether `text`, as the env file `path`, has a value that is worth hiding.
pub fn holds_secret(path: &Path, text: &str) -> bool {
    holds_values(path, text, Kind::Env)
}

fn holds_values(path: &Path, text: &str, kind: Kind) -> bool {
    let mut harvest = Harvest::default();
    harvest.file(path, text, kind);
    !harvest.secrets.is_empty() || !Scanner::new(Vec::new(), false).find(text.as_bytes()).is_empty()
}

/// A project's `.npmrc` usually takes its token from a variable.
fn sets_login(path: &Path, text: &str) -> bool {
    entries(path, text)
        .iter()
        .any(|entry| is_secret_name(&entry.name) && !entry.value.is_empty() && !entry.value.starts_with('$'))
}

fn is_tracked(path: &Path) -> bool {
    Checkout::around(path).is_some_and(|checkout| checkout.tracks(path))
}
