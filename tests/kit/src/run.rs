//! Starting a program in a sandbox.

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crate::sandbox::Placeholders;
use crate::{Outcome, Payload, Sandbox};

/// Long enough for any machine under load. It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(420);

/// A program about to start. Finish with [`Run::send`], [`Run::output`] or [`Run::spawn`].
#[derive(Debug)]
#[must_use = "nothing runs until `send`, `output` or `spawn`"]
pub struct Run<'a> {
    sandbox: &'a Sandbox,
    command: Command,
    cwd: PathBuf,
    input: Vec<u8>,
}

impl<'a> Run<'a> {
    pub(crate) fn new(sandbox: &'a Sandbox, program: &OsStr) -> Self {
        let mut command = Command::new(program);
        command.env_clear().envs(&sandbox.env).current_dir(sandbox.project());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { sandbox, command, cwd: sandbox.project().to_owned(), input: Vec::new() }
    }

    /// Adds an argument.
    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.command.arg(arg);
        self
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    /// Sets a variable for this run.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Removes a variable, such as `CLAUDE_PROJECT_DIR`, for this run.
    pub fn env_remove(mut self, name: &str) -> Self {
        self.command.env_remove(name);
        self
    }

    /// Starts in another folder, as after the agent's `cd`. A payload given later has it as `cwd`.
    pub fn cwd(mut self, folder: impl AsRef<Path>) -> Self {
        self.cwd = self.sandbox.path(folder);
        self.command.current_dir(&self.cwd);
        self
    }

    /// Runs as the user and group of that number, which only root may ask.
    #[cfg(unix)]
    pub fn user(mut self, id: u32) -> Self {
        use std::os::unix::process::CommandExt;
        self.command.uid(id).gid(id);
        self
    }

    /// Gives exactly these bytes on stdin, which is otherwise empty.
    pub fn stdin(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.input = bytes.into();
        self
    }

    /// Gives a payload on stdin.
    pub fn payload(self, payload: Payload) -> Self {
        let json = payload.to_json(self.sandbox, &self.cwd);
        self.stdin(json.to_string())
    }

    /// Sends stdout elsewhere, such as to a closed pipe.
    pub fn stdout(mut self, target: impl Into<Stdio>) -> Self {
        self.command.stdout(target);
        self
    }

    /// Sends stderr elsewhere.
    pub fn stderr(mut self, target: impl Into<Stdio>) -> Self {
        self.command.stderr(target);
        self
    }

    /// Runs with a payload on stdin, to the end.
    pub fn send(self, payload: Payload) -> Outcome {
        self.payload(payload).output()
    }

    /// Runs to the end.
    pub fn output(self) -> Outcome {
        self.spawn().wait()
    }

    /// Starts the program and gives it its input, without waiting for it.
    pub fn spawn(self) -> Running {
        let (mut running, input) = self.start();
        running.feed(input);
        running
    }

    /// The bare command, with all three streams piped, for a test that talks to the program itself.
    pub fn into_command(self) -> Command {
        self.command
    }

    fn start(mut self) -> (Running, Vec<u8>) {
        let started = self.command.spawn();
        let mut child = started.unwrap_or_else(|error| panic!("{:?}: {error}", self.command.get_program()));
        let (stdout, stderr) = (collect(child.stdout.take()), collect(child.stderr.take()));
        (Running { child, stdout, stderr, placeholders: self.sandbox.placeholders() }, self.input)
    }
}

/// Starts all the programs, then gives each its input, so that they really overlap.
///
/// ```no_run
/// # use hookset_testkit::{Sandbox, at_once, payload};
/// # let sandbox = Sandbox::new();
/// let calls = (0..64).map(|n| payload::bash(&format!("echo {n}")).succeeded(""));
/// let outcomes = at_once(calls.map(|call| sandbox.run("hook-log").payload(call)));
/// assert!(outcomes.iter().all(|outcome| outcome.silent()));
/// ```
pub fn at_once<'a>(runs: impl IntoIterator<Item = Run<'a>>) -> Vec<Outcome> {
    let (mut started, inputs): (Vec<_>, Vec<_>) = runs.into_iter().map(Run::start).unzip();
    started.iter_mut().zip(inputs).for_each(|(running, input)| running.feed(input));
    started.into_iter().map(Running::wait).collect()
}

/// Waits until `holds`, for something that happens in another process. Panics with `what` if it never does.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "waited in vain until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A started program. It is killed when dropped.
#[derive(Debug)]
pub struct Running {
    child: Child,
    stdout: Receiver<Vec<u8>>,
    stderr: Receiver<Vec<u8>>,
    placeholders: Placeholders,
}

impl Running {
    /// The process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Whether the program has not ended yet.
    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().expect("the child is ours").is_none()
    }

    /// Kills the program, with no chance to clean up, and returns what it had printed.
    pub fn kill(mut self) -> Outcome {
        self.child.kill().expect("the child is ours");
        self.wait()
    }

    /// Waits until the program has ended and its output is closed. Panics if it hangs.
    pub fn wait(mut self) -> Outcome {
        let [stdout, stderr] = [&self.stdout, &self.stderr].map(|stream| {
            let bytes = stream.recv_timeout(PATIENCE).expect("the program hangs, or left its output open");
            String::from_utf8_lossy(&bytes).into_owned()
        });
        let code = self.child.wait().expect("the child is ours").code().unwrap_or(-1);
        Outcome { code, stdout, stderr, placeholders: self.placeholders.clone() }
    }

    fn feed(&mut self, input: Vec<u8>) {
        let mut stdin = self.child.stdin.take().expect("stdin is piped");
        // A program need not read its input, so a broken pipe is no failure.
        thread::spawn(move || stdin.write_all(&input).ok());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

fn collect(stream: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        if let Some(mut stream) = stream {
            stream.read_to_end(&mut bytes).expect("a pipe is readable");
        }
        sender.send(bytes).ok();
    });
    receiver
}
