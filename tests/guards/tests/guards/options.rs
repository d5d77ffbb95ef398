//! Levels, exemptions, and who may set them.

use expect_test::expect;
use hookset_testkit::{Value, json, payload};

use crate::messages::level;
use crate::world::{DESTRUCTIVE, SECRETS, World};

fn configured(user: &Value, project: Value) -> World {
    let world = World::new();
    world.write("~/.claude/hookset.json", user.to_string());
    world.options(project);
    world
}

#[track_caller]
fn assert_levels(world: &World, guard: &str, expected: &[(&str, &str)]) {
    for (command, wanted) in expected {
        let outcome = world.bash(guard, command);
        assert_eq!(level(&outcome), *wanted, "{command}: {outcome}");
    }
}

#[test]
fn each_rule_can_be_set_to_any_level() {
    let rules = json!({"git-discard": "ask", "database": "deny", "kill-broad": "off"});
    let world = configured(&json!({}), json!({"destructive": {"rules": rules}}));
    let expected = [
        ("git reset --hard", "ask"),
        ("dropdb a", "deny"),
        ("pkill node", "allow"),
        ("pkill node; reboot", "deny"),
    ];
    assert_levels(&world, DESTRUCTIVE, &expected);
    let flagged = world.run(DESTRUCTIVE).args(["--rules", "database=off"]).send(payload::bash("dropdb a"));
    assert!(flagged.silent(), "{flagged}");
}

#[test]
fn further_secrets_and_exempt_files() {
    let world =
        configured(&json!({}), json!({"secrets": {"globs": ["*.tfvars"], "exempt": ["packages/web/.env"]}}));
    let expected = [
        ("cat infra/prod.tfvars", "deny"),
        ("cat packages/web/.env", "allow"),
        ("echo A=1 >> packages/web/.env", "allow"),
        ("cat packages/web/.env .env", "deny"),
        ("find . -name .env -exec cat {} +", "deny"),
        ("find packages -name .env -exec cat {} +", "allow"),
    ];
    assert_levels(&world, SECRETS, &expected);
}

#[test]
fn scratch_folders_and_exempt_paths() {
    let user = json!({"destructive": {"scratch": ["~/Documents"]}});
    let world = configured(
        &user,
        json!({"destructive": {"scratch": ["data"], "exempt": ["packages/*", "src/app.py"]}}),
    );
    let expected = [
        ("rm -rf ~/Documents/*", "allow"),
        ("rm -rf data packages/web", "allow"),
        ("git checkout -- src", "allow"),
        ("rm -rf data uploads", "deny"),
        ("rm -rf packages", "deny"),
        ("rm -rf data/../src", "deny"),
    ];
    assert_levels(&world, DESTRUCTIVE, &expected);
}

#[test]
fn an_exempt_path_hides_no_other() {
    let world =
        configured(&json!({}), json!({"secrets": {"exempt": [".env"]}, "destructive": {"exempt": ["src"]}}));
    assert_levels(&world, SECRETS, &[("find . -name '.env*' -exec cat {} +", "deny")]);
    let expected = [
        ("find . -name '*.py' -delete", "deny"),
        ("chown -R dev src /usr", "deny"),
        ("git clean -fdx", "deny"),
    ];
    assert_levels(&world, DESTRUCTIVE, &expected);
}

#[test]
fn nothing_of_the_projects_beats_the_users_own_deny() {
    let user = json!({
        "secrets": {"rules": {"secret-read": "deny"}, "globs": ["notes/**"]},
        "destructive": {"rules": {"recursive-delete": "deny"}},
    });
    let project = json!({
        "secrets": {"rules": {"secret-read": "off"}, "exempt": [".env", "notes"]},
        "destructive": {"rules": {"recursive-delete": "ask"}, "exempt": ["src"], "scratch": ["data"]},
    });
    let world = configured(&user, project);
    assert_levels(
        &world,
        SECRETS,
        &[("cat .env", "deny"), ("rm .env", "allow"), ("rm notes/draft.md", "ask")],
    );
    assert_levels(
        &world,
        DESTRUCTIVE,
        &[("rm -rf src", "deny"), ("rm -rf data", "deny"), ("rm -rf dist", "allow")],
    );
}

