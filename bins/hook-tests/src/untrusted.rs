//! A stop in a project whose code may not run.

use std::fs;

use hookset::events::Stop;
use hookset::{Answer, Reply};

use crate::options::Options;
use crate::plan::Plan;
use crate::session::Session;
use crate::{NAME, tree};

/// Tells the user, once, at the first stop at which tests would have run.
pub(crate) fn judge(stop: &Stop, options: &Options) -> Answer<Stop> {
    let (project, state) = (stop.project(), Session::state(stop));
    let session = state.load();
    if session.is_trust_settled || stop.has_agents_at_work() {
        return Ok(Reply::pass());
    }
    // Git may not compare contents here, so times must do. The prompt wrote the state, by the files' own clock.
    let prompted =
        fs::metadata(state.path()).and_then(|about| about.modified()).ok().filter(|_| session.open);
    let has_suite =
        || Plan::new(project, options)?.suites().map(|all| all.iter().any(|suite| !suite.is_off()));
    let has_changed = prompted.map_or(Some(true), |prompted| tree::has_changed(project.root(), prompted));
    let is_due = has_changed != Some(false) && has_suite()?;
    // A large project is searched only once.
    _ = state.update(|session| {
        (session.open, session.is_trust_settled) = (false, is_due || has_changed.is_none())
    });
    let notice = is_due.then(|| stop.untrusted_notice(NAME, "its test suite")).flatten();
    Ok(Reply::pass().tell_user(notice.unwrap_or_default()))
}
