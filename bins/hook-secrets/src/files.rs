//! Showing, copying and changing secret files.

use std::path::{Path, PathBuf};

use hookset::effects::{
    Delete, DeleteKind, Location, Read, Run, Target, UnknownKind, Wildcard, Write, WriteKind,
};
use hookset_guard::{Scene, first_not_exempt};
use hookset_secrets::{Kind, SecretFiles, is_template};

use crate::options::{Finding, Rule};
use crate::throwaway::is_throwaway;

pub(crate) fn judge(scene: &Scene, secret_files: &SecretFiles) -> Vec<Finding> {
    let (files, effects) = (Files { scene, secret_files }, scene.effects);
    let reads = scene.each(&effects.reads).filter_map(|read| files.read(read));
    let writes = scene.each(&effects.writes).filter_map(|write| files.write(write));
    reads
        .chain(writes)
        .chain(scene.each(&effects.deletes).filter_map(|delete| files.delete(delete)))
        .collect()
}

struct Files<'a> {
    scene: &'a Scene<'a>,
    secret_files: &'a SecretFiles,
}

/// The secret that a target stands for.
struct Secret {
    path: PathBuf,
    /// `None` for a folder of secrets.
    kind: Option<Kind>,
}

/// How closely to look at what a filter picks.
#[derive(Clone, Copy, PartialEq)]
enum Look {
    /// Only if its glob singles out secret files.
    IfAimed,
    /// Whenever it picks by name, as a shell's glob would.
    IfNamed,
}

