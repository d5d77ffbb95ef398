//! A hook's options: flags, over the project's `.claude/hookset.json`, over the user's `hookset.json`.
//!
//! Declare them once with [`options!`](crate::options!).

use anyhow::Result;
use serde_json::Value;

use crate::Project;

mod lazy;
mod load;
mod shape;
mod values;

pub(crate) use lazy::LazyOptions;
pub(crate) use load::{Flag, apply_flags};
pub use load::{Loaded, files, load, load_part};
pub use shape::Shape;
pub(crate) use shape::schema;
pub use values::{Layered, ProjectPath, Trusted};

/// The name of an options file.
pub const NAME: &str = "hookset.json";

/// The project's options file, from its root.
pub const FILE: &str = ".claude/hookset.json";

/// A path in the folder of the project's options file, as the default place of a hook's own file.
pub fn beside_options(relative: &str) -> ProjectPath {
    ProjectPath::new(&[crate::client::FOLDER, "/", relative].concat())
}

/// Declares a hook's options. Key `some_key` is flag `--some-key`, and its doc comment is its help.
///
/// ```
/// use hookset::options::{ProjectPath, Trusted};
///
/// hookset::options! {
///     pub struct Options {
///         /// Seconds before the linter is ended
///         timeout: u64 = 60,
///         /// The linter's command line
///         command: Trusted<Option<String>>,
///         /// Files to leave out
///         skip: Vec<ProjectPath>,
///     }
/// }
///
/// assert_eq!(Options::default().timeout, 60);
/// ```
///
/// A field is of any [`OptionValue`] type. Lists and maps add up across the layers; otherwise the
/// later layer wins. A last line `..name: OtherOptions,` takes in another struct's options.
#[macro_export]
macro_rules! options {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $help:literal])+ $key:ident: $type:ty $(= $default:expr)?,)*
            $(..$shared:ident: $shared_type:ty,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug)]
        $visibility struct $name {
            $($(#[doc = $help])+ pub $key: $type,)*
            $(/// Options that are declared elsewhere.
            pub $shared: $shared_type,)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $crate::options!(@default $($default)?),)* $($shared: Default::default(),)? }
            }
        }

        impl $crate::options::Options for $name {
            fn specs() -> Vec<$crate::options::Spec> {
                let defaults = Self::default();
                let own = [$($crate::options::Spec::new(stringify!($key), concat!($($help),+), &defaults.$key)),*];
                own.into_iter()$(.chain(<$shared_type as $crate::options::Options>::specs()))?.collect()
            }

            fn set(&mut self, key: &str, value: $crate::Value, origin: $crate::options::Origin) -> $crate::Result<bool> {
                $(if key == stringify!($key).trim_start_matches("r#") {
                    let later = $crate::options::OptionValue::parse(value, origin)?;
                    $crate::options::OptionValue::merge(&mut self.$key, later);
                    return Ok(true);
                })*
                Ok(false $(|| $crate::options::Options::set(&mut self.$shared, key, value, origin)?)?)
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

/// Declares an enum whose variants are words that an option can be set to.
///
/// ```
/// hookset::choice! {
///     /// What to do about a finding.
///     #[derive(Default)]
///     pub enum Mode {
///         #[default]
///         Block = "block",
///         Warn = "warn",
///     }
/// }
///
/// assert_eq!(Mode::Warn.word(), "warn");
/// ```
#[macro_export]
macro_rules! choice {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident { $($(#[$variant_attribute:meta])* $variant:ident = $word:literal,)+ }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        $visibility enum $name { $($(#[$variant_attribute])* $variant,)+ }

        impl $name {
            /// The word for this variant.
            $visibility fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)+ }
            }
        }

        impl $crate::options::OptionValue for $name {
            fn shape() -> $crate::options::Shape {
                $crate::options::Shape::Choice(&[$($word),+])
            }

            fn parse(value: $crate::Value, _: $crate::options::Origin) -> $crate::Result<Self> {
                match value.as_str() {
                    $(Some($word) => Ok(Self::$variant),)+
                    _ => Err(Self::shape().mismatch()),
                }
            }

            fn to_json(&self) -> $crate::Value {
                self.word().into()
            }
        }
    };
}

/// A set of options. [`options!`](crate::options!) implements this, and `()` is the empty set.
pub trait Options: Default + 'static {
    /// What can be set.
    fn specs() -> Vec<Spec>;

    /// Sets one option, and says whether there is one called `key`.
    fn set(&mut self, key: &str, value: Value, origin: Origin) -> Result<bool>;
}

impl Options for () {
    fn specs() -> Vec<Spec> {
        Vec::new()
    }

    fn set(&mut self, _: &str, _: Value, _: Origin) -> Result<bool> {
        Ok(false)
    }
}

/// A type that an option can have.
pub trait OptionValue: Sized {
    /// What a value looks like, for flags, help and the schema.
    fn shape() -> Shape;

    /// Reads one layer's value.
    fn parse(value: Value, origin: Origin) -> Result<Self>;

    /// Takes in a later layer's value.
    fn merge(&mut self, later: Self) {
        *self = later;
    }

    /// The value as it would be written in the file, for showing a default.
    fn to_json(&self) -> Value;
}

/// One option, as flags, help and the schema see it.
#[derive(Clone, Debug)]
pub struct Spec {
    pub(crate) key: &'static str,
    pub(crate) help: &'static str,
    pub(crate) shape: Shape,
    pub(crate) default: Value,
}

impl Spec {
    /// The option `key`, with its default value.
    pub fn new<T: OptionValue>(key: &'static str, help: &'static str, default: &T) -> Self {
        Self {
            key: key.trim_start_matches("r#"),
            help: help.trim(),
            shape: T::shape(),
            default: default.to_json(),
        }
    }

    pub(crate) fn flag(&self) -> String {
        self.key.replace('_', "-")
    }
}

/// Who set a value, and for which project.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    /// Where the value stands.
    pub layer: Layer,
    /// The project that the hook runs in.
    pub project: &'a Project,
}

/// Where options stand, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// `hookset.json` in the client's config folder.
    User,
    /// The project's `.claude/hookset.json`.
    Project,
    /// The command line.
    Flag,
}

impl Origin<'_> {
    /// Whether the value may be run, or may loosen a rule.
    pub fn is_trusted(&self) -> bool {
        self.layer != Layer::Project || self.project.is_trusted()
    }
}
