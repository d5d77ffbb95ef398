//! A copy of the file for the formatter to rewrite.
//!
//! What a formatter prints cannot be trusted: biome replaces characters in it, and settings that are code add to
//! it. On the file itself, it would overwrite an edit made while it runs. So it formats a copy in place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Child, Command, Stdio};

use hookset::effects::matches_any;
use hookset::text::read_or_empty;
use hookset::{Project, text};
use tempfile::TempDir;

use crate::formatters::Formatter;
use crate::settings::{extension_of, folder_of, name_of, names_in};

/// In a folder with more entries, only the settings are linked.
const MOST_LINKS: usize = 1000;

pub(crate) struct Scratch {
    folder: TempDir,
    /// What the copy's path has more than the file's.
    detour: String,
    pub copy: PathBuf,
    _sweeper: Option<Child>,
}

impl Scratch {
    /// The file's whole path and the settings along it, below a temporary folder. Every pattern in
    /// those settings then matches as it does in the project. `named` are further settings files.
    pub(crate) fn mirror(
        project: &Project,
        file: &Path,
        formatter: Formatter,
        named: &[PathBuf],
    ) -> io::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("hookset-")
            .tempdir_in(Project::resolve(&std::env::temp_dir()))?;
        let mut scratch = Self {
            detour: folder.path().display().to_string(),
            folder,
            copy: PathBuf::new(),
            _sweeper: None,
        };
        scratch.copy = scratch.twin(file);
        fs::create_dir_all(folder_of(&scratch.copy))?;
        File::create_new(&scratch.copy)?;
        // Prettier's search must end here, as anyone may put a `prettier.config.js` into the folder above.
        fs::write(scratch.folder.path().join(".prettierrc"), "{}")?;
        if let Some(checkout) = project.checkout() {
            fs::create_dir(scratch.twin(&checkout.top.join(".git")))?;
        }

        let mut linked = Vec::new();
        for folder in file.ancestors().skip(1) {
            let names = names_in(folder);
            // Prettier's settings and plugins are code, and may load anything.
            let takes_all = folder.starts_with(project.top()) && names.len() <= MOST_LINKS;
            for name in &names {
                let is_setting = matches_any(name, formatter.row().settings);
                match formatter {
                    Formatter::Prettier if takes_all || is_setting => linked.push(folder.join(name)),
                    Formatter::Prettier | Formatter::Biome if name == "node_modules" => {
                        linked.push(folder.join(name))
                    }
                    _ if is_setting => scratch.bring(&folder.join(name))?,
                    _ => {}
                }
            }
        }
        if formatter != Formatter::Prettier {
            named.iter().try_for_each(|file| scratch.bring(file))?;
        }
        // Links come last, so that nothing is written through one.
        linked.iter().try_for_each(|real| link(real, &scratch.twin(real)))?;
        Ok(scratch)
    }

    /// In a folder beside the file, for a command of which nothing is known. It has the same name, and the same
    /// settings above it.
    pub(crate) fn beside(file: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(".hookset-").tempdir_in(folder_of(file))?;
        let _sweeper = cfg!(unix).then(|| sweeper(folder.path()).ok()).flatten();
        let copy = folder.path().join(file.file_name().unwrap_or_default());
        File::create_new(&copy)?.set_permissions(fs::metadata(file)?.permissions())?;
        // rustfmt follows `mod`, and goimports reads the whole package.
        let extension = extension_of(file);
        for name in if matches_any(extension, "rs go") { names_in(folder_of(file)) } else { Vec::new() } {
            let real = file.with_file_name(&name);
            if extension_of(&real) == extension
                || (extension == "rs" && !name.starts_with('.') && real.is_dir())
            {
                link(&real, &folder.path().join(name))?;
            }
        }
        Ok(Self { detour: format!("{}{MAIN_SEPARATOR}", name_of(folder.path())), folder, copy, _sweeper })
    }

    /// Where a path of the project lies in a [`mirror`](Self::mirror).
    pub(crate) fn twin(&self, real: &Path) -> PathBuf {
        let parts = real.components().filter(|part| matches!(part, Component::Normal(_)));
        self.folder.path().components().chain(parts).collect()
    }

    /// What a formatter said, with the file's path for the copy's.
    pub(crate) fn as_in_project(&self, said: &[u8]) -> String {
        text::decode(said).replace(&self.detour, "")
    }

    /// Copies a settings file, and those that it names, as with `extend`.
    fn bring(&self, file: &Path) -> io::Result<()> {
        let twin = self.twin(file);
        if twin.exists()
            || !file.is_file()
            || file.components().any(|part| part.as_os_str() == "node_modules")
        {
            return Ok(());
        }
        fs::create_dir_all(folder_of(&twin))?;
        File::create_new(twin)?.write_all(&fs::read(file)?)?;
        if !matches_any(extension_of(file), "toml json jsonc") || name_of(file) == "package.json" {
            return Ok(());
        }
        let text = read_or_empty(file);
        let mut names =
            text.split(['"', '\'']).filter(|name| matches_any(name, "*.toml *.json *.jsonc *.grit"));
        names.try_for_each(|name| self.bring(&joined(folder_of(file), name)))
    }
}

/// Removes the folder once the hook has ended, so that a killed hook leaves nothing in `git status`.
fn sweeper(folder: &Path) -> io::Result<Child> {
    let mut command = Command::new("sh");
    command.args(["-c", r#"trap '' HUP INT TERM; read -r _; [ ! -e "$0" ] || rm -rf -- "$0""#]).arg(folder);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

/// `name` from `folder`, with `..` taken as a formatter takes it: without regard to symlinks.
pub(crate) fn joined(folder: &Path, name: &str) -> PathBuf {
    Path::new(name).components().fold(folder.into(), |path: PathBuf, part| match part {
        Component::ParentDir => folder_of(&path).into(),
        Component::CurDir => path,
        part => path.join(part),
    })
}

/// What is there already stays.
fn link(real: &Path, twin: &Path) -> io::Result<()> {
    if twin.symlink_metadata().is_ok() {
        return Ok(());
    }
    #[cfg(unix)]
    return std::os::unix::fs::symlink(real, twin);
    // A symlink needs a privilege there.
    #[cfg(windows)]
    match fs::metadata(real) {
        Ok(entry) if entry.is_dir() => junction::create(real, twin),
        Ok(entry) if entry.len() < 1 << 20 => fs::copy(real, twin).map(drop),
        _ => Ok(()),
    }
}
