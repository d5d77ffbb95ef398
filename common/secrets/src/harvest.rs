//! Picks the values to hide out of a secret file or a variable.

use std::collections::BTreeSet;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::by_context::{self, url_password};
use crate::decoded::{Encoding, decode};
use crate::entries::{Entry, Origin, entries, from_json};
use crate::names::{is_address_name, is_identifier_name, is_secret_name};
use crate::table::Kind;
use crate::values::{SHORTEST, Strength, looks_random, strength, strength_of_password};

/// Longer values are known in pieces, which fit in what a stream holds back.
const LONGEST_VALUE: usize = 4096;

const BETWEEN_PARTS: [char; 12] = [' ', '\t', ',', ';', ':', '=', '"', '\'', '[', ']', '{', '}'];

/// One line of a value to hide.
pub(crate) struct Secret {
    pub(crate) name: String,
    pub(crate) value: String,
    pub(crate) strength: Strength,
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
        // A password that is also the user's or the database's name turns up everywhere as that.
        let plain = entries
            .iter()
            .filter(|entry| entry.origin == Origin::Named && !looks_random(entry.value.as_bytes()));
        let names: BTreeSet<&str> = plain
            .filter(|entry| is_identifier_name(&entry.name) && !is_secret_name(&entry.name))
            .map(|entry| entry.value.as_str())
            .collect();
        for secret in self.secrets[first..].iter_mut().filter(|secret| names.contains(secret.value.as_str()))
        {
            secret.strength = Strength::InContext;
        }
    }

    pub(crate) fn variable(&mut self, name: &str, value: &str) {
        if value.len() >= SHORTEST && (value.contains("://") || is_secret_name(name)) {
            self.value(name, value, false, false);
        }
    }

    fn entry(&mut self, entry: &Entry, any_name: bool) {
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
        if login
            && let Some(pair) = STANDARD.decode(value).ok().and_then(|bytes| String::from_utf8(bytes).ok())
            && let Some((_, password)) = pair.split_once(':')
        {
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
        let mut inner = Vec::new();
        by_context::find(value, &mut inner);
        inner.into_iter().for_each(|find| self.password(&find.name, &value[find.range]));
        for part in value.split(BETWEEN_PARTS).filter(|part| looks_random(part.as_bytes())) {
            self.add(name, part, strength(name, part, any_name));
        }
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

    fn password(&mut self, name: &str, written: &str) {
        for password in [written].into_iter().chain(decode(written, Encoding::Percent).as_deref()) {
            self.add(name, password, strength_of_password(password));
        }
    }

    fn add(&mut self, name: &str, value: &str, strength: Option<Strength>) {
        // A placeholder must not hold the value that it hides.
        let Some(strength) = strength.filter(|_| !name.contains(value)) else { return };
        let mut rest = value;
        while rest.len() >= SHORTEST {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_VALUE));
            self.secrets.push(Secret { name: name.to_owned(), value: piece.to_owned(), strength });
        }
    }
}

/// The `value` of `${NAME:-value}`.
fn shell_default(value: &str) -> Option<&str> {
    let inside = value.strip_prefix("${")?.strip_suffix('}')?;
    let (_, default) = inside.split_once(['-', '='])?;
    Some(default.trim_matches(['"', '\'']))
}
