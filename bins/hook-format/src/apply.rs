//! Formatting one file.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::Instant;

use hookset::{Call, Context, Result, State, fingerprint, formatted, text};
use hookset_secrets::Redactor;

use crate::before::Records;
use crate::job::Job;
use crate::template;
use crate::tool::{Done, OrDone, Runner, Tool};

impl Job<'_> {
    pub(crate) fn run(
        &self,
        call: &Call,
        records: &Records,
        redactor: &Redactor,
        always: bool,
        deadline: Instant,
    ) -> Result<Done> {
        let is_writable =
            fs::metadata(&self.file).is_ok_and(|file| file.is_file() && !file.permissions().readonly());
        if !is_writable || self.project.checkout().is_some_and(|checkout| checkout.ignores(&self.file)) {
            return Ok(Done::Nothing);
        }
        if !self.is_allowed() {
            return Ok(Done::NotTrusted);
        }
        // The contents that count as formatted: what we wrote, or what an edit made of a formatted file and we
        // could not format. Its lock makes the hooks of two edits take turns.
        let state = State::<Option<u64>>::new("format", &[&call.session_id, &self.file.to_string_lossy()]);
        let (mut locked, mut unsaved) = (state.lock().ok(), None);
        let tidy = locked.as_mut().map_or(&mut unsaved, |locked| &mut locked.value);

        let now = text::read_bytes(&self.file)?.unwrap_or_default();
        // When a file changes on disk, Claude Code may send the model the lines around the change, past every hook.
        if now.is_empty() || redactor.holds_secret(&self.file, &now) {
            return Ok(Done::Nothing);
        }
        let runner = match self.runner(&now, deadline)? {
            Ok(runner) => runner,
            Err(done) => return Ok(done),
        };
        let result = runner.format(&now)?;

        let before = match records.exact(self, &now) {
            None if tidy.is_some() || always => None,
            None => Some(records.likely(self, &now)),
            exact => exact,
        };
        let was_formatted = match before.as_ref().map(|before| before.contents()) {
            _ if always => true,
            None => true,
            Some(None) => false,
            Some(Some(old)) if old.trim_ascii().is_empty() || *tidy == Some(fingerprint(old)) => true,
            // Where nothing hangs on the answer, it is not worth a second run.
            Some(Some(old)) if old == now || result.as_ref().is_ok_and(|after| *after == now) => false,
            Some(Some(old)) => match runner.format(old)? {
                Ok(formatted) => formatted == old,
                Err(Done::OutOfTime) => return Ok(Done::OutOfTime),
                Err(_) => false,
            },
        };
        *tidy = was_formatted.then(|| fingerprint(&now));
        let done = match result {
            Err(done) => done,
            Ok(after)
                if was_formatted && self.is_fit(&now, &after) && self.replace(call, &now, &after)? =>
            {
                *tidy = Some(fingerprint(&after));
                Done::Formatted { before: text::decode(&now).into(), after: text::decode(&after).into() }
            }
            Ok(_) => Done::Nothing,
        };
        // Without it, the next edit costs one more run.
        _ = locked.map(|mut locked| locked.save());
        Ok(done)
    }

    fn runner(&self, now: &[u8], deadline: Instant) -> Result<OrDone<Runner<'_>>> {
        if Instant::now() >= deadline {
            return Ok(Err(Done::OutOfTime));
        }
        let start = || Runner::new(&self.tool, &self.project, &self.file, deadline);
        if matches!(self.tool, Tool::Custom(_)) {
            return start();
        }
        // A formatter takes its input for UTF-8, and would replace the bytes that are not.
        let Some(text) = str::from_utf8(now).ok().filter(|text| !text.contains('\0')) else {
            return Ok(Err(Done::Nothing));
        };
        Ok(match start()? {
            Ok(runner) if template::is_template(&self.name, text) && !runner.understands(text)? => {
                Err(Done::Nothing)
            }
            runner => runner,
        })
    }

    fn is_fit(&self, now: &[u8], after: &[u8]) -> bool {
        let is_emptied = after.trim_ascii().is_empty() && !now.trim_ascii().is_empty();
        let is_broken =
            || matches!(self.tool, Tool::Detected(_)) && template::lost_a_tag(&self.name, now, after);
        after != now && !is_emptied && !is_broken()
    }

    fn replace(&self, call: &Call, old: &[u8], new: &[u8]) -> Result<bool> {
        // Without the note, another hook at worst asks for one more read.
        _ = formatted::note(call, fingerprint(old), fingerprint(new));
        overwrite(&self.file, old, new).with_context(|| format!("cannot write {}", self.file.display()))
    }
}

/// Writes `new` if the file still holds `old`, and tells whether it did.
///
/// In place, because a rename would lose its other hard links, its ACL and its extended attributes.
fn overwrite(path: &Path, old: &[u8], new: &[u8]) -> io::Result<bool> {
    let mut file = match File::options().read(true).write(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
        file => file?,
    };
    // Padding is blank lines, so that the file is whole after each step.
    let (mut padded, mut found) = (new.to_vec(), Vec::with_capacity(old.len() + 1));
    padded.resize(new.len().max(old.len()), b'\n');
    let growth = vec![b'\n'; padded.len() - old.len()];
    file.read_to_end(&mut found)?;
    if found != old {
        return Ok(false);
    }
    // A full disk shows here, before any text is touched.
    file.write_all(&growth).inspect_err(|_| _ = file.set_len(old.len() as u64))?;
    file.rewind()?;
    file.write_all(&padded)?;
    if padded.len() > new.len() {
        file.set_len(new.len() as u64)?;
    }
    Ok(true)
}
