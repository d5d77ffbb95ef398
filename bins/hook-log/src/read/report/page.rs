//! The HTML. Logged text enters it only as [`Text`].

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, Write};

use hookset::client::Client;
use hookset::text::{self, count};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::digest::{Digest, Name, Row, Session};
use super::steps::StepRow;
use super::timeline::Timeline;
use crate::read::tally::Tally;
use crate::read::words::{duration, local, plain, rule_name, short};
use crate::record::CallEnd;

const STYLE: &str = include_str!("page.css");
const MOST_FILES: usize = 1000;
const MOST_TOOLS: usize = 200;
const MOST_RULES: usize = 200;
const MOST_STEPS: usize = 500;
/// How many characters of its first prompt name a session.
const LONGEST_TITLE: usize = 120;

/// Text that stays text, between tags and in a quoted attribute.
struct Text<'a>(&'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&html_escape::encode_quoted_attribute(&plain(self.0)))
    }
}

pub(super) fn write(digest: &Digest, project: &str, damaged: usize, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page { out, zone: TimeZone::system() };
    page.head(digest, project, damaged)?;
    writeln!(page.out, r#"<div class="pair">"#)?;
    page.tools(digest)?;
    page.files(digest)?;
    writeln!(page.out, r#"</div><div class="pair">"#)?;
    page.rules(digest)?;
    page.problems("Denials", &digest.denials, digest.totals.all.denied)?;
    writeln!(page.out, "</div>")?;
    page.problems("Failures", &digest.failures, digest.totals.all.failed)?;
    writeln!(page.out, "<h2>Sessions{}</h2>", part(digest.sessions.len(), digest.session_count, "newest"))?;
    for session in &digest.sessions {
        page.session(session)?;
    }
    writeln!(page.out, "</main></body></html>")
}

struct Page<'a> {
    out: &'a mut dyn Write,
    zone: TimeZone,
}

impl Page<'_> {
    fn head(&mut self, digest: &Digest, project: &str, damaged: usize) -> io::Result<()> {
        let (project, Tally { calls, failed, denied, total_ms, .. }) = (Text(project), digest.totals.all);
        let mut period = self.period(digest.totals.first, digest.totals.last);
        if damaged > 0 {
            period += &format!(" · {} skipped", count(damaged, "damaged line"));
        }
        writeln!(
            self.out,
            r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Agent activity in {project}</title>
<style>{STYLE}</style></head>
<body><main><header><h1>Agent activity in {project}</h1><p>{period}</p></header><dl>"#
        )?;
        let alert = |count: usize, outcome: CallEnd| if count > 0 { outcome.word() } else { "" };
        for (label, figure, class) in [
            ("Sessions", digest.session_count.to_string(), ""),
            ("Calls", calls.to_string(), ""),
            ("Time in tools", duration(total_ms), ""),
            ("Files changed", digest.files.len().to_string(), ""),
            ("Failed", failed.to_string(), alert(failed, CallEnd::Failed)),
            ("Denied", denied.to_string(), alert(denied, CallEnd::Denied)),
        ] {
            writeln!(self.out, r#"<div><dt>{label}</dt><dd class="{class}">{figure}</dd></div>"#)?;
        }
        writeln!(self.out, "</dl>")
    }

    fn tools(&mut self, digest: &Digest) -> io::Result<()> {
        let tools = digest.totals.tools();
        self.open(
            "Time per tool",
            &part(tools.len().min(MOST_TOOLS), tools.len(), "slowest"),
            tools.is_empty(),
        )?;
        let longest = tools.first().map_or(0, |(_, tally)| tally.total_ms);
        for (name, tally) in tools.into_iter().take(MOST_TOOLS) {
            writeln!(
                self.out,
                r#"<tr><td class="name">{}<td class="wide">{}<td class="n">{}<td class="n soft">{}"#,
                Text(name),
                meter(tally.total_ms as f64, longest as f64),
                tally.mean_ms().map(|_| duration(tally.total_ms)).unwrap_or_default(),
                count(tally.calls, "call"),
            )?;
        }
        self.close()
    }

    fn files(&mut self, digest: &Digest) -> io::Result<()> {
        let mut files: Vec<_> = digest.files.iter().collect();
        files.sort_unstable_by_key(|(name, changes)| (std::cmp::Reverse(**changes), *name));
        self.open(
            "Files changed",
            &part(files.len().min(MOST_FILES), files.len(), "busiest"),
            files.is_empty(),
        )?;
        for (name, changes) in files.into_iter().take(MOST_FILES) {
            let changes = count(*changes, "change");
            writeln!(
                self.out,
                r#"<tr><td class="wide"><code>{}</code><td class="n soft">{changes}"#,
                Text(name)
            )?;
        }
        self.close()
    }

    fn rules(&mut self, digest: &Digest) -> io::Result<()> {
        let (rules, others) = (digest.totals.rules(), digest.totals.denied_otherwise);
        let is_empty = rules.is_empty() && others == 0;
        self.open("Refusals by rule", &part(rules.len().min(MOST_RULES), rules.len(), "busiest"), is_empty)?;
        if !is_empty {
            writeln!(self.out, "<tr><th><th>Refused<th>Asked<th>Approved")?;
        }
        for (rule, tally) in rules.into_iter().take(MOST_RULES) {
            let hook = if rule.rule.is_empty() { "" } else { &rule.hook };
            writeln!(
                self.out,
                r#"<tr><td class="wide"><code>{}</code><small>{}</small><td class="n">{}<td class="n">{}<td class="n">{}"#,
                Text(rule_name(rule)),
                Text(hook),
                tally.refused,
                tally.asked,
                tally.approved,
            )?;
        }
        if others > 0 {
            writeln!(
                self.out,
                r#"<tr><td class="wide soft">No rule recorded<td class="n">{others}<td><td>"#
            )?;
        }
        self.close()
    }

    fn problems(&mut self, title: &str, rows: &VecDeque<Row>, all: usize) -> io::Result<()> {
        self.open(title, &part(rows.len(), all, "newest"), rows.is_empty())?;
        for row in rows.iter().rev() {
            let (time, session) = (local(row.ts, &self.zone, "%b %-d %R"), short(&row.session));
            writeln!(
                self.out,
                r#"<tr><td class="n soft" title="Session {}">{time}{}"#,
                Text(&session),
                cells(row)
            )?;
        }
        self.close()
    }

    fn session(&mut self, session: &Session) -> io::Result<()> {
        let Tally { calls, finished, failed, denied, total_ms, .. } = session.totals.all;
        let mut figures = format!("{} · {} in tools", count(calls, "call"), duration(total_ms));
        if finished > 0 {
            figures += &format!(" · {finished} finished, result not told");
        }
        for (number, outcome) in [(failed, CallEnd::Failed), (denied, CallEnd::Denied)] {
            if number > 0 {
                figures += &format!(r#" · <span class="{0}">{number} {0}</span>"#, outcome.word());
            }
        }
        let Name { prompt, branch, client } = &session.name;
        let period = self.period(session.totals.first, session.totals.last);
        let (title, period) = match prompt.as_str() {
            "" => (period, String::new()),
            prompt => (text::clip(&text::one_line(prompt), LONGEST_TITLE).into_owned(), period),
        };
        let client = client.parse().map_or(client.as_str(), |known| Client::title(known));
        let mut facts = vec![period, Text(client).to_string()];
        facts.extend((!branch.is_empty()).then(|| format!("on <code>{}</code>", Text(branch))));
        let facts: String =
            facts.iter().filter(|fact| !fact.is_empty()).map(|fact| format!("{fact} · ")).collect();
        writeln!(
            self.out,
            r#"<section class="session"><header><h3>{}</h3><p>{facts}<code title="{}">{}</code></p><p>{figures}</p></header>"#,
            Text(&title),
            Text(&session.id),
            Text(&short(&session.id)),
        )?;
        if let Some(timeline) = Timeline::of(session) {
            self.timeline(&timeline, session)?;
        }
        if !session.steps.is_empty() {
            self.steps(&session.steps)?;
        }
        let listed = part(session.rows.len(), session.lines(), "newest");
        writeln!(self.out, "<details><summary>List the calls{listed}</summary><table>")?;
        for row in &session.rows {
            let (time, took) =
                (local(row.ts, &self.zone, "%T"), row.duration_ms.map(duration).unwrap_or_default());
            writeln!(self.out, r#"<tr><td class="n soft">{time}{}<td class="n soft">{took}"#, cells(row))?;
        }
        writeln!(self.out, "</table></details></section>")
    }

    fn steps(&mut self, steps: &[StepRow]) -> io::Result<()> {
        let listed = part(steps.len().min(MOST_STEPS), steps.len(), "newest");
        writeln!(self.out, r#"<h4>Steps that changed files{listed}</h4><div class="scroll"><table>"#)?;
        for step in steps.iter().rev().take(MOST_STEPS) {
            let undo = match step.is_reverted {
                true => "reverted".into(),
                false => format!(r#"<code class="command">hook-undo revert {}</code>"#, step.number),
            };
            writeln!(
                self.out,
                r#"<tr><td class="n soft">{}<td class="name">{}<td class="wide"><code>{}</code><td class="n soft">{}<td class="n soft">{undo}"#,
                local(step.ts, &self.zone, "%T"),
                Text(&step.tool),
                Text(&step.summary),
                count(step.paths, "path"),
            )?;
        }
        writeln!(self.out, "</table></div>")
    }

    fn timeline(&mut self, timeline: &Timeline, session: &Session) -> io::Result<()> {
        let pause = |(left, length)| {
            format!(r#"<b style="left:{left:.2}%" title="A pause of {}"></b>"#, duration(length))
        };
        let pauses: String = timeline.pauses().map(pause).collect();
        writeln!(self.out, r#"<div class="timeline">"#)?;
        for lane in &timeline.lanes {
            write!(self.out, r#"<span title="{0}">{0}</span><div class="lane">{pauses}"#, Text(lane.name))?;
            for bar in &lane.bars {
                let (outcome, took) =
                    (bar.mark.outcome.word(), duration(bar.mark.end.abs_diff(bar.mark.start)));
                let summary = session.row(bar.mark).map_or("", |row| &row.summary);
                write!(
                    self.out,
                    r#"<i class="{outcome}" style="left:{:.2}%;width:{:.2}%" title="{} ({outcome}, {took})"></i>"#,
                    bar.left,
                    bar.width,
                    Text(summary),
                )?;
            }
            writeln!(self.out, "</div>")?;
        }
        write!(self.out, r#"<span></span><div class="axis">"#)?;
        for percent in [0.0, 25.0, 50.0, 75.0, 100.0] {
            let time = Timestamp::from_millisecond(timeline.time_at(percent)).ok();
            write!(self.out, "<span>{}</span>", local(time, &self.zone, "%T"))?;
        }
        writeln!(self.out, "</div></div>")
    }

    fn open(&mut self, title: &str, note: &str, is_empty: bool) -> io::Result<()> {
        let none = if is_empty { r#"<tr><td class="soft">None"# } else { "" };
        writeln!(self.out, r#"<section><h2>{title}{note}</h2><div class="scroll"><table>{none}"#)
    }

    fn close(&mut self) -> io::Result<()> {
        writeln!(self.out, "</table></div></section>")
    }

    fn period(&self, first: Option<Timestamp>, last: Option<Timestamp>) -> String {
        let [first_day, last_day] = [first, last].map(|time| local(time, &self.zone, "%b %-d, %Y"));
        let [from, to] = [first, last].map(|time| local(time, &self.zone, "%R"));
        match first {
            None => "No times logged".into(),
            Some(_) if first_day == last_day => format!("{first_day}, {from} to {to}"),
            Some(_) => format!("{first_day}, {from} to {last_day}, {to}"),
        }
    }
}

fn cells(row: &Row) -> String {
    let outcome = row.outcome.map_or("", CallEnd::word);
    let agent = if row.is_subagent { "<small>subagent</small>" } else { "" };
    let problem = match row.outcome {
        Some(CallEnd::Succeeded | CallEnd::Finished) | None => String::new(),
        Some(_) if row.problem.is_empty() => format!(r#"<p class="{outcome}">{outcome}</p>"#),
        Some(_) => format!(r#"<p class="{outcome}" title="{outcome}">{}</p>"#, Text(&row.problem)),
    };
    let tag = if row.outcome == Some(CallEnd::Finished) { outcome } else { "" };
    let tags = [tag, &row.verdict].into_iter().filter(|tag| !tag.is_empty());
    let tags: String = tags.map(|tag| format!(r#" <span class="tag">{}</span>"#, Text(tag))).collect();
    format!(
        r#"<td class="name">{}{agent}<td class="wide"><code>{}</code>{tags}{problem}"#,
        Text(&row.subject),
        Text(&row.summary)
    )
}

fn meter(value: f64, most: f64) -> String {
    format!(r#"<div class="meter" style="width:{:.1}%"></div>"#, value / most.max(1.0) * 100.0)
}

/// Says so where a list is not complete.
fn part(shown: usize, all: usize, which: &str) -> String {
    if shown < all { format!(" <small>the {which} {shown} of {all}</small>") } else { String::new() }
}
