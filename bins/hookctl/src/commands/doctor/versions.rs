//! Asking a client its version, and what it lacks.

use std::process::Command;
use std::time::Duration;

use hookset::client::Client;
use hookset::manifest::Description;
use hookset::{Context, Project, Result, process, text};

use super::outside;
use super::sheet::Sheet;
use crate::family;
use crate::model::Version;

/// Copilot CLI unpacks itself at its first start.
const PATIENCE: Duration = Duration::from_secs(30);

/// These keep the clients from looking for updates.
const OFFLINE: [(&str, &str); 7] = [
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ("DISABLE_AUTOUPDATER", "1"),
    ("COPILOT_OFFLINE", "true"),
    ("GEMINI_CLI_NO_RELAUNCH", "true"),
    ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
    ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
    ("npm_config_offline", "true"),
];

/// The oldest version of each client that the hooks are tested in.
const TESTED: [(Client, &str); 4] = [
    (Client::Codex, "0.177.4"),
    (Client::Gemini, "0.72.0"),
    (Client::Copilot, "1.0.102"),
    (Client::OpenCode, "1.19.5"),
];

/// What a client lacks up to a version, and what is lost by that.
const GAPS: [(Client, &str, &str); 3] = [
    (Client::Claude, "2.1.327", "runs the shell commands inside slash commands and skills unguarded"),
    (Client::Claude, "2.1.293", "runs a call unchecked if a guard is missing, crashes or times out"),
    (Client::Claude, "2.1.126", "starts hooks without their flags, and none with a space in its path"),
];

/// The version of the client on `PATH`. It is started in an empty folder, where it finds no project's settings.
pub(crate) fn ask(client: Client, project: &Project) -> Result<Version> {
    let name = if client == Client::Cursor { "cursor-agent" } else { client.name() };
    let (path, nowhere) = (outside::own_search_path(project), tempfile::tempdir()?);
    let program = which::which_in(name, Some(&path), &nowhere).ok();
    let program = program.filter(|file| !outside::is_supplied(project, file));
    let mut command = Command::new(program.with_context(|| match which::which(name) {
        Ok(_) => format!("the project supplies `{name}`"),
        Err(_) => format!("`{name}` is not on PATH"),
    })?);
    command.arg("--version").current_dir(&nowhere).env("PATH", path).envs(OFFLINE);
    let printed = process::run(command, b"", PATIENCE)?.stdout;
    let printed = text::decode(&printed);
    let numbers = printed.split(|c: char| !c.is_ascii_digit() && c != '.');
    let version = numbers.filter_map(|number| number.trim_matches('.').parse().ok()).next();
    version.with_context(|| format!("`{name} --version` printed none"))
}

pub(super) fn check(sheet: &mut Sheet, client: Client, version: Result<Version>) {
    let title = client.title();
    let version = match version {
        Ok(version) => version,
        Err(error) => return sheet.untried("version", &format!("not known: {error:#}")),
    };
    let lacks = |(of, last, _): &&(Client, &str, &str)| {
        *of == client && last.parse().is_ok_and(|last| version <= last)
    };
    let gaps: Vec<_> = GAPS.iter().filter(lacks).collect();
    for (.., loss) in &gaps {
        let fix = format!("run `{client} update`, to get a version after {}", gaps[0].1);
        sheet.problem(&format!("{title} {version} {loss}"), &fix);
    }
    match TESTED.iter().find(|(of, tested)| *of == client && tested.parse().is_ok_and(|it| version < it)) {
        Some((_, tested)) => {
            let remark = format!(
                "{title} {version} may ignore hooks or their replies; update it to {tested} or later"
            );
            sheet.untried("version", &remark);
        }
        None if gaps.is_empty() => sheet.fine("version", &format!("{title} {version}")),
        None => {}
    }
}

/// What a program cannot do in any version of the client, in sentences.
pub(super) fn losses(client: Client, program: &Description) -> Vec<String> {
    let mut losses = family::losses(client, program);
    if program.name == family::REDACT && matches!(client, Client::Codex | Client::Copilot | Client::Cursor) {
        losses.push(format!("{} lets no hook hide a secret in the error of an MCP tool", client.title()));
    }
    losses
}
