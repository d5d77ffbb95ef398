//! Names of variables and fields that hold a secret.

use crate::words::{Words, split_identifier};

/// Secret at the end of any word: `PGPASSWORD`, `authtoken`.
const SECRET_ENDINGS: Words = Words(
    " password passwd passphrase secret token apikey accesskey secretkey privatekey masterkey sshpass ",
);
const SECRET_WORDS: Words = Words(
    " secrets passwords credential credentials creds passcode mnemonic dbpass dbpwd dbpw pgpass mysqlpass \
     smtppass mailpass ftppass adminpass adminpwd rootpass rootpw bindpw userpass storepass keypass requirepass \
     masterauth authkey appkey privkey presharedkey ",
);
/// Secret only beside another word: `MYSQL_PWD` but not `PWD`, `API_KEY` but not a loop's `key`.
const SECRET_IN_COMPANY: Words =
    Words(" key keys pass pwd pw pswd psw psk pat auth salt pepper dsn webhook cookie jwt bearer ");
/// Words that may follow the secret word: `SECRET_KEY_BASE`, `API_KEY_PROD`. Others, as in `TOKEN_FILE`,
/// make it the name of something about the secret.
const QUALIFIERS: Words = Words(
    " base value data string str b hex json pem raw plain encoded hash v old new prod production live dev \
     development test staging stage local ci qa sandbox backup primary secondary previous current admin ro rw \
     read write readonly main default alt ",
);
/// Words that make the name about a secret, where a vendor's name might otherwise follow: `API_KEY_OPENAI`.
const ABOUT: Words = Words(
    " file files path dir directory folder url uri endpoint host port name names id ids arn ref type kind \
     length len size min max limit count budget usage ttl expiry expires expiration expire lifetime timeout age \
     at in days hours minutes seconds ms enabled disabled required header prefix suffix pattern regex policy \
     mode method provider backend store storage manager helper command cmd prompt field param env var version \
     algorithm alg format issuer audience scope scopes region location source reset rotation rounds hint label \
     sock socket set present exists status error user username email descriptor fd list index cache strength ",
);
/// Before `key` and its like, these give it its everyday meaning.
const EVERYDAY: Words = Words(
    " public pub publishable anon site cache sort primary foreign partition hash range idempotency lookup index \
     map dict object row column group config setting translation hot short shortcut registry s first last next \
     prev current old max min num page pagination continuation cancellation eos bos pad unk mask sep test tests \
     render compiler host issue project jira gpg ",
);
/// The same before `pass` and `pwd`: a compiler's pass, a working directory.
const EVERYDAY_PASS: Words = Words(
    " first second last next prev current old max min num test tests render compiler single multi by must should \
     all project ",
);
/// The same before `token`: a parser's, a model's or a list's.
const EVERYDAY_TOKEN: Words = Words(
    " public pub publishable anon sort idempotency first last next prev current max min num page pagination \
     continuation cancellation eos bos pad unk mask sep ",
);
/// A first word that makes the name a switch.
const SWITCHES: Words =
    Words(" use has is no enable disable skip require allow show hide with need needs ask ");
/// Services whose address usually carries a password.
const CONNECTIONS: Words =
    Words(" database db postgres postgresql pg mysql mongo mongodb redis amqp rabbitmq broker smtp webhook ");

/// Whether a variable, flag or field is named like one that holds a secret.
///
/// ```
/// use hookset_secrets::is_secret_name;
///
/// assert!(is_secret_name("STRIPE_SECRET_KEY") && is_secret_name("PGPASSWORD"));
/// assert!(!is_secret_name("MAX_TOKENS") && !is_secret_name("TOKEN_FILE"));
/// ```
pub fn is_secret_name(name: &str) -> bool {
    let words = split_identifier(name);
    let words: Vec<&str> = words.split(' ').collect();
    match words[..] {
        [first, _, ..] if SWITCHES.has(first) => return false,
        [.., service, "url" | "uri"] if CONNECTIONS.has(service) => return true,
        [.., "connection" | "conn", "string" | "str"] => return true,
        [.., "access", "key", "id"] => return true,
        ["auth"] => return name == "_auth",
        _ => {}
    }
    (0..words.len()).rev().any(|at| names_secret_at(&words, at))
}

