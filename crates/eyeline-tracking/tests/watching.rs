//! Eye contact, and targets that jump.

use eyeline_math::*;
use eyeline_tracking::*;

const FRAME: f64 = 1.0 / 60.0;

fn at_bearing(yaw: f64) -> Vec3 {
    Vec3::Y * 1.6 + Orientation::degrees(yaw, 0.0, 0.0).forward() * 3.0
}

fn watch(gaze: &mut Gaze, target: Target, frames: u32) -> GazePose {
    (0..frames)
        .for_each(|_| _ = gaze.update(FRAME, Pose::IDENTITY, &Posture::default(), Some(target)));
    gaze.pose()
}

#[test]
fn eye_contact_begins_within_35_degrees_of_facing_and_ends_a_quarter_further_out() {
    let mut gaze =
        Gaze::new(GazeSettings::default().with_style(Style::Smooth), Rig::default(), 1).unwrap();
    for (averted, expected) in
        [(36.0, false), (34.0, true), (43.0, true), (45.0, false), (36.0, false)]
    {
        let face =
            Pose::new(at_bearing(0.0), Orientation::degrees(180.0 + averted, 0.0, 0.0).rotation());
        assert_eq!(watch(&mut gaze, Target::face(1, face), 60).eye_contact, expected, "{averted}");
    }
}

#[test]
fn a_target_that_jumps_is_met_with_a_saccade_and_is_not_pursued_beyond() {
    for (seed, jump) in (0..20).flat_map(|seed| [6.0, 12.0, 30.0].map(|jump| (seed, jump))) {
        let mut gaze = Gaze::new(GazeSettings::default(), Rig::default(), seed).unwrap();
        watch(&mut gaze, Target::point(1, at_bearing(0.0)), 90);
        let yaws: Vec<_> = (0..60)
            .map(|_| watch(&mut gaze, Target::point(1, at_bearing(jump)), 1).direction)
            .map(|direction| Orientation::ZERO.facing(direction).yaw.to_degrees())
            .collect();
        assert!(
            yaws.iter().all(|yaw| *yaw < jump + 1.5) && yaws[59] > jump - 1.5,
            "{seed}: {yaws:.1?}"
        );
    }
}

#[test]
fn a_shift_of_the_origin_does_not_disturb_a_pursuit() {
    let directions = |shift: Vec3| {
        let (mut gaze, posture) =
            (Gaze::new(GazeSettings::default(), Rig::default(), 2).unwrap(), Posture::default());
        let place = |frame: u32, origin: Vec3| {
            Target::point(1, origin + at_bearing(f64::from(frame) * 0.25 - 20.0))
        };
        (0..=80).for_each(|frame| _ = watch(&mut gaze, place(frame, Vec3::ZERO), 1));
        let there = [place(80, shift)];
        gaze.teleport(
            Pose::at(shift),
            &posture,
            &Surroundings::new(&there).with_focus(1, Effort::Usual),
        );
        (81..140)
            .map(|frame| {
                gaze.update(FRAME, Pose::at(shift), &posture, Some(place(frame, shift))).direction
            })
            .collect::<Vec<_>>()
    };
    for (still, shifted) in
        directions(Vec3::ZERO).into_iter().zip(directions(Vec3::new(40.0, 3.0, -25.0)))
    {
        assert!(Angle::between(still, shifted).to_degrees() < 0.05);
    }
}

#[test]
fn a_joints_pose_is_blended_part_by_part() {
    let pose = |size: f32, yaw| JointPose {
        translation: Vec3::splat(size),
        rotation: Orientation::degrees(yaw, 0.0, 0.0).rotation(),
        scale: Vec3::splat(size + 1.0),
    };
    let (found, expected) = (pose(2.0, 0.0).lerp(&pose(10.0, 80.0), 0.25), pose(4.0, 20.0));
    assert!(found.matrix().abs_diff_eq(expected.matrix(), 1e-5));
}

#[test]
fn a_glance_at_what_no_update_mentions_is_counted_unless_it_brings_its_target() {
    let (ahead, aside) = (Target::point(1, at_bearing(0.0)), Target::point(2, at_bearing(25.0)));
    let mut gaze = Gaze::new(GazeSettings::default(), Rig::default(), 1).unwrap();
    gaze.glance(2);
    assert_eq!((watch(&mut gaze, ahead, 36).attending, gaze.dropped_inputs()), (Some(1), 1));
    gaze.glance_at(aside);
    assert!((watch(&mut gaze, ahead, 36).eye.yaw.to_degrees() - 25.0).abs() < 2.5);
    assert!(watch(&mut gaze, ahead, 90).eye.yaw.to_degrees().abs() < 1.3);
    assert_eq!(gaze.dropped_inputs(), 1);
}

#[test]
fn samples_show_the_look_that_the_update_makes_though_posts_hide_the_target_for_a_moment() {
    let post =
        |x: f32| Solid::cuboid(Vec3::new(x - 0.06, 0.0, -5.06), Vec3::new(x + 0.06, 3.0, -4.94));
    let posts = Vec::from_iter((-4..=4).map(|x| post(x as f32)));
    let plain = GazeSettings::default().with_line_of_sight(true).with_memory(0.0);
    let turning = plain.clone().with_body(Some(BodySettings::default()));
    let exploring = plain.clone().with_idle(Idle::Explore);
    let (dt, scene) = (1.0 / 30.0, posts.as_slice());
    for settings in [plain, turning, exploring] {
        for style in [Style::Smooth, Style::Natural] {
            let mut gaze =
                Gaze::new(settings.clone().with_style(style), Rig::default(), 1).unwrap();
            let (mut losses, mut last) = (0, gaze.pose());
            for frame in 0..600 {
                // It runs to and fro at 8 metres a second.
                let x = 6.0 - (frame as f32 * 8.0 / 30.0 % 24.0 - 12.0).abs();
                let targets = [Target::point(1, Vec3::new(x, 1.5, -7.0))];
                let around = Surroundings::new(&targets).with_focus(Some(1), Effort::Usual);
                let instants = (1..=33).map(|count| dt * f64::from(count) / 33.0);
                let pose = gaze.update_sampled(
                    dt,
                    Pose::IDENTITY,
                    &Posture::default(),
                    &around.with_scene(&scene),
                    instants,
                    |_, pose| last = *pose,
                );
                let apart = Angle::between(last.direction, pose.direction).to_degrees();
                assert!(apart < 0.5, "{style:?} in frame {frame}: {apart}");
                assert_eq!(last.attending, pose.attending, "{style:?} in frame {frame}");
                losses += usize::from(pose.attending.is_none());
            }
            assert!(losses > 10, "{style:?}: {losses}");
        }
    }
}
