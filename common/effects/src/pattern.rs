//! Tests of text: shell patterns, matched without compiling them, and lists of words.

/// Whether `word` is in a list with white space between its items. An array of strings would cost a
/// relocation for each item at every start of a program.
pub fn among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|item| item == word)
}

/// As [`among`], for a list of [shell patterns](glob_matches).
pub fn matches_any(word: &str, patterns: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| glob_matches(pattern, word))
}

/// Whether a terminal or a browser would obey the character, or reorder what follows it.
pub fn is_directive(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether all of `text` matches a shell pattern of `*`, `?`, `[…]` and `\` escapes.
///
/// As in `find -name` and `case`, wildcards also match `/` and a leading dot.
pub fn glob_matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern, text);
    // Where to go on if the latest `*` must take one more character.
    let mut retry: Option<(&str, &str)> = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            pattern = rest;
            retry = Some((pattern, text));
            continue;
        }
        let Some(next) = text.chars().next() else { return pattern.is_empty() };
        if let Some(rest) = match_one(pattern, next) {
            (pattern, text) = (rest, &text[next.len_utf8()..]);
        } else if let Some((after_star, from)) = retry {
            let mut rest = from.chars();
            rest.next();
            (pattern, text) = (after_star, rest.as_str());
            retry = Some((pattern, text));
        } else {
            return false;
        }
    }
}

/// The rest of `pattern`, if its first element matches `wanted`.
fn match_one(pattern: &str, wanted: char) -> Option<&str> {
    let mut rest = pattern.chars();
    let matched = match rest.next()? {
        '?' => true,
        '\\' => rest.next().unwrap_or('\\') == wanted,
        '[' => match class(rest.as_str(), wanted) {
            Some((matched, after)) => return matched.then_some(after),
            None => wanted == '[',
        },
        literal => literal == wanted,
    };
    matched.then_some(rest.as_str())
}

/// Whether the class that `body` begins holds `wanted`, and what follows it. `None` if it never closes.
fn class(body: &str, wanted: char) -> Option<(bool, &str)> {
    let negated = body.starts_with(['!', '^']);
    let mut rest = &body[usize::from(negated)..];
    let (mut found, mut first) = (false, true);
    loop {
        if let Some((name, after)) = rest.strip_prefix("[:").and_then(|named| named.split_once(":]")) {
            found |= match name {
                "digit" => wanted.is_ascii_digit(),
                "alpha" => wanted.is_ascii_alphabetic(),
                "upper" => wanted.is_ascii_uppercase(),
                "lower" => wanted.is_ascii_lowercase(),
                "space" | "blank" => wanted.is_ascii_whitespace(),
                "punct" => wanted.is_ascii_punctuation(),
                _ => wanted.is_ascii_alphanumeric(),
            };
            (rest, first) = (after, false);
            continue;
        }
        let mut chars = rest.chars();
        let low = chars.next()?;
        if low == ']' && !first {
            return Some((found != negated, chars.as_str()));
        }
        let mut range = chars.clone();
        let high = match (range.next(), range.next()) {
            (Some('-'), Some(high)) if high != ']' => {
                chars = range;
                high
            }
            _ => low,
        };
        found |= (low..=high).contains(&wanted);
        (rest, first) = (chars.as_str(), false);
    }
}
