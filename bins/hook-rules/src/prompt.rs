//! The text of `prompt` rules, and the entries with which the client has a model judge them.

use hookset::manifest::Entry;

use crate::rules::{Matcher, Rule};

/// How the prompt of each of our entries starts.
pub(crate) const MARK: &str = "[hook-rules:";

/// The client's own prompt hook that judges `rule`, on the events where the client runs those.
pub(crate) fn entry(rule: &Rule) -> Option<Entry> {
    let events = "PreToolUse PostToolUse PostToolUseFailure PostToolBatch PermissionRequest UserPromptSubmit \
                  UserPromptExpansion Stop SubagentStop TaskCreated TaskCompleted TeammateIdle";
    let is_judged = events.split_whitespace().any(|event| event == rule.event.name);
    let text = fill_user_prompt(rule.judged_prompt().filter(|_| is_judged)?, "(the `prompt` in the input)");
    let once = match rule.event.fields().any(|field| field == "stop_hook_active") {
        true => " If `stop_hook_active` is true, it is ok.",
        false => "",
    };
    let input = if text.contains("$ARGUMENTS") { "" } else { "\n\nInput: $ARGUMENTS" };
    let prompt = format!(
        "{MARK}{}] {text}\n\nJudge the input by this rule alone. It is ok unless the rule calls for refusing it.{once}{input}",
        rule.name
    );
    Some(Entry {
        matcher: client_matcher(&rule.matcher),
        prompt: Some(prompt),
        ..Entry::new(rule.event.name)
    })
}

pub(crate) fn fill_user_prompt(text: &str, prompt: &str) -> String {
    text.replace("${USER_PROMPT}", "$USER_PROMPT").replace("$USER_PROMPT", prompt)
}

/// The client's regex is JavaScript's and unanchored.
fn client_matcher(matcher: &Matcher) -> Option<String> {
    const CLASSES: [(&str, &str); 5] = [
        ("[:alpha:]", "a-zA-Z"),
        ("[:alnum:]", "a-zA-Z0-9"),
        ("[:digit:]", "0-9"),
        ("[:lower:]", "a-z"),
        ("[:upper:]", "A-Z"),
    ];
    if let Some(names) = matcher.names() {
        return Some(names.collect::<Vec<_>>().join("|"));
    }
    let pattern =
        CLASSES.iter().fold(matcher.text.clone(), |text, (class, range)| text.replace(class, range));
    (!matcher.takes_all()).then(|| format!("^({pattern})$"))
}
