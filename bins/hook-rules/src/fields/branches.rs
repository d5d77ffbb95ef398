//! The branch that each command of a call acts on.
//!
//! It follows `cd`, `git -C`, worktrees and the call's own `git switch`, which is taken to succeed unless it
//! makes a branch that exists. A detached `HEAD` and a dry run have no branch.

use std::path::{Path, PathBuf};

use hookset::effects::{Effects, Run, Word};
use hookset::git::Git;
use hookset::{Checkout, Project, Result, ensure};

/// Each costs a process.
const MOST_QUESTIONS: usize = 100;

/// For each run the branch that is checked out where it works, or for `git push` those that it pushes to.
/// A run whose folder is not known is taken to work in `cwd`.
pub(super) fn of_runs(effects: &Effects, cwd: &Path) -> Result<Vec<Vec<String>>> {
    let mut heads = Heads::default();
    effects.runs.iter().enumerate().map(|(index, run)| heads.follow(index, run, cwd)).collect()
}

/// The branch that is checked out around `path`.
pub(super) fn around(path: &Path) -> Option<String> {
    Checkout::around(&Project::resolve(path))?.branch()
}

/// Whether `run` makes a commit on its branch, or pushes to it.
pub(super) fn commits(run: &Run) -> bool {
    // Of options that undo each other, the last counts.
    let last_is = |names, others| {
        run.flags().filter(|flag| flag.is(names) || flag.is(others)).last().is_some_and(|flag| flag.is(names))
    };
    let goes_on = !run.has("--abort --quit --show-current-patch");
    match run.subcommands().first().filter(|_| run.is("git") && !run.asks_for_help()).map(Word::as_str) {
        Some("commit" | "push") => true,
        Some("am") => goes_on,
        Some("cherry-pick" | "revert") => goes_on && !last_is("-n --no-commit", "--commit"),
        Some("merge") => {
            goes_on
                && !last_is("--no-commit", "--commit")
                && !last_is("--ff-only", "--ff --no-ff")
                && !last_is("--squash", "--no-squash")
        }
        Some("subtree") => subtree_operands(run).first().is_some_and(|action| *action != "split"),
        _ => false,
    }
}

/// What follows `git subtree`, without the options.
fn subtree_operands(run: &Run) -> Vec<&Word> {
    const WITH_VALUE: [&str; 8] =
        ["-P", "--prefix", "-m", "--message", "-b", "--branch", "--onto", "--annotate"];
    let words = if run.is("git subtree") { run.command() } else { &[] };
    let is_operand = |pair: &&[Word]| !pair[1].starts_with('-') && !WITH_VALUE.contains(&pair[0].as_str());
    words.windows(2).filter(is_operand).map(|pair| &pair[1]).collect()
}

/// The branch that `refspec` pushes to.
fn destination(refspec: &Word, current: Option<&String>) -> Option<String> {
    let to = refspec.tail(refspec.rfind(':').map_or(usize::from(refspec.starts_with('+')), |at| at + 1));
    // What is only known at run time is nearly always `$(git branch --show-current)`.
    match to.strip_prefix("refs/").unwrap_or(&to) {
        name if matches!(name, "HEAD" | "@") || !to.is_known() => current.cloned(),
        name if name.starts_with("tags/") => None,
        name => Some(name.strip_prefix("heads/").unwrap_or(name).into()),
    }
}

/// What the call's earlier commands have checked out.
#[derive(Default)]
struct Heads {
    switches: Vec<Switch>,
    has_deleted_branch: bool,
    questions: usize,
}

struct Switch {
    run: usize,
    /// The top of the work tree, which need not exist yet.
    top: PathBuf,
    from: Option<String>,
    to: Option<String>,
}

