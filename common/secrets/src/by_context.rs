//! Secrets that only their place gives away: `--password=…`, `API_KEY=… make`, a header, a URL.

use std::ops::Range;

use crate::found::Found;
use crate::names::is_secret_name;
use crate::values::{is_stand_in, looks_random};
use crate::words::Words;

/// Flags that take a password only for these programs.
const PASSWORD_FLAGS: [(&str, Words); 4] = [
    ("-p", Words(" sshpass login mongo mongosh mongodump mongorestore ")),
    ("-P", Words(" sqlcmd bcp mosquitto_pub mosquitto_sub zip unzip ")),
    ("-a", Words(" redis-cli valkey-cli ")),
    ("-w", Words(" ldapsearch ldapadd ldapmodify add-generic-password ")),
];
/// Programs that take `-pPASSWORD` as one word.
const JOINED_PASSWORD: Words = Words(" mysql mysqldump mysqladmin mariadb mariadb-dump sshpass 7z ");
/// Programs that take `-u USER:PASSWORD`.
const USER_AND_PASSWORD: Words = Words(" curl http https xh ");
const SCHEMES: Words = Words(" bearer basic token bot digest apikey ");

const LONGEST_VALUE: usize = 4096;

const fn in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

pub(crate) fn find(text: &str, found: &mut Vec<Found>) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        let length = bytes[at..].iter().take_while(|&&byte| in_name(byte)).count();
        if length == 0 {
            at += 1;
            continue;
        }
        let word = at..at + length;
        at = word.end;
        if let Some((name, value)) = (length <= 100).then(|| secret_after(text, word)).flatten() {
            at = at.max(value.end);
            let secret = &text[value.clone()];
            if !is_stand_in(secret) && !secret.starts_with(['{', '[', '(']) {
                found.push(Found::new(value, name.trim_start_matches('-'), false));
            }
        }
    }
}

/// The name and the place of the secret that `word` introduces.
fn secret_after(text: &str, word: Range<usize>) -> Option<(&str, Range<usize>)> {
    let (name, rest) = (&text[word.clone()], &text[word.end..]);
    if rest.starts_with("://") {
        return url_password(&text[word.start..])
            .map(|at| ("password", word.start + at.start..word.start + at.end));
    }
    if name.starts_with('-') && !rest.starts_with('=') {
        return flag_value(text, word);
    }
    let signed = rest.trim_start_matches(['"', '\'', '\\']).trim_start_matches(' ');
    let Some(after_sign) = signed.strip_prefix(['=', ':']).filter(|after| !after.starts_with(['=', ':']))
    else {
        return after_space(text, word);
    };
    let from_value = after_sign.trim_start_matches(' ');
    let start = text.len() - from_value.len();
    // In `grep 'API_KEY=' src`, the quote closes the name.
    let opening = text[..word.start].chars().next_back().filter(|sign| matches!(sign, '"' | '\''));
    if opening.is_some_and(|quote| after_sign.starts_with(quote) && !rest.starts_with([quote, '\\'])) {
        return None;
    }
    let header = name.to_ascii_lowercase();
    if header.ends_with("authorization") || header == "cookie" || header == "set-cookie" {
        let inside = from_value.trim_start_matches(['"', '\'', '\\']);
        let scheme = inside.bytes().take_while(u8::is_ascii_alphabetic).count();
        let known = SCHEMES.has(&inside[..scheme].to_ascii_lowercase()) && inside[scheme..].starts_with(' ');
        let start = text.len() - inside.len() + if known { scheme + 1 } else { 0 };
        let value = if header.ends_with("cookie") {
            until(text, start, b"\"'\\\r\n")?
        } else {
            value_at(text, start)?
        };
        let plain_word = text[value.clone()].bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b' ');
        return (known || !plain_word).then_some((name, value));
    }
    if matches!(name, "--user" | "--proxy-user") {
        return after_colon(text, value_at(text, start)?);
    }
    let in_query = text[..word.start].ends_with(['?', '&'])
        && matches!(name, "key" | "sig" | "signature" | "X-Amz-Signature");
    if !in_query && !is_secret_name(name) {
        return None;
    }
    let value = value_at(text, start)?;
    let written = &text[value.clone()];
    // An address is searched for its own password.
    if written.contains("://") && !header.contains("webhook") {
        return None;
    }
    // `NAME=value` is a shell's. With a space or a colon it may be code or prose, as in `token: String`.
    let assigned = rest.starts_with('=') && start == word.end + 1 && !text[value.end..].starts_with('(');
    let quoted = value.start > start;
    let generated = written.len() >= 6
        && written.contains(|c: char| c.is_ascii_digit())
        && !written.contains(['<', '[', ':']);
    let in_header = text[..word.start].ends_with(['"', '\'']) && rest.starts_with(':');
    (assigned || quoted || generated || in_header).then_some((name, value))
}

