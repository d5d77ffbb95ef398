//! Where a user's tools keep logins and settings, outside any project.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use hookset::{client, fingerprint};

use crate::reader::Role;
use crate::table::{HOME_FILES, RARE_HOME_FILES};
use crate::words::Words;

// In these tables `+` stands for a space, and `*.END` for each file of the folder that ends so.

/// Logins below the home folder, beyond those that are secret files.
const LOGINS: Words = Words(
    " _netrc .azure/accessTokens.json .s3cfg .boto .databrickscfg .pg_service.conf .terraformrc .sentryclirc \
     .fly/config.yml .pulumi/credentials.json .modal.toml .snowflake/connections.toml ",
);
/// Settings below the home folder.
const SETTINGS: Words = Words(
    " .profile .bash_profile .bash_login .bashrc .bash_aliases .bashrc.local .bashrc.d/* .zshenv .zprofile \
     .zshrc .zlogin .zshrc.local .zshenv.local .zsh_secrets .oh-my-zsh/custom/*.zsh .kshrc .cshrc .tcshrc \
     .zsh/*.zsh .zshrc.d/* .bash_secrets .secrets.sh .env.sh \
     .secrets .exports .extra .localrc .Renviron .gitconfig .aws/config \
     .claude.json .claude/settings.json .claude/settings.local.json .mcp.json .cursor/mcp.json \
     .codex/config.toml .gemini/settings.json .gemini/antigravity/mcp_config.json .qwen/settings.json \
     .codeium/windsurf/mcp_config.json .continue/config.json .continue/config.yaml .copilot/mcp-config.json \
     .kiro/settings/mcp.json .aws/amazonq/mcp.json .aider.conf.yml .vscode-server/data/User/mcp.json \
     .vscode-server/data/Machine/settings.json \
     .m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .gradle/init.gradle \
     .gradle/init.gradle.kts .sbt/.credentials .bundle/config .yarnrc.yml .bunfig.toml .condarc .pip/pip.conf \
     .nuget/NuGet/NuGet.Config .dbt/profiles.yml ",
);
/// Tried on Windows only, since macOS asks the user before it lets a program into that folder.
const WINDOWS_SETTINGS: Words = Words(" Documents/PowerShell/*.ps1 Documents/WindowsPowerShell/*.ps1 ");

/// Logins below `~/.config` and its twins, beyond those that are secret files.
const CONFIG_LOGINS: Words = Words(
    " GitHub+CLI/hosts.yml Composer/auth.json postgresql/pgpass.conf doctl/config.yaml stripe/config.toml \
     netlify/config.json com.vercel.cli/auth.json configstore/firebase-tools.json helm/repositories.yaml \
     helm/registry/config.json .wrangler/config/default.toml pnpm/rc ngrok/ngrok.yml openstack/clouds.yaml ",
);
/// Settings below `~/.config` and its twins.
const CONFIG_SETTINGS: Words = Words(
    " fish/config.fish fish/fish_variables fish/conf.d/*.fish zsh/.zshrc zsh/.zshenv nushell/env.nu \
     nushell/config.nu powershell/*.ps1 environment.d/*.conf git/config mise/config.toml pip/pip.conf pip/pip.ini \
     uv/uv.toml NuGet/NuGet.Config Claude/claude_desktop_config.json zed/settings.json Zed/settings.json \
     opencode/opencode.json opencode/opencode.jsonc goose/config.yaml goose/secrets.yaml amp/settings.json \
     crush/crush.json ",
);
/// VS Code and its forks, and the files in the folder of each.
const EDITORS: Words = Words(" Code Code+-+Insiders VSCodium Cursor Windsurf ");
const EDITOR_SETTINGS: Words = Words(
    " User/settings.json User/mcp.json \
     User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json \
     User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json ",
);
/// `~/.config`, and its twins on macOS and Windows.
const CONFIG_FOLDERS: Words =
    Words(" .config Library/Application+Support Library/Preferences AppData/Roaming AppData/Local ");

/// Folders below the home whose files hold only generated keys and tokens.
const KEY_FOLDERS: Words = Words(" .ssh/* .aws/sso/cache/* .aws/cli/cache/* ");

/// For a variable that moves files, their names in the folder that it gives, or none where it gives the file.
fn moved_by(variable: &str) -> Option<(Role, &'static str)> {
    Some(match variable {
        "AWS_SHARED_CREDENTIALS_FILE"
        | "GOOGLE_APPLICATION_CREDENTIALS"
        | "KUBECONFIG"
        | "NETRC"
        | "PGPASSFILE"
        | "NPM_CONFIG_USERCONFIG" => (Role::Login, ""),
        "CARGO_HOME" => (Role::Login, "credentials.toml"),
        "DOCKER_CONFIG" => (Role::Login, "config.json"),
        "GH_CONFIG_DIR" => (Role::Login, "hosts.yml"),
        "CLOUDSDK_CONFIG" => (Role::Login, "application_default_credentials.json"),
        "CODEX_HOME" => (Role::Settings, "auth.json config.toml"),
        "GRADLE_USER_HOME" => (Role::Settings, "gradle.properties"),
        "ZDOTDIR" => (Role::Settings, ".zshenv .zprofile .zshrc"),
        _ => return None,
    })
}

