//! Paths as bytes and as text, whether or not they are UTF-8.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

pub(crate) fn of(bytes: &[u8]) -> Cow<'_, OsStr> {
    #[cfg(unix)]
    return Cow::Borrowed(std::os::unix::ffi::OsStrExt::from_bytes(bytes));
    #[cfg(not(unix))]
    Cow::Owned(String::from_utf8_lossy(bytes).into_owned().into())
}

/// `path` with more at the end of its name.
pub(crate) fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

pub(crate) fn escape(path: &Path) -> String {
    let mut text = String::with_capacity(path.as_os_str().len());
    for chunk in bytes(path).utf8_chunks() {
        for c in chunk.valid().chars() {
            match c == '%' || c.is_ascii_control() {
                true => _ = write!(text, "%{:02X}", c as u32),
                false => text.push(c),
            }
        }
        chunk.invalid().iter().for_each(|byte| _ = write!(text, "%{byte:02X}"));
    }
    text
}

pub(crate) fn unescape(text: &str) -> Option<PathBuf> {
    let mut parts = text.split('%');
    let mut path = Vec::from(parts.next()?);
    for part in parts {
        path.push(u8::from_str_radix(part.get(..2)?, 16).ok()?);
        path.extend(part[2..].bytes());
    }
    Some(of(&path).into_owned().into())
}

/// For `#[serde(with)]` on a path.
pub(crate) mod one {
    use super::{Deserialize, Deserializer, Path, PathBuf, Serialize, Serializer, escape, unescape};

    pub(crate) fn serialize<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
        escape(path).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<PathBuf, D::Error> {
        Ok(unescape(&String::deserialize(from)?).unwrap_or_default())
    }
}

/// For `#[serde(with)]` on a list of paths.
pub(crate) mod many {
    use super::{Deserialize, Deserializer, PathBuf, Serializer, escape, unescape};

    pub(crate) fn serialize<S: Serializer>(paths: &[PathBuf], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(paths.iter().map(|path| escape(path)))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<PathBuf>, D::Error> {
        Ok(Vec::<String>::deserialize(from)?.iter().filter_map(|text| unescape(text)).collect())
    }
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn any_bytes_come_back_from_one_line_of_text() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in (0..2000).map(|round| round % 40) {
            let bytes: Vec<u8> = (0..length).map(|_| random.u8(..)).collect();
            let text = super::escape(std::path::Path::new(&super::of(&bytes)));
            assert!(!text.contains(['\n', '\t']));
            assert_eq!(super::bytes(&super::unescape(&text).unwrap()), bytes);
        }
    }
}
