use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use hookset::client::{Client, EVENTS};
use hookset::{Project, Result, text};
use hookset_claude::json::Node;
use serde_json::{Value, json};

use crate::clients::Clients;
use crate::edit::is_notice;
use crate::edit::registered::{self, Registered};
use crate::family;
use crate::model::{Invocation, SettingsEntry};
use crate::report::{Report, Reporting};
use crate::ui::{self, Paint};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookctl list
  hookctl list --client codex
  hookctl list --format json")]
pub(crate) struct Args {
    #[command(flatten)]
    clients: Clients,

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
    let project = Project::find(setup.project.root());
    let clients = args.clients.to_look_at(&setup, &project);
    let has_claude = clients.contains(&Client::Claude);
    let others = clients.into_iter().filter(|client| *client != Client::Claude);
    let others =
        others.map(|client| Ok((client, registered::entries(client, &project)?))).collect::<Result<_>>()?;
    let notices = if has_claude { setup.notices() } else { Vec::new() };
    args.reporting.print(&Listings { claude: has_claude.then_some(listing), others }, &setup, &notices)?;
    if has_claude { crate::model::ensure_readable(&setup) } else { Ok(()) }
}

struct Listings<'a> {
    claude: Option<Listing<'a>>,
    others: Vec<(Client, Vec<Registered>)>,
}

impl Report for Listings<'_> {
    const KIND: &'static str = "list";

    fn pretty(&self) -> String {
        let claude = self.claude.iter().map(|listing| (Client::Claude, listing.pretty()));
        let others = self.others.iter().map(|(client, entries)| (*client, pretty(*client, entries)));
        let section = |(client, text): (Client, String)| match self.others.is_empty() {
            true => text,
            false => format!("{}\n{text}", format!("{}:", client.title()).frame()),
        };
        claude.chain(others).map(section).collect::<Vec<_>>().join("\n")
    }

    fn json(&self) -> Value {
        let mut json = self.claude.as_ref().unwrap_or(&Listing(Vec::new())).json();
        let others = self
            .others
            .iter()
            .flat_map(|(client, entries)| entries.iter().map(|entry| to_json(*client, entry)));
        if let Some(hooks) = json["hooks"].as_array_mut() {
            hooks.extend(others);
        }
        json
    }
}

fn pretty(client: Client, entries: &[Registered]) -> String {
    let row = |registered: &Registered| {
        let matcher =
            narrowing(&registered.entry.node, registered.entry.matcher.as_deref()).unwrap_or_default();
        [
            registered.scope.name(),
            registered.place(),
            label(&registered.entry.node, &registered.label()) + &ui::printable(&matcher),
        ]
    };
    let (mut text, mut seen) = (String::new(), HashSet::new());
    for event in entries.iter().map(|registered| &registered.entry.event).filter(|event| seen.insert(*event))
    {
        let rows: Vec<_> =
            entries.iter().filter(|registered| registered.entry.event == *event).map(row).collect();
        _ = writeln!(text, "{}", ui::printable(event).good());
        ui::table(&rows).for_each(|line| _ = writeln!(text, "{line}"));
    }
    if text.is_empty() {
        format!("No hooks are registered here. `hookctl init --client {client}` sets some up.\n")
    } else {
        text
    }
}

fn to_json(client: Client, registered: &Registered) -> Value {
    let node = &registered.entry.node;
    json!({
        "client": client.name(),
        "event": registered.entry.event,
        "matcher": registered.entry.matcher,
        "type": node.text("type").unwrap_or("command"),
        "command": registered.command(),
        "args": node.strings("args"),
        "provenance": {"file": registered.file.to_string_lossy(), "layer": registered.scope.name(), "line": registered.line},
    })
}

fn label(entry: &Node, line: &str) -> String {
    ui::printable(if is_notice(entry) { "(tells a teammate if hookset is not installed)" } else { line })
        .strong()
}

/// A matcher that leaves something out. Those of hookset's programs name every client's tools, so they are cut short.
fn narrowing(entry: &Node, matcher: Option<&str>) -> Option<String> {
    let matcher = matcher.filter(|matcher| !matches!(*matcher, "" | "*"))?;
    let is_ours = Invocation::of(entry).is_some_and(|program| family::has(&program.name));
    Some(format!("  [matcher {}]", if is_ours { text::clip(matcher, 20) } else { matcher.into() }))
}

/// A line for each entry, and below it the remark about it.
pub(super) fn rows<'a>(entries: impl IntoIterator<Item = (&'a SettingsEntry, Option<&'a str>)>) -> String {
    let (entries, remarks): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
    let row = |entry: &&SettingsEntry| {
        let traits = [
            narrowing(&entry.node, entry.matcher_text()),
            entry.condition().map(|rule| format!("  [if {rule}]")),
            entry.is_async().then(|| "  [async]".into()),
        ];
        let traits = ui::printable(&traits.into_iter().flatten().collect::<String>());
        [entry.layer.to_string(), entry.place(), label(&entry.node, &entry.label()) + &traits]
    };
    let rows: Vec<_> = entries.iter().map(row).collect();
    let mut text = String::new();
    for (line, remark) in ui::table(&rows).zip(remarks) {
        _ = writeln!(text, "{line}");
        remark.into_iter().for_each(|remark| _ = writeln!(text, "      {}", ui::printable(remark).faint()));
    }
    text
}

impl Listing<'_> {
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
        if text.is_empty() {
            "No hooks are registered here. `hookctl init` sets some up.\n".into()
        } else {
            text
        }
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
