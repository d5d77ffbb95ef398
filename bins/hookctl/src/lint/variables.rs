//! Variables that a hook expects from the client, and does not get.

use hookset::client::PROJECT_VARIABLE;
use hookset::text::{among, closest};
use hookset_claude::json::{Fix, Flaw};

use super::code::Code;
use super::commands::Site;
use crate::ui;

/// What stands before a variable's name where it is read, in shells, Python, JavaScript and Ruby.
const READS: [&str; 8] = ["$", "${", "$env:", "env.", "env[", "ENV[", "environ[", "environ.get("];

/// The client sets these, or users do for it. So it is with all that begin as [`OWN_FAMILIES`] do.
const OWN: &str = "CLAUDE_PROJECT_DIR CLAUDE_PID CLAUDE_EFFORT CLAUDE_CONFIG_DIR CLAUDE_CODE_SESSION_ID";
const OWN_FAMILIES: [&str; 3] = ["CLAUDE_CODE_", "CLAUDE_PLUGIN_", "CLAUDE_BASH_"];

const ENV_FILE: &str = "CLAUDE_ENV_FILE";
const EVENTS_WITH_ENV_FILE: &str = "SessionStart Setup CwdChanged FileChanged";

/// The payload's fields, each with the names under which people look for it in the environment.
const FIELDS: [(&str, &str); 10] = [
    (
        "tool_input.file_path",
        "FILE FILES FILEPATH FILE_PATH FILE_PATHS TOOL_FILE_PATH TOOL_INPUT_PATH EDITED_FILE CHANGED_FILE \
         CHANGED_FILES MODIFIED_FILE MODIFIED_FILES",
    ),
    ("tool_input.command", "COMMAND TOOL_COMMAND"),
    ("tool_input", "TOOL_INPUT TOOL_ARGS TOOL_PARAMS ARGUMENTS"),
    ("tool_name", "TOOL TOOL_NAME"),
    ("tool_response", "TOOL_OUTPUT TOOL_RESPONSE TOOL_RESULT"),
    ("prompt", "PROMPT USER_PROMPT"),
    ("message", "NOTIFICATION MESSAGE NOTIFICATION_MESSAGE"),
    ("session_id", "SESSION_ID"),
    ("transcript_path", "TRANSCRIPT_PATH"),
    ("hook_event_name", "EVENT EVENT_NAME EVENT_TYPE"),
];

/// One place where a name stands in some code.
struct Mention<'a> {
    name: &'a str,
    line: usize,
    is_read: bool,
    /// It is read with another value to fall back on, as in `${NAME:-other}`.
    is_optional: bool,
}

pub(super) fn check(site: &Site, code: &[Code]) -> Vec<Flaw> {
    let mentions: Vec<_> = code.iter().flat_map(|code| mentions(code).map(move |it| (code, it))).collect();
    // A name that stands anywhere else may get its value there: after `read`, `for` or `--arg`, or before `=`.
    let mut settled: std::collections::HashSet<_> =
        mentions.iter().filter(|(_, it)| !it.is_read).map(|(_, it)| it.name).collect();
    let loads_more =
        site.script.commands.iter().any(|command| among(&command.words[0].text(), ". source eval"));
    let mut flaws = Vec::new();
    for (code, mention) in mentions.iter().filter(|(_, it)| it.is_read && !it.is_optional) {
        let name = mention.name;
        let may_be_own = !name.starts_with("CLAUDE_") && (loads_more || code.file.is_some());
        if may_be_own || site.variable(name).is_some() || !settled.insert(name) {
            continue;
        }
        let Some((when, advice)) = remedy(site, name, code.file.is_some()) else { continue };
        let place = code.file.as_ref().map(|file| format!(" in {}:{}", ui::path(file), mention.line));
        let message = format!("the client {when}, so ${name} is empty{}", place.unwrap_or_default());
        flaws.push(Flaw::at(site.node(), "unset-var", message, Fix::Advice(advice)));
    }
    flaws
}

/// What the client does not do, and what to do instead. `None` if `name` may well be the user's own.
fn remedy(site: &Site, name: &str, is_in_script: bool) -> Option<(String, String)> {
    let never = || "never sets this variable".to_owned();
    if name == ENV_FILE {
        // A script can serve several events.
        return (!is_in_script && !among(site.entry.event.name, EVENTS_WITH_ENV_FILE)).then(|| {
            (
                format!("does not set this variable on {}", site.entry.event.name),
                "move the hook to SessionStart".into(),
            )
        });
    }
    if among(name, OWN) {
        return None;
    }
    if let Some(field) = field_of(name) {
        return Some((never(), format!("read the payload on stdin, as in \"$(jq -r .{field})\"")));
    }
    let is_unknown =
        name.starts_with("CLAUDE_") && !OWN_FAMILIES.iter().any(|family| name.starts_with(family));
    let means_project = ["PROJECT", "WORK"].iter().any(|word| name.contains(word))
        || closest(name, [PROJECT_VARIABLE]).is_some();
    match () {
        () if !is_unknown || is_in_script => None,
        () if means_project => Some((never(), format!("write ${PROJECT_VARIABLE}"))),
        () => Some((never(), "read the payload on stdin, or set the variable in the settings' `env`".into())),
    }
}

fn field_of(name: &str) -> Option<String> {
    let name = name.to_uppercase();
    let bare = ["CLAUDE_", "CODE_", "HOOK_"]
        .iter()
        .fold(name.as_str(), |name, start| name.trim_start_matches(start));
    let listed = FIELDS.iter().find(|(_, names)| among(bare, names)).map(|(field, _)| (*field).to_owned());
    listed.or_else(|| Some(format!("tool_input.{}", bare.strip_prefix("TOOL_INPUT_")?.to_lowercase())))
}

fn mentions(code: &Code) -> impl Iterator<Item = Mention<'_>> {
    code.lines().flat_map(|(line, text)| {
        let names =
            text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|name| !name.is_empty());
        names.map(move |name| {
            let (before, rest) = text.split_at(name.as_ptr().addr() - text.as_ptr().addr());
            let call = before.trim_end_matches(['"', '\'', '\\']);
            let is_read = call.ends_with("getenv(")
                || READS
                    .iter()
                    .any(|read| if read.ends_with(['[', '(']) { call } else { before }.ends_with(read));
            let fallback = rest[name.len()..].trim_start_matches(':').strip_prefix(['-', '=', '+']);
            let is_optional = before.ends_with("${") && fallback.is_some_and(|other| !other.starts_with('}'));
            Mention { name, line, is_read, is_optional }
        })
    })
}
