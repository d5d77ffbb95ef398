//! The rules that hold in a project: all scopes read, and overrides by name settled.

pub(crate) mod files;
mod keys;
mod problem;
mod read;
mod rule;
mod yaml;

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use files::FileSearch;
use hookset::Project;
pub(crate) use problem::{Problem, suggestion};
use read::{Found, Item};
pub(crate) use rule::{Action, Condition, FileLine, Matcher, Mechanism, Rule, RuleFile, RuleScope, RunKey};

use crate::plugin;

#[derive(Default)]
pub(crate) struct RuleSet {
    /// One rule for each name, disabled ones too, in the order in which they run.
    pub(crate) rules: Vec<Rule>,
    /// What remains of the `deny` and `ask` rules that do not load.
    pub(crate) broken: Vec<Rule>,
    /// Entries that switch off a name which no rule has.
    pub(crate) idle_switches: Vec<(String, FileLine)>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) files: Vec<Rc<RuleFile>>,
    /// Whether what the project supplies may be run, and may override the user's rules.
    pub(crate) trusted: bool,
    /// The project's overrides that were passed over for lack of trust.
    pub(crate) withheld: Vec<(String, FileLine)>,
}

impl RuleSet {
    pub(crate) fn load(project: &Project) -> Self {
        let trusted = plugin::trusts(project);
        let mut search = FileSearch::default();
        search.project(project);
        let of_project = search.sources.len();
        search.user();
        if !trusted {
            // The first rule of a name wins, so coming last it can only add rules.
            search.sources.rotate_left(of_project);
        }
        Self::read(search, trusted)
    }

    pub(crate) fn of_pack(folder: &Path) -> Self {
        let mut search = FileSearch::default();
        search.pack(folder);
        Self::read(search, true)
    }

    pub(crate) fn enabled(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| rule.disabled_by.is_none())
    }

    /// The rules that have a say in a call, if only by failing closed.
    pub(crate) fn in_force(&self) -> impl Iterator<Item = &Rule> {
        self.enabled().chain(&self.broken)
    }

    /// Whether the rule would run something that an untrusted project supplies.
    pub(crate) fn needs_trust(&self, rule: &Rule) -> bool {
        !self.trusted
            && rule.scope() == RuleScope::Project
            && (rule.run().is_some()
                || rule.judged_prompt().is_some()
                || matches!(rule.mechanism, Mechanism::Broken { needs_trust: true, .. }))
    }

    fn read(search: FileSearch, trusted: bool) -> Self {
        let files: Vec<_> = search.sources.into_iter().map(Rc::new).collect();
        let mut found = Found { entries: Vec::new(), problems: search.problems };
        files.iter().for_each(|file| found.read(file.clone()));
        let mut set = Self { problems: found.problems, files, trusted, ..Self::default() };
        let fates = set.settle(&found.entries);
        set.rules.reserve(fates.len());
        for settled in found.entries.into_iter().zip(fates) {
            match settled {
                (Item::Rule(rule), Fate::Holds) => set.rules.push(rule),
                (Item::Rule(rule), Fate::Off(switch)) => {
                    set.rules.push(Rule { disabled_by: Some(switch), ..rule })
                }
                (Item::Broken(rule), Fate::Holds) => set.broken.push(rule),
                _ => {}
            }
        }
        set
    }

    fn settle(&mut self, entries: &[Item]) -> Vec<Fate> {
        let mut first: HashMap<&str, &Item> = HashMap::with_capacity(entries.len());
        let mut shown = HashMap::new();
        let mut fates = Vec::with_capacity(entries.len());
        for entry in entries {
            let (name, place) = entry.key();
            // Switching off `guard` also switches off `guard/push`.
            let family = name.split_once('/').and_then(|(family, _)| first.get(family).copied());
            // It can be overridden like any rule, but takes no working rule's place.
            if let Item::Broken(_) = entry {
                let is_hidden = first.contains_key(name) || family.is_some_and(Item::is_off);
                fates.push(if is_hidden { Fate::Hidden } else { Fate::Holds });
                continue;
            }
            let winner =
                *first.entry(name).or_insert(family.filter(|family| family.is_off()).unwrap_or(entry));
            if std::ptr::eq(winner, entry) {
                fates.push(Fate::Holds);
                continue;
            }
            let ((winning_name, winning_place), scope) = (winner.key(), place.source.scope);
            if scope == RuleScope::Project && winning_place.source.scope != scope {
                self.withheld.push((name.into(), place.clone()));
            } else if winning_place.source.scope == scope && !winner.is_off() {
                let problem = Problem::new(
                    place,
                    format_args!("it is hidden by the rule of this name at {winning_place}"),
                );
                let problem = if scope == RuleScope::Pack { problem.note() } else { problem };
                self.problems.push(problem.of_rule(name));
            }
            // A bare switch is listed as the rule that it switches off.
            let is_bare = matches!(winner, Item::Off { .. }) || winning_name != name;
            let stands_in =
                is_bare && matches!(entry, Item::Rule(_)) && shown.insert(name, winning_name).is_none();
            fates.push(if stands_in { Fate::Off(winning_place.clone()) } else { Fate::Hidden });
        }
        for (entry, fate) in entries.iter().zip(&fates) {
            if let (Item::Off { name, place }, Fate::Holds) = (entry, fate)
                && !shown.values().any(|switch| switch == name)
            {
                self.idle_switches.push((name.clone(), place.clone()));
            }
        }
        fates
    }
}

enum Fate {
    Holds,
    Off(FileLine),
    Hidden,
}

impl Item {
    fn key(&self) -> (&str, &FileLine) {
        match self {
            Self::Rule(Rule { name, place, .. })
            | Self::Broken(Rule { name, place, .. })
            | Self::Off { name, place } => (name, place),
        }
    }

    fn is_off(&self) -> bool {
        !matches!(self, Self::Rule(Rule { disabled_by: None, .. }))
    }
}