fn names_secret_at(words: &[&str], at: usize) -> bool {
    let (before, word, after) = (&words[..at], words[at], &words[at + 1..]);
    let follows = |list: Words| before.last().is_some_and(|previous| list.has(previous));
    if is_secret_word(word) {
        let other_meaning = word == "token" && follows(EVERYDAY_TOKEN);
        return !other_meaning && !after.iter().any(|word| ABOUT.has(word));
    }
    if !SECRET_IN_COMPANY.has(word) || before.is_empty() {
        return false;
    }
    if matches!(before, [.., "api" | "access" | "private"]) {
        return !after.iter().any(|word| ABOUT.has(word));
    }
    let everyday = match word {
        "pass" | "pwd" | "pw" | "pswd" | "psw" => follows(EVERYDAY_PASS) || before == ["host"],
        "pat" | "dsn" | "webhook" => follows(EVERYDAY_TOKEN),
        _ => follows(EVERYDAY),
    };
    word != "keys"
        && !everyday
        && !before.contains(&"public")
        && after.iter().all(|word| QUALIFIERS.has(word))
}

fn is_secret_word(word: &str) -> bool {
    SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending)) || SECRET_WORDS.has(word)
}

/// What a name says of a value beside it that is in none of the user's files.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Promise {
    /// A person may have made it up.
    Password,
    Secret,
    /// It is as likely a map's key.
    Key,
}

pub(crate) fn promise(name: &str) -> Option<Promise> {
    const PASSWORDS: Words = Words(" password passwd passphrase pass pwd pw pswd psw ");
    /// Tokens that an agent has to pass on, and that open nothing.
    const PASSING: Words = Words(
        " request sync change continue resume starting forward backward csrf xsrf key lock task sequence \
               update action import export ",
    );
    let words = split_identifier(name);
    let words: Vec<&str> = words.split(' ').collect();
    let is_variable = !name.contains(|c: char| c.is_ascii_lowercase());
    match words[..] {
        ["key" | "keys"] | ["primary" | "secondary", "key"] => return Some(Promise::Key),
        // SQL's `IDENTIFIED BY`.
        ["identified"] if is_variable => return Some(Promise::Password),
        // A test's result, and the working directory.
        ["pass"] if is_variable => return Some(Promise::Key),
        ["pwd"] if is_variable => return Some(Promise::Secret),
        [word] if PASSWORDS.has(word) => return Some(Promise::Password),
        [word] if SECRET_IN_COMPANY.has(word) => return Some(Promise::Secret),
        [.., "authorization"] | [.., "secret", "id"] | [.., "hook", "url"] => return Some(Promise::Secret),
        [.., kind, "token"]
            if PASSING.has(kind) && !is_variable || matches!(name, "ClientToken" | "--client-token") =>
        {
            return None;
        }
        [.., "socket" | "websocket", "key"] => return None,
        [.., last] if is_identifier_name(last) => return None,
        _ => {}
    }
    let last = words[words.len() - 1];
    if !is_secret_name(name) {
        return (is_variable && matches!(last, "key" | "keys" | "token" | "tokens") && hints_at_secret(name))
            .then_some(Promise::Secret);
    }
    // `API_KEY_OPENAI` is a key, but `SecretAttachment` is about one.
    if !is_variable
        && !is_secret_word(last)
        && !SECRET_IN_COMPANY.has(last)
        && !QUALIFIERS.has(last)
        && !is_address_name(name)
    {
        return Some(Promise::Key);
    }
    // So are packages named, and a lock file gives their digests.
    if !is_variable && matches!(last, "auth" | "jwt" | "cookie") {
        return Some(Promise::Key);
    }
    let is_password = PASSWORDS.iter().any(|word| last.ends_with(word));
    Some(if is_password { Promise::Password } else { Promise::Secret })
}

/// Whether three bytes may be part of a secret's name, or of another word that leads to a secret.
pub(crate) fn has_stem(bytes: &[u8; 3]) -> bool {
    /// A `*` is any byte. After those of names come an option, an address, and the fields of a pair.
    const STEMS: &[u8] = br"key ken cre pas pw* ps* pat aut sal pep dsn ook jwt bea mne url uri onn sig fie  -* :// :\/ val aul";
    /// Five bits of a byte tell the letters apart, in either case.
    static THIRDS: [u32; 1024] = {
        let (mut table, mut at) = ([0; 1024], 0);
        while at < STEMS.len() {
            let thirds = if STEMS[at + 2] == b'*' { u32::MAX } else { 1 << (STEMS[at + 2] & 31) };
            table[(STEMS[at] & 31) as usize * 32 + (STEMS[at + 1] & 31) as usize] |= thirds;
            at += 4;
        }
        table
    };
    THIRDS[usize::from(bytes[0] & 31) * 32 + usize::from(bytes[1] & 31)] >> (bytes[2] & 31) & 1 == 1
}

