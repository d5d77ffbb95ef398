//! Variables, with a trail of changes so that leaving a subshell or a branch costs only what it changed.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Machine;
use crate::model::{PartKind, Word};
use crate::paths;

/// Past this many possible values, a variable counts as unknown.
const MOST_CHOICES: usize = 8;
/// An inherited value of this length that is no path is of no use here, and might be a credential.
const OPAQUE_LENGTH: usize = 16;

#[derive(Clone)]
pub(crate) struct Binding {
    /// One list of elements for each way in which the branches so far may have gone.
    choices: Vec<Rc<Vec<Word>>>,
    /// The shell that alone sees it. `None` once it is exported.
    level: Option<usize>,
}

/// A variable as it was, to be put back.
pub(crate) type Saved = (String, Option<Binding>);

#[derive(Default)]
pub(crate) struct Variables {
    values: BTreeMap<String, Binding>,
    trail: Vec<Saved>,
    /// The inherited ones that the shell has expanded. Each is noted once.
    expanded: BTreeMap<String, Word>,
    /// Which of a variable's possible values is in play, and the most that any one had to offer.
    choice: usize,
    choices: usize,
}

impl Variables {
    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Undo all since `mark`, and give the values that were last in force.
    pub(super) fn roll_back(&mut self, mark: usize) -> BTreeMap<String, Binding> {
        let mut undone = BTreeMap::new();
        for (name, old) in self.trail.drain(mark..).rev() {
            let new = match old {
                Some(old) => self.values.insert(name.clone(), old),
                None => self.values.remove(&name),
            };
            if let Some(new) = new {
                undone.entry(name).or_insert(new);
            }
        }
        undone
    }

    pub(crate) fn saved(&self, name: &str) -> Saved {
        (name.to_owned(), self.values.get(name).cloned())
    }

    pub(crate) fn restore(&mut self, (name, value): Saved) {
        let old = match value {
            Some(value) => self.values.insert(name.clone(), value),
            None => self.values.remove(&name),
        };
        self.trail.push((name, old));
    }

    pub(crate) fn export(&mut self, name: &str) {
        if let (name, Some(value)) = self.saved(name) {
            self.restore((name, Some(Binding { level: None, ..value })));
        }
    }

    /// Whether the command that is being played has met a variable with several possible values.
    pub(crate) fn has_choices(&self) -> bool {
        self.choices > 1
    }

    /// Which of `count` possibilities is in play. The command is played again for the others.
    pub(crate) fn offer_choices(&mut self, count: usize) -> usize {
        self.choices = self.choices.max(count.min(MOST_CHOICES));
        self.choice.min(count.saturating_sub(1))
    }
}

