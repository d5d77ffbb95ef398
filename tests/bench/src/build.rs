//! Building the programs to be timed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use hookset_testkit::{Sandbox, binary, cargo_build};

/// The program that does nothing.
pub(crate) const EMPTY: &str = "hookset-empty";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Build {
    /// As `make install` builds it.
    Default,
    /// As `make dist` builds it.
    Static,
    /// Quick to compile, for checking scenarios.
    Debug,
}

impl Build {
    /// The path of a binary, which is built on first use.
    pub(crate) fn binary(self, name: &'static str) -> PathBuf {
        static BUILT: Mutex<BTreeMap<(Build, &str), PathBuf>> = Mutex::new(BTreeMap::new());
        BUILT.lock().unwrap().entry((self, name)).or_insert_with(|| self.compile(name)).clone()
    }

    /// Puts these binaries on a sandbox's `PATH`.
    pub(crate) fn install(self, sandbox: &Sandbox, names: impl IntoIterator<Item = &'static str>) {
        for name in names {
            sandbox.put_on_path(&self.binary(name), name);
        }
    }

    /// Together with all others, since that decides the features of its dependencies.
    fn compile(self, name: &str) -> PathBuf {
        let flags: &[&str] = match self {
            Self::Default => &["--profile", "local"],
            Self::Static => &["--release", "--config", ".cargo/static.toml"],
            Self::Debug => return binary(name),
        };
        let packages = ["--package", "hook-*", "--package", "hookctl", "--package", EMPTY];
        installed(&cargo_build(&[&packages[..], flags, &["--bin", name]].concat()))
    }
}

/// A fresh copy of a program. The linker leaves its output in small pages of the file cache, which
/// cost up to 0.15 ms more to map, and whether they are still there is chance.
pub(crate) fn installed(program: &Path) -> PathBuf {
    let folder = program.with_file_name("timed");
    let copy = folder.join(program.file_name().unwrap());
    fs::create_dir_all(folder).unwrap();
    fs::remove_file(&copy).ok();
    fs::copy(program, &copy).unwrap();
    copy
}
