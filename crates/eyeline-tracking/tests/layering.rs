//! What no scenario can say: bad values, animation in and out, joints, and random abuse.

use eyeline_math::*;
use eyeline_tracking::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const STYLES: [Style; 3] = [Style::Smooth, Style::Natural, Style::Lifelike];
const FRAME: f64 = 1.0 / 60.0;

fn target(yaw: f64, pitch: f64, distance: f32) -> Target {
    Target::point(1, Vec3::Y * 1.6 + Orientation::degrees(yaw, pitch, 0.0).forward() * distance)
}

fn settled(settings: GazeSettings, posture: &Posture, target: Option<Target>) -> Gaze {
    let mut gaze = Gaze::new(settings, Rig::default(), 1).unwrap();
    (0..360).for_each(|_| _ = gaze.update(FRAME, Pose::IDENTITY, posture, target));
    gaze
}

fn animated(torso: Orientation, head: Orientation) -> Posture {
    Posture::new([0.0, 1.6, 0.0], torso.rotation(), head.rotation())
}

#[test]
fn no_weight_or_no_target_returns_the_animation_exactly() {
    let posture =
        animated(Orientation::degrees(20.0, 3.0, 1.0), Orientation::degrees(110.0, -7.0, 10.0));
    for style in STYLES {
        let settings = GazeSettings::default().with_style(style).with_steady(1.0);
        for gaze in [
            settled(settings.clone().with_weight(0.0), &posture, Some(target(30.0, 10.0, 1.0))),
            // `Lifelike` sways even with nothing to look at, until that is turned off.
            settled(
                settings.with_head(
                    HeadSettings::default().with_life(f64::from(style != Style::Lifelike)),
                ),
                &posture,
                None,
            ),
        ] {
            let pose = gaze.pose();
            assert_eq!(
                (pose.head, pose.eye_rotations(), pose.spine),
                (posture.head, [Quat::IDENTITY; 2], Orientation::ZERO)
            );
        }
    }
}

#[test]
fn vision_and_range_turn_with_the_animated_torso() {
    let turned = Orientation::degrees(90.0, 0.0, 0.0);
    for style in STYLES {
        let pose = settled(
            GazeSettings::default().with_style(style),
            &animated(turned, turned),
            Some(target(150.0, 0.0, 3.0)),
        )
        .pose();
        assert!(
            pose.error().unwrap().to_degrees() < 1.3 && pose.head_angles.yaw.to_degrees() > 140.0
        );
    }
}

#[test]
fn both_eyes_meet_on_a_near_target_off_to_one_side_and_obey_listings_law() {
    let locked = GazeSettings::default()
        .with_style(Style::Smooth)
        .with_head_range(Range::degrees(0.0, 0.0, 0.0, 0.0));
    let goal = target(25.0, -25.0, 0.3);
    let pose = settled(locked, &Posture::default(), Some(goal)).pose();
    for (rotation, x) in pose.eye_rotations().into_iter().zip([-0.0315, 0.0315]) {
        let miss = Angle::between(
            quat::rotate(rotation, Vec3::NEG_Z),
            goal.position - Vec3::new(x, 1.6, 0.0),
        );
        assert!(miss.to_degrees() < 1e-3 && rotation.z.abs() < 1e-6);
    }
    assert!((pose.lid() - 25.0 / 55.0).abs() < 1e-4);
}

#[test]
fn the_spine_joins_in_on_large_turns() {
    let share = |yaw| {
        let pose =
            settled(GazeSettings::default(), &Posture::default(), Some(target(yaw, 0.0, 3.0)))
                .pose();
        assert!(
            pose.neck.yaw > pose.spine.yaw && pose.neck.yaw + pose.spine.yaw < pose.head_angles.yaw
        );
        pose.spine.yaw.to_degrees() / pose.head_angles.yaw.to_degrees()
    };
    assert!(share(15.0) < 0.05 && share(80.0) > 0.2);
}

#[test]
fn bad_times_change_nothing_and_bad_values_are_dropped_and_counted() {
    for style in STYLES {
        let good = Some(target(30.0, 0.0, 2.0));
        let mut gaze =
            settled(GazeSettings::default().with_style(style), &Posture::default(), good);
        let (before, mut twin) = (gaze.pose(), gaze.clone());
        for dt in [0.0, -1.0, f64::NAN, f64::INFINITY] {
            assert_eq!(gaze.update(dt, Pose::IDENTITY, &Posture::default(), None), before);
        }
        let broken = Posture::new([0.0; 3], Quat::NAN, Quat::IDENTITY);
        let pose = gaze.update(
            FRAME,
            Pose::at(Vec3::NAN),
            &broken,
            Some(Target::point(1, Vec3::INFINITY)),
        );
        assert_eq!(
            (pose, gaze.dropped_inputs()),
            (twin.update(FRAME, Pose::IDENTITY, &Posture::default(), good), 3)
        );
        let head = gaze.update(1e8, Pose::IDENTITY, &Posture::default(), None).head;
        let sway = quat::angle_between(head, Quat::IDENTITY).to_degrees();
        assert!(if style == Style::Lifelike { sway < 8.0 } else { head == Quat::IDENTITY });
    }
}

