//! Killing processes wholesale, which takes the user's other work with it.

use hookset::effects::{Run, Word};
use hookset_guard::{Scene, among, matches_any, matches_command};

use crate::options::{Finding, Rule};
use crate::zones::Zones;

/// Runtimes, shells, browsers, editors and terminals, in lower case with `-` for a space.
const SHARED_PROGRAMS: &str = "\
    node nodejs deno bun python pythonw py pypy ruby perl php java javaw dotnet mono beam beam.smp erl go lua r \
    julia electron sh bash zsh fish dash ksh csh tcsh nu pwsh powershell cmd \
    chrome google-chrome* chrome-helper chromium chromium-browser firefox firefox-* safari msedge microsoft-edge \
    edge brave brave-browser opera vivaldi arc \
    code code-insiders code-helper visual-studio-code vscode codium cursor windsurf zed vi vim nvim gvim emacs \
    nano helix hx subl sublime_text sublime-text idea pycharm webstorm goland xcode devenv claude \
    tmux screen terminal iterm gnome-terminal* konsole alacritty kitty wezterm* ghostty windowsterminal explorer";

pub(crate) fn judge(zones: &Zones, run: &Run) -> Option<Finding> {
    let victims = match run.canonical() {
        "kill" | "pkill" | "killall" if only_probes(run) => return None,
        "killall5" => Some(EVERYTHING.into()),
        "kill" if run.operands().iter().any(|pid| pid == "-1") => Some(EVERYTHING.into()),
        "kill" => listed(zones, run),
        "stop-process" => selected(run).or_else(|| listed(zones, run)),
        "pkill" | "killall" | "taskkill" => selected(run),
        _ => None,
    }?;
    let harm = format!("{} would end {victims}, the user's own among them", Scene::quote(run));
    Some(Finding::deny(
        Rule::KillBroad,
        harm,
        "Kill the process by its id, or use `pkill -f` with the script's name.",
    ))
}

const EVERYTHING: &str = "every process";

fn only_probes(run: &Run) -> bool {
    run.value("--signal -s -n").is_some_and(|signal| signal == "0")
        || (run.has("-l -L --list") && !run.is("pkill"))
}

/// The processes that a pipeline or a substitution lists for `run`, if they are too many.
fn listed(zones: &Zones, run: &Run) -> Option<String> {
    let feeders = zones.effects.feeders(run);
    let all = |program: &'static str| feeders.iter().filter(move |feeder| among(feeder.canonical(), program));
    let filters: Vec<_> = all("grep rg awk sed where-object").filter_map(|filter| wanted(filter)).collect();
    if !filters.iter().all(|pattern| shared_program(pattern).is_some()) {
        return None;
    }
    let by_name = all("pgrep pidof get-process").find_map(|lister| selected(lister));
    by_name.or_else(|| {
        let ps = all("ps").next()?;
        match filters.first().map(String::as_str).or(ps.value("-C").map(Word::as_str)) {
            Some(pattern) => shared_program(pattern),
            None => (!ps.has("-p --ppid --pid -g")).then(|| EVERYTHING.into()),
        }
    })
}

/// What a line must hold to pass a filter, if anything.
fn wanted(filter: &Run) -> Option<String> {
    let first = filter.value("-e --regexp").or(filter.operands().first())?.as_str();
    match filter.canonical() {
        "grep" | "rg" if filter.has("-v --invert-match") => None,
        "awk" | "sed" if !first.contains(['/', '=', '~']) || first.starts_with("s/") => None,
        "awk" | "sed" => Some(first.split('/').nth(1).unwrap_or(first).into()),
        _ => Some(first.into()),
    }
}

/// The processes that a program's own arguments select, if they are too many.
fn selected(run: &Run) -> Option<String> {
    let names = || run.operands().iter().filter(|name| name.is_known());
    match run.canonical() {
        "taskkill" => run.values("-im").find_map(|name| shared_program(name)),
        "stop-process" | "get-process" if matches_command(run, "+-id") => None,
        "get-process" if run.operands().is_empty() => Some(EVERYTHING.into()),
        "stop-process" | "get-process" => {
            names().flat_map(|word| word.split(',')).filter(|name| !name.is_empty()).find_map(shared_program)
        }
        _ if run.has("-P --parent -g --pgroup -t --terminal -F --pidfile") => None,
        "pkill" | "pgrep" if run.has("-s --session") => None,
        _ if run.operands().is_empty() => {
            run.has("-u -U -G --user --euid --uid --group").then(|| "every process of a user".into())
        }
        _ => names().find_map(|name| shared_program(name)),
    }
}

/// Describes the processes that `pattern` picks, if it is no more than the name of a shared program.
fn shared_program(pattern: &str) -> Option<String> {
    pattern.split('|').find_map(|choice| {
        let bare = choice.replace(['^', '$', '[', ']', '(', ')', '\\'], "").to_ascii_lowercase();
        let bare = bare.trim_matches(['.', '*', '+', ' ']);
        if bare.is_empty() {
            return Some(EVERYTHING.into());
        }
        let name =
            bare.rsplit_once("bin/").filter(|(folder, _)| !folder.contains(' ')).map_or(bare, |path| path.1);
        let name = name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let shared = !name.contains(" -") && matches_any(&name.replace(' ', "-"), SHARED_PROGRAMS);
        shared.then(|| format!("every {name} process"))
    })
}