/// Whether a generated value under this name is a secret, although another would not be: `KEY`, `SECRET_ID`.
pub(crate) fn hints_at_secret(name: &str) -> bool {
    const OPEN: Words = Words(" public pub publishable anon site cache gpg host idempotency address ");
    let words = split_identifier(name);
    let last = words.rsplit(' ').next().unwrap_or_default();
    (SECRET_IN_COMPANY.has(last) || words.split(' ').any(is_secret_word))
        && !words.split(' ').any(|word| OPEN.has(word))
}

/// Whether a secret's name is also in use for plain settings, as `STORAGE_KEY` and `OIDC_AUTH` are.
pub(crate) fn may_name_a_setting(name: &str) -> bool {
    let words = split_identifier(name);
    matches!(words.rsplit(' ').next(), Some("key" | "auth" | "cookie"))
        && !words.split(' ').any(|word| is_secret_word(word) || matches!(word, "api" | "access" | "private"))
}

/// Whether the name is that of an address, of which only a part is secret.
pub(crate) fn is_address_name(name: &str) -> bool {
    const ADDRESS: Words = Words(" url uri dsn connection conn ");
    let words = split_identifier(name);
    let mut last = words.rsplit(' ').take_while(|word| !is_secret_word(word) && !SECRET_IN_COMPANY.has(word));
    last.any(|word| ADDRESS.has(word))
}

/// Whether the name says that its value, however random, identifies something and unlocks nothing.
pub(crate) fn is_identifier_name(name: &str) -> bool {
    const IDENTIFYING: Words = Words(
        " id ids sid uuid guid sha hash commit rev revision digest checksum fingerprint version tag image arn \
         public pub publishable anon site cert certificate ca address host hostname bucket name user username \
         project account region model path dir file ref branch lineage etag domain email title price plan \
         instance contract org organization tenant zone ",
    );
    split_identifier(name).split(' ').any(|word| IDENTIFYING.has(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_of_a_secret_has_a_stem() {
        for word in [SECRET_ENDINGS, SECRET_WORDS, SECRET_IN_COMPANY].into_iter().flat_map(Words::iter) {
            assert!(format!("{word}=").as_bytes().array_windows().any(has_stem), "{word}");
        }
    }

    #[test]
    fn secret_names() {
        let names = "STRIPE_SECRET_KEY DB_PASSWORD PGPASSWORD API_KEY api_key apiKey GITHUB_TOKEN TOKEN token \
            AWS_SECRET_ACCESS_KEY MYSQL_PWD DB_PASS SECRET_KEY_BASE client_secret _authToken _auth DATABASE_URL \
            SENTRY_DSN SLACK_WEBHOOK_URL API_KEY_OPENAI OPENAI_KEY client-key-data x-api-key GITHUB_PAT API_KEY_2 \
            AZURE_STORAGE_CONNECTION_STRING CARGO_REGISTRY_TOKEN NEXT_PUBLIC_APP_SECRET SSHPASS private_key \
            AWS_ACCESS_KEY_ID EMAIL_HOST_PASS EMAIL_HOST_PWD DB_PWD SMTP_PW storePassword keyPassword DBPASS \
            REGISTRY_PASS JIRA_PAT GPG_PASS DEPLOY_PSW WIFI_PSK rootpw requirepass RENDER_TOKEN TS_AUTHKEY \
            GITLAB_GROUP_TOKEN TEST_TOKEN";
        for name in names.split_whitespace() {
            assert!(is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn ordinary_names() {
        let names = "PWD OLDPWD KEYBOARD SSH_AUTH_SOCK MAX_TOKENS TOKEN_FILE key KEY keys pass PASS PATH MONKEY \
            GIT_AUTHOR_NAME TOKENIZERS_PARALLELISM CACHE_KEY PUBLIC_KEY SSH_KEY_PATH SECRET_NAME TOKEN_URL \
            PASSWORD_MIN_LENGTH USE_AUTH AUTH_URL XAUTHORITY GIT_ASKPASS next_page_token private_key_id BYPASS \
            STRIPE_PUBLISHABLE_KEY API_URL PASSWORD_STORE_DIR KEY_COUNT sort_key GPG_KEY HOST_PWD \
            OLD_PWD TESTS_PASS render_pass eos_token";
        for name in names.split_whitespace().chain([""]) {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