#[test]
fn sampling_changes_nothing_and_its_last_sample_is_the_result() {
    for style in STYLES {
        let mut plain =
            Gaze::new(GazeSettings::default().with_style(style), Rig::default(), 5).unwrap();
        let mut sampled = plain.clone();
        for frame in 0..120 {
            let targets = [target(50.0 - f64::from(frame), 5.0, 2.0)];
            let (surroundings, mut last) = (Surroundings::new(&targets), Vec3::NAN);
            let instants = (1..=10).map(|part| FRAME * f64::from(part) / 10.0);
            let pose = sampled.update_sampled(
                FRAME,
                Pose::IDENTITY,
                &Posture::default(),
                &surroundings,
                instants,
                |_, pose| last = pose.direction,
            );
            assert_eq!(
                pose,
                plain.update_among(FRAME, Pose::IDENTITY, &Posture::default(), &surroundings)
            );
            assert!(Angle::between(last, pose.direction).to_degrees() < 0.01);
        }
    }
}

#[test]
fn a_change_of_style_keeps_the_pose() {
    for styles in STYLES.into_iter().flat_map(|from| STYLES.map(|to| [from, to])) {
        let goal = Some(target(50.0, 10.0, 2.0));
        let mut gaze =
            settled(GazeSettings::default().with_style(styles[0]), &Posture::default(), goal);
        let before = gaze.pose();
        gaze.set_settings(GazeSettings::default().with_style(styles[1])).unwrap();
        let after = gaze.update(0.001, Pose::IDENTITY, &Posture::default(), goal);
        assert!(
            quat::angle_between(before.head, after.head).to_degrees() < 0.1
                && Angle::between(before.direction, after.direction).to_degrees() < 0.1
        );
    }
}

#[test]
fn a_crowd_moves_as_its_members_would_alone() {
    type Person = (u64, Gaze, Option<GazePose>);
    for style in STYLES {
        let settings = GazeSettings::default().with_style(style);
        let mut crowd = Crowd::new(settings.clone(), Rig::default(), 0..71).unwrap();
        crowd.swap_remove(70);
        assert_eq!((crowd.len(), crowd.is_empty()), (70, false));
        let alone = |seed| (seed, Gaze::new(settings.clone(), Rig::default(), seed).unwrap(), None);
        let mut people: Vec<Person> = (0..70).map(alone).collect();
        for frame in 0..150_u32 {
            if frame == 120 {
                crowd.set_settings(settings.clone().with_weight(0.5)).unwrap();
                people.iter_mut().for_each(|person| {
                    person.1.set_settings(settings.clone().with_weight(0.5)).unwrap()
                });
            }
            let visit = |mut member: CrowdMember<'_>, (seed, alone, pose): &mut Person| {
                let detail =
                    if (60..90).contains(&frame) { Detail::HeadOnly } else { Detail::Full };
                let mut goal = target(
                    *seed as f64 - f64::from(frame),
                    5.0,
                    if frame == 40 { f32::NAN } else { 2.0 },
                );
                (goal.id, goal.face) =
                    ((frame / 50).into(), Some(Orientation::degrees(180.0, 0.0, 0.0).rotation()));
                let (root, posture) =
                    (Pose::at([frame as f32 / 100.0, 0.0, 0.0]), &Posture::default());
                member.set_detail(detail);
                alone.set_detail(detail);
                member.converse(Conversation::Speaking);
                alone.converse(Conversation::Speaking);
                assert_eq!(member.update(0.0, root, posture, None), None);
                if frame == 100 {
                    let there = Surroundings::new(std::slice::from_ref(&goal))
                        .with_focus(goal.id, Effort::Usual);
                    assert_eq!(
                        member.teleport(root, posture, Some(goal)),
                        alone.teleport(root, posture, &there)
                    );
                }
                alone.update(FRAME, root, posture, Some(goal));
                *pose = member.update(FRAME, root, posture, Some(goal));
            };
            #[cfg(feature = "rayon")]
            crowd.par_for_each(&mut people, visit);
            #[cfg(not(feature = "rayon"))]
            crowd.for_each(&mut people, visit);
            assert!(people.iter().all(|(_, alone, pose)| *pose == Some(alone.pose())));
        }
    }
}

