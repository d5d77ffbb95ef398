//! Follows data from where it was taken to where it ends up.
//!
//! Every value carries one node of a graph, whose ancestors are its sources. When the value arrives
//! somewhere, they are all marked. A node is marked once for each kind of end, so a long pipeline
//! costs no more than its length.

use super::Machine;
use crate::model::{Flow, Origin, Target, Word};

/// A [`Flow`] lists no more files than this.
const MOST_FILES: u8 = 32;
/// How many nodes are searched for the runs behind a command's arguments.
const MOST_FEEDERS: usize = 64;

#[derive(Clone, Copy)]
pub(crate) enum NodeKind {
    Run(usize),
    Read(usize),
    Variable(usize),
    Join,
    /// Only the names of settings get through.
    Names,
    /// The names are gone, so cutting at an `=` again hides nothing.
    Values,
}

#[derive(Clone, Copy)]
pub(crate) enum End {
    Model,
    Names,
    PlainMask,
    Network,
    Git,
    Executed,
    Loaded,
    Handed,
    Opened,
}

#[derive(Default)]
pub(super) struct Graph(Vec<Node>);

struct Node {
    source: NodeKind,
    parents: [Origin; 2],
    ends: u16,
    files: u8,
    latest_write: Option<usize>,
}

impl Graph {
    pub(super) fn add(&mut self, source: NodeKind, parents: [Origin; 2]) -> Origin {
        self.0.push(Node { source, parents, ends: 0, files: 0, latest_write: None });
        u32::try_from(self.0.len() - 1).ok()
    }

    pub(super) fn runs_behind(&self, origins: impl Iterator<Item = Origin>) -> Vec<usize> {
        let mut pending: Vec<u32> = origins.flatten().collect();
        pending.dedup();
        let mut runs = Vec::new();
        for _ in 0..pending.len() + MOST_FEEDERS {
            let Some(node) = pending.pop() else { break };
            match &self.0[node as usize] {
                Node { source: NodeKind::Run(run), .. } => runs.push(*run),
                Node { parents, .. } => pending.extend(parents.iter().flatten()),
            }
        }
        runs.sort_unstable();
        runs.dedup();
        runs
    }
}

impl Machine<'_> {
    pub(crate) fn join(&mut self, one: Origin, other: Origin) -> Origin {
        match (one, other) {
            (Some(a), Some(b)) if a != b => self.graph.add(NodeKind::Join, [one, other]),
            _ => one.or(other),
        }
    }

    /// The names of the settings in `origin`, without their values.
    pub(crate) fn names_of(&mut self, origin: Origin) -> Origin {
        origin.and_then(|_| self.graph.add(NodeKind::Names, [origin, None]))
    }

    /// What may be left of the settings in `origin` once their names are cut off.
    pub(crate) fn values_of(&mut self, origin: Origin) -> Origin {
        origin.and_then(|_| self.graph.add(NodeKind::Values, [origin, None]))
    }

    /// A piece of code as a value. Of all that went into the code, only its own unknown parts count.
    pub(crate) fn literal(&mut self, piece: Word) -> Word {
        Word {
            origin: piece.unknown_parts.iter().fold(None, |all, part| self.join(all, part.origin)),
            ..piece
        }
    }

    pub(crate) fn origin_of<'w>(&mut self, words: impl IntoIterator<Item = &'w Word>) -> Origin {
        words.into_iter().fold(None, |origin, word| self.join(origin, word.origin))
    }

    /// Add `more` to the end of `word`.
    pub(crate) fn append(&mut self, word: &mut Word, more: &Word) {
        word.origin = self.join(word.origin, more.origin);
        if !more.is_empty() && self.spend(more.size() - size_of::<Word>()) {
            word.glob = more.glob.clone().or(word.glob.take());
            word.push(more);
        }
    }

    pub(crate) fn joined<'w>(&mut self, words: impl IntoIterator<Item = &'w Word>, separator: &str) -> Word {
        let mut all = Word::default();
        for (index, word) in words.into_iter().enumerate() {
            if index > 0 {
                self.append(&mut all, &separator.into());
            }
            self.append(&mut all, word);
        }
        all
    }

    pub(crate) fn arrive(&mut self, origin: Origin, end: End) {
        if self.at.doubtful || (self.at.script.is_some() && matches!(end, End::Handed | End::Opened)) {
            return;
        }
        let mut pending = Vec::from_iter(origin.map(|_| (origin, end)));
        while let Some((origin, end)) = pending.pop() {
            let bit = 1 << end as u8;
            let first_time = |node: &mut Node| {
                let before = node.ends;
                node.ends |= bit;
                before & bit == 0
            };
            let (_, cut) = self.spread(origin, matches!(end, End::Names), &first_time, &|flow| {
                *match end {
                    End::Model => &mut flow.model,
                    End::Names => &mut flow.names,
                    End::PlainMask => &mut flow.plain_mask,
                    End::Network => &mut flow.network,
                    End::Git => &mut flow.git,
                    End::Executed => &mut flow.executed,
                    End::Loaded => &mut flow.loaded,
                    End::Handed => &mut flow.handed,
                    End::Opened => &mut flow.opened,
                } = true;
            });
            match end {
                End::Model => pending.extend(cut.into_iter().map(|origin| (origin, End::Names))),
                End::Names => pending.extend(cut.into_iter().map(|origin| (origin, End::Model))),
                _ => {}
            }
        }
    }

    pub(super) fn arrive_in_file(&mut self, origin: Origin, write: usize) {
        let target: Target = self.effects.writes[write].target.clone();
        let first_time = |node: &mut Node| {
            let wanted = node.files < MOST_FILES && node.latest_write.replace(write) != Some(write);
            node.files += u8::from(wanted);
            wanted
        };
        let (marked, _) = self.spread(origin, false, &first_time, &|flow| {
            if flow.files.len() < MOST_FILES.into() && !flow.files.contains(&target) {
                flow.files.push(target.clone());
            }
        });
        self.spend(marked * (size_of::<Target>() + target.path.as_os_str().len()));
    }

    /// Gives how many nodes were marked and where it stopped: at values if it carries `names`, and
    /// otherwise at names.
    fn spread(
        &mut self,
        origin: Origin,
        names: bool,
        first_time: &dyn Fn(&mut Node) -> bool,
        mark: &dyn Fn(&mut Flow),
    ) -> (usize, Vec<Origin>) {
        let mut pending = Vec::from_iter(origin);
        let (mut marked, mut cut) = (0, Vec::new());
        while let Some(node) = pending.pop() {
            let node = &mut self.graph.0[node as usize];
            if matches!((node.source, names), (NodeKind::Names, false) | (NodeKind::Values, true)) {
                cut.push(node.parents[0]);
            } else if first_time(node) {
                marked += 1;
                pending.extend(node.parents.iter().flatten());
                match node.source {
                    NodeKind::Run(run) => mark(&mut self.effects.runs[run].output),
                    NodeKind::Read(read) => mark(&mut self.effects.reads[read].to),
                    NodeKind::Variable(variable) => mark(&mut self.effects.variables[variable].to),
                    NodeKind::Join | NodeKind::Names | NodeKind::Values => {}
                }
            }
        }
        (marked, cut)
    }
}
