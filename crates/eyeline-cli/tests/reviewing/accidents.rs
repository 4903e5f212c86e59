//! Slips, merges and kills must cost nothing, and be named for what they are.

use std::fs::File;

use crate::Project;

const STILL: &str = r#"(duration: 1, cameras: { "eye": FirstPerson() })"#;

fn accepted() -> Project {
    let project = Project::new();
    project.save("scenarios/a.ron", STILL);
    assert_eq!(project.eyeline("simulate --accept").status, 0);
    project
}

#[test]
fn a_damaged_snapshot_is_named_and_accepting_mends_it() {
    let project = accepted();
    let sound = project.read("scenarios/a.snap");
    assert!(sound.starts_with("---\nsource:"), "cargo-insta knows its files by this");
    let conflict_at = |line: &str| {
        sound.replacen(line, &format!("<<<<<<< HEAD\n=======\n>>>>>>> theirs\n{line}"), 1)
    };
    for (damaged, cause) in [
        (conflict_at("info:"), "has a merge conflict marker on line 3"),
        (conflict_at("trajectory").replace('\n', "\r\n"), "has a merge conflict marker"),
        (String::new(), "is empty"),
        (sound[..40].to_owned(), "is cut short or is not a snapshot"),
        (sound[..sound.find("trajectory").unwrap()].to_owned(), "ends before its digest"),
    ] {
        project.save("scenarios/a.snap", &damaged);
        let ran = project.eyeline("simulate");
        assert!(ran.status == 2 && ran.errors.contains(cause), "{}", ran.errors);
        assert_eq!(project.read("scenarios/a.snap"), damaged);
        assert_eq!(project.eyeline("simulate --accept").status, 0);
        assert_eq!(project.read("scenarios/a.snap"), sound);
    }
}

#[test]
fn no_output_replaces_a_scenario_or_a_recording_in_any_letter_case() {
    let project = accepted();
    for name in ["B.RON", "b.Snap", "play.journal", "walk.TUM"] {
        project.save(name, STILL);
        for command in ["simulate --json", "simulate --junit", "bake scenarios/a.ron --out"] {
            let ran = project.eyeline(&format!("{command} {name}"));
            assert!(ran.status == 2 && ran.errors.contains("can't take"), "{}", ran.errors);
            assert_eq!(project.read(name), STILL);
        }
    }
}

#[test]
fn the_draft_of_a_killed_write_goes_and_that_of_a_live_one_stays() {
    let project = accepted();
    let names = [".eyeline-dead.tmp", ".eyeline-live.tmp", ".other.tmp"]
        .map(|it| format!("scenarios/{it}"));
    names.iter().for_each(|name| project.save(name, "half"));
    let live = File::open(project.path(&names[1])).unwrap();
    live.lock().unwrap();
    assert_eq!(project.eyeline("simulate").status, 0);
    assert_eq!(names.map(|name| project.path(name).exists()), [false, true, true]);
}