#[test]
fn with_less_detail_the_head_faces_the_target_and_the_eyes_rest() {
    let goal = Some(target(40.0, 10.0, 2.0));
    let mut gaze = settled(GazeSettings::default(), &Posture::default(), goal);
    gaze.set_detail(Detail::HeadOnly);
    for _ in 0..240 {
        let (before, after) =
            (gaze.pose(), gaze.update(FRAME, Pose::IDENTITY, &Posture::default(), goal));
        assert!(
            quat::angle_between(before.head, after.head).to_degrees() < 1.0 && after.blink == 0.0
        );
    }
    assert!(
        gaze.pose().eye == Orientation::ZERO && gaze.pose().error().unwrap().to_degrees() < 0.01
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn ranges_and_speeds_are_never_exceeded(seed: u64, style in 0..STYLES.len(), hold: bool, explore: bool) {
        let mut random = Random::new(seed, "case");
        let mut range = |most: f64| {
            let [left, right, up, down] = [most, most, 60.0, 60.0].map(|most| if random.chance(0.15) { 0.0 } else { random.between(5.0, most) });
            Range::degrees(left, right, up, down)
        };
        let (head_range, eye_range) = (range(120.0), range(60.0));
        let (head_speed, eye_speed) = (random.between(20.0, 400.0), random.between(50.0, 900.0));
        let settings = GazeSettings::default()
            .with_style(STYLES[style])
            .with_lost(if hold { Lost::Hold } else { Lost::Return })
            .with_idle(if explore { Idle::Explore } else { Idle::Rest })
            .with_vision(Range::degrees(180.0, random.between(0.0, 180.0), 90.0, 60.0))
            .with_head_range(head_range)
            .with_eye_range(eye_range)
            .with_head(HeadSettings::default().with_speed(head_speed).with_half_life(random.between(-0.1, 0.3).max(0.0)))
            .with_eyes(EyeSettings::default().with_speed(eye_speed));
        let mut gaze = Gaze::new(settings, Rig::default(), seed).unwrap();
        let (mut goal, mut velocity, mut root, mut last) = (target(0.0, 0.0, 1.0), Vec3::ZERO, Pose::IDENTITY, GazePose::default());
        for _ in 0..300 {
            let dt = random.between(0.002, 0.05);
            if random.chance(0.04) {
                goal = target(random.between(-180.0, 180.0), random.between(-90.0, 90.0), random.between(0.0, 3.0) as f32);
                goal.id = random.bits() % 2;
                velocity = (Vec3::Y * 1.6 - goal.position) * random.between(0.0, 3.0) as f32 + Vec3::X * random.between(-1.0, 1.0) as f32;
                gaze.converse(random.chance(0.3).then_some(Conversation::Thinking));
            }
            goal.position += velocity * dt as f32;
            root.rotation = quat::normalize(quat::mul(root.rotation, quat::about(Vec3::Y, Angle::degrees(random.between(-1.0, 2.0)))));
            let pose = gaze.update(dt, root, &Posture::default(), Some(goal));
            let (head, before) = (pose.head_angles, last.head_angles);
            let snapped = |angle: Angle| if angle.abs().to_degrees() < 1e-4 { Angle::ZERO } else { angle };
            prop_assert!(head_range.reach(snapped(head.yaw), snapped(head.pitch)) < 1.0001 && eye_range.reach(pose.eye.yaw, pose.eye.pitch) < 1.0001);
            prop_assert!(Angle::between(head.forward(), before.forward()).to_degrees() <= head_speed * dt + 1e-3);
            prop_assert!(STYLES[style] != Style::Smooth || Angle::between(pose.eye.forward(), last.eye.forward()).to_degrees() <= eye_speed * dt + 1e-3);
            prop_assert!(pose.direction.is_normalized() && pose.vergence().to_degrees() < 35.0 && (0.0..=1.0).contains(&pose.blink));
            last = pose;
        }
    }
}

#[test]
fn a_rig_with_eyes_gets_back_the_range_that_one_without_had_no_use_for() {
    let settings = GazeSettings::default().with_eye_range(Range::degrees(11.0, 12.0, 13.0, 14.0));
    let mut gaze = Gaze::new(settings.clone(), Rig::default().with_moves_eyes(false), 1).unwrap();
    assert_eq!(gaze.settings().eye_range, Range::degrees(0.0, 0.0, 0.0, 0.0));
    gaze.set_rig(Rig::default()).unwrap();
    assert_eq!(*gaze.settings(), settings);
}
