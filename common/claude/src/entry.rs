//! One hook in a settings file.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use hookset::client::{EventFacts, SettingsLayer};
use serde_json::{Value, json};

use super::invocation::{name_of, script_of};
use super::shell::Part;
use super::{Matcher, Plugin, Version};
use crate::json::Node;
use crate::json::SourceFile;

/// Where an entry comes from, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Plugin,
    User,
    Project,
    Local,
    /// `--settings FILE`
    Explicit,
    Managed,
}

#[derive(Clone)]
pub struct SettingsEntry {
    pub source: Arc<SourceFile>,
    pub layer: Layer,
    pub plugin: Option<Arc<Plugin>>,
    pub event: &'static EventFacts,
    /// Its group's, compiled on first use, so that a program which never asks links no regex engine.
    pub(crate) matcher: Arc<OnceLock<Matcher>>,
    pub(crate) version: Version,
    pub matcher_node: Option<Node>,
    pub node: Node,
    /// What is wrong with the entry itself, or with its group.
    pub fault: Option<String>,
    /// Why it never runs, whatever the call.
    pub off: Option<String>,
}

impl From<SettingsLayer> for Layer {
    fn from(layer: SettingsLayer) -> Self {
        match layer {
            SettingsLayer::User => Self::User,
            SettingsLayer::Project => Self::Project,
            SettingsLayer::Local => Self::Local,
            SettingsLayer::Managed => Self::Managed,
        }
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl SettingsEntry {
    pub fn kind(&self) -> &str {
        self.node.text("type").unwrap_or("command")
    }

    pub fn is_command(&self) -> bool {
        self.kind() == "command"
    }

    /// The command, or the prompt, URL or tool of another type of entry.
    pub fn command(&self) -> &str {
        ["command", "prompt", "url", "tool"].iter().find_map(|key| self.node.text(key)).unwrap_or_default()
    }

    /// Whether any word of its command names `program`.
    pub fn mentions(&self, program: &str) -> bool {
        let words = script_of(&self.node).commands.into_iter().flat_map(|command| command.words);
        let names = |text: &str| text.split_whitespace().any(|word| name_of(word) == program);
        words.flat_map(|word| word.parts).any(|part| matches!(part, Part::Text(text) if names(&text)))
    }

    pub fn matcher(&self) -> &Matcher {
        self.matcher.get_or_init(|| Matcher::new(self.matcher_text(), self.event, self.version))
    }

    pub fn matcher_text(&self) -> Option<&str> {
        self.matcher_node.as_ref()?.as_str()
    }

    pub fn condition(&self) -> Option<&str> {
        self.node.text("if").filter(|rule| !rule.is_empty())
    }

    pub fn timeout(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.node.number("timeout")?).ok()
    }

    pub fn is_async(&self) -> bool {
        self.is_command() && ["async", "asyncRewake"].iter().any(|key| self.node.flag(key) == Some(true))
    }

    /// The key, if it has one, that changes when the command runs or what its end means.
    pub fn special_key(&self) -> Option<&'static str> {
        let is_set = |key: &&str| self.node.get(key).is_some() && self.node.flag(key) != Some(false);
        ["if", "async", "asyncRewake", "onFailure"].into_iter().find(is_set)
    }

    pub fn blocks_on_failure(&self) -> bool {
        self.node.text("onFailure") == Some("block") && self.event.blocks_on_failure()
    }

    /// Of the entries that fit a call and have the same identity, the client runs only the last.
    pub fn identity(&self) -> String {
        let plugin = self.plugin.as_ref().map(|plugin| &plugin.name);
        let shell = self.node.text("shell").filter(|shell| *shell != "bash");
        let server =
            self.node.text("server").map(|server| (server, self.node.get("input").map(Node::to_value)));
        let args = self.node.strings("args");
        json!([self.event.name, self.kind(), self.command(), args, self.condition(), shell, server, plugin])
            .to_string()
    }

    /// What it runs, as one would type it.
    pub fn label(&self) -> String {
        match self.node.strings("args") {
            _ if !self.is_command() => {
                format!("{}: {}", self.kind(), hookset::text::clip(self.command(), 80))
            }
            None => self.command().into(),
            Some(args) => [self.command().into()]
                .into_iter()
                .chain(args.into_iter().map(hookset::process::quote))
                .collect::<Vec<_>>()
                .join(" "),
        }
    }

    pub fn line(&self) -> usize {
        self.source.line(self.node.span.start)
    }

    pub fn place(&self) -> String {
        self.source.place(self.node.span.start)
    }

    /// The flag with which `add` and `remove` reach its file.
    pub fn scope_flag(&self) -> String {
        match self.layer {
            Layer::User | Layer::Project | Layer::Local => format!("--scope {}", self.layer),
            _ => format!("--settings {}", hookset::process::quote(&self.source.path.to_string_lossy())),
        }
    }

    /// As JSON reports show it.
    pub fn to_json(&self) -> Value {
        let offset = self.node.span.start;
        json!({
            "event": self.event.name,
            "matcher": self.matcher_text(),
            "type": self.kind(),
            "command": self.command(),
            "args": self.node.strings("args"),
            "if": self.condition(),
            "async": self.is_async(),
            "timeoutMs": self.timeout().map(|timeout| timeout.as_millis() as u64),
            "dedupeKey": self.identity(),
            "provenance": {
                "file": self.source.path.to_string_lossy(),
                "layer": self.layer.to_string(),
                "line": self.line(),
                "col": self.source.column(offset),
                "offset": offset,
            },
        })
    }
}
