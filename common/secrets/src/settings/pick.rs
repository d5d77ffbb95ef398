//! Picks the secrets out of settings.
//!
//! In a secret file, a value under a secret's name is one. Here it may as well be a class, a variable or
//! the name of a secret that is kept elsewhere, and hiding that would damage source code.

use super::Syntax;
use crate::entries::{Entry, Origin};
use crate::generated::Oddness;
use crate::harvest::{Harvest, is_login_address};
use crate::names::{is_secret_name, may_name_a_setting};
use crate::values::{SHORTEST, Strength, is_base64, is_identifying, is_noise, looks_random};
use crate::words::{Words, split_identifier};

const PASSWORDS: Words = Words(" password passwd passphrase secret apikey ");
const SHORT_PASSWORDS: Words = Words(" pass pwd pw requirepass ");
const KEYS: Words = Words(" key keys token salt pepper pat auth credential credentials ");
/// Words after the one that says what the value is.
const QUALIFIERS: Words = Words(" base prod production dev development test staging local old new value ");

impl Harvest {
    pub(crate) fn settings_file(&mut self, text: &str, syntax: Syntax) {
        let (first, entries) = (self.secrets.len(), syntax.entries(text));
        entries.iter().for_each(|entry| self.setting(&entry.name, entry.value.trim(), entry.origin));
        let taken = self.secrets.split_off(first);
        self.secrets.extend(taken.into_iter().filter(|secret| !is_reference(&secret.value)));
        self.spare_names(first, &entries);
    }

    fn setting(&mut self, name: &str, value: &str, origin: Origin) {
        if value.len() < SHORTEST {
            return;
        }
        if let Some((variable, default)) = with_default(value) {
            return [name, variable].into_iter().for_each(|name| self.setting(name, default, origin));
        }
        let first = self.secrets.len();
        if name.to_ascii_lowercase().ends_with("authorization") {
            let credentials = value.split_once(' ').map_or(value, |(_, after_scheme)| after_scheme);
            if !is_wordy(credentials) || Oddness::of(credentials.as_bytes()).total >= 4 {
                self.password(name, credentials);
            }
        } else if !name.is_empty() && (has_parts(value) || is_meant_as_secret(name, value, origin)) {
            self.entry(&Entry::new(name, value, origin), false);
        }
        if self.secrets.len() == first && is_generated(name, value) {
            self.add(name, value, Some(Strength::Anywhere));
        }
        // Some hosted MCP servers take their key as a part of the path.
        if value.starts_with("https://") && value.contains("mcp") {
            let keys = value.split(['/', '?']).skip(3).filter(|part| is_generated("url", part));
            keys.for_each(|key| self.add(name, key, Some(Strength::Anywhere)));
        }
        // A command, a header or `NAME=value` in one text.
        if !value.contains("-----BEGIN ") && value.contains([' ', '=', ':']) {
            for (inner, part) in Self::named_within(value) {
                let is_header = !is_secret_name(&inner) && !is_wordy(part);
                let is_expansion = value.contains(&format!("${{{inner}:"));
                if !is_expansion && (is_header || is_meant_as_secret(&inner, part, Origin::Named)) {
                    self.password(&inner, part);
                }
            }
            if let Some((variable, part)) = value.split_once('=').filter(|(name, _)| is_variable(name))
                && !part.contains([' ', '='])
            {
                self.setting(variable, part, Origin::Named);
            }
        }
    }
}

/// The variable and the default of `${NAME:-default}`, or of Spring's `${name:default}`.
fn with_default(value: &str) -> Option<(&str, &str)> {
    let inside = value.strip_prefix("${")?.strip_suffix('}').filter(|inside| inside.len() < 4096)?;
    let shell = || inside.split_once(['-', '=']).filter(|(name, _)| is_variable(name));
    let (variable, default) = shell().or_else(|| inside.split_once(':'))?;
    let is_lookup = matches!(
        variable,
        "env"
            | "input"
            | "localEnv"
            | "containerEnv"
            | "config"
            | "command"
            | "self"
            | "ssm"
            | "opt"
            | "file"
    );
    let default = default.strip_prefix(['-', '=']).unwrap_or(default).trim_matches(['"', '\'']);
    (!is_lookup && !default.starts_with(['?', '+', '$'])).then_some((variable, default))
}

/// An address, a connection string or a key, of which the harvest knows the secret part.
fn has_parts(value: &str) -> bool {
    let is_address = value.split_once("://").is_some_and(|(scheme, _)| !scheme.contains([' ', '=']));
    let is_connection = || {
        let lower = value.to_ascii_lowercase();
        lower.contains(';') && ["password=", "pwd=", "key=", "secret="].iter().any(|key| lower.contains(key))
    };
    is_address || is_login_address(value) || value.contains("-----BEGIN ") || is_connection()
}

