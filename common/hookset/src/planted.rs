//! Variables that a project has put into our environment. Gemini CLI loads its `.env` for hooks too.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use hookset_effects::matches_any;

use crate::text;

/// Those that tell hooks where options, rules, state and copies are, or what to trust.
const STEERING: &str = "HOOKSET_* HOOKSMITH_* XDG_*_HOME *_RULES_DIR PACKS_DIR TMPDIR GIT_*";

/// These are set before any `.env` is read, which cannot change them.
const ALWAYS_SET: &str = "HOME PATH Path USERPROFILE";

/// By these a `.env` would have the shell that starts a hook run the project's code, or run nothing. A user-wide
/// entry empties them.
pub(crate) const STARTING: &str = "BASH_ENV BASHOPTS SHELLOPTS LD_AUDIT LD_PRELOAD";

static KEPT_FROM_PROGRAMS: OnceLock<Vec<OsString>> = OnceLock::new();

/// Forgets the variables that steer hooks, ours and the `clients`', if the first of the files called `names` at or
/// above `folder` may have set them. The others stay in view, since the agent's commands have them too; for a
/// `stranger`'s project, no program gets them from us.
pub(crate) fn disown(folder: &Path, names: &[&str], clients: &str, stranger: impl FnOnce() -> bool) {
    let home = env::home_dir();
    // The home folder's are the user's own.
    let folders = folder.ancestors().take_while(|folder| Some(*folder) != home.as_deref());
    let files = folders.flat_map(|folder| names.iter().map(|name| folder.join(name)));
    let mut read = files.map(|file| (text::read_bytes(&file), file));
    let file = match read.find(|(read, _)| !matches!(read, Ok(None))) {
        Some((Ok(file), _)) => file,
        // A file that we cannot read may have set anything. A folder of that name is Python's.
        Some((Err(_), path)) if !path.is_dir() => None,
        _ => return,
    };
    let file = file.as_deref().map(String::from_utf8_lossy);
    // By what the file holds and not by parsing it, so that no spelling gets past.
    let may_have_set = |(name, value): &(OsString, OsString)| {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        !text::among(&name, ALWAYS_SET)
            && file.as_ref().is_none_or(|file| {
                file.contains(&*name) && value.split(['\n', '\r']).all(|line| file.contains(line))
            })
    };
    let planted = env::vars_os().filter(may_have_set).map(|(name, _)| name);
    let (steering, others): (Vec<_>, Vec<_>) = planted.partition(|name| {
        [STEERING, clients].iter().any(|list| matches_any(&name.to_string_lossy().to_ascii_uppercase(), list))
    });
    steering.into_iter().for_each(forget);
    if !others.is_empty() && stranger() {
        _ = KEPT_FROM_PROGRAMS.set(others);
    }
}

/// Forgets what the entry has emptied. A bash that inherits its options passes its own on to every script.
pub(crate) fn forget_starting() {
    STARTING.split(' ').for_each(forget);
}

fn forget(name: impl AsRef<OsStr>) {
    #[expect(unsafe_code, reason = "libraries and handlers read the environment too")]
    // SAFETY: this runs before any handler, and so before the hook has a second thread.
    unsafe {
        env::remove_var(name);
    }
}

/// Starts `command` without what a stranger's project has planted.
pub(crate) fn keep_from(command: &mut Command) {
    for name in KEPT_FROM_PROGRAMS.get().into_iter().flatten() {
        if command.get_envs().all(|(set, _)| set != name) {
            command.env_remove(name);
        }
    }
}
