//! Runs a shell with its output filtered, and otherwise as if nothing stood in between.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use hookset::Project;
use hookset_secrets::Redactor;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::source::{self, Source};
use crate::pipe::{Pipe, readable};

/// One output of the shell, and where it really goes.
struct Channel {
    pipe: Pipe<Source, File>,
    target: OwnedFd,
}

pub(super) fn run(mut shell: Command, project: &Project, named: &[PathBuf]) -> io::Result<ExitCode> {
    let mut channels = connect(&mut shell, || Redactor::new(project).including(named.iter().cloned()))?;
    let signals = Signals::watch()?;
    let mut child = shell.spawn()?;
    // Our copies of the pipes' ends would keep them open.
    drop(shell);
    let status = copy_until_exit(&mut child, &mut channels, signals)?;
    for channel in channels {
        // The command's own result counts for more than output that nobody can take.
        _ = channel.close(project);
    }
    if let Some(signal) = status.signal() {
        _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    Ok(ExitCode::from(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)) as u8))
}

/// The client gives both outputs one file. They then share a pipe, so that their order stays.
fn connect(shell: &mut Command, redactor: impl Fn() -> Redactor) -> io::Result<Vec<Channel>> {
    let identity = |target: &OwnedFd| rustix::fs::fstat(target).map(|file| (file.st_dev, file.st_ino));
    let open = |target: OwnedFd| -> io::Result<_> {
        let (reader, writer) = source::like(&target)?;
        Ok((Channel { pipe: Pipe::new(reader, target.try_clone()?.into(), redactor()), target }, writer))
    };
    let (stdout, stderr) =
        (io::stdout().as_fd().try_clone_to_owned()?, io::stderr().as_fd().try_clone_to_owned()?);
    let shared = identity(&stdout)? == identity(&stderr)?;
    let (first, writer) = open(stdout)?;
    shell.stdout(writer.try_clone()?);
    let (second, writer) =
        if shared { (None, writer) } else { open(stderr).map(|(own, writer)| (Some(own), writer))? };
    shell.stderr(writer);
    Ok([first].into_iter().chain(second).collect())
}

fn copy_until_exit(
    child: &mut Child,
    channels: &mut Vec<Channel>,
    mut signals: Signals,
) -> io::Result<ExitStatus> {
    loop {
        let inputs = channels.iter().map(|channel| channel.pipe.input.as_fd()).chain([signals.alarm.as_fd()]);
        let deadline = channels.iter().filter_map(|channel| channel.pipe.deadline).min();
        let mut ready = readable(&inputs.collect::<Vec<_>>(), deadline)?.into_iter();
        // A channel whose target is gone is closed, which the command then meets as it would have.
        channels.retain_mut(|Channel { pipe, .. }| match ready.next() {
            Some(true) => pipe.copy().is_ok_and(|length| length > 0),
            _ => pipe.deadline.is_none_or(|deadline| deadline > Instant::now()) || pipe.pause().is_ok(),
        });
        if ready.next() == Some(true) {
            let received = signals.take()?;
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            if let Some(signal) = received {
                _ = kill_process(Pid::from_child(child), signal);
            }
        }
    }
}

impl Channel {
    /// Copies what the shell wrote before it ended. A server that it left running gets a filter of its own.
    fn close(mut self, project: &Project) -> io::Result<()> {
        // No more than that, or a server that never stops printing would keep the call from ending.
        let mut left = self.pipe.input.waiting()? + 1;
        while left > 0 && readable(&[self.pipe.input.as_fd()], Some(Instant::now()))?[0] {
            match self.pipe.copy()? {
                0 => return Ok(()),
                length => left = left.saturating_sub(length),
            }
        }
        self.pipe.finish()?;
        // On Linux, that link still leads to a program that was removed or upgraded meanwhile.
        let own = PathBuf::from("/proc/self/exe");
        let mut filter = Command::new(if own.exists() { own } else { std::env::current_exe()? });
        filter.arg0(env!("CARGO_PKG_NAME"));
        filter.arg("filter").env("CLAUDE_PROJECT_DIR", project.root()).process_group(0);
        filter.stdin(self.pipe.input.0).stdout(self.target).stderr(Stdio::null()).spawn().map(drop)
    }
}

/// The shell's end, and the signals that are meant for it.
struct Signals {
    alarm: UnixStream,
    received: Arc<AtomicUsize>,
}

impl Signals {
    fn watch() -> io::Result<Self> {
        let ((alarm, bell), received) = (UnixStream::pair()?, Arc::default());
        let has_keys = io::stdin().is_terminal();
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            // A terminal sends the signal of a key to the shell itself.
            if !(has_keys && matches!(signal, SIGINT | SIGQUIT)) {
                signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
            }
            signal_hook::low_level::pipe::register(signal, bell.try_clone()?)?;
        }
        signal_hook::low_level::pipe::register(SIGCHLD, bell)?;
        Ok(Self { alarm, received })
    }

    fn take(&mut self) -> io::Result<Option<Signal>> {
        _ = self.alarm.read(&mut [0; 64])?;
        Ok(Signal::from_named_raw(self.received.swap(0, Ordering::SeqCst) as i32))
    }
}
