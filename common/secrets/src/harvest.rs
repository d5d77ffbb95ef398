//! Picks the values to hide out of a secret file or a variable.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::by_context::{self, url_password};
use crate::decoded::{Encoding, decode};
use crate::entries::{Entry, Origin, entries, from_json};
use crate::found::SettingsFile;
use crate::names::{is_address_name, is_secret_name};
use crate::table::Kind;
use crate::values::{
    SHORTEST, Strength, is_identifying, is_name_like, looks_random, strength, strength_of_password,
};
use crate::words::{Words, split_identifier};

/// Longer values are known in pieces, which fit in what a stream holds back.
const LONGEST_VALUE: usize = 4096;

const BETWEEN_PARTS: [char; 12] = [' ', '\t', ',', ';', ':', '=', '"', '\'', '[', ']', '{', '}'];

/// One line of a value to hide.
pub(crate) struct Secret {
    pub(crate) name: String,
    pub(crate) value: String,
    pub(crate) strength: Strength,
    /// The settings that hold it, if it may be a development password.
    pub(crate) chosen_in: Option<Arc<SettingsFile>>,
}

#[derive(Default)]
pub(crate) struct Harvest {
    pub(crate) secrets: Vec<Secret>,
}

impl Harvest {
    pub(crate) fn file(&mut self, path: &Path, text: &str, kind: Kind) {
        // State files and tools' settings are full of generated identifiers.
        let any_name = match kind {
            Kind::ToolCredentials => false,
            _ => !path.to_string_lossy().contains(".tfstate"),
        };
        let (first, entries) = (self.secrets.len(), entries(path, text));
        entries.iter().for_each(|entry| self.entry(entry, any_name));
        self.spare_names(first, &entries);
    }

    /// A password that is also the user's or the database's name turns up everywhere as that.
    pub(crate) fn spare_names(&mut self, first: usize, entries: &[Entry]) {
        if self.secrets.len() == first {
            return;
        }
        let plain =
            entries.iter().filter(|entry| entry.origin == Origin::Named && is_name_like(&entry.value));
        let names: BTreeSet<&str> = plain
            .filter(|entry| is_identifying(&entry.name) && !is_secret_name(&entry.name))
            .map(|entry| entry.value.as_str())
            .collect();
        for secret in self.secrets[first..].iter_mut().filter(|secret| names.contains(secret.value.as_str()))
        {
            secret.strength = Strength::InContext;
        }
    }

    /// Adds each value as a program prints it that takes UTF-16 for bytes.
    pub(crate) fn widen(&mut self) {
        let wide = |secret: &Secret| Secret {
            name: secret.name.clone(),
            value: secret.value.chars().flat_map(|letter| ['\0', letter]).skip(1).collect(),
            strength: Strength::Anywhere,
            chosen_in: None,
        };
        let wide: Vec<_> = self.secrets.iter().map(wide).collect();
        self.secrets.extend(wide);
    }

    pub(crate) fn variable(&mut self, name: &str, value: &str) {
        if value.len() >= SHORTEST
            && (value.contains("://") || is_login_address(value) || is_secret_name(name))
        {
            self.value(name, value, false, false);
        }
    }

    pub(crate) fn entry(&mut self, entry: &Entry, any_name: bool) {
        let Entry { name, value, origin } = entry;
        // Docker's `auth` is `user:password` in base64.
        let login = matches!(name.as_str(), "auth" | "_auth");
        let password = *origin == Origin::Password || login || name.eq_ignore_ascii_case("pass");
        self.value(name, value, password, any_name);
        // Each program that loads the file has its own idea of escapes and comments.
        let unescaped = decode(value, Encoding::Backslash);
        let before_comment = value.split_once('#').map(|(before, _)| before).filter(|text| text.len() >= 12);
        for reading in unescaped.as_deref().into_iter().chain(before_comment) {
            self.value(name, reading, password, any_name);
        }
        let decoded = login.then(|| String::from_utf8(STANDARD.decode(value).ok()?).ok()).flatten();
        let decoded = decoded.as_ref().and_then(|pair| Some(pair.split_once(':')?.1));
        if let Some(password) = decoded.or_else(|| password_of_login(name, value)) {
            self.value(name, password, true, false);
        }
    }

