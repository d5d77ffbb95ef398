//! Claude Code.

pub(super) mod facts;
pub(super) mod files;
pub(super) mod markers;
mod tools;
pub mod transcript;

use super::Client;
use crate::{ToolClass, ToolClasses};

pub(super) struct ClaudeCode;

impl Client for ClaudeCode {
    fn class_of(&self, tool: &str) -> Option<ToolClass> {
        tools::class_of(tool)
    }

    fn matcher(&self, event: &str, classes: ToolClasses) -> String {
        tools::matcher(event, classes)
    }
}