/// `Bearer …`, SQL's `PASSWORD '…'` and `config set NAME …`.
fn after_space(text: &str, word: Range<usize>) -> Option<(&str, Range<usize>)> {
    let (before, name) = (&text[..word.start], &text[word.clone()]);
    let value = || text[word.end..].starts_with(' ').then(|| value_at(text, word.end + 1)).flatten();
    match name {
        "Bearer" => Some(("bearer token", value().filter(|at| looks_random(text[at.clone()].as_bytes()))?)),
        "PASSWORD" | "BY"
            if text[word.end..].starts_with(" '") && (name != "BY" || before.ends_with("IDENTIFIED ")) =>
        {
            Some(("password", value()?))
        }
        _ if before.ends_with(" set ") && name.contains(['_', '-']) && is_secret_name(name) => {
            Some((name, value().filter(|at| !text[at.clone()].starts_with(['-', '<']))?))
        }
        _ => None,
    }
}

fn flag_value(text: &str, word: Range<usize>) -> Option<(&str, Range<usize>)> {
    let flag = &text[word.clone()];
    let runs = |programs: Words| {
        let before = &text[text.floor_char_boundary(word.start.saturating_sub(512))..word.start];
        let command = before.rsplit(['|', ';', '&']).next().unwrap_or(before);
        command.split([' ', '/', '\n', '(', '"', '\'']).any(|word| programs.has(word))
    };
    let next = || {
        let value = text[word.end..].starts_with(' ').then(|| value_at(text, word.end + 1))??;
        (!text[value.clone()].starts_with('-')).then_some(value)
    };
    if !text[..word.start].ends_with([' ', '\t']) {
        return None;
    }
    if matches!(flag, "-u" | "--user" | "--proxy-user" | "--auth") && runs(USER_AND_PASSWORD) {
        return after_colon(text, next()?);
    }
    if flag.starts_with("-p") && !text[word.start + 2..].starts_with(' ') && runs(JOINED_PASSWORD) {
        return Some(("password", value_at(text, word.start + 2)?));
    }
    if PASSWORD_FLAGS.iter().any(|&(known, programs)| known == flag && runs(programs)) {
        return Some(("password", next()?));
    }
    (flag.len() > 3 && !flag.ends_with("-stdin") && (flag == "--pass" || is_secret_name(flag)))
        .then(next)?
        .map(|value| (flag, value))
}

fn after_colon(text: &str, pair: Range<usize>) -> Option<(&str, Range<usize>)> {
    let start = pair.start + text[pair.clone()].find(':')? + 1;
    (start < pair.end).then_some(("password", start..pair.end))
}

/// The word or the inside of the quotes at `start`.
fn value_at(text: &str, start: usize) -> Option<Range<usize>> {
    match text.as_bytes().get(start..)? {
        [b'\\', b'"', ..] => until(text, start + 2, b"\\\"\n"),
        [b'"', ..] => until(text, start + 1, b"\"\n"),
        [b'\'', ..] => until(text, start + 1, b"'\n"),
        [b'$', b'(' | b'{', ..] => None,
        _ => until(text, start, b" \t\r\n\"'`;&|,()\\"),
    }
}

