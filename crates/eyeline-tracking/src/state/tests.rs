//! Lanes give the same bits as one by one, in random scenes with everything that a game may do.
//!
//! Only a release build has vector instructions in its kernels, so CI runs these there too.

use std::cell::Cell;
use std::fmt::Debug;

use eyeline_math::lanes::Upcoming;
use eyeline_math::{Orientation, Pose, Quat, Random, Solid, Vec3};

use crate::together::{GazeInput, Sampler, Together};
use crate::*;

thread_local!(pub(super) static USES_LANES: Cell<bool> = const { Cell::new(true) });

fn without_lanes<T>(work: impl FnOnce() -> T) -> T {
    USES_LANES.set(false);
    let result = work();
    USES_LANES.set(true);
    result
}

/// Printing tells the two zeros apart, which `==` does not.
#[track_caller]
fn assert_same_bits(together: &impl Debug, alone: &impl Debug, place: impl Debug) {
    assert_eq!(format!("{together:?}"), format!("{alone:?}"), "{place:?}");
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.bits() as usize % choices.len()]
}

fn any_settings(random: &mut Random, seed: u64) -> GazeSettings {
    let style = [Style::Smooth, Style::Natural, Style::Lifelike][seed as usize % 3];
    let mut settings = GazeSettings::default().with_style(style);
    settings.weight = pick(random, &[1.0, 1.0, 0.6, 0.0]);
    settings.steady = pick(random, &[0.0, 0.7, 1.0]);
    settings.lost = pick(random, &[Lost::Return, Lost::Hold]);
    settings.idle = pick(random, &[Idle::Rest, Idle::Explore]);
    settings.line_of_sight = random.chance(0.4);
    settings.eye_range = pick(
        random,
        &[Range::EYES, Range::EYES, Range::LOCKED, Range::degrees(20.0, 9.0, 0.0, 9.0)],
    );
    settings.head_range = pick(random, &[Range::HEAD, Range::degrees(20.0, 30.0, 5.0, 10.0)]);
    settings.vision = pick(random, &[Range::VISION, Range::degrees(180.0, 180.0, 90.0, 90.0)]);
    settings.head.speed = pick(random, &[300.0, 40.0]);
    if random.chance(0.3) {
        settings.head.offset = Orientation::degrees(3.0, -6.0, 4.0);
        settings.eyes.offset = Orientation::degrees(-2.0, 1.0, 3.0);
    }
    settings
}

fn any_frame_time(random: &mut Random) -> f64 {
    pick(random, &[1.0 / 60.0, 1.0 / 60.0, 1.0 / 60.0, 1.0 / 144.0, 1.0 / 30.0, 0.13, 1e-6])
}

/// Someone who stands, strolls or spins, with a target that is still, passes by or comes too near.
struct Person {
    random: Random,
    speed: f64,
    spin: f64,
    sway: f64,
    distance: f32,
    circling: f64,
    id: Option<u64>,
}

impl Person {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed, "person");
        Self {
            speed: pick(&mut random, &[0.0, 1.4]),
            spin: pick(&mut random, &[0.0, 0.0, 20.0, -500.0]),
            sway: pick(&mut random, &[0.0, 4.0, 40.0]),
            distance: pick(&mut random, &[0.08, 0.6, 3.0, 3.0, 40.0]),
            circling: pick(&mut random, &[0.0, 10.0, -45.0, 170.0]),
            id: Some(1),
            random,
        }
    }

    /// How one of its joints is turned.
    fn swayed(&self, time: f64, joint: f64) -> Quat {
        let swing = |rate: f64| self.sway * libm::sin(rate * time + joint);
        Orientation::degrees(swing(5.0), swing(3.0) / 2.0, swing(7.0) / 4.0).rotation()
    }

    /// Now and then the target changes, jumps or is lost, or an input is not finite.
    fn at(&mut self, time: f64) -> (Pose, Posture, Option<Target>) {
        let heading = Orientation::degrees(self.spin * time, 0.0, 0.0).rotation();
        let mut root = Pose::new(Vec3::X * (self.speed * time) as f32, heading);
        let mut posture =
            Posture::new([0.0, 1.6, 0.0], self.swayed(time, 0.0), self.swayed(time, 1.0));
        let way = Orientation::degrees(
            20.0 + self.circling * time,
            30.0 * libm::sin(self.circling * time / 50.0),
            0.0,
        );
        let mut place = root.position + posture.eyes + way.forward() * self.distance;
        match self.random.bits() % 400 {
            0 | 1 => self.id = pick(&mut self.random, &[None, Some(1), Some(2)]),
            2 => place.y += 1.0,
            3 => place.x = f32::NAN,
            4 => root.position.z = f32::INFINITY,
            5 => posture.head = Quat::NAN,
            _ => {}
        }
        let back = Orientation::ZERO.facing(-way.forward()).rotation();
        let target = |id| {
            if id == 1 {
                Target::face(id, Pose::new(place, back))
            } else {
                Target::point(id, place)
            }
        };
        (root, posture, self.id.map(target))
    }
}

