//! What the client reads in a hook's stdout.

use hookset::client::{CONTEXT_LIMIT, EventFacts};
use hookset::{Ability, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::{self, Flaw, Node};
use crate::schema;
use crate::shape::{self, Shape};

/// `deny`, `ask`, `context` and `block_stop` for bash, each of which prints a reply to `$HOOK_EVENT` and exits.
pub const SHELL_FUNCTIONS: &str = include_str!("reply.sh");

const SPECIFIC: &str = "hookSpecificOutput";

/// In the order in which one hook's decision beats another's.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// No opinion.
    #[default]
    Pass,
    /// The hook failed, and the action goes ahead.
    Error,
    Allow,
    Ask,
    Defer,
    /// Only the client can run this hook.
    Unknown,
    Deny,
}

impl std::fmt::Display for Decision {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

pub enum Stdout {
    /// Nothing, or text that is no JSON object.
    Plain,
    /// JSON that the client rejects, which makes the hook a failed one.
    Void,
    /// The hook goes on in the background, and has no say.
    Deferred,
    /// With only the keys that the client takes up.
    Valid(HookReply),
}

/// A hook's answer in JSON.
pub struct HookReply {
    json: Value,
    event: &'static EventFacts,
}

impl Stdout {
    /// Reads `stdout`, and adds to `warnings` whatever the client would ignore.
    pub fn read(stdout: &str, event: &'static EventFacts, warnings: &mut Vec<String>) -> Self {
        let text = stdout.trim();
        let first_line = text.lines().next().and_then(|line| line.parse::<Value>().ok());
        if first_line.is_some_and(|line| line["async"] == true) {
            return Self::Deferred;
        }
        if !(text.starts_with('{') && text.ends_with('}')) {
            let holds_reply = shape::keys(schema::REPLY).any(|key| text.contains(&format!("\"{key}\"")));
            if holds_reply {
                warnings.push(
                    "stdout is not exactly one JSON object, so the client takes it for plain text and the reply is \
                     lost: print all else to stderr"
                        .into(),
                );
            }
            return Self::Plain;
        }
        let (root, flaws) = json::parse(text);
        let faults = match &root {
            Some(root) if flaws.is_empty() => faults(root, event),
            _ => vec!["stdout is not one valid JSON object".into()],
        };
        let Some(root) = root.filter(|_| faults.is_empty()) else {
            warnings
                .extend(faults.iter().map(|fault| format!("the client ignores the whole reply: {fault}")));
            return Self::Void;
        };
        let mut json = root.to_value();
        warnings.extend(overlooked(&root, event).into_iter().chain(ineffective(&json, event)));
        let is_for_event = json[SPECIFIC]["hookEventName"] == event.name;
        if let Some(specific) = json[SPECIFIC].as_object_mut() {
            specific.retain(|key, _| is_for_event && takes(event, key));
        }
        if !if json["decision"] == "block" { can_object(event) } else { event.can(Ability::Allow) } {
            json["decision"] = Value::Null;
        }
        Self::Valid(HookReply { json, event })
    }
}

impl HookReply {
    /// The text in `stdout`, and the reply that its author meant, whether or not the client would take it.
    /// After text only an objection counts, so a reply that is only quoted softens nothing.
    pub fn meant<'t>(stdout: &'t str, event: &'static EventFacts) -> (&'t str, Option<Self>) {
        const KEYS: [&str; 5] = [SPECIFIC, "decision", "systemMessage", "continue", "suppressOutput"];
        let parse = |text: &str| Some(Self { json: text.parse().ok()?, event });
        let is_reply = |reply: &Self| {
            let keys = reply.json.as_object();
            keys.is_some_and(|keys| keys.is_empty() || KEYS.iter().any(|key| keys.contains_key(*key)))
        };
        if let Some(whole) = parse(stdout).filter(is_reply) {
            return ("", Some(whole));
        }
        let split_at = |start: &str| {
            let (text, rest) = stdout.split_at(stdout.rfind(start)?);
            Some((text.trim_end(), Some(parse(rest).filter(Self::objects)?)))
        };
        ["\n", r#"{"hookSpecificOutput""#, r#"{"decision""#]
            .into_iter()
            .find_map(split_at)
            .unwrap_or((stdout, None))
    }

    /// Its [`permission`](Self::permission), or its answer to an MCP server's question.
    pub fn decision(&self) -> Decision {
        self.permission().max(decision(&self.json[SPECIFIC]["action"]))
    }

    /// Whether what was about to happen may.
    pub fn permission(&self) -> Decision {
        let specific = &self.json[SPECIFIC];
        let words =
            [&specific["permissionDecision"], &specific["decision"]["behavior"], &self.json["decision"]];
        words.into_iter().map(decision).max().unwrap_or_default()
    }

    pub fn objects(&self) -> bool {
        matches!(self.permission(), Decision::Deny | Decision::Ask)
    }

    /// Whether it has the general word of assent, which some hooks give on any event.
    pub fn approves(&self) -> bool {
        self.json["decision"] == "approve"
    }

    pub fn reason(&self) -> Option<&str> {
        let specific = &self.json[SPECIFIC];
        let reasons =
            [&specific["permissionDecisionReason"], &specific["decision"]["message"], &self.json["reason"]];
        reasons.into_iter().find_map(Value::as_str)
    }

    pub fn context(&self) -> Option<&str> {
        self.json[SPECIFIC]["additionalContext"].as_str()
    }

    pub fn updated_input(&self) -> Option<&Value> {
        self.json[SPECIFIC].get("updatedInput")
    }

    pub fn updated_output(&self) -> Option<&Value> {
        self.json[SPECIFIC].get("updatedToolOutput")
    }

    /// For the user.
    pub fn message(&self) -> Option<&str> {
        self.json["systemMessage"].as_str()
    }

    /// Why it ends the turn, if it does.
    pub fn end(&self) -> Option<&str> {
        (self.json["continue"] == false).then(|| self.json["stopReason"].as_str().unwrap_or_default())
    }

    /// What it asks of the event beside permission and context, as [`Reply::relay`](hookset::Reply::relay) takes it.
    pub fn others(&self) -> impl Iterator<Item = (Ability, &str, &Value)> {
        self.json[SPECIFIC].as_object().into_iter().flatten().filter_map(|(key, value)| {
            let is_other =
                !(key.starts_with("permissionDecision") || key == "additionalContext" || value.is_null());
            Some((carrier(self.event, key).filter(|_| is_other)?, key.as_str(), value))
        })
    }
}

fn decision(word: &Value) -> Decision {
    match word.as_str() {
        Some("deny" | "block" | "decline" | "cancel") => Decision::Deny,
        Some("allow" | "approve" | "accept") => Decision::Allow,
        Some("ask") => Decision::Ask,
        Some("defer") => Decision::Defer,
        _ => Decision::Pass,
    }
}

fn can_object(event: &EventFacts) -> bool {
    event.can(Ability::Block) || event.can(Ability::Feedback)
}

fn carrier(event: &EventFacts, key: &str) -> Option<Ability> {
    event.abilities.iter().copied().find(|ability| ability.keys().any(|known| known == key))
}

fn takes(event: &EventFacts, key: &str) -> bool {
    (key.starts_with("permissionDecision") && event.takes_permission_decision())
        || carrier(event, key).is_some()
}

fn faults(root: &Node, event: &EventFacts) -> Vec<String> {
    let specific = root.get(SPECIFIC).filter(|specific| specific.is_object());
    let members = || specific.into_iter().flat_map(Node::members);
    let tell = |flaw: Flaw| match root
        .members()
        .chain(members())
        .any(|node| node.span == flaw.span && node.is_null())
    {
        true => format!("{}; leave it out instead", flaw.message),
        false => flaw.message,
    };
    let taken = Node::object(members().filter(|member| takes(event, member.name())).cloned());
    let parts = [(schema::REPLY, root), (schema::SPECIFIC_REPLY, &taken)];
    let flaws = parts.into_iter().flat_map(|(fields, node)| Shape::Object(fields, "").check(node, ""));
    let (mut faults, event) = (flaws.map(tell).collect::<Vec<_>>(), event.name);
    match specific.map_or(Some(event), |specific| specific.text("hookEventName")) {
        Some(named) if named == event => {}
        // A block outside `hookSpecificOutput` outlives another event's name.
        Some(named) if root.text("decision") == Some("block") && EventFacts::named(named).is_some() => {}
        Some(named) => faults.push(format!("`hookEventName` must be \"{event}\", not \"{named}\"")),
        None => faults.push(format!("`hookSpecificOutput` needs \"hookEventName\": \"{event}\"")),
    }
    faults
}

/// Keys that mean something in another place or on another event.
fn overlooked(root: &Node, event: &EventFacts) -> Vec<String> {
    let inner = || shape::keys(schema::SPECIFIC_REPLY);
    let is_outer = |key: &str| shape::keys(schema::REPLY).any(|known| known == key);
    let outside =
        root.members().map(Node::name).filter(|key| !is_outer(key) && inner().any(|known| known == *key));
    let outside = outside.map(|key| format!("the client ignores `{key}` outside `hookSpecificOutput`"));
    let inside = root.get(SPECIFIC).into_iter().flat_map(Node::members).map(Node::name);
    let inside =
        inside.filter(|key| !takes(event, key)).filter_map(|key| match text::closest(key, inner()) {
            _ if is_outer(key) => Some(format!("the client ignores `{key}` inside `hookSpecificOutput`")),
            Some(meant) if meant != key => {
                Some(format!("the client ignores `{key}`; did you mean `{meant}`?"))
            }
            meant => meant.map(|_| format!("the client ignores `{key}` on {}", event.name)),
        });
    outside.chain(inside).collect()
}

/// Valid parts of a reply that do not do what they seem to.
fn ineffective(reply: &Value, event: &EventFacts) -> impl Iterator<Item = String> + use<> {
    let specific = &reply[SPECIFIC];
    let is_long =
        specific["additionalContext"].as_str().is_some_and(|text| text::units(text) > CONTEXT_LIMIT);
    let blocks_nothing = reply["decision"] == "block" && !can_object(event);
    let stops_late = reply["continue"] == false
        && event.can(Ability::UpdateInput)
        && specific["permissionDecision"] != "deny";
    let warnings = [
        (is_long, "`additionalContext` is too long, so the model gets only a preview"),
        (blocks_nothing, "the client ignores \"decision\": \"block\" on this event"),
        (stops_late, "\"continue\": false ends the turn, but the tool still runs"),
    ];
    warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning.into())
}
