//! The commands for people.

pub(crate) mod check;
pub(crate) mod convert;
pub(crate) mod field;
pub(crate) mod list;
pub(crate) mod pack;

use std::io::{self, Write};

use hookset::text::{self, count};

fn write_table(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| text::one_line(cell)).collect()).collect();
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths: Vec<usize> = (0..).map_while(width).map(|width| width.min(60)).collect();
    for row in &rows {
        let line: String = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Text from elsewhere, indented, with nothing that a terminal would obey.
fn write_quoted(out: &mut dyn Write, indent: &str, text: &str) -> io::Result<()> {
    for line in text.lines() {
        let shown = text::printable(line);
        writeln!(out, "{}", format!("{indent}{shown}").trim_end())?;
    }
    Ok(())
}