#[test]
fn separate_gazes_and_their_samples_are_the_same_in_lanes() {
    let wall = Solid::sphere([-1.0, 1.6, -1.5], 0.7);
    let (mut lanes, mut contacts, mut samples) = (Together::default(), 0, 0);
    for seed in 0..12 {
        let random = &mut Random::new(seed, "scene");
        let kinds = [any_settings(random, seed), any_settings(random, seed + 1)];
        let gaze = |index: u64| {
            let rig = Rig::default().with_eye_separation(0.05 + 0.001 * index as f32);
            Gaze::new(kinds[usize::from(index.is_multiple_of(3))].clone(), rig, index).unwrap()
        };
        let mut people = Vec::from_iter((0..21).map(|index| Person::new(100 * seed + index)));
        let mut together = Vec::from_iter((0..21).map(gaze));
        let (mut alone, mut time) = (together.clone(), 0.0);
        for frame in 0..120 {
            let dt = if frame % 50 == 49 { 0.0 } else { any_frame_time(random) };
            let step = [time, time + dt];
            time += dt;
            let given = Vec::from_iter(people.iter_mut().map(|person| person.at(time)));
            let (who, what) = (random.bits() as usize % 21, random.bits() % 30);
            let mut update = |gazes: &mut Vec<Gaze>| {
                match what {
                    0 => gazes[who].glance_at(Target::point(9, [2.0, 1.0, -3.0])),
                    1 => gazes[who].converse(Conversation::Listening),
                    2 => gazes[who].nod(),
                    3 => gazes[who].set_detail(Detail::HeadOnly),
                    _ => {}
                }
                let inputs =
                    &mut gazes.iter_mut().zip(&given).map(|(gaze, (root, animated, target))| {
                        GazeInput {
                            gaze,
                            root: *root,
                            animated: *animated,
                            surroundings: Surroundings::singling_out(target).with_scene(&wall),
                            upcoming: Upcoming::default(),
                        }
                    });
                let mut sampled = Vec::new();
                let report = &mut |who, time, pose: &GazePose| sampled.push((who, time, *pose));
                let sampler = (frame % 8 == 0).then_some(Sampler { rate: 500.0, report });
                lanes.update(step, inputs, sampler);
                sampled
            };
            let sampled = update(&mut together);
            assert_eq!(sampled, without_lanes(|| update(&mut alone)), "{seed} {frame}");
            for (a, b) in together.iter().zip(&alone) {
                assert_eq!(a.pose(), b.pose(), "{seed} {frame}");
                contacts += usize::from(a.pose().eye_contact);
            }
            samples += sampled.len();
        }
        assert_same_bits(&together, &alone, seed);
    }
    assert!(contacts > 1000 && samples > 10_000, "{contacts} {samples}");
}

/// With eyes that hang from the head, from a joint between, or with none.
fn any_skeleton(kind: u64) -> Skeleton {
    let mut joints = vec![
        ("Hips", None, [0.0, 0.95, 0.0]),
        ("Spine", Some(0), [0.0, 0.15, 0.0]),
        ("Chest", Some(1), [0.0, 0.2, 0.0]),
        ("Neck", Some(2), [0.0, 0.15, 0.0]),
        ("Head", Some(3), [0.0, 0.08, 0.0]),
        ("Face", Some(4), [0.0, 0.0, 0.0]),
    ];
    if let Some(parent) = [Some(4), Some(5), None, Some(4)][kind as usize % 4] {
        joints.push(("LeftEye", Some(parent), [0.03, 0.07, 0.08]));
        joints.push(("RightEye", Some(parent), [-0.03, 0.07, 0.08]));
    }
    let joint = |(name, parent, at): (&str, _, [f32; 3])| {
        Joint::new(name, parent, JointPose { translation: at.into(), ..JointPose::default() })
    };
    Skeleton::new(joints.into_iter().map(joint).collect(), Vec::new()).unwrap()
}

