//! `doctor` on the secrets that lie in the checkout.

use expect_test::expect;
use hookset_testkit::{Sandbox, json, token};

use crate::setup::with_installed;
use crate::{hookctl, succeed};

fn redacting() -> Sandbox {
    let sandbox = with_installed(&["hook-redact"]);
    succeed(&sandbox, "add hook-redact --scope project");
    sandbox
}

/// What follows the lines about things that work.
fn problems(sandbox: &Sandbox) -> String {
    let told = hookctl(sandbox, "doctor").stdout;
    told.split_once("\n\n").map_or(&*told, |(_, problems)| problems).into()
}

#[test]
fn a_secret_in_an_ignored_file_of_no_known_name_is_found() {
    let sandbox = redacting();
    sandbox.write(".gitignore", ".env\nlive.cfg\n*.log\n");
    sandbox.write(".env.example", "DEMO_PASSWORD=Sh4red!by-all\n");
    sandbox.git_init().commit("Start");
    sandbox.write(".env", format!("API_KEY={}\nDEMO_PASSWORD=Sh4red!by-all\n", token::random(1, 24)));
    sandbox.write("run.log", format!("token={}\n", token::random(2, 24)));
    assert_eq!(problems(&sandbox), "No problems\n");

    sandbox.write("deploy/live.cfg", format!("port = 80\napi_key = {}\n", token::random(3, 24)));
    expect![[r#"
        error: the value of api_key in deploy/live.cfg would not be hidden
        fix: add the file to `secrets.globs` in hookset.json, or to `secrets.exempt` if that is no secret

        1 problem
    "#]]
    .assert_eq(&problems(&sandbox));
    for options in [json!({"globs": ["live.cfg"]}), json!({"exempt": ["deploy"]})] {
        sandbox.options(json!({"secrets": options}));
        assert_eq!(problems(&sandbox), "No problems\n");
    }
}

#[test]
#[cfg(unix)]
fn a_fifo_is_reported() {
    let sandbox = redacting();
    assert_eq!(sandbox.program("mkfifo").arg(".env").output().code, 0);
    expect![[r#"
        error: .env is not covered: it is a FIFO (named pipe), which is never opened
        fix: have its variables in the environment of the agent, as `op run` does, so that they are hidden

        1 problem
    "#]]
    .assert_eq(&problems(&sandbox));
}
