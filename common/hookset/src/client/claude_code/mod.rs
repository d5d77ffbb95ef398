//! Claude Code.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

mod entries;
pub(super) mod facts;
pub(super) mod files;
pub(super) mod markers;
mod reply;
mod tools;
pub mod transcript;
mod withheld;

use super::{Client, EventFacts, SettingsLayer};
use crate::effects::Action;
use crate::manifest::Entry;
use crate::payload::Payload;
use crate::reply::Parts;
use crate::{Ability, Output, Project, ToolClass, ToolClasses};

pub(super) struct ClaudeCode;

impl Client for ClaudeCode {
    fn payload(&self, sent: String) -> Result<Payload> {
        Payload::parse(sent)
    }

    fn class_of(&self, tool: &str) -> Option<ToolClass> {
        tools::class_of(tool)
    }

    fn action<'a>(&self, tool: &'a str, input: &'a Value) -> Option<Action<'a>> {
        tools::action(tool, input)
    }

    fn can(&self, event: &str, ability: Ability) -> bool {
        // Of an event that is newer than this crate, the hook's author knows more.
        EventFacts::named(event).is_none_or(|facts| facts.can(ability))
    }

    fn render(&self, event: &str, reply: Parts) -> Output {
        reply::render(event, reply)
    }

    fn announce_late_reply(&self, timeout: Duration) -> String {
        format!("{{\"async\":true,\"asyncTimeout\":{}}}\n", timeout.as_millis())
    }

    fn has_terminal(&self) -> bool {
        env::var_os("CLAUDE_CODE_ENTRYPOINT").is_none_or(|entry| entry == "cli")
    }

    fn matcher(&self, event: &str, classes: ToolClasses) -> String {
        tools::matcher(event, classes)
    }

    fn settings(&self, command: &str, entries: &[Entry]) -> Result<String> {
        entries::settings(command, entries)
    }

    fn settings_files(&self, launch: &Project) -> Vec<(SettingsLayer, PathBuf)> {
        files::settings_files(launch)
    }

    fn config_folder(&self) -> Option<PathBuf> {
        files::config_folder()
    }

    fn launch_folder(&self) -> Option<PathBuf> {
        files::folder_in(files::PROJECT_VARIABLE)
    }
}
