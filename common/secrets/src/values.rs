//! Tells a value that is worth hiding from an ordinary one.

use serde::{Deserialize, Serialize};

use crate::names::{hints_at_secret, is_identifier_name, is_secret_name, may_name_a_setting};
use crate::placeholder::OPENING;
use crate::table::{file_name, kind_of_name};
use crate::words::{Words, split_identifier};

/// No shorter value is searched for: it would turn up by chance.
pub(crate) const SHORTEST: usize = 6;

/// Where a piece of text that equals a value is that secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Strength {
    /// A plain word or number: only beside its name, or as a URL's password.
    InContext,
    Anywhere,
    /// Anywhere, but only from its start, since a private key shares runs with its public one.
    KeyLine,
}

/// What development set-ups and documents use in place of a secret.
const STOCK: Words = Words(
    " password passwd pass pwd secret key token api jwt auth app my the a dev development local localhost test \
     testing admin root user guest default postgres postgresql mysql mariadb redis mongo mongodb rabbitmq minio \
     minioadmin elastic docker db database true false null none nil undefined yes no on off enabled disabled \
     required optional not set unset empty string foo bar baz demo session access client production staging ",
);
/// Any of these among plain words makes the whole a stand-in.
const STAND_INS: Words = Words(
    " changeme changeit changethis change replace replaceme your example sample placeholder dummy todo fixme \
     here insert redacted ",
);

/// How often letters and digits alternate as they do in a generated key, and seldom in words.
fn changes(text: &[u8]) -> usize {
    let is_change = |pair: &&[u8; 2]| match pair {
        [b'a'..=b'z', b'A'..=b'Z' | b'0'..=b'9'] | [b'A'..=b'Z', b'0'..=b'9'] => true,
        [b'0'..=b'9', next] => next.is_ascii_alphabetic(),
        _ => false,
    };
    text.array_windows().filter(is_change).count()
}

/// Whether some word of the text is generated, and not `camelCase`.
pub(crate) fn looks_random(text: &[u8]) -> bool {
    text.split(|byte| !is_base64(*byte)).filter(|word| word.len() >= 12).any(|word| {
        let (changes, per_change) = (changes(word), if word.iter().any(u8::is_ascii_digit) { 5 } else { 4 });
        changes >= 5 && changes * per_change >= word.len()
    })
}

/// Whether the value is generated from all signs of the keyboard, and so may begin or end with any.
pub(crate) fn is_noise(value: &str) -> bool {
    let distinct = |signs: &[u8]| signs.iter().filter(|sign| value.as_bytes().contains(sign)).count();
    value.len() >= 20
        && value.contains(|c: char| c.is_ascii_digit())
        && (distinct(b"!^*~&;+@#`") >= 4 || distinct(b"!^*~&;+@#`$%()[]{}<>|?=,") >= 10)
}

/// As [`looks_random`], where a miss costs more than a mistake.
pub(crate) fn may_be_random(text: &[u8]) -> bool {
    let classes = [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase];
    let mixed = text.len() >= 12 && classes.iter().all(|class| text.iter().any(class));
    mixed && changes(text) * 6 >= text.len().max(18) || looks_random(text)
}

pub(crate) fn is_base64(byte: u8) -> bool {
    // A table, since the branches of a comparison are as unpredictable as the text.
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Whether the value only stands for a secret: `$TOKEN`, `<your key>`, `changeme`, `xxxx`.
pub(crate) fn is_stand_in(value: &str) -> bool {
    let wrapped = |open, close| value.starts_with(open) && value.ends_with(close);
    let variable = value.strip_prefix('$').is_some_and(|name| {
        let plain = |letter: fn(&u8) -> bool| name.bytes().all(|byte| letter(&byte) || byte == b'_');
        name.starts_with(['{', '('])
            || plain(u8::is_ascii_lowercase)
            || plain(|b| matches!(b, b'A'..=b'Z' | b'0'..=b'9'))
    });
    let bracketed = wrapped("<", ">") || wrapped("{{", "}}") || wrapped("%", "%") || wrapped("`", "`");
    if (variable || bracketed) && !is_noise(value) || value.starts_with(OPENING) {
        return true;
    }
    if looks_random(value.as_bytes()) {
        return false;
    }
    if value.bytes().all(|byte| Some(byte) == value.bytes().next())
        || value.to_ascii_lowercase().contains("xxxx")
    {
        return true;
    }
    let stem = ["123456", "1234", "123"].iter().find_map(|end| value.strip_suffix(end)).unwrap_or(value);
    if !stem.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_. !".contains(&byte)) {
        return false;
    }
    let words = split_identifier(stem);
    // More words than these make a passphrase, whichever they are.
    let count = words.split_whitespace().count();
    count <= 3 && words.split_whitespace().all(|word| STOCK.has(word))
        || count <= 10 && words.split(' ').any(|word| STAND_INS.has(word))
}

