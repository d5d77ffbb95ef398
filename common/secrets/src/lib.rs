//! What a secret is, and how to hide one.
//!
//! ```no_run
//! use hookset::Project;
//! use hookset_secrets::Redactor;
//!
//! let redactor = Redactor::new(&Project::find(".".as_ref()));
//! assert_eq!(redactor.text("psql --password=hunter2"), "psql --password=[redacted: password]");
//! ```
//!
//! | To | Use |
//! |---|---|
//! | judge a file, a folder or a search's glob | [`SecretFiles`], with the user's [`Options`] |
//! | judge a variable's name | [`is_secret_name`] |
//! | list a secret file's names without its values | [`key_names`] |
//! | hide secrets in text or JSON | [`Redactor`] |
//! | learn which files give values, and which cannot | [`Redactor::index`] |
//! | hide them in a pipe | [`Stream`] |
//! | hide them in a file that an error quotes | [`mask`] |
//!
//! Values are read from where the user keeps them each time, and are never written anywhere.
#![warn(missing_docs)]

mod by_context;
mod coverage;
mod decoded;
mod entries;
mod files;
mod found;
mod generated;
mod harvest;
mod home;
mod index;
mod mask;
mod names;
mod needles;
mod own_names;
mod pem;
mod placeholder;
mod reader;
mod redactor;
mod saved;
mod scanner;
mod settings;
mod shape;
mod sources;
mod stamp;
mod stream;
mod stretches;
mod suspicion;
mod table;
mod tokens;
mod values;
mod words;

pub use coverage::{Coverage, Gap};
pub use entries::key_names;
pub use files::{Classified, Options, SecretFiles, holds_secret};
pub use found::Found;
pub use mask::mask;
pub use names::is_secret_name;
pub use placeholder::{placeholder, placeholders};
pub use redactor::Redactor;
pub use stream::Stream;
pub use table::{Kind, is_template};
