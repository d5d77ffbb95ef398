//! Package scripts, and script files that the agent wrote. None of them is run.

use expect_test::expect;
use hookset_testkit::payload;
use serde_json::json;

use crate::world::{DESTRUCTIVE, SECRETS, World};

#[track_caller]
fn check(world: &World, commands: &str, stops: bool) {
    for command in commands.lines().map(str::trim) {
        assert_eq!(world.stops("project", &payload::bash(command)), stops, "{command}");
    }
}

/// The world, with the untracked output `lib` and `.tshy`, and the tracked output `api-docs`.
fn world() -> World {
    let world = World::new();
    for file in ["lib/a.js", ".tshy/a.js", "api-docs/a.html", "packages/web/src/a.ts"] {
        world.write(file, "text\n");
    }
    world.git(&["add", "api-docs", "packages/web/src"]);
    world
}

#[test]
fn a_package_script_is_found_however_it_is_started() {
    let world = world();
    let scripts = json!({
        "wipe": "rm -rf src", "wipe:all": "npm run wipe", "loop": "npm run loop", "remove": "rimraf", "lint": "eslint .",
        "pretest": "prisma migrate reset --force", "test": "jest", "ship": "true", "postship": "cat .env", "prelost": "rm -rf src",
    });
    let manifest = json!({ "workspaces": ["packages/*"], "scripts": scripts });
    world.write("package.json", format!("\u{feff}{manifest:#}").replace('\n', "\r\n"));
    let web = json!({ "name": "@shop/web", "scripts": { "nuke": "rm -rf src", "wipe": "true", "postinstall": "rm -rf ~/Documents" } });
    world.write("packages/web/package.json", web.to_string());
    world.write(
        "composer.json",
        r#"{"scripts": {"fresh": ["@clear", "@php artisan db:seed"], "clear": "@php artisan db:wipe"}}"#,
    );
    world.write("deno.json", r#"{"tasks": {"wipe": {"command": "rm -rf src"}}}"#);
    let harmful = "npm run wipe
        npm run -s wipe:all
        pnpm wipe
        nr wipe
        node --run wipe
        npx concurrently npm:lint npm:wipe
        yarn run wipe
        bun run wipe
        cd docs && npm run wipe
        npm test
        npm run ship
        npm run remove -- src
        pnpm run remove src
        npx run-s lint 'wipe:*'
        npm --prefix packages/web run nuke
        npm run nuke -w @shop/web
        npm run nuke --workspace=packages/web
        npm run nuke --workspaces --if-present
        pnpm --filter web nuke
        pnpm -r run nuke
        pnpm -C packages/web install
        yarn workspace @shop/web nuke
        yarn workspace @shop/web prisma migrate reset
        yarn workspaces foreach -A run nuke
        bun run prisma migrate reset
        composer fresh
        deno task wipe";
    check(&world, harmful, true);
    let harmless = "npm run
        npm run lint
        npm run loop
        node --run test
        npx concurrently npm:lint
        npm run lost
        npm run nuke
        npm install
        npm view wipe
        npm test --ignore-scripts
        npm run remove -- dist
        npm run ship > /dev/null
        npm run wipe -w @shop/web
        yarn workspace @shop/web wipe
        pnpm --filter api nuke
        pnpm -C packages/web install left-pad
        docker exec app npm run wipe";
    check(&world, harmless, false);
    let said = [(DESTRUCTIVE, "npm run wipe:all"), (DESTRUCTIVE, "pnpm -r nuke"), (SECRETS, "npm run ship")]
        .map(|(guard, command)| {
            world.bash(guard, command).reason().unwrap().lines().next().unwrap().to_owned()
        });
    expect![[r#"
        hook-destructive: `rm -rf src` in the script `wipe` of package.json would delete src, which no build makes again.
        hook-destructive: `rm -rf src` in the script `nuke` of packages/web/package.json would delete packages/web/src, which no build makes again.
        hook-secrets: `cat .env` in the script `postship` of package.json would show .env, which is an env file."#]].assert_eq(&said.join("\n"));
}

#[test]
fn only_what_a_package_script_is_certain_to_do_counts() {
    let world = world();
    let uncertain = r#"rm -rf dist node_modules && tsc
        rimraf lib .tshy
        rimraf api-docs && typedoc
        rm -rf lib/* ~/.cache/metro ../other/dist
        rm -rf "$OUT" src/$NAME $(cat list)
        eval "$SETUP"; $RM -rf src
        jest || git reset --hard
        [ -n "$CI" ] && rm -rf src
        if [ "$CI" = true ]; then cat .env; fi
        if which x; then d=src; else d=dist; fi; rm -rf $d
        case $MODE in fresh) dropdb shop;; esac
        [ -n "$CI" ] || exit 0; rm -rf src
        tsc; cd made; rm -rf *
        unused() { rm -rf src; }
        node -e "start(require('fs').readFileSync('.env'))"
        rm -rf src 'never closed
        git stash -u && git reset --hard"#;
    let certain = r#"rm -rf data
        rimraf api-docs
        rimraf src && tsc
        rm -rf uploads/*
        rm -rf ./*
        rm -rf ~/Documents
        tsc && git reset --hard
        [ -d data ] && rm -rf data
        which psql || exit 1; dropdb shop
        cd missing; rm -rf *
        docker compose down -v
        echo $API_KEY"#;
    for (scripts, stops) in [(uncertain, false), (certain, true)] {
        for script in scripts.lines().map(str::trim) {
            world.write("package.json", json!({ "scripts": { "x": script } }).to_string());
            assert_eq!(world.stops("project", &payload::bash("npm run x")), stops, "{script}");
        }
    }
}

fn agent_writes(world: &World, file: &str, text: &str) {
    let call = payload::tool("Write", json!({ "file_path": world.path(file), "content": text }));
    assert_eq!(world.run("hook-undo").send(call.clone()).code, 0);
    world.write(file, text);
    assert_eq!(world.run("hook-undo").send(call.succeeded("")).code, 0);
}

#[test]
fn a_script_file_counts_if_the_agent_wrote_it() {
    let world = world();
    world.write("theirs.sh", "rm -rf ~/Documents\n");
    world.write("package.json", r#"{"scripts": {"x": "bash x.sh"}}"#);
    let python = "#!/usr/bin/env python3\nimport shutil, sys\n\ndef unused():\n    shutil.rmtree('src')\n\n\
        def main():\n    if '--all' in sys.argv:\n        log()\n\n        shutil.rmtree('src')\n    LAST\n\n\
        if __name__ == '__main__':\n    main()\n";
    let javascript = "const fs = require('fs');\nif (process.env.ALL) {\n  fs.rmSync('src', {recursive: true});\n} else \
        fs.rmSync('docs', {recursive: true});\n";
    for (file, text) in [
        ("x.sh", "#!/bin/sh\nset -e\nrm -rf ~/Documents\n"),
        ("long.sh", &format!("{}cat .env\n", "# A long comment.\n".repeat(500))),
        (
            "scripts/do.sh",
            "cd \"$(dirname \"$0\")/..\"\ncase $1 in\nwipe) rm -rf \"$2\";;\n*) rm -rf lib;;\nesac\n",
        ),
        ("lib.sh", "wipe() { rm -rf src; }\nAPI_KEY=1\n"),
        ("x.py", &python.replace("LAST", "shutil.rmtree('data')")),
        ("safe.py", &python.replace("LAST", "print(connect(open('.env').read()))")),
        ("x.js", &format!("{javascript}if (fs.existsSync('data')) fs.rmSync('data', {{recursive: true}});")),
        ("safe.js", javascript),
        ("scripts/x.ps1", "if (Test-Path data) { Remove-Item \"$PSScriptRoot/../data\" -Recurse }\n"),
        (
            "safe.ps1",
            "param([switch]$All)\nif ($All) { Stop-Process -Name node } else { exit }\nri src -Recurse\n",
        ),
    ] {
        agent_writes(&world, file, text);
    }
    let harmful = "bash x.sh\n./x.sh\nsource x.sh\nsh < x.sh\ncat x.sh | bash\nnpm run x\nsh long.sh\nscripts/do.sh wipe notes\npython3 x.py\n./x.py\nnode x.js";
    check(&world, harmful, true);
    let harmless = "bash theirs.sh\n. ./lib.sh\nbash -n x.sh\ncat x.sh\nscripts/do.sh build notes\npython3 safe.py\nnode safe.js";
    check(&world, harmless, false);
    check(&world, "python -m x\npwsh scripts/x.ps1\npowershell -ep Bypass -File 'scripts\\x.ps1'", true);
    assert!(world.stops("project", &payload::tool("PowerShell", json!({"command": r"& .\scripts\x.ps1"}))));
    check(&world, "python -m safe\npwsh -File safe.ps1", false);
    check(&world, "source .env; echo $API_KEY", true);
    let said = world.bash(DESTRUCTIVE, "bash theirs.sh; bash x.sh");
    expect!["hook-destructive: `rm -rf ~/Documents` in the script x.sh would delete ~/Documents, outside the project."].assert_eq(said.reason().unwrap().lines().next().unwrap());
}
