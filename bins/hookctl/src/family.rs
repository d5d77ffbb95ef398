//! The hooks of hookset.

use hookset::client::Client;
use hookset::manifest::Description;

/// Those that `init` chooses if they are installed.
pub(crate) const DEFAULT: [&str; 9] = [
    "hook-secrets",
    "hook-destructive",
    "hook-undo",
    REDACT,
    "hook-deps",
    "hook-log",
    "hook-context",
    "hook-tests",
    "hook-notify",
];

/// Those that are added on request.
const OPTIONAL: [&str; 3] = ["hook-say", "hook-format", "hook-rules"];

/// Those that protect.
pub(crate) const GUARDS: [&str; 3] = ["hook-secrets", "hook-destructive", REDACT];

/// Those that fail closed.
pub(crate) const PROTECTING: [&str; 4] = ["hook-secrets", "hook-destructive", REDACT, "hook-rules"];

/// Those whose answer the client must wait for.
pub(crate) const DECIDING: [&str; 7] =
    ["hook-secrets", "hook-destructive", "hook-undo", REDACT, "hook-deps", "hook-tests", "hook-rules"];

/// Those that run what a project supplies.
pub(crate) const NEEDING_TRUST: [&str; 3] = ["hook-tests", "hook-format", "hook-rules"];

pub(crate) const REDACT: &str = "hook-redact";

/// Names the program through which Claude Code runs every shell command, which can be hook-redact.
pub(crate) const PREFIX_VARIABLE: &str = "CLAUDE_CODE_SHELL_PREFIX";

pub(crate) fn all() -> impl Iterator<Item = &'static str> {
    DEFAULT.into_iter().chain(OPTIONAL)
}

/// Whether `text` has the name of one of them. That can be told even of a file that cannot be parsed.
pub(crate) fn is_named_in(text: &str) -> bool {
    all().any(|name| text.contains(name))
}

pub(crate) fn has(name: &str) -> bool {
    all().any(|known| known == name)
}

/// `hook-log` for `log`. Any other name stays.
pub(crate) fn full_name(name: &str) -> &str {
    all().find(|known| known.strip_prefix("hook-") == Some(name)).unwrap_or(name)
}

/// What a program cannot do in a client, in sentences. The name of an event means something only to whoever chose the
/// event, and hookset's programs do without most of theirs.
pub(crate) fn losses(client: Client, program: &Description) -> Vec<String> {
    let (title, missing) = (client.title(), &program.missing_events);
    let of_events = if has(&program.name) && program.name != "hook-rules" {
        missing
            .iter()
            .any(|it| it == "Notification")
            .then(|| format!("{title} cannot notify you when it waits"))
    } else {
        (!missing.is_empty()).then(|| format!("{title} has no event for {}", missing.join(", ")))
    };
    program.losses.iter().cloned().chain(of_events).collect()
}