fn is_meant_as_secret(name: &str, value: &str, origin: Origin) -> bool {
    let words = split_identifier(name);
    let is_public = words.contains("public key") || value.starts_with("ssh-") || value.starts_with("ecdsa-");
    if is_public || is_reference(value) || is_class(value) {
        return false;
    }
    if looks_random(value.as_bytes()) && !value.contains(' ') {
        return true;
    }
    let mut last = words.rsplit(' ').skip_while(|word| QUALIFIERS.has(word));
    let (last, before) = (last.next().unwrap_or(""), last.next().unwrap_or(""));
    let password = PASSWORDS.iter().any(|end| last.ends_with(end))
        || SHORT_PASSWORDS.has(last)
        || last == "key" && matches!(before, "secret" | "api");
    let classes = [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase];
    let has_signs = value.contains(['!', '#', '^', '&', '%', '*', '$', '@'])
        && !value.contains([' ', '/', '.', ':', '{'])
        || is_noise(value);
    let mixed = value.len() >= 10 && has_signs
        || value.len() >= 10 && classes.iter().all(|class| value.as_bytes().iter().any(class));
    match origin {
        Origin::Unlisted => mixed,
        _ if is_wordy(value) => (password || last.ends_with("token")) && !names_something(value),
        _ => password || mixed || (KEYS.has(last) || last.ends_with("token")) && !may_name_a_setting(name),
    }
}

/// A key that stands under the name of its service: `CONTEXT7=…`, `"Stripe": "…"`.
fn is_generated(name: &str, value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    value.len() >= 20
        && value.bytes().all(|byte| is_base64(byte) || b"-_=".contains(&byte))
        && has(u8::is_ascii_digit)
        && (is_variable(name) || has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase))
        && value.split(['-', '_', '/']).any(|part| part.len() >= 16 && looks_random(part.as_bytes()))
        && !value.starts_with(['/', '-'])
        && !name.is_empty()
        && !is_identifying(name)
}

fn is_variable(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

fn is_wordy(value: &str) -> bool {
    value.chars().all(|c| c.is_alphabetic() || "-_./: ".contains(c))
}

/// Whether plain words name a variable, a field or a stored secret, or are a label.
fn names_something(value: &str) -> bool {
    let words = split_identifier(value);
    let is_label = value.contains(' ') && value.starts_with(char::is_uppercase);
    is_label
        || value.contains(['/', ':'])
        || words.split(' ').count() <= 3 && value.contains(['_', '-', '.']) && is_secret_name(value)
}

/// `rest_framework.tokens.AccessToken`
fn is_class(value: &str) -> bool {
    value.rsplit_once(['.', '\\']).is_some_and(|(path, class)| {
        path.contains(['.', '\\'])
            && class.starts_with(|c: char| c.is_ascii_uppercase())
            && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._\\".contains(&byte))
            && !looks_random(path.as_bytes())
    })
}

/// Whether the value is filled in from elsewhere. A generated one may hold any sign, so both ends must fit.
fn is_reference(value: &str) -> bool {
    if is_noise(value) && !value.starts_with("<%=") {
        return false;
    }
    const STORES: Words = Words(
        " op:// vault: env: os.environ keyring: secretref: ENC( ENC[ !vault !ENV !Ref !Sub !secret {cipher} ",
    );
    let is_plain = |inside: &str| {
        inside.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-:?[]'\"| ()/".contains(&byte))
    };
    let holds = |open: &str, close: &str| {
        value
            .split_once(open)
            .and_then(|(_, rest)| rest.split_once(close))
            .is_some_and(|(inside, _)| inside.len() > 1 && is_plain(inside))
    };
    let wrapped = |open: &str, close: &str| value.starts_with(open) && value.ends_with(close);
    let is_word = |text: &str| {
        text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphabetic() || "_-.".contains(c))
    };
    let variable = value.split_once('$').is_some_and(|(before, name)| {
        name.len() > 2
            && (is_variable(name) && (before.is_empty() || name.contains('_'))
                || before.is_empty() && name.starts_with("env:"))
    });
    variable
        || is_variable(value) && value.contains('_') && value.matches(char::is_numeric).count() < 3
        || holds("${", "}")
        || holds("#{", "}")
        || holds("{{", "}}")
        || value.starts_with("<%")
        || (wrapped("{", "}") || wrapped("(", ")") || wrapped("%(", ")s") || wrapped("@", "@"))
            && value
                .get(1..value.len() - 1)
                .is_some_and(|inside| is_plain(inside) && !looks_random(inside.as_bytes()))
        || value.strip_prefix('*').is_some_and(is_word)
        || STORES.iter().any(|store| value.starts_with(store))
}
