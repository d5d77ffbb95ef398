//! YAML as a tree that knows its lines.

use std::borrow::Cow;
use std::collections::BTreeMap;

use granit_parser::{Event, Parser, ScalarStyle};

const DEEPEST: usize = 64;
/// How much memory the copies that aliases stand for may take.
const MOST_COPIED: usize = 16 << 20;

#[derive(Clone, Debug)]
pub(super) struct Node<'a> {
    pub(super) line: usize,
    pub(super) value: Content<'a>,
}

#[derive(Clone, Debug)]
pub(super) enum Content<'a> {
    Null,
    /// Any other scalar, as written.
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    /// Keys and values in turn.
    Map(Vec<Node<'a>>),
}

#[derive(Debug)]
pub(super) struct SyntaxError {
    pub(super) line: usize,
    pub(super) cause: String,
}

impl<'a> Node<'a> {
    pub(super) fn text(&self) -> Option<&str> {
        match &self.value {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A map's keys and values. Those that `<<` merges in come first, so that the last of a name counts.
    pub(super) fn entries(&self) -> Vec<(&Self, &Self)> {
        match &self.value {
            Content::Map(nodes) => {
                let pairs = || nodes.chunks_exact(2).map(|pair| (&pair[0], &pair[1]));
                let is_merge = |(key, _): &(&Self, &Self)| key.text() == Some("<<");
                let mut entries = Vec::with_capacity(nodes.len() / 2);
                for (_, merged) in pairs().filter(is_merge) {
                    match &merged.value {
                        Content::List(maps) => entries.extend(maps.iter().rev().flat_map(Self::entries)),
                        _ => entries.extend(merged.entries()),
                    }
                }
                entries.extend(pairs().filter(|pair| !is_merge(pair)));
                entries
            }
            _ => Vec::new(),
        }
    }

    /// Its size in memory, and its depth.
    fn measure(&self) -> (usize, usize) {
        match &self.value {
            Content::List(nodes) | Content::Map(nodes) => {
                let parts = nodes.iter().map(Self::measure);
                parts.fold((size_of::<Self>(), 1), |all, (size, depth)| (all.0 + size, all.1.max(depth + 1)))
            }
            _ => (size_of::<Self>() + self.text().map_or(0, str::len), 0),
        }
    }
}

/// The documents in `text`.
pub(super) fn parse(text: &str) -> Result<Vec<Node<'_>>, SyntaxError> {
    let mut documents = Vec::new();
    let mut open: Vec<(Node, usize)> = Vec::new();
    let mut anchors: BTreeMap<usize, Node> = BTreeMap::new();
    let mut copied = 0;
    for event in Parser::new_from_str(text) {
        let (event, span) =
            event.map_err(|error| SyntaxError { line: error.marker().line(), cause: error.info() })?;
        let line = span.start.line();
        let past = |limit: &str| Err(SyntaxError { line, cause: format!("past the limit of {limit}") });
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let null = matches!(style, ScalarStyle::Plain { .. })
                    && matches!(&*value, "" | "~" | "null" | "Null" | "NULL");
                (Node { line, value: if null { Content::Null } else { Content::Text(value) } }, anchor_id)
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } if open.len() == DEEPEST => {
                return past("64 levels");
            }
            Event::SequenceStart { anchor_id, .. } => {
                open.push((Node { line, value: Content::List(Vec::new()) }, anchor_id));
                continue;
            }
            Event::MappingStart { anchor_id, .. } => {
                open.push((Node { line, value: Content::Map(Vec::with_capacity(8)) }, anchor_id));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => match open.pop() {
                Some(closed) => closed,
                None => continue,
            },
            Event::Alias { anchor_id, .. } => {
                let null = Node { line, value: Content::Null };
                let original = anchors.get(&anchor_id).unwrap_or(&null);
                let (size, depth) = original.measure();
                copied += size;
                if copied > MOST_COPIED || open.len() + depth > DEEPEST {
                    return past("16 MiB or 64 levels for aliases");
                }
                (Node { line, ..original.clone() }, 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some((Node { value: Content::List(nodes) | Content::Map(nodes), .. }, _)) => nodes.push(node),
            _ => documents.push(node),
        }
    }
    Ok(documents)
}

/// `text` with the item of the outermost list around `line` left blank, so that one rule with bad
/// syntax does not take its neighbours along. Every other line keeps its number.
pub(super) fn without_item_at(text: &str, line: usize) -> Option<String> {
    let lines: Vec<&str> = text.lines().collect();
    let dash_column = |line: &str| {
        let item = line.trim_start_matches(' ');
        (item.starts_with("- ") || item == "-").then(|| line.len() - item.len())
    };
    let column = lines.iter().find_map(|line| dash_column(line))?;
    let starts_item = |line: &&str| dash_column(line).is_some_and(|dash| dash <= column + 1);
    let start = lines[..line.min(lines.len())].iter().rposition(starts_item)?;
    let end = lines[start + 1..].iter().position(starts_item).map_or(lines.len(), |count| start + 1 + count);
    let kept =
        lines.iter().enumerate().map(|(index, line)| if (start..end).contains(&index) { "" } else { line });
    Some(kept.flat_map(|line| [line, "\n"]).collect())
}

/// The item that [`without_item_at`] took out of `text`, each key read from its own line. A value with
/// bad syntax is null.
pub(super) fn lost_item<'a>(text: &'a str, rest: &str) -> Option<Node<'a>> {
    let lost = text.lines().zip(rest.lines()).zip(1..).filter(|((line, kept), _)| line != kept);
    let (mut nodes, mut first) = (Vec::new(), None);
    for ((whole, _), line) in lost {
        let entry = whole.trim_start_matches([' ', '-']);
        let Some((key, _)) = entry.split_once(':').filter(|_| !entry.starts_with('#')) else { continue };
        let column = whole.len() - entry.len();
        if first.get_or_insert((column, line)).0 == column {
            let parsed = parse(entry).unwrap_or_default();
            let value = parsed.first().and_then(|map| Some(map.entries().first()?.1.value.clone()));
            nodes.push(Node { line, value: Content::Text(key.into()) });
            nodes.push(Node { line, value: value.unwrap_or(Content::Null) });
        }
    }
    first.map(|(_, line)| Node { line, value: Content::Map(nodes) })
}
