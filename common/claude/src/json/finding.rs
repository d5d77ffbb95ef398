//! Something wrong at a place in a file, and how to put it right.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use hookset::Project;
use hookset_secrets::mask;

use super::{Node, splice};

/// How much of a long line is shown on each side of the place.
const MARGIN: usize = 70;

/// The text of a file.
#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    line_starts: Vec<usize>,
    /// The text as it is quoted, since settings may hold keys.
    masked: OnceLock<String>,
}

#[derive(Clone, Debug)]
pub enum Fix {
    /// Put this text in the place of those bytes.
    Replace(Range<usize>, String),
    Advice(String),
}

/// A problem, before it is known which file it is in.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub rule: &'static str,
    pub span: Range<usize>,
    pub message: String,
    pub fix: Fix,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub source: Arc<SourceFile>,
    pub flaw: Flaw,
}

impl SourceFile {
    pub fn new(path: PathBuf, text: String) -> Arc<Self> {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
        Arc::new(Self { path, text, line_starts, masked: OnceLock::new() })
    }

    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset)
    }

    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    pub fn column(&self, offset: usize) -> usize {
        self.text[self.line_start(self.line(offset))..offset].chars().count() + 1
    }

    /// `FILE:LINE`, for people.
    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", short_path(&self.path), self.line(offset))
    }

    /// What stands before `span` on its first line, in it, and after it on its last line.
    pub fn around(&self, span: &Range<usize>) -> [String; 3] {
        let text = self.masked.get_or_init(|| mask(&self.text));
        let (start, end) = (text.floor_char_boundary(span.start), text.floor_char_boundary(span.end));
        let (line, near) =
            (self.line_start(self.line(start)), text.floor_char_boundary(start.saturating_sub(MARGIN)));
        let before =
            if near > line { format!("…{}", &text[near..start]) } else { text[line..start].into() };
        let after =
            hookset::text::head(&text[end..], MARGIN + 1).split(['\r', '\n']).next().unwrap_or_default();
        [before.trim_start().into(), text[start..end].into(), hookset::text::clip(after, MARGIN).into()]
    }
}

impl Fix {
    pub fn advice(advice: impl Into<String>) -> Self {
        Self::Advice(advice.into())
    }

    /// Gives `node` another value.
    pub fn value(node: &Node, value: impl ToString) -> Self {
        Self::Replace(node.span.clone(), value.to_string())
    }

    /// Takes a member out of an object.
    pub fn without(object: &Node, member: &Node) -> Self {
        Self::Replace(splice::extent(object, member), String::new())
    }
}

impl Flaw {
    pub fn new(rule: &'static str, span: Range<usize>, message: impl Into<String>, fix: Fix) -> Self {
        Self { rule, span, message: message.into(), fix }
    }

    /// A flaw in a value.
    pub fn at(node: &Node, rule: &'static str, message: impl Into<String>, fix: Fix) -> Self {
        Self::new(rule, node.span.clone(), message, fix)
    }

    pub fn within(self, source: &Arc<SourceFile>) -> Finding {
        Finding { source: source.clone(), flaw: Self { message: mask(&self.message), ..self } }
    }
}

impl Finding {
    pub fn line(&self) -> usize {
        self.source.line(self.flaw.span.start)
    }

    /// `FILE:LINE: message`
    pub fn brief(&self) -> String {
        format!("{}: {}", self.source.place(self.flaw.span.start), self.flaw.message)
    }

    /// The corrected text, or what to do.
    pub fn suggestion(&self) -> String {
        let (span, new) = match &self.flaw.fix {
            Fix::Advice(advice) => return mask(advice),
            Fix::Replace(span, new) => (span, mask(new)),
        };
        let [before, old, after] = self.source.around(span);
        let corrected = format!("{before}{new}{after}");
        match new.is_empty() && (old.contains('\n') || corrected.trim().is_empty()) {
            true => format!("delete {}", hookset::text::one_line(&old).trim_matches([',', ' '])),
            false => format!("write {}", corrected.trim_end()),
        }
    }
}

/// A path from the working folder or from `~`, where it lies below one.
pub fn short_path(path: &Path) -> String {
    static HERE: LazyLock<PathBuf> = LazyLock::new(|| Project::resolve(Path::new(".")));
    // From the root it would read as a relative path.
    let from_here =
        path.strip_prefix(&*HERE).ok().filter(|rest| rest.file_name().and(HERE.parent()).is_some());
    let short = from_here.map(PathBuf::from).or_else(|| hookset::paths::from_home(path));
    hookset::text::printable(&short.as_deref().unwrap_or(path).to_string_lossy())
}
