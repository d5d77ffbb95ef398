//! How much must be looked at for a call.

use std::fs;
use std::path::{Path, PathBuf};

use hookset::effects::{Effects, Location, Run, Target, Write, WriteKind};
use hookset::text::{self, among};
use hookset::{Checkout, Project, ToolClass, Value, paths};
use hookset_history::{Reach, Store, is_too_wide};

use crate::mentions;

/// Programs that change no file but those that `effects` lists. Any other may change anything.
const PLAIN: &str = "\
    cd pushd popd pwd exit return break continue : true false test [ [[ set shopt shift unset read export declare \
    typeset local readonly let sleep umask echo printf printenv which type whereis dirname basename realpath readlink \
    ls stat du df eza lsof date seq expr uname hostname whoami id uptime nproc free ps pgrep jobs clear \
    wc cksum md5sum shasum sha1sum sha256sum sha512sum file cmp cat bat head tail sort tac rev nl fold column paste \
    join comm od hexdump strings base64 zcat diff tr cut jq tee grep rg fd \
    rm mv cp mkdir touch truncate shred dd env command builtin time timeout nice sudo xargs hook-undo";

const PLAIN_GIT: &str = "status log diff show blame grep rev-parse rev-list ls-files ls-tree cat-file describe \
    shortlog merge-base for-each-ref show-ref check-ignore";

/// The most entries of a folder outside the project that a call only may change.
const MOST_OUTSIDE: usize = 2_000;

/// What a call is, as far as history cares.
pub(crate) struct Deed {
    pub effects: Effects,
    /// It may do more than its effects say.
    is_open: bool,
}

impl Deed {
    /// `None` if the call is known to change nothing.
    pub(crate) fn of(class: Option<ToolClass>, input: &Value, effects: Effects) -> Option<Self> {
        let command = input["command"].as_str().unwrap_or_default();
        let is_known = |target: &Target| matches!(target.location, Location::Exact | Location::Remote);
        let is_open = matches!(class, Some(ToolClass::Mcp | ToolClass::Worktrees))
            || class == Some(ToolClass::Edits) && effects.writes.is_empty() && effects.deletes.is_empty()
            || !effects.unknowns.is_empty()
            || !targets(&effects).all(is_known)
            || !effects.runs.iter().all(|run| is_plain(run) && !is_called_by_path(run, command));
        // A revert must know which calls are still running beside it.
        let matters = is_open
            || targets(&effects).next().is_some()
            || effects.runs.iter().any(|run| run.is("hook-undo"));
        matters.then_some(Self { effects, is_open })
    }

    /// Whether it does no more than change parts of files, which is never worth a word.
    pub(crate) fn only_edits(&self) -> bool {
        let is_edit = |write: &Write| matches!(write.kind, WriteKind::Edit | WriteKind::Append);
        !self.is_open && self.effects.deletes.is_empty() && self.effects.writes.iter().all(is_edit)
    }

