//! JSON text, and its errors.

use std::path::Path;

/// A JSON error as `FILE:LINE: cause`.
pub fn json_error(file: &Path, error: &serde_json::Error) -> String {
    format!("{}:{}: {}", file.display(), error.line(), json_cause(error))
}

/// What a JSON error says, without its position.
pub fn json_cause(error: &serde_json::Error) -> String {
    let position = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().replace(&position, "")
}

/// Makes each escaped half of an emoji in JSON text a `\ufffd`, so that every offset stays. The client
/// reads and writes such halves, and no Rust string holds one.
pub fn replace_lone_surrogates(json: &mut String) {
    let unit = |json: &str, at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut lone = Vec::new();
    let mut paired_until = 0;
    for at in memchr::memmem::find_iter(json.as_bytes(), b"\\u") {
        let escaped = || json[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        match unit(json, at) {
            _ if at < paired_until => {}
            Some(0xD800..=0xDFFF) if escaped() => {}
            Some(0xD800..=0xDBFF) if matches!(unit(json, at + 6), Some(0xDC00..=0xDFFF)) => {
                paired_until = at + 12
            }
            Some(0xD800..=0xDFFF) => lone.push(at),
            _ => {}
        }
    }
    for at in lone {
        json.replace_range(at..at + 6, "\\ufffd");
    }
}
