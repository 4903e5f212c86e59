//! The stage as a game uses it.

use eyeline::prelude::*;
use eyeline::settings;

const BUSY: &str = r#"(
    controls: (actions: { "jump": (bindings: [[Space]]) }),
    obstacles: [Box(min: (-9, 0, 2), max: (9, 3, 3))],
    parts: {
        "hero": Walker(camera: "chase"),
        "cart": Moved(position: (2, 1, -3)),
        "eyes": Headset(position: (0, 1.6, 0)),
        "chase": Orbit(target: "hero", height: 1.5, follow_half_life: 0.1, collision: (), recenter: ()),
        "tower": Tracking(position: (5, 5, 5), target: "cart"),
        "screen": Director(cameras: [("chase", 1), ("tower", 0)]),
        "shaken": Shake(camera: "screen", noise_degrees: 1),
        "guide": Character(position: (0, 0, -3), yaw: 180, look_at: "eyes", attention: [("cart", 1), ("hero", 1)]),
    },
)"#;

fn busy() -> Stage {
    let mut stage = Stage::new(settings::from_str(BUSY).unwrap()).unwrap();
    for (time, command) in [
        (0.1, InputEvent::Press(Button::KeyD).into()),
        (0.9, Command::Priority("screen".into(), "tower".into(), 2)),
        (1.2, Command::LookAway("guide".into())),
        (1.3, InputEvent::Mouse(300.0, 20.0).into()),
    ] {
        stage.push(time, command).unwrap();
    }
    stage
}

fn play(
    stage: &mut Stage,
    frames: std::ops::Range<u32>,
) -> Vec<(Pose, Option<View>, Option<GazePose>)> {
    for frame in frames {
        stage.move_to(stage.id("cart").unwrap(), [2.0 - frame as f32 / 60.0, 1.0, -3.0]).unwrap();
        stage.advance_to(f64::from(frame + 1) / 60.0, &OpenSpace);
    }
    stage.ids().map(|id| (stage.pose(id), stage.view(id), stage.gaze(id))).collect()
}

#[test]
fn a_saved_stage_resumes_bit_for_bit() {
    let mut stage = busy();
    play(&mut stage, 0..60);
    let mut restored: Stage = ron::from_str(&ron::to_string(&stage).unwrap()).unwrap();
    assert_eq!(play(&mut stage, 60..400), play(&mut restored, 60..400));
}

#[test]
fn another_character_changes_nobody_elses_randomness() {
    let settings: StageSettings = settings::from_str(BUSY).unwrap();
    let gazes = [settings.clone(), settings.with_part("a newcomer", CharacterSettings::default())]
        .map(|settings| {
            let mut stage = Stage::new(settings).unwrap();
            play(&mut stage, 0..400);
            let pose = stage.gaze(stage.id("guide").unwrap()).unwrap();
            (pose.head, pose.eye, pose.blink)
        });
    assert_eq!(gazes[0], gazes[1]);
}

#[test]
fn notices_tell_of_actions_attention_and_eye_contact() {
    let mut stage = busy();
    let guide = stage.id("guide").unwrap();
    stage.push(0.2, InputEvent::Press(Button::Space)).unwrap();
    stage.advance_to(0.5, &OpenSpace);
    assert!(stage.gaze(guide).unwrap().eye_contact);
    assert!(stage.notices().iter().any(|notice| matches!(notice, Notice::Action(event) if stage.controls().action_name(event) == "jump")));
    stage.push(0.5, Command::LookAt("guide".into(), "hero".into())).unwrap();
    stage.advance_to(0.6, &OpenSpace);
    assert_eq!(
        stage.notices(),
        [Notice::Attending(guide, stage.id("hero")), Notice::EyeContact(guide, false)]
    );
}

#[test]
fn bad_times_names_and_values_are_refused_and_change_nothing() {
    let (mut stage, mut untouched) = (busy(), busy());
    for time in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        stage.advance_to(time, &OpenSpace);
    }
    assert!(
        stage.push(f64::NAN, InputEvent::FocusLost).is_err()
            && stage.push(0.0, InputEvent::Wheel(f64::NAN)).is_err()
    );
    assert!(
        stage.move_to(stage.id("cart").unwrap(), Vec3::NAN).is_err()
            && stage.move_to(stage.id("chase").unwrap(), Vec3::X).is_err()
    );
    let misspelt = stage.push(0.0, Command::LookAt("guide".into(), "heor".into())).unwrap_err();
    assert!(misspelt.to_string().contains("did you mean `hero`"));
    let cycle = Command::Configure(
        "cart".into(),
        Box::new(MovedSettings::default().with_parent("tower").into()),
    );
    assert!(stage.push(0.0, cycle).unwrap_err().to_string().contains("cycle"));
    assert_eq!(play(&mut stage, 0..90), play(&mut untouched, 0..90));
}