    fn value(&mut self, name: &str, value: &str, password: bool, any_name: bool) {
        let value = value.trim();
        let value = shell_default(value).unwrap_or(value);
        if value.len() < SHORTEST {
            return;
        }
        if let Some(nested) = from_json(name, value) {
            nested.iter().for_each(|entry| self.entry(entry, false));
        } else if value.contains("-----BEGIN ") {
            self.key_lines(name, value);
        } else if value
            .split_once("://")
            .is_some_and(|(scheme, _)| !scheme.contains([' ', '=', '\n']) && !looks_random(scheme.as_bytes()))
        {
            self.url(name, value);
            let further = value.split([',', ' ']).skip(1).filter(|url| url.contains("://"));
            further.for_each(|url| self.url(name, url));
        } else if is_login_address(value) && (!is_secret_name(name) || is_dsn(name) || is_address_name(name))
        {
            let login = value.strip_prefix("jdbc:oracle:thin:").unwrap_or(value);
            let (user, password) = login.split_once([':', '/']).unwrap_or_default();
            self.url(name, &format!("any://{user}:{password}"));
        } else if self.settings(name, value, &[';', ' ']) && (is_address_name(name) || !is_secret_name(name))
        {
            // The rest of such a list is no secret.
        } else if is_address_name(name) && (value.contains([':', '/']) || !looks_random(value.as_bytes())) {
            self.url(name, &format!("any://{value}"));
        } else {
            let several = value.contains('\n');
            for line in value
                .lines()
                .map(str::trim)
                .filter(|line| !several || line.len() >= 16 || looks_random(line.as_bytes()))
            {
                let whole = line.strip_prefix("Bearer ").unwrap_or(line);
                let found =
                    if password { strength_of_password(whole) } else { strength(name, whole, any_name) };
                self.add(name, whole, found);
                if whole.trim_end_matches('=').contains(BETWEEN_PARTS) {
                    self.parts(name, whole, any_name);
                }
            }
        }
    }

    /// What a program may take out of a value and print alone: `key1,key2`, `user:key`, `{password = "…"}`.
    fn parts(&mut self, name: &str, value: &str, any_name: bool) {
        Self::named_within(value).into_iter().for_each(|(name, part)| self.password(&name, part));
        for part in value.split(BETWEEN_PARTS).filter(|part| looks_random(part.as_bytes())) {
            self.add(name, part, strength(name, part, any_name));
        }
    }

    /// The parts of a value that their place in it gives away, each with its name.
    pub(crate) fn named_within(value: &str) -> Vec<(String, &str)> {
        let mut inner = Vec::new();
        by_context::find(value, &mut inner);
        inner.into_iter().map(|find| (find.name, &value[find.range])).collect()
    }

    /// Each line by itself, since programs print a key with anything between its lines.
    fn key_lines(&mut self, name: &str, text: &str) {
        let mut private = false;
        for part in text.split("-----") {
            if part.starts_with("BEGIN ") || part.starts_with("END ") {
                private = part.starts_with("BEGIN ") && part.contains("PRIVATE");
            } else if private {
                let lines = part.split(|c: char| c.is_whitespace() || c == '\\');
                for line in
                    lines.filter(|line| line.len() >= 16 && !line.contains(',') && !part.contains("\\n"))
                {
                    self.add(name, line, Some(Strength::KeyLine));
                }
            }
        }
    }

    fn url(&mut self, name: &str, url: &str) {
        if let Some(at) = url_password(url) {
            let (password, first) = (&url[at.clone()], self.secrets.len());
            self.password(name, password);
            // As in a file, a password that is also the user's name turns up everywhere as that.
            if url[..at.start].ends_with(&format!("/{password}:")) && !looks_random(password.as_bytes()) {
                self.secrets[first..].iter_mut().for_each(|secret| secret.strength = Strength::InContext);
            }
        }
        let (address, query) = url.split_once('?').unwrap_or((url, ""));
        self.settings(name, url.split_once(';').map_or(query, |(_, rest)| rest), &['&', ';']);
        // A webhook's or a node provider's address is its own password.
        let last = address.splitn(4, '/').nth(3).and_then(|path| path.rsplit('/').next()).unwrap_or("");
        let keyed = is_secret_name(name) || name.to_ascii_lowercase().contains("rpc");
        if keyed && last.len() >= 20 && looks_random(last.as_bytes()) {
            self.add(name, last, Some(Strength::Anywhere));
        }
    }

