//! Secrets that are in none of the user's files, and that only their place gives away.

use hookset::Project;
use hookset_secrets::{Redactor, Stream};
use hookset_testkit::{Sandbox, token};

/// `§` stands for the secret.
const NOTATIONS: &[&str] = &[
    "ACME_API_KEY=§",
    "export ACME_TOKEN=\"§\"",
    "declare -x ACME_SECRET='§'",
    "+ ACME_PAT=§ make deploy",
    "$env:ACME_TOKEN = '§'",
    "ENV ACME_TOKEN §",
    "ACME_DSN=§",
    "ACME_CONNECTION_STRING=§",
    "ACME_CONFIG_KEY=§",
    "ACME_TOKEN ?= §",
    "      - ACME_TOKEN=${ACME_TOKEN:-§}",
    "./a/b.env:12:ACME_TOKEN=§",
    "\x1b[32mACME_TOKEN\x1b[0m=\x1b[1m§\x1b[0m",
    "\x1b[1;34m\"token\"\x1b[0m\x1b[1;39m: \x1b[0m\x1b[0;32m\"§\"\x1b[0m",
    r#"  "Env": ["PATH=/bin", "ACME_API_KEY=§", "A=1"]"#,
    r#"{"AccessKeyId":"a","SecretAccessKey":"§","Expiration":"soon"}"#,
    r#"{"body": "{\"client_secret\":\"§\"}"}"#,
    r#"{"a": "{\"b\": \"{\\\"apiKey\\\": \\\"§\\\"}\"}"}"#,
    r#"{"log": "A=1\nACME_TOKEN=§\nB=2"}"#,
    r#"{"auths": {"r.test": {"auth": "§"}}}"#,
    "environment:\n  ACME_API_KEY: §\n  PORT: 80",
    "api_key: >-\n  §\n",
    "api_key: § # rotated\r\n",
    "[acme]\napi_key = \"§\"",
    "[default]\naws_secret_access_key = §\n",
    "acme.api.key=§",
    "spring.datasource.password=§",
    "<server><password>§</password></server>",
    r#"<add key="AcmeApiKey" value="§" />"#,
    r#"<add value="§" key="AcmeApiKey" />"#,
    r#"<entry key="acme.token">§</entry>"#,
    r#"<acme apiKey="§"/>"#,
    "<property>\n  <name>fs.s3a.secret.key</name>\n  <value>§</value>\n</property>",
    "<key>ACME_TOKEN</key>\n<string>§</string>",
    "env:\n- name: PORT\n  value: \"80\"\n- name: ACME_TOKEN\n  value: §\n",
    r#"[{"name":"ACME_TOKEN","value":"§"}]"#,
    r#"[{"value":"§","name":"ACME_TOKEN"}]"#,
    "{\n  \"Name\": \"/prod/db/password\",\n  \"Type\": \"SecureString\",\n  \"Value\": \"§\"\n}",
    "\"db_password\": {\n  \"sensitive\": true,\n  \"value\": \"§\"\n}",
    "variable \"acme_token\" {\n  type    = string\n  default = \"§\"\n}",
    "  + client_secret = \"§\"",
    "{'user': 'app', 'password': '§'}",
    "Settings(debug=True, api_key='§', port=1)",
    "api_key=SecretStr('§')",
    "api_key: str = \"§\"",
    "const API_KEY: &str = \"§\";",
    "apiKey := \"§\"",
    "os.environ[\"ACME_TOKEN\"] = \"§\"",
    "os.getenv(\"ACME_TOKEN\", \"§\")",
    "process.env.ACME_TOKEN || '§'",
    "client.setApiKey(\"§\");",
    "{:api_key=>\"§\", :a=>1}",
    "#<Client @access_token=\"§\">",
    "define('ACME_SECRET', '§');",
    "    [api_key] => §\n",
    "{Host:db Token:§ Port:1}",
    "password   = '§'\n\n    def connect(password):",
    "GET /x?page=1&auth_key=§&b=2 HTTP/1.1",
    "https://a.test/x?key=§",
    "next=%2Fx%3Faccess_token%3D§%26b%3D2",
    "Server=db;User Id=app;Password=§;Encrypt=true",
    "STORE_CONNECTION_STRING=\"Protocol=https;AccountName=a;AccountKey=§;Suffix=b\"",
    "host=db user=app password=§ dbname=app",
    "DATABASE_URL=postgres://app:§@db:5432/app",
    r#"{"url":"redis:\/\/:§@cache"}"#,
    "DSN=root:§@tcp(db)/app",
    "> Authorization: Bearer §\r\n",
    "{'Authorization': 'Token §'}",
    "> Authorization: AcmeKey §\r\n",
    "> Authorization: Digest username=\"dev\", response=\"§\"\r\n",
    "> X-Api-Key: §\r\n",
    "> Cookie: theme=dark; session=§; lang=en\r\n",
    "< set-cookie: sid=§; Path=/; HttpOnly",
    "app 41 0.0 /usr/bin/server --db-password=§ --port 80",
    "app 41 0.0 /usr/bin/server --api-key § --port 80",
    "app 42 0.0 mysql -u root -p§ app",
    "app 43 0.0 redis-cli -a § ping",
    "app 44 0.0 curl -u dev:§ a.test",
    "machine a.test login dev password §",
    "API Key: §",
    "Incorrect API key provided: §",
    "\"Cmd\": [\n    \"--requirepass\",\n    \"§\"\n]",
    "command:\n  - --api-key\n  - §\n  - --verbose\n",
    "get(url, auth=('admin', '§'))",
    "CREATE USER app IDENTIFIED BY '§';",
    "token                §\ntoken_duration       768h",
    "│ ACME_TOKEN │ § │",
    "| ACME_TOKEN | § |",
    "NAME    TOKEN    AGE\n----    -----    ---\nci      §    2d\n",
    "User name,Secret access key\nci,§\n",
];

