use std::fs;

use crate::{Project, Ran, assert_in_order, walk};

fn committed(scenarios: &[(&str, &str)]) -> Project {
    let project = Project::new();
    project.save("game.ron", "(speed: 1)");
    project.save("other.snap", "---\n---\nanother test's");
    for (name, settings) in scenarios {
        project.save(&format!("scenarios/{name}.ron"), walk(settings));
    }
    assert_eq!(project.eyeline("simulate --accept").status, 0);
    for line in ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"] {
        assert!(project.command("git", line).status().unwrap().success());
    }
    project
}

const SHARED: &str = r#"from: "../game.ron""#;

#[test]
fn it_sorts_out_changed_added_removed_and_renamed_from_any_folder() {
    let project = committed(&[
        ("naïve [1] @a", SHARED),
        ("old", &format!("{SHARED}, yaw: 60")),
        ("gone", "yaw: 5"),
        ("kept", "yaw: 6"),
        ("tiny", "speed: 1"),
    ]);
    assert_in_order(&project.eyeline("diff --base HEAD").out, &["No snapshot differs."]);

    project.save("game.ron", "(speed: 3)");
    project.save("other.snap", "changed");
    project.save("scenarios/added.ron", walk("yaw: 7"));
    project.save("scenarios/tiny.ron", walk("speed: 1.00001"));
    fs::rename(project.path("scenarios/old.ron"), project.path("scenarios/new.ron")).unwrap();
    for name in ["old.snap", "gone.snap", "gone.ron"] {
        fs::remove_file(project.path("scenarios").join(name)).unwrap();
    }
    project.eyeline("simulate");
    assert_in_order(&project.eyeline("diff --base HEAD").errors, &["2 .snap.new left out"]);
    project.eyeline("simulate --accept");
    project.save("scenarios/kept.snap", project.read("scenarios/kept.snap").replace('\n', "\r\n"));

    let ran = project.eyeline("diff --base HEAD");
    let parts = [
        "**2** moved, **1** added, **1** removed, **1** renamed, **1** digest only.",
        "### `speed` 1 → 3 (2)",
        "| `scenarios/naïve [1] @a.ron` | `player.z` -2.000 m at 1.000 s | 0.017 s |",
        "| `scenarios/new.ron` | `player.x` -1.732 m",
        "`scenarios/added.ron`",
        "`scenarios/gone.ron`",
        "`scenarios/old.ron` → `scenarios/new.ron`",
        "<details>",
        "`scenarios/tiny.ron`",
    ];
    assert_in_order(&ran.out, &parts);

    let mut inside = project.prepare("diff --base HEAD --report ../out");
    let inside = Ran::from(inside.current_dir(project.path("scenarios")).output().unwrap());
    assert_eq!((inside.status, inside.out), (0, ran.out));
    assert_eq!(project.read("out/index.html").matches("<a href").count(), 5);
    assert_in_order(
        &project.eyeline("diff --base HEAD scenarios/gone.ron").out,
        &["\n**1** removed.\n"],
    );
}

#[test]
fn a_report_never_shows_a_run_that_is_not_the_snapshot() {
    let project = committed(&[("a", SHARED)]);
    project.save("game.ron", "(speed: 2)");
    project.eyeline("simulate --accept");
    let says_so = || {
        project.eyeline("diff --base HEAD --report out");
        let files = fs::read_dir(project.path("out/eyeline")).unwrap();
        files
            .map(|file| project.read(file.unwrap().path()))
            .any(|it| it.contains("does not give this snapshot"))
    };
    assert!(!says_so());
    project.save("game.ron", "(speed: 3)");
    assert!(says_so());
}

#[test]
fn what_git_can_not_answer_is_a_wrong_call() {
    let project = committed(&[("a", SHARED)]);
    project.save(
        "scenarios/a.snap",
        project.read("scenarios/a.snap").replace("snapshot 1", "snapshot 2"),
    );
    let without_git =
        project.prepare("diff --base HEAD").env("PATH", project.path("none")).output();
    for (ran, cause) in [
        (project.eyeline("diff --base nowhere"), "--base nowhere: is not a commit"),
        (project.eyeline("diff --base=--all"), "is not a commit"),
        (project.eyeline("diff --base HEAD typo"), "typo: is neither here"),
        (project.eyeline("diff --base HEAD"), "upgrade eyeline"),
        (without_git.unwrap().into(), "git: can't be run"),
        (Project::new().eyeline("diff --base HEAD"), "git"),
    ] {
        assert!(ran.status == 2 && ran.errors.contains(cause), "{}", ran.errors);
    }
}

#[test]
fn mending_a_snapshot_that_was_committed_with_a_conflict_passes() {
    let project = committed(&[("a", "yaw: 5")]);
    let sound = project.read("scenarios/a.snap");
    project.save("scenarios/a.snap", sound.replace("trajectory", "=======\ntrajectory"));
    assert_eq!(project.eyeline("diff --base HEAD").status, 2);

    let commit = "-c user.name=a -c user.email=a@example.com commit -qam b";
    assert!(project.command("git", commit).status().unwrap().success());
    project.save("scenarios/a.snap", sound);
    let ran = project.eyeline("diff --base HEAD");
    assert!(ran.status == 0 && ran.errors.contains("is damaged in HEAD"), "{}", ran.errors);
}
