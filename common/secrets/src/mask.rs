//! Hides secrets in a file that is being quoted.

use crate::by_context;
use crate::scanner::Scanner;

/// `text` with a `*` for each byte of a token, a key, or a value whose place gives it away.
///
/// Offsets and lines stay as they are, so an error can point into the result. Unlike a
/// [`Redactor`](crate::Redactor), it reads no file and so knows none of the user's values.
///
/// ```
/// assert_eq!(hookset_secrets::mask("psql --password=hunter2 db"), "psql --password=******* db");
/// ```
pub fn mask(text: &str) -> String {
    let mut found = Scanner::new(Vec::new(), false).find(text.as_bytes());
    by_context::find(text, &mut found);
    let mut bytes = text.as_bytes().to_vec();
    for find in found {
        let range = text.floor_char_boundary(find.range.start)..text.ceil_char_boundary(find.range.end);
        bytes[range].iter_mut().filter(|byte| !matches!(byte, b'\r' | b'\n')).for_each(|byte| *byte = b'*');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
