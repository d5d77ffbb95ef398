//! Which client has sent a payload. Copilot CLI and Cursor run Claude Code's entries, which cannot say.

use super::known::{Client, running};
use crate::payload::Payload;
use crate::text::among;

/// The field by which a translated payload names its client, for whoever a hook hands it on to.
const TRANSLATED_FROM: &str = "hookset_client";

/// Fields that Claude Code sends and the clients with a `timestamp` do not, should it ever send one too.
const CLAUDES_OWN: &str = "permission_mode prompt_id tool_use_id";

impl Client {
    /// The one that the flag names, or else the one that the payload looks like.
    pub(crate) fn of(payload: &Payload) -> Self {
        let has = |field| payload.raw(field).is_some();
        let transcript = || payload.word("transcript_path").and_then(|path| path.rsplit(['/', '\\']).next());
        if let Some(client) = payload.word(TRANSLATED_FROM).and_then(|name| name.parse().ok()) {
            client
        } else if running() != Self::Claude {
            running()
        } else if has("cursor_version") {
            Self::Cursor
        } else if has("timestamp") && !CLAUDES_OWN.split(' ').any(has) {
            let event = payload.word("hook_event_name").unwrap_or_default();
            match transcript() {
                _ if among(event, "BeforeTool AfterTool BeforeAgent AfterAgent PreCompress") => Self::Gemini,
                None | Some("events.jsonl") => Self::Copilot,
                Some(name) if name.starts_with("session-") => Self::Gemini,
                Some(_) => Self::Claude,
            }
        } else if transcript().map_or(has("turn_id") && has("model"), |name| name.starts_with("rollout-")) {
            Self::Codex
        } else {
            Self::Claude
        }
    }

    /// Turns what it has sent into one of our payloads.
    pub(crate) fn translate(self, payload: &mut Payload) -> anyhow::Result<()> {
        if self != Self::Claude && payload.raw(TRANSLATED_FROM).is_none() {
            payload.notes.event = payload.word("hook_event_name").unwrap_or_default().into();
            self.dialect().translate(payload)?;
            payload.set(TRANSLATED_FROM, self.name());
        }
        Ok(())
    }
}