fn until(text: &str, start: usize, ends: &[u8]) -> Option<Range<usize>> {
    let length =
        text.as_bytes()[start..].iter().take(LONGEST_VALUE).take_while(|byte| !ends.contains(byte)).count();
    (length > 0).then(|| start..text.ceil_char_boundary(start + length))
}

/// The place of the password in the URL that `url` starts with, or of a token that stands as its user.
pub(crate) fn url_password(url: &str) -> Option<Range<usize>> {
    let start = url.find("://")? + 3;
    // It ends before the next address, so that a row of them takes linear time.
    let url = &url[..url.floor_char_boundary(start + LONGEST_VALUE)];
    let url = url[start..].find("://").map_or(url, |next| &url[..start + next]);
    let rest = &url[until(url, start, b" \t\r\n\"'`")?];
    // People leave `/`, `#` and `@` in a password unescaped, so the host is what follows the last `@`.
    let authority = rest.find('/').unwrap_or(rest.len());
    let end = rest[..authority].rfind('@').or_else(|| {
        let (_, port) = rest[..authority].rsplit_once(':')?;
        rest.find('@')
            .filter(|_| !port.bytes().all(|byte| byte.is_ascii_digit()) && !port.starts_with(['$', '{']))
    })?;
    match rest[..end].split_once(':') {
        Some((user, "" | "x-oauth-basic")) => {
            looks_random(user.as_bytes()).then_some(start..start + user.len())
        }
        Some((user, _)) => Some(start + user.len() + 1..start + end),
        None => looks_random(&rest.as_bytes()[..end]).then_some(start..start + end),
    }
}

#[cfg(test)]
mod tests {
    /// What `find` hides, joined by `|`.
    fn hidden(text: &str) -> String {
        let mut found = Vec::new();
        super::find(text, &mut found);
        found.iter().map(|find| &text[find.range.clone()]).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn a_place_gives_a_secret_away() {
        for text in [
            "psql --password=s3same -h db",
            "tool --api-key s3same run",
            "tool --token 's3same'",
            "API_KEY=s3same make",
            "export DB_PASSWORD=\"s3same\"; make",
            "$env:API_KEY = 's3same'",
            "curl -H 'Authorization: Bearer s3same' a.test",
            "curl -H \"X-Api-Key: s3same\" a.test",
            "curl -H 'Cookie: s3same' a.test",
            "curl -u dev:s3same a.test",
            "curl 'https://a.test/x?page=1&access_token=s3same&b=2'",
            r#"curl -d "{\"password\": \"s3same\"}" a.test"#,
            "git clone https://dev:s3same@a.test/x.git",
            "DATABASE_URL=postgres://app:s3same@db:5432/app make",
            "mysql -u root -ps3same app",
            "docker login -u dev -p s3same",
            "redis-cli -a s3same ping",
            "aws configure set aws_secret_access_key s3same",
            "CREATE USER app WITH PASSWORD 's3same'",
            "  password: s3same",
        ] {
            assert_eq!(hidden(text), "s3same", "{text}");
        }
    }

    #[test]
    fn ordinary_commands_and_code_stay() {
        for text in [
            "API_KEY=$API_KEY make && GH_TOKEN=$(gh auth token) make",
            "curl -H \"Authorization: Bearer $TOKEN\" http://localhost:3000/@me",
            "mkdir -p src && ssh -p 22 git@host && docker run -u 1000:1000 -p 80:80 app",
            "docker login --password-stdin ghcr.io",
            "MAX_TOKENS=100 TOKEN_FILE=a.txt run --token-file a.txt",
            "token = read_token(); fn f(password: String) { if token == other {} }",
            "git commit -m 'Fix token: handle expiry'",
            "grep -rn 'API_KEY=' src | grep \"password:\" -c",
            "test secret::tests::hides ... ok",
        ] {
            assert_eq!(hidden(text), "", "{text}");
        }
    }
}
