//! Finds the secrets in a text, given the known values.

use crate::decoded::{Decoded, Encoding, ends_wrapped_line};
use crate::found::{Found, merge};
use crate::harvest::Secret;
use crate::needles::Needles;
use crate::stretches::stretches;
use crate::{by_context, pem, tokens};

/// JSON inside JSON inside JSON.
const DEEPEST_ESCAPE: usize = 3;

pub(crate) struct Scanner {
    needles: Needles,
    percent: Encoding,
}

/// It shows no values.
impl std::fmt::Debug for Scanner {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Scanner").finish_non_exhaustive()
    }
}

impl Scanner {
    /// With `parts`, a generated value is also found when its start is missing.
    pub(crate) fn new(secrets: Vec<Secret>, parts: bool) -> Self {
        let spaced = secrets.iter().any(|secret| secret.value.contains(' '));
        Self {
            needles: Needles::new(secrets, parts),
            percent: if spaced { Encoding::Form } else { Encoding::Percent },
        }
    }

    /// The secrets in `text`, in order and apart.
    pub(crate) fn find(&self, text: &[u8]) -> Vec<Found> {
        let mut found = Vec::new();
        let stretches = stretches(text);
        let may_wrap = stretches.iter().any(|stretch| {
            matches!(text.get(stretch.end), Some(b'\n' | b'\r')) && ends_wrapped_line(&text[..stretch.end])
        });
        self.find_values(text, DEEPEST_ESCAPE, may_wrap, &mut found);
        self.within(text, self.percent, &mut found, |text, found| self.needles.find(text, found));
        tokens::find(text, &stretches, &mut found);
        pem::find(text, &mut found);
        by_context::find_generated(text, &stretches, &mut found);
        merge(&mut found);
        found
    }

    fn find_values(&self, text: &[u8], depth: usize, may_wrap: bool, found: &mut Vec<Found>) {
        self.needles.find(text, found);
        if may_wrap {
            self.within(text, Encoding::Wrapped, found, |text, found| self.needles.find(text, found));
        }
        if depth > 0 {
            self.within(text, Encoding::Backslash, found, |text, found| {
                self.find_values(text, depth - 1, true, found)
            });
        }
    }

    /// Has `find` search the decoded text, and places what it finds in the original.
    fn within(
        &self,
        text: &[u8],
        encoding: Encoding,
        found: &mut Vec<Found>,
        find: impl Fn(&[u8], &mut Vec<Found>),
    ) {
        let Some(decoded) = Decoded::new(text, encoding, &self.needles.alphabet) else { return };
        let first = found.len();
        find(&decoded.bytes, found);
        found[first..].iter_mut().for_each(|find| find.range = decoded.original(&find.range));
    }

    /// Whether `tail`, which more bytes may follow, is the beginning of a known value.
    pub(crate) fn may_begin(&self, tail: &[u8]) -> bool {
        self.needles.may_begin(tail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::harvest::Harvest;
    use crate::table::Kind;

    #[test]
    fn any_text_gives_finds_that_lie_in_it() {
        let pieces = [
            "p@s/ é9",
            "Zq7",
            "=",
            ":",
            " ",
            "\n",
            "\r",
            "\"",
            "'",
            "\\",
            "\\u00e9",
            "\\ud83d",
            "%40",
            "%",
            "+",
            "é",
            "@",
            "://",
            "password",
            "--token",
            "-p",
            "mysql ",
            "Authorization",
            "Bearer",
            "$",
            "eyJ",
            "-----BEGIN ",
            "PRIVATE KEY",
            "-----END ",
            "aB3dE5fG7hI9jK1lM2nO4pQ6rS8tU0vW1xY3zA5bC7d",
        ];
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..5_000 {
            let text: String = (0..rng.usize(..24)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let mut harvest = Harvest::default();
            harvest.file(".env".as_ref(), &format!("A_KEY={}\nB_KEY={text}", pieces[0]), Kind::Env);
            let mut found = Scanner::new(harvest.secrets, true).find(text.as_bytes());
            for (at, _) in text.match_indices(pieces[0]) {
                assert!(found.iter().any(|find| find.range.contains(&at)), "{text:?}");
            }
            crate::by_context::find(&text, &mut found);
            assert!(found.iter().all(|find| text.get(find.range.clone()).is_some()), "{text:?}");
        }
    }
}
