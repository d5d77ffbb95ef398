//! From files to their rules, and to what is wrong with them.

use std::borrow::Cow;
use std::rc::Rc;

use hookset::text;

use super::keys::Keys;
use super::problem::Problem;
use super::rule::{FileLine, Rule, RuleFile, RuleScope};
use super::yaml::{self, Content, Node};

const MOST_SYNTAX_ERRORS: usize = 10;

/// What the files hold, in their order.
pub(super) struct Found {
    pub(super) entries: Vec<Item>,
    pub(super) problems: Vec<Problem>,
}

pub(super) enum Item {
    Rule(Rule),
    /// What remains of a `deny` or `ask` rule that does not load.
    Broken(Rule),
    /// `enabled: false` without a whole rule.
    Off {
        name: String,
        place: FileLine,
    },
}

impl Found {
    pub(super) fn read(&mut self, source: Rc<RuleFile>) {
        let top = FileLine { source, line: 1 };
        let file = match text::read(&top.source.path) {
            Ok(Some(file)) => file,
            Ok(None) => return self.problems.push(Problem::new(&top, "this link leads to no file")),
            Err(error) => return self.problems.push(Problem::new(&top, error.root_cause())),
        };
        let (mut file, mut broken) = (Cow::from(&file), Vec::new());
        for attempt in 1..=MOST_SYNTAX_ERRORS {
            let error = match yaml::parse(&file) {
                Ok(documents) => {
                    documents.iter().for_each(|document| self.document(document, &top));
                    break;
                }
                Err(error) => error,
            };
            let rest = yaml::without_item_at(&file, error.line).filter(|_| attempt < MOST_SYNTAX_ERRORS);
            let lost = if rest.is_some() { "this rule is" } else { "all rules of this file are" };
            let cause = format!("bad YAML, so {lost} left out: {}", error.cause);
            let problem = Problem::new(&top.at(error.line), cause);
            if let Some(item) = rest.as_ref().and_then(|rest| yaml::lost_item(&file, rest)) {
                broken.extend(Keys { entries: item.entries(), place: top.at(item.line) }.remains(&problem));
            }
            self.problems.push(problem);
            let Some(rest) = rest else { break };
            file = rest.into();
        }
        self.entries.extend(broken.into_iter().map(Item::Broken));
    }

    fn document(&mut self, document: &Node, top: &FileLine) {
        let entries = document.entries();
        let named =
            |name| entries.iter().filter(move |(key, _)| key.text() == Some(name)).map(|(_, value)| *value);
        // Two files that were joined have two lists.
        for list in named("rules") {
            match &list.value {
                Content::List(items) => {
                    self.entries.reserve(items.len());
                    items.iter().for_each(|item| self.item(item, top.at(item.line)));
                }
                Content::Null => {}
                _ => self.problems.push(Problem::new(
                    &top.at(list.line),
                    "`rules` must be a list, each rule starting with `- name:`",
                )),
            }
        }
        let cause = match (named("rules").next(), &document.value) {
            (Some(_), _) | (_, Content::Null) => return,
            _ if named("mechanism").next().is_some() => {
                "this is hooksmith's first format: write a `rules:` list"
            }
            // A pack's repository can hold YAML for other purposes.
            _ if top.source.scope == RuleScope::Pack => return,
            _ => "expected a `rules:` list",
        };
        self.problems.push(Problem::new(&top.at(document.line), cause));
    }

    fn item(&mut self, item: &Node, place: FileLine) {
        let keys = Keys { entries: item.entries(), place };
        let Some(name) = keys.get("name").and_then(Node::text).filter(|name| !name.is_empty()) else {
            return self.broken(&keys, Problem::new(&keys.place, "a rule needs a `name`"));
        };
        let named = |problem: Problem| problem.of_rule(name);
        let enabled = keys.switch("enabled").unwrap_or_else(|problem| {
            self.problems.push(named(problem));
            None
        });
        match (keys.rule(name), enabled == Some(false)) {
            (Ok(rule), true) => self.entries.push(Item::Rule(Rule { disabled_by: Some(keys.place), ..rule })),
            (Err(_), true) => self.entries.push(Item::Off { name: name.into(), place: keys.place }),
            (rule, false) => {
                self.problems.extend(keys.ignored().into_iter().map(named));
                match rule {
                    Ok(rule) => self.entries.push(Item::Rule(rule)),
                    Err(problem) => self.broken(&keys, named(problem)),
                }
            }
        }
    }

    fn broken(&mut self, keys: &Keys, problem: Problem) {
        self.entries.extend(keys.remains(&problem).map(Item::Broken));
        self.problems.push(problem);
    }
}
