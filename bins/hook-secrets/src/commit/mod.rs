//! Commits, pushes and gists that would carry a secret.

mod history;
mod staging;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use hookset::effects::Run;
use hookset::git::Git;
use hookset::{Result, text};
use hookset_guard::Scene;
use hookset_secrets::{Found, Kind, Redactor, SecretFiles, is_secret_name, key_names};

use crate::{Finding, Rule};

/// One version of a file that would leave the work tree.
#[derive(Default)]
struct Carried {
    path: PathBuf,
    text: String,
    /// How git may name the versions that it replaces. What those hold has been committed already.
    replaces: Vec<String>,
    /// The same for the files that the commit removes, of which it may be one under a new name.
    removed: Rc<[String]>,
    /// The commit that a push takes it from.
    commit: Option<String>,
}

/// Is given each version in turn, and says whether to go on.
type Visit<'a> = &'a mut dyn FnMut(Carried) -> bool;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Commit,
    Push,
    Gist,
}

pub(crate) fn judge(scene: &Scene, files: &SecretFiles) -> Vec<Finding> {
    let runs = scene.each(scene.effects.runs.iter().enumerate());
    let ways = runs.filter_map(|(at, run)| Some((at, run, Way::of(run)?, run.cwd.as_deref()?)));
    ways.flat_map(|(at, run, way, folder)| {
        let check = Check {
            scene,
            files,
            run,
            way,
            git: Git::at(folder),
            redactor: Redactor::read_only(scene.project).patient(),
        };
        check.findings(at).unwrap_or_else(|error| {
            let harm = format!("{} could not be checked for secrets: {error:#}", Scene::quote(run));
            vec![Finding::ask(Rule::SecretCommit, harm, "Have the user look at what it carries.")]
        })
    })
    .collect()
}

impl Way {
    fn of(run: &Run) -> Option<Self> {
        const RESUMED: [&str; 4] = ["git merge", "git rebase", "git cherry-pick", "git revert"];
        let way = match run.canonical() {
            "git" if run.is("git commit") && !run.has("--dry-run") => Self::Commit,
            "git" if run.has("--continue") && RESUMED.iter().any(|command| run.is(command)) => Self::Commit,
            "git" if run.is("git push") && !run.has("-n --dry-run -d --delete") => Self::Push,
            "gh" if run.is("gh repo create") && run.has("--push") => Self::Push,
            "gh" if run.is("gh gist create") || run.is("gh gist edit") => Self::Gist,
            _ => return None,
        };
        (!run.has("-h --help")).then_some(way)
    }
}

struct Check<'a> {
    scene: &'a Scene<'a>,
    files: &'a SecretFiles,
    run: &'a Run,
    way: Way,
    git: Git,
    redactor: Redactor,
}

