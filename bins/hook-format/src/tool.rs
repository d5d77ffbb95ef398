//! Running a formatter on some contents, as if the file held them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use hookset::process::{self, Finished};
use hookset::{Context, Project, Result, text};

use crate::detect::Setup;
use crate::detected::Detected;
use crate::formatters::Formatter;
use crate::scratch::Scratch;
use crate::template;

pub(crate) enum Tool<'a> {
    Detected(Setup),
    /// A command line that formats in place.
    Custom(&'a str),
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
