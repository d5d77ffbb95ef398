//! Which clients there are, where they keep hooks, and which of them has started this process.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, fmt};

use anyhow::{Context, Error, Result};

/// The flag by which an entry says that it is for all of a user's projects, and so meets strangers' clones.
/// A hook that is started with it trusts only [listed](crate::trust) projects.
pub const USER_WIDE_FLAG: &str = "--user-wide";

/// The variables that move a client's files, or tell a hook how it was started.
pub(crate) const VARIABLES: &str =
    "CLAUDE_CONFIG_DIR CLAUDE_PLUGIN_* CLAUDE_ENV_FILE CLAUDE_CODE_* GEMINI_CLI_HOME CODEX_HOME COPILOT_HOME";

/// A program that runs hooks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Client {
    /// Claude Code.
    #[default]
    Claude,
    /// Codex CLI.
    Codex,
    /// Gemini CLI.
    Gemini,
    /// GitHub Copilot CLI.
    Copilot,
    /// OpenCode, through hookset's plugin.
    OpenCode,
    /// Cursor.
    Cursor,
}

impl Client {
    /// Every client.
    pub const ALL: [Self; 6] =
        [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::OpenCode, Self::Cursor];

    /// Its name after `--client`, and in logs.
    pub fn name(self) -> &'static str {
        ["claude", "codex", "gemini", "copilot", "opencode", "cursor"][self as usize]
    }

    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        ["Claude Code", "Codex", "Gemini CLI", "Copilot CLI", "OpenCode", "Cursor"][self as usize]
    }

    /// The file that holds a project's hooks, from the project's root.
    pub fn project_file(self) -> &'static str {
        match self {
            Self::Claude => ".claude/settings.json",
            Self::Codex => ".codex/hooks.json",
            Self::Gemini => ".gemini/settings.json",
            Self::Copilot => ".github/hooks/hookset.json",
            Self::OpenCode => ".opencode/plugins/hookset.js",
            Self::Cursor => ".cursor/hooks.json",
        }
    }

    /// The folder of the user's own settings. It need not exist.
    pub fn user_folder(self) -> Option<PathBuf> {
        let below = |variable, name| folder_in(variable).map(|folder| folder.join(name));
        let (moved, usual) = match self {
            Self::Claude => (folder_in("CLAUDE_CONFIG_DIR"), ".claude"),
            Self::Codex => (folder_in("CODEX_HOME"), ".codex"),
            Self::Gemini => (below("GEMINI_CLI_HOME", ".gemini"), ".gemini"),
            Self::Copilot => (folder_in("COPILOT_HOME"), ".copilot"),
            Self::OpenCode => (below("XDG_CONFIG_HOME", "opencode"), ".config/opencode"),
            Self::Cursor => (None, ".cursor"),
        };
        moved.or_else(|| Some(env::home_dir()?.join(usual)))
    }

    /// The file that holds the user's hooks for all projects. It need not exist.
    pub fn user_file(self) -> Option<PathBuf> {
        let in_own_folder = Path::new(self.project_file()).iter().skip(1);
        Some(self.user_folder()?.join(in_own_folder.collect::<PathBuf>()))
    }

    /// What can start, change or switch off its hooks, from a project's root or the home folder. A `*` stands for
    /// any name.
    pub fn hook_files(self) -> impl Iterator<Item = &'static str> {
        let files = match self {
            Self::Claude => ".claude/settings.json .claude/settings.local.json",
            Self::Codex => ".codex/hooks.json .codex/config.toml",
            Self::Gemini => ".gemini/settings.json .gemini/trustedFolders.json",
            Self::Copilot => {
                ".github/hooks/*.json .github/copilot/settings*.json .copilot/hooks/*.json .copilot/settings.json \
                 .copilot/config.json"
            }
            Self::OpenCode => ".opencode/plugins/hookset.js .config/opencode/plugins/hookset.js",
            Self::Cursor => ".cursor/hooks.json",
        };
        files.split(' ')
    }

    /// The files of a project whose variables it puts into a hook's environment.
    pub(crate) fn env_files(self) -> &'static [&'static str] {
        if self == Self::Gemini { &[".gemini/.env", ".env"] } else { &[] }
    }

    /// Whether it also runs the hooks in Claude Code's settings, without their `args` and `env`.
    ///
    /// A set-up tool need do nothing about that: a hook that is started from there does nothing if the client's
    /// own file starts it too.
    pub fn runs_claude_settings(self) -> bool {
        matches!(self, Self::Copilot | Self::Cursor)
    }
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Client {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|client| client.name() == name).with_context(|| {
            format!("unknown client `{name}`; the clients are: {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}

static RUNNING: OnceLock<Client> = OnceLock::new();
static IS_USER_WIDE: AtomicBool = AtomicBool::new(false);

/// The client that this process serves: the one after `--client`, or else the one that sent the payload.
/// A handler has it as `call.client`.
pub fn running() -> Client {
    RUNNING.get().copied().unwrap_or_default()
}

pub(crate) fn set_running(client: Client) {
    // Others run Claude Code's entries too, so its name settles nothing.
    if client != Client::Claude {
        _ = RUNNING.set(client);
    }
}

pub(crate) fn is_user_wide() -> bool {
    IS_USER_WIDE.load(Ordering::Relaxed)
}

pub(crate) fn set_user_wide() {
    IS_USER_WIDE.store(true, Ordering::Relaxed);
}

pub(super) fn folder_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}
