//! The home folder, temp folders and build output: what every hook must see alike.

use std::borrow::Cow;
use std::env;
use std::path::{Path, PathBuf};

use crate::Project;
pub use hookset_effects::expand_home;
use hookset_effects::{Place, matches_any};

/// The temp folders that a system has, whatever `TMPDIR` says.
pub const SYSTEM_TEMP_FOLDERS: &str = "/tmp /var/tmp /dev/shm /private/tmp /private/var/tmp";

/// Folders that a package manager, a compiler or a test runner has to itself, besides those that are never source.
const TOOL_FOLDERS: &str = "\
    bower_components jspm_packages .pnpm-store .pnp .npm Pods elm-stuff target .stack-work \
    dist-newstyle DerivedData .gradle .cxx .dart_tool .elixir_ls __pypackages__ .venv* venv .tox .nox \
    .eggs .hypothesis .next .nuxt .turbo .cache .*[-_]cache";

/// Other output. People and scripts put files there too.
const OUTPUT_FOLDERS: &str = "\
    dist build out obj _build .build builddir cmake-build-* CMakeFiles bazel-* buck-out zig-out zig-cache *.dSYM \
    *.egg-info *.dist-info .ipynb_checkpoints .benchmarks htmlcov coverage .nyc_output lcov-report test-results \
    playwright-report blob-report allure-results TestResults mutants.out* .stryker-tmp \
    .output .svelte-kit .astro .angular .docusaurus .expo .nx .vite .vite-temp .swc .wxt \
    .webpack .serverless .aws-sam cdk.out .terraform .open-next .react-router .contentlayer _site \
    storybook-static __generated__ tmp temp .tmp .temp";

/// Names that source has too, so they count only where git ignores them.
const OUTPUT_IF_IGNORED: &str = "bin vendor deps Carthage cache gen generated \
    build[-_]* dist[-_]* target[-_]* *[-_]build *[-_]dist";

const OUTPUT_FILES: &str = "\
    *.pyc *.pyo *.o *.a *.so *.dylib *.class *.beam *.gcda *.gcno *.profraw *.tsbuildinfo *.js.map \
    .coverage .coverage.* .eslintcache .stylelintcache .DS_Store ._* Thumbs.db *:Zone.Identifier \
    *.log *.tmp *.swp *.swo *~ *.orig *.rej *.bak *.snap.new *.pending-snap";

/// Files by which a tool marks a folder of any name as its own.
pub const OUTPUT_MARKERS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"];

/// `path` from `folder`, or from the home folder if it starts with `~`.
pub fn absolute(path: impl AsRef<Path>, folder: &Path) -> PathBuf {
    expand_home(&path, env::home_dir()).unwrap_or_else(|| folder.join(path))
}

/// The pieces of a command or a script that could be paths, whatever is done to them.
pub fn possible_in(text: &str) -> impl Iterator<Item = &str> {
    // A name may hold these, but they also join paths to other things, as in `-v ./data:/data`.
    const JOINTS: [char; 6] = [',', ':', '?', '[', ']', '\\'];
    let words = text.split(|c: char| c.is_whitespace() || "\"'`=;()<>|&".contains(c));
    let bare = words.flat_map(|word| word.split(JOINTS).chain(word.contains(JOINTS).then_some(word)));
    let quoted = text.split(['"', '\'']).skip(1).filter(|piece| piece.contains(' ') && !piece.contains('\n'));
    bare.chain(quoted).filter(|word| (1..1000).contains(&word.len()))
}

/// A shell's `word` with `~` in the place of a leading `$HOME`, as [`absolute`] takes it.
pub fn with_tilde(word: &str) -> Cow<'_, str> {
    let rest = ["$HOME/", "${HOME}/"].iter().find_map(|start| word.strip_prefix(start));
    rest.map_or(word.into(), |rest| format!("~/{rest}").into())
}

