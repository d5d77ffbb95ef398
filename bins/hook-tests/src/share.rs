//! Which of a repository's files a found suite is for.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::kind::{Kind, folder_of};

/// A kind of suite, after its folder: empty, or ending in a slash.
pub(crate) type Site = (String, Kind);

pub(crate) struct Share {
    /// Where the search began, from the project's root: empty, or ending in a slash.
    pub base: String,
    pub site: Site,
    /// The folders of the suites whose packages this one depends on.
    pub needs: BTreeSet<String>,
    /// Every suite that was found.
    pub all: Rc<[Site]>,
}

impl Share {
    /// `kinds` are those whose tests the suite runs. With `None`, that could be any.
    pub(crate) fn has(&self, path: &str, kinds: Option<&BTreeSet<Kind>>) -> bool {
        let (folder, kind) = (self.site.0.as_str(), self.site.1);
        let path = path.strip_prefix(&self.base).map_or_else(|| format!("../{path}"), String::from);
        let around = || self.all.iter().filter(|(at, _)| path.starts_with(at));
        let Some((nearest, _)) = around().max_by_key(|(at, _)| at.len()) else {
            // What lies beside all suites may be shared by them.
            return !path.ends_with(".md") && !path.ends_with(".rst") && !path.starts_with("docs/");
        };
        if nearest == folder || self.needs.contains(nearest) {
            return true;
        }
        // `./...` stops at another module, while other runners go on into a package below.
        let reaches = path.starts_with(folder) && kind != Kind::Go;
        let is_concerned = |&kind: &Kind| match kind.is_set_up_by(&path) {
            true => reaches || folder.starts_with(folder_of(&path)),
            false => kind.has_source(&path) && (reaches || around().all(|(_, other)| *other != kind)),
        };
        kinds.map_or(reaches, |kinds| kinds.iter().any(is_concerned))
    }
}
