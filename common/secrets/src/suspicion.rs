//! Whether a text could hold a secret that is not known yet, and so is worth a look at every folder.

use crate::by_context::url_password;
use crate::names::is_secret_name;
use crate::values::{is_base64, may_be_random, strength_of_password};
use crate::words::{Words, split_identifier};

pub(crate) fn may_hold_secret(text: &[u8]) -> bool {
    holds_generated_word(text) || gives_password(text)
}

fn holds_generated_word(text: &[u8]) -> bool {
    const LEAST: usize = 14;
    let mut start = 0;
    while let Some(window) = text.get(start..start + LEAST) {
        if let Some(gap) = window.iter().rposition(|&byte| !is_base64(byte)) {
            start += gap + 1;
            continue;
        }
        let word = text[start..].split(|&byte| !is_base64(byte)).next().unwrap_or(window);
        if is_generated(word) && !is_hash(&text[..start], word) {
            return true;
        }
        start += word.len();
    }
    false
}

/// A path's slashes are base64 too, and its parts together can look generated where none of them is.
fn is_generated(word: &[u8]) -> bool {
    let parts = || word.split(|&byte| byte == b'/');
    let is_path =
        parts().filter(|part| part.len() >= 4 && part.iter().all(u8::is_ascii_lowercase)).count() >= 2;
    if is_path { parts().any(may_be_random) } else { may_be_random(word) }
}

/// A commit's hash, or one that the word before it calls a hash.
fn is_hash(before: &[u8], word: &[u8]) -> bool {
    const LABELS: Words = Words(" sha md h hash checksum digest integrity commit etag ");
    let label = || split_identifier(&String::from_utf8_lossy(&before[before.len().saturating_sub(16)..]));
    word.len() == 40 && word.iter().all(u8::is_ascii_hexdigit)
        || label().rsplit(' ').next().is_some_and(|label| LABELS.has(label))
}

/// `DB_PASSWORD=…` or `://user:…@`, as a search prints the lines of an env file.
fn gives_password(text: &[u8]) -> bool {
    let word_at = |at: usize| {
        let word = text[at..].iter().take(256).take_while(|byte| byte.is_ascii_graphic()).count();
        str::from_utf8(&text[at..at + word]).unwrap_or_default()
    };
    let counts = |value: &str| strength_of_password(value.trim_matches(['"', '\'', ','])).is_some();
    let assigned = memchr::memchr_iter(b'=', text).any(|at| {
        let name =
            text[..at].iter().rev().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
        let name = str::from_utf8(&text[at - name.count()..at]).unwrap_or_default();
        !name.is_empty() && is_secret_name(name) && counts(word_at(at + 1))
    });
    assigned
        || memchr::memmem::find_iter(text, "://")
            .map(word_at)
            .any(|url| url_password(url).is_some_and(|password| counts(&url[password])))
}

#[cfg(test)]
mod tests {
    use super::may_hold_secret;

    #[test]
    fn hashes_and_code_are_no_reason_to_search() {
        let hex = "3f2b8c1e9a4d4e7b".repeat(4);
        for (text, expected) in [
            (format!("commit {0}\n{0} Fix it", &hex[..40]), false),
            (format!("app@sha256:{hex} checksum = \"{hex}\" sha512-aB3dE5fG7hI9jK1lM2nO"), false),
            ("password=read() API_KEY=$KEY PORT=3000 http://localhost:3000/@me".into(), false),
            ("cd /tmp/app-i9P4x7/home/project".into(), false),
            (format!("POST /hooks/services/{hex}"), true),
            (format!("using {hex}"), true),
            (format!("API_KEY={}", &hex[..40]), true),
            ("a/.env:DB_PASSWORD=hunter22".into(), true),
            ("cannot reach pg://app:hunter22@db".into(), true),
        ] {
            assert_eq!(may_hold_secret(text.as_bytes()), expected, "{text}");
        }
    }
}
