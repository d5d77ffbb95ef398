//! The hooks of hookset.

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

pub(crate) fn all() -> impl Iterator<Item = &'static str> {
    DEFAULT.into_iter().chain(OPTIONAL)
}

pub(crate) fn has(name: &str) -> bool {
    all().any(|known| known == name)
}

/// `hook-log` for `log`. Any other name stays.
pub(crate) fn full_name(name: &str) -> &str {
    all().find(|known| known.strip_prefix("hook-") == Some(name)).unwrap_or(name)
}