/// The paths to try. Most do not exist.
#[derive(Default)]
pub(crate) struct Home {
    pub(crate) paths: Vec<(PathBuf, Role)>,
    config_folders: Vec<PathBuf>,
}

impl Home {
    /// Takes note of a variable that moves files.
    pub(crate) fn variable(&mut self, name: &str, value: &str) {
        if matches!(name, "XDG_CONFIG_HOME" | "APPDATA") && !value.is_empty() {
            self.config_folders.push(value.into());
        } else if let Some((role, files)) = moved_by(name) {
            for path in env::split_paths(value).filter(|path| !path.as_os_str().is_empty()) {
                match files {
                    "" => self.paths.push((path, role)),
                    files => self.add(&Folder::unlisted(path), files.split(' '), role),
                }
            }
        }
    }

    pub(crate) fn add_usual_places(&mut self) {
        let Some(home) = env::home_dir() else { return };
        if let Some(moved) = client::config_folder().filter(|folder| *folder != home.join(client::FOLDER)) {
            let moved = Folder::unlisted(moved);
            self.add(&moved, [".credentials.json"], Role::Login);
            self.add(&moved, [".claude.json", "settings.json"], Role::Settings);
        }
        let home = Folder::listed(home);
        let secret_files = || HOME_FILES.iter().chain(RARE_HOME_FILES.iter());
        let in_config =
            |file: &'static str| file.strip_prefix(".config/").or((!file.starts_with('.')).then_some(file));
        // Databases hold no text to take.
        let logins = || secret_files().filter(|file| !file.ends_with(".db") && !file.ends_with(".bin"));
        self.add(&home, logins().filter(|file| in_config(file).is_none()).chain(LOGINS.iter()), Role::Login);
        self.add(
            &home,
            SETTINGS.iter().chain(WINDOWS_SETTINGS.iter().filter(|_| cfg!(windows))),
            Role::Settings,
        );

        let mut folders: Vec<_> = CONFIG_FOLDERS.iter().filter_map(|folder| home.below(folder)).collect();
        self.config_folders.retain(|folder| !folders.contains(folder));
        folders.append(&mut self.config_folders);
        for folder in folders.into_iter().map(Folder::listed) {
            self.add(&folder, logins().filter_map(in_config).chain(CONFIG_LOGINS.iter()), Role::Login);
            self.add(&folder, CONFIG_SETTINGS.iter(), Role::Settings);
            for editor in EDITORS.iter().filter_map(|editor| folder.below(editor)) {
                self.add(&Folder::unlisted(editor), EDITOR_SETTINGS.iter(), Role::Settings);
            }
        }
    }

    /// The files of folders such as `~/.ssh`, of which not all are secret.
    pub(crate) fn key_files() -> Vec<PathBuf> {
        let mut keys = Self::default();
        env::home_dir()
            .inspect(|home| keys.add(&Folder::unlisted(home.clone()), KEY_FOLDERS.iter(), Role::Project));
        keys.paths.into_iter().map(|(path, _)| path).collect()
    }

    fn add<'f>(&mut self, folder: &Folder, files: impl IntoIterator<Item = &'f str>, role: Role) {
        for file in files {
            let Some(path) = folder.below(file) else { continue };
            match file.split_once('*').zip(path.parent()) {
                None => self.paths.push((path, role)),
                Some(((_, end), inner)) => {
                    let ends = |path: &PathBuf| path.as_os_str().as_encoded_bytes().ends_with(end.as_bytes());
                    // Such a folder may also hold an agent's socket.
                    let files = entries_of(inner).into_iter().filter(|path| ends(path) && path.is_file());
                    self.paths.extend(files.map(|path| (path, role)));
                }
            }
        }
    }
}

/// A folder in which to look for files. One listing is cheaper than asking for a hundred that are not there.
struct Folder {
    path: PathBuf,
    /// The sorted keys of its names, if they are known.
    names: Option<Vec<u64>>,
}

impl Folder {
    fn unlisted(path: PathBuf) -> Self {
        Self { path, names: None }
    }

    fn listed(path: PathBuf) -> Self {
        const WORTH_LISTING: usize = 400;
        let mut names: Vec<u64> = match fs::read_dir(&path) {
            Ok(entries) => entries
                .flatten()
                .take(WORTH_LISTING)
                .map(|entry| key(entry.file_name().as_encoded_bytes()))
                .collect(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            Err(_) => return Self::unlisted(path),
        };
        names.sort_unstable();
        Self { path, names: (names.len() < WORTH_LISTING).then_some(names) }
    }

    /// The path of a table's file, unless it is known not to exist.
    fn below(&self, file: &str) -> Option<PathBuf> {
        let first = file.as_bytes().split(|&byte| byte == b'/').next()?;
        let may_exist = self.names.as_ref().is_none_or(|names| names.binary_search(&key(first)).is_ok());
        may_exist.then(|| self.path.join(file.replace('+', " ")))
    }
}

/// The same for names that a file system or a table may take for the same.
fn key(name: &[u8]) -> u64 {
    let mut start = [0; 24];
    for (slot, byte) in start.iter_mut().zip(name) {
        *slot = if *byte == b'+' { b' ' } else { byte.to_ascii_lowercase() };
    }
    fingerprint(&start)
}

pub(crate) fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_unstable();
    paths
}
