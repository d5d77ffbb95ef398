//! A hook program, and what it says about itself.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use hookset::client::Client;
use hookset::manifest::Description;
use hookset::{Context, Project, Result, anyhow, bail, ensure, process, text};
use hookset_claude::invocation::name_of;
use hookset_claude::json::{self, Node, SourceFile};

use super::{Target, is_same_file};
use crate::error::Code;
use crate::model::{Layer, SettingsFile, Version};
use crate::{family, ui};

const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Program {
    pub name: String,
    /// Absolute, with symlinks kept, since a package manager moves their targets at an upgrade.
    pub path: PathBuf,
    /// Empty if it answers only `--manifest`.
    pub description: Description,
    project: PathBuf,
}

/// What `command` prints when it is given the further argument `question`.
fn ask(mut command: Command, question: &str) -> Result<String> {
    command.arg(question);
    answer_of(command)
}

/// What `command` prints, if it succeeds.
pub(crate) fn answer_of(command: Command) -> Result<String> {
    let finished = process::run(command, b"", PATIENCE)?;
    let complaint = text::one_line(&text::decode(&finished.stderr));
    match finished.status {
        None => bail!("no answer within {} seconds", PATIENCE.as_secs()),
        Some(status) if !status.success() && complaint.is_empty() => bail!("{status}"),
        Some(status) if !status.success() => bail!("{}", text::clip(&complaint, 300)),
        Some(_) => Ok(text::decode(&finished.stdout).into()),
    }
}

impl Program {
    /// The file of a path, or of a name on `PATH` or beside hookctl.
    pub(crate) fn locate(hook: &str) -> Option<PathBuf> {
        let beside = || which::which(std::env::current_exe().ok()?.with_file_name(hook)).ok();
        let found = which::which(hook).ok().or_else(|| beside().filter(|_| family::has(hook)))?;
        let found = std::path::absolute(found).ok()?;
        let has_dots = found.components().any(|part| part == std::path::Component::ParentDir);
        Some(if has_dots { Project::resolve(found.parent()?).join(found.file_name()?) } else { found })
    }

    pub(crate) fn find(hook: &str, project: &Project) -> Result<Self> {
        let hook = family::full_name(hook);
        let path = Self::locate(hook).ok_or_else(|| missing(hook))?;
        let name = name_of(path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?).into();
        let mut program =
            Self { name, path, description: Description::default(), project: project.root().into() };
        program.description = program.describe(&[]);
        Ok(program)
    }

    /// Those of hookset's programs that are on `PATH`; or, as in an unpacked archive, beside hookctl.
    pub(crate) fn installed(project: &Project) -> Vec<Self> {
        let on_path: Vec<_> = family::all().filter(|name| which::which(name).is_ok()).collect();
        let names = family::all().filter(|name| on_path.is_empty() || on_path.contains(name));
        names.filter_map(|name| Self::find(name, project).ok()).collect()
    }

    fn command(&self, flags: &[String]) -> Command {
        let mut command = Command::new(&self.path);
        command.args(flags).current_dir(&self.project).env("CLAUDE_PROJECT_DIR", &self.project);
        command
    }