impl Machine<'_> {
    pub(crate) fn set(&mut self, name: &str, elements: Vec<Word>) {
        self.spend_on_record(elements.len() * size_of::<Word>());
        let exported = self.variables.values.get(name).is_some_and(|value| value.level.is_none());
        let value = Binding { choices: vec![Rc::new(elements)], level: (!exported).then_some(self.at.level) };
        self.variables.restore((name.to_owned(), Some(value)));
    }

    /// The elements of a variable that the command has set.
    pub(crate) fn assigned(&mut self, name: &str) -> Option<Rc<Vec<Word>>> {
        let value = self.variables.values.get(name)?;
        let choices =
            value.level.is_none_or(|level| level == self.at.level).then(|| value.choices.clone())?;
        Some(choices[self.variables.offer_choices(choices.len())].clone())
    }

    /// A variable's value, whether the command set it or it is inherited.
    pub(crate) fn variable(&mut self, name: &str, by: Option<usize>) -> Word {
        if let Some(elements) = self.assigned(name) {
            return elements.first().cloned().unwrap_or_default();
        }
        // The shell keeps these itself.
        let own = matches!(name, "PWD" | "OLDPWD" | "IFS");
        let shared = by.is_none() && !own && !self.at.remote && !self.at.cleared;
        if let Some(value) = self.variables.expanded.get(name).filter(|_| shared) {
            return value.clone();
        }
        let origin = if own { None } else { self.environment(Some(name), by) };
        let value = match self.inherited(name) {
            Some(value) => Word { origin, ..value.into() },
            None => Word::unknown(format!("${name}"), PartKind::Variable, origin),
        };
        if shared {
            self.variables.expanded.insert(name.to_owned(), value.clone());
        }
        value
    }

    /// Like [`variable`](Self::variable). With an unknown name it may be any of them.
    pub(crate) fn variable_named(&mut self, name: &Word, by: Option<usize>) -> Word {
        if name.is_known() {
            return self.variable(name, by);
        }
        let origin = self.environment(None, by);
        self.opaque(origin)
    }

    pub(crate) fn inherited(&self, name: &str) -> Option<String> {
        let text = |path: &std::path::Path| paths::portable(path);
        match name {
            "IFS" => Some(" \t\n".into()),
            _ if self.at.remote => None,
            "PWD" => self.at.cwd.as_deref().map(text),
            "HOME" | "USERPROFILE" => self.place.home().as_deref().map(text),
            // These belong to the shell that started this process, not to the one that will run.
            "OLDPWD" | "_" | "SHLVL" => None,
            _ => self
                .place
                .variable(name)
                .filter(|value| value.len() < OPAQUE_LENGTH || paths::is_rooted(value)),
        }
    }

    pub(crate) fn home(&mut self) -> Word {
        match self.assigned("HOME") {
            Some(elements) => elements.first().cloned().unwrap_or_default(),
            None => self
                .inherited("HOME")
                .map_or_else(|| Word::unknown("$HOME".into(), PartKind::Variable, None), Word::from),
        }
    }

    /// Play `act` for each of `count` ways that things may go. Afterwards a variable may hold what
    /// any of them gave it or, unless one of them is sure to be taken, what it held before.
    pub(crate) fn branches(&mut self, count: usize, sure: bool, act: &mut dyn FnMut(&mut Self, usize)) {
        if count == 1 && sure {
            return act(self, 0);
        }
        let mut all = Vec::new();
        for index in 0..count {
            let mark = self.variables.mark();
            act(self, index);
            all.push(self.variables.roll_back(mark));
        }
        self.merge(all, sure);
    }

    /// Play `act` again for as long as it meets variables with further possible values.
    pub(crate) fn for_each_choice(&mut self, act: &mut dyn FnMut(&mut Self)) {
        let outer = (self.variables.choice, self.variables.choices);
        (self.variables.choice, self.variables.choices) = (0, 1);
        let mark = self.variables.mark();
        act(self);
        if self.variables.choices > 1 {
            let mut all = vec![self.variables.roll_back(mark)];
            while all.len() < self.variables.choices {
                self.variables.choice = all.len();
                act(self);
                all.push(self.variables.roll_back(mark));
            }
            self.merge(all, true);
        }
        (self.variables.choice, self.variables.choices) = outer;
    }

    fn merge(&mut self, all: Vec<BTreeMap<String, Binding>>, sure: bool) {
        let ways = all.len() + usize::from(!sure);
        let mut merged: BTreeMap<String, (usize, Binding)> = BTreeMap::new();
        for (name, value) in all.into_iter().flatten() {
            let (count, so_far) = merged.entry(name).or_insert((0, Binding { choices: Vec::new(), ..value }));
            *count += 1;
            so_far.choices.extend(value.choices);
        }
        for (name, (count, mut value)) in merged {
            let before = self.variables.values.get(&name).filter(|_| count < ways);
            let mut candidates = std::mem::take(&mut value.choices);
            candidates.extend(before.into_iter().flat_map(|before| before.choices.clone()));
            for candidate in candidates {
                self.step(candidate.iter().map(|word| word.len()).sum());
                let same = |a: &Word, b: &Word| a.text == b.text && a.origin == b.origin;
                let held = |held: &Rc<Vec<Word>>| {
                    held.len() == candidate.len() && held.iter().zip(&*candidate).all(|(a, b)| same(a, b))
                };
                if value.choices.iter().any(held) {
                } else if let Some(last) = value.choices.get_mut(MOST_CHOICES - 1) {
                    let origin = self.origin_of(last.iter().chain(&*candidate));
                    *last = Rc::new(vec![Word::unknown(format!("$({name}…)"), PartKind::Computed, origin)]);
                } else {
                    value.choices.push(candidate);
                }
            }
            self.variables.restore((name, Some(value)));
        }
    }
}