impl Files<'_> {
    fn read(&self, read: &Read) -> Option<Finding> {
        let to = &read.to;
        let copied = to.network || to.git || !to.files.is_empty();
        // Only an MCP tool takes a file with no program being run, and its argument may be no path at all.
        let opened =
            to.opened || (to.handed && self.scene.effects.runs.is_empty() && read.target.path.is_file());
        let opened = opened || (to.handed && self.is_unnamed(read.by));
        if !(to.model || to.names || copied || opened) || self.is_whole_tree(read) {
            return None;
        }
        let look = if to.model && !read.search { Look::IfNamed } else { Look::IfAimed };
        let secret = self.secret(&read.target, read.recursive, look)?;
        let harm =
            |verb: &str| format!("{} would {verb} {}", self.scene.subject(read.by), self.describe(&secret));
        // Only in a file of settings does a value begin at the first `=`.
        let is_masked = || secret.kind == Some(Kind::Env) && (!to.plain_mask || has_plain_names(read));
        let finding = if to.model || (to.names && !is_masked()) {
            Finding::deny(Rule::SecretRead, harm("show"), self.instead_of_reading(&secret))
        } else if to.git {
            Finding::ask(
                Rule::SecretCopy,
                harm("stage"),
                "Add it to .gitignore, and commit a template without values.",
            )
        } else if copied {
            let advice = "Give its path to the program that needs it, or leave the copy to the user.";
            Finding::ask(Rule::SecretCopy, harm(if to.network { "upload" } else { "copy" }), advice)
        } else if opened && !to.names {
            Finding::ask(Rule::SecretRead, harm("open"), self.instead_of_reading(&secret))
        } else {
            return None;
        };
        (!self.is_throwaway(&read.target, &secret, true) || read.revision.is_some())
            .then(|| finding.at(secret.path))
    }

    /// `$PAGER .env`, as opposed to `$PYTHON check.py .env`.
    fn is_unnamed(&self, by: Option<usize>) -> bool {
        let takes_only_it = |run: &Run| run.operands().len() == 1 && run.flags().next().is_none();
        let effects = self.scene.effects;
        effects.run(by).is_some_and(takes_only_it)
            && effects.unknowns.iter().any(|unknown| unknown.kind == UnknownKind::Program && unknown.by == by)
    }

    /// `grep TODO *` and `cp -r * …` take a folder as `.` would, and aim at no file in it.
    fn is_whole_tree(&self, read: &Read) -> bool {
        let takes_all = |wildcard: &&Wildcard| read.recursive || (read.search && &*wildcard.pattern == "*");
        let Some(wildcard) = read.target.wildcard.as_ref().filter(takes_all) else { return false };
        let in_store =
            || read.target.path.ancestors().take(2).any(|folder| self.secret_files.is_store(folder));
        self.secret_files.glob_target(&wildcard.pattern).is_none() && !in_store()
    }

    fn write(&self, write: &Write) -> Option<Finding> {
        if write.kind == WriteKind::Folder {
            return None;
        }
        let secret = self.secret(&write.target, write.kind == WriteKind::Tree, Look::IfAimed)?;
        let exists = write.target.exact().is_some_and(Path::exists);
        let sources: Vec<_> = self.scene.effects.sources(write).collect();
        // A new copy of a file that is named like a secret is judged as a read of that file.
        let is_model = |source: &Path| {
            is_template(source)
                || source.file_name() == secret.path.file_name()
                || self.secret_files.glob_target(&source.to_string_lossy()).is_some()
        };
        let from_template = !sources.is_empty() && sources.iter().all(|read| is_model(&read.target.path));
        let touched = self.scene.effects.run(write.by).is_some_and(|run| run.is("touch"));
        let regenerated = self.scene.effects.run(write.by).is_some_and(|run| run.is("ssh-keygen"));
        let harmless =
            if exists { write.kind == WriteKind::Create && !regenerated } else { from_template || touched };
        let verb = match write.kind {
            _ if !exists => "write",
            WriteKind::Replace => "overwrite",
            _ => "change",
        };
        (!harmless && !self.is_throwaway(&write.target, &secret, false))
            .then(|| self.change(write.by, verb, secret))
    }

    fn delete(&self, delete: &Delete) -> Option<Finding> {
        let target = &delete.target;
        if target.fresh
            || target.wildcard.as_ref().is_some_and(|wildcard| wildcard.everything && delete.recursive)
        {
            return None;
        }
        // Removing a link leaves the secret where it is.
        let is_link = target.exact().is_some_and(Path::is_symlink);
        if is_link && self.secret_files.glob_target(&target.path.to_string_lossy()).is_none() {
            return None;
        }
        let secret = self.secret(target, delete.recursive, Look::IfAimed)?;
        let is_own = || target.exact().is_some() && self.scene.is_own(&target.entry());
        if self.is_throwaway(target, &secret, false) || is_own() {
            return None;
        }
        Some(self.change(delete.by, if delete.kind == DeleteKind::Move { "move" } else { "delete" }, secret))
    }

    fn is_throwaway(&self, target: &Target, secret: &Secret, is_read: bool) -> bool {
        secret.kind == Some(Kind::Env)
            && target.exact().is_some_and(|path| is_throwaway(self.scene, path, is_read))
    }

    fn change(&self, by: Option<usize>, verb: &str, secret: Secret) -> Finding {
        let harm = format!("{} would {verb} {}", self.scene.subject(by), self.describe(&secret));
        let advice = match secret.kind {
            Some(Kind::Env) => {
                "Put new names in its template, such as .env.example, and have the user fill in the values."
            }
            _ => "Tell the user what has to change, and leave that to them.",
        };
        Finding::ask(Rule::SecretWrite, harm, advice).at(secret.path)
    }

    fn secret(&self, target: &Target, whole: bool, look: Look) -> Option<Secret> {
        let store = || {
            self.secret_files.is_store(&target.path).then(|| Secret { path: target.path.clone(), kind: None })
        };
        let Some(filter) = &target.filter else {
            return self
                .file(&target.path)
                .or_else(|| self.unmatched(target))
                .or_else(|| store().filter(|_| whole));
        };
        let names = filter.names();
        let aimed = names.iter().find_map(|name| {
            Some(Secret { path: target.path.join(name), kind: Some(self.secret_files.glob_target(name)?) })
        });
        let suspect = aimed.or_else(store);
        if suspect.is_none() && (look == Look::IfAimed || names.is_empty() && filter.max_depth().is_none()) {
            return self.file(&target.path);
        }
        match target.files() {
            Some(picked) if !picked.is_empty() => {
                let is_dependency =
                    |path: &&PathBuf| suspect.is_none() && path.iter().any(|part| part == "node_modules");
                let found =
                    picked.iter().filter(|path| !is_dependency(path)).filter_map(|path| self.file(path));
                let found = first_not_exempt(found, |secret| self.secret_files.kind(&secret.path).is_none());
                found.or_else(|| store().filter(|_| picked.iter().any(|path| path.is_dir())))
            }
            _ => suspect,
        }
    }

    fn file(&self, path: &Path) -> Option<Secret> {
        self.secret_files.classify(path).map(|file| Secret { path: path.to_owned(), kind: Some(file.kind) })
    }

    /// A glob that could not be expanded here, or that matches nothing yet.
    fn unmatched(&self, target: &Target) -> Option<Secret> {
        let pattern = target.path.to_string_lossy();
        let is_pattern = (target.wildcard.is_some() || target.location == Location::Remote)
            && pattern.contains(['*', '?', '[']);
        let in_store = || {
            !pattern.ends_with(".pub")
                && target.path.parent().is_some_and(|up| self.secret_files.is_store(up))
        };
        let kind = is_pattern.then(|| self.secret_files.glob_target(&pattern))?;
        let kind = kind.or_else(|| in_store().then_some(Kind::ToolCredentials))?;
        Some(Secret { path: target.path.clone(), kind: Some(kind) })
    }

    fn describe(&self, secret: &Secret) -> String {
        let shown = self.scene.show(&secret.path);
        match secret.kind {
            Some(kind) if secret.path.is_symlink() => format!("{shown}, a link to {kind}"),
            Some(kind) => format!("{shown}, which is {kind}"),
            None => format!("{shown}, which is a folder of credentials"),
        }
    }

    fn instead_of_reading(&self, secret: &Secret) -> String {
        let shown = self.scene.show(&secret.path);
        let plain = shown.chars().all(|c| c.is_alphanumeric() || "/._-~".contains(c));
        let operand = if plain { shown } else { hookset::process::quote(&secret.path.to_string_lossy()) };
        match secret.kind {
            None => "List it with `ls`, and read only files that hold no secret.".into(),
            Some(Kind::Key) => "Give its path to the program that needs it, as in `ssh -i`.".into(),
            Some(Kind::History) => "Use `hook-undo list`, `diff` or `restore`.".into(),
            Some(Kind::System) => "Ask for the one setting that you need by name.".into(),
            Some(_) => format!(
                "`hook-secrets keys {operand}` lists its names without their values, and a program can be given its path."
            ),
        }
    }
}

/// Whether each line with an `=` begins like `API_KEY=`.
fn has_plain_names(read: &Read) -> bool {
    let file = read.target.exact().filter(|_| read.revision.is_none());
    file.and_then(|file| hookset::text::read_bytes(file).ok()?).is_some_and(|bytes| {
        let text = String::from_utf8_lossy(&bytes);
        let mut names = text.lines().filter_map(|line| Some(line.split_once('=')?.0));
        names.all(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
    })
}
