//! One 60 Hz frame of 10,000 walking characters, each with a target of its own.

use std::hint::black_box;

use eyeline_math::{Pose, Quat};
use eyeline_tracking::*;
use rayon::prelude::*;

use crate::look_at::{LookAt, shares};
use crate::people::{DT, Joints, Scene};
use crate::race::{Goal, Races};
use crate::stage;

const PEOPLE: usize = 10_000;

/// Calls `step` with the number of each frame in turn.
fn frames(mut step: impl FnMut(usize)) -> impl FnMut() {
    let mut frame = 0;
    move || {
        frame += 1;
        step(frame);
    }
}

fn plain(scene: &Scene) -> impl FnMut() {
    let mut people = vec![(LookAt::default(), [Quat::IDENTITY; 2]); scene.count()];
    frames(move |frame| {
        let shares = shares(black_box(DT as f32));
        for (index, (look_at, shown)) in black_box(&mut people).iter_mut().enumerate() {
            *shown = look_at.update(&scene.at(frame, index), shares);
        }
    })
}

fn plain_rigged(scene: &Scene) -> impl FnMut() {
    let mut people = vec![(LookAt::default(), Joints::default()); PEOPLE];
    frames(move |frame| {
        let shares = shares(black_box(DT as f32));
        for (index, (look_at, joints)) in black_box(&mut people).iter_mut().enumerate() {
            let now = scene.at(frame, index);
            *joints = *now.joints;
            look_at.update_rigged(&now, shares, joints);
        }
    })
}

/// A crowd, and the slices that its updates take and fill.
struct Walkers {
    crowd: Crowd,
    armature: Armature,
    roots: Vec<Pose>,
    postures: Vec<Posture>,
    joints: Vec<Joints>,
    targets: Vec<Option<Target>>,
    poses: Vec<GazePose>,
}

impl Walkers {
    fn new(scene: &Scene, style: Style) -> Self {
        let armature = Armature::detect(&scene.skeleton).unwrap();
        let settings = GazeSettings::default().with_style(style);
        Self {
            crowd: Crowd::new(settings, armature.rig(), 0..PEOPLE as u64).unwrap(),
            armature,
            roots: vec![Pose::IDENTITY; PEOPLE],
            postures: vec![Posture::default(); PEOPLE],
            joints: vec![Joints::default(); PEOPLE],
            targets: vec![None; PEOPLE],
            poses: vec![GazePose::default(); PEOPLE],
        }
    }

    /// Fills the slices for a frame. This counts toward eyeline's time, since a game has to do it too.
    fn gather(&mut self, scene: &Scene, frame: usize, is_rigged: bool) {
        for index in 0..PEOPLE {
            let now = scene.at(frame, index);
            (self.roots[index], self.targets[index]) = (now.root, Some(now.target));
            if is_rigged {
                self.joints[index] = *now.joints;
            } else {
                self.postures[index] = *now.posture;
            }
        }
    }
}

fn together(scene: &Scene, style: Style) -> impl FnMut() {
    let mut all = Walkers::new(scene, style);
    frames(move |frame| {
        all.gather(scene, frame, false);
        all.crowd.update_all(
            black_box(DT),
            &all.roots,
            &all.postures,
            &all.targets,
            &mut all.poses,
        );
    })
}

fn together_rigged(scene: &Scene, style: Style) -> impl FnMut() {
    let mut all = Walkers::new(scene, style);
    frames(move |frame| {
        all.gather(scene, frame, true);
        let rigs = (&all.armature, &mut all.joints[..]);
        all.crowd.update_rigged(black_box(DT), &all.roots, rigs, &all.targets, &mut all.poses);
    })
}

/// On a pool of so many threads, which share the game's own gathering too.
fn on_threads(scene: &Scene, threads: usize) -> impl FnMut() {
    let mut all = Walkers::new(scene, Style::Natural);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    frames(move |frame| {
        pool.install(|| {
            let rows = (&mut all.roots, &mut all.targets, &mut all.joints).into_par_iter();
            rows.enumerate().for_each(|(index, (root, target, joints))| {
                let now = scene.at(frame, index);
                (*root, *target, *joints) = (now.root, Some(now.target), *now.joints);
            });
            let rigs = (&all.armature, &mut all.joints[..]);
            all.crowd.par_update_rigged(DT, &all.roots, rigs, &all.targets, &mut all.poses);
        });
    })
}

fn one_by_one(scene: &Scene, is_rigged: bool) -> impl FnMut() {
    let Walkers { mut crowd, armature, .. } = Walkers::new(scene, Style::Natural);
    let mut people =
        Vec::from_iter((0..PEOPLE).map(|index| (index, GazePose::default(), Joints::default())));
    frames(move |frame| {
        crowd.for_each(black_box(&mut people), |mut member, (index, pose, joints)| {
            let now = scene.at(frame, *index);
            let posture = if is_rigged { armature.posture(now.joints, pose) } else { *now.posture };
            *pose = member.update(DT, now.root, &posture, Some(now.target)).unwrap();
            if is_rigged {
                *joints = *now.joints;
                armature.apply(pose, joints);
            }
        });
    })
}

pub fn all(races: &mut Races) {
    let scene = &Scene::new(PEOPLE);
    for (style, most) in [(Style::Smooth, 0.75), (Style::Natural, 0.75), (Style::Lifelike, 1.0)] {
        let name = format!("gaze: {style:?} together, a plain look-at");
        races.run(&name, Goal::AtMost(most), PEOPLE, together(scene, style), plain(scene));
        let name = format!("gaze: {style:?} rigged together, a rigged look-at");
        races.run(
            &name,
            Goal::AtMost(1.0),
            PEOPLE,
            together_rigged(scene, style),
            plain_rigged(scene),
        );
    }
    let name = "gaze: Natural one by one, a plain look-at";
    races.run(name, Goal::None, PEOPLE, one_by_one(scene, false), plain(scene));
    let name = "gaze: Natural rigged one by one, a rigged look-at";
    races.run(name, Goal::None, PEOPLE, one_by_one(scene, true), plain_rigged(scene));
    let name = "gaze: one thread, two";
    races.run(name, Goal::AtLeast(1.8), PEOPLE, on_threads(scene, 1), on_threads(scene, 2));

    let scene = &Scene::new(stage::PEOPLE);
    for (in_pairs, what) in [(false, "things"), (true, "each other")] {
        let name = format!("gaze: a stage's characters looking at {what}, a plain look-at");
        races.run(&name, Goal::None, stage::PEOPLE, stage::walkers(scene, in_pairs), plain(scene));
    }
}
