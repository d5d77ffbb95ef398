use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::dialects::{Client, inputs};
use crate::payload::Payload;
use crate::{Project, Scope, State, ToolClass};

/// One call of a hook: the fields that every event has, and the way to the project and the state.
///
/// Every event dereferences to its `Call`, so a handler writes `call.cwd` or `call.project()`.
#[derive(Clone, Debug)]
pub struct Call(Arc<Common>);

/// The fields that every event has. One that the payload lacks is empty.
#[derive(Debug)]
pub struct Common {
    /// The client that sent the call.
    pub client: Client,
    /// The event's name. In a payload without one, it is the hook's main event.
    pub hook_event_name: String,
    /// The session. Subagents share it, compaction keeps it, and `/clear` changes it.
    pub session_id: String,
    /// The conversation's JSON Lines file.
    pub transcript_path: PathBuf,
    /// The agent's folder, made absolute. It follows the agent's `cd`.
    pub cwd: PathBuf,
    /// The prompt that is being answered.
    pub prompt_id: Option<String>,
    /// `default`, `acceptEdits`, `plan`, `auto`, `dontAsk` or `bypassPermissions`.
    pub permission_mode: Option<String>,
    /// The subagent, if the event is a subagent's.
    pub agent_id: Option<String>,
    /// The kind of agent, such as `general-purpose`.
    pub agent_type: Option<String>,
    /// The model in use.
    pub model: Option<String>,
    /// How hard the model is asked to think.
    pub effort: Option<Effort>,
    /// How much the model can hold.
    pub context_window: Option<ContextWindow>,
    payload: Payload,
    project: OnceLock<Project>,
}

/// How hard the model is asked to think.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Effort {
    /// `low`, `medium`, `high`, `xhigh` or `max`.
    pub level: String,
}

/// How much the model can hold.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ContextWindow {
    /// In tokens.
    pub context_window_size: u64,
}

impl Deref for Call {
    type Target = Common;

    fn deref(&self) -> &Common {
        &self.0
    }
}

impl Call {
    /// Reads a payload. One without `hook_event_name` counts as `default_event`.
    pub fn parse(json: String, default_event: &str) -> Result<Self> {
        let mut payload = Payload::parse(json)?;
        let client = Client::of(&payload);
        client.translate(&mut payload)?;
        Self::new(client, payload, default_event)
    }

    /// The same call with another value in one field.
    pub(crate) fn with(&self, name: &str, value: serde_json::Value) -> Result<Self> {
        let mut payload = self.payload.clone();
        payload.set(name, value);
        Self::new(self.client, payload, &self.hook_event_name)
    }

    pub(crate) fn new(client: Client, payload: Payload, default_event: &str) -> Result<Self> {
        let cwd = payload.get::<PathBuf>("cwd")?.filter(|cwd| cwd != Path::new(""));
        Ok(Self(Arc::new(Common {
            client,
            hook_event_name: payload.get("hook_event_name")?.unwrap_or_else(|| default_event.into()),
            session_id: payload.get("session_id")?.unwrap_or_default(),
            transcript_path: payload.get("transcript_path")?.unwrap_or_default(),
            cwd: std::path::absolute(cwd.unwrap_or_else(|| ".".into())).context("the working folder")?,
            prompt_id: payload.get("prompt_id")?,
            permission_mode: payload.get("permission_mode")?,
            agent_id: payload.get("agent_id")?,
            agent_type: payload.get("agent_type")?,
            model: payload.get("model")?,
            effort: payload.get("effort")?,
            context_window: payload.get("context_window")?,
            payload,
            project: OnceLock::new(),
        })))
    }

    /// The whole payload as JSON text, with Claude Code's names whichever client has sent it.
    pub fn payload(&self) -> &str {
        self.payload.text()
    }

    /// The payload as the client has sent it, for another process of the same hook.
    pub fn sent_payload(&self) -> &str {
        self.payload.sent()
    }

    pub(crate) fn fields(&self) -> &Payload {
        &self.payload
    }

    /// Any top-level field of the payload, also one that the event's type lacks. `null` counts as missing.
    pub fn field<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.payload.get(name)
    }

    /// A top-level field as JSON text, unparsed.
    pub fn raw_field(&self, name: &str) -> Option<&str> {
        self.payload.raw(name)
    }

    /// The class of the tool that the event is about, if there is a tool and it has one.
    pub fn tool_class(&self) -> Option<ToolClass> {
        ToolClass::of(&self.field::<String>("tool_name").ok()??)
    }

    /// Whether the tool that the client has sent is the one that Claude Code calls `name`.
    pub(crate) fn is_tool(&self, sent: &str, name: &str) -> bool {
        sent == name || self.client != Client::Claude && inputs::is_mcp_tool(sent, name)
    }

    /// The project, which a `cd` does not change.
    pub fn project(&self) -> &Project {
        self.project
            .get_or_init(|| Project::find(self.payload.notes.session_folder.as_ref().unwrap_or(&self.cwd)))
    }

    /// The state called `name` of this agent, session or checkout.
    pub fn state<T>(&self, name: &str, scope: Scope) -> State<T> {
        let root = self.project().root().to_string_lossy();
        match scope {
            Scope::Checkout => State::new(name, &[&root]),
            Scope::Session => State::new(name, &[&root, &self.session_id]),
            Scope::Agent => {
                State::new(name, &[&root, &self.session_id, self.agent_id.as_deref().unwrap_or("")])
            }
        }
    }
}
