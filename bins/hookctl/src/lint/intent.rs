//! Hooks whose text shows a purpose that the client will not carry out. These rules read scripts
//! for telling words; `hookctl test` shows what a hook really does.

use hookset::Ability;
use hookset_claude::invocation::name_of;
use hookset_claude::json::{Fix, Flaw};
use hookset_claude::json::{Node, quoted};

use super::code::{Code, is_system_program};
use super::commands::Site;
use crate::model::{Invocation, SettingsEntry};
use crate::{family, ui};

const GUARD_NAMES: [&str; 6] = ["guard", "block", "deny", "protect", "safety", "secur"];
const PRINTING: [&str; 9] =
    ["echo", "print", "pwd", "puts", "console.log", "stdout", "realpath", "mktemp", "jq"];
/// Words on a line, just before it or at the head of its block that make its `exit 1` a real error.
const ERROR_HANDLING: [&str; 11] = [
    "except",
    "catch",
    "rescue",
    "cd ",
    "command -v",
    "which ",
    "source ",
    "usage",
    "not found",
    "not installed",
    "[ -z ",
];

pub(super) fn check(site: &Site, code: &[Code]) -> Vec<Flaw> {
    let event = site.entry.event;
    if !event.can(Ability::Block) && !event.can(Ability::Grant) {
        return Vec::new();
    }
    if event.can(Ability::Worktree) {
        return silent_worktree(site, code).into_iter().collect();
    }
    [exit_1(site, code), allow_with_exit_2(site, code), async_guard(site, code)]
        .into_iter()
        .flatten()
        .collect()
}

impl Code {
    /// The line that opens the block of the line with that number, going by indentation.
    fn head_of(&self, number: usize) -> Option<&str> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let lines: Vec<_> = self.text.lines().take(number).collect();
        let (own, above) = lines.split_last()?;
        above.iter().rfind(|line| !line.trim().is_empty() && indent(line) < indent(own)).copied()
    }

    fn has(&self, words: &[&str]) -> bool {
        self.lines().any(|(_, line)| words.iter().any(|word| line.contains(word)))
    }

    fn says(&self, decision: &str) -> bool {
        self.has(&["ecision", "behavior"])
            && self.has(
                &["\"", "'", "\\\""]
                    .map(|mark| format!("{mark}{decision}{mark}"))
                    .each_ref()
                    .map(String::as_str),
            )
    }

    fn blocks(&self) -> bool {
        self.lines().any(|(_, line)| exit_with(line, '2').is_some())
            || self.says("deny")
            || self.says("block")
            || self.says("ask")
    }
}

/// Where the digit of `exit 1` or `exit(1)` stands.
fn exit_with(line: &str, digit: char) -> Option<usize> {
    line.match_indices("exit").find_map(|(start, word)| {
        let rest = line[start + word.len()..].strip_prefix([' ', '('])?.trim_start();
        rest.strip_prefix(digit)
            .filter(|after| !after.starts_with(|c: char| c.is_ascii_digit()))
            .map(|_| line.len() - rest.len())
    })
}

fn exit_1(site: &Site, code: &[Code]) -> Option<Flaw> {
    let entry = site.entry;
    if entry.command().contains(crate::edit::FOREIGN_MARK) && entry.event.can(Ability::Block) {
        let message =
            "the `|| (… exit 1)` at the end turns this hook's block into an error that blocks nothing";
        let advice = format!(
            "delete all from `||` on, or run `hookctl remove {}` and add hookset's hooks",
            crate::edit::FOREIGN_NAME
        );
        return exit_with(entry.command(), '1')
            .map(|_| Flaw::at(site.node(), "exit-1-policy", message, Fix::advice(advice)));
    }
    let is_meant = entry.is_async() || entry.blocks_on_failure() || code.iter().any(Code::blocks);
    if !entry.event.can(Ability::Block) || is_meant {
        return None;
    }
    code.iter().filter(|code| code.has(&["if ", "if(", "case ", "&&", "||"])).find_map(|code| {
        let lines: Vec<_> = code.lines().collect();
        let handles_an_error = |index: usize| {
            let near = lines[index.saturating_sub(2)..=index].iter().map(|(_, line)| *line);
            code.file.is_some()
                && near
                    .chain(code.head_of(lines[index].0))
                    .map(str::to_lowercase)
                    .any(|line| ERROR_HANDLING.iter().any(|word| line.contains(word)))
        };
        let refusals = lines
            .iter()
            .enumerate()
            .filter(|(index, (_, line))| exit_with(line, '1').is_some() && !handles_an_error(*index));
        let (number, line, digit) = refusals
            .into_iter()
            .find_map(|(_, (number, line))| Some((number, line, exit_with(line, '1')?)))?;
        let corrected = format!("{}2{}", &line[..digit], &line[digit + 1..]);
        let fix = match &code.file {
            Some(file) => Fix::advice(format!("in {}:{number}, write {corrected}", ui::path(file))),
            None if *line == entry.command() && entry.node.get("args").is_none() => {
                Fix::value(site.node(), quoted(&corrected))
            }
            None => Fix::advice(format!("write {corrected}")),
        };
        Some(Flaw::at(
            site.node(),
            "exit-1-policy",
            "this hook refuses with exit 1, which blocks nothing: only exit 2 does",
            fix,
        ))
    })
}

