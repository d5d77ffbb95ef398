//! Finds the hooks that will not do what their author expects, without starting any.

use hookset_claude::json::{Finding, Fix, Flaw};

use crate::model::{Launcher, Layer, Setup};
use crate::ui;

mod code;
mod commands;
mod copies;
mod fields;
mod intent;
mod matchers;
mod quoting;
mod variables;

pub(crate) use commands::BUILTINS;

/// In the order of files and lines. Installed plugins are left out: they are not the user's to fix.
pub(crate) fn findings(setup: &Setup) -> Vec<Finding> {
    let launcher = Launcher::new(setup, |_| true);
    let mut findings: Vec<_> =
        switched_off(setup).into_iter().chain(missed(setup)).chain(copies::check(setup)).collect();
    for file in setup.files.iter().filter(|file| file.layer != Layer::Plugin) {
        let mut flaws = Vec::new();
        for group in file.entries.chunk_by(|a, b| std::ptr::eq(a.matcher(), b.matcher())) {
            flaws.extend(matchers::check(&group[0], setup.version));
            for entry in group {
                flaws.extend(fields::check(entry, group));
                if entry.is_command() {
                    let site = commands::Site::new(entry, &launcher, setup.project.root());
                    let code = code::Code::of(&site);
                    flaws.extend(variables::check(&site, &code).into_iter().chain(quoting::unquoted(&site)));
                    flaws.extend(commands::check(&site).into_iter().chain(intent::check(&site, &code)));
                }
            }
        }
        findings.extend(file.fatal.iter().chain(&file.minor).cloned());
        findings.extend(flaws.into_iter().map(|flaw| flaw.within(&file.source)));
    }
    let rank =
        |finding: &Finding| setup.files.iter().position(|file| file.source.path == finding.source.path);
    findings.sort_by_cached_key(|finding| (rank(finding), finding.flaw.span.start));
    findings.dedup_by(|a, b| {
        a.source.path == b.source.path && (&a.flaw.span, &a.flaw.message) == (&b.flaw.span, &b.flaw.message)
    });
    findings
}

fn switched_off(setup: &Setup) -> Option<Finding> {
    let (file, switch) = setup.kill_switch()?;
    let count = setup.entries().filter(|entry| entry.off.is_some()).count();
    let message = format!("`{}` switches off {}, in all layers", switch.name(), ui::count(count, "hook"));
    (count > 0)
        .then(|| Flaw::at(switch, "hooks-disabled", message, Fix::value(switch, false)).within(&file.source))
}

fn missed(setup: &Setup) -> Option<Finding> {
    let file = setup.missed_file()?;
    let message = "a client that starts in this subfolder does not load these hooks";
    let root = ui::path(file.source.path.ancestors().nth(2)?);
    let fix = Fix::advice(format!(
        "start it in {root}, or move them to settings.local.json, which it loads from here too"
    ));
    Some(
        Flaw::new("settings-not-loaded", file.root.as_ref()?.get("hooks")?.key_span(), message, fix)
            .within(&file.source),
    )
}
