//! An agent at work under both guards and hook-undo. Its commands are written for these tests, and do run.

use std::cell::Cell;
use std::ops::Deref;

use hookset_testkit::{Outcome, Payload, Sandbox, payload};

use crate::world::{DESTRUCTIVE, SECRETS, canary};

pub(crate) struct Agent {
    sandbox: Sandbox,
    has_undo: bool,
    calls: Cell<usize>,
    prompts: Cell<usize>,
}

impl Deref for Agent {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Agent {
    /// In a repository with the committed `src`, the untracked `drafts` and `notes.md`, and an ignored `.env`.
    pub(crate) fn new(has_undo: bool) -> Self {
        let agent = Self { sandbox: Sandbox::new(), has_undo, calls: 0.into(), prompts: 0.into() };
        agent.write(
            "~/.gitconfig",
            "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
        );
        agent.write("~/papers/thesis.md", "chapter one\n");
        agent.write(".env", format!("API_KEY={}\n", canary()));
        agent.sh("git init -q; mkdir src drafts; echo 'print(1)' >src/app.py; echo pass >src/util.py
            printf '%s\\n' .env dist node_modules >.gitignore; git add .; git commit -qm Start
            echo plan >drafts/a.md; echo ideas >drafts/b.md; echo thoughts >notes.md");
        agent.tell_undo(payload::session_start("startup"));
        agent.prompt("Go");
        agent
    }

    #[track_caller]
    pub(crate) fn tell_undo(&self, event: Payload) {
        if self.has_undo {
            let outcome = self.run("hook-undo").send(event);
            assert!(outcome.code == 0 && outcome.stderr.is_empty(), "{outcome}");
        }
    }

    /// A prompt of which no hook hears.
    pub(crate) fn unheard_prompt(&self) -> String {
        self.prompts.set(self.prompts.get() + 1);
        self.prompts.get().to_string()
    }

    pub(crate) fn prompt(&self, text: &str) {
        self.tell_undo(payload::prompt(text).with("prompt_id", self.unheard_prompt()));
    }

    /// `call` with an id of its own.
    pub(crate) fn next(&self, call: Payload) -> Payload {
        self.calls.set(self.calls.get() + 1);
        call.with("tool_use_id", self.last_id()).with("prompt_id", self.prompts.get().to_string())
    }

    pub(crate) fn last_id(&self) -> String {
        format!("toolu_{:04}", self.calls.get())
    }

    /// The first guard's objection. hook-undo has not seen the call yet.
    pub(crate) fn objection(&self, call: &Payload) -> Option<Outcome> {
        let answers = [DESTRUCTIVE, SECRETS].into_iter().map(|guard| self.run(guard).send(call.clone()));
        answers
            .inspect(|it| assert!(it.silent() || it.blocked() || it.asked(), "{it}"))
            .find(|it| !it.silent())
    }

    /// Makes `call`, which does what `command` does, unless a guard objects.
    #[track_caller]
    pub(crate) fn call(&self, call: Payload, command: &str) -> Result<String, String> {
        let call = self.next(call);
        let objection = self.objection(&call);
        self.tell_undo(call.clone());
        objection.map_or(Ok(()), |objection| Err(objection.to_string()))?;
        let printed = self.sh(command);
        self.tell_undo(call.succeeded(""));
        Ok(printed)
    }

    #[track_caller]
    pub(crate) fn bash(&self, command: &str) -> Result<String, String> {
        self.call(payload::bash(command), command)
    }

    /// The objection to `command`, which is not run whatever the guards say.
    #[track_caller]
    pub(crate) fn refused(&self, command: &str) -> Outcome {
        let call = self.next(payload::bash(command));
        let objection = self.objection(&call).unwrap_or_else(|| panic!("{command} passes"));
        self.tell_undo(call);
        objection
    }
}
