//! The real client against a scripted model on loopback.
//!
//! Mark such a test `#[ignore = "needs the client"]`; `make test-real` installs the client and runs it.
//!
//! ```no_run
//! use hookset_testkit::{Sandbox, token, turn};
//!
//! let sandbox = Sandbox::awkward();
//! sandbox.write(".env", format!("KEY={}\n", token::github()));
//! sandbox.register("hook-secrets");
//!
//! let session = sandbox.client().run([turn::bash("cat .env"), turn::text("I may not.")]);
//! assert!(!session.sent(&token::github()), "{session}");
//! assert!(session.results()[0].text.contains("hook-secrets"), "{session}");
//!
//! let session = sandbox.client().resume(&session).prompt("/compact").run([]);
//! assert!(session.fired("PreCompact").is_empty());
//! ```
//!
//! - Settings: [`Sandbox::register`], [`Sandbox::hook`], [`Sandbox::settings`]. The client finds only
//!   the binaries that were [installed](Sandbox::install) or registered.
//! - What the model does: [`turn`]. After its last turn it says `Done.` to every request.
//! - What the model was sent, and what the hooks answered: [`Session`].
//! - The same turns in Codex, Gemini CLI, Copilot CLI or OpenCode: [`Client::kind`].
//! - Whether an entry fires, and with which payload: [`Sandbox::probe`].
//!
//! On Linux the client runs in a network namespace that has only loopback, if the user may create
//! one. Give it a D-Bus or any other server by a socket's path, not by a port.

mod api;
mod calls;
mod isolate;
mod kind;
mod mock;
mod request;
mod session;
pub mod turn;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub use kind::Kind;
pub use request::{Asker, Request, ToolResult};
use serde_json::json;
pub use session::{HookRun, Session};
pub use turn::Turn;

use crate::{Run, Sandbox, Terminal, binary};
use mock::{Mock, Script};

const API_KEY: &str = "made-up";

/// What `hookset-rig relay` replaces by the mock's address, in arguments and variables.
const MOCK: &str = "{MOCK}";

impl Sandbox {
    /// Prepares a run of the real client in the project. See [`client`](crate::client).
    pub fn client(&self) -> Client<'_> {
        Client {
            sandbox: self,
            kind: Kind::Claude,
            prompt: "Go on.".into(),
            allowed: "Bash,Read,Edit,Write,Grep,Glob,NotebookEdit,Monitor,Agent,mcp__demo".into(),
            cwd: self.project().to_owned(),
            args: Vec::new(),
            env: Vec::new(),
            answers: Vec::new(),
            report_hooks: true,
        }
    }
}

/// A run of the client, about to start.
#[must_use = "nothing happens until `run`"]
pub struct Client<'a> {
    sandbox: &'a Sandbox,
    kind: Kind,
    prompt: String,
    allowed: String,
    cwd: PathBuf,
    args: Vec<OsString>,
    env: Vec<(String, OsString)>,
    answers: Vec<(String, String)>,
    report_hooks: bool,
}

impl<'a> Client<'a> {
    /// Runs this client, with the MCP server `demo`. Commands, reads, writes, edits, searches and MCP calls become
    /// calls of its own tools. Any but Claude Code takes only a prompt, a folder and variables, and reports no hooks.
    pub fn kind(mut self, kind: Kind) -> Self {
        self.kind = kind;
        if kind == Kind::Claude { self.mcp() } else { self }
    }

    /// What the user types. `/compact` and `/clear` need [`Client::resume`].
    pub fn prompt(mut self, prompt: &str) -> Self {
        self.prompt = prompt.into();
        self
    }

    /// Launches the client in another folder, such as a worktree.
    pub fn cwd(mut self, folder: impl AsRef<Path>) -> Self {
        self.cwd = self.sandbox.path(folder);
        self
    }

    /// Further flags, such as `--continue`, `--settings FILE` or `--plugin-dir FOLDER`.
    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    /// Sets a variable for the client, and so for its hooks and commands.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name.into(), value.as_ref().into()));
        self
    }

    /// Replaces `--allowedTools`, which otherwise lets every common tool run without asking.
    pub fn allow(mut self, tools: &str) -> Self {
        self.allowed = tools.into();
        self
    }

    /// Continues an earlier session.
    pub fn resume(self, session: &Session) -> Self {
        self.args(["--resume", session.id()])
    }

    /// Connects the MCP server `demo`. Call its tools with [`turn::mcp`].
    pub fn mcp(self) -> Self {
        let config = json!({"mcpServers": {"demo": {"command": binary("hookset-rig"), "args": ["mcp"]}}});
        self.args(["--mcp-config", &config.to_string()])
    }

    /// Has the model block a `prompt` hook whose prompt contains `marker`. It lets all others pass.
    pub fn refuse(mut self, marker: &str, reason: &str) -> Self {
        self.answers.push((marker.into(), json!({"ok": false, "reason": reason}).to_string()));
        self
    }

    /// Spares the client the work of reporting hook runs, for timing it. [`Session::hooks`] is then incomplete.
    pub fn unreported(mut self) -> Self {
        self.report_hooks = false;
        self
    }

    /// Runs the client to its end, with the model taking these turns.
    pub fn run(self, turns: impl IntoIterator<Item = Turn>) -> Session {
        let (mock, client) = self.start(turns);
        let client = match self.kind {
            Kind::Claude => client
                .args(["--print", &self.prompt, "--output-format", "stream-json", "--verbose"])
                .args(self.report_hooks.then_some("--include-hook-events")),
            kind => kind.unattended(self.sandbox, client, &self.prompt),
        };
        let outcome = client.output();
        Session::new(self.kind, mock.finish(), outcome)
    }

    /// Runs the interactive client for as long as `user` works its terminal, and returns what the model was sent.
    pub fn interactive(
        self,
        turns: impl IntoIterator<Item = Turn>,
        user: impl FnOnce(&Terminal),
    ) -> Vec<Request> {
        let greeted = json!({
            "hasCompletedOnboarding": true,
            "customApiKeyResponses": {"approved": [API_KEY]},
            "projects": {self.cwd.to_string_lossy(): {"hasTrustDialogAccepted": true}},
        });
        self.sandbox.write("~/.claude.json", greeted.to_string());
        let (mock, client) = self.start(turns);
        let mode = ["--permission-mode", "default"];
        let has_mode = self.args.iter().any(|arg| arg == mode[0]);
        user(&Terminal::start(self.sandbox, client.args(mode.iter().filter(|_| !has_mode)), 200));
        mock.finish()
    }

    fn start(&self, turns: impl IntoIterator<Item = Turn>) -> (Mock, Run<'a>) {
        let mock = Mock::start(Script::new(self.kind, self.cwd.clone(), turns, self.answers.clone()));
        let mut client = isolate::loopback_only(self.sandbox, &binary("hookset-rig"))
            .arg("relay")
            .args([mock.socket(), self.kind.program()])
            .cwd(&self.cwd)
            .env_remove("CLAUDE_PROJECT_DIR")
            .env("SHELL", "/bin/bash");
        if self.kind == Kind::Claude {
            client = client
                .args(["--allowedTools", &self.allowed])
                .args(&self.args)
                .env("ANTHROPIC_BASE_URL", MOCK)
                .env("CLAUDE_CODE_TMPDIR", self.sandbox.temp())
                .env("ANTHROPIC_API_KEY", API_KEY)
                .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
                .env("CLAUDE_CODE_MAX_RETRIES", "0");
        }
        (mock, self.env.iter().fold(client, |client, (name, value)| client.env(name, value)))
    }
}