impl Heads {
    fn follow(&mut self, index: usize, run: &Run, cwd: &Path) -> Result<Vec<String>> {
        let is_dry =
            run.is("git push") && run.has("-n --dry-run") || run.is("git commit") && run.has("--dry-run");
        if run.remote || is_dry {
            return Ok(Vec::new());
        }
        let folder = Project::resolve(run.cwd.as_deref().unwrap_or(cwd));
        let checkout = checkout_of(run, &folder);
        // What a command does is taken to work, except by the commands that run only if it fails.
        let done = || self.switches.iter().filter(|switch| !run.fallback_for.contains(&switch.run));
        let tops = done().map(|switch| &switch.top).filter(|top| folder.starts_with(top));
        let top = tops
            .chain(checkout.as_ref().map(|checkout| &checkout.top))
            .max_by_key(|top| top.as_os_str().len());
        let top = top.cloned().unwrap_or_default();
        let (previous, current) = match done().rfind(|switch| switch.top == top) {
            Some(switch) => (switch.from.clone(), switch.to.clone()),
            None => (None, checkout.and_then(|checkout| checkout.branch())),
        };
        self.has_deleted_branch |= run.is("git branch") && run.has("-d -D --delete");
        if run.is("git push") {
            return self.pushed_to(run, &top, current);
        }
        if let [action, _, refspec] = subtree_operands(run)[..]
            && action == "push"
        {
            return Ok(destination(refspec, current.as_ref()).into_iter().collect());
        }
        if let Some((top, to)) = new_work_tree(run, &folder) {
            self.switches.push(Switch { run: index, top, from: None, to });
        } else if let Some(to) = self.switched_to(run, &folder, &current, previous)? {
            self.switches.push(Switch { run: index, top, from: current.clone(), to });
        }
        Ok(current.into_iter().collect())
    }

    /// `Some` if `run` leaves the branch, with the new one if there is one and it is known.
    fn switched_to(
        &mut self,
        run: &Run,
        folder: &Path,
        current: &Option<String>,
        previous: Option<String>,
    ) -> Result<Option<Option<String>>> {
        if run.is("git branch") && run.has("-m -M --move") {
            return Ok(match run.operands() {
                [new] => Some(Some(new.to_string())),
                [old, new] if current.as_deref() == Some(old) => Some(Some(new.to_string())),
                _ => None,
            });
        }
        if run.canonical() == "gh"
            && run.positionals().map(|(word, _)| word.as_str()).take(2).eq(["pr", "checkout"])
        {
            return Ok(Some(None));
        }
        if !run.is("git switch") && !run.is("git checkout") {
            return Ok(None);
        }
        if let Some(new) = run.value("-b -B -c -C --create --force-create --orphan") {
            // git refuses to make a branch that exists, and a command after `;` then runs on the old one.
            let fails = !run.has("-B -C --force-create")
                && !self.has_deleted_branch
                && self.is_branch(folder, new)?;
            return Ok((!fails).then(|| Some(new.to_string())));
        }
        if run.has("-d --detach") {
            return Ok(Some(None));
        }
        let has_paths = run.has("-p --patch") || run.after_dashes().is_some_and(|paths| !paths.is_empty());
        let name = match run.operands() {
            [name] if name.is_known() && !(has_paths && run.is("git checkout")) => name.as_str(),
            _ => return Ok(None),
        };
        Ok(match name {
            "HEAD" | "@" => None,
            "-" | "@{-1}" if previous.is_some() => Some(previous),
            "-" | "@{-1}" => Some(self.ask(folder, &["rev-parse", "--abbrev-ref", "@{-1}"])?.pop()),
            _ if run.has("-t --track") => Some(name.split_once('/').map(|(_, name)| name.into())),
            _ if run.is("git checkout") && self.names_files(folder, name)? => None,
            _ => Some(Some(name.into())),
        })
    }

    /// `git checkout NAME` restores files, unless a branch has that name too.
    fn names_files(&mut self, folder: &Path, name: &str) -> Result<bool> {
        Ok((folder.join(name).exists() || !self.ask(folder, &["ls-files", "--", name])?.is_empty())
            && !self.is_branch(folder, name)?)
    }

