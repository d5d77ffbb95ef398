use std::path::PathBuf;

use crate::levels::Level;

/// One thing that a call would do against a rule.
#[derive(Clone, Debug)]
#[must_use]
pub struct Finding<R> {
    pub(crate) rule: R,
    pub(crate) level: Level,
    pub(crate) harm: String,
    pub(crate) advice: String,
    pub(crate) path: Option<PathBuf>,
    /// If it is denied, the user is never asked about it.
    pub(crate) is_final: bool,
}

/// Of several paths that one finding could name, the first that is not exempt, or else the first.
pub fn first_not_exempt<T>(
    candidates: impl IntoIterator<Item = T>,
    is_exempt: impl Fn(&T) -> bool,
) -> Option<T> {
    let mut candidates = candidates.into_iter();
    let first = candidates.next()?;
    Some(if is_exempt(&first) { candidates.find(|other| !is_exempt(other)).unwrap_or(first) } else { first })
}

impl<R> Finding<R> {
    /// Something that is certainly harmful. `harm` says what would be lost or shown, without a full
    /// stop. `advice` says in whole sentences what to do instead, and never how to silence the guard.
    pub fn deny(rule: R, harm: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            rule,
            level: Level::Deny,
            harm: harm.into(),
            advice: advice.into(),
            path: None,
            is_final: false,
        }
    }

    /// Something that a person may well want, or of which the guard cannot tell.
    pub fn ask(rule: R, harm: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { level: Level::Ask, ..Self::deny(rule, harm, advice) }
    }

    /// If it is a `catastrophe`, to try again does not put it to the user: one slip of theirs would cost too much.
    pub fn final_if(self, catastrophe: bool) -> Self {
        Self { is_final: catastrophe, ..self }
    }

    /// The same harm, done by `subject` in place of the command that it quotes.
    pub fn retold(self, subject: &str, advice: &str) -> Self {
        let rest = self.harm.split_once("` ").map_or(&*self.harm, |(_, rest)| rest);
        Self { harm: format!("{subject} {rest}"), advice: advice.into(), ..self }
    }

    /// Names the path that is at stake, with symlinks resolved, so that an exemption can apply.
    pub fn at(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }
}
