//! One frame of each camera, beside dolly's rig for the same job.

use std::hint::black_box;

use dolly::prelude::{Arm, CameraRig, LookAt, Position, RightHanded, Smooth, YawPitch};
use eyeline_camera::*;
use eyeline_math::glam::camera::rh::view::look_to_mat4;
use eyeline_math::{Intent, OpenSpace, Orientation, Turn, Vec3};

use crate::race::{Goal, Races};

const DT: f64 = 1.0 / 60.0;

/// An endless run round a circle, worked out beforehand.
fn runner() -> impl FnMut() -> Vec3 {
    let on_lap = |step: u16| Orientation::degrees(f64::from(step) / 2.0, 0.0, 0.0).forward() * 3.0;
    let (lap, mut step): (Vec<_>, usize) =
        ((0..720).map(|step| on_lap(step) + Vec3::new(0.0, 1.0, -8.0)).collect(), 0);
    move || {
        step = if step + 1 < lap.len() { step + 1 } else { 0 };
        lap[step]
    }
}

pub fn all(races: &mut Races) {
    let intent = Intent::default().with_look(Turn::degrees(0.3, 0.0)).with_movement([0.0, 1.0]);
    let rig = || CameraRig::<RightHanded>::builder().with(Position::new([0.0; 3]));
    let twice_as_fast = Goal::AtMost(0.5);

    let mut ours = FirstPerson::new(
        FirstPersonSettings::default().with_pitch(eyeline_math::Angle::degrees(-15.0)),
    )
    .unwrap();
    let mut theirs = rig().with(YawPitch::new().pitch_degrees(-15.0)).build();
    races.run(
        "camera: FirstPerson, dolly",
        twice_as_fast,
        1,
        || ours.update(black_box(DT), *black_box(&intent)),
        || {
            theirs.driver_mut::<YawPitch>().rotate_yaw_pitch(black_box(0.3), 0.0);
            let step = Vec3::from(theirs.final_transform.forward::<[f32; 3]>()) * 1.4 * DT as f32;
            theirs.driver_mut::<Position>().translate(step.to_array());
            theirs.update(black_box(DT as f32))
        },
    );

    let (mut our_target, mut their_target) = (runner(), runner());
    let mut ours =
        Orbit::new(OrbitSettings::default().with_follow_half_life(0.1), Vec3::ZERO).unwrap();
    let mut theirs = rig()
        .with(Smooth::new_position(1.0))
        .with(YawPitch::new())
        .with(Arm::new([0.0, 0.0, 4.0]))
        .build();
    races.run(
        "camera: Orbit, dolly",
        twice_as_fast,
        1,
        || ours.update(black_box(DT), our_target(), *black_box(&intent), &OpenSpace),
        || {
            theirs.driver_mut::<YawPitch>().rotate_yaw_pitch(black_box(0.3), 0.0);
            theirs.driver_mut::<Position>().position = their_target().to_array().into();
            theirs.update(black_box(DT as f32))
        },
    );

    let mut ours = Tracking::new(TrackingSettings::default(), our_target()).unwrap();
    let mut theirs = rig().with(LookAt::new([0.0, 0.0, -1.0]).tracking_smoothness(1.0)).build();
    races.run(
        "camera: Tracking, dolly",
        twice_as_fast,
        1,
        || ours.update(black_box(DT), our_target()),
        || {
            theirs.driver_mut::<LookAt>().target = their_target().to_array().into();
            theirs.update(black_box(DT as f32))
        },
    );

    let (eye, angles) = (Vec3::new(1.0, 2.0, 3.0), Orientation::degrees(130.0, -20.0, 0.0));
    let radians = [130.0_f32, -20.0].map(f32::to_radians);
    races.run(
        "camera: a view matrix, glam's look-to",
        Goal::AtMost(0.67),
        1,
        || black_box(&angles).basis().view_matrix(*black_box(&eye)),
        || {
            let [(sy, cy), (sp, cp)] = black_box(&radians).map(f32::sin_cos);
            look_to_mat4(*black_box(&eye), Vec3::new(-sy * cp, sp, -cy * cp), Vec3::Y)
        },
    );
}