/// `path` from `~`, if it lies in the home folder.
pub fn from_home(path: &Path) -> Option<PathBuf> {
    let home = env::home_dir()?;
    let rest = path.strip_prefix(&home).or_else(|_| path.strip_prefix(Project::resolve(&home))).ok()?;
    Some(Path::new("~").components().chain(rest.components()).collect())
}

/// The folder that holds every [`State`](crate::State): `hookset` in the user's state folder.
pub fn state_folder() -> PathBuf {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let base = variable("XDG_STATE_HOME").or_else(|| variable("LOCALAPPDATA").filter(|_| cfg!(windows)));
    base.unwrap_or_else(|| env::home_dir().unwrap_or_else(env::temp_dir).join(".local/state")).join("hookset")
}

/// The folder that holds all that hook-undo keeps: `hookset/history` in the user's data folder.
pub fn history_folder() -> PathBuf {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let base = variable("XDG_DATA_HOME").or_else(|| variable("LOCALAPPDATA").filter(|_| cfg!(windows)));
    let base =
        base.unwrap_or_else(|| env::home_dir().unwrap_or_else(env::temp_dir).join(".local").join("share"));
    base.join("hookset").join("history")
}

/// All temp folders, with symlinks resolved. A home folder or a project may lie in one.
pub fn temp_folders(place: &Place) -> impl Iterator<Item = PathBuf> + use<> {
    let folders = SYSTEM_TEMP_FOLDERS.split(' ').map(PathBuf::from).chain([place.temp()]);
    folders.map(|folder| Project::resolve(&folder)).filter(|folder| folder.parent().is_some())
}

/// Whether a folder of this name is a tool's beyond doubt. A project may have a `target` or a `venv` of its own.
pub fn is_never_source(name: &str) -> bool {
    matches!(name, "node_modules" | "__pycache__")
}

/// Whether `path` lies in a temp folder, and not in a home folder or a `project` within that. Both are resolved.
pub fn is_in_temp(path: &Path, place: &Place, project: &Path) -> bool {
    temp_folders(place).filter(|temp| path.starts_with(temp)).max().is_some_and(|temp| {
        let mut kept = place.home().map(|home| Project::resolve(&home)).into_iter().chain([project.into()]);
        !kept.any(|folder| path.starts_with(&folder) && folder.starts_with(&temp))
    })
}

/// Whether a folder of this name holds only what a tool put there, as `node_modules` does. It is build output.
pub fn is_tool_folder(name: &str) -> bool {
    is_never_source(name) || matches_any(name, TOOL_FOLDERS)
}

/// Whether a folder of this name is build output: a build, a package manager or a test run makes it again.
pub fn is_output_folder(name: &str) -> bool {
    is_tool_folder(name) || matches_any(name, OUTPUT_FOLDERS)
}

/// Whether a folder of this name is build output where git ignores it, as `vendor` is.
pub fn is_output_folder_if_ignored(name: &str) -> bool {
    matches_any(name, OUTPUT_IF_IGNORED)
}

/// Whether a file of this name is build output.
pub fn is_output_file(name: &str) -> bool {
    matches_any(name, OUTPUT_FILES)
}

/// The outermost build output below `root` that is `path` or holds it. Git may still track files in it.
pub fn output_around<'a>(
    path: &'a Path,
    root: &Path,
    is_ignored: impl Fn(&Path) -> bool,
) -> Option<&'a Path> {
    let below_root = || path.ancestors().take_while(|part| *part != root && part.starts_with(root));
    let is = |part: &Path, test: fn(&str) -> bool| {
        part.file_name().and_then(|name| name.to_str()).is_some_and(test)
    };
    let marked = |part: &Path| OUTPUT_MARKERS.iter().any(|marker| part.join(marker).is_file());
    (below_root().filter(|part| is(part, is_output_folder)).last())
        .or_else(|| Some(path).filter(|path| is(path, is_output_file) && !path.is_dir()))
        .or_else(|| {
            below_root()
                .find(|part| marked(part) || is(part, is_output_folder_if_ignored) && is_ignored(part))
        })
}
