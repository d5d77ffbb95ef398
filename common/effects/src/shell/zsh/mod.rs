//! Where zsh gives a word another meaning than Bash does.

mod globs;

pub(super) use globs::{glob, without_exclusions};

use crate::machine::Machine;
use crate::model::Word;
use crate::pattern::among;

/// `=rm` is the path of `rm`.
pub(super) fn names_program(word: &str) -> bool {
    word.strip_prefix('=').is_some_and(|name| name.starts_with(char::is_alphabetic))
}

/// `setopt`, `unsetopt` and `emulate`.
pub(super) fn set_options(m: &mut Machine, builtin: &str, words: &[Word]) {
    let options = &mut m.shell.options;
    for word in words {
        let Some(zsh) = &mut options.zsh else { return };
        let name = word.to_ascii_lowercase().replace('_', "");
        let on = (builtin == "setopt") != name.starts_with("no");
        match name.strip_prefix("no").unwrap_or(&name) {
            shell if builtin == "emulate" && among(shell, "sh ksh bash") => options.zsh = None,
            _ if builtin == "emulate" => {}
            "errexit" => options.exit_on_error = on,
            "pipefail" => options.pipe_fail = on,
            "allexport" => options.export_all = on,
            "xtrace" => options.trace = on,
            "globdots" | "dotglob" => options.dot_glob = on,
            "bareglobqual" => zsh.qualifiers = on,
            "equals" => zsh.equals = on,
            "extendedglob" => zsh.extended_glob = on,
            "nullglob" | "cshnullglob" => zsh.null_glob = on,
            "glob" => zsh.no_glob = !on,
            "shwordsplit" => zsh.word_split = on,
            _ => {}
        }
    }
}
