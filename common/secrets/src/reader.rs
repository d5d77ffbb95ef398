//! Reads the values of a file, and notes where in it they stand.
//!
//! Most settings hold no secret, and some are megabytes. With the note, a file that has not changed costs one
//! look at its time, and a read of the places that hold a value. A note holds names and offsets, never values.

use std::fs::{self, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use hookset::git::Git;
use hookset::{Checkout, State, fingerprint, text};
use memchr::memmem;
use serde::{Deserialize, Serialize};

use crate::coverage::Gap;
use crate::decoded::{Encoding, decode};
use crate::files::SecretFiles;
use crate::harvest::{Harvest, Secret};
use crate::index::Depth;
use crate::settings::Syntax;
use crate::settings::excerpt::Excerpt;
use crate::table::Kind;
use crate::values::{Strength, may_be_random};
use crate::{saved, stamp};

/// What a file is read as.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// What its path suggests: a secret file, or settings.
    Project,
    /// A tool's stored login.
    Login,
    /// A tool's or a shell's settings.
    Settings,
    /// A template such as `.env.example`.
    Template,
    /// A template, of which only the values count that are committed.
    Published,
}

#[derive(Clone, Serialize, Deserialize)]
enum Note {
    Places(Vec<Place>),
    /// It holds only the lines of keys.
    Keys,
    /// Some value does not stand in it as it is printed, so it is parsed each time.
    Whole,
}

/// A value's name, offset, length and strength, and whether it is written with backslashes or percent signs.
#[derive(Clone, Serialize, Deserialize)]
struct Place(String, usize, usize, Strength, Option<bool>);

type Notes = Vec<(u64, Note)>;

pub(crate) struct Reader<'a> {
    files: &'a SecretFiles,
    depth: Depth,
    state: State<Notes>,
    /// In the order of their keys.
    known: Notes,
    used: Notes,
    unsaved: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(root: &Path, files: &'a SecretFiles, depth: Depth) -> Self {
        let root = root.to_string_lossy();
        let keys: Vec<&str> = [&*root].into_iter().chain(files.state_keys()).collect();
        let state = State::new("source-places", &keys);
        Self { files, depth, known: state.load(), state, used: Vec::new(), unsaved: false }
    }

    /// The same, trusting no earlier note.
    pub(crate) fn afresh(self) -> Self {
        Self { known: Vec::new(), ..self }
    }

    /// Keeps the notes on the files that were read, and drops the rest.
    pub(crate) fn save(mut self) {
        if self.unsaved {
            self.used.sort_unstable_by_key(|(key, _)| *key);
            _ = self.state.update(|saved| *saved = self.used);
        }
    }

    /// The file's secrets, or `None` if there is no such file.
    pub(crate) fn read(&mut self, path: &Path, role: Role) -> Result<Option<Vec<Secret>>, Gap> {
        use io::ErrorKind::{NotADirectory, NotFound};
        let file = match fs::metadata(path) {
            Ok(file) if file.is_dir() => return Ok(None),
            Ok(file) if !file.is_file() => return irregular(path, &file).map_or(Ok(None), Err),
            Ok(file) if file.len() > text::FILE_LIMIT => return Err(Gap::TooLarge),
            Ok(file) => file,
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(None),
            Err(_) => return Err(Gap::Unreadable),
        };
        let [time, length, number] = stamp::identity(&file);
        let name = fingerprint(path.as_os_str().as_encoded_bytes());
        let key = fingerprint([name, time, length, number, role as u64].map(u64::to_le_bytes).as_flattened());
        let known =
            self.known.binary_search_by_key(&key, |(key, _)| *key).ok().map(|at| self.known[at].clone());
        let noted = match &known {
            Some((_, Note::Places(places))) => fetch(path, length as usize, places),
            // A key's lines look generated, so a text that holds one asks for the full depth.
            Some((_, Note::Keys)) if self.depth == Depth::Top => Some(Vec::new()),
            _ => None,
        };
        let is_new = known.is_none();
        self.used.extend(known);
        if noted.is_some() {
            return Ok(noted);
        }
        let excerpt = Excerpt::of(path, length);
        let whole =
            if excerpt.is_some() { None } else { text::read_bytes(path).map_err(|_| Gap::Unreadable)? };
        let bytes = excerpt.as_ref().map_or(whole.as_deref().unwrap_or_default(), |excerpt| &excerpt.bytes);
        let secrets = self.harvest(path, bytes, role);
        if is_new && stamp::is_settled(time) {
            let mut note = note(bytes, secrets.as_deref().unwrap_or_default());
            if let (Note::Places(places), Some(excerpt)) = (&mut note, &excerpt) {
                places.iter_mut().for_each(|place| place.1 = excerpt.in_file(place.1));
            }
            self.used.push((key, note));
            self.unsaved = true;
        }
        secrets.map(Some)
    }

    fn harvest(&self, path: &Path, bytes: &[u8], role: Role) -> Result<Vec<Secret>, Gap> {
        let kind = match role {
            Role::Project => self.files.suggested(path),
            Role::Login => Some(Kind::ToolCredentials),
            Role::Settings => None,
            Role::Template | Role::Published => Some(Kind::Env),
        };
        let mut secrets = secrets_in(path, bytes, kind)?;
        if matches!(role, Role::Published) && Checkout::around(path).is_some() {
            let committed = committed(path).unwrap_or_default();
            secrets.retain(|secret| memmem::find(&committed, secret.value.as_bytes()).is_some());
        }
        Ok(secrets)
    }
}

