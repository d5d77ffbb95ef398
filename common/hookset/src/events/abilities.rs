//! Each ability as a trait, so that a reply which the client would ignore does not compile.

use super::{AnyEvent, Event};

macro_rules! traits {
    ($($name:ident $what:literal,)*) => {$(
        #[doc = concat!("Events on which a reply can ", $what, ".")]
        #[diagnostic::on_unimplemented(message = "the client would ignore this reply to `{Self}`")]
        pub trait $name: Event {}

        impl $name for AnyEvent {}
    )*};
}

crate::parts::with_abilities!(traits);
