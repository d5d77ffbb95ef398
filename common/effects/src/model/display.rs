//! Effects as people read them.

use std::fmt::{self, Display, Formatter};

use super::{DeleteKind, Effects, Flow, Limit, Location, Target, UnknownKind, WriteKind};

impl Display for Effects {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for run in &self.runs {
            let notes = [
                (run.remote, " (elsewhere)"),
                (run.download && run.output.executed, " (its download is run)"),
            ];
            lines.push(format!("runs     {}{}", short(&run.line()), chosen(&notes).concat()));
        }
        for read in &self.reads {
            let revision = read.revision.as_ref().map(|name| format!(" at {name:?}")).unwrap_or_default();
            let verb = if read.search { "searches" } else { "reads   " };
            let tree = if read.recursive { " (recursively)" } else { "" };
            lines.push(format!("{verb} {}{revision}{tree} -> {}", read.target, read.to));
        }
        for variable in &self.variables {
            let name =
                variable.name.as_ref().map_or("the whole environment".into(), |name| format!("${name}"));
            lines.push(format!("takes    {name} -> {}", variable.to));
        }
        for write in &self.writes {
            let how = match write.kind {
                WriteKind::Replace => "",
                WriteKind::Append => " (appends)",
                WriteKind::Edit => " (in place)",
                WriteKind::Create => " (if missing)",
                WriteKind::Folder => " (a folder)",
                WriteKind::Tree => " (a tree)",
            };
            lines.push(format!("writes   {}{how}", write.target));
        }
        for delete in &self.deletes {
            let notes = [
                (delete.kind == DeleteKind::Remove && delete.recursive, " (recursively)"),
                (delete.kind == DeleteKind::Mirror, " (what the source lacks)"),
                (delete.kind == DeleteKind::Move, " (moved)"),
                (delete.kind == DeleteKind::Git, " (through git)"),
                (delete.target.fresh, " (made by this command)"),
            ];
            lines.push(format!("deletes  {}{}", delete.target, chosen(&notes).concat()));
        }
        lines.extend(self.sql.iter().map(|sql| format!("queries  {}", short(sql))));
        lines.extend(self.removal.iter().map(|removal| format!("removes  some {}", removal.kind)));
        lines.extend(self.fork_bomb.then(|| "forks    without end".to_owned()));
        for unknown in &self.unknowns {
            let text = short(&unknown.text);
            lines.push(match unknown.kind {
                UnknownKind::Syntax => format!("unknown  syntax: {text}"),
                UnknownKind::Program => format!("unknown  program: {text}"),
                UnknownKind::Code => format!("unknown  code: {text}"),
                UnknownKind::Limit(limit) => format!("unknown  past the limit of {limit}"),
            });
        }
        if lines.is_empty() {
            return writeln!(f, "no effects");
        }
        // A name may hold a newline or a terminal's escape code.
        lines.iter().try_for_each(|line| writeln!(f, "{}", line.replace(crate::pattern::is_directive, " ")))
    }
}

impl Display for Flow {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut places = chosen(&[
            (self.model, "the model"),
            (self.names, "the model (names only)"),
            (self.network, "the network"),
            (self.git, "git"),
            (self.executed, "run as code"),
            (self.loaded, "variables"),
            (self.handed, "an unknown program"),
        ]);
        let files: Vec<String> = self.files.iter().map(Target::to_string).collect();
        places.extend(files.iter().map(String::as_str));
        if places.is_empty() { f.write_str("nowhere") } else { f.write_str(&places.join(", ")) }
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(filter) = &self.filter {
            let names = filter.names();
            write!(f, "/**/{}", if names.is_empty() { "*".into() } else { names.join("|") })?;
        }
        f.write_str(match self.location {
            Location::Exact => "",
            Location::Within(_) => " (partly unknown)",
            Location::Unknown => " (unknown)",
            Location::Remote => " (elsewhere)",
        })
    }
}

impl Display for Limit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Limit::Size => write!(f, "{} MiB in a command", Limit::BYTES >> 20),
            Limit::Nesting => write!(f, "{} levels of nesting", Limit::DEPTH),
            Limit::Paths => write!(f, "{} paths from braces and globs", Limit::PATHS),
            Limit::Work => f.write_str("work that one command may unfold into"),
        }
    }
}

fn chosen<'a>(notes: &[(bool, &'a str)]) -> Vec<&'a str> {
    notes.iter().filter_map(|&(wanted, note)| wanted.then_some(note)).collect()
}

/// Cut at white space only: half a token would slip past whoever redacts this text.
fn short(text: &str) -> String {
    match text.char_indices().skip(160).find(|(_, c)| c.is_whitespace()) {
        Some((end, _)) => format!("{} …", &text[..end]),
        None => text.to_owned(),
    }
}
