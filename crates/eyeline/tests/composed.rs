//! Cameras that are lines of stages, and corrections on every kind of camera.

use eyeline::prelude::*;
use eyeline::settings::{from_str, with_field};
use eyeline::stage::Part;

/// A hero who walks along +X, in front of a wall from z = 2 to 3, and these cameras.
fn stage(cameras: &str) -> Result<Stage, String> {
    let text = format!(
        r#"(
            obstacles: [Box(min: (2, -9, 2), max: (99, 99, 3))],
            parts: {{ "hero": Walker(speed: 2), "boss": Moved(position: (6, 1, -4)), {cameras} }},
        )"#
    );
    let settings = from_str(&text).map_err(|error| error.to_string())?;
    let mut stage = Stage::new(settings).map_err(|error| error.to_string())?;
    stage.push(0.0, InputEvent::Press(Button::KeyD)).unwrap();
    Ok(stage)
}

/// Four more seconds of these cameras.
fn views<const N: usize>(stage: &mut Stage, names: [&str; N]) -> Vec<[View; N]> {
    let start = stage.time();
    let frame = |frame: u32| {
        stage.advance_to(start + f64::from(frame) / 60.0, &OpenSpace);
        names.map(|name| stage.view(stage.id(name).unwrap()).unwrap())
    };
    (1..=240).map(frame).collect()
}

