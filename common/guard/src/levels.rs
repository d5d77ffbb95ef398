//! What the user and the project may change about a guard.

use std::collections::BTreeMap;

use hookset::options::{Layer, OptionValue, Origin, Shape};
use hookset::{Context, Result, Value};

hookset::choice! {
    /// What a rule does with a call that breaks it, from the weakest to the strictest.
    #[expect(missing_docs, reason = "the words explain themselves")]
    pub enum Level {
        Off = "off",
        Ask = "ask",
        Deny = "deny",
    }
}

/// The levels that each layer of options gives to the rules `R`, weakest layer first.
#[derive(Clone, Debug)]
pub struct Levels<R>(Vec<Setting<R>>);

#[derive(Clone, Debug)]
struct Setting<R> {
    rule: R,
    level: Level,
    layer: Layer,
    trusted: bool,
}

/// The level that holds for one finding.
pub(crate) struct InForce {
    pub level: Level,
    /// The user's own `deny`, which no exemption and no project beats.
    pub firm: bool,
    /// The options gave it, and not the finding.
    pub is_set: bool,
    /// A project that is not trusted asked for a weaker level.
    pub distrusted: bool,
}

impl<R: PartialEq> Levels<R> {
    pub(crate) fn in_force(&self, rule: &R, built_in: Level) -> InForce {
        let mut now = InForce { level: built_in, firm: false, is_set: false, distrusted: false };
        for setting in self.0.iter().filter(|setting| setting.rule == *rule) {
            if setting.layer != Layer::Project {
                (now.level, now.firm, now.is_set) = (setting.level, setting.level == Level::Deny, true);
            } else if setting.level < now.level && !setting.trusted {
                now.distrusted = true;
            } else if !now.firm {
                (now.level, now.is_set) = (setting.level, true);
            }
        }
        now
    }
}

impl<R> Default for Levels<R> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<R: OptionValue> OptionValue for Levels<R> {
    fn shape() -> Shape {
        BTreeMap::<String, Level>::shape()
    }

    fn parse(value: Value, origin: Origin) -> Result<Self> {
        let setting = |(name, level): (String, Level)| {
            let rule = R::parse(name.as_str().into(), origin).with_context(|| format!("no rule `{name}`"))?;
            Ok(Setting { rule, level, layer: origin.layer, trusted: origin.is_trusted() })
        };
        BTreeMap::parse(value, origin)?.into_iter().map(setting).collect::<Result<_>>().map(Self)
    }

    fn merge(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    fn to_json(&self) -> Value {
        Value::Null
    }
}
