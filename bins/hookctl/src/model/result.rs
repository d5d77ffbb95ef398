//! What the client makes of one run of a hook.

use hookset::process::Finished;
use hookset::{Ability, text};
use hookset_claude::{Decision, HookReply, Stdout};
use serde_json::Value;

use super::{EventCall, SettingsEntry};

#[derive(Default)]
pub(crate) struct HookResult {
    pub decision: Decision,
    /// The word that hookassert has for the same outcome, where it has another.
    pub also_called: Option<Decision>,
    /// -1 if the hook did not exit by itself.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    pub timed_out: bool,
    /// Why it could not be started.
    pub launch_error: Option<String>,
    pub context: Option<Value>,
    pub updated_input: Option<Value>,
    pub updated_output: Option<Value>,
    /// What the author may not expect.
    pub warnings: Vec<String>,
}

impl HookResult {
    pub(crate) fn of(entry: &SettingsEntry, call: &EventCall, run: Result<Finished, String>) -> Self {
        let verdict = match run {
            Ok(finished) => Self {
                code: finished.code().unwrap_or(-1),
                timed_out: finished.status.is_none(),
                stdout: text::decode(&finished.stdout).into(),
                stderr: text::decode(&finished.stderr).into(),
                ..Self::default()
            },
            Err(error) => Self { code: -1, launch_error: Some(error), ..Self::default() },
        };
        verdict.judged(entry, call)
    }

    /// The verdict on a hook that prints nothing and exits with `code`.
    pub(crate) fn stubbed(entry: &SettingsEntry, call: &EventCall, code: i32) -> Self {
        Self { warnings: Vec::new(), ..Self { code, ..Self::default() }.judged(entry, call) }
    }

    fn judged(mut self, entry: &SettingsEntry, call: &EventCall) -> Self {
        let stdout =
            Stdout::read(if self.timed_out { "" } else { &self.stdout }, call.event, &mut self.warnings);
        let reply = if let Stdout::Valid(reply) = &stdout { Some(reply) } else { None };
        let is_plain_context =
            matches!(stdout, Stdout::Plain) && self.code == 0 && call.event.takes_plain_context();
        let plain = Some(self.stdout.trim()).filter(|text| is_plain_context && !text.is_empty());
        self.context = reply.and_then(HookReply::context).or(plain).map(Value::from);
        self.updated_input = reply.and_then(HookReply::updated_input).cloned();
        self.updated_output = reply.and_then(HookReply::updated_output).cloned();
        if self.updated_output.as_ref().is_some_and(|output| is_misshapen(output, call)) {
            self.warnings.push(
                "`updatedToolOutput` lacks the shape of `tool_response`, so the model gets the original"
                    .into(),
            );
        }
        self.decision = self.decide(&stdout, entry, call);
        self.also_called = match self.decision {
            Decision::Ask | Decision::Defer => Some(Decision::Pass),
            Decision::Deny if self.code == 2 && !call.event.can(Ability::Block) => Some(Decision::Pass),
            Decision::Pass
                if matches!(stdout, Stdout::Plain) && self.stdout.trim_start().starts_with(['{', '[']) =>
            {
                Some(Decision::Error)
            }
            _ => None,
        };
        let is_late = entry.is_async() || (matches!(stdout, Stdout::Deferred) && !entry.blocks_on_failure());
        if is_late && self.decision > Decision::Error {
            self.warnings.push(format!("the hook is async, so the client ignores its `{}`", self.decision));
            (self.decision, self.also_called) = (Decision::Pass, None);
        }
        self
    }

    fn decide(&mut self, stdout: &Stdout, entry: &SettingsEntry, call: &EventCall) -> Decision {
        let event = call.event;
        let stated = if let Stdout::Valid(reply) = stdout { reply.decision() } else { Decision::Pass };
        let can_object = event.can(Ability::Block) || event.can(Ability::Feedback);
        let failed = !matches!(self.code, 0 | 2) || matches!(stdout, Stdout::Void);
        if self.code == 2 && can_object && stated == Decision::Allow {
            self.warnings.push("exit 2 blocks, although the reply allows".into());
        }
        if (self.code == 2 && can_object)
            || (failed && (entry.blocks_on_failure() || event.can(Ability::Worktree)))
        {
            return Decision::Deny;
        }
        if stated != Decision::Pass {
            return stated;
        }
        self.warnings.extend(match self.code {
            _ if self.timed_out => Some("the hook ran out of time, and the client goes on without it".into()),
            0 if event.can(Ability::Worktree) && self.stdout.trim().is_empty() => {
                Some("the hook must print the new worktree's path".into())
            }
            1 if can_object => Some("exit 1 is an error that blocks nothing; to block, exit 2".into()),
            2 => Some(format!("exit 2 blocks nothing on {}", event.name)),
            _ => None,
        });
        let is_error = matches!(stdout, Stdout::Void) || !(self.timed_out || matches!(self.code, 0..=2));
        if is_error { Decision::Error } else { Decision::Pass }
    }
}

fn is_misshapen(output: &Value, call: &EventCall) -> bool {
    match call.subject.as_deref().unwrap_or_default() {
        "Bash" => ["stdout", "stderr", "interrupted"].iter().any(|key| output.get(key).is_none()),
        tool => {
            !tool.starts_with("mcp__") && call.payload["tool_response"].is_object() && !output.is_object()
        }
    }
}
