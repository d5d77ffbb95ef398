//! Files that git keeps in another form than it checks out: in LFS, encrypted, or with other line ends.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use hookset::{Result, text};

use super::repository::{LARGEST, Repository, is_absent};

/// Each [`id`] starts git.
pub(super) const MOST_TRIES: usize = 200;

/// For those of the blobs that are LFS pointers, the file that holds their contents.
pub(super) fn in_lfs<'a>(
    repository: &Repository,
    ids: impl Iterator<Item = &'a String>,
) -> Result<BTreeMap<String, PathBuf>> {
    let ids: BTreeSet<_> = ids.map(String::as_str).filter(|id| !is_absent(id)).collect();
    let objects = repository.common_dir.join("lfs").join("objects");
    if ids.is_empty() || !objects.is_dir() {
        return Ok(BTreeMap::new());
    }
    let ids = Vec::from_iter(ids);
    let object = |(id, pointer): (&&str, Option<Vec<u8>>)| {
        let pointer = String::from_utf8(pointer?).ok().filter(|text| text.starts_with("version "))?;
        let hash = pointer.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
        let is_hash = hash.len() == 64 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_hash.then(|| (id.to_string(), objects.join(&hash[..2]).join(&hash[2..4]).join(hash)))
    };
    Ok(iter::zip(&ids, repository.contents(&ids)?).filter_map(object).collect())
}

pub(super) fn are_same(one: &Path, other: &Path) -> bool {
    let compare = || {
        let (one, other) = (text::open(one).ok()?, text::open(other).ok()?);
        (one.metadata().ok()?.len() == other.metadata().ok()?.len()).then_some(())?;
        let [mut one, mut other] = [one, other].map(|file| BufReader::with_capacity(1 << 18, file));
        loop {
            let (left, right) = (one.fill_buf().ok()?, other.fill_buf().ok()?);
            let common = left.len().min(right.len());
            if common == 0 || left[..common] != right[..common] {
                return Some(left.is_empty() && right.is_empty());
            }
            one.consume(common);
            other.consume(common);
        }
    };
    compare() == Some(true)
}

/// Whether git may store something else for `file` than it holds.
pub(super) fn may_be(repository: &Repository, file: &Path) -> bool {
    fs::metadata(file).is_ok_and(|it| it.is_file() && it.len() <= LARGEST)
        && (repository.has_file("git-crypt") || fs::read(file).is_ok_and(|bytes| bytes.contains(&b'\r')))
}

/// The id that `file` would get if it lay at `path`.
pub(super) fn id(repository: &Repository, path: &str, file: &Path) -> Result<Option<String>> {
    let args = ["hash-object", "--path", path, "--", &file.to_string_lossy()];
    let printed = repository.ask(repository.comparing()?, &args, "")?;
    Ok(text::decode(&printed).lines().next().map(String::from))
}