fn redactor(sandbox: &Sandbox) -> Redactor {
    Redactor::read_only(&Project::find(&sandbox.path(".")))
}

fn values() -> Vec<String> {
    let hex = |seed, length| token::from_alphabet("0123456789abcdef", seed, length);
    vec![
        token::random(1, 24),
        hex(2, 32),
        [8, 4, 4, 4, 12].map(|length| hex(length as u64, length)).join("-"),
        token::from_alphabet("abcdefghijklmnopqrstuvwxyz", 3, 32),
        format!("{}+{}/{}==", token::random(4, 9), token::random(5, 20), token::random(6, 11)),
        format!(
            "4821|{}.{}~{}:{}",
            token::random(7, 12),
            token::random(8, 6),
            token::random(9, 8),
            hex(10, 8)
        ),
    ]
}

/// The text with `§` for each placeholder.
fn marked(text: &str) -> String {
    hookset_secrets::placeholders(text).fold(text.into(), |text: String, found| text.replace(found, "§"))
}

#[test]
fn a_generated_value_is_hidden_whole_in_every_notation() {
    let sandbox = Sandbox::new();
    let (redactor, mut wrong) = (redactor(&sandbox), Vec::new());
    for notation in NOTATIONS {
        for value in values() {
            let text = notation.replace('§', &value);
            let shown = redactor.output(&text);
            if marked(&shown) != *notation || redactor.output(&shown) != shown {
                wrong.push(shown.to_string());
            }
            assert!(redactor.find(text.as_bytes()).iter().all(|find| !find.is_sure()), "{text}");
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_cut_or_pause_lets_a_part_of_one_through() {
    let (sandbox, value, mut wrong) = (Sandbox::new(), token::random(1, 24), Vec::new());
    // In these, nothing before the value says that it is a secret.
    let is_named_late =
        |notation: &str| notation.contains("value=\"§\" key") || notation.contains("§\",\"name");
    for notation in NOTATIONS.iter().filter(|notation| !is_named_late(notation)) {
        let text = notation.replace('§', &value);
        let start = notation.find('§').unwrap();
        for cut in [start / 2, start, start + 1, start + 5, start + 23, start + 24] {
            let (mut stream, mut out) = (Stream::new(redactor(&sandbox)), Vec::new());
            for piece in [&text.as_bytes()[..cut], &text.as_bytes()[cut..]] {
                stream.push(piece, &mut out);
                stream.pause(&mut out);
            }
            stream.finish(&mut out);
            let shown = String::from_utf8(out).unwrap();
            // A word that only spaces lead to is held once it looks generated.
            let may_start = marked(&shown).replace(&format!("{}§", &value[..cut.saturating_sub(start)]), "§");
            if marked(&shown) != *notation
                && (cut > start + 5 || may_start != *notation || notation.contains("=§"))
            {
                wrong.push(shown);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_password_that_a_person_chose_is_hidden_where_its_place_is_plain() {
    let sandbox = Sandbox::new();
    for notation in
        ["DB_PASSWORD=§", "\"DB_PASS=§\",", "pg://app:§@db", "psql --password=§ db", "mysql -p§ db"]
    {
        for password in ["Tr0ub4dor-horse9", "Winter_2031!", "k#9Lp$2xQ!mZ"] {
            assert_eq!(marked(&redactor(&sandbox).output(&notation.replace('§', password))), notation);
        }
    }
}

#[test]
fn an_address_of_gos_needs_no_name() {
    let (sandbox, notation) = (Sandbox::new(), "main.go:12: cannot open root:§@tcp(db:3306)/app");
    assert_eq!(marked(&redactor(&sandbox).output(&notation.replace('§', &token::random(1, 24)))), notation);
}

#[test]
fn a_token_that_marks_break_up_is_not_taken_for_words() {
    let token = ["glpat", "mAD3", "MoDr_V", "cr0IreXe"].join("-");
    assert_eq!(marked(&redactor(&Sandbox::new()).output(&token)), "§");
}

#[test]
fn an_address_that_is_its_own_password_loses_its_path() {
    let (sandbox, value) = (Sandbox::new(), token::random(1, 24));
    for notation in ["ACME_WEBHOOK_URL=https://a.test/hooks/§", "ACME_DSN=https://§@o1.a.test/42"] {
        assert_eq!(marked(&redactor(&sandbox).output(&notation.replace('§', &value))), notation);
    }
}

#[test]
fn any_text_gives_whole_characters() {
    let sandbox = Sandbox::new();
    let (redactor, value) = (redactor(&sandbox), token::random(1, 24));
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..4_000 {
        let piece = |_| {
            let notation =
                rng.choice(NOTATIONS).unwrap().replace('§', rng.choice([&value, "é", ""]).unwrap());
            let [a, b] = [(); 2].map(|()| notation.floor_char_boundary(rng.usize(..notation.len() + 8)));
            notation[if rng.bool() { 0 } else { a.min(b) }..a.max(b)].to_owned()
        };
        let text: String = (0..3).map(piece).collect();
        assert!(
            redactor.find(text.as_bytes()).iter().all(|find| text.get(find.range.clone()).is_some()),
            "{text:?}"
        );
        assert_eq!(hookset_secrets::mask(&text).len(), text.len(), "{text:?}");
    }
}

#[test]
fn code_and_identifiers_stay() {
    let sandbox = Sandbox::new();
    let redactor = redactor(&sandbox);
    let hash = token::from_alphabet("0123456789abcdef", 1, 40);
    for text in [
        "password = get_password(); token = base64.b64decode(x509Cert); secret: Option<Sha256Hmac>,",
        "api_key = settings.OAUTH2_CLIENT_KEY_V2\nprivate_key = ed25519_private_key\ntoken: OAuth2AccessToken",
        "password = \"test123\"; token = 'fake-token-1'; API_KEY=abcdef1234567890; secret: \"your-secret-here\"",
        "key: \"ecdsa-sha2-nistp256\", secret_key = \"aes-256-gcm\", key = \"§\"",
        "http://user:pass@host postgres://app:${DB_PASSWORD}@db http://localhost:3000/@me",
        "NextToken: §\npublic_key = \"§\"\ntoken_id: §\nGPG_KEY=§\nchecksum/secret: §",
        "- name: ACME_TOKEN\n  valueFrom:\n    secretKeyRef:\n      name: acme\n- name: GIT_SHA\n  value: §",
        "§ Rotate the token\n§ Fix the password\ncommit §",
        "NAME                  TYPE\ndefault-token-x7k2p   kubernetes.io/service-account-token\n",
        "FirebaseAuth: §\na.test/go/auth v0.0.0-20230101123456-3f2b8c1e9a4d\ndocker://python:3.11-slim@sha256:§",
        "<set to the key 'url' in secret 'acme-7d9f8b6c5d'>\n\"AWS::IAM::AccessKey\": \"§\"",
        "secretName: acme-tls-7d9f8b6c5d\nPWD=/home/dev/app2\n--- PASS: TestX509v3 (0.00s)",
        "  feature/reset-password   § Add it\nCache restored from key: Linux-cargo-§\nUSDC_TOKEN = '0x§'\nPWD=/tmp/§",
        "DB_PASSWORD: process.env.DB2_PASSWORD,\nRESET_PASSWORD: 'auth/v2/reset-password',\nBAD_PASSWORD: 'AUTH_1002',",
        "docker run --name mongo -p 27017:27017/tcp mongo\ncommand:\n  - --no-auth\n  - --listen=0.0.0.0:8080\n",
        "SSH_KEY=/run/secrets/id_ed25519\nDB_SECRET=arn:aws:secretsmanager:eu-west-1:1:secret:db-Xy7Qk2",
    ] {
        let text = text.replace('§', &hash);
        assert_eq!(redactor.output(&text), text);
    }
}
