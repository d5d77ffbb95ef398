//! What a rule sees of a call.

mod branches;
mod exports;
mod paths;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use hookset::effects::{self, Effects, Place, Run, Target, WriteKind};
use hookset::events::{AnyEvent, PreToolUse};
use hookset::{Result, Value, bail};

use self::paths::Touch;
use crate::rules::{Condition, Rule};

/// The fields that are worked out from what a call does. Each has any number of values.
pub(crate) const EFFECTS: [&str; 5] = ["runs", "reads", "writes", "deletes", "leaves_worktree"];

/// The fields that describe one of the commands in `runs`. A tool's own input of such a name comes first.
pub(crate) const OF_A_COMMAND: [&str; 4] = ["flags", "env", "branch", "commits_to"];

/// Fields that some tools and events call by another name.
pub(crate) const SYNONYMS: [(&str, &str); 4] = [
    ("content", "new_string"),
    ("content", "new_source"),
    ("file_path", "notebook_path"),
    ("user_prompt", "prompt"),
];

pub(crate) struct Fields<'a> {
    call: &'a AnyEvent,
    tool: String,
    input: OnceCell<Value>,
    effects: OnceCell<Effects>,
    /// For each of the runs.
    branches: OnceCell<Result<Vec<Vec<String>>>>,
    exports: OnceCell<exports::Exports>,
    written: OnceCell<Vec<(Target, String)>>,
    known: RefCell<BTreeMap<String, Rc<[String]>>>,
}

impl<'a> Fields<'a> {
    /// Fails if the payload is not what the client sends.
    pub(crate) fn of(call: &'a AnyEvent) -> Result<Self> {
        let (input, effects, branches, exports, written, known) = Default::default();
        let mut fields =
            Self { call, tool: String::new(), input, effects, branches, exports, written, known };
        match call.typed::<PreToolUse>() {
            Ok(Some(typed)) => _ = fields.input.set(typed.input),
            // An input that is past a limit is for each rule to fail closed on.
            Err(error) if fields.input().is_ok() => return Err(error),
            _ => {}
        }
        fields.tool = call.field("tool_name")?.unwrap_or_default();
        Ok(fields)
    }

    /// Whether all of the rule's conditions hold. It fails if that cannot be told.
    pub(crate) fn satisfy(&self, rule: &Rule) -> Result<bool> {
        for condition in rule.conditions() {
            if condition.pattern.find(&self.values(&condition.field)?)?.is_none() {
                return self.unless_past_a_limit(condition);
            }
        }
        Ok(self.one_command_satisfies(rule)? && self.one_file_satisfies(rule)?)
    }

    /// In `git commit && git push -n`, the `-n` is not the commit's.
    fn one_command_satisfies(&self, rule: &Rule) -> Result<bool> {
        let Some(first) = rule.conditions().find(|condition| self.is_of_a_command(&condition.field)) else {
            return Ok(true);
        };
        let runs = self.effects()?.runs.len();
        let tied = || rule.conditions().filter(|one| one.field == "runs" || self.is_of_a_command(&one.field));
        for index in 0..runs {
            if all_hold(tied(), |field| self.of_commands(field, index..index + 1))? {
                return Ok(true);
            }
        }
        Ok(runs == 0 || self.unless_past_a_limit(first)?)
    }

