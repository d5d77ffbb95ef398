//! The attributes and texts of XML, each with its name.

use crate::entries::{Entry, Origin};

pub(super) fn entries(text: &str) -> Vec<Entry> {
    let mut found = Vec::new();
    let mut add = |name: &str, written: &str| {
        let name = name.rsplit([' ', '\t', '\r', '\n', ':']).next().unwrap_or(name);
        found.push(Entry::new(name, written, Origin::Named));
        if written.contains('&') {
            let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
            let meant =
                entities.iter().fold(written.to_owned(), |text, (entity, sign)| text.replace(entity, sign));
            found.push(Entry::new(name, &meant, Origin::Named));
        }
    };
    let mut rest = text;
    while let Some((_, from_tag)) = rest.split_once('<') {
        let element = from_tag.split(|c: char| c.is_whitespace() || "<>/".contains(c)).next().unwrap_or("");
        rest = &from_tag[element.len()..];
        while let Some(at) = rest.find(['<', '>', '"', '\''])
            && let Some(name) = rest[..at].trim_end().strip_suffix('=')
            && let Some(quote) = rest[at..].chars().next().filter(|sign| matches!(sign, '"' | '\''))
            && let Some((value, after)) = rest[at + 1..].split_once(quote)
        {
            add(name.trim_end(), value);
            rest = after;
        }
        let Some(inside) = rest.trim_start().strip_prefix('>').map(str::trim_start) else { continue };
        let content = match inside.strip_prefix("<![CDATA[") {
            Some(data) => data[..data.floor_char_boundary(1 << 16)].split("]]>").next(),
            None => inside.split('<').next(),
        };
        content.filter(|content| !content.is_empty()).inspect(|content| add(element, content.trim_end()));
    }
    found
}
