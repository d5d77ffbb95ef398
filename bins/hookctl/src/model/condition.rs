//! The `if` of an entry: one permission rule.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use hookset::client;
use hookset::text::among;
use serde_json::Value;

use hookset_claude::shell::{self, Command};

/// Programs that the client looks through, to the command that they run.
const WRAPPERS: &str = "builtin command doas env exec nice nohup setsid stdbuf sudo time timeout watch xargs";

/// `Tool` or `Tool(pattern)`.
pub(crate) struct Condition<'a> {
    pub tool: &'a str,
    pub pattern: Option<&'a str>,
}

impl<'a> Condition<'a> {
    /// `None` if the rule is malformed.
    pub(crate) fn parse(rule: &'a str) -> Option<Self> {
        let (tool, pattern) = match rule.split_once('(') {
            Some((tool, rest)) => (tool, Some(rest.strip_suffix(')')?)),
            None => (rule, None),
        };
        let is_name = !tool.is_empty() && tool.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        is_name.then_some(Self { tool, pattern: pattern.filter(|pattern| !matches!(*pattern, "" | "*")) })
    }

    pub(crate) fn is_for(&self, tool: &str) -> bool {
        self.tool == tool || client::tool_aliases(tool).any(|alias| alias == self.tool)
    }

    /// Whether the pattern fits a call of the rule's tool.
    pub(crate) fn fits(&self, input: &Value, project: &Path) -> bool {
        let Some(pattern) = self.pattern else { return true };
        let field = |key: &str| input[key].as_str().filter(|_| !self.tool.starts_with("mcp__"));
        if let Some(command) = field("command") {
            return fits_command(pattern, command);
        }
        if let Some(path) = field("file_path").or(field("notebook_path")) {
            return fits_path(pattern, &project.join(path), project);
        }
        field("pattern").is_some_and(|text| fits_text(pattern, text))
    }
}

/// Where the client cannot tell what a command is, it starts the hook.
fn fits_command(pattern: &str, line: &str) -> bool {
    let pattern = pattern.strip_suffix(":*").map_or(pattern.into(), |prefix| format!("{prefix} *"));
    let names_a_program = pattern.strip_suffix('*').is_some_and(|name| !name.trim_end().contains([' ', '*']));
    let script = shell::scan(line);
    let fits = |command: &Command| {
        let words = command.assignments.iter().chain(&command.words);
        let known: Vec<_> =
            words.map(|word| word.expand(|name| (name == "HOME").then(|| "$HOME".into()))).collect();
        let program = command.assignments.len();
        let Some(name) = &known[program] else { return true };
        let wrapped = if among(name, WRAPPERS) { known.len() } else { 0 };
        let words: Vec<_> = known.iter().map(|word| word.as_deref().unwrap_or("$")).collect();
        let inner = (program + 1..wrapped).filter(|start| !words[*start].contains('=')).take(16);
        (!names_a_program && known[program..].contains(&None))
            || [0, program]
                .into_iter()
                .chain(inner)
                .any(|start| fits_text(&pattern, &words[start..].join(" ")))
    };
    script.is_intricate || script.commands.iter().any(fits)
}

/// `*` stands for any text, and a lone ` *` at the end also for none.
fn fits_text(pattern: &str, text: &str) -> bool {
    let glob = pattern.replace('\\', r"\\").replace('?', r"\?").replace('[', r"\[");
    pattern.strip_suffix(" *").is_some_and(|bare| bare == text) || hookset::effects::glob_matches(&glob, text)
}

/// As in `.gitignore`: a pattern with no slash fits at any depth, and a folder covers all in it.
fn fits_path(pattern: &str, path: &Path, project: &Path) -> bool {
    let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
    let top = || PathBuf::from(path.ancestors().last().unwrap_or(path));
    let (base, pattern) = match (pattern.strip_prefix("//"), pattern.strip_prefix("~/")) {
        (Some(rest), _) => (top(), rest.into()),
        (_, Some(rest)) => (std::env::home_dir().unwrap_or_default(), rest.into()),
        _ if pattern.starts_with("**/") => (top(), pattern.into()),
        _ if pattern.contains('/') => (project.into(), pattern.trim_start_matches('/').into()),
        _ => (if path.starts_with(project) { project.into() } else { top() }, format!("**/{pattern}")),
    };
    let pattern = pattern.replace('{', "[{]").replace('}', "[}]");
    let glob = GlobBuilder::new(&pattern).literal_separator(true).case_insensitive(true).build();
    let Some((glob, inside)) = glob.ok().zip(path.strip_prefix(base).ok()) else { return false };
    let glob = glob.compile_matcher();
    inside.ancestors().any(|part| glob.is_match(part))
}
