//! The game that the frozen states were saved in, one second after it began.

use std::ops::Range;

use eyeline::math::{Follower, Validate};
use eyeline::prelude::*;
use eyeline::stage::{CameraKinds, CustomCamera};
use serde::{Deserialize, Serialize};

/// The frames that follow the save.
pub const SECOND_SECOND: Range<u32> = 60..120;
const DT: f64 = 1.0 / 60.0;

/// A place and a direction that sum up what came of some frames.
pub type Ending = [Vec3; 2];

pub trait Playable {
    fn frame(&mut self, number: u32) -> Ending;

    fn play(&mut self, frames: Range<u32>) -> Ending {
        frames.map(|number| self.frame(number)).last().unwrap()
    }
}

fn hero(frame: u32) -> Vec3 {
    Vec3::new(frame as f32 / 40.0, 1.5, frame as f32 / -90.0)
}

fn friend() -> Vec3 {
    Vec3::new(-1.0, 1.7, -3.0)
}

fn wall() -> Solid {
    Solid::cuboid([-9.0, 0.0, 1.5], [9.0, 4.0, 2.5])
}

fn intent() -> Intent {
    let turning = TurnRate::degrees_per_second(20.0, -4.0, 5.0);
    Intent::default().with_look_rate(turning).with_movement([0.3, 0.9])
}

fn view_of(position: Vec3, yaw: f64) -> View {
    View::new(position, Orientation::degrees(yaw, -5.0, 0.0), &Axes::default(), Lens::default())
}

macro_rules! cameras {
    ($($kind:ty: |$camera:ident, $frame:pat_param| $update:expr;)*) => {$(
        impl Playable for $kind {
            fn frame(&mut self, $frame: u32) -> Ending {
                let $camera = self;
                let view: View = $update;
                [view.position, view.forward()]
            }
        }
    )*};
}

cameras! {
    FirstPerson: |camera, _| camera.update(DT, intent());
    FreeFlight: |camera, _| camera.update(DT, intent());
    Orbit: |camera, frame| camera.update(DT, hero(frame), intent(), &wall());
    Tracking: |camera, frame| camera.update_on(DT, hero(frame) * -0.5, hero(frame));
    Group: |camera, frame| camera.update(DT, &[hero(frame), friend()]);
    TwoShot: |camera, frame| camera.update(DT, hero(frame), friend());
    Rail: |camera, frame| camera.update(DT, Some(hero(frame)));
    Shake: |camera, frame| camera.update(DT, view_of(hero(frame), 0.0), &OpenSpace);
    Director: |camera, frame| {
        camera.update(DT, &[view_of(hero(frame), 0.0), view_of(friend(), 70.0)], &OpenSpace)
    };
}

impl Playable for Walker {
    fn frame(&mut self, number: u32) -> Ending {
        let yaw = Angle::degrees(number.into());
        let pose = self.update(DT, intent(), yaw, Angle::degrees(1.0));
        [pose.position, pose.forward()]
    }
}

impl Playable for Controls {
    fn frame(&mut self, number: u32) -> Ending {
        let intent = self.advance_to(f64::from(number + 1) * DT);
        let turning =
            [intent.look_rate.yaw, intent.look_rate.pitch].map(|it| it.to_radians() as f32);
        let toggled = f32::from(self.is_toggled("crouch"));
        [intent.movement.extend(toggled), Vec2::from(turning).extend(1.0)]
    }
}

fn face(frame: u32) -> Target {
    Target::face(1, Pose::at(hero(frame) + Vec3::NEG_Z * 4.0))
}

impl Playable for Gaze {
    fn frame(&mut self, number: u32) -> Ending {
        let targets = [face(number), Target::point(2, friend())];
        let surroundings = Surroundings::new(&targets).with_focus(1, Effort::Usual);
        let pose = self.update_among(DT, Pose::IDENTITY, &Posture::default(), &surroundings);
        [pose.position, pose.direction]
    }
}

impl Playable for Crowd {
    fn frame(&mut self, number: u32) -> Ending {
        let mut poses = [GazePose::default(); 3];
        self.for_each(&mut poses, |mut member, pose| {
            let target = Some(face(number));
            *pose = member.update(DT, Pose::IDENTITY, &Posture::default(), target).unwrap();
        });
        [poses[0].position, poses.iter().map(|pose| pose.direction).sum()]
    }
}

impl Playable for Stage {
    fn frame(&mut self, number: u32) -> Ending {
        // A damaged save may have lost a part, or the state of the drone.
        _ = self.restore_kinds(kinds());
        _ = self.id("hero").map(|id| self.move_to(id, hero(number)));
        self.advance_to(f64::from(number + 1) * DT, &wall());
        let view = self.id("screen").and_then(|id| self.view(id)).unwrap_or_default();
        [view.position, view.forward()]
    }
}

pub fn kinds() -> CameraKinds {
    CameraKinds::default().with::<Drone>("drone")
}

#[derive(Clone, Serialize, Deserialize)]
struct Drone {
    settings: DroneSettings,
    below: Follower,
}

#[derive(Clone, Serialize, Deserialize)]
struct DroneSettings {
    height: f32,
}

impl Validate for DroneSettings {}

impl Camera for Drone {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        let below = self.below.update(dt, context.subjects[0].pose.position, 0.8);
        view_of(below + Vec3::Y * self.settings.height, 30.0)
    }
}

impl CustomCamera for Drone {
    type Settings = DroneSettings;

    fn new(settings: DroneSettings) -> Self {
        Self { settings, below: Follower::default() }
    }

    fn set_settings(&mut self, settings: DroneSettings) {
        self.settings = settings;
    }
}
