//! A camera of a game's own kind, blended with a built-in one and run in the simulator.
//!
//! For `simulate` and `trace` with it, pass the same simulator to `eyeline_cli::run` in your xtask.

use eyeline::camera::{Camera, CameraChannel, CameraMessage, Context, Lens, MessageError, View};
use eyeline::math::{Axes, Follower, Orientation, SettingsError, Validate, Vec3};
use eyeline::stage::{CameraKinds, CustomCamera};
use eyeline_sim::{Outcome, Problem, Simulator};
use serde::{Deserialize, Serialize};

/// Hovers over its subject and looks straight down.
#[derive(Clone, Serialize, Deserialize)]
struct Drone {
    settings: DroneSettings,
    below: Follower,
    /// Metres above its set height.
    climbed: f32,
}

/// What `Tell` can say to it.
#[derive(Deserialize)]
enum Order {
    Climb(f32),
    Return,
}

impl Validate for Order {}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct DroneSettings {
    height: f32,
}

impl Validate for DroneSettings {
    fn validate(&self) -> Result<(), SettingsError> {
        if self.height > 0.0 {
            Ok(())
        } else {
            Err(SettingsError::new("must be more than 0").within("height"))
        }
    }
}

impl Camera for Drone {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        let subject = context.subjects.first().map_or(Vec3::ZERO, |subject| subject.pose.position);
        if context.teleported() {
            self.below.teleport(subject);
        }
        let eye =
            self.below.update(dt, subject, 0.3) + Vec3::Y * (self.settings.height + self.climbed);
        View::new(eye, Orientation::degrees(0.0, -90.0, 0.0), &Axes::default(), Lens::default())
            .with_focus(subject)
    }

    fn handle(&mut self, message: CameraMessage<'_>) -> Result<(), MessageError> {
        let CameraMessage::Custom(text) = message else { return Err(MessageError::NotTaken) };
        let order = eyeline::settings::from_str(text)
            .map_err(|error| SettingsError::new(format!("is wrong: {}", error.message)))?;
        self.climbed = match order {
            Order::Climb(metres) => self.climbed + metres,
            Order::Return => 0.0,
        };
        Ok(())
    }

    fn channels(&self, report: &mut dyn FnMut(CameraChannel)) {
        report(CameraChannel::new("climbed", "m", f64::from(self.climbed)));
    }
}

impl CustomCamera for Drone {
    type Settings = DroneSettings;

    fn new(settings: DroneSettings) -> Self {
        Self { settings, below: Follower::default(), climbed: 0.0 }
    }

    fn set_settings(&mut self, settings: DroneSettings) {
        self.settings = settings;
    }
}

const SCENARIO: &str = r#"(
    duration: 4,
    targets: { "hero": Circle(radius: 5, speed: 2) },
    cameras: {
        "chase": Orbit(target: "hero", pitch: -10),
        "drone": Custom(kind: "drone", subjects: ["hero"], settings: (height: 12)),
        "screen": Director(cameras: [("chase", 1), ("drone", 0)]),
    },
    events: [
        (1, Priority("screen", "drone", 2)),
        (3, Set("drone.settings.height", 20)),
        (3.2, Tell("drone", Climb(5))),
        (3.6, Tell("drone", Return)),
    ],
    expect: [
        At(time: 1.5, value: "screen.pitch", is: -50),
        At(time: 3, value: "screen.y", is: 12),
        At(time: 3.5, value: "drone.climbed", is: 5),
        At(time: 3.5, value: "screen.y", is: 25),
        At(time: 4, value: "screen.y", is: 20),
        Metric(value: "screen.in_frame", min: 1),
        SameAtRates(),
    ],
)"#;

fn run(scenario: &str) -> Result<Outcome, Problem> {
    let simulator = Simulator::default().with_kinds(CameraKinds::default().with::<Drone>("drone"));
    Ok(simulator.parse("drone.ron", scenario)?.run())
}

fn main() -> Result<(), Problem> {
    let outcome = run(SCENARIO)?;
    println!("{}", outcome.snapshot.body);
    outcome.failures.into_iter().next().map_or(Ok(()), Err)
}

#[test]
fn it_is_blended_and_meets_its_expectations() {
    assert_eq!(run(SCENARIO).unwrap().failures, []);
}

#[test]
fn a_message_that_it_does_not_take_is_an_error() {
    for (event, cause) in [
        (r#"Tell("drone", Retrun)"#, "did you mean `Return`?"),
        (r#"SwapShoulder("drone")"#, "is not an Orbit camera"),
    ] {
        let problem = run(&SCENARIO.replace(r#"Tell("drone", Return)"#, event)).unwrap_err();
        assert!(problem.message.contains(cause), "{problem}");
    }
}

#[test]
fn it_is_saved_and_restored_with_its_stage() {
    use eyeline::prelude::*;
    let kinds = CameraKinds::default().with::<Drone>("drone");
    let settings = r#"(parts: { "hero": Walker(), "drone": Custom(kind: "drone", subjects: ["hero"], settings: (height: 3)) })"#;
    let mut stage =
        Stage::with_kinds(eyeline::settings::from_str(settings).unwrap(), kinds.clone()).unwrap();
    stage.push(0.0, InputEvent::Press(Button::KeyW)).unwrap();
    stage.advance_to(1.0, &OpenSpace);
    let mut restored: Stage = ron::from_str(&ron::to_string(&stage).unwrap()).unwrap();
    restored.restore_kinds(kinds).unwrap();
    let views = [stage, restored].map(|mut stage| {
        stage.advance_to(2.0, &OpenSpace);
        stage.view(stage.id("drone").unwrap()).unwrap()
    });
    assert!(views[0] == views[1] && views[0].position.z < -2.0);
}