#[test]
fn rebound_controls_are_saved_and_read_back() {
    let mut controls = ControlSettings::default().with_action("jump", Button::Space);
    controls.rebind("jump", 1, &[Button::ShiftLeft, Button::MouseBack]).unwrap();
    controls.rebind("forward", 0, &[Button::ArrowUp]).unwrap();
    assert_eq!(settings::from_str(&settings::to_string(&controls).unwrap()), Ok(controls));
}

#[test]
fn a_scenarios_block_loads_with_or_without_its_name() {
    let expected = OrbitSettings::default()
        .with_radius(3.0)
        .with_collision(CollisionSettings::default().with_radius(0.5));
    for text in [
        "Orbit(radius: 3, collision: (radius: 0.5))",
        "(radius: 3.0, collision: Some(radius: 0.5))",
    ] {
        assert_eq!(settings::from_str(text), Ok(expected.clone()));
    }
    assert_eq!(
        settings::with_field(&OrbitSettings::default().with_radius(3.0), "collision.radius", "0.5"),
        Ok(expected)
    );
}

#[test]
fn with_z_up_a_child_stands_upright_on_any_parent() {
    for parent in ["Character", "FirstPerson", "Headset"] {
        let turn = if parent == "Headset" { "angles: (90, 0, 0)" } else { "yaw: 90" };
        let text = format!(
            r#"(parts: {{
                "parent": {parent}(position: (1, 2, 0), {turn}, up: Z),
                "child": FirstPerson(position: (0, 1, 2), up: Z, parent: "parent"),
            }})"#
        );
        let stage = Stage::new(settings::from_str(&text).unwrap()).unwrap();
        let view = stage.view(stage.id("child").unwrap()).unwrap();
        assert!(view.position.abs_diff_eq(Vec3::new(0.0, 2.0, 2.0), 1e-5), "{parent}: {view:?}");
        assert!(view.basis.up.abs_diff_eq(Vec3::Z, 1e-5), "{parent}: {view:?}");
        assert!(view.forward().abs_diff_eq(Vec3::NEG_X, 1e-5), "{parent}: {view:?}");
    }
}

#[test]
fn new_angles_leave_a_teleported_target_where_it_is() {
    let mut stage = busy();
    stage.apply(Command::Teleport("cart".into(), Vec3::splat(7.0)), &OpenSpace).unwrap();
    let turned = MovedSettings::default()
        .with_position([2.0, 1.0, -3.0])
        .with_angles(Orientation::degrees(90.0, 0.0, 0.0));
    stage.apply(Command::Configure("cart".into(), Box::new(turned.into())), &OpenSpace).unwrap();
    let pose = stage.pose(stage.id("cart").unwrap());
    assert_eq!(pose.position, Vec3::splat(7.0));
    assert!(pose.forward().abs_diff_eq(Vec3::NEG_X, 1e-6));
}

/// `apply` steps every part after each command, and the queue only those that a command stirs.
#[test]
fn commands_at_one_time_do_what_they_do_one_by_one() {
    let commands = [
        r#"Teleport("hero", (1, 0, 1.5))"#,
        r#"Teleport("eyes", (1, 1, 0))"#,
        r#"Configure("tower", Tracking(position: (1, 5, 5), target: "cart"))"#,
        r#"Configure("tower", Tracking(position: (5, 5, 5), target: "guide"))"#,
        r#"Configure("chase", Orbit(target: "hero", radius: 2, collision: ()))"#,
        r#"Priority("screen", "tower", 5)"#,
        r#"Priority("screen", "tower", 0)"#,
        r#"SwapShoulder("chase")"#,
        r#"Impulse("shaken", 1)"#,
        r#"Glance("guide", "tower")"#,
    ]
    .map(|text| settings::from_str::<Command>(text).unwrap());
    for seed in 0..40 {
        let mut random = eyeline_math::Random::new(seed, "commands");
        let mut queued = busy();
        play(&mut queued, 0..20);
        let mut applied = queued.clone();
        for _ in 0..8 {
            let command = &commands[random.bits() as usize % commands.len()];
            queued.push(queued.time(), command.clone()).unwrap();
            applied.apply(command.clone(), &OpenSpace).unwrap();
        }
        assert_eq!(play(&mut queued, 20..22), play(&mut applied, 20..22), "seed {seed}");
    }
}
