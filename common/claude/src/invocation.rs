//! Which program an entry starts, in the shell form and the exec form alike.

use std::path::Path;

use hookset::client::{PLUGIN_VARIABLE, PROJECT_VARIABLE};
use hookset::text::among;

use super::shell::{self, Command, Part, Script, Word};
use crate::json::Node;

/// The variable that tells a plugin's hooks where to keep their data.
pub const PLUGIN_DATA: &str = "CLAUDE_PLUGIN_DATA";

/// The variables that the client fills in where there is no shell.
pub const PLACEHOLDERS: [&str; 3] = [PROJECT_VARIABLE, PLUGIN_VARIABLE, PLUGIN_DATA];

/// Words that come before a script's file.
const RUNNERS: &str = ". bash bun bunx dash deno env exec node npx perl php poetry powershell pwsh py python ruby \
                       run sh source ts-node tsx uv uvx zsh";

/// The flags with which a runner takes code or a module instead of a file.
const INLINE: [&str; 7] = ["-c", "-lc", "-e", "-m", "-p", "--eval", "-Command"];

/// The one program that an entry is about.
pub struct Invocation {
    /// The program, or the script behind its interpreter.
    pub word: Word,
    pub name: String,
    pub flags: Vec<String>,
}

/// The commands of an entry. In the exec form, a word's span is that of its string in the file.
pub fn script_of(entry: &Node) -> Script {
    let Some((command, line)) = entry.get("command").zip(entry.text("command")) else {
        return Script::default();
    };
    let Some(args) = entry.get("args") else { return shell::scan(line) };
    let word = |node: &Node| Word {
        span: node.span.clone(),
        parts: placeholders(node.as_str().unwrap_or_default()),
    };
    let words = [command].into_iter().chain(args.items()).map(word).collect();
    Script { commands: vec![Command { words, ..Command::default() }], ..Script::default() }
}

fn placeholders(mut text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    while let Some((start, name)) =
        PLACEHOLDERS.iter().filter_map(|name| Some((text.find(&format!("${{{name}}}"))?, *name))).min()
    {
        parts.extend([Part::Text(text[..start].into()), Part::Variable { name: name.into(), bare: None }]);
        text = &text[start + name.len() + 3..];
    }
    parts.push(Part::Text(text.into()));
    parts
}

/// A program's name: no folder and no `.exe`.
pub fn name_of(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".exe")
}

impl Command {
    /// The index of the script that an interpreter is given.
    pub fn script(&self) -> Option<usize> {
        let is_runner = |word: &str| {
            let name = name_of(word);
            among(name, RUNNERS)
                || among(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'), RUNNERS)
        };
        let words: Vec<_> = self.words.iter().map(Word::text).collect();
        words.first().filter(|first| is_runner(first))?;
        let is_passed_over = |word: &str| is_runner(word) || word.contains('=') || word.starts_with('-');
        let index = words.iter().position(|word| INLINE.contains(&word.as_str()) || !is_passed_over(word))?;
        // A bare word is a package or a task, and so is a word with a scope or version.
        let is_file = Path::new(&words[index]).extension().is_some() || words[index].contains('/');
        (is_file && !words[index].contains('@') || words[index].starts_with(['/', '$'])).then_some(index)
    }
}

impl Invocation {
    /// `None` unless the entry is one simple command.
    pub fn of(entry: &Node) -> Option<Self> {
        let script = script_of(entry);
        let [command] = script.commands.as_slice() else { return None };
        let (word, flags) = command.words[command.script().unwrap_or(0)..].split_first()?;
        Some(Self {
            name: name_of(&word.text()).into(),
            word: word.clone(),
            flags: flags.iter().map(Word::text).collect(),
        })
    }
}
