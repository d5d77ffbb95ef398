//! Copies one stream to another without the secrets, as promptly as it comes.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use hookset_secrets::{Redactor, Stream};

/// How long half a line waits for its other half.
const PATIENCE: Duration = Duration::from_millis(50);
/// Larger than the buffer of `Stdin`, which would otherwise keep bytes that `poll` cannot see.
const CHUNK: usize = 128 << 10;

pub(crate) struct Pipe<R, W> {
    pub(crate) input: R,
    output: W,
    stream: Stream,
    /// When to let go of what the stream holds back.
    pub(crate) deadline: Option<Instant>,
    chunk: Vec<u8>,
    clean: Vec<u8>,
}

impl<R: Read, W: Write> Pipe<R, W> {
    pub(crate) fn new(input: R, output: W, redactor: Redactor) -> Self {
        let stream = Stream::new(redactor);
        Self { input, output, stream, deadline: None, chunk: vec![0; CHUNK], clean: Vec::new() }
    }

    /// Reads once, and says how much. At the end of the input that is 0, and nothing is held back any more.
    pub(crate) fn copy(&mut self) -> io::Result<usize> {
        let length = loop {
            match self.input.read(&mut self.chunk) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => break read?,
            }
        };
        if length == 0 {
            return self.finish().map(|()| 0);
        }
        self.stream.push(&self.chunk[..length], &mut self.clean);
        // Half a line that only grows, as a row of dots does, keeps its deadline.
        let running = self.deadline.filter(|_| self.clean.is_empty());
        self.deadline =
            self.stream.is_holding().then(|| running.unwrap_or_else(|| Instant::now() + PATIENCE));
        self.flush().map(|()| length)
    }

    #[cfg(unix)]
    pub(crate) fn pause(&mut self) -> io::Result<()> {
        self.deadline = None;
        self.stream.pause(&mut self.clean);
        self.flush()
    }

    pub(crate) fn finish(&mut self) -> io::Result<()> {
        self.deadline = None;
        self.stream.finish(&mut self.clean);
        self.flush()
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.write_all(&self.clean)?;
        self.clean.clear();
        self.output.flush()
    }
}

impl<W: Write> Pipe<io::Stdin, W> {
    /// Copies what comes next, and says whether more may come.
    pub(crate) fn wait(&mut self) -> io::Result<bool> {
        // Where there is no `poll`, half a line waits for the rest.
        #[cfg(unix)]
        if self.deadline.is_some() && !readable(&[std::os::fd::AsFd::as_fd(&self.input)], self.deadline)?[0] {
            self.pause()?;
        }
        Ok(self.copy()? > 0)
    }
}

/// Waits until one of `inputs` can be read or the deadline has passed, and says which can.
#[cfg(unix)]
pub(crate) fn readable(
    inputs: &[std::os::fd::BorrowedFd],
    deadline: Option<Instant>,
) -> io::Result<Vec<bool>> {
    use rustix::event::{PollFd, PollFlags, poll};
    let mut polled: Vec<_> = inputs.iter().map(|input| PollFd::new(input, PollFlags::IN)).collect();
    rustix::io::retry_on_intr(|| {
        let left =
            deadline.and_then(|deadline| deadline.saturating_duration_since(Instant::now()).try_into().ok());
        poll(&mut polled, left.as_ref())
    })?;
    Ok(polled.iter().map(|input| !input.revents().is_empty()).collect())
}
