//! What is said about an event.

use hookset::events::AnyEvent;
use hookset::{Result, text};
use hookset_secrets::Redactor;

use crate::options::Options;

/// About half a minute of speech.
const LONGEST: usize = 500;

/// The text for `event` with its variables unfilled, or `None` if there is nothing to say.
pub(crate) fn template<'a>(event: &AnyEvent, options: &'a Options) -> Option<&'a str> {
    let own = match event.hook_event_name.as_str() {
        "SubagentStop" if event.is_compaction() => return None,
        "Stop" => &options.on_stop,
        "StopFailure" => &options.on_failure,
        "SubagentStop" => &options.on_subagent_stop,
        "Notification" => &options.on_notification,
        "PreToolUse" => &options.before_tool,
        "PostToolUse" => &options.after_tool,
        _ => "",
    };
    Some(options.message.as_deref().unwrap_or(own)).filter(|template| !template.trim().is_empty())
}

/// What `{message}` stands for.
pub(crate) fn detail(event: &AnyEvent) -> Result<String> {
    Ok(match event.hook_event_name.as_str() {
        "Stop" | "SubagentStop" => event.field("last_assistant_message")?,
        "StopFailure" => event.field::<String>("error")?.map(|error| error.replace('_', " ")),
        _ => event.field("message")?,
    }
    .unwrap_or_default())
}

/// `template` with its variables filled in, on one line and free of secrets. A value is never searched for more.
pub(crate) fn fill(template: &str, detail: &str, event: &AnyEvent) -> Result<String> {
    let mut parts = template.split('{');
    let mut filled = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let (name, rest) = part.split_once('}').unwrap_or_default();
        match variable(name, detail, event)? {
            Some(value) => filled.extend([&value, rest]),
            None => filled.extend(["{", part]),
        }
    }
    Ok(text::head(&text::one_line(&Redactor::new(event.project()).text(&filled)), LONGEST).into())
}

fn variable(name: &str, detail: &str, event: &AnyEvent) -> Result<Option<String>> {
    Ok(Some(match name {
        "message" => detail.into(),
        "toolName" => event.field("tool_name")?.unwrap_or_default(),
        "sessionId" => event.session_id.clone(),
        "timestamp" => jiff::ZonedDateTime::now().strftime("%B %-d, %H:%M").to_string(),
        "project" => event.project().root().file_name().unwrap_or_default().to_string_lossy().into(),
        _ => return Ok(None),
    }))
}
