//! Reading a program's output to its end, also where a child of its keeps the pipe open.

use std::io::{ErrorKind, Read};
#[cfg(unix)]
use std::os::fd::AsFd as Pipe;
#[cfg(windows)]
use std::os::windows::io::AsHandle as Pipe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};
use std::{iter, thread};

/// The most that a pipe can hold. What comes after that is from a child that has outlived the program.
const CAPACITY: usize = 1 << 20;

/// How long the readers get for the rest. On Windows they cannot tell that a pipe is empty, and take it all.
const PATIENCE: Duration = Duration::from_secs(if cfg!(unix) { 60 } else { 1 });

/// The number of a stream, and a piece of it.
type Chunk = (usize, Vec<u8>);

pub(super) struct Pipes {
    pub chunks: Receiver<Chunk>,
    has_ended: Arc<AtomicBool>,
}

impl Pipes {
    pub(super) fn read(
        stdout: Option<impl Read + Pipe + Send + 'static>,
        stderr: Option<impl Read + Pipe + Send + 'static>,
    ) -> Self {
        let (sender, chunks) = mpsc::sync_channel(16);
        let pipes = Self { chunks, has_ended: Arc::default() };
        pipes.forward(stdout, 0, sender.clone());
        pipes.forward(stderr, 1, sender);
        pipes
    }

    /// What is left once the program has ended, however far a busy machine has let the readers fall behind.
    pub(super) fn rest(self) -> impl Iterator<Item = Chunk> {
        self.has_ended.store(true, SeqCst);
        let started = Instant::now();
        iter::from_fn(move || self.chunks.recv_timeout(PATIENCE.checked_sub(started.elapsed())?).ok())
    }

    fn forward(
        &self,
        pipe: Option<impl Read + Pipe + Send + 'static>,
        stream: usize,
        chunks: SyncSender<Chunk>,
    ) {
        let (Some(mut pipe), has_ended) = (pipe, self.has_ended.clone()) else { return };
        thread::spawn(move || {
            let (mut buffer, mut late) = (vec![0; 64 << 10], 0);
            while late < CAPACITY {
                let is_late = has_ended.load(SeqCst);
                if stays_empty(&pipe, if is_late { 0 } else { 20 }) {
                    if is_late {
                        break;
                    }
                    continue;
                }
                match pipe.read(&mut buffer) {
                    Ok(length @ 1..) if chunks.send((stream, buffer[..length].to_vec())).is_ok() => {
                        late += if is_late { length } else { 0 };
                    }
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    _ => break,
                }
            }
        });
    }
}

#[cfg(unix)]
fn stays_empty(pipe: &impl Pipe, milliseconds: u8) -> bool {
    use nix::poll::{PollFd, PollFlags, poll};
    loop {
        match poll(&mut [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)], milliseconds) {
            Err(nix::Error::EINTR) => {}
            ready => return ready == Ok(0),
        }
    }
}

#[cfg(windows)]
fn stays_empty(_: &impl Pipe, _: u8) -> bool {
    false
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::{self, PipeReader, Write};

    use super::*;

    struct Slow(PipeReader);

    impl Read for Slow {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            thread::sleep(Duration::from_millis(150));
            self.0.read(&mut buffer[..2])
        }
    }

    impl Pipe for Slow {
        fn as_fd(&self) -> std::os::fd::BorrowedFd<'_> {
            self.0.as_fd()
        }
    }

    #[test]
    fn a_slow_reader_loses_nothing_from_a_pipe_that_stays_open() {
        let (reader, mut writer) = io::pipe().unwrap();
        writer.write_all(b"whole").unwrap();
        let rest = Pipes::read(Some(Slow(reader)), None::<Slow>).rest();
        assert_eq!(rest.flat_map(|(_, chunk)| chunk).collect::<Vec<_>>(), b"whole");
    }
}
