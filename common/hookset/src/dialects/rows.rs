//! The rows of a client's tables.

use crate::Ability;

/// One of our events in a client.
pub(crate) struct EventRow {
    pub ours: &'static str,
    /// The client's events that can stand for it, with spaces between them.
    pub theirs: &'static str,
    /// What a reply can do there.
    pub can: &'static [Ability],
}

pub(super) const fn event(ours: &'static str, theirs: &'static str, can: &'static [Ability]) -> EventRow {
    EventRow { ours, theirs, can }
}

/// One of a client's tools.
pub(crate) struct ToolRow {
    /// Its names there, with spaces between them.
    pub theirs: &'static str,
    /// Its name here, and then any others by which a matcher selects it.
    pub ours: &'static str,
    /// The keys of its input that we call otherwise, each as `theirs=ours`.
    pub keys: &'static str,
}

pub(super) const fn tool(theirs: &'static str, ours: &'static str, keys: &'static str) -> ToolRow {
    ToolRow { theirs, ours, keys }
}
