//! Files that mix settings with secrets. They are no secret files: only some of their values are hidden.

use std::path::Path;

use crate::entries::{Entry, Origin, from_lines, is_name, shell};
use crate::table::has_template_part;
use crate::words::Words;

mod code;
pub(crate) mod excerpt;
mod pick;
mod xml;

/// How a file writes its names and values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Syntax {
    /// A value stands in quotes: JSON, TOML, HCL and programming languages.
    Code,
    /// A value is the rest of its line: YAML, INI, Java's properties.
    Lines,
    Shell,
    Xml,
}

/// Names that are settings in any folder.
const NAMES: Words = Words(
    " .claude.json .mcp.json mcp.json mcp_config.json mcp-config.json mcp_settings.json cline_mcp_settings.json \
     claude_desktop_config.json opencode.json opencode.jsonc crush.json .aider.conf.yml launch.json tasks.json \
     devcontainer.json .devcontainer.json launchsettings.json local.settings.json cypress.env.json env.json \
     http-client.private.env.json auth.json pom.xml build.gradle build.gradle.kts init.gradle web.config app.config \
     nuget.config connectionstrings.config context.xml persistence.xml hibernate.cfg.xml database.yml \
     database.yaml mongoid.yml profiles.yml serverless.yml app.yaml .yarnrc.yml parameters.yml env.php env.py \
     local.py secrets.py configuration.php localsettings.php knexfile.js knexfile.ts ormconfig.json \
     ecosystem.config.js alembic.ini pip.conf wrangler.toml wrangler.json wrangler.jsonc fly.toml mise.toml \
     .mise.toml mise.local.toml .mise.local.toml bunfig.toml terragrunt.hcl .sentryclirc .flaskenv .renviron \
     env.sh setenv.sh secrets.sh .secrets .profile .bashrc .bash_profile .zshrc .zshenv .zprofile config.fish \
     sftp.json nodemon.json token.json keys.json pytest.ini phpunit.xml hosts.ini inventory.ini inventory.yml \
     inventory.yaml secret.yml secret.yaml credentials.yml credentials.yaml credentials.toml env.yml env.yaml \
     db.ini database.ini redis.conf secrets.js secrets.ts secrets.h arduino_secrets.h .secret secrets.txt ",
);
/// First words of such names: `appsettings.Development.json`, `application-prod.yml`, `wp-config.php`.
const FIRST_WORDS: Words = Words(
    " settings appsettings application bootstrap compose docker-compose podman-compose config wp-config ",
);
/// Last words: `prod.tfvars.json`, `values.local.yaml`.
const LAST_WORDS: Words = Words(" tfvars pkrvars postman_environment local secret secrets ");
/// Folders in which each file is settings.
const FOLDERS: Words = Words(" config configs conf settings environments initializers group_vars host_vars ");

impl Syntax {
    /// `None` unless the path is that of settings.
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        let lower = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        Self::of_name(&lower(path.parent()?), &lower(path))
    }

    /// The same, from the names of a file's folder and of itself, in lower case.
    pub(crate) fn of_name(folder: &str, name: &str) -> Option<Self> {
        let (stem, extension) = name.rsplit_once('.')?;
        let syntax = Self::of_extension(extension)?;
        let first_word = || {
            let mut ends = stem.match_indices(['.', '-', '_']).map(|(at, _)| at).chain([stem.len()]);
            ends.any(|end| FIRST_WORDS.has(&stem[..end]))
        };
        let known = match extension {
            "tfvars" | "pkrvars" | "tfbackend" | "code-workspace" | "xcconfig" => true,
            "h" | "txt" => false,
            // Translations are properties too.
            "properties" => !["messages", "label", "i18n", "bundle"].iter().any(|word| name.contains(word)),
            "js" | "cjs" | "mjs" | "ts" => matches!(stem, "config" | "config.local") || folder == "config",
            "py" | "php" | "rb" | "exs" => {
                FOLDERS.has(folder)
                    || stem.ends_with("_settings")
                    || first_word()
                        && !["application", "bootstrap", "compose"].iter().any(|w| stem.starts_with(w))
            }
            _ => {
                FOLDERS.has(folder)
                    || first_word()
                    || stem.rsplit_once('.').is_some_and(|(_, word)| LAST_WORDS.has(word))
            }
        };
        let is_test = || {
            stem.ends_with("_test") && extension != "py" || stem.ends_with(".test") && extension.len() == 2
        };
        ((known && !is_test() || NAMES.has(name)) && !has_template_part(name)).then_some(syntax)
    }

    /// For any file that is to be read as settings.
    pub(crate) fn for_reading(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let is_shells = name.contains("shrc") || name.contains("shenv") || name == "fish_variables";
        let other =
            if is_shells || stem.is_empty() && !name.ends_with("config") { Self::Shell } else { Self::Lines };
        Self::of_extension(extension).unwrap_or(other)
    }

    fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "json" | "jsonc" | "json5" | "code-workspace" | "toml" | "tfvars" | "pkrvars" | "tfbackend"
            | "hcl" | "py" | "rb" | "php" | "exs" | "js" | "cjs" | "mjs" | "ts" | "gradle" | "kts" | "nu"
            | "h" => Self::Code,
            "yml" | "yaml" | "properties" | "ini" | "cfg" | "conf" | "sentryclirc" | "credentials"
            | "xcconfig" | "txt" => Self::Lines,
            "xml" | "config" => Self::Xml,
            "sh" | "bash" | "zsh" | "fish" | "ps1" | "bashrc" | "bash_profile" | "profile" | "zshrc"
            | "zshenv" | "zprofile" | "secret" | "secrets" | "flaskenv" | "renviron" => Self::Shell,
            _ => return None,
        })
    }

    fn entries(self, text: &str) -> Vec<Entry> {
        let mut found = match self {
            Self::Code => code::entries(text),
            Self::Lines => lines(&text.replace("\r\n", "\n").replace('\r', "\n")),
            Self::Shell => text.split(['\n', '\r']).flat_map(profile_line).collect(),
            Self::Xml => xml::entries(text),
        };
        // A list of `name` and `value` pairs.
        for at in 1..found.len() {
            let is = |at: usize, name: &str| found[at].name.eq_ignore_ascii_case(name);
            if is(at, "value") && (is(at - 1, "name") || is(at - 1, "key")) && is_name(&found[at - 1].value) {
                found[at].name = std::mem::take(&mut found[at - 1].value);
            }
        }
        found
    }
}

