//! Changes to JSON text that keep every other byte. [`remove`] undoes [`append`] exactly.

use std::ops::Range;

use super::{Data, Node, quoted, without_comments};

/// The bytes to replace, and what takes their place.
pub type Splice = (Range<usize>, String);

/// How to break a value into lines.
#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    newline: &'a str,
    indent: &'a str,
    step: &'a str,
}

impl<'a> Layout<'a> {
    /// The file's own habits, for a value on the line that holds `offset`.
    fn at(text: &'a str, offset: usize) -> Self {
        let indent_of = |line: &'a str| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let line = text[..offset].rsplit('\n').next().unwrap_or_default();
        let step = text.lines().map(indent_of).find(|indent| !indent.is_empty()).unwrap_or("  ");
        Self { newline: if text.contains("\r\n") { "\r\n" } else { "\n" }, indent: indent_of(line), step }
    }
}

/// Adds `child` at the end of `parent`, which has a child or a comment. A comment stays on its line.
pub fn append(text: &str, parent: &Node, child: &Node) -> Splice {
    let on_new_line =
        |layout: Layout| format!("{}{}{}", layout.newline, layout.indent, member(child, Some(layout)));
    let Some(last) = parent.children().last() else {
        let (end, layout) = (text[..parent.span.end - 1].trim_end().len(), Layout::at(text, parent.start));
        return (
            end..end,
            on_new_line(Layout { indent: &format!("{}{}", layout.indent, layout.step), ..layout }),
        );
    };
    let end = last.span.end;
    if !text[text[..last.start].trim_end().len()..last.start].contains('\n') {
        return (end..end, format!(", {}", member(child, None)));
    }
    let rest = text[end..].lines().next().unwrap_or_default().trim_end();
    let comment = if rest.trim_start().starts_with("//") { rest } else { "" };
    (end..end + comment.len(), format!(",{comment}{}", on_new_line(Layout::at(text, last.start))))
}

/// The bytes of `child` with its comma, and all that stands between the two.
pub(super) fn extent(parent: &Node, child: &Node) -> Range<usize> {
    let before = parent.children().iter().rfind(|other| other.start < child.start);
    let after = parent.children().iter().find(|other| other.start > child.start);
    match (before, after) {
        (Some(before), _) => before.span.end..child.span.end,
        (None, Some(after)) => child.start..after.start,
        (None, None) => parent.span.start + 1..parent.span.end - 1,
    }
}

/// Takes `child` out of `parent`, with its comma. The comments around it stay.
pub fn remove(text: &str, parent: &Node, child: &Node) -> Splice {
    let span = extent(parent, child);
    let without_comma = |gap: &str| match without_comments(gap).find(',') {
        Some(comma) => [&gap[..comma], &gap[comma + 1..]].concat(),
        None => gap.into(),
    };
    let before = without_comma(&text[span.start..child.start]);
    let after = without_comma(&text[child.span.end..span.end]);
    let next = after.chars().chain(text[span.end..].chars()).find(|next| !matches!(next, ' ' | '\t'));
    let kept = match (before.trim_end(), after.trim_start()) {
        ("", comments) if span.start == child.start || comments.is_empty() => comments.into(),
        (comments, _) if swallows_what_follows(comments) && !matches!(next, Some('\r' | '\n')) => {
            before + &after
        }
        (comments, _) => [comments, &after].concat(),
    };
    (span, kept)
}

fn swallows_what_follows(comments: &str) -> bool {
    !without_comments(&format!("{comments},")).ends_with(',')
}

/// Gives `old` the value of `new`.
pub fn replace(text: &str, old: &Node, new: &Node) -> Splice {
    let on_one_line = !old.children().is_empty() && !text[old.span.clone()].contains('\n');
    (old.span.clone(), render(new, (!on_one_line).then(|| Layout::at(text, old.start))))
}

pub(super) fn render(node: &Node, layout: Option<Layout>) -> String {
    let (open, close) = match &node.data {
        Data::Scalar(value) => return value.to_string(),
        Data::Array(_) => ('[', ']'),
        Data::Object(_) => ('{', '}'),
    };
    let children = node.children().iter();
    let is_flat = children.clone().all(|child| child.key.is_none() && child.as_scalar().is_some());
    let Some(Layout { newline, indent, step }) = layout.filter(|_| !is_flat) else {
        let children: Vec<_> = children.map(|child| member(child, None)).collect();
        return format!("{open}{}{close}", children.join(", "));
    };
    let inner = &format!("{indent}{step}");
    let line =
        |child| format!("{newline}{inner}{}", member(child, Some(Layout { newline, indent: inner, step })));
    format!("{open}{}{newline}{indent}{close}", children.map(line).collect::<Vec<_>>().join(","))
}

fn member(node: &Node, layout: Option<Layout>) -> String {
    let key = node.key.as_deref().map(|key| format!("{}: ", quoted(key)));
    key.unwrap_or_default() + &render(node, layout)
}
