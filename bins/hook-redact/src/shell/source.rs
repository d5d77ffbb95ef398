//! What a filtered shell writes to: a pipe, or a terminal where it would have had one.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions, OutputModes};

/// The end that the filter reads.
pub(super) struct Source(pub File);

/// A source, and the shell's end of it, which programs take for the same kind of output as `target`.
pub(super) fn like(target: &OwnedFd) -> io::Result<(Source, OwnedFd)> {
    // A sandbox may grant no further terminal.
    let (reader, writer) = match target.is_terminal().then(|| terminal(target)) {
        Some(Ok(ends)) => ends,
        _ => io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))?,
    };
    Ok((Source(reader.into()), writer))
}

fn terminal(target: &OwnedFd) -> io::Result<(OwnedFd, OwnedFd)> {
    let reader = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    fcntl_setfd(&reader, FdFlags::CLOEXEC)?;
    pty::grantpt(&reader)?;
    pty::unlockpt(&reader)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let writer = rustix::fs::open(pty::ptsname(&reader, Vec::new())?, flags, Mode::empty())?;
    let mut settings = termios::tcgetattr(target)?;
    // The real terminal turns the line ends.
    settings.output_modes.remove(OutputModes::OPOST);
    termios::tcsetattr(&writer, OptionalActions::Now, &settings)?;
    termios::tcsetwinsize(&writer, termios::tcgetwinsize(target)?)?;
    Ok((reader, writer))
}

impl Source {
    /// The most bytes that are written and not yet read.
    pub(super) fn waiting(&self) -> io::Result<usize> {
        // A terminal counts only those in the last of its buffers.
        let uncounted = if self.0.is_terminal() { 128 << 10 } else { 0 };
        Ok(rustix::io::ioctl_fionread(self)? as usize + uncounted)
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            // How a terminal says that its last writer has gone.
            Err(error) if Errno::from_io_error(&error) == Some(Errno::IO) => Ok(0),
            read => read,
        }
    }
}

impl AsFd for Source {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
