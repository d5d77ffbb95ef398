//! What people see: colour on a terminal only, short paths, and text that stays text.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anstyle::{AnsiColor, Style};
use dialoguer::console::{Term, measure_text_width};
use dialoguer::{Confirm, Input};
pub(crate) use hookset::text::{count, printable};
use hookset::{Context, Result};
pub(crate) use hookset_claude::json::short_path as path;
use signal_hook::consts::SIGINT;

pub(crate) trait Paint: Display {
    fn paint(&self, style: Style) -> String {
        format!("{style}{self}{style:#}")
    }

    fn strong(&self) -> String {
        self.paint(Style::new().bold())
    }

    fn faint(&self) -> String {
        self.paint(Style::new().dimmed())
    }

    fn good(&self) -> String {
        self.paint(AnsiColor::Green.on_default().bold())
    }

    fn bad(&self) -> String {
        self.paint(AnsiColor::Red.on_default().bold())
    }

    fn wary(&self) -> String {
        self.paint(AnsiColor::Yellow.on_default().bold())
    }

    fn frame(&self) -> String {
        self.paint(AnsiColor::Blue.on_default().bold())
    }
}

impl<T: Display + ?Sized> Paint for T {}

/// Writes to stdout. A reader that has seen enough is no error.
pub(crate) fn print(text: &str) -> Result<()> {
    // One write: a stream that strips colours would otherwise make one for each line.
    let mut buffer = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stdout()));
    buffer.write_all(text.as_bytes())?;
    let mut out = io::stdout().lock();
    match out.write_all(&buffer.into_inner()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// Writes a line to stdout.
pub(crate) fn say(line: impl Display) -> Result<()> {
    print(&format!("{line}\n"))
}

/// Writes a line to stderr.
pub(crate) fn aside(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

pub(crate) fn note(text: &str) -> String {
    wrapped(&format!("{}: {}", "note".frame(), printable(text)))
}

pub(crate) fn warning(text: &str) -> String {
    wrapped(&format!("{}: {}", "warning".wary(), printable(text)))
}

/// On a terminal, breaks a line between words. What follows a break is indented, and a command stays whole.
fn wrapped(line: &str) -> String {
    let Some((_, width)) = Term::stderr().size_checked() else { return line.into() };
    let mut is_code = false;
    let is_gap = |c: char| {
        is_code ^= c == '`';
        c == ' ' && !is_code
    };
    let mut lines: Vec<String> = Vec::new();
    for word in line.split(is_gap) {
        match lines.last_mut() {
            Some(last) if measure_text_width(last) + measure_text_width(word) < width.into() => {
                *last += &format!(" {word}");
            }
            Some(_) => lines.push(format!("  {word}")),
            None => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

/// `a, b and c`.
pub(crate) fn series(names: &[impl AsRef<str>]) -> String {
    match names.iter().map(AsRef::as_ref).collect::<Vec<_>>().split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        only => only.map(|(name, _)| (*name).into()).unwrap_or_default(),
    }
}

pub(crate) fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Runs a prompt. It hides the cursor, so Ctrl-C ends hookctl only once that is back.
pub(crate) fn prompt<T>(ask: impl FnOnce() -> dialoguer::Result<T>) -> Result<T> {
    static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let is_idle = Arc::default();
        _ = signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&is_idle));
        is_idle
    });
    IS_IDLE.store(false, Ordering::SeqCst);
    let answer = ask().map_err(io::Error::from);
    IS_IDLE.store(true, Ordering::SeqCst);
    if answer.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {
        Term::stderr().show_cursor()?;
        signal_hook::low_level::raise(SIGINT)?;
    }
    Ok(answer?)
}

pub(crate) fn confirm(question: &str, default: bool) -> Result<bool> {
    prompt(|| Confirm::new().with_prompt(question).default(default).wait_for_newline(true).interact())
}

/// Asks whether to write, and calls `show_diff` as often as the user wants to see it.
pub(crate) fn confirm_change(
    question: &str,
    default: bool,
    show_diff: impl Fn() -> Result<()>,
) -> Result<bool> {
    let question = format!("{question} [{}, d shows the diff]", if default { "Y/n" } else { "y/N" });
    loop {
        let answer =
            prompt(|| Input::<String>::new().with_prompt(&question).allow_empty(true).interact_text())?;
        match answer.trim().to_lowercase().as_str() {
            "" => return Ok(default),
            "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            "d" | "diff" => show_diff()?,
            _ => {}
        }
    }
}

/// Rows in columns, indented by two. A long cell does not widen its column.
pub(crate) fn table<const N: usize>(rows: &[[String; N]]) -> impl Iterator<Item = String> {
    let length = |cell: &String| measure_text_width(cell);
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| length(&row[column])).filter(|length| *length <= 44).max().unwrap_or(0)
    });
    rows.iter().map(move |row| {
        let pad = |(cell, width): (&String, usize)| {
            format!("  {cell}{}", " ".repeat(width.saturating_sub(length(cell))))
        };
        row.iter().zip(widths).map(pad).collect::<String>().trim_end().to_owned()
    })
}