/// An allow whose next exit is 2. One branch that allows and another that blocks are fine.
fn allow_with_exit_2(site: &Site, code: &[Code]) -> Option<Flaw> {
    code.iter().filter(|code| code.says("allow")).find_map(|code| {
        let text = code.lines().map(|(_, line)| line).collect::<Vec<_>>().join("\n");
        let after =
            text.rsplit_once("allow\"").or(text.rsplit_once("allow\\\"")).or(text.rsplit_once("allow'"))?.1;
        let (between, exit) = after.split_at(after.find("exit")?);
        let leaves_branch = between
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| matches!(word, "else" | "elif" | "fi" | "if" | "return" | "esac"));
        exit_with(exit, '2').filter(|digit| {
            *digit < 8 && !leaves_branch && !between.contains(";;") && !between.contains("||")
        })?;
        let place = code.file.as_ref().map(|file| format!(" in {}", ui::path(file))).unwrap_or_default();
        let fix = Fix::advice(format!("write exit 0 after the allow{place}"));
        Some(Flaw::at(
            site.node(),
            "exit-2-overrides-allow",
            "this hook prints an allow and exits 2, which blocks",
            fix,
        ))
    })
}

/// The member that makes a hook run in the background.
pub(super) fn async_flag(entry: &SettingsEntry) -> Option<&Node> {
    // On a stop, `asyncRewake` is meant: its exit 2 wakes the model later.
    let is_late = |key: &&str| {
        entry.node.flag(key) == Some(true) && (*key == "async" || entry.event.blocks_on_failure())
    };
    entry.node.get(["async", "asyncRewake"].into_iter().find(is_late)?)
}

fn async_guard(site: &Site, code: &[Code]) -> Option<Flaw> {
    let node = async_flag(site.entry)?;
    let name =
        Invocation::of(&site.entry.node).map(|invocation| invocation.name.to_lowercase()).unwrap_or_default();
    let is_guard = family::DECIDING.contains(&name.as_str())
        || GUARD_NAMES.iter().any(|word| name.contains(word))
        || site.entry.blocks_on_failure()
        || code.iter().any(Code::blocks);
    let message = format!(
        "the client does not wait for an async hook, so this one cannot block {}",
        site.entry.event.name
    );
    is_guard.then(|| Flaw::at(node, "async-guard", message, Fix::without(&site.entry.node, node)))
}

fn silent_worktree(site: &Site, code: &[Code]) -> Option<Flaw> {
    let prints = |line: &str| {
        PRINTING.iter().any(|word| line.contains(word)) && !line.contains(" >") && !line.contains("stderr")
    };
    let may_print = |command: &&hookset_claude::shell::Command| {
        let (name, file) = (command.words[0].text(), site.file(command));
        match code.iter().find(|code| code.file.is_some() && code.file == file) {
            Some(script) => script.lines().any(|(_, line)| prints(line)),
            None if family::has(name_of(&name)) => false,
            None => {
                command.words.iter().any(|word| prints(&word.text()))
                    || file.is_some_and(|file| !is_system_program(&file))
            }
        }
    };
    let is_silent = site.entry.is_async()
        || !site
            .script
            .commands
            .iter()
            .filter(|command| !command.is_diverted)
            .any(|command| may_print(&command));
    let message =
        "a WorktreeCreate hook replaces the client's own, and this one prints no path, so worktrees break";
    let advice = r#"delete the entry, or have it make the worktree and end with echo "$path""#;
    (is_silent && !site.script.commands.is_empty())
        .then(|| Flaw::at(site.node(), "silent-worktree-create", message, Fix::advice(advice)))
}
