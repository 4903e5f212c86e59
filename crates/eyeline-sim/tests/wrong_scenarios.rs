//! Each mistake gets its own message, with the text at fault marked.

use eyeline_sim::Simulator;

fn simulator() -> Simulator {
    Simulator::default().with_files(|path| match path.to_str() {
        Some("short.tum") => Ok(b"0 0 0 0 0 0 0 1\n1 0 0 0 0 0 1\n".to_vec()),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    })
}

/// The text above the carets.
fn marked(shown: &str) -> String {
    let lines: Vec<Vec<char>> = shown.lines().map(|line| line.chars().collect()).collect();
    let carets = lines.iter().position(|line| line.contains(&'^')).unwrap();
    lines[carets - 1]
        .iter()
        .zip(&lines[carets])
        .filter(|(_, mark)| **mark == '^')
        .map(|(letter, _)| letter)
        .collect()
}

#[test]
fn mistakes_name_their_place_and_cause() {
    let cases = [
        (r#"cameras: {"a": Orbit(raduis: 4)}"#, "raduis", "did you mean `radius`?"),
        (r#"cameras: {"a": Orbti()}"#, "Orbti", "did you mean `Orbit`?"),
        (
            r#"targets: {"hero": Fixed()}, cameras: {"a": Orbit(target: "zzz")}"#,
            r#""zzz""#,
            "the choices are `hero`\n",
        ),
        (
            r#"targets: {"t": Fixed()}, cameras: {"a": Shake(camera: "zzz"), "b": Orbit()}"#,
            r#""zzz""#,
            "the choices are `b`\n",
        ),
        (
            r#"targets: {"t": Fixed()}, characters: {"a": ()}, events: [(0, Glance("a", "zzz"))]"#,
            r#""zzz""#,
            "the choices are `t`\n",
        ),
        (
            r#"cameras: {"a": Orbit()}, events: [(0, Tell("a", Wave))]"#,
            r#""a""#,
            "not a camera that takes messages",
        ),
        (r#"cameras: {"a": Walker()}"#, "Walker", "is not known here"),
        (r#"frames: Jitter(min: 0.000001, max: 0.000002)"#, "0.000002", "100000 frames a second"),
        (r#"frames: Listed(seconds: [0.000002])"#, "[0.000002]", "100000 frames a second"),
        (
            r#"expect: [At(time: 0, value: "a")]"#,
            r#"At(time: 0, value: "a")"#,
            "needs `min` or `max`, or else `is`",
        ),
        (r#"events: [(0, Press(W))]"#, "W", "did you mean `KeyW`?"),
        (
            r#"targets: {"héro": Fixed()}, cameras: {"a": Orbit(target: "hero")}"#,
            r#""hero""#,
            "did you mean `héro`?",
        ),
        (r#"cameras: {"a": Orbit(radius: NaN)}"#, "NaN", "must be a finite number"),
        (r#"cameras: {"a": FirstPerson(position: (0, inf, 0))}"#, "inf", "must be a finite number"),
        (
            r#"cameras: {"a": Orbit(collision: (radius: -0.1))}"#,
            "-0.1",
            "must be 0 or more, not -0.1",
        ),
        (r#"cameras: {"a": FirstPerson(pitch_limits: (10, -10))}"#, "(10, -10)", "is reversed"),
        (r#"events: [(0, LookAt("a"))]"#, ")", "`LookAt` takes 2 values, not 1"),
        (r#"events: [(0, For("b", Mouse(1)))]"#, ")", "`Mouse` takes 2 values, not 1"),
        (r#"events: [(0, LookAt("a", "b", "c"))]"#, "\"", "`LookAt` takes 2 values, not 3"),
        ("events: [(0, Mouse(1,2), 3)]", "3", "2 values belong in these brackets, not 3"),
        (r#"events: [(0, Press("KeyW"))]"#, "\"", "a name belongs here, without quotes"),
        ("events: [Press(KeyW)]", "Press(KeyW)", "an event starts with its time"),
        (
            "events: [(0, Mouse(1, 2)), (Press(KeyW), 1)]",
            "(Press(KeyW), 1)",
            "starts with its time",
        ),
        (
            r#"cameras: {"a": FirstPerson(lens: (fov: 50))}"#,
            "5",
            "a name belongs here, not a number",
        ),
        ("events: [(0, Press(3))]", "3", "a name belongs here, not a number"),
        ("obstacles: [3]", "3", "a name belongs here, not a number"),
        (
            r#"targets: {"a": Fixed(position: (1,0,-4,1))}"#,
            "1",
            "3 values belong in these brackets, not 4",
        ),
        (r#"cameras: {"a": (radius: 4)}"#, "(", "the name of a kind belongs before"),
        ("seed: 1.5", ".", "a whole number belongs here"),
        (r#"cameras: {"a": FirstPerson(speed: 1,5)}"#, "1,5", "decimal comma"),
        (r#"targets: {"a": Fixed(position: (1,5, 2, 3))}"#, "1,5", "decimal comma"),
        (r#"targets: {"a": Fixed(), "a": Fixed()}"#, r#""a""#, "used twice"),
        (
            r#"targets: {"a": Fixed()}, cameras: {"a": Orbit()}"#,
            "Orbit()",
            "same name as one of the targets",
        ),
        (r#"cameras: {"a": Orbit(target: "b"), "b": Orbit(target: "a")}"#, r#""a""#, "a -> b -> a"),
        (r#"cameras: {"a": Tracking()}"#, "Tracking()", "`cameras.a.target` must be given"),
        (r#"characters: {"a": (gaze: (vision: (left: 200)))}"#, "200", "from 0 to 180"),
        (r#"characters: {"a": (gaze: (vision: (90, 90, 70, 80)))}"#, "9", "a field's name belongs"),
        (r#"cameras: {"a": Orbit(bounds: (min: (0, 0, 0)))}"#, "min", "without names"),
        (r#"targets: {"a": Fixed(position: (3,4))}"#, ")", "has 2 values"),
        (
            r#"cameras: {"a": Orbit(up: Z), "b": Shake(camera: "a")}"#,
            r#"Shake(camera: "a")"#,
            "must be Z",
        ),
        (
            r#"cameras: {"a": Orbit()}, events: [(0, Teleport("a", (0, 0, 0)))]"#,
            r#""a""#,
            "move what it follows",
        ),
        (r#"rate: 0"#, "0", "must be more than 0"),
        (r#"rate: 1e9"#, "1e9", "beyond the limit"),
        (r#"frames: Jitter(min: 0.05, max: 0.004)"#, "0.004", "is below `min`"),
        (r#"version: 2, holograms: []"#, "2", "newer than this eyeline reads"),
        (r#"events: [(3, FocusLost)]"#, "(3, FocusLost)", "after the end"),
        (
            r#"characters: {"ann": ()}, events: [(0, LookAt("ann", "bob"))]"#,
            r#""bob""#,
            "not there",
        ),
        (r#"cameras: {"a": Orbit()}, events: [(0, LookAway("a"))]"#, r#""a""#, "not a character"),
        (
            r#"cameras: {"a": Orbit()}, events: [(0, Set("a.raduis", 2))]"#,
            r#""a.raduis""#,
            "did you mean `radius`?",
        ),
        (
            r#"cameras: {"a": Orbit()}, events: [(0, Set("a.radius", -2))]"#,
            "-2",
            "must be more than 0",
        ),
        (r#"cameras: {"a": Orbit()}, events: [(0, Set("a.target", "a"))]"#, r#""a""#, "cycle"),
        (
            r#"targets: {"a": Fixed()}, expect: [Always(value: "a.xx", min: 0)]"#,
            r#""a.xx""#,
            "did you mean `a.x`?",
        ),
        (r#"expect: [Always(value: "*")]"#, r#"Always(value: "*")"#, "needs `min` or `max`"),
        (r#"targets: {"a": Recorded(file: "gone.tum")}"#, r#""gone.tum""#, "can't be read"),
    ];
    for (fields, at_fault, cause) in cases {
        let shown = simulator()
            .parse("wrong.ron", &format!("Scenario(duration: 1,\n{fields},\n)"))
            .unwrap_err()
            .to_string();
        assert!(
            shown.contains(cause) && shown.contains("wrong.ron:2:") && marked(&shown) == at_fault,
            "{shown}"
        );
    }
}

#[test]
fn each_limit_is_named_in_a_short_message() {
    let names = |count, block| {
        (0..count).map(|index| format!("\"{block}{index}\": {block}(),")).collect::<String>()
    };
    let cases = [
        (format!("/*{}*/", " ".repeat(16 << 20)), "limit of 16 MB"),
        (format!("events: [(0, Set(\"a.b\", {}))]", "[".repeat(9999)), "limit of 64 levels"),
        (format!("targets: {{{}}}", names(10_001, "Fixed")), "limit of 10000 names"),
        (
            format!("targets: {{{}}}, cameras: {{{}}}", names(10_000, "Fixed"), names(1, "Orbit")),
            "limit of 10000 targets, cameras and characters",
        ),
        (
            format!("obstacles: [{}]", "Sphere(center:(0,0,0),radius:1),".repeat(100_001)),
            "limit of 100000 obstacles",
        ),
        (format!("{}: 1", "a".repeat(100_000)), "there is no field"),
    ];
    for (fields, cause) in cases {
        let shown = simulator()
            .parse("a.ron", &format!("(duration: 1, {fields})"))
            .unwrap_err()
            .to_string();
        assert!(shown.contains(cause) && shown.len() < 4000, "{cause}: {shown:.300}");
    }
}

#[test]
fn a_fault_in_a_recording_is_placed_in_that_file() {
    let shown = simulator()
        .parse("a.ron", r#"(duration: 1, targets: {"a": Recorded(file: "short.tum")})"#)
        .unwrap_err()
        .to_string();
    assert!(shown.contains("short.tum:2:") && shown.contains("has 7 numbers"), "{shown}");
}

#[test]
fn no_prefix_of_a_scenario_panics() {
    let text = r#"Scenario(duration: 1, /* é */ targets: {"é": Path(points: [(0, (1,5, 2, 3))])}, events: [(0, Set("é.x", [1]))])"#;
    for (end, _) in text.char_indices() {
        assert!(
            simulator().parse("a.ron", &text[..end]).unwrap_err().to_string().contains("a.ron")
        );
    }
}

#[test]
fn an_expectation_that_is_not_met_or_finds_nothing_fails() {
    let cases = [
        (r#"At(time: 0.25, value: "a.x", is: 0.3)"#, "a.x is 0.25 at 0.25 s"),
        (r#"At(time: 0.25, value: "a.x", min: 0.3, max: 1)"#, "0.25 s, expected from 0.3 to 1"),
        (
            r#"At(time: 0.25, value: "a.x", max: 0.3), At(time: 0.45, value: "a.x", max: 0.3)"#,
            "a.x is 0.45 at",
        ),
        (r#"Always(value: "a.*", max: 0.5)"#, "a.x is 1 at 1 s"),
        (r#"Eventually(value: "a.x", min: 0.9, to: 0.5)"#, "its nearest is 0.5"),
        (r#"Share(value: "a.x", min: 0.75, at_least: 0.5)"#, "for 0.300 of the time"),
        (r#"Always(value: "b.*", min: 0)"#, "nothing to check"),
        (r#"Always(value: "c.gaze_error", max: 1)"#, "nothing to check"),
        (r#"At(time: 1, value: "c.attending", is: "a")"#, "is empty"),
        (r#"Metric(value: "c.peak_head_speed", min: 1)"#, "is 0, expected at least 1"),
        (r#"Metric(value: "c.saccade_duration", min: 0)"#, "not measured"),
        (r#"Metric(value: "c.limit_violation", max: 0)"#, "did you mean `c.limit_violations`?"),
        (r#"SameAtRates(value: "o", rates: [3, 240])"#, "differs by"),
    ];
    for (expectation, message) in cases {
        let parts = r#"targets: {"a": Path(points: [(0, (0, 0, 0)), (1, (1, 0, 0))]), "r": Circle(speed: 5)},
            cameras: {"o": Orbit(target: "r", follow_half_life: 0.1)}, characters: {"c": ()}"#;
        let outcome = simulator()
            .parse("a.ron", &format!("(duration: 1, rate: 10, {parts}, expect: [\n{expectation}])"))
            .unwrap()
            .run();
        assert!(
            matches!(&outcome.failures[..], [one] if one.message.contains(message) && one.line == Some(3)),
            "{:?}",
            outcome.failures
        );
    }
}

#[test]
fn a_model_has_one_fingerprint_whatever_its_line_endings() {
    let header = |model: String| {
        let simulator = Simulator::default().with_files(move |_| Ok(model.clone().into()));
        let text = r#"(duration: 0.1, characters: {"a": (rig: (file: "a.gltf"))})"#;
        simulator.parse("a.ron", text).unwrap().run().snapshot.settings.remove(0)
    };
    let model = r#"{"asset": {"version": "2.0"}, "skins": [{"joints": [0, 1]}],
"nodes": [{"name": "Hips", "children": [1]}, {"name": "Head", "translation": [0, 1.5, 0]}]}"#;
    assert_eq!(header(model.replace('\n', "\r\n")), header(model.into()));
    assert_ne!(header(model.replace("1.5", "1.6")), header(model.into()));
}

#[test]
fn the_odd_very_short_frame_is_no_fault() {
    for frames in ["Jitter(min: 0.000001, max: 0.05)", "Listed(seconds: [0.1, 0.000002])"] {
        let text = format!(r#"(duration: 1, frames: {frames}, cameras: {{ "eye": Orbit() }})"#);
        assert!(Simulator::default().parse("a.ron", &text).is_ok(), "{frames}");
    }
}
