//! Telling a file that was moved from one that was written.

use std::collections::BTreeMap;
use std::fs;

use super::Difference;
use crate::disk::{self, Meta, TICK};
use crate::{Change, Hold, Source, State};

/// The differences as changes of a call that began at the time `began`.
pub(crate) fn traced(differences: Vec<Difference>, began: i64) -> Vec<Change> {
    let is_file = |state: &State| !state.is_folder();
    let has_arrived = |it: &Difference| it.after.as_ref().is_some_and(is_file) && it.nodes[0] != it.nodes[1];
    let (mut by_node, mut by_contents) = (BTreeMap::new(), BTreeMap::new());
    if differences.iter().any(has_arrived) {
        for difference in differences.iter().filter(|it| it.nodes[0] != it.nodes[1]) {
            let Some(before) = difference.before.filter(is_file) else { continue };
            by_node.insert(difference.nodes[0], (&difference.path, before));
            if difference.after.is_none() && before.size > 0 {
                by_contents.insert(before.id, &difference.path);
            }
        }
    }
    let source = |difference: &Difference| {
        let Some(after) = difference.after.filter(|_| has_arrived(difference)) else { return Source::Here };
        // A new file often gets the node of one that has just gone.
        let born = fs::symlink_metadata(&difference.path).and_then(|meta| meta.created());
        let is_older = born.is_ok_and(|born| disk::nanoseconds(born) < began - TICK);
        let same_node = by_node.get(&difference.nodes[1]).filter(|(_, was)| is_older || was.id == after.id);
        let is_alone = || {
            let most = if after.hold == Hold::Linked { 2 } else { 1 };
            matches!(Meta::of(&difference.path), Ok(Some(meta)) if meta.links <= most)
        };
        match same_node.map(|(path, _)| path).or(by_contents.get(&after.id)) {
            Some(path) => Source::Moved((*path).clone()),
            None if is_older && is_alone() => Source::Elsewhere,
            None => Source::Here,
        }
    };
    let sources: Vec<Source> = differences.iter().map(source).collect();
    let change = |(Difference { path, before, after, .. }, source)| Change { path, before, after, source };
    differences.into_iter().zip(sources).map(change).collect()
}
