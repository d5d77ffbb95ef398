//! Commands that the client cannot start, or not from every folder.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hookset_claude::invocation::PLACEHOLDERS;
use hookset_claude::invocation::{name_of, script_of};
use hookset_claude::json::{Fix, Flaw};
use hookset_claude::json::{Node, quoted};
use hookset_claude::shell::{Command, Script, Word};

use crate::model::{Launcher, SettingsEntry};
use crate::{family, ui};
use hookset::text::among;

pub(crate) const BUILTINS: &str = ". : [ [[ alias break cd command continue echo eval exec exit export false getopts hash kill \
                        local printf pwd read readonly return set shift source test trap true type ulimit umask \
                        unset wait";

/// Programs whose operands are files in the working folder.
const READERS: [&str; 7] = ["[", "cat", "head", "tail", "tee", "test", "touch"];

/// How much of a script is read.
const SCRIPT_LIMIT: u64 = 256 << 10;

/// A command entry, with what it takes to look its programs up.
pub(super) struct Site<'a> {
    pub entry: &'a SettingsEntry,
    pub script: Script,
    launcher: &'a Launcher,
    root: &'a Path,
}

impl<'a> Site<'a> {
    pub(super) fn new(entry: &'a SettingsEntry, launcher: &'a Launcher, root: &'a Path) -> Self {
        let is_powershell =
            entry.node.text("shell") == Some("powershell") && entry.node.get("args").is_none();
        Self {
            entry,
            script: if is_powershell { Script::default() } else { script_of(&entry.node) },
            launcher,
            root,
        }
    }

    fn is_exec(&self) -> bool {
        self.entry.node.get("args").is_some()
    }

    pub(super) fn node(&self) -> &Node {
        self.entry.node.get("command").unwrap_or(&self.entry.node)
    }

    /// The value that the entry gets for a variable.
    pub(super) fn variable(&self, name: &str) -> Option<String> {
        self.launcher.variable(self.entry, name)
    }

    /// The file of the script or program that `command` runs.
    pub(super) fn file(&self, command: &Command) -> Option<PathBuf> {
        let name = self.launcher.expand(self.entry, &command.words[command.script().unwrap_or(0)])?;
        if command.script().is_some() {
            Some(self.root.join(name))
        } else {
            self.launcher.find(&name, self.root)
        }
    }

    /// Puts `new` in the place of a part of the command line, or of a whole word of the exec form.
    pub(super) fn rewrite(&self, span: Range<usize>, new: &str) -> Fix {
        if self.is_exec() {
            return Fix::Replace(span, quoted(new));
        }
        let mut line = self.entry.command().to_owned();
        line.replace_range(span, new);
        Fix::value(self.node(), quoted(&line))
    }

    fn flaw(&self, word: &Word, rule: &'static str, message: impl Into<String>, fix: Fix) -> Flaw {
        Flaw::new(
            rule,
            if self.is_exec() { word.span.clone() } else { self.node().span.clone() },
            message,
            fix,
        )
    }
}

/// The start of a file that is text.
pub(super) fn script_text(path: &Path) -> Option<String> {
    let (mut bytes, file) = (Vec::new(), path.is_file().then(|| File::open(path))?.ok()?);
    (&file).take(512).read_to_end(&mut bytes).ok().filter(|_| !bytes.contains(&0))?;
    file.take(SCRIPT_LIMIT).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}

pub(super) fn check(site: &Site) -> Vec<Flaw> {
    if let Some(flaw) = foreign_variable(site) {
        return vec![flaw];
    }
    let mut flaws = if site.is_exec() { unexpanded(site) } else { bashism(site).into_iter().collect() };
    // A command that looks before it leaps may name what is not there.
    let is_careful = site.script.is_intricate
        || site.script.commands.iter().any(|command| {
            matches!(command.words[0].text().as_str(), "[" | "[[" | "test" | "command" | "which" | "type")
        });
    let may_be_missing = is_careful || (site.is_exec() && !flaws.is_empty());
    let mut has_moved = false;
    for command in &site.script.commands {
        has_moved |= command.words[0].text() == "cd";
        let reads_operands = READERS.contains(&command.words[0].text().as_str());
        let operands = command.words[1..].iter().filter(|_| reads_operands).chain(&command.files);
        let is_lost = |word: &&Word| !has_moved && is_in_client_folder(word);
        flaws.extend(operands.filter(is_lost).map(|word| relative(site, word)));
        for index in [Some(0), command.script()].into_iter().flatten() {
            let word = &command.words[index];
            let is_relative = is_relative(site, word, index);
            flaws.extend((is_relative && !has_moved).then(|| relative(site, word)));
            if !(may_be_missing || is_relative && has_moved) {
                flaws.extend(unstartable(site, word, index));
            }
        }
    }
    flaws
}

fn foreign_variable(site: &Site) -> Option<Flaw> {
    let label = site.entry.label();
    (site.entry.plugin.is_none() && label.contains("CLAUDE_PLUGIN_ROOT")).then(|| {
        let message = "only a plugin's hooks have CLAUDE_PLUGIN_ROOT, so this one cannot start";
        Flaw::at(
            site.node(),
            "command-not-found",
            message,
            Fix::advice(format!("write {}", label.replace("CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR"))),
        )
    })
}

