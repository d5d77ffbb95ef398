//! Commits, pushes and gists that would carry a secret.

mod history;
mod staging;

use std::path::{Path, PathBuf};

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
    /// How git names the version that it replaces. What that holds has been committed already.
    replaces: Option<String>,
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
            redactor: Redactor::read_only(scene.project),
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
        let way = match run.canonical() {
            "git" if run.is("git commit") && !run.has("--dry-run") => Self::Commit,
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
            Way::Push => history::pushed(self.run, visit)?,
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
        let secret =
            messages.chain(self.run.input.as_deref()).find_map(|text| self.secrets_in(text).next())?;
        let harm = format!("the text given to {} holds {}", self.subject(), secret.name);
        Some(Finding::deny(Rule::SecretCommit, harm, "Name the secret there, and leave its value out."))
    }

    fn in_file(&self, carried: &Carried) -> Option<Finding> {
        let Carried { path, text, .. } = carried;
        let kind = self.files.classify(path).map(|file| file.kind).filter(|&kind| is_telling(kind, carried));
        let mut secrets = self.secrets_in(text).peekable();
        if kind.is_none() && secrets.peek().is_none() || self.is_encrypted(carried) {
            return None;
        }
        let before =
            carried.replaces.as_ref().and_then(|version| self.git.text(["cat-file", "blob", version]).ok());
        let secret = secrets
            .find(|find| !before.as_ref().is_some_and(|before| before.contains(&text[find.range.clone()])));
        let line = secret.as_ref().map(|find| format!(":{}", text::line_of(text, &text[find.range.start..])));
        let what = match (kind.filter(|_| before.is_none()), secret) {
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
        self.redactor.find(text.as_bytes()).into_iter().filter(|find| find.sure)
    }

    /// By sops, dotenvx or Ansible, or on its way into git by a filter such as git-crypt.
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
        let sealed = ["ENC[AES256_GCM,", "=\"encrypted:", "=encrypted:", "$ANSIBLE_VAULT;"];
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
