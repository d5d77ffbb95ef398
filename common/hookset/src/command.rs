//! A subcommand for people.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;

use crate::Project;
use crate::options::{self, Flag, Options, Spec};

/// What a [subcommand](crate::Hook::command) is given.
#[derive(Debug)]
pub struct Invocation<O = (), F = ()> {
    /// The project around the working folder.
    pub project: Project,
    /// The hook's options, from the files and the flags.
    pub options: O,
    /// The command's own flags.
    pub flags: F,
    /// The operands, as many as the usage allows.
    pub operands: Vec<String>,
}

type Run<O> = Box<dyn Fn(Invocation<O, &[Flag]>, &mut dyn Write) -> Result<ExitCode>>;

pub(crate) struct Command<O> {
    pub usage: &'static str,
    pub about: &'static str,
    pub specs: fn() -> Vec<Spec>,
    pub run: Run<O>,
}

impl<O> Command<O> {
    pub(crate) fn new<F: Options>(
        usage: &'static str,
        about: &'static str,
        command: impl Fn(Invocation<O, F>, &mut dyn Write) -> Result<ExitCode> + 'static,
    ) -> Self {
        let run: Run<O> = Box::new(move |Invocation { project, options, flags: given, operands }, out| {
            let mut flags = F::default();
            options::apply_flags(&mut flags, given, &project)?;
            command(Invocation { project, options, flags, operands }, out)
        });
        Self { usage, about, specs: F::specs, run }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.usage.split(|c: char| c == '[' || c.is_ascii_uppercase()).next().unwrap_or_default().trim()
    }

    pub(crate) fn takes(&self, count: usize) -> bool {
        let operands = || self.usage[self.name().len()..].split_whitespace();
        let needed = operands().filter(|operand| !operand.starts_with('[')).count();
        count >= needed && (count <= operands().count() || self.usage.contains("..."))
    }
}
