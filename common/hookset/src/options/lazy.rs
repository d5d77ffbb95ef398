//! Options for one call, and what the user is told about them.

use anyhow::Result;

use super::load::{Flag, apply_flags, load};
use super::{FILE, Options};
use crate::{Call, Scope, text};

/// The options, read when the first handler needs them.
pub(crate) struct LazyOptions<'a, O> {
    name: &'static str,
    section: &'static str,
    flags: &'a [Flag],
    loaded: Option<O>,
    pub notices: Vec<String>,
}

impl<'a, O: Options> LazyOptions<'a, O> {
    pub(crate) fn new(name: &'static str, section: &'static str, flags: &'a [Flag]) -> Self {
        Self { name, section, flags, loaded: None, notices: Vec::new() }
    }

    pub(crate) fn get(&mut self, call: &Call) -> Result<&O> {
        let options = match self.loaded.take() {
            Some(options) => options,
            None => self.load(call)?,
        };
        Ok(self.loaded.insert(options))
    }

    fn load(&mut self, call: &Call) -> Result<O> {
        let mut loaded = load(call.project(), self.section);
        apply_flags(&mut loaded.options, self.flags, call.project())?;
        self.notices.extend(
            loaded.problems.iter().map(|problem| format!("{}: {}", self.name, text::one_line(problem))),
        );
        if !loaded.untrusted.is_empty() {
            let keys = format!("its `{}` in {}", loaded.untrusted.join("`, `"), FILE);
            self.notices.extend(call.untrusted_notice(self.name, &keys));
        }
        Ok(loaded.options)
    }
}

impl Call {
    /// What to tell the user when the hook `name` leaves out `what` because the project is not
    /// trusted. It is `None` if they were told in this session.
    pub fn untrusted_notice(&self, name: &str, what: &str) -> Option<String> {
        let notice = format!(
            "{name}: this project is not trusted, so {what} was not used. To allow that, run `hookctl trust` in it."
        );
        let told = self
            .state("untrusted", Scope::Session)
            .update(|told: &mut std::collections::BTreeSet<String>| !told.insert(name.into()));
        (!told.unwrap_or(false)).then_some(notice)
    }
}