    pub(crate) fn reach(&self, project: &Project, input: &Value) -> Reach {
        let top = Store::top_of(project);
        let mut reach = if self.is_open { whole(project) } else { Reach::default() };
        let is_modest = |path: &Path| path.starts_with(top) || !is_too_wide(path) && is_small(path);
        for write in self.effects.writes.iter().filter(|write| write.target.location == Location::Exact) {
            let (real, entry) = (write.target.real(), write.target.entry());
            match write.kind {
                WriteKind::Folder | WriteKind::Create if real.is_dir() => {}
                _ if real.is_dir() && !is_modest(&real) => {}
                // Some programs write through a symlink, and others replace it.
                _ if real != entry => reach.named.extend([real, entry]),
                _ => reach.named.push(real),
            }
        }
        for target in targets(&self.effects) {
            match &target.location {
                Location::Exact if target.filter.is_some() => {
                    let picked = target.picked(10_000).into_iter().flatten().filter_map(|path| entry(&path));
                    let (named, is_all) = worth_keeping(picked, top);
                    reach.named.extend(named);
                    // A look keeps what git tracks of the rest.
                    reach.trees.extend((!is_all).then(|| top.into()));
                }
                Location::Within(folder) => {
                    reach.trees.extend(
                        Some(Project::resolve(folder)).filter(|it| !it.starts_with(top) && is_modest(it)),
                    );
                }
                _ => {}
            }
        }
        for delete in self.effects.deletes.iter().filter(|delete| delete.target.location == Location::Exact) {
            let target = &delete.target;
            if target.filter.is_none() || target.picked(10_000).is_none() {
                reach.named.push(target.entry());
            }
        }
        let opaque: Vec<&Run> =
            self.effects.runs.iter().filter(|run| self.is_open && !run.remote && !is_plain(run)).collect();
        let is_only_read =
            |path: &Path| self.effects.reads.iter().any(|read| !read.to.handed && read.target.real() == path);
        let mentioned = mentions::outside(input["command"].as_str().unwrap_or_default(), &opaque, top);
        // A folder of settings, or a temp folder, changes all the time for other reasons.
        let is_worth_it = |path: &Path| {
            let is_hidden =
                paths::from_home(path).is_some_and(|path| text::portable(&path).starts_with("~/."));
            path.is_file()
                || !is_hidden
                    && (!path.exists() || path.iter().count() > 3 && path.is_dir() && is_modest(path))
        };
        reach.named.extend(mentioned.into_iter().filter(|path| !is_only_read(path) && is_worth_it(path)));
        for run in opaque {
            let folder = run.cwd.as_deref().map(Project::resolve).filter(|folder| !folder.starts_with(top));
            let checkout = folder.as_deref().and_then(Checkout::around).map(|checkout| checkout.top);
            reach
                .trees
                .extend(checkout.filter(|top| !is_too_wide(top)).or(folder.filter(|it| is_modest(it))));
            // A script or a database client may change what it is given.
            let values =
                run.args.iter().take(200).map(|word| word.tail(word.find('=').map_or(0, |at| at + 1)));
            let given = values
                .filter(|word| !word.is_empty())
                .map(|word| run.target(&word))
                .filter(|target| target.exact().is_some());
            let is_data =
                |path: &PathBuf| path.is_file() || path.is_dir() && !path.starts_with(top) && is_modest(path);
            let is_used = |target: &Target| {
                let reads = self.effects.reads.iter().filter(|read| read.target.path == target.path);
                reads.into_iter().any(|read| !read.to.handed)
            };
            let given = given.filter(|target| !is_used(target)).map(|target| target.real());
            // The look at the checkout has all the rest.
            let is_passed_by = |path: &PathBuf| {
                !path.starts_with(top)
                    || paths::output_around(path, top, |_| true).is_some()
                    || path.file_name().and_then(|name| name.to_str()).is_some_and(paths::is_output_file)
            };
            reach.named.extend(given.filter(|path| is_passed_by(path) && is_data(path)));
        }
        let is_system = |path: &PathBuf| {
            ["/proc", "/sys", "/dev"].iter().any(|it| path.starts_with(it)) && !path.starts_with("/dev/shm")
        };
        reach.named.retain(|path| !is_system(path));
        reach.trees.retain(|path| !is_system(path));
        reach
    }
}

/// The work tree, and the git folder that a linked one shares with others.
pub(crate) fn whole(project: &Project) -> Reach {
    let top = Store::top_of(project);
    let shared =
        project.checkout().filter(|checkout| checkout.top == top).map(|checkout| checkout.common_dir.clone());
    Reach { named: Vec::new(), trees: shared.into_iter().chain([top.into()]).collect() }
}

/// `path` with the symlinks above it resolved.
pub(crate) fn entry(path: &Path) -> Option<PathBuf> {
    Some(Project::resolve(path.parent()?).join(path.file_name()?))
}

/// What to keep of the paths that a search `picked`, and whether that is all. A folder's name is only a guess, so
/// what lies in a tool's folder is left out only if it is named like output too, or if there is much of it.
fn worth_keeping(picked: impl Iterator<Item = PathBuf>, top: &Path) -> (Vec<PathBuf>, bool) {
    const FEW: usize = 200;
    let is_output = |path: &PathBuf| {
        let name = path.file_name().and_then(|name| name.to_str());
        name.is_some_and(|name| paths::is_output_file(name) || paths::is_tool_folder(name))
    };
    let (of_tools, mut kept): (Vec<_>, Vec<_>) = picked.partition(|path| is_in_tool_folder(path, top));
    let (output, others): (Vec<_>, Vec<_>) = of_tools.into_iter().partition(is_output);
    let are_few = others.len() <= FEW;
    kept.extend(others.into_iter().filter(|_| are_few));
    (kept, are_few && output.is_empty())
}