/// The secrets in a secret file of that `kind`, or else in settings.
pub(crate) fn secrets_in(path: &Path, bytes: &[u8], kind: Option<Kind>) -> Result<Vec<Secret>, Gap> {
    let mut harvest = Harvest::default();
    let readings = saved::readings(bytes);
    if saved::is_binary(&readings[0]) {
        return Err(Gap::Binary);
    }
    for text in &readings {
        if let Some(kind) = kind {
            harvest.file(path, text, kind);
        }
        // The user may list a file of any syntax.
        if matches!(kind, None | Some(Kind::Listed)) {
            harvest.settings_file(text, Syntax::for_reading(path));
        }
    }
    if saved::is_wide(bytes) {
        harvest.widen();
    }
    Ok(harvest.secrets)
}

fn committed(path: &Path) -> Option<Vec<u8>> {
    let object = format!("HEAD:./{}", path.file_name()?.to_str()?);
    Some(Git::at(path.parent()?).run(["cat-file", "blob", &object]).ok()?.stdout)
}

/// What is amiss with a file that is not regular. The null device, with which sandboxes mask a file, is empty.
#[cfg(unix)]
fn irregular(_: &Path, file: &Metadata) -> Option<Gap> {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    let is_null = || fs::metadata("/dev/null").is_ok_and(|null| null.rdev() == file.rdev());
    if file.file_type().is_fifo() { Some(Gap::Fifo) } else { (!is_null()).then_some(Gap::Device) }
}

#[cfg(not(unix))]
fn irregular(_: &Path, _: &Metadata) -> Option<Gap> {
    Some(Gap::Device)
}

fn encoding(backslash: bool) -> Encoding {
    if backslash { Encoding::Backslash } else { Encoding::Percent }
}

fn note(bytes: &[u8], secrets: &[Secret]) -> Note {
    if !secrets.is_empty() && secrets.iter().all(|secret| secret.strength == Strength::KeyLine) {
        return Note::Keys;
    }
    places(bytes, secrets).map_or(Note::Whole, Note::Places)
}

/// Where each secret stands in `bytes`, if they all do.
fn places(bytes: &[u8], secrets: &[Secret]) -> Option<Vec<Place>> {
    let mut places: Vec<Place> = Vec::with_capacity(secrets.len());
    for Secret { name, value, strength, .. } in secrets {
        // A map may be keyed by a secret.
        if may_be_random(name.as_bytes()) {
            return None;
        }
        // Another reading of a value follows the one that is written.
        let decoded = places.iter().rev().take(4).find_map(|&Place(_, start, length, ..)| {
            let written = str::from_utf8(&bytes[start..start + length]).ok()?;
            let gives = |&backslash: &bool| decode(written, encoding(backslash)).as_ref() == Some(value);
            Some((start, length, Some([true, false].into_iter().find(gives)?)))
        });
        // Values come nearly in the order of the file.
        let near = places.last().map_or(0, |last| last.1.saturating_sub(1024));
        let from =
            |from: usize| Some((from + memmem::find(&bytes[from..], value.as_bytes())?, value.len(), None));
        let (start, length, escaped) = decoded.or_else(|| from(near)).or_else(|| from(0))?;
        places.push(Place(name.clone(), start, length, *strength, escaped));
    }
    Some(places)
}

/// The secrets at `places` of a regular file of that `size`.
fn fetch(path: &Path, size: usize, places: &[Place]) -> Option<Vec<Secret>> {
    const AT_ONCE: usize = 4096;
    let mut secrets = Vec::with_capacity(places.len());
    if places.is_empty() {
        return Some(secrets);
    }
    let mut file = fs::File::open(path).ok()?;
    let (mut held, mut bytes) = (0..0, Vec::new());
    for &Place(ref name, start, length, strength, escaped) in places {
        let end = start.checked_add(length).filter(|&end| end <= size)?;
        if start < held.start || end > held.end {
            let from = if size <= AT_ONCE {
                0
            } else {
                file.seek(SeekFrom::Start(start as u64)).ok().and(Some(start))?
            };
            held = from..end.max(from + AT_ONCE).min(size);
            bytes.resize(held.len(), 0);
            file.read_exact(&mut bytes).ok()?;
        }
        let written = str::from_utf8(&bytes[start - held.start..end - held.start]).ok()?;
        let value =
            escaped.map_or_else(|| Some(written.into()), |backslash| decode(written, encoding(backslash)))?;
        secrets.push(Secret { name: name.clone(), value, strength, chosen_in: None });
    }
    Some(secrets)
}
