//! The ways in which people write an env file, and the passwords that are also ordinary words.

use hookset_testkit::{Sandbox, token};

use super::{password, shown_each_time};
use crate::shown;

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn assert_hidden(files: impl IntoIterator<Item = (Vec<u8>, String)>) {
    let (sandbox, mut printed) = (Sandbox::new(), String::new());
    for (number, (bytes, value)) in files.into_iter().enumerate() {
        sandbox.write(format!(".env.{number}"), bytes);
        printed += &format!("{value}\n");
    }
    let shown = shown_each_time(&sandbox, &printed);
    let leaked: Vec<_> =
        shown.lines().filter(|line| !line.starts_with("[redacted: ") || !line.ends_with(']')).collect();
    assert!(leaked.is_empty(), "{leaked:#?}");
}

#[test]
fn every_syntax_gives_its_password() {
    let large = format!("{}A_KEY=PW\n", "SETTING=some value\n".repeat(10_000));
    let texts = [
        "DIR=\"C:\\data\\\"\nA_KEY=\"PW\"",
        "A=\"C:\\a\\\" # note\nB=\"D:\\\"\nA_KEY = \"PW\"",
        "A=\"open\nA_KEY = \"PW\"",
        "A='open\nB=1\nA_KEY: 'PW'",
        "EMAIL_HOST_PASS=PW",
        "export A_KEY=PW;",
        "A_KEY=PW; export A_KEY",
        "A=1;export A_KEY=PW",
        "export A=1 A_KEY=PW B=2",
        "A_KEY=PW && echo done",
        "A_KEY=PW // note",
        "A_KEY=PW ; note",
        "A_KEY=$'PW'",
        "A_KEY=“PW”",
        "A_KEY ?= PW",
        "ENV A_KEY=PW",
        "set \"A_KEY=PW\"",
        "set -gx A_KEY PW",
        "$Env:A_KEY = 'PW'",
        "DSN=root:PW@tcp(db)/app",
        "MYSQL=user:PW@tcp(db:3306)/app?parseTime=true",
        "ORACLE=app/PW@db:1521/x",
        "A=1\n\0A_KEY=PW\0\n",
        "A=1\n\u{feff}A_KEY=PW",
        &large,
    ];
    assert_hidden(
        (0..)
            .zip(texts)
            .map(|(number, text)| (text.replace("PW", &password(number)).into(), password(number))),
    );
}

#[test]
fn every_encoding_gives_its_password() {
    let big_endian = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    let line = |value: &str| format!("A_KEY={value}\r\n");
    let values: Vec<_> = (0..8).map(|number| format!("пä{}", password(number))).collect();
    let files = [
        utf16(&format!("\u{feff}A=1\r\n{}", line(&values[0]))),
        utf16(&line(&values[1])),
        big_endian(&format!("\u{feff}{}", line(&values[2]))),
        [line(&values[3]).into(), utf16("B=2\r\n")].concat(),
        [b"B=2\n".into(), utf16(&line(&values[4]))].concat(),
        [b"B=2\n".into(), utf16(&format!("\u{feff}\r\n{}", line(&values[5])))].concat(),
        [utf16("\u{feff}B=2\r\n"), line(&values[6]).into()].concat(),
        [b"# caf\xe9\n".to_vec(), line(&values[7]).into()].concat(),
    ];
    let ansi = (b"A_KEY=p\xe4ss-w0rd-77\n".into(), "päss-w0rd-77".into());
    assert_hidden(files.into_iter().zip(values).chain([ansi]));
}

#[test]
fn utf16_is_hidden_as_cat_prints_it() {
    let sandbox = Sandbox::new();
    let bytes = utf16(&format!("A_KEY={}\r\n", password(1)));
    sandbox.write(".env", &bytes);
    let shown = shown(&sandbox, str::from_utf8(&bytes).unwrap());
    assert_eq!(shown.replace('\0', ""), "A_KEY=[redacted: A_KEY]\r\n");
}

#[test]
fn hex_is_a_key_unless_its_name_says_otherwise() {
    let sandbox = Sandbox::new();
    let [key, short, image, build] = [(1, 64), (2, 40), (3, 64), (4, 40)]
        .map(|(seed, length)| token::from_alphabet("0123456789abcdef", seed, length));
    sandbox.write(".env", format!("SERPAPI={key}\nWANDB={short}\nIMAGE_DIGEST={image}\nBUILD={build}\n"));
    assert_eq!(
        shown(&sandbox, &format!("{key} {short} {image} {build}")),
        format!("[redacted: SERPAPI] [redacted: WANDB] {image} {build}")
    );
}

#[test]
fn only_a_committed_template_makes_a_value_public() {
    let sandbox = Sandbox::new();
    let [public, ignored, copied] = [1, 2, 3].map(password);
    sandbox.write(".gitignore", ".env\n.env.example\n");
    sandbox.write(".env.sample", format!("A_KEY={public}\n"));
    sandbox.git_init().commit("Start");
    sandbox.write(".env", format!("A_KEY={public}\nB_KEY={ignored}\nC_KEY={copied}\n"));
    sandbox.write(".env.example", format!("B_KEY={ignored}\n"));
    sandbox.write(".env.sample", format!("A_KEY={public}\nC_KEY={copied}\n"));
    let shown = shown_each_time(&sandbox, &format!("{public} {ignored} {copied}"));
    assert_eq!(shown, format!("{public} [redacted: B_KEY] [redacted: C_KEY]"));
}

#[test]
fn a_word_or_a_name_is_hidden_only_as_a_password() {
    for (word, file, text) in [
        ("inventory_app", ".env", "POSTGRES_DB=inventory_app"),
        ("inventory_app", "README", ""),
        ("administrator", "README", ""),
        ("shop-front-2", "README", ""),
        ("shop_front2_dev", "README", ""),
        ("web3market", "package.json", r#"{"name": "@acme/web3market"}"#),
        ("s3_sync_tool", "src/s3_sync_tool/main.py", ""),
        ("orders2go", "compose.yml", "POSTGRES_DB: orders2go\nDB_PASSWORD: orders2go"),
    ] {
        let sandbox = Sandbox::named("shop-front-2");
        sandbox.write(".env", format!("POSTGRES_PASSWORD={word}\n"));
        sandbox.write(file, format!("POSTGRES_PASSWORD={word}\n").repeat(usize::from(file == ".env")) + text);
        let source = format!("import {word}\nfrom {word}.db import password, {word}\nPOSTGRES_USER={word}\n");
        let given = "POSTGRES_PASSWORD=X\n'POSTGRES_PASSWORD' => 'X'\ngetenv(\"POSTGRES_PASSWORD\", \"X\")\npg://app:X@db\nhost=db password=X\n";
        let shown = shown_each_time(&sandbox, &format!("{source}{}", given.replace('X', word)));
        let rest = shown.strip_prefix(&source).unwrap_or_else(|| panic!("{shown}"));
        assert!(!rest.contains(word), "{shown}");
    }
}

#[test]
fn a_password_of_letters_alone_is_no_word() {
    let values =
        ["correct-horse-battery", "nucosekntepk", "aboudekimalotenu", "purple-elephant", "BlueGiraffeSings"];
    assert_hidden(values.map(|value| (format!("DB_PASSWORD={value}").into(), value.into())));
}
