//! What must stay as it is.

use hookset_testkit::{Sandbox, payload, token};

use crate::{HOOK, shown};

#[test]
fn settings_and_stand_ins_are_no_secrets() {
    let sandbox = Sandbox::new();
    let demo = token::random(3, 24);
    let shared = format!("DEMO_TOKEN={demo}\n");
    let env = format!(
        "PORT=3000\nHOST=localhost\nPOSTGRES_PASSWORD=postgres\nADMIN_PASSWORD=changeme\nAPI_KEY=your-api-key-here\n\
         JWT_SECRET=dev-secret\nDATABASE_URL=postgres://postgres:postgres@localhost:5432/app_development\n\
         NODE_ENV=development\nAWS_REGION=eu-west-1\nMODEL=claude-sonnet-4-5-20250929\nTOKEN=${{OTHER_TOKEN}}\n\
         TENANT=3f2b8c1e-9a4d-4e7b-b6c5-1d2e3f4a5b6c\nRELEASE={}\nSSH_KEY=~/.ssh/deploy_key\nUSE_TOKEN=enabled\n\
         REDIS_URL=localhost:6379\nDB_URL=file:./data/dev2.db\nGOOGLE_CREDENTIALS=keys/deploy-2024.json\n\
         LLM=Meta-Llama-3-8B-Instruct\nDEPLOY_KEY=id_ed25519\nSTARTED=2024-01-01T00:00:00Z\n\
         DB_URL=db.internal.company.test\nSTRIPE_PRICE=price_1B5ctH0qq6fOQsi1\nAPP_TITLE=MyApp2024Edition\n\
         API_URL=https://api.example.test/v1\nCLIENT_ID={}\n",
        token::from_alphabet("0123456789abcdef", 4, 40),
        token::random(5, 20),
    );
    sandbox.write(".env", format!("{env}{shared}"));
    sandbox.write(".env.example", shared);
    assert_eq!(shown(&sandbox, &format!("{env}{demo}")), format!("{env}{demo}"));
}

#[test]
fn code_documents_and_lock_files_stay() {
    let begin = format!("-----BEGIN {}-----", "PRIVATE KEY");
    let text = format!(
        "password = \"hunter22\"; token = read_token(); API_KEY=abc123 make\n\
         \"integrity\": \"sha512-{}==\"\nchecksum = \"{}\"\nghp_{} AKIAIOSFODNN7{} sk-ant-api03-...\n\
         hf_hub_download_with_a_very_long_name_indeed task-{} sk-learn-is-not-a-token-however-long-it-gets\n\
         if text.starts_with(\"{begin}\") {{ return parsePrivateKeyFromPemEncodedString(text) }}\n\
         -----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n",
        token::random(6, 86),
        token::from_alphabet("0123456789abcdef", 7, 64),
        "x".repeat(36),
        "EXAMPLE",
        token::random(8, 40),
        token::random(9, 64),
    );
    let outcome = crate::planted().run(HOOK).send(payload::read("notes.md").succeeded(&text));
    assert!(outcome.silent(), "{outcome}");
}

#[test]
fn a_password_that_is_also_a_name_stays_as_the_name() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", "DB_NAME=bookshop_dev2\nDB_PASSWORD=bookshop_dev2\n");
    assert_eq!(shown(&sandbox, "created bookshop_dev2"), "created bookshop_dev2");
    sandbox.write(".env", "DB_URL=pg://bookshop_dev2:bookshop_dev2@db\nSTORAGE_KEY=user_preferences\n");
    assert_eq!(shown(&sandbox, "bookshop_dev2 user_preferences"), "bookshop_dev2 user_preferences");
}

#[test]
fn identifiers_in_a_state_file_stay() {
    let (sandbox, id, password) = (Sandbox::new(), token::random(10, 20), token::random(11, 20));
    sandbox
        .write("infra/terraform.tfstate", format!(r#"{{"zone": "{id}", "master_password": "{password}"}}"#));
    assert_eq!(shown(&sandbox, &format!("{id} {password}")), format!("{id} [redacted: master_password]"));
}
