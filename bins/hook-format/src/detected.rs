//! How one of the known formatters is started for a file.

use std::path::{Path, PathBuf};
use std::process::Command;

use hookset::effects::matches_any;
use hookset::{Project, Result};

use crate::detect::Setup;
use crate::excluded;
use crate::formatters::Formatter;
use crate::scratch::{Scratch, joined};
use crate::settings::{self, folder_of, name_of};
use crate::usage::{self, Found};

/// A formatter with all that the project says on how to run it for one file.
pub(crate) struct Detected {
    pub formatter: Formatter,
    /// The folder of its settings.
    home: PathBuf,
    /// Where the paths in `flags` start.
    folder: PathBuf,
    pub flags: Vec<String>,
}

impl Detected {
    /// `None` if the project does not format this file. Broken settings are an error, since some formatters
    /// would go on with their defaults.
    pub(crate) fn new(setup: &Setup, project: &Project, file: &Path) -> Result<Option<Self>> {
        if matches_any(name_of(&setup.sign), "*.toml package.json") {
            settings::read(&setup.sign)?;
        }
        let (formatter, home) = (setup.formatter, folder_of(&setup.sign).to_owned());
        let found = usage::find(project, file, formatter)?;
        let is_named = matches!(&found, Found::Run(usage) if usage.is_named);
        let (folder, mut flags) = match found {
            Found::Elsewhere => return Ok(None),
            Found::Run(usage) if !usage.flags.is_empty() && usage.folder.is_dir() => {
                (usage.folder, usage.flags)
            }
            _ => (home.clone(), Vec::new()),
        };
        if formatter == Formatter::Rustfmt && !flags.iter().any(|flag| flag.starts_with("--edition")) {
            flags.extend(edition(file)?.map(|edition| format!("--edition={edition}")));
        }
        // Given a name, black does not pass over `build` or `dist`. A list that the project wrote still holds.
        if formatter == Formatter::Black && is_named && !has_black_exclude(&flags, project, file) {
            flags.push("--exclude=^$".into());
        }
        let is_excluded = excluded::is_excluded(formatter, &flags, project, file);
        Ok((!is_excluded).then_some(Self { formatter, home, folder, flags }))
    }

    /// The settings files that the flags name, by themselves or by their folder.
    pub(crate) fn named_files(&self) -> Vec<PathBuf> {
        let values = self.flags.iter().filter_map(|flag| flag.strip_prefix("--config")?.split_once('='));
        let with_contents = |path: PathBuf| {
            let names = settings::names_in(&path)
                .into_iter()
                .filter(|name| matches_any(name, self.formatter.row().settings));
            names.map(|name| path.join(name)).chain([path.clone()]).collect::<Vec<_>>()
        };
        values.flat_map(|(_, value)| with_contents(joined(&self.folder, value))).collect()
    }

    /// The program with the project's flags.
    pub(crate) fn start(&self, program: &Path, scratch: &Scratch) -> Command {
        let mut command = Command::new(program);
        // rustup would download a pinned toolchain.
        command.env("NO_COLOR", "1").env_remove("FORCE_COLOR").env("RUSTUP_AUTO_INSTALL", "0");
        // A version manager picks the program by the working folder, so that is the real one where it can be.
        command.current_dir(match self.formatter {
            Formatter::Rustfmt | Formatter::Gofmt | Formatter::Black => self.folder.clone(),
            _ => scratch.twin(&self.folder),
        });
        command.args(self.formatter.row().subcommands.split_whitespace().next());
        for flag in &self.flags {
            match flag.strip_prefix('+') {
                Some(toolchain) => command.env("RUSTUP_TOOLCHAIN", toolchain),
                None => command.arg(flag),
            };
        }
        command
    }

    pub(crate) fn command(&self, program: &Path, project: &Project, scratch: &Scratch) -> Command {
        let mut command = self.start(program, scratch);
        let from_folder = scratch.copy.strip_prefix(scratch.twin(&self.folder)).unwrap_or(&scratch.copy);
        let from_folder = Path::new(".").join(from_folder);
        // ruff and black apply `include` and `exclude` in full only to files that they find themselves.
        match self.formatter {
            Formatter::Rustfmt => {
                command.args(["--color=never", "--config=skip_children=true"]).arg(&scratch.copy)
            }
            Formatter::Gofmt => command.arg("-w").arg(&scratch.copy),
            Formatter::Ruff => command.arg("--no-cache").arg(scratch.twin(project.root().min(&self.home))),
            Formatter::Black => command
                .env("BLACK_CACHE_DIR", scratch.twin(Path::new(".black-cache")))
                .arg("--quiet")
                .arg(scratch.twin(&self.home)),
            Formatter::Prettier => command.args(["--write", "--ignore-unknown"]).arg(from_folder),
            Formatter::Biome => {
                command.args(["--write", "--colors=off", "--no-errors-on-unmatched"]).arg(from_folder)
            }
        };
        command
    }
}

/// Whether the project may have put its own `exclude` in place of black's.
fn has_black_exclude(flags: &[String], project: &Project, file: &Path) -> bool {
    flags.iter().any(|flag| matches_any(flag, "--exclude=* --config=*"))
        || settings::folders_above(project, file).any(|folder| {
            settings::read(&folder.join("pyproject.toml"))
                .is_ok_and(|it| it.pointer("/tool/black/exclude").is_some())
        })
}

/// The edition that `cargo fmt` would pass: the package's own, or its workspace's.
fn edition(file: &Path) -> Result<Option<String>> {
    let nearest = |pointer: &str| {
        let manifests = file.ancestors().skip(1).map(|folder| settings::read(&folder.join("Cargo.toml")));
        let mut values = manifests.map(|manifest| Ok(manifest?.pointer(pointer).cloned()));
        values.find_map(Result::<_>::transpose).transpose()
    };
    let edition = match nearest("/package")? {
        Some(package) if !package["edition"].is_object() => package.get("edition").cloned(),
        _ => nearest("/workspace/package/edition")?,
    };
    Ok(edition.and_then(|edition| edition.as_str().map(String::from)))
}