    fn is_branch(&mut self, folder: &Path, name: &str) -> Result<bool> {
        Ok(!self.ask(folder, &["show-ref", "--verify", &format!("refs/heads/{name}")])?.is_empty())
    }

    fn pushed_to(&mut self, run: &Run, top: &Path, current: Option<String>) -> Result<Vec<String>> {
        let refspecs = run.operands().get(1..).unwrap_or_default();
        let is_many = |refspec: &Word| refspec.contains('*') || refspec.trim_start_matches('+') == ":";
        let mut branches = Vec::new();
        if run.has("--all --branches --mirror") || refspecs.iter().any(is_many) {
            let patterns =
                refspecs.iter().filter_map(|refspec| refspec.trim_start_matches('+').split(':').next());
            let mut args = vec!["for-each-ref", "--format=%(refname)", "--"];
            args.extend(patterns.filter(|pattern| pattern.starts_with("refs/")));
            let refs = self.ask(top, &args)?;
            branches
                .extend(refs.iter().filter_map(|name| name.strip_prefix("refs/heads/")).map(String::from));
        } else if let Some(current) = current.as_ref().filter(|_| refspecs.is_empty() && !run.has("--tags")) {
            // The settings can send a branch to another name.
            let tracking =
                self.ask(top, &["rev-parse", "--symbolic-full-name", &format!("{current}@{{push}}")])?;
            let there = tracking.first().and_then(|name| name.strip_prefix("refs/remotes/")?.split_once('/'));
            branches.push(there.map_or(current.as_str(), |(_, name)| name).into());
        }
        let single = refspecs.iter().filter(|refspec| !is_many(refspec));
        branches.extend(single.filter_map(|refspec| destination(refspec, current.as_ref())));
        Ok(branches)
    }

    /// The lines that git prints, or none if it refuses.
    fn ask(&mut self, folder: &Path, args: &[&str]) -> Result<Vec<String>> {
        self.questions += 1;
        ensure!(
            self.questions <= MOST_QUESTIONS,
            "the command pushes or changes the branch too often to follow"
        );
        let answer = Git::at(folder).run(args)?;
        let printed = hookset::text::decode(&answer.stdout);
        Ok(printed.lines().filter(|_| answer.succeeded()).map(String::from).collect())
    }
}

fn checkout_of(run: &Run, folder: &Path) -> Option<Checkout> {
    let option =
        run.global_flags().iter().rfind(|flag| flag.is("--git-dir")).and_then(|flag| flag.value.as_ref());
    let variable = run.env.iter().rfind(|(name, _)| name == "GIT_DIR").map(|(_, value)| value);
    match option.or(variable).map(|git_dir| run.target(git_dir).real()) {
        Some(git_dir) if git_dir.ends_with(".git") => Checkout::around(&git_dir),
        Some(git_dir) => Some(Checkout { top: git_dir.clone(), common_dir: git_dir.clone(), git_dir }),
        None => Checkout::around(folder),
    }
}

/// The work tree that `run` makes, with its branch if that is known.
fn new_work_tree(run: &Run, folder: &Path) -> Option<(PathBuf, Option<String>)> {
    let adds = run.is("git worktree add");
    let top = match run.operands() {
        [path, ..] if adds || run.is("git init") => run.target(path).real(),
        [] if run.is("git init") => folder.into(),
        [_, path] if run.is("git clone") => run.target(path).real(),
        [url] if run.is("git clone") => folder.join(Path::new(url.trim_end_matches(".git")).file_name()?),
        _ => return None,
    };
    let branch = match run.value("-b -B --branch --initial-branch") {
        Some(named) => Some(named.as_str()),
        None if adds && !run.has("-d --detach") => run.operand(1).or_else(|| top.file_name()?.to_str()),
        None => None,
    };
    let branch = branch.map(String::from);
    (!top.join(".git").exists()).then_some((top, branch))
}
