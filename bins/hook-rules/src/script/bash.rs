//! Which bash runs the scripts.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use hookset::client::BASH_VARIABLE;
use hookset::{Context, Result};

pub(super) fn command() -> Result<Command> {
    if !cfg!(windows) {
        return Ok(Command::new("bash"));
    }
    let found = of_git_for_windows(|name| env::var_os(name));
    found
        .map(Command::new)
        .with_context(|| format!("there is no Git Bash; install Git for Windows or set {BASH_VARIABLE}"))
}

/// Never the `bash` on `PATH`, which is usually WSL's and sees other files and programs.
fn of_git_for_windows(variable: impl Fn(&str) -> Option<OsString>) -> Option<PathBuf> {
    let usual = [("ProgramFiles", "Git"), ("ProgramFiles(x86)", "Git"), ("LOCALAPPDATA", "Programs/Git")];
    let usual =
        usual.into_iter().filter_map(|(name, below)| Some(PathBuf::from(variable(name)?).join(below)));
    let path = variable("PATH").unwrap_or_default();
    // git.exe lies in `cmd`, `bin` or `mingw64/bin`. A relative folder would be the project's.
    let with_git =
        env::split_paths(&path).filter(|folder| folder.is_absolute() && folder.join("git.exe").is_file());
    let above_git =
        with_git.flat_map(|folder| Vec::from_iter(folder.ancestors().skip(1).take(2).map(PathBuf::from)));
    let installed = usual.chain(above_git).map(|git| git.join("bin").join("bash.exe"));
    variable(BASH_VARIABLE).map(PathBuf::from).into_iter().chain(installed).find(|bash| bash.is_file())
}

#[cfg(test)]
mod tests {
    use hookset_testkit::Sandbox;

    use super::*;

    #[test]
    fn windows_takes_gits_bash_and_never_wsls() {
        let sandbox = Sandbox::awkward();
        let path = env::join_paths(["System32", "tools/git/mingw64/bin"].map(|folder| sandbox.path(folder)));
        let find = || {
            of_git_for_windows(|name| match name {
                "PATH" => path.as_ref().ok().cloned(),
                "ProgramFiles" => Some(sandbox.path("Program Files").into()),
                BASH_VARIABLE => Some(sandbox.path("own/bash.exe").into()),
                _ => None,
            })
        };
        sandbox.write("System32/bash.exe", "");
        sandbox.write("tools/git/mingw64/bin/git.exe", "");
        assert_eq!(find(), None);
        for better in ["tools/git/bin/bash.exe", "Program Files/Git/bin/bash.exe", "own/bash.exe"] {
            let better = sandbox.write(better, "");
            assert_eq!(find(), Some(better));
        }
    }
}
