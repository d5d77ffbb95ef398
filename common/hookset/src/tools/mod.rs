//! The client's tools. Each type is a tool's input, and selects its calls: `PreToolUse<Bash>`.
//!
//! An MCP tool gets its type the same way:
//!
//! ```
//! use hookset::{Event, Tool, events::PreToolUse, json};
//!
//! #[derive(serde::Deserialize, serde::Serialize)]
//! struct Query {
//!     sql: String,
//! }
//!
//! impl Tool for Query {
//!     const NAME: &str = "mcp__postgres__query";
//!     type Response = hookset::Value;
//! }
//!
//! let call = PreToolUse::<Query>::from_json(json!({"tool_input": {"sql": "select 1"}}))?;
//! assert_eq!(call.input.sql, "select 1");
//! # hookset::Result::<()>::Ok(())
//! ```

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

#[macro_use]
mod declare;
mod commands;
mod dialogue;
pub(crate) mod facts;
mod files;
mod planning;
mod remote;

pub use commands::*;
pub use dialogue::*;
use facts::ToolFacts;
pub use files::*;
pub use planning::*;
pub use remote::*;

/// A tool's input, and with it the tool.
pub trait Tool: DeserializeOwned + Serialize + 'static {
    /// The name in payloads. If it is empty, the type takes every tool.
    const NAME: &'static str;

    /// What the tool returns.
    type Response: DeserializeOwned + Serialize + Clone + std::fmt::Debug;

    /// The input, if it is plain JSON already.
    #[doc(hidden)]
    fn as_json(&self) -> Option<&Value> {
        None
    }

    /// Makes it of an input that lacks the text of the file that is written, if it can do without.
    #[doc(hidden)]
    const ABRIDGED: Option<fn(Value) -> Self> = None;
}

/// Any tool.
impl Tool for Value {
    const NAME: &'static str = "";
    type Response = Self;

    fn as_json(&self) -> Option<&Value> {
        Some(self)
    }
}

/// Any tool, for a handler that asks only for the effects. The text that a tool writes to a file is not read.
#[derive(Clone, Debug, serde::Deserialize, Serialize)]
pub struct Outline(Value);

impl Tool for Outline {
    const NAME: &'static str = "";
    const ABRIDGED: Option<fn(Value) -> Self> = Some(Self);
    type Response = Value;

    fn as_json(&self) -> Option<&Value> {
        Some(&self.0)
    }
}

/// The keys of a JSON object, with spaces between them.
trait Keys {
    const KEYS: &'static str;
}

impl Keys for Value {
    const KEYS: &'static str = "";
}

impl<T: Keys> Keys for Vec<T> {
    const KEYS: &'static str = T::KEYS;
}

tools! {
    Agent -> AgentResponse,
    Artifact -> Value,
    AskUserQuestion -> AskUserQuestionResponse,
    Bash -> BashResponse,
    CronCreate -> CronCreateResponse,
    CronDelete -> CronDeleteResponse,
    CronList -> CronListResponse,
    Edit -> EditResponse,
    EnterPlanMode -> EnterPlanModeResponse,
    EnterWorktree -> EnterWorktreeResponse,
    ExitPlanMode -> ExitPlanModeResponse,
    ExitWorktree -> ExitWorktreeResponse,
    Glob -> GlobResponse,
    Grep -> GrepResponse,
    ListAgents -> Value,
    ListMcpResources as "ListMcpResourcesTool" -> Vec<McpResource>,
    Monitor -> MonitorResponse,
    NotebookEdit -> NotebookEditResponse,
    OfferChromeSetup -> OfferChromeSetupResponse,
    PowerShell -> BashResponse,
    Projects -> Value,
    ProposeGoal -> ProposeGoalResponse,
    ProposeSkills as "propose_skills" -> ProposeSkillsResponse,
    PushNotification -> PushNotificationResponse,
    Read -> ReadResponse,
    ReadMcpResource as "ReadMcpResourceTool" -> ReadMcpResourceResponse,
    ReadMcpResourceDir as "ReadMcpResourceDirTool" -> ReadMcpResourceDirResponse,
    ReadNotifications -> ReadNotificationsResponse,
    RefreshMcpTools -> Vec<RefreshedServer>,
    RemoteTrigger -> RemoteTriggerResponse,
    ReportFindings -> ReportFindingsResponse,
    ScheduleWakeup -> ScheduleWakeupResponse,
    SendMessage -> Value,
    ShowOnboardingRolePicker -> ShowOnboardingRolePickerResponse,
    Skill -> Value,
    TaskCreate -> TaskResponse,
    TaskGet -> TaskResponse,
    TaskList -> TaskListResponse,
    TaskStop -> TaskStopResponse,
    TaskUpdate -> TaskUpdateResponse,
    TodoWrite -> TodoWriteResponse,
    ToolSearch -> Value,
    WebFetch -> WebFetchResponse,
    WebSearch -> WebSearchResponse,
    Workflow -> WorkflowResponse,
    Write -> WriteResponse,
}
