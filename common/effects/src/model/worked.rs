//! Which runs are sure to have worked when another starts.
//!
//! That one run has worked implies that certain others have. So the runs form a tree, and all that
//! is known at some point of a call is one run of it, with those above.

use super::Effects;
use super::run::{Run, Success, Worked};

impl Effects {
    /// Whether `later` only starts if the run with the index `earlier` has ended well.
    ///
    /// That is so across `&&`, after `|| exit`, in `if … then`, and under `set -e` where the shell
    /// heeds it. A `;` or a new line shows nothing, except of what hardly fails, such as `mkdir`.
    ///
    /// ```
    /// use hookset_effects::{Place, of_command};
    ///
    /// let effects = of_command("make && make check; make install", &Place::new("/app".as_ref()));
    /// assert!(effects.has_worked(0, &effects.runs[1]) && !effects.has_worked(0, &effects.runs[2]));
    /// ```
    pub fn has_worked(&self, earlier: usize, later: &Run) -> bool {
        self.shows(later.given, earlier)
    }

    pub(crate) fn shows(&self, mut known: Worked, run: usize) -> bool {
        let depth = self.success(Some(run)).depth;
        while self.success(known).depth > depth {
            let Success { implies, leap, .. } = self.success(known);
            known = if self.success(leap).depth >= depth { leap } else { implies };
        }
        known == Some(run)
    }

    /// What is known whichever of two ways was taken.
    pub(crate) fn known_both_ways(&self, mut one: Worked, other: Worked) -> Worked {
        let shared = |known: Worked| known.is_none_or(|run| self.shows(other, run));
        while !shared(one) {
            let Success { implies, leap, .. } = self.success(one);
            one = if shared(leap) { implies } else { leap };
        }
        one
    }

    pub(crate) fn note_success(&mut self, run: usize, implies: Worked) {
        let above = self.success(implies);
        let next = self.success(above.leap);
        let even = above.depth - next.depth == next.depth - self.success(next.leap).depth;
        let leap = if even { next.leap } else { implies };
        self.runs[run].success = Success { implies, leap, depth: above.depth + 1 };
    }

    fn success(&self, run: Worked) -> Success {
        self.run(run).map(|run| run.success).unwrap_or_default()
    }
}
