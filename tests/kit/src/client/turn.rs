//! What the scripted model does in one turn.
//!
//! ```
//! use hookset_testkit::turn;
//!
//! let script = [
//!     turn::read("a.py").and(turn::read("b.py")), // two calls in parallel
//!     turn::agent("Look at util.", [turn::bash("cat util.py"), turn::text("It greets.")]),
//!     turn::computed(|request| turn::text(&request.results()[0].text)),
//! ];
//! ```
//!
//! Text alone ends the turn, so Stop fires; a further turn is taken only if a hook blocks that stop.
//! A relative `file_path` is taken from the folder in which the client was launched.

use std::path::Path;

use serde_json::{Value, json};

use super::Request;

/// One answer of the model.
#[must_use]
pub struct Turn(pub(super) Vec<Part>);

pub(super) enum Part {
    Text(String),
    Call {
        tool: String,
        input: Value,
    },
    /// Announces a subagent, which is known by its prompt.
    Subagent {
        prompt: String,
        turns: Vec<Turn>,
    },
    Computed(Box<dyn FnOnce(&Request) -> Turn + Send>),
}

impl Turn {
    /// Both in one answer, which makes tool calls parallel.
    pub fn and(mut self, other: Turn) -> Self {
        self.0.extend(other.0);
        self
    }
}

/// Says something.
pub fn text(text: &str) -> Turn {
    Turn(vec![Part::Text(text.into())])
}

/// Calls any tool.
pub fn call(tool: &str, input: Value) -> Turn {
    Turn(vec![Part::Call { tool: tool.into(), input }])
}

/// Runs a command.
pub fn bash(command: &str) -> Turn {
    call("Bash", json!({"command": command}))
}

/// Starts a command in the background.
pub fn background_bash(command: &str) -> Turn {
    call("Bash", json!({"command": command, "run_in_background": true}))
}

/// Reads a file.
pub fn read(path: impl AsRef<Path>) -> Turn {
    call("Read", json!({"file_path": path.as_ref()}))
}

/// Writes a file.
pub fn write(path: impl AsRef<Path>, content: &str) -> Turn {
    call("Write", json!({"file_path": path.as_ref(), "content": content}))
}

/// Edits a file.
pub fn edit(path: impl AsRef<Path>, old: &str, new: &str) -> Turn {
    call("Edit", json!({"file_path": path.as_ref(), "old_string": old, "new_string": new}))
}

/// Searches a file or folder, and shows the lines that match.
pub fn grep(pattern: &str, path: &str) -> Turn {
    call("Grep", json!({"pattern": pattern, "path": path, "output_mode": "content"}))
}

/// Calls a tool of the server that [`Client::mcp`](super::Client::mcp) connects, as `mcp__demo__TOOL`.
///
/// | Tool | Input | Result |
/// |---|---|---|
/// | `echo` | `text` | the text |
/// | `read_file` | `path` | the file |
/// | `write_file` | `path`, `content` | `written` |
/// | `fail` | `path` | the file, as an error |
/// | `ask` | | the client's response to a question for the user |
/// | `query` | `sql` | `ran: SQL`; there is no database |
pub fn mcp(tool: &str, input: Value) -> Turn {
    call(&format!("mcp__demo__{tool}"), input)
}

/// Starts a subagent that takes these turns, and waits for it. No other prompt may contain this one.
pub fn agent(prompt: &str, turns: impl IntoIterator<Item = Turn>) -> Turn {
    subagent(prompt, turns, false)
}

/// Starts a subagent and goes on. Its end makes the client ask the main agent for one more turn.
pub fn background_agent(prompt: &str, turns: impl IntoIterator<Item = Turn>) -> Turn {
    subagent(prompt, turns, true)
}

/// Decides when the request arrives. Use it to read an earlier result, or to change or await
/// something between two calls; other agents go on meanwhile.
pub fn computed(decide: impl FnOnce(&Request) -> Turn + Send + 'static) -> Turn {
    Turn(vec![Part::Computed(Box::new(decide))])
}

fn subagent(prompt: &str, turns: impl IntoIterator<Item = Turn>, background: bool) -> Turn {
    let input = json!({
        "description": "Help", "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": background,
    });
    Turn(vec![Part::Subagent { prompt: prompt.into(), turns: turns.into_iter().collect() }])
        .and(call("Agent", input))
}
