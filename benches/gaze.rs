//! One 60 Hz frame of 10,000 characters, each with a walking target of its own.

use std::hint::black_box;

use criterion::Criterion;
use eyeline_math::{Orientation, Pose, Quat, Random, Vec3};
use eyeline_tracking::*;

const DT: f64 = 1.0 / 60.0;
const PEOPLE: u64 = 10_000;

/// A character, and a target that paces to and fro in front of it at 1.4 m/s.
struct Scene {
    root: Pose,
    target: Vec3,
    step: Vec3,
    frame: u32,
}

impl Scene {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed, "bench");
        let mut draw = |min: f64, max: f64| random.between(min, max) as f32;
        let heading = Orientation::degrees(draw(0.0, 360.0).into(), 0.0, 0.0).rotation();
        let root = Pose::new([draw(-50.0, 50.0), 0.0, draw(-50.0, 50.0)], heading);
        let target = root.to_world(Vec3::new(-2.8, draw(1.0, 2.2), draw(-8.0, -3.0)));
        let mut scene = Self { root, target, step: heading * Vec3::X * 1.4 * DT as f32, frame: 0 };
        (0..seed % 480).for_each(|_| _ = scene.advance());
        scene
    }

    fn advance(&mut self) -> Option<Target> {
        (self.target, self.frame) = (self.target + self.step, self.frame + 1);
        if self.frame == 240 {
            (self.step, self.frame) = (-self.step, 0);
        }
        Some(Target::point(1, self.target))
    }
}

fn people<T>(own: impl Fn() -> T) -> Vec<(Scene, T)> {
    (0..PEOPLE).map(|seed| (Scene::new(seed), own())).collect()
}

/// The usual look-at: is it in range, and then a slerp toward it.
fn plain_look_at(rotation: Quat, sight: Vec3, range: f32, share: f32) -> Quat {
    let direction = sight.normalize();
    let in_range = direction.dot(Vec3::NEG_Z).acos() < range;
    rotation.slerp(
        if in_range { Quat::from_rotation_arc(Vec3::NEG_Z, direction) } else { Quat::IDENTITY },
        share,
    )
}

/// Hips, spine, chest, neck, head and two eyes.
fn skeleton() -> Skeleton {
    let joints = [
        ("Hips", None, [0.0, 0.95, 0.0]),
        ("Spine", Some(0), [0.0, 0.15, 0.0]),
        ("Chest", Some(1), [0.0, 0.2, 0.0]),
        ("Neck", Some(2), [0.0, 0.15, 0.0]),
        ("Head", Some(3), [0.0, 0.08, 0.0]),
        ("LeftEye", Some(4), [0.03, 0.07, 0.08]),
        ("RightEye", Some(4), [-0.03, 0.07, 0.08]),
        ("Foot", Some(0), [0.0, -0.95, 0.0]),
    ];
    let joint = |(name, parent, translation): (&str, _, [f32; 3])| {
        Joint::new(
            name,
            parent,
            JointPose { translation: translation.into(), ..JointPose::default() },
        )
    };
    Skeleton::new(joints.map(joint).into(), Vec::new()).unwrap()
}

pub fn all(criterion: &mut Criterion) {
    let mut plain = people(|| [Quat::IDENTITY; 2]);
    criterion.bench_function("gaze-baseline", |b| {
        b.iter(|| {
            let dt = black_box(DT as f32);
            let shares = [0.12, 0.04].map(|half_life| 1.0 - (-dt / half_life).exp2());
            for (scene, [head, eye]) in &mut plain {
                scene.advance();
                let sight = scene.root.rotation.conjugate() * (scene.target - scene.root.position)
                    - Vec3::Y * 1.6;
                *head = plain_look_at(*head, sight, 1.2, shares[0]);
                *eye = plain_look_at(*eye, head.conjugate() * sight, 0.8, shares[1]);
            }
        });
    });

    let crowd = |style| {
        Crowd::new(GazeSettings::default().with_style(style), Rig::default(), 0..PEOPLE).unwrap()
    };
    let standing = black_box(Posture::default());
    for (name, style, detail) in [
        ("gaze-smooth", Style::Smooth, Detail::Full),
        ("gaze-natural", Style::Natural, Detail::Full),
        ("gaze-lifelike", Style::Lifelike, Detail::Full),
        ("gaze-head-only", Style::Natural, Detail::HeadOnly),
    ] {
        let (mut crowd, mut people) =
            (crowd(style), people(|| (Quat::IDENTITY, Orientation::ZERO)));
        crowd.for_each(&mut people, |mut member, _| member.set_detail(detail));
        criterion.bench_function(name, |b| {
            b.iter(|| {
                let dt = black_box(DT);
                crowd.for_each(&mut people, |mut member, (scene, shown)| {
                    let pose = member.update(dt, scene.root, &standing, scene.advance()).unwrap();
                    *shown = (pose.head, pose.eye);
                });
            });
        });
    }

    let (skeleton, mut crowd) = (skeleton(), crowd(Style::Natural));
    let armature = Armature::detect(&skeleton).unwrap();
    let mut animated: [JointPose; 8] = skeleton.rest_pose().try_into().unwrap();
    animated[1..5]
        .iter_mut()
        .for_each(|joint| joint.rotation = Orientation::degrees(1.0, -1.0, 0.5).rotation());
    let mut people = people(GazePose::default);
    let rigged = |mut member: CrowdMember<'_>, (scene, last): &mut (Scene, GazePose)| {
        let mut pose = *black_box(&animated);
        *last =
            member.update(DT, scene.root, &armature.posture(&pose, last), scene.advance()).unwrap();
        black_box((armature.apply(last, &mut pose), &pose));
    };
    criterion.bench_function("gaze-rigged", |b| b.iter(|| crowd.for_each(&mut people, rigged)));
    criterion.bench_function("gaze-rigged-parallel", |b| {
        b.iter(|| crowd.par_for_each(&mut people, rigged))
    });
}
