//! Which branch is checked out.

use crate::git::Git;
use crate::{Checkout, text};

impl Checkout {
    /// The branch that is checked out, such as `fix/login`. `None` on a detached `HEAD`.
    pub fn branch(&self) -> Option<String> {
        let head = text::read(&self.git_dir.join("HEAD")).ok()??;
        let name = match head.trim() {
            // The repository keeps its refs in a table that only git reads.
            "ref: refs/heads/.invalid" => &Git::at(&self.top).text(["symbolic-ref", "HEAD"]).ok()?,
            head => head.strip_prefix("ref: ")?,
        };
        name.strip_prefix("refs/heads/").map(String::from)
    }
}
