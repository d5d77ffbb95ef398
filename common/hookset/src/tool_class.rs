//! Tools by what they are for, whatever a client calls them.

use std::ops::BitOr;

/// What a tool is for. Join several with `|`.
///
/// ```
/// use hookset::ToolClass::{Edits, Shell};
/// use hookset::{Hook, Reply, events::PreToolUse};
///
/// let hook = Hook::new("read-only")
///     .on(|call: PreToolUse| {
///         Ok(if call.tool_class() == Some(Edits) { Reply::block("No edits.") } else { Reply::pass() })
///     })
///     .tools(Shell | Edits);
/// assert_eq!(hook.respond(r#"{"tool_name": "NotebookEdit"}"#).code, 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolClass {
    /// Runs a command line.
    Shell,
    /// Shows a file.
    Reads,
    /// Writes or changes a file.
    Edits,
    /// Searches the contents of files.
    Searches,
    /// Fetches an address, which may be a file's.
    Fetches,
    /// Starts a subagent.
    Agents,
    /// Sends another agent a message.
    Messages,
    /// Belongs to an MCP server, and so may do anything.
    Mcp,
    /// Leaves a git worktree, and may remove it.
    Worktrees,
}

impl ToolClass {
    pub(crate) const ALL: [Self; 9] = {
        use ToolClass::{Agents, Edits, Fetches, Mcp, Messages, Reads, Searches, Shell, Worktrees};
        [Shell, Reads, Edits, Searches, Fetches, Agents, Messages, Worktrees, Mcp]
    };
}

/// Some [classes of tools](ToolClass).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToolClasses(u16);

impl ToolClasses {
    /// Whether `class` is one of them.
    pub fn contains(self, class: ToolClass) -> bool {
        self.0 & Self::from(class).0 != 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = ToolClass> {
        ToolClass::ALL.into_iter().filter(move |class| self.contains(*class))
    }
}

impl From<ToolClass> for ToolClasses {
    fn from(class: ToolClass) -> Self {
        Self(1 << class as u16)
    }
}

impl<T: Into<ToolClasses>> BitOr<T> for ToolClass {
    type Output = ToolClasses;

    fn bitor(self, more: T) -> ToolClasses {
        ToolClasses::from(self) | more
    }
}

impl<T: Into<Self>> BitOr<T> for ToolClasses {
    type Output = Self;

    fn bitor(self, more: T) -> Self {
        Self(self.0 | more.into().0)
    }
}
