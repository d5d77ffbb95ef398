//! One program registered twice.

use std::collections::HashMap;

use hookset_claude::json::{Finding, Fix, Flaw};

use crate::family;
use crate::model::{Invocation, SettingsEntry, Setup};

pub(super) fn check(setup: &Setup) -> Vec<Finding> {
    let mut findings = Vec::new();
    let (mut copies, mut spellings) =
        (HashMap::<_, &SettingsEntry>::new(), HashMap::<_, &SettingsEntry>::new());
    for entry in setup.entries().filter(|entry| entry.off.is_none() && entry.plugin.is_none()) {
        if let Some(earlier) = copies.insert(entry.identity(), entry) {
            findings.extend(disarmed(earlier, entry).map(|flaw| flaw.within(&entry.source)));
        }
        let Some(Invocation { name, flags, .. }) =
            Invocation::of(&entry.node).filter(|own| family::has(&own.name))
        else {
            continue;
        };
        let earlier = spellings
            .insert((entry.event.name, entry.matcher_text(), entry.condition(), name.clone(), flags), entry);
        if let Some(earlier) = earlier.filter(|earlier| earlier.identity() != entry.identity()) {
            // One finding tells about all of a program's events.
            let message = format!("{name} is also registered as `{}`, so it runs twice", earlier.label());
            let fix = Fix::advice(format!(
                "write \"command\": \"{name}\" in all its entries, so that the client runs it once, or `hookctl remove` one"
            ));
            if findings.iter().all(|finding: &Finding| finding.flaw.message != message) {
                findings.push(Flaw::at(&entry.node, "runs-twice", message, fix).within(&entry.source));
            }
        }
    }
    findings
}

fn disarmed(earlier: &SettingsEntry, copy: &SettingsEntry) -> Option<Flaw> {
    let overlaps = earlier.matcher_text() == copy.matcher_text()
        || copy
            .event
            .matcher_values()
            .any(|value| earlier.matcher().matches(value) && copy.matcher().matches(value));
    let node = super::intent::async_flag(copy).filter(|_| overlaps && !earlier.is_async())?;
    let message =
        format!("this async copy replaces the hook in {}, which then cannot block", earlier.place());
    Some(Flaw::at(node, "async-guard", message, Fix::without(&copy.node, node)))
}
