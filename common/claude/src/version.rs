//! Versions of the client.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(u32, u32, u32);

impl Version {
    /// The versions that are taken to behave like the one that the model was checked against.
    pub const KNOWN: Range<Self> = Self(2, 1, 251)..Self(2, 2, 0);
    /// The first that splits a matcher at commas.
    pub const COMMA_LISTS: Self = Self(2, 1, 191);
    /// The first that takes a name with a hyphen for a name, not a regex.
    pub const HYPHEN_NAMES: Self = Self(2, 1, 195);

    pub fn known_range() -> String {
        format!(">={} <{}", Self::KNOWN.start, Self::KNOWN.end)
    }
}

impl Default for Version {
    fn default() -> Self {
        hookset::client::VERSION.parse().unwrap_or(Self::KNOWN.start)
    }
}

impl FromStr for Version {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split('.').map(str::parse).collect::<Result<Vec<_>, _>>().as_deref() {
            Ok(&[major, minor, patch]) => Ok(Self(major, minor, patch)),
            _ => Err("expected X.Y.Z, such as 2.1.358"),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}