#[test]
fn a_released_camera_and_its_line_of_stages_move_alike() {
    let orbit = r#"target: "hero", height: 1.5, follow_half_life: 0.1"#;
    let zones = "dead_zone: (0.1, 0.1), soft_zone: (0.3, 0.3)";
    for (released, line) in [
        (
            format!("Orbit({orbit}, collision: ())"),
            format!("body: Orbit({orbit}), then: [Collide()]"),
        ),
        (
            format!("Orbit({orbit}, collision: (avoid: ()))"),
            format!("body: Orbit({orbit}), then: [Collide(avoid: ())]"),
        ),
        (
            format!(
                r#"Tracking(position: (0, 2, -5), target: "hero", half_life: 0.2, framing: ({zones}))"#
            ),
            format!(
                r#"body: Tracking(position: (0, 2, -5), target: "boss"), aim: Frame(target: "hero", half_life: 0.2, {zones})"#
            ),
        ),
    ] {
        let mut stage = stage(&format!(r#""a": {released}, "b": Composed({line})"#)).unwrap();
        for [a, b] in views(&mut stage, ["a", "b"]) {
            assert!(a.position.abs_diff_eq(b.position, 1e-4), "{released}: {a:?} {b:?}");
            assert!(
                Angle::between(a.forward(), b.forward()).to_degrees() < 0.05,
                "{released}: {a:?} {b:?}"
            );
        }
    }
}

#[test]
fn every_camera_that_films_something_ends_on_its_side_of_the_wall() {
    for camera in [
        r#"Orbit(target: "hero""#,
        r#"Tracking(position: (8, 1, 5), target: "hero""#,
        r#"Group(members: [(target: "hero", radius: 3)]"#,
        r#"TwoShot(over: "hero", target: "boss", behind: 5"#,
        r#"Rail(points: [(0, 1, 5), (20, 1, 5)], target: "hero", travel: Nearest()"#,
    ] {
        let cameras = format!(
            r#""free": {camera}), "pulled": {camera}, collision: ()), "avoiding": {camera}, collision: (avoid: ()))"#
        );
        let all = views(&mut stage(&cameras).unwrap(), ["free", "pulled", "avoiding"]);
        let [free, pulled, avoiding] = all[239].map(|view| view.position.z);
        assert!(
            free > 3.0 && pulled < 1.81 && avoiding < 1.81,
            "{camera}: {free} {pulled} {avoiding}"
        );
        let step = |pair: &[[View; 3]]| pair[0][2].position.distance(pair[1][2].position);
        assert!(all.windows(2).all(|pair| step(pair) < 0.3), "{camera}");
    }
}

#[test]
fn a_camera_that_the_player_moves_slides_along_the_wall() {
    for kind in ["FirstPerson", "FreeFlight"] {
        let camera =
            format!(r#""a": {kind}(position: (3, 1, 0), speed: 2, collision: (radius: 0.5))"#);
        let mut stage = stage(&camera).unwrap();
        stage.push(0.0, InputEvent::Press(Button::KeyS)).unwrap();
        let end = views(&mut stage, ["a"])[239][0].position;
        assert!((end.z - 1.5).abs() < 0.01 && end.x > 8.0, "{kind}: {end}");
    }
}

#[test]
fn confines_hold_through_a_parent_a_shake_and_a_blend() {
    let mut stage = stage(
        r#""low": Orbit(target: "hero", pitch: -60, bounds: ((-99, 0, -99), (99, 2, 99))),
        "other": Composed(body: Orbit(target: "boss", pitch: -60, yaw: 90), then: [Confine(max: (99, 2, 99))]),
        "rider": Tracking(parent: "low", position: (0, 1, 0), target: "boss"),
        "screen": Director(cameras: [("low", 1), ("other", 0)], blend: (seconds: 2)),
        "shaken": Shake(camera: "screen", noise_metres: 0.3, noise_frequency: 5)"#,
    )
    .unwrap();
    stage.push(1.0, Command::Priority("screen".into(), "other".into(), 2)).unwrap();
    let all = views(&mut stage, ["low", "other", "rider", "screen", "shaken"]);
    for camera in 0..5 {
        let highest = all.iter().map(|views| views[camera].position.y).fold(0.0, f32::max);
        assert!((highest - 2.0).abs() < 1e-3, "camera {camera}: {highest}");
    }
}

#[test]
fn a_stage_can_be_changed_added_and_saved_while_the_others_go_on() {
    let body = r#"body: Orbit(target: "hero", follow_half_life: 0.5)"#;
    let cameras = format!(
        r#""a": Composed({body}, then: [Collide(avoid: ())]), "b": Composed({body}, then: [Collide(avoid: ())])"#
    );
    let mut stage = stage(&cameras).unwrap();
    views(&mut stage, []);
    let longer: Part =
        from_str(&format!("Composed({body}, then: [Confine(), Collide(avoid: ())])")).unwrap();
    let longer = with_field(&longer, "then.0.max", "(99, 9, 99)").unwrap();
    stage.apply(Command::Configure("b".into(), longer.into()), &OpenSpace).unwrap();

    let mut copy: Stage = ron::from_str(&ron::to_string(&stage).unwrap()).unwrap();
    let all = views(&mut stage, ["a", "b"]);
    assert!(all.iter().all(|[a, b]| a.position == b.position));
    assert_eq!(views(&mut copy, ["a", "b"]), all);
}

#[test]
fn a_part_in_the_wrong_place_is_named() {
    let orbit = r#"body: Orbit(target: "hero")"#;
    for (camera, expected) in [
        ("Composed(body: Collide())".to_owned(), "body` must be a camera that makes its own view"),
        (format!("Composed({orbit}, then: [Collide(), Orbit()])"), "then.1` must be a stage"),
        (format!("Composed({orbit}, then: [Collide(radius: -1)])"), "then.0.radius"),
        (format!(r#"Composed({orbit}, aim: Frame(target: "nobody"))"#), "aim.target"),
        (format!("Composed({orbit}, aim: Collide())"), "aim` must be a `Frame`"),
        ("Collide()".to_owned(), "Composed"),
    ] {
        let error = stage(&format!(r#""a": {camera}"#)).err().unwrap();
        assert!(error.contains(expected), "{camera}: {error}");
    }
}

#[test]
fn confines_after_collision_push_no_camera_through_a_wall() {
    let line =
        r#"body: Orbit(target: "hero"), then: [Collide(avoid: ()), Confine(min: (-99, -99, 3.5))]"#;
    let all = views(&mut stage(&format!(r#""a": Composed({line})"#)).unwrap(), ["a"]);
    assert!(all[0][0].position.z >= 3.5 && all[239][0].position.z < 1.81);
    assert!(all.windows(2).all(|pair| pair[0][0].position.distance(pair[1][0].position) < 0.25));
}
