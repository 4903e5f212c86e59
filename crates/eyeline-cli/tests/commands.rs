//! The `eyeline` command as a user runs it.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The status, standard output and standard error.
fn eyeline(folder: &Path, arguments: &str) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_eyeline"))
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn walk(speed: f32, expect: &str) -> String {
    format!(
        r#"(duration: 1, cameras: {{"player": FirstPerson(speed: {speed})}}, events: [(0, Press(KeyW))], expect: [{expect}])"#
    )
}

#[test]
fn a_snapshot_is_new_then_accepted_then_changed_with_its_cause_in_the_diff() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let (scenario, stored, pending) =
        (folder.join("walk.ron"), folder.join("walk.snap"), folder.join("walk.snap.new"));
    fs::write(&scenario, walk(1.0, "")).unwrap();
    assert_eq!(
        (eyeline(folder, "simulate .").0, stored.exists(), pending.exists()),
        (1, false, true)
    );
    assert_eq!(
        (eyeline(folder, "simulate . --accept").0, stored.exists(), pending.exists()),
        (0, true, false)
    );

    let accepted = fs::read_to_string(&stored).unwrap();
    fs::write(&stored, format!("\u{feff}{}", accepted.replace('\n', "\r\n"))).unwrap();
    assert_eq!(eyeline(folder, "simulate walk.ron").0, 0);

    fs::write(&scenario, walk(2.0, "")).unwrap();
    let (status, diff, _) = eyeline(folder, "simulate .");
    let has = |sign: char, text: &str| {
        diff.lines().any(|line| line.starts_with(sign) && line.contains(text))
    };
    assert!(
        status == 1
            && has('-', "speed=1")
            && has('+', "speed=2")
            && has('+', "-2.000")
            && has('+', "digest"),
        "{diff}"
    );

    fs::write(&stored, accepted.replace("snapshot 1", "snapshot 9")).unwrap();
    let (status, _, error) = eyeline(folder, "simulate . --accept");
    assert!(
        status == 2
            && error.contains("newer")
            && fs::read_to_string(&stored).unwrap().contains("snapshot 9")
    );
}

#[test]
fn accepting_excuses_no_expectation_and_a_wrong_file_stops_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("b.ron"), walk(1.0, r#"Always(value: "player.z", min: -0.5)"#)).unwrap();
    let (status, _, error) = eyeline(folder, "simulate . --accept");
    assert!(
        status == 1 && error.contains("b.ron:1:") && error.contains("player.z is -1 at 1 s"),
        "{error}"
    );

    fs::write(folder.join("a.ron"), "(duration: )").unwrap();
    fs::write(folder.join("c.ron"), walk(1.0, "")).unwrap();
    assert_eq!(
        (eyeline(folder, "simulate . --accept").0, folder.join("c.snap").exists()),
        (2, true)
    );

    ["a.ron", "b.ron"].iter().for_each(|name| fs::remove_file(folder.join(name)).unwrap());
    let (status, _, error) = eyeline(folder, "simulate .");
    assert!(status == 1 && error.contains("b.snap: is a snapshot without a scenario"), "{error}");
    for call in [
        "simulate nowhere",
        "simulate . --shard 3/2",
        "simulate . --threads 0",
        "trace c.ron --rate -1",
        "score c.ron",
    ] {
        assert_eq!(eyeline(folder, call).0, 2, "{call}");
    }
}

#[test]
fn threads_change_nothing_and_shards_cover_everything_once() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for seed in 0..5 {
        fs::write(
            folder.join(format!("{seed}.ron")),
            format!(r#"(duration: 2, seed: {seed}, characters: {{"c": (gaze: (idle: Explore))}})"#),
        )
        .unwrap();
    }
    let written = ["1/2", "2/2"].map(|shard| {
        eyeline(folder, &format!("simulate . --accept --threads 1 --shard {shard}"))
            .1
            .matches("accepted")
            .count()
    });
    assert_eq!(written, [3, 2]);
    assert_eq!(
        eyeline(folder, "simulate . --threads 4"),
        (0, "scenarios: 5 passed, 0 failed\n".into(), String::new())
    );
}

