//! `hook-log stats`: calls and time for each tool, and refusals for each rule.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::Write;
use std::process::ExitCode;

use hookset::text::count;
use hookset::{Invocation, Result, fingerprint, json};
use jiff::tz::TimeZone;

use super::filter::{Filter, Selection};
use super::lines::Snapshot;
use super::tally::{Totals, entry};
use super::words::{duration, inert, local, plain};
use crate::Options;

hookset::options! {
    pub(crate) struct Flags {
        /// Print one JSON object
        json: bool,
        ..selection: Selection,
    }
}

pub(crate) fn run(run: Invocation<Options, Flags>, out: &mut dyn Write) -> Result<ExitCode> {
    let mut log = Snapshot::take(&run)?.existing()?;
    let filter = Filter::new(&run.flags.selection, &mut log)?;
    let (mut totals, mut sessions) = (Totals::default(), HashSet::new());
    let mut clients = HashMap::<_, usize>::new();
    log.read(|line| {
        if filter.takes(&line.record) {
            totals.add(&line.record);
            *entry(&mut clients, &line.record.client) += usize::from(line.record.outcome.is_some());
            sessions.insert(fingerprint(line.record.session.as_bytes()));
        }
        Ok(())
    })?;

    if run.flags.json {
        let mut json = json!(totals.all);
        json["sessions"] = sessions.len().into();
        json["clients"] = json!(clients);
        json["first"] = json!(totals.first);
        json["last"] = json!(totals.last);
        json["other_events"] = totals.other_events.into();
        json["damaged_lines"] = log.damaged.into();
        json["tools"] = json!(totals.tools().into_iter().collect::<BTreeMap<_, _>>());
        let rules = totals.rules().into_iter().map(|(rule, tally)| {
            let mut json = json!(tally);
            (json["hook"], json["rule"]) = (json!(rule.hook), json!(rule.rule));
            json
        });
        json["rules"] = rules.collect();
        writeln!(out, "{}", inert(json.to_string()))?;
    } else {
        print_table(&totals, sessions.len(), clients.into_iter().collect(), out)?;
    }
    out.flush()?;
    log.warn_of_damage();
    Ok(ExitCode::SUCCESS)
}

fn print_table(
    totals: &Totals,
    sessions: usize,
    clients: BTreeMap<String, usize>,
    out: &mut dyn Write,
) -> Result<()> {
    write!(out, "{} in {}", count(totals.all.calls, "call"), count(sessions, "session"))?;
    if totals.first.is_some() {
        let [first, last] = [totals.first, totals.last].map(|time| local(time, &TimeZone::system(), "%F %R"));
        write!(out, ", from {first} to {last}")?;
    }
    if totals.other_events > 0 {
        write!(out, ", and {}", count(totals.other_events, "other event"))?;
    }
    writeln!(out)?;
    if clients.len() > 1 {
        let shares = clients.iter().map(|(client, calls)| format!("{calls} in {}", plain(client)));
        writeln!(out, "{}", shares.collect::<Vec<_>>().join(", "))?;
    }
    if totals.all.calls == 0 {
        return Ok(());
    }

    let mut rows = vec![header("TOOL CALLS FINISHED FAILED DENIED TIME MEAN LONGEST")];
    for (name, tally) in totals.tools().into_iter().chain([("all", &totals.all)]) {
        let counts = [tally.calls, tally.finished, tally.failed, tally.denied].map(|count| count.to_string());
        let times = tally.mean_ms().map(|mean| [tally.total_ms, mean, tally.longest_ms].map(duration));
        let times = times.unwrap_or(["-"; 3].map(String::from));
        rows.push([plain(name)].into_iter().chain(counts).chain(times).collect());
    }
    if totals.all.finished == 0 {
        rows.iter_mut().for_each(|row| _ = row.remove(2));
    }
    print_rows(&rows, 1, out)?;

    let mut rows = vec![header("RULE HOOK REFUSED ASKED APPROVED")];
    for (rule, tally) in totals.rules() {
        let names = [if rule.rule.is_empty() { "-" } else { &rule.rule }, &rule.hook].map(plain);
        let counts = [tally.refused, tally.asked, tally.approved].map(|count| count.to_string());
        rows.push(names.into_iter().chain(counts).collect());
    }
    if rows.len() == 1 {
        return Ok(());
    }
    if totals.denied_otherwise > 0 {
        rows.push(["(other)", "-", &totals.denied_otherwise.to_string(), "-", "-"].map(String::from).into());
    }
    print_rows(&rows, 2, out)
}

fn header(titles: &str) -> Vec<String> {
    titles.split(' ').map(String::from).collect()
}

/// The first `names` columns are text, and the others figures.
fn print_rows(rows: &[Vec<String>], names: usize, out: &mut dyn Write) -> Result<()> {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(200);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    for row in rows {
        let cell = |(column, (text, &width)): (usize, (&String, &usize))| match column < names {
            true => format!("{text:width$}"),
            false => format!("{text:>width$}"),
        };
        write!(out, "\n{}", row.iter().zip(&widths).enumerate().map(cell).collect::<Vec<_>>().join("  "))?;
    }
    Ok(writeln!(out)?)
}