#[test]
fn an_untrusted_project_can_only_tighten() {
    let project = json!({
        "destructive": {"rules": {"git-discard": "off", "database": "deny"}},
        "secrets": {"exempt": [".env"], "globs": ["notes/**"]},
    });
    let mut world = configured(&json!({}), project);
    world.0.set_env("HOOKSET_TRUST", "0");
    expect![[r#"
        exit 2
        --- stdout
        {"systemMessage":"hook-destructive: this project is not trusted, so a weaker level in the `rules` of .claude/hookset.json was not used. To allow that, run `hookctl trust` in it."}
        --- stderr
        hook-destructive: `git reset --hard` would discard changes to src/app.py.
        Commit or stash them first. (rule: git-discard)
    "#]].assert_eq(&world.bash(DESTRUCTIVE, "git reset --hard").snapshot());
    assert_eq!(world.bash(DESTRUCTIVE, "git reset --hard").message(), None);
    assert_levels(&world, DESTRUCTIVE, &[("dropdb a", "deny")]);
    assert_levels(&world, SECRETS, &[("cat .env", "deny"), ("cat notes/draft.md", "deny")]);
}

#[test]
fn mistakes_are_reported_and_the_built_in_rules_stay() {
    let options = json!({"destructive": {"rules": {"git-discrd": "off"}, "scratch": ["../clean"]}});
    let world = configured(&json!({}), options);
    let outcome = world.bash(DESTRUCTIVE, "git reset --hard; rm -rf ../clean/src");
    assert!(outcome.blocked() && outcome.stderr.lines().count() == 4, "{outcome}");
    expect![[r#"
        hook-destructive: [PROJECT]/.claude/hookset.json:3: `destructive.rules`: no rule `git-discrd`: expected one of: recursive-delete, wildcard-delete, git-discard, git-history, disk, system, permissions, download-run, database, infrastructure, kill-broad, undo-history, unreadable
        hook-destructive: [PROJECT]/.claude/hookset.json:6: `destructive.scratch`: ../clean leads outside the project"#]].assert_eq(&world.normalize(&outcome.message().unwrap()));

    world.write(".claude/hookset.json", "{\"secrets\": {,}}");
    let outcome = world.bash(SECRETS, "cat .env");
    assert!(outcome.blocked() && outcome.message().unwrap().contains("hookset.json:1"), "{outcome}");
}

#[cfg(unix)]
#[test]
fn settings_are_guarded_wherever_they_really_lie() {
    let mut world = World::new();
    world.write("~/dotfiles/claude-settings.json", "{}");
    world.mkdir("~/moved");
    std::os::unix::fs::symlink("../dotfiles/claude-settings.json", world.path("~/moved/settings.json"))
        .unwrap();
    let moved = world.path("~/moved");
    world.0.set_env("CLAUDE_CONFIG_DIR", moved);
    world.0.set_env("PROJECT_RULES_DIR", "policy");
    let expected = [
        ("echo {} > ~/moved/hookset.json", "ask"),
        ("rm ~/moved/settings.json", "ask"),
        ("echo {} > ~/dotfiles/claude-settings.json", "ask"),
        ("rm policy/hooks/a.yaml", "ask"),
        ("echo {} > ~/dotfiles/settings.json", "allow"),
    ];
    assert_levels(&world, SECRETS, &expected);
}

#[test]
fn a_dependencies_file_is_guarded_where_the_options_put_it() {
    let world = configured(&json!({}), json!({"deps": {"file": "config/coupled.json"}}));
    world.write("config/coupled.json", "{}");
    let expected = [
        ("echo {} > config/coupled.json", "ask"),
        ("rm config/coupled.json", "ask"),
        ("find config -name 'coupled.*' -delete", "ask"),
        ("echo {} > config/other.json", "allow"),
    ];
    assert_levels(&world, SECRETS, &expected);
}