    /// Takes the secret settings out of `Server=db;Password=…`, and says whether it is such a list.
    fn settings(&mut self, name: &str, list: &str, separators: &[char]) -> bool {
        let pairs = || {
            list.split(separators)
                .filter_map(|pair| pair.split_once('='))
                .filter(|(_, value)| !value.is_empty())
        };
        let secret = |key: &str| {
            is_secret_name(key) || ["pwd", "key", "sig"].iter().any(|word| key.eq_ignore_ascii_case(word))
        };
        for (_, value) in pairs().filter(|(key, _)| secret(key)) {
            self.password(name, value);
        }
        pairs().filter(|(key, _)| key.len() > 2 && key.bytes().all(|byte| byte.is_ascii_alphabetic())).count()
            > 1
    }

    pub(crate) fn password(&mut self, name: &str, written: &str) {
        for password in [written].into_iter().chain(decode(written, Encoding::Percent).as_deref()) {
            self.add(name, password, strength_of_password(password));
        }
    }

    pub(crate) fn add(&mut self, name: &str, value: &str, strength: Option<Strength>) {
        // A placeholder must not hold the value that it hides.
        let Some(strength) = strength.filter(|_| !name.contains(value)) else { return };
        let mut rest = value;
        while rest.len() >= SHORTEST {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_VALUE));
            self.secrets.push(Secret {
                name: name.to_owned(),
                value: piece.to_owned(),
                strength,
                chosen_in: None,
            });
        }
    }
}

/// The password in `BASIC_AUTH=user:password` or `NEO4J_AUTH=neo4j/password`.
fn password_of_login<'v>(name: &str, value: &'v str) -> Option<&'v str> {
    const LOGINS: Words = Words(" auth login credentials creds userpass ");
    let is_user =
        |user: &str| user.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.@".contains(&byte));
    let pair = || value.split_once(':').filter(|(user, _)| is_user(user)).map(|(_, password)| password);
    let password = value.strip_prefix("neo4j/").or_else(pair).filter(|rest| !rest.contains(['/', ' ']))?;
    LOGINS.has(split_identifier(name).rsplit(' ').next()?).then_some(password)
}

fn is_dsn(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with("dsn")
}

/// An address with a login and no scheme: Go's `user:password@tcp(db)/app`, Oracle's `user/password@db:1521`.
pub(crate) fn is_login_address(value: &str) -> bool {
    let Some((login, place)) = value.rsplit_once('@') else { return false };
    let login = login.strip_prefix("jdbc:oracle:thin:").unwrap_or(login);
    let Some((user, _)) = login.split_once([':', '/']) else { return false };
    // `image:tag@sha256:…`, `group:artifact:1.0@aar` and `owner/action@v4` are none.
    let has_host = match login.matches(':').count() {
        0 => place.contains(':'),
        1 => true,
        _ => place.contains(['(', ':', '/', '.']),
    };
    let is_place = has_host && !place.starts_with("sha256:") && !place.starts_with("sha512:");
    // Nor is a mail address after a label, as in `mailto:` or a cloud's `user:`.
    let is_labelled = matches!(user, "mailto" | "sip" | "npm" | "jsr" | "user" | "group" | "serviceAccount");
    is_place
        && !user.is_empty()
        && (!is_labelled || place.contains(['(', ':', '/']))
        && user.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
        && !value.contains(char::is_whitespace)
        && !value.contains("://")
}

/// The `value` of `${NAME:-value}`.
fn shell_default(value: &str) -> Option<&str> {
    let inside = value.strip_prefix("${")?.strip_suffix('}')?;
    let (_, default) = inside.split_once(['-', '='])?;
    Some(default.trim_matches(['"', '\'']))
}