#[test]
fn a_crowd_and_its_joints_are_the_same_in_lanes() {
    const COUNT: usize = 37;
    for seed in 0..12 {
        let (random, skeleton) = (&mut Random::new(seed, "crowd"), any_skeleton(seed));
        let armature = Armature::detect(&skeleton).unwrap();
        let mut together =
            Crowd::new(any_settings(random, seed), armature.rig(), 0..COUNT as u64).unwrap();
        let (mut alone, mut time) = (together.clone(), 0.0);
        let mut people =
            Vec::from_iter((0..COUNT as u64).map(|index| Person::new(100 * seed + index)));
        let mut poses = [GazePose::default(); COUNT];
        for frame in 0..80 {
            let (dt, is_rigged) = (any_frame_time(random), frame < 60);
            time += dt;
            let (roots, postures, targets): (Vec<_>, Vec<_>, Vec<_>) =
                people.iter_mut().map(|it| it.at(time)).collect();
            let mut joints = vec![skeleton.rest_pose(); COUNT];
            for (person, joints) in people.iter().zip(&mut joints) {
                (0..)
                    .zip(joints)
                    .for_each(|(index, it)| it.rotation = person.swayed(time, index.into()));
            }
            // One is larger, one is stretched, and one lacks joints.
            (joints[1][0].scale, joints[2][1].scale.y) = (Vec3::splat(1.2), 1.3);
            joints[3].truncate(2);

            let mut expected =
                Vec::from_iter((0..COUNT).map(|row| (row, poses[row], joints[row].clone())));
            alone.for_each(&mut expected, |mut member, (row, pose, joints)| {
                let posture =
                    if is_rigged { armature.posture(joints, pose) } else { postures[*row] };
                *pose = member.update(dt, roots[*row], &posture, targets[*row]).unwrap();
                if is_rigged {
                    armature.apply(pose, joints);
                }
            });
            let rigs = (&armature, &mut joints[..]);
            match (is_rigged, frame % 2) {
                #[cfg(feature = "rayon")]
                (true, 0) => together.par_update_rigged(dt, &roots, rigs, &targets, &mut poses),
                #[cfg(feature = "rayon")]
                (false, 0) => together.par_update_all(dt, &roots, &postures, &targets, &mut poses),
                (true, _) => together.update_rigged(dt, &roots, rigs, &targets, &mut poses),
                (false, _) => together.update_all(dt, &roots, &postures, &targets, &mut poses),
            }
            for (row, pose, expected) in expected {
                assert_eq!((poses[row], &joints[row]), (pose, &expected), "{seed} {frame} {row}");
                if frame % 16 == 0 {
                    assert_same_bits(
                        &(poses[row], &joints[row]),
                        &(pose, &expected),
                        (seed, frame),
                    );
                }
            }
        }
        assert_same_bits(&together, &alone, seed);
    }
}

#[test]
fn members_beyond_the_shortest_slice_and_frames_of_no_length_change_nothing() {
    let mut crowd = Crowd::new(GazeSettings::default(), Rig::default(), 0..20).unwrap();
    let (roots, postures) = ([Pose::IDENTITY; 20], [Posture::default(); 25]);
    let (targets, mut poses) =
        ([Some(Target::point(1, [1.0, 1.6, -2.0])); 17], [GazePose::default(); 20]);
    let before = crowd.clone();
    for dt in [0.0, -1.0, f64::NAN] {
        crowd.update_all(dt, &roots, &postures, &targets, &mut poses);
    }
    assert_same_bits(&(&crowd, poses), &(&before, [GazePose::default(); 20]), ());
    crowd.update_all(0.5, &roots, &postures, &targets, &mut poses);
    assert_eq!(poses.map(|it| it.attending.is_some()), std::array::from_fn(|row| row < 17));
}

#[test]
fn a_paused_crowd_keeps_its_heads_turned_and_repeats_no_news() {
    let skeleton = any_skeleton(0);
    let armature = Armature::detect(&skeleton).unwrap();
    let mut crowd = Crowd::new(GazeSettings::default(), armature.rig(), 0..5).unwrap();
    let (roots, targets) = ([Pose::IDENTITY; 5], [Some(Target::point(1, [2.0, 1.6, -2.0])); 5]);
    let mut update = |dt, poses: &mut [GazePose]| {
        let mut joints = vec![skeleton.rest_pose(); 5];
        crowd.update_rigged(dt, &roots, (&armature, &mut joints), &targets, poses);
        joints
    };
    let mut poses = [GazePose::default(); 5];
    let (turned, held) = (update(2.0, &mut poses), poses);
    assert_ne!(turned[0], skeleton.rest_pose());
    poses[0].eye_contact_changed = true;
    assert_eq!((update(0.0, &mut poses), poses), (turned, held));
}
