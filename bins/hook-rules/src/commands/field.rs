//! `hook-rules field`, which is also the library's `get_field`.

use std::io::{self, Read, Write};
use std::process::ExitCode;

use hookset::events::AnyEvent;
use hookset::{Event, Invocation, PAYLOAD_LIMIT, Result, text};

use crate::fields::Fields;

pub(crate) fn run(run: Invocation, out: &mut dyn Write) -> Result<ExitCode> {
    let mut payload = Vec::new();
    io::stdin().take(PAYLOAD_LIMIT as u64).read_to_end(&mut payload)?;
    let call = AnyEvent::from_json(text::decode(&payload))?;
    for value in Fields::of(&call)?.values(&run.operands[0])?.iter().filter(|value| !value.is_empty()) {
        writeln!(out, "{value}")?;
    }
    Ok(ExitCode::SUCCESS)
}
