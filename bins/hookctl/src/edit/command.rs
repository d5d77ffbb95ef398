//! Reading and writing the command of an entry.

use hookset_claude::invocation::{name_of, script_of};
use hookset_claude::json::Node;
use hookset_claude::shell;

use super::Program;
use crate::model::Invocation;

/// The words after the program.
pub(super) fn flags(entry: &Node, program: &Program) -> Vec<String> {
    let words = script_of(entry).commands.into_iter().next().map(|command| command.words).unwrap_or_default();
    let own = words.iter().position(|word| name_of(&word.text()) == program.name).unwrap_or(0);
    words.iter().skip(own + 1).map(shell::Word::text).collect()
}

/// A manifest's entry, naming the program as `command` and with the user's own flags.
pub(super) fn fresh(entry: &Node, program: &Program, command: &str, own_flags: &[String]) -> Node {
    let (mut node, script) = (entry.clone(), script_of(entry));
    let Some(words) = script.commands.first().map(|command| &command.words) else { return node };
    // A program that was renamed still calls itself by its old name.
    let own = words.iter().position(|word| name_of(&word.text()) == program.name).unwrap_or(0);
    if entry.get("args").is_some() {
        let mut words: Vec<_> =
            words.iter().map(shell::Word::text).chain(own_flags.iter().cloned()).collect();
        words[own] = command.into();
        node.set("command", Node::scalar(words.remove(0)));
        node.set("args", Node::texts(words));
    } else {
        let mut line = entry.text("command").unwrap_or_default().to_owned();
        line.replace_range(words[own].span.clone(), &spelt(command));
        line.extend(own_flags.iter().map(|flag| format!(" {}", spelt(flag))));
        node.set("command", Node::scalar(line));
    }
    node
}

/// Whether the entry is a shell line that would mean something else as a list of words.
pub(super) fn needs_shell(entry: &Node) -> bool {
    let is_special = |line: &str| line.contains(['$', '~', '*', '?', '<', '>', '=']);
    entry.get("args").is_none() && entry.text("command").is_some_and(is_special)
}

/// `node` with the shell line of `like`, which keeps its variables, its redirections and its last
/// `kept` words. Before those come the flags that are `asked` for, and the program if it has `moved`.
pub(super) fn in_shell_line(
    mut node: Node,
    like: &Node,
    moved: Option<&str>,
    asked: &[String],
    kept: usize,
) -> Node {
    let (script, mut line) = (script_of(like), like.text("command").unwrap_or_default().to_owned());
    let last_asked = script.commands.first().and_then(|command| command.words.iter().nth_back(kept));
    let Some((own, last_asked)) = Invocation::of(like).zip(last_asked) else { return node };
    let program = own.word.span;
    let asked: String = asked.iter().map(|flag| format!(" {}", spelt(flag))).collect();
    line.replace_range(program.end..last_asked.span.end.max(program.end), &asked);
    if let Some(moved) = moved {
        line.replace_range(program, &spelt(moved));
    }
    node.set("command", Node::scalar(line));
    node.without("args")
}

/// A word of the exec form, for a shell.
fn spelt(word: &str) -> String {
    match word.strip_prefix("${CLAUDE_PROJECT_DIR}") {
        Some(rest) => format!("\"$CLAUDE_PROJECT_DIR\"{}", hookset::process::quote(rest)),
        None => hookset::process::quote(word),
    }
}