impl Check<'_> {
    fn findings(&self, at: usize) -> Result<Vec<Finding>> {
        let mut findings = Vec::from_iter(self.in_own_text());
        let visit: Visit = &mut |carried| {
            findings.extend(self.in_file(&carried));
            self.scene.has_time()
        };
        match self.way {
            Way::Commit => staging::committed(self.scene.effects, at, visit)?,
            Way::Push => {
                let Some(push) = history::Push::of(self.run, &self.scene.effects.runs[..at]) else {
                    return Ok(findings);
                };
                push.visit(visit)?;
                findings.extend(self.in_messages(&push.messages()?));
            }
            Way::Gist => {
                let uploaded = self.scene.effects.reads.iter().filter(|read| read.to.network);
                _ = uploaded.filter_map(|read| Carried::from_disk(read.target.exact()?)).all(visit);
            }
        }
        Ok(findings)
    }

    /// A commit's message, or a gist that comes from the command itself.
    fn in_own_text(&self) -> Option<Finding> {
        let messages = self.run.values("-m --message").map(|message| message.as_str());
        let files = self.run.values("-F --file").filter(|_| self.way == Way::Commit);
        let files: Vec<_> =
            files.filter_map(|file| Carried::from_disk(&self.run.target(file).path)).collect();
        let mut texts = messages.chain(self.run.input.as_deref()).chain(files.iter().map(|file| &*file.text));
        let secret = texts.find_map(|text| self.secrets_in(text).next())?;
        let harm = format!("the text given to {} holds {}", self.subject(), secret.name);
        Some(Finding::deny(Rule::SecretCommit, harm, "Name the secret there, and leave its value out."))
    }

    /// Each message comes after a NUL and its commit's name.
    fn in_messages(&self, messages: &str) -> Option<Finding> {
        let secret = self.secrets_in(messages).next()?;
        let commit = text::head(messages[..secret.range.start].rsplit('\0').next()?, 7);
        let harm = format!(
            "{} would publish the message of commit {commit}, which holds {}",
            self.subject(),
            secret.name
        );
        Some(Finding::deny(Rule::SecretCommit, harm, self.advice(false)))
    }

    fn in_file(&self, carried: &Carried) -> Option<Finding> {
        let Carried { path, text, .. } = carried;
        let kind = self.files.classify(path).map(|file| file.kind).filter(|&kind| is_telling(kind, carried));
        // dotenvx encrypts value by value, and one that was added later may still be plain.
        let is_sealed = |text: &str| text.contains("=\"encrypted:") || text.contains("=encrypted:");
        let is_plain = |find: &Found| {
            let start = text[..find.range.start].rfind('\n').map_or(0, |end| end + 1);
            !text[start..].lines().next().is_some_and(is_sealed)
        };
        let has_sealed = kind.is_some() && is_sealed(text);
        let kind = kind.filter(|_| !has_sealed);
        let mut secrets = self.secrets_in(text).filter(|find| !has_sealed || is_plain(find)).peekable();
        if kind.is_none() && secrets.peek().is_none() || self.is_encrypted(carried) {
            return None;
        }
        let [before, removed] =
            [&carried.replaces[..], &carried.removed].map(|versions| history::texts(&self.git, versions));
        let is_new = before.is_empty() && !removed.contains(text);
        let is_old = |value: &str| before.iter().chain(&removed).any(|version| version.contains(value));
        let secret = secrets.find(|find| !is_old(&text[find.range.clone()]));
        let line = secret.as_ref().map(|find| format!(":{}", text::line_of(text, &text[find.range.start..])));
        let what = match (kind.filter(|_| is_new), secret) {
            (Some(kind), _) => format!("{}, which is {kind}", self.scene.show(path)),
            (None, Some(secret)) => {
                format!("{}{}, which holds {}", self.scene.show(path), line?, secret.name)
            }
            (None, None) => return None,
        };
        let from = carried.commit.as_ref().map(|commit| format!(", in commit {commit}")).unwrap_or_default();
        let verb = if self.way == Way::Commit { "commit" } else { "publish" };
        let harm = format!("{} would {verb} {what}{from}", self.subject());
        Some(Finding::deny(Rule::SecretCommit, harm, self.advice(kind.is_some())).at(path))
    }

    fn secrets_in(&self, text: &str) -> impl Iterator<Item = Found> + use<> {
        self.redactor.find(text.as_bytes()).into_iter().filter(Found::is_sure)
    }

    /// By sops or Ansible, or on its way into git by a filter such as git-crypt.
    fn is_encrypted(&self, carried: &Carried) -> bool {
        let filter = || {
            let asked = self.git.text([
                "check-attr".as_ref(),
                "filter".as_ref(),
                "--".as_ref(),
                carried.path.as_os_str(),
            ]);
            asked.is_ok_and(|answer| {
                answer.rsplit(' ').next().is_some_and(|name| name.contains("crypt") || name == "sops")
            })
        };
        let sealed = ["ENC[AES256_GCM,", "$ANSIBLE_VAULT;"];
        let marked = sealed.iter().any(|mark| carried.text.contains(mark));
        marked && self.files.classify(&carried.path).is_some() || self.way != Way::Gist && filter()
    }

    /// Not the whole command, whose message may be long.
    fn subject(&self) -> String {
        let words = self.run.subcommands().iter().map(|word| word.as_str());
        format!("`{}`", [self.run.program.as_str()].into_iter().chain(words).collect::<Vec<_>>().join(" "))
    }

    fn advice(&self, is_secret_file: bool) -> &'static str {
        match self.way {
            Way::Commit if is_secret_file => {
                "Add it to .gitignore, and if it is staged, take it out with `git rm --cached`."
            }
            Way::Commit => {
                "Take the value out, or read it from the environment. Then stage the file again, and commit in a new call."
            }
            Way::Push => {
                "A later commit that removes it is not enough. Take it out of that commit, as with `git reset --soft` \
                 or `git commit --amend`, and push in a new call."
            }
            Way::Gist => "Publish a copy without the secret.",
        }
    }
}

/// An env file of mere settings is meant to be committed.
fn is_telling(kind: Kind, carried: &Carried) -> bool {
    kind != Kind::Env || key_names(&carried.path, &carried.text).iter().any(|name| is_secret_name(name))
}

impl Carried {
    /// A file that is too large to read is judged by its name.
    fn from_disk(path: &Path) -> Option<Self> {
        let text = path.is_file().then(|| text::read(path).ok().flatten().unwrap_or_default())?;
        Some(Self { path: path.into(), text, ..Self::default() })
    }
}
