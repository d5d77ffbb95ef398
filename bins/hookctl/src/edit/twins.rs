//! One program in several of Claude Code's files. It runs once only if they all spell it alike.

use hookset::Result;
use hookset::client::Client;
use hookset_claude::invocation::name_of;
use hookset_claude::json::Node;

use super::layout::Placed;
use super::{Deed, Draft, Editor, Owner, Program, Scope, Target, distinct, is_same_file, notes};

/// Gives `programs` one spelling in `draft` and in the files that are loaded with it, in this project and all
/// others that hookctl knows. Shared settings are never changed for that. Returns the other files that change.
pub(crate) fn spell_alike(draft: &mut Draft, programs: &[Program]) -> Result<Vec<Draft>> {
    let noted = notes::all().into_values().filter_map(|memory| memory.target()).map(|target| target.project);
    let projects = [draft.target.project.clone()].into_iter().chain(noted);
    let targets = distinct(projects.flat_map(|project| Target::all_in(Client::Claude, &project)));
    let Some(own) = targets.iter().position(|target| is_same_file(&target.path, &draft.target.path)) else {
        return Ok(Vec::new());
    };
    let others = targets.iter().enumerate().filter(|(index, _)| *index != own);
    let mut others: Vec<_> = others.filter_map(|(_, target)| Draft::new(target, true).ok()).collect();

    for program in programs {
        let mut all: Vec<_> = [&mut *draft].into_iter().chain(&mut others).collect();
        let spellings = |scope: Scope| -> Vec<_> {
            let spelling = |draft: &&mut Draft| {
                let command =
                    draft.editor.twins(program, &draft.target).first()?.node.text("command")?.to_owned();
                Some((draft.target.project.root().to_owned(), command))
            };
            all.iter().filter(|draft| draft.target.scope == scope).filter_map(spelling).collect()
        };
        let shared = spellings(Scope::Project);
        // Only a bare name means the same in every project.
        let name = shared.iter().any(|(_, command)| *command == program.name).then(|| program.name.clone());
        let users = spellings(Scope::User).pop().map(|(_, command)| name.unwrap_or(command));
        for (index, draft) in all.iter_mut().enumerate() {
            let projects = shared.iter().find(|(root, _)| root == draft.target.project.root());
            let command = match draft.target.scope {
                Scope::Project => None,
                Scope::User => users.as_ref(),
                Scope::Local => projects.map(|(_, command)| command).or(users.as_ref()),
            };
            let Some(command) = command else { continue };
            if draft.editor.respell(program, command, &draft.target)? && index > 0 {
                draft.note(Deed::Update, &program.name);
            }
        }
    }
    others.retain(|other| other.editor.is_changed());
    Ok(others)
}

impl Editor {
    /// The entries that start `program` without a shell. An async copy cannot block, and is no stand-in.
    fn twins(&self, program: &Program, target: &Target) -> Vec<Placed> {
        let owner = Owner::new(&program.path.to_string_lossy(), target);
        let is_direct =
            |entry: &Node| entry.text("command").is_some_and(|command| name_of(command) == program.name);
        let twins = self.placed(|entry| {
            entry.get("args").is_some() && is_direct(entry) && owner.starts(entry, &program.path)
        });
        let is_async =
            |twin: &Placed| ["async", "asyncRewake"].iter().any(|key| twin.node.flag(key) == Some(true));
        if target.scope == Scope::Project && twins.iter().any(is_async) { Vec::new() } else { twins }
    }

    /// Returns whether anything changed.
    fn respell(&mut self, program: &Program, command: &str, target: &Target) -> Result<bool> {
        let mut twins = self.twins(program, target);
        twins.retain(|twin| twin.node.text("command") != Some(command));
        for twin in &twins {
            let mut node = twin.node.clone();
            node.set("command", Node::scalar(command));
            self.update(twin, twin.matcher.as_deref(), node)?;
        }
        Ok(!twins.is_empty())
    }
}
