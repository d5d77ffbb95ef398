//! A program in a real terminal.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Run, Sandbox};

/// A tmux server of its own with one program in it. It ends when this is dropped.
#[derive(Debug)]
pub struct Terminal<'a> {
    sandbox: &'a Sandbox,
    /// Its own, since an earlier server may still be ending.
    socket: PathBuf,
}

impl<'a> Terminal<'a> {
    /// Starts `run` on a screen of 30 lines, with the environment and folder that it was given.
    pub fn start(sandbox: &'a Sandbox, run: Run, columns: u16) -> Self {
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        let socket = sandbox.temp().join(format!("tmux{}", STARTED.fetch_add(1, Relaxed)));
        let (terminal, command) = (Self { sandbox, socket }, run.into_command());
        let mut tmux = terminal.tmux().args(["new-session", "-d", "-y", "30", "-x", &columns.to_string()]);
        tmux = tmux.arg("env").arg(command.get_program()).args(command.get_args());
        let mut tmux = tmux.into_command();
        tmux.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let started = tmux.current_dir(command.get_current_dir().unwrap_or(sandbox.project())).output();
        assert!(started.as_ref().is_ok_and(|tmux| tmux.status.success()), "{started:?}");
        terminal
    }

    fn tmux(&self) -> Run<'a> {
        self.sandbox.program("tmux").arg("-S").arg(&self.socket)
    }

    /// All that is on the screen or has scrolled off it.
    pub fn screen(&self) -> String {
        self.ask(&["capture-pane", "-p", "-J", "-S", "-"])
    }

    /// What a command of tmux prints.
    pub fn ask(&self, command: &[&str]) -> String {
        self.tmux().args(command).output().stdout
    }

    /// Waits for `text`, and then presses the keys, as tmux names them. Any other word is typed.
    #[track_caller]
    pub fn on(&self, text: &str, keys: &[&str]) -> &Self {
        let started = Instant::now();
        while !self.screen().contains(text) {
            assert!(started.elapsed() < Duration::from_secs(90), "no `{text}` in:\n{}", self.screen());
            thread::sleep(Duration::from_millis(50));
        }
        self.tmux().arg("send-keys").args(keys).output();
        self
    }

    /// Presses `key` until the dialog that shows `text` is gone. A dialog ignores keys just after it opens.
    #[track_caller]
    pub fn answer(&self, text: &str, key: &str) -> &Self {
        self.on(text, &[]);
        crate::eventually("the dialog to close", || {
            thread::sleep(Duration::from_secs(1));
            let is_open = self.screen().contains(text);
            if is_open {
                self.ask(&["send-keys", key]);
            }
            !is_open
        });
        self
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux().arg("kill-server").output();
    }
}
