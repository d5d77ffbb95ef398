//! A run's usual name, subcommands, options and operands.

use crate::world::World;

/// The last run of each command, as `NAME SUBCOMMANDS | OPTIONS | OPERANDS`.
fn check(cases: &[(&str, &str)]) {
    let world = World::new();
    for (command, expected) in cases {
        let effects = world.effects(command);
        let run = effects.runs.last().unwrap();
        let mut parts = vec![run.canonical().to_owned()];
        parts.extend(run.subcommands().iter().map(ToString::to_string).chain(["|".into()]));
        parts.extend(run.flags().map(|flag| match &flag.value {
            Some(value) => format!("{}={value}", flag.name),
            None => flag.name.clone(),
        }));
        parts.push("|".into());
        parts.extend(run.operands().iter().map(ToString::to_string));
        assert_eq!(parts.join(" "), *expected, "{command}");
    }
}

#[test]
fn git_and_gh_are_read_as_they_read_themselves() {
    check(&[
        ("git commit -nm x", "git commit | -n -m=x |"),
        ("git commit -m '--no-verify' a", "git commit | -m=--no-verify | a"),
        ("git commit -mno -Skey -uno", "git commit | -m=no -S=key -u=no |"),
        ("git commit -S --no-verif --mess x", "git commit | -S --no-verify --message=x |"),
        ("git -C src commit --author Bob -- -n", "git commit | -C=src --author=Bob | -n"),
        ("git push -uo ci.skip --force origin main", "git push | -u -o=ci.skip --force | origin main"),
        ("git stage --chmod +x a", "git add | --chmod=+x | a"),
        ("git merge -X ours -m -n topic", "git merge | -X=ours -m=-n | topic"),
        ("git rebase --onto main old", "git rebase | --onto=main | old"),
        ("git am -3 --whitespace fix a.patch", "git am | -3 --whitespace=fix | a.patch"),
        ("git cherry-pick -xm 1 abc", "git cherry-pick | -x -m=1 | abc"),
        ("git tag -am -f v1", "git tag | -a -m=-f | v1"),
        ("git stash -um note -- a", "git stash | -u -m=note | a"),
        ("gh gist new -pd note a.txt", "gh gist create | -p -d=note | a.txt"),
    ]);
}

#[test]
fn aliases_have_one_name_and_subcommands_inherit_options() {
    check(&[
        ("finch volume prune -f", "docker volume | -f | prune"),
        ("docker-compose -f a.yml down -v", "docker compose down | -f=a.yml -v |"),
        ("k delete --cluster prod ns shop", "kubectl delete | --cluster=prod | ns shop"),
        ("python3.12 -W ignore a.py -x", "python | -W=ignore | a.py -x"),
        ("tofu apply -auto-approve", "terraform apply | -auto-approve |"),
        ("ssh -p 22 host -t", "ssh | -p=22 -t | host"),
        ("stranger -ab c", "stranger | -ab -a -b | c"),
    ]);
}

#[test]
fn an_option_before_the_subcommand_is_not_its_own() {
    let effects = World::new().effects("git -C src switch topic; kubectl -o yaml get pods");
    assert!(!effects.runs[0].has("-C") && effects.runs[0].global_flags()[0].is("-C"));
    assert_eq!(effects.runs[1].value("-o").unwrap(), "yaml");
}
