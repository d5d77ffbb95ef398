//! Running another program without ever hanging the hook.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use pipes::Pipes;

mod pipes;
#[cfg(unix)]
mod tether;
#[cfg(unix)]
mod tree;

/// How much of each output stream is kept: its first and its last half of this.
pub const OUTPUT_LIMIT: usize = 64 << 20;

/// How long more output is waited for after the program has ended, if a child of its holds the pipe.
const LINGER: Duration = Duration::from_millis(100);

/// What a program did.
#[derive(Debug)]
pub struct Finished {
    /// How it ended, or `None` if its time ran out.
    pub status: Option<ExitStatus>,
    /// What it printed.
    pub stdout: Vec<u8>,
    /// What it printed as errors.
    pub stderr: Vec<u8>,
}

impl Finished {
    /// The exit code, unless a signal or the timeout ended it.
    pub fn code(&self) -> Option<i32> {
        self.status?.code()
    }

    /// Whether it exited with 0.
    pub fn succeeded(&self) -> bool {
        self.code() == Some(0)
    }
}

/// A command line for the platform's shell: `sh`, or `cmd` on Windows.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(command.args(["/d", "/s", "/c"]), format!("\"{line}\""));
    #[cfg(not(windows))]
    command.args(["-c", line]);
    command
}

/// `text` as one word for a POSIX shell.
///
/// ```
/// assert_eq!(["a.txt", "it's $1"].map(hookset::process::quote), ["a.txt", r"'it'\''s $1'"]);
/// ```
pub fn quote(text: &str) -> String {
    match !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "/._-+=:@,%".contains(c)) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

/// Runs `command` with `input` on its stdin, and collects its output.
///
/// After `timeout` it is ended with all that it started, in whatever process group or session. A
/// child that it leaves running does not keep the hook waiting.
///
/// # Errors
/// If the program cannot be started.
pub fn run(mut command: Command, input: &[u8], timeout: Duration) -> io::Result<Finished> {
    let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut started = Started::new(command, None)?;
    if let Some(mut stdin) = started.child.stdin().take() {
        let input = input.to_vec();
        thread::spawn(move || stdin.write_all(&input));
    }
    let pipes = Pipes::read(started.child.stdout().take(), started.child.stderr().take());
    started.finish(pipes, timeout, &|| false)
}

/// As [`run`], for a long job such as a test suite. It has no input, and its errors are in `stdout`
/// too, in the order of printing. On Unix, whatever ends the hook ends the job first.
///
/// # Errors
/// If the program cannot be started.
pub fn supervise(mut command: Command, timeout: Duration) -> io::Result<Finished> {
    let (output, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    #[cfg(unix)]
    let tether = tether::Tether::new()?;
    #[cfg(unix)]
    let (group, cancelled) = (Some(tether.group()), || tether.is_pulled());
    #[cfg(not(unix))]
    let (group, cancelled) = (None, || false);
    let started = Started::new(command, group)?;
    started.finish(Pipes::read(Some(output), None::<io::PipeReader>), timeout, &cancelled)
}

/// Starts `command` with `input` on its stdin, to go on after the hook and the client have ended.
///
/// # Errors
/// If the program cannot be started, or ends without reading a long input.
pub fn detach(mut command: Command, input: &[u8]) -> io::Result<()> {
    crate::planted::keep_from(&mut command);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    leave_console_behind(&mut command);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    child.stdin.map_or(Ok(()), |mut stdin| stdin.write_all(input))
}

/// A child would inherit the hook's own pipes beside those it is given, and the client waits for them to close.
#[cfg(windows)]
#[allow(unsafe_code, reason = "the standard library cannot keep a handle from being inherited")]
fn leave_console_behind(command: &mut Command) {
    use std::os::windows::io::{AsRawHandle, RawHandle};
    const HANDLE_FLAG_INHERIT: u32 = 1;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    for handle in [io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: it changes a flag of a handle of this process, and only fails on an invalid one.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
}

struct Started {
    child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    tree: tree::Tree,
    /// The process group that it joined. Otherwise it leads its own.
    #[cfg_attr(not(unix), expect(dead_code))]
    group: Option<u32>,
}

impl Started {
    fn new(mut command: Command, group: Option<u32>) -> io::Result<Self> {
        crate::planted::keep_from(&mut command);
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(
            command.command_mut(),
            group.unwrap_or(0).cast_signed(),
        );
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        Ok(Self {
            #[cfg(unix)]
            tree: tree::Tree::mark(command.command_mut()),
            child: command.spawn()?,
            group,
        })
    }

    fn finish(
        mut self,
        pipes: Pipes,
        timeout: Duration,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Finished> {
        let mut streams = [Kept::default(), Kept::default()];
        let (started, mut ended, mut status) = (Instant::now(), None::<Instant>, None);
        while ended.is_none_or(|ended| ended.elapsed() < LINGER) {
            let pause = (started.elapsed() / 20).min(Duration::from_millis(20));
            match pipes.chunks.recv_timeout(pause.max(Duration::from_millis(5))) {
                Ok((stream, chunk)) => streams[stream].push(&chunk),
                Err(RecvTimeoutError::Disconnected) if ended.is_some() => break,
                Err(RecvTimeoutError::Disconnected) => thread::sleep(pause / 4),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if ended.is_none() {
                status = self.child.inner_mut().try_wait()?;
                if cancelled() || (status.is_none() && started.elapsed() >= timeout) {
                    self.end()?;
                } else if status.is_none() {
                    continue;
                }
                ended = Some(Instant::now());
            }
        }
        pipes.rest().for_each(|(stream, chunk)| streams[stream].push(&chunk));
        let [stdout, stderr] = streams.map(Kept::into_bytes);
        Ok(Finished { status, stdout, stderr })
    }

    fn end(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        self.tree.end(self.child.id(), self.group.unwrap_or(self.child.id()));
        #[cfg(not(unix))]
        self.child.start_kill()?;
        self.child.inner_mut().wait().map(drop)
    }
}

#[derive(Default)]
struct Kept {
    head: Vec<u8>,
    tail: VecDeque<u8>,
}

impl Kept {
    fn push(&mut self, chunk: &[u8]) {
        let (head, tail) = chunk.split_at(chunk.len().min(OUTPUT_LIMIT / 2 - self.head.len()));
        self.head.extend(head);
        self.tail.drain(..(self.tail.len() + tail.len()).saturating_sub(OUTPUT_LIMIT / 2));
        self.tail.extend(tail);
    }

    fn into_bytes(mut self) -> Vec<u8> {
        self.head.extend(self.tail);
        self.head
    }
}