/// Shell syntax where there is no shell.
fn unexpanded(site: &Site) -> Vec<Flaw> {
    let Some(command) = site.script.commands.first() else { return Vec::new() };
    let has_code = command.words.iter().any(|word| matches!(word.text().as_str(), "-c" | "-lc"));
    let home = site.variable("HOME").unwrap_or_default();
    let flaw = |(index, word): (usize, &Word)| {
        let written = word.text();
        let mut meant = PLACEHOLDERS
            .iter()
            .fold(written.clone(), |text, name| text.replace(&format!("${name}"), &format!("${{{name}}}")));
        if let Some(rest) = ["~/", "$HOME/", "${HOME}/"].iter().find_map(|start| meant.strip_prefix(start)) {
            meant = format!("{home}/{rest}");
        }
        if index == 0 {
            meant.retain(|character| character != '"');
        }
        let message = "with `args` there is no shell, and the client expands only ${CLAUDE_PROJECT_DIR}";
        (meant != written)
            .then(|| site.flaw(word, "unexpanded-var", message, site.rewrite(word.span.clone(), &meant)))
    };
    command.words.iter().enumerate().take(if has_code { 1 } else { usize::MAX }).filter_map(flaw).collect()
}

fn bashism(site: &Site) -> Option<Flaw> {
    let message = format!(
        "the client runs this with /bin/sh, which need not know `{}`",
        site.script.bashism.filter(|_| cfg!(unix))?
    );
    let corrected = format!("bash -c {}", hookset::process::quote(site.entry.command()));
    Some(Flaw::at(site.node(), "needs-bash", message, Fix::value(site.node(), quoted(&corrected))))
}

fn is_relative(site: &Site, word: &Word, index: usize) -> bool {
    let text = word.text();
    let is_path = index > 0 || text.contains('/');
    let is_anchored = text.starts_with(['$', '~', '"', '/']) || Path::new(&text).is_absolute();
    let is_whole_line = site.is_exec() && index == 0 && text.contains(' ');
    is_path && !is_anchored && !is_whole_line
}

/// Any other file may be meant for the folder that the agent is in.
fn is_in_client_folder(word: &Word) -> bool {
    word.text().trim_start_matches("./").starts_with(".claude/")
}

fn relative(site: &Site, word: &Word) -> Flaw {
    let base = if site.entry.plugin.is_some() { "CLAUDE_PLUGIN_ROOT" } else { "CLAUDE_PROJECT_DIR" };
    let corrected = match site.is_exec() {
        true => format!("${{{base}}}/{}", word.text().trim_start_matches("./")),
        false => format!("\"${base}\"/{}", site.entry.command()[word.span.clone()].trim_start_matches("./")),
    };
    let message = format!("hooks start in the agent's folder, so `{}` is gone after a `cd`", word.text());
    site.flaw(word, "relative-command", message, site.rewrite(word.span.clone(), &corrected))
}

fn unstartable(site: &Site, word: &Word, index: usize) -> Option<Flaw> {
    let name = site.launcher.expand(site.entry, word)?;
    if !site.is_exec() && among(&name, BUILTINS) {
        return None;
    }
    let advise =
        |rule, message: String, advice: String| Some(site.flaw(word, rule, message, Fix::Advice(advice)));
    let found = if index > 0 { Some(site.root.join(&name)) } else { site.launcher.find(&name, site.root) };
    let Some(file) = found.filter(|file| {
        file.is_file()
            || (index > 0 && file.is_dir())
            || (cfg!(windows) && file.with_extension("exe").is_file())
    }) else {
        let place = if index == 0 && !name.contains('/') { "is not on PATH" } else { "does not exist" };
        let effect = if site.entry.blocks_on_failure() { ", so `onFailure` blocks every time" } else { "" };
        return advise("command-not-found", format!("`{name}` {place}{effect}"), remedy(site, &name));
    };
    if index > 0 || cfg!(windows) {
        return None;
    }
    let shown = ui::path(&file);
    if which::which(&file).is_err() {
        return advise(
            "not-executable",
            format!("{shown} is not executable"),
            format!("run chmod +x {}", hookset::process::quote(&file.to_string_lossy())),
        );
    }
    let text = script_text(&file)?;
    let interpreter = match file.extension().and_then(|extension| extension.to_str()) {
        Some("py") => "python3",
        Some("js" | "mjs" | "cjs") => "node",
        Some("rb") => "ruby",
        _ => "bash",
    };
    match text.split('\n').next()? {
        first if first.starts_with("#!") && first.ends_with('\r') => advise(
            "missing-shebang",
            format!("the #! line of {shown} ends in CRLF, so it names no program"),
            format!("save {shown} with LF line endings"),
        ),
        first if first.starts_with("#!") => None,
        _ => advise(
            "missing-shebang",
            format!("{shown} does not start with a #! line"),
            format!("make its first bytes #!/usr/bin/env {interpreter}"),
        ),
    }
}

fn remedy(site: &Site, name: &str) -> String {
    match name.split_once(' ').filter(|(program, _)| {
        site.is_exec() && site.launcher.find(program, site.root).is_some_and(|file| file.is_file())
    }) {
        Some((program, args)) => format!(
            r#"write "command": {}, "args": {}"#,
            quoted(program),
            Node::texts(args.split_whitespace())
        ),
        None if family::has(name_of(name)) => {
            let words = format!("{} {}", name_of(name), site.entry.scope_flag());
            format!("install it and run `hookctl add {words}`, or run `hookctl remove {words}`")
        }
        None => "install it, or write its full path, as in \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/NAME".into(),
    }
}