    /// Where a command writes several files, `writes` and `content` are those of the same one.
    fn one_file_satisfies(&self, rule: &Rule) -> Result<bool> {
        let on = |field: &'static str| rule.conditions().filter(move |condition| condition.field == field);
        if on("writes").next().is_none() || on("content").next().is_none() || self.written()?.is_empty() {
            return Ok(true);
        }
        for (file, text) in self.written()? {
            let names = || paths::spellings(self.call.project(), [Touch::write(file)].into_iter());
            let text = || vec![text.trim_end_matches('\n').into()];
            if all_hold(on("content"), |_| Ok(text()))? && all_hold(on("writes"), |_| Ok(names()))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The answer for a condition that does not hold of what was read.
    fn unless_past_a_limit(&self, condition: &Condition) -> Result<bool> {
        let field = condition.field.as_str();
        match self.effects.get().and_then(Effects::limit) {
            Some(limit) if EFFECTS.contains(&field) || field == "content" || self.is_of_a_command(field) => {
                bail!("the command is past a limit: {limit}")
            }
            _ => Ok(false),
        }
    }

    pub(crate) fn values(&self, name: &str) -> Result<Rc<[String]>> {
        if let Some(values) = self.known.borrow().get(name) {
            return Ok(values.clone());
        }
        let is_effect = EFFECTS.contains(&name) || self.is_of_a_command(name);
        let values: Rc<[String]> = if is_effect { self.effect(name)? } else { self.plain(name)? }.into();
        self.known.borrow_mut().insert(name.into(), values.clone());
        Ok(values)
    }

    fn is_of_a_command(&self, field: &str) -> bool {
        let name = field.split('.').next().unwrap_or_default();
        OF_A_COMMAND.contains(&name) && !self.input().is_ok_and(|input| input.get(name).is_some())
    }

    fn plain(&self, name: &str) -> Result<Vec<String>> {
        let synonyms = || SYNONYMS.iter().filter(|(field, _)| *field == name).map(|(_, synonym)| *synonym);
        for name in [name].into_iter().chain(synonyms()) {
            // The Agent and WebFetch tools have a `prompt` too, which is not the user's.
            let inner =
                (name != "prompt" || synonyms().next().is_none()).then(|| self.input()).transpose()?;
            if let Some(text) = inner.and_then(|input| text_at(input, name)) {
                return Ok(vec![text]);
            }
            let (key, rest) = name.split_once('.').unwrap_or((name, ""));
            if let Some(text) = self.call.field::<Value>(key)?.and_then(|outer| text_at(&outer, rest)) {
                return Ok(vec![text]);
            }
        }
        Ok(match self.input()?["edits"].as_array() {
            Some(edits) if name == "content" => {
                edits.iter().filter_map(|edit| text_at(edit, "new_string")).collect()
            }
            _ if name == "content" && !self.written()?.is_empty() => {
                self.written()?.iter().map(|(_, text)| text.trim_end_matches('\n').into()).collect()
            }
            _ => vec![String::new()],
        })
    }

    fn effect(&self, name: &str) -> Result<Vec<String>> {
        let (effects, project) = (self.effects()?, self.call.project());
        let deleted = || effects.deletes.iter().map(Touch::delete);
        let changed = || effects.changes().map(Touch::change);
        Ok(match name {
            "runs" => {
                let salvaged: Vec<_> = effects::salvaged(effects, &Place::new(&self.call.cwd)).collect();
                [effects].into_iter().chain(&salvaged).flat_map(|all| &all.runs).map(Run::line).collect()
            }
            "reads" => paths::spellings(project, effects.reads.iter().map(Touch::read)),
            "writes" => paths::spellings(project, changed()),
            "deletes" => paths::spellings(project, deleted()),
            "leaves_worktree" => paths::outside_worktree(self.call, changed().map(|touch| touch.target)),
            "branch" if effects.runs.is_empty() => {
                let of_file = changed().find_map(|touch| branches::around(&touch.target.path));
                of_file.or_else(|| branches::around(&self.call.cwd)).into_iter().collect()
            }
            _ => {
                let mut values = self.of_commands(name, 0..effects.runs.len())?;
                values.dedup();
                values
            }
        })
    }

    /// What `runs`, or a field of [`OF_A_COMMAND`], holds for some of the commands.
    fn of_commands(&self, field: &str, which: Range<usize>) -> Result<Vec<String>> {
        let effects = self.effects()?;
        let runs = effects.runs[which.clone()].iter();
        Ok(match field.split_once('.').unwrap_or((field, "")) {
            ("runs", _) => runs.map(Run::line).collect(),
            ("flags", "") => runs.flat_map(Run::flags).map(|flag| flag.name.clone()).collect(),
            ("flags", name) => {
                let given = runs.flat_map(Run::flags).filter(|flag| flag.name == name);
                given.filter_map(|flag| flag.value.as_deref().map(String::from)).collect()
            }
            ("env", "") => self.exports.get_or_init(|| exports::Exports::of(effects)).env(effects, which),
            (name @ ("branch" | "commits_to"), "") => {
                match self.branches.get_or_init(|| branches::of_runs(effects, &self.call.cwd)) {
                    Ok(branches) => {
                        let counted = runs
                            .zip(&branches[which])
                            .filter(|(run, _)| name == "branch" || branches::commits(run));
                        counted.flat_map(|(_, branches)| branches).cloned().collect()
                    }
                    Err(error) => bail!("{error:#}"),
                }
            }
            _ => Vec::new(),
        })
    }

    fn input(&self) -> Result<&Value> {
        if let Some(input) = self.input.get() {
            return Ok(input);
        }
        let input = self.call.field("tool_input")?.unwrap_or_default();
        Ok(self.input.get_or_init(|| input))
    }

    pub(crate) fn effects(&self) -> Result<&Effects> {
        let input = self.input()?;
        Ok(self.effects.get_or_init(|| self.call.effects_of(&self.tool, input)))
    }

    /// The files that a command writes known text to, with all that it leaves there.
    fn written(&self) -> Result<&[(Target, String)]> {
        let effects = self.effects()?;
        Ok(self.written.get_or_init(|| {
            let mut files = BTreeMap::new();
            for write in &effects.writes {
                let Some(text) = &write.text else { continue };
                let (_, held) =
                    files.entry(&write.target.path).or_insert_with(|| (write.target.clone(), String::new()));
                if write.kind == WriteKind::Replace {
                    held.clear();
                }
                held.push_str(text);
            }
            files.into_values().collect()
        }))
    }
}

fn all_hold<'r>(
    conditions: impl Iterator<Item = &'r Condition>,
    values: impl Fn(&str) -> Result<Vec<String>>,
) -> Result<bool> {
    let holds = |condition: &Condition| Ok(condition.pattern.find(&values(&condition.field)?)?.is_some());
    conditions.map(holds).find(|held| !matches!(held, Ok(true))).unwrap_or(Ok(true))
}

/// The value at a dotted `path`. Null and false count as missing, and last newlines are cut, as in a shell.
fn text_at(value: &Value, path: &str) -> Option<String> {
    let mut keys = path.split('.').filter(|key| !key.is_empty());
    let found =
        keys.try_fold(value, |value, key| value.get(key).or_else(|| value.get(key.parse::<usize>().ok()?)))?;
    match found {
        Value::Null | Value::Bool(false) => None,
        Value::String(text) => Some(text.trim_end_matches('\n').into()),
        other => serde_json::to_string(other).ok(),
    }
}
