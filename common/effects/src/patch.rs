//! The `*** Begin Patch` format, in which GPT models change files.

/// What a patch does to one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FilePatch<'a> {
    /// The file, as it is written there.
    pub path: &'a str,
    /// What becomes of it.
    pub kind: PatchKind<'a>,
    /// Its part of the patch, from the line that names it. That is a patch too.
    pub section: &'a str,
}

/// What becomes of a [file in a patch](FilePatch).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchKind<'a> {
    /// It is made, or overwritten whole.
    Add,
    /// It is changed in place.
    Update,
    /// It is changed, and gets this path.
    Move(&'a str),
    /// It goes away.
    Delete,
}

impl<'a> FilePatch<'a> {
    /// The files in `patch`, in order. It takes all that any client would, and so does not insist on the first
    /// and the last line.
    ///
    /// ```
    /// use hookset_effects::{FilePatch, PatchKind};
    ///
    /// let files = FilePatch::all_in("*** Begin Patch\n*** Update File: a.txt\n@@\n-one\n+two\n*** End Patch");
    /// assert_eq!((files[0].path, files[0].kind), ("a.txt", PatchKind::Update));
    /// assert_eq!([files[0].removed(), files[0].added()], ["one\n", "two\n"]);
    /// ```
    pub fn all_in(patch: &'a str) -> Vec<Self> {
        let mut files: Vec<Self> = Vec::new();
        let (mut start, mut end, mut is_open) = (0, 0, false);
        for line in patch.split_inclusive('\n') {
            let begins = end;
            end += line.len();
            let open = files.last_mut().filter(|_| is_open);
            // Among changed lines, one that starts with a space is the file's own.
            let is_context = line.starts_with(' ')
                && open
                    .as_ref()
                    .is_some_and(|file| matches!(file.kind, PatchKind::Update | PatchKind::Move(_)));
            let marker = line.trim_start().strip_prefix("*** ").filter(|_| !is_context).unwrap_or_default();
            let (word, path) =
                marker.split_once(':').map_or((marker.trim(), ""), |(word, path)| (word, path.trim()));
            let kind = match (word, open) {
                ("Add File", _) => PatchKind::Add,
                ("Update File", _) => PatchKind::Update,
                ("Delete File", _) => PatchKind::Delete,
                ("End Patch", _) | (_, None) => {
                    is_open = false;
                    continue;
                }
                (_, Some(file)) => {
                    if word == "Move to" && file.kind == PatchKind::Update && !path.is_empty() {
                        file.kind = PatchKind::Move(path);
                    }
                    file.section = &patch[start..end];
                    continue;
                }
            };
            (start, is_open) = (begins, !path.is_empty());
            files.extend(is_open.then_some(Self { path, kind, section: line }));
        }
        files
    }

    /// The lines that it gains.
    pub fn added(&self) -> String {
        self.marked('+')
    }

    /// The lines that it loses. Those of a file that is deleted are not in a patch.
    pub fn removed(&self) -> String {
        self.marked('-')
    }

    fn marked(&self, mark: char) -> String {
        self.section
            .lines()
            .filter_map(|line| line.strip_prefix(mark))
            .flat_map(|line| [line, "\n"])
            .collect()
    }
}
