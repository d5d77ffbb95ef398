//! PowerShell and cmd, as far as their common commands go. They read the same on every system.

mod arguments;
mod cmd;
mod cmdlets;
mod parameters;
mod powershell;

pub(crate) use cmd::{play_builtin, start as start_cmd};
pub(crate) use powershell::{play as powershell, script as powershell_script, start as start_powershell};

use crate::machine::Machine;
use crate::model::Word;
use crate::paths;

/// A Windows path, with forward slashes. On another system, a user's profile stands for the home
/// folder and the usual temp folders for the temp folder.
pub(crate) fn path(m: &mut Machine, word: &Word) -> Word {
    if word.listing().is_some() {
        return word.clone();
    }
    let text = word.map_known(|known| known.replace('\\', "/"));
    let lower = text.to_ascii_lowercase();
    let after = |start: usize, folder: &str| {
        let rest = lower.get(start..)?.strip_prefix(folder)?;
        (rest.is_empty() || rest.starts_with('/')).then(|| &text[text.len() - rest.len()..])
    };
    let foreign = !cfg!(windows) && paths::has_drive(&text);
    let user = after(2, "/users").filter(|rest| foreign && rest.len() > 1);
    let profile =
        after(0, "~").or(user.map(|rest| rest[1..].find('/').map_or("", |slash| &rest[1 + slash..])));
    let local_temp = profile.and_then(|rest| after(text.len() - rest.len(), "/appdata/local/temp"));
    let temp = local_temp
        .or_else(|| ["/temp", "/tmp", "/windows/temp"].iter().find_map(|folder| after(2, folder)))
        .filter(|_| foreign);
    match (temp, profile) {
        (Some(rest), _) => text.part(rest).between(&paths::portable(&m.place.temp()), ""),
        (_, Some(rest)) => {
            let home = m.home();
            m.joined([&home, &text.part(rest)], "")
        }
        _ => text,
    }
}

/// The files that a word names. Here the commands expand globs, not the shell.
fn files(m: &mut Machine, word: &Word) -> Vec<Word> {
    let path = path(m, word);
    m.globbed(&Word { glob: word.glob.clone(), ..path })
}

/// An environment variable, whose name may be in any letter case.
fn variable(m: &mut Machine, name: &str) -> Word {
    let name = name.to_ascii_uppercase();
    let value = m.variable(&name, None);
    let in_profile = match name.as_str() {
        _ if value.is_known() => return value,
        "TEMP" | "TMP" => return paths::portable(&m.place.temp()).into(),
        "APPDATA" => "~/AppData/Roaming",
        "LOCALAPPDATA" => "~/AppData/Local",
        _ => return value,
    };
    path(m, &in_profile.into())
}

/// Run a program that is no builtin.
fn external(m: &mut Machine, words: &[Word]) {
    let is_path =
        |word: &Word| word.starts_with('~') || (word.contains('\\') && !word.contains(['\n', '(', '|', ';']));
    let shell = words.first().is_some_and(|name| {
        name.starts_with("cmd") || name.starts_with("pwsh") || name.starts_with("powershell")
    });
    let words: Vec<Word> =
        words.iter().map(|word| if is_path(word) && !shell { path(m, word) } else { word.clone() }).collect();
    m.child(|m| m.start(&words));
}