/// The variables of a shell's line, and the line itself for the options and addresses in it.
fn profile_line(line: &str) -> Vec<Entry> {
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '#');
    let mut found = shell::assignments(line, Origin::Named);
    if line.contains("::SetEnvironmentVariable") {
        found.extend(code::entries(line));
    }
    found.push(Entry::new("", line, Origin::Unlisted));
    found
}

fn lines(text: &str) -> Vec<Entry> {
    let mut found = from_lines(text);
    for Entry { value, origin, .. } in &mut found {
        // An old password is often left in a comment.
        *origin = Origin::Named;
        // YAML's anchors and tags stand before the value.
        if let Some((mark, rest)) = value.split_once(' ').filter(|_| value.starts_with(['&', '!']))
            && (mark == "!!str" || mark.starts_with('&') && is_name(&mark[1..]))
        {
            *value = rest.trim().trim_matches(['"', '\'']).to_owned();
        }
    }
    // Compose takes `$$` for `$`.
    let doubled = found.iter().filter(|entry| entry.value.contains("$$") && !entry.value.starts_with('$'));
    found.extend(
        doubled
            .map(|entry| Entry::new(&entry.name, &entry.value.replace("$$", "$"), entry.origin))
            .collect::<Vec<_>>(),
    );
    let mut flag = "";
    for line in text.lines().map(str::trim) {
        // Ruby in a template, and YAML on one line.
        if line.contains("<%") || line.contains(": {") || line.contains(": [") {
            found.extend(code::entries(line));
        }
        if let Some(item) = line.strip_prefix("- ").map(|item| item.trim_matches(['"', '\'', ' '])) {
            found.push(Entry::new(flag, item, Origin::Named));
            flag = item.strip_prefix("--").filter(|flag| is_name(flag)).unwrap_or("");
        } else if let Some((name, value)) = line.split_once([':', ' ']).filter(|_| !line.contains('='))
            && is_name(name)
            && name.contains('.')
            && !value.contains(' ')
        {
            // Properties may do without `=`.
            found.push(Entry::new(name, value, Origin::Named));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::reader::secrets_in;

    #[test]
    fn no_bytes_cause_a_panic() {
        let pieces: Vec<&[u8]> = "password~A_KEY~é~Tr0ub4dor-horse9~=~: ~=>~\"~'~\"\"\"~\\~\n~ ~#~<~>~<![CDATA[~${~:-~}~{~(~)~,~[~@~\
            ://~- ~--~set ~SETUVAR ~\\x~;~&~\0~Key\":~\"env\"~env~%(~)s"
            .split('~')
            .map(str::as_bytes)
            .chain([&b"\xff\xfe"[..], b"\xe4"])
            .collect();
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..5_000 {
            let bytes: Vec<u8> =
                (0..rng.usize(..20)).flat_map(|_| pieces[rng.usize(..pieces.len())]).copied().collect();
            for file in ["a.json", "a.yml", "a.sh", "a.xml"] {
                let secrets = secrets_in(file.as_ref(), &bytes, None).unwrap_or_default();
                assert!(secrets.iter().all(|secret| secret.value.len() >= crate::values::SHORTEST));
            }
            _ = secrets_in(".env".as_ref(), &bytes, Some(crate::Kind::Env));
        }
    }
}