fn is_in_tool_folder(path: &Path, top: &Path) -> bool {
    let mut above = path.parent().and_then(|it| it.strip_prefix(top).ok()).into_iter().flatten();
    above.any(|name| name.to_str().is_some_and(paths::is_tool_folder))
}

fn targets(effects: &Effects) -> impl Iterator<Item = &Target> {
    effects
        .writes
        .iter()
        .map(|write| &write.target)
        .chain(effects.deletes.iter().map(|delete| &delete.target))
}

fn is_plain(run: &Run) -> bool {
    let has_word = |test: fn(&str) -> bool| run.args.iter().any(|word| test(word));
    match run.canonical() {
        "git" => {
            let mut words = run.positionals().map(|(word, _)| word.as_str());
            let only_lists =
                || run.flags().all(|flag| flag.is("-a -r -v -vv --all --list --show-current -C"));
            match (words.next().unwrap_or_default(), words.next()) {
                ("branch" | "tag" | "remote", None) => only_lists(),
                ("stash" | "worktree", Some("list" | "show")) => true,
                (command, _) => among(command, PLAIN_GIT) && !has_word(|word| word.starts_with("--output")),
            }
        }
        "sh" | "bash" | "zsh" | "dash" => run.has("-c"),
        // A script can write and run commands, and a suffix names a second file.
        "sed" => {
            let has_letter = |word: &str| {
                let mut parts = word.split(|c: char| !c.is_ascii_alphabetic());
                parts.any(|part| {
                    part.ends_with(['w', 'W', 'e']) && part.trim_start_matches(['g', 'p', 'i']).len() == 1
                })
            };
            let script = run.values("-e --expression").chain(run.operands().first());
            !run.has("-f --file")
                && run.value("-i --in-place").is_none_or(|end| end.is_empty())
                && !script.into_iter().any(|word| has_letter(word))
        }
        "awk" => {
            !run.has("-f --file") && !has_word(|word| word.contains(['>', '|']) || word.contains("system"))
        }
        "find" => !has_word(|word| word.starts_with("-fprint") || word == "-fls"),
        "uniq" | "xxd" => run.operands().len() < 2,
        "tree" => !run.has("-o"),
        "cp" | "mv" if run.has("-b --backup --parents -T --no-target-directory --exchange") => false,
        program => among(program, PLAIN),
    }
}

/// `./test` is not the program of that name.
fn is_called_by_path(run: &Run, command: &str) -> bool {
    let words = command.split(|c: char| c.is_whitespace() || ";&|()`'\"".contains(c));
    let mut folders = words.filter_map(|word| word.strip_suffix(&run.program)?.strip_suffix('/'));
    folders.any(|folder| !matches!(folder, "/bin" | "/usr/bin"))
}

fn is_small(path: &Path) -> bool {
    let (mut folders, mut count) = (vec![path.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            count += 1;
            if count > MOST_OUTSIDE {
                return false;
            }
            folders.extend(entry.file_type().is_ok_and(|kind| kind.is_dir()).then(|| entry.path()));
        }
    }
    true
}

/// Whether the command starts a process that outlives it.
pub(crate) fn detaches(input: &Value, effects: &Effects) -> bool {
    let command = input["command"].as_str().unwrap_or_default();
    let is_lone = |at: usize| {
        !command[..at].ends_with(['&', '>', '<', '|']) && !command[at + 1..].starts_with(['&', '>'])
    };
    // One in quotes is in an argument, and one in a heredoc is in a text.
    let in_text = |text: &str| text.matches('&').count();
    let args =
        effects.runs.iter().filter(|run| !run.has("-c")).flat_map(|run| &run.args).map(|word| in_text(word));
    let inputs = effects.runs.iter().filter_map(|run| run.input.as_deref()).map(in_text);
    let lone = command.match_indices('&').filter(|(at, _)| is_lone(*at)).count();
    let runs = |programs: &str| effects.runs.iter().any(|run| among(run.canonical(), programs));
    lone > args.chain(inputs).sum() && !runs("wait") || runs("setsid at batch")
}
