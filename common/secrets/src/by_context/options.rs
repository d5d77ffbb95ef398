//! Passwords among a command's options.

use std::ops::Range;

use super::notation::{Cursor, Link};
use super::{Bar, Search};
use crate::names::{Promise, is_secret_name, promise};
use crate::words::Words;

/// Flags that take a password only for these programs.
const PASSWORD_FLAGS: [(&str, Words); 4] = [
    ("-p", Words(" sshpass login mongo mongosh mongodump mongorestore ")),
    ("-P", Words(" sqlcmd bcp mosquitto_pub mosquitto_sub zip unzip ipmitool ")),
    ("-a", Words(" redis-cli valkey-cli ")),
    ("-w", Words(" ldapsearch ldapadd ldapmodify add-generic-password ")),
];
/// Programs that take `-pPASSWORD` as one word.
const JOINED_PASSWORD: Words = Words(" mysql mysqldump mysqladmin mariadb mariadb-dump sshpass 7z ");
/// Programs that take `-u USER:PASSWORD`.
const USER_AND_PASSWORD: Words = Words(" curl http https xh ");

impl<'s> Search<'s> {
    /// Hides the password that the option at `word` takes, and says whether it takes one.
    pub(super) fn option(&mut self, word: Range<usize>) -> bool {
        let Some((name, value)) = self.option_value(word) else { return false };
        self.password(value, name);
        true
    }

    fn option_value(&self, word: Range<usize>) -> Option<(&'s str, Range<usize>)> {
        let (text, flag) = (self.text, self.str(word.clone()));
        let runs = |programs: Words| {
            let before = &text[word.start.saturating_sub(512)..word.start];
            let start = (0..before.len()).rev().find(|&at| {
                matches!(before[at], b'|' | b';' | b'&')
                    || before[at] == b'\n' && !before[..at].ends_with(b"\\")
            });
            let mut words = before[start.map_or(0, |at| at + 1)..].split(|byte| b" \t/\n(\"'".contains(byte));
            words.any(|word| str::from_utf8(word).is_ok_and(|word| programs.has(word)))
        };
        // A process list shows a password without the quotes that it was typed in.
        let value_at = |at: usize| {
            let link = Link::at(Cursor { text, at });
            if self.bar == Bar::High { Some(link.value(text)) } else { link.word(text) }
        };
        let next = || {
            let value = text[word.end..].starts_with(b" ").then(|| value_at(word.end))??;
            (!text[value.clone()].starts_with(b"-")).then_some(value)
        };
        let after_colon = |pair: Range<usize>| {
            let start = pair.start + text[pair.clone()].iter().position(|&byte| byte == b':')? + 1;
            Some(("password", start..pair.end))
        };
        if text[word.end..].starts_with(b"=") && flag.starts_with("--") {
            return match flag {
                "--user" | "--proxy-user" => after_colon(value_at(word.end + 1)?),
                _ if self.bar == Bar::High => {
                    Some((flag, value_at(word.end + 1)?)).filter(|_| promise(flag) == Some(Promise::Password))
                }
                _ => None,
            };
        }
        if !matches!(text[..word.start], [.., b' ' | b'\t']) {
            return None;
        }
        // Too little follows to be a password that passes.
        if self.bar == Bar::High && flag.len() == 2 && next().is_some_and(|value| value.len() < 8) {
            return None;
        }
        if matches!(flag, "-u" | "--user" | "--proxy-user" | "--auth") && runs(USER_AND_PASSWORD) {
            return after_colon(next()?);
        }
        if flag.starts_with("-p") && !text[word.start + 2..].starts_with(b" ") && runs(JOINED_PASSWORD) {
            return Some(("password", value_at(word.start + 2)?));
        }
        if PASSWORD_FLAGS.iter().any(|&(known, programs)| known == flag && next().is_some() && runs(programs))
        {
            return Some(("password", next()?));
        }
        let value = next().filter(|value| flag.len() > 3 && (self.bar != Bar::High || value.len() >= 8))?;
        let takes_one = match self.bar {
            Bar::High => promise(flag) == Some(Promise::Password),
            _ => flag == "--pass" || is_secret_name(flag),
        };
        (takes_one && !flag.ends_with("-stdin")).then_some((flag, value))
    }
}
