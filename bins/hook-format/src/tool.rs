//! Running a formatter on some contents, as if the file held them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use hookset::effects::matches_any;
use hookset::process::{self, Finished};
use hookset::{Context, Project, Result, text};

use crate::detect::Setup;
use crate::formatters::Formatter;
use crate::scratch::{Scratch, joined};
use crate::settings::{self, folder_of, name_of};
use crate::usage::{self, Found};
use crate::{excluded, template};

pub(crate) enum Tool<'a> {
    Detected(Setup),
    /// A command line that formats in place.
    Custom(&'a str),
}

/// A formatter with all that the project says on how to run it for one file.
pub(crate) struct Detected {
    formatter: Formatter,
    /// The folder of its settings.
    home: PathBuf,
    /// Where the paths in `flags` start.
    folder: PathBuf,
    flags: Vec<String>,
}

/// A formatter that is ready to run.
pub(crate) struct Runner<'a> {
    tool: &'a Tool<'a>,
    project: &'a Project,
    file: &'a Path,
    scratch: Scratch,
    detected: Option<(Detected, PathBuf)>,
    deadline: Instant,
}

/// How a job ends.
pub(crate) enum Done {
    Nothing,
    Formatted {
        before: String,
        after: String,
    },
    /// With what the formatter said.
    Refused(String),
    NotInstalled,
    NotTrusted,
    OutOfTime,
}

/// Either a value, or how the job ends without one.
pub(crate) type OrDone<T> = std::result::Result<T, Done>;

impl Tool<'_> {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Detected(setup) => setup.formatter.name(),
            Self::Custom(line) => line.split_whitespace().find(|word| !word.contains('=')).unwrap_or(line),
        }
    }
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
    fn named_files(&self) -> Vec<PathBuf> {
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
    fn start(&self, program: &Path, scratch: &Scratch) -> Command {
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

    fn command(&self, program: &Path, project: &Project, scratch: &Scratch) -> Command {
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

impl<'a> Runner<'a> {
    pub(crate) fn new(
        tool: &'a Tool,
        project: &'a Project,
        file: &'a Path,
        deadline: Instant,
    ) -> Result<OrDone<Self>> {
        let (scratch, detected) = match tool {
            Tool::Custom(_) => (Scratch::beside(file), None),
            Tool::Detected(setup) => {
                let detected = match Detected::new(setup, project, file) {
                    Ok(Some(detected)) => detected,
                    Ok(None) => return Ok(Err(Done::Nothing)),
                    Err(broken_settings) => return Ok(Err(Done::Refused(format!("{broken_settings:#}")))),
                };
                let Some(program) = setup.formatter.locate(project, file) else {
                    return Ok(Err(Done::NotInstalled));
                };
                (
                    Scratch::mirror(project, file, setup.formatter, &detected.named_files()),
                    Some((detected, program)),
                )
            }
        };
        let scratch = scratch.with_context(|| format!("cannot make a copy of {}", file.display()))?;
        Ok(Ok(Self { tool, project, file, scratch, detected, deadline }))
    }

    /// What the formatter would make of the file if it held `contents`.
    pub(crate) fn format(&self, contents: &[u8]) -> Result<OrDone<Vec<u8>>> {
        let copy = &self.scratch.copy;
        fs::write(copy, contents)
            .with_context(|| format!("cannot make a copy of {}", self.file.display()))?;
        let command = match (self.tool, &self.detected) {
            (_, Some((detected, program))) => detected.command(program, self.project, &self.scratch),
            (Tool::Custom(line), _) => custom_command(line, self.project, copy),
            (Tool::Detected(_), None) => return Ok(Err(Done::NotInstalled)),
        };
        Ok(match self.run(command)? {
            None => Err(Done::OutOfTime),
            Some(finished) if finished.succeeded() => text::read_bytes(copy)?.ok_or(Done::Nothing),
            Some(finished) if self.is_missing(&finished)? => Err(Done::NotInstalled),
            Some(finished) => {
                let said = if finished.stderr.is_empty() { &finished.stdout } else { &finished.stderr };
                let said = self.scratch.as_in_project(said);
                // A stable rustfmt first warns of each nightly setting.
                Err(Done::Refused(
                    said.split_inclusive('\n').skip_while(|line| line.starts_with("Warning: ")).collect(),
                ))
            }
        })
    }

    /// Whether the formatter can read this template. Only prettier has plugins for them, and it says which parser it picks.
    pub(crate) fn understands(&self, text: &str) -> Result<bool> {
        let Some((detected, program)) =
            self.detected.as_ref().filter(|(it, _)| it.formatter == Formatter::Prettier)
        else {
            return Ok(false);
        };
        if let Some(parser) = detected.flags.iter().find_map(|flag| flag.strip_prefix("--parser=")) {
            return Ok(template::is_understood_by(parser, text));
        }
        let mut command = detected.start(program, &self.scratch);
        command.arg("--file-info").arg(&self.scratch.copy);
        let said = self
            .run(command)?
            .map(|finished| text::decode(&finished.stdout).into_owned())
            .unwrap_or_default();
        let value =
            said.rsplit_once("\"inferredParser\":").and_then(|(_, rest)| rest.trim_start().strip_prefix('"'));
        Ok(value
            .and_then(|rest| rest.split_once('"'))
            .is_some_and(|(parser, _)| template::is_understood_by(parser, text)))
    }

    /// `None` if the time ran out.
    fn run(&self, command: Command) -> Result<Option<Finished>> {
        let Some(time) = self.deadline.checked_duration_since(Instant::now()) else { return Ok(None) };
        let finished =
            process::run(command, b"", time).with_context(|| format!("cannot start {}", self.tool.name()))?;
        Ok(finished.status.is_some().then_some(finished))
    }

    fn is_missing(&self, failed: &Finished) -> Result<bool> {
        // What a shell answers for a missing program.
        if matches!(failed.code(), Some(126 | 127 | 9009)) {
            return Ok(true);
        }
        // rustup has a `rustfmt` on `PATH` whether or not the toolchain has one.
        let Some((detected, program)) =
            self.detected.as_ref().filter(|(it, _)| it.formatter == Formatter::Rustfmt)
        else {
            return Ok(false);
        };
        let mut command = detected.start(program, &self.scratch);
        command.arg("--version");
        Ok(self.run(command)?.is_some_and(|finished| !finished.succeeded()))
    }
}

/// The path reaches the shell in a variable, so that no name is read as code.
fn custom_command(line: &str, project: &Project, file: &Path) -> Command {
    let variable = if cfg!(windows) { r#""%HOOKSET_FILE%""# } else { r#""$HOOKSET_FILE""# };
    let line = if line.contains("{file}") { line.into() } else { format!("{line} {{file}}") };
    let line = [r#""{file}""#, "'{file}'", "{file}"]
        .iter()
        .fold(line, |line, spelling| line.replace(spelling, variable));
    let mut command = process::shell(&line);
    command.current_dir(project.root()).env("HOOKSET_FILE", file);
    command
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