    /// The settings that it asks for in `target` when it has those flags.
    pub(crate) fn manifest(&self, flags: &[String], target: &Target) -> Result<Node> {
        let flags = &[&target.flags(), flags].concat()[..];
        let asked = [std::slice::from_ref(&self.name), flags, &["--manifest".into()]].concat().join(" ");
        let mut command = self.command(flags);
        // What one project asks for must not end up in the settings for all.
        let nowhere = (target.scope == super::Scope::User).then(tempfile::tempdir).transpose()?;
        if let Some(nowhere) = &nowhere {
            command.current_dir(nowhere).env("CLAUDE_PROJECT_DIR", nowhere.path());
        }
        let text = ask(command, "--manifest").with_context(|| format!("`{asked}` failed"));
        // Any other program would be sent payloads that it misreads, and might pass them all.
        let knows_client = target.client == Client::Claude
            || self.description.clients.iter().any(|name| name == target.client.name())
            || text.as_ref().is_ok_and(|text| text.contains("--client"));
        ensure!(
            knows_client,
            "{} does not know {}; build it with the current SDK, or have it answer `{asked}`",
            self.name,
            target.client.title()
        );
        let (root, flaw) = match (text?, target.client) {
            (text, _) if !text.trim_start().starts_with('{') => (None, None),
            (text, Client::Claude) => {
                let file = SettingsFile::new(answer(text), Layer::Explicit, None, Version::default());
                (file.root, file.fatal.into_iter().chain(file.minor).next())
            }
            (text, _) => {
                let (root, flaws) = json::parse(&text);
                (root, flaws.into_iter().next().map(|flaw| flaw.within(&answer(text))))
            }
        };
        if let Some(finding) = flaw {
            bail!("`{asked}` printed bad settings: line {}: {}", finding.line(), finding.flaw.message);
        }
        root.filter(|root| root.get("hooks").is_some_and(Node::is_object)).with_context(|| {
            format!(r#"`{asked}` must print settings, such as {{"hooks": {{"Stop": [{{"hooks": […]}}]}}}}"#)
        })
    }

    /// What it cannot do in that client, in sentences.
    pub(crate) fn losses(&self, client: Client) -> Vec<String> {
        let flags = ["--client".into(), client.name().into()];
        let described = (client != Client::Claude).then(|| self.describe(&flags));
        family::losses(client, &described.unwrap_or_default())
    }

    fn describe(&self, flags: &[String]) -> Description {
        let described = ask(self.command(flags), "--describe").ok();
        described.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    /// How the settings of `target` name it, so that every client that reads them finds it.
    pub(crate) fn spelling(&self, target: &Target) -> String {
        let folder = Project::resolve(self.path.parent().unwrap_or(&self.path));
        // Spelt as projects spell it, a hook runs once. A guard that is not found blocks every call, so it
        // keeps its path until it meets a project's copy.
        let may_be_replaced = target.client == Client::Claude
            && family::has(&self.name)
            && !family::GUARDS.contains(&self.name.as_str());
        match folder.join(&self.name).strip_prefix(target.project.root()) {
            _ if target.scope == super::Scope::User && may_be_replaced && self.is_on_path() => {
                self.name.clone()
            }
            // A client that was not started from a shell may have another PATH.
            _ if target.is_personal() => self.path.to_string_lossy().into(),
            _ if family::has(&self.name) => self.name.clone(),
            // The other two name the project in no variable.
            Ok(inside) if !matches!(target.client, Client::Codex | Client::OpenCode) => {
                format!("${{CLAUDE_PROJECT_DIR}}/{}", hookset::text::portable(inside))
            }
            _ if self.is_on_path() => self.name.clone(),
            _ => self.path.to_string_lossy().into(),
        }
    }

    fn is_on_path(&self) -> bool {
        which::which(&self.name).is_ok_and(|found| is_same_file(&found, &self.path))
    }
}

fn answer(text: String) -> Arc<SourceFile> {
    SourceFile::new("its answer".into(), text)
}

fn missing(hook: &str) -> hookset::Error {
    let (path, is_path) = (Path::new(hook), hook.contains(std::path::is_separator));
    match text::closest(hook, family::all()).or_else(|| text::closest(&format!("hook-{hook}"), family::all()))
    {
        _ if path.is_file() && is_path => anyhow!("{0} is not executable; run chmod +x {0}", ui::path(path)),
        _ if is_path => Code::Usage.error(format!("there is no program {hook}")),
        _ if path.is_file() => Code::Usage.error(format!("`{hook}` is not on PATH; did you mean ./{hook}?")),
        Some(meant) if meant != hook => {
            Code::Usage.error(format!("`{hook}` is not on PATH; did you mean {meant}?"))
        }
        _ => Code::Usage.error(format!("`{hook}` is not on PATH; install it, or give its path")),
    }
}
