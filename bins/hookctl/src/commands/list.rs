use std::collections::HashMap;
use std::fmt::Write;

use hookset::Result;
use hookset::client::EVENTS;
use serde_json::{Value, json};

use crate::model::SettingsEntry;
use crate::report::{Report, Reporting};
use crate::ui::{self, Paint};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookctl list
  hookctl list --format json")]
pub(crate) struct Args {
    #[command(flatten)]
    reporting: Reporting,
}

/// Each entry, with why it is not in force.
struct Listing<'a>(Vec<(&'a SettingsEntry, Option<String>)>);

pub(crate) fn run(args: &Args) -> Result<()> {
    let setup = args.reporting.start.load()?;
    let key = |entry: &SettingsEntry| (entry.identity(), entry.matcher_text().unwrap_or_default().to_owned());
    let last: HashMap<_, _> =
        setup.entries().filter(|entry| entry.off.is_none()).map(|entry| (key(entry), entry)).collect();
    let replaced = |entry: &SettingsEntry| {
        let copy = last.get(&key(entry)).filter(|copy| !std::ptr::eq(**copy, entry))?;
        Some(format!("its copy in {} runs instead", copy.place()))
    };
    let listing = Listing(
        setup.entries().map(|entry| (entry, entry.off.clone().or_else(|| replaced(entry)))).collect(),
    );
    args.reporting.print(&listing, &setup, &setup.notices())?;
    crate::model::ensure_readable(&setup)
}

/// A line for each entry, and below it the remark about it.
pub(super) fn rows<'a>(entries: impl IntoIterator<Item = (&'a SettingsEntry, Option<&'a str>)>) -> String {
    let (entries, remarks): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
    let row = |entry: &&SettingsEntry| {
        let matcher = entry.matcher_text().filter(|matcher| !matches!(*matcher, "" | "*"));
        let traits = [
            matcher.map(|matcher| format!("  [matcher {matcher}]")),
            entry.condition().map(|rule| format!("  [if {rule}]")),
            entry.is_async().then(|| "  [async]".into()),
        ];
        let traits = ui::printable(&traits.into_iter().flatten().collect::<String>());
        [entry.layer.to_string(), entry.place(), ui::printable(&entry.label()).strong() + &traits]
    };
    let rows: Vec<_> = entries.iter().map(row).collect();
    let mut text = String::new();
    for (line, remark) in ui::table(&rows).zip(remarks) {
        _ = writeln!(text, "{line}");
        remark.into_iter().for_each(|remark| _ = writeln!(text, "      {}", ui::printable(remark).faint()));
    }
    text
}

impl Report for Listing<'_> {
    const KIND: &'static str = "list";

    fn pretty(&self) -> String {
        let mut text = String::new();
        for (suffix, is_off) in [("", false), (", not in force", true)] {
            for event in EVENTS {
                let own = self
                    .0
                    .iter()
                    .filter(|(entry, off)| entry.event.name == event.name && off.is_some() == is_off);
                let rows = rows(own.map(|(entry, off)| (*entry, off.as_deref())));
                let heading = format!("{}{suffix}", event.name);
                if !rows.is_empty() {
                    _ = write!(text, "{}\n{rows}", if is_off { heading.wary() } else { heading.good() });
                }
            }
        }
        if text.is_empty() { "No hooks are wired here. `hookctl init` sets some up.\n".into() } else { text }
    }

    fn json(&self) -> Value {
        let in_force = self.0.iter().filter(|(_, off)| off.is_none()).map(|(entry, _)| entry.to_json());
        let off = self
            .0
            .iter()
            .filter_map(|(entry, off)| Some(json!({"hook": entry.to_json(), "reason": off.as_ref()?})));
        json!({"hooks": in_force.collect::<Value>(), "rejected": off.collect::<Value>()})
    }
}