#[test]
fn a_recording_scores_the_same_however_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(
        folder.join("a.ron"),
        r#"(duration: 40, characters: {"c": (gaze: (idle: Explore))})"#,
    )
    .unwrap();
    let trace = eyeline(folder, "trace a.ron --rate 100").1;
    let score = |bytes: &[u8], options: &str| {
        fs::write(folder.join("a.csv"), bytes).unwrap();
        let (status, table, error) = eyeline(folder, &format!("score a.csv{options}"));
        assert_eq!((status, error.as_str()), (0, ""));
        table.split_once('\n').unwrap().1.to_owned()
    };
    let expected = score(trace.as_bytes(), "");
    assert!(expected.contains("naturalness: 100 of 100"), "{expected}");

    let rows = |factors: [f64; 7]| -> String {
        let cells = |line: &str| {
            [0, 4, 5, 6, 7, 8, 10]
                .map(|column| line.split(',').nth(column).unwrap().parse::<f64>().unwrap())
        };
        let line = |line| {
            cells(line)
                .iter()
                .zip(factors)
                .map(|(cell, factor)| (cell * factor).to_string())
                .collect::<Vec<_>>()
                .join(",")
                + "\n"
        };
        trace.lines().skip(1).map(line).collect()
    };
    let plain =
        format!("t,head_yaw,head_pitch,head_roll,eye_yaw,eye_pitch,blink\n{}", rows([1.0; 7]));
    // A head that never rolls gives itself away, but a recording without the roll says nothing of it.
    assert!(expected.contains("roll_sway too low"), "{expected}");
    assert!(!score(plain.replace("head_roll", "other").as_bytes(), "").contains("roll_sway"));
    let german = format!(
        "Versuch 3; Montag\r\n\r\n{}\r\n;;;;;\r\n",
        plain.replace(',', ";").replace('.', ",").to_uppercase().replace('\n', "\r\n")
    );
    let utf16: Vec<u8> = format!("\u{feff}{}", plain.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [plain.as_bytes(), german.as_bytes(), &utf16, plain.replace(',', "  ").as_bytes()]
    {
        assert_eq!(score(bytes, ""), expected);
    }
    let radian = 1.0_f64.to_radians();
    let foreign = format!(
        "Time (ms),Head Yaw,HeadPitch,head.roll,GazeX,GazeY,blink\n{}",
        rows([1e3, radian, radian, radian, -radian, radian, 1.0])
    );
    assert_eq!(
        score(foreign.as_bytes(), " --radians --column eye_yaw=-GazeX --column eye_pitch=gazey"),
        expected
    );
    assert!(score(plain.as_bytes(), " --json").contains(r#""score": 100.0"#));
}

#[test]
fn a_wrong_recording_names_its_line_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (rows, place, cause) in [
        ("t,eye_yaw,eye_pitch\n0,1,1\n\n0.01,one,1\n", "a.csv:4:", "`one` under `eye_yaw`"),
        ("t,eye_yaw,eye_pitch\n0,01,1,5,2\n", "a.csv:2:", "decimal commas"),
        ("t,eye_yaw,eye_pitch\n1,1,1\n0,1,1\n", "a.csv:3:", "time goes back"),
        ("t,eye_yaw,eye_pitch\n0,1,1\n14,1,1\n", "a.csv:1:", "--time-unit"),
        ("My title\nt,eye_yaw\n0,1\n", "a.csv:2:", "none for `eye_pitch`"),
        ("t,GazeX,GazeY\n0,1,1\n", "a.csv:1:", "--column"),
        ("", "a.csv", "empty"),
    ] {
        fs::write(folder.path().join("a.csv"), rows).unwrap();
        let (status, _, error) = eyeline(folder.path(), "score a.csv");
        assert!(status == 2 && error.contains(place) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_tum_path_gets_its_comfort() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("path.txt"),
        (0..90)
            .map(|frame| {
                format!("{} {} 0 0 0 0 0 1\n", f64::from(frame) / 30.0, f64::from(frame) / 15.0)
            })
            .collect::<String>(),
    )
    .unwrap();
    let (status, table, _) = eyeline(folder.path(), "score path.txt");
    assert!(
        status == 0
            && table.lines().any(|line| line.contains("peak_speed") && line.contains("2.00")),
        "{table}"
    );
}