/// Whether the value says where a secret is kept.
fn is_location(value: &str) -> bool {
    const FILE_ENDINGS: Words = Words(" json yml yaml toml txt crt pub asc gpg ");
    if value.contains(['!', '#', '&', '^', '?']) || is_noise(value) {
        return false;
    }
    let path = ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start));
    let file = value.rsplit_once('.').is_some_and(|(_, ending)| FILE_ENDINGS.has(ending))
        || kind_of_name(file_name(value)).is_some();
    let drive = value.as_bytes().get(1..3) == Some(b":\\");
    // One base64 key in 64 starts with a slash.
    (path && !(value.bytes().all(|byte| is_base64(byte) || byte == b'=') && looks_random(value.as_bytes())))
        || drive
        || file
        || value.starts_with("arn:")
}

/// Whether prose or code may hold the value by chance: one word, or two as a name such as `order_service`.
fn is_ordinary(value: &str) -> bool {
    /// Each letter, and then those that often follow it in English.
    const FOLLOWERS: Words = Words(
        " abcdgiklmnprstuvwy baeilorsuy cacehiklortuy dadeilmorsuv eabcdefglmnpqrstvwxy faefilortu gaeghilnorsu \
         haeiortu iabcdefglmnoprstvz jaeou kaeis ladeilostuy mabeimopu nacdefginostuvy oabcdfgiklmnoprstuvw \
         paehiloprstu qu racdegikmnoprstuvy saceihkopstuy tacehilorstuwy uabcdegilmnprst vaeio waehinos xcpt yeps zae ",
    );
    let is_usual = |[letter, next]: &[u8; 2]| {
        let row = FOLLOWERS.iter().nth(usize::from(letter.to_ascii_lowercase() - b'a'));
        row.is_some_and(|row| row.as_bytes()[1..].contains(next))
    };
    // One pair may be odd, as where two words are joined.
    let is_word = |word: &str| {
        (1..=20).contains(&word.len())
            && word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
            && word.as_bytes().array_windows().filter(|pair| !is_usual(pair)).count() <= 1
            && (word.len() <= 15 || ["tion", "tions", "ity", "ities"].iter().any(|end| word.ends_with(end)))
    };
    match value.split_once(['_', '-', '.']) {
        // `supersecretpass` is made to be a password.
        None => is_word(value) && !["secret", "passw"].iter().any(|word| value.contains(word)),
        Some((a, b)) => {
            is_word(a)
                && is_word(b)
                && (value.contains('_') || matches!(b, "app" | "api" | "db" | "dev" | "service"))
        }
    }
}

/// Whether a project, a database or a user could have the value as its name.
pub(crate) fn is_name_like(value: &str) -> bool {
    value.len() <= 64
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && !may_be_random(value.as_bytes())
}

/// Whether the name says that its value, however random, tells things apart and unlocks nothing.
pub(crate) fn is_identifying(name: &str) -> bool {
    const LAST_WORDS: Words = Words(
        " release build deployment db database schema namespace service integrity thumbprint appid clientid \
         tenantid sum md audience ",
    );
    is_identifier_name(name)
        || split_identifier(name).rsplit(' ').next().is_some_and(|word| LAST_WORDS.has(word))
}

/// How to treat a value that is known to be meant as a secret.
pub(crate) fn strength_of_password(value: &str) -> Option<Strength> {
    if value.len() < SHORTEST || is_stand_in(value) || is_location(value) {
        return None;
    }
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let letters = has(u8::is_ascii_alphabetic);
    let odd = has(u8::is_ascii_digit) || has(|byte| !byte.is_ascii_alphanumeric() && !b"-_. ".contains(byte));
    let is_distinct = value.len() >= 12 && !is_ordinary(value) || value.len() >= 7 && letters && odd;
    Some(if is_distinct { Strength::Anywhere } else { Strength::InContext })
}

/// How to treat the value of `name`. Where `any_name` is set, a generated value counts under a neutral name.
pub(crate) fn strength(name: &str, value: &str, any_name: bool) -> Option<Strength> {
    if value.len() < SHORTEST {
        return None;
    }
    if is_secret_name(name) {
        // `STORAGE_KEY=user_settings` is a word of the program's own.
        let word = |text: &str| text.bytes().all(|byte| byte.is_ascii_lowercase());
        let setting =
            value.split_once(['_', '.']).is_some_and(|(a, b)| word(a) && word(b) && may_name_a_setting(name));
        return strength_of_password(value).map(|found| if setting { Strength::InContext } else { found });
    }
    let uuid = value.len() == 36 && value.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    let generated = (uuid || may_be_random(value.as_bytes()))
        && !value.contains(char::is_whitespace)
        && !is_location(value);
    let is_key = || hints_at_secret(name) || name.to_ascii_lowercase().ends_with("api");
    (generated && (is_key() || any_name && !uuid && !is_identifying(name))).then_some(Strength::Anywhere)
}
