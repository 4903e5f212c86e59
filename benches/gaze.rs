//! One 60 Hz frame of 10,000 walking characters, each with a target of its own.

use std::hint::black_box;

use eyeline_math::Quat;
use eyeline_tracking::*;

use crate::look_at::{LookAt, shares};
use crate::people::{DT, Joints, Scene};
use crate::race::{Goal, Races};

const PEOPLE: usize = 10_000;

fn crowd(style: Style, rig: Rig) -> Crowd {
    Crowd::new(GazeSettings::default().with_style(style), rig, 0..PEOPLE as u64).unwrap()
}

/// Calls `step` with the number of each frame in turn.
fn frames(mut step: impl FnMut(usize)) -> impl FnMut() {
    let mut frame = 0;
    move || {
        frame += 1;
        step(frame);
    }
}

fn plain(scene: &Scene) -> impl FnMut() {
    let mut people = vec![(LookAt::default(), [Quat::IDENTITY; 2]); PEOPLE];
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

fn one_by_one(scene: &Scene, style: Style) -> impl FnMut() {
    let mut crowd = crowd(style, Rig::default());
    let mut people = Vec::from_iter((0..PEOPLE).map(|index| (index, GazePose::default())));
    frames(move |frame| {
        crowd.for_each(black_box(&mut people), |mut member, (index, pose)| {
            let now = scene.at(frame, *index);
            *pose = member.update(DT, now.root, now.posture, Some(now.target)).unwrap();
        });
    })
}

fn one_by_one_rigged(scene: &Scene, style: Style) -> impl FnMut() {
    let armature = Armature::detect(&scene.skeleton).unwrap();
    let mut crowd = crowd(style, armature.rig());
    let mut people =
        Vec::from_iter((0..PEOPLE).map(|index| (index, GazePose::default(), Joints::default())));
    frames(move |frame| {
        crowd.for_each(black_box(&mut people), |mut member, (index, pose, joints)| {
            let now = scene.at(frame, *index);
            *joints = *now.joints;
            let posture = armature.posture(joints, pose);
            *pose = member.update(DT, now.root, &posture, Some(now.target)).unwrap();
            armature.apply(pose, joints);
        });
    })
}

pub fn all(races: &mut Races) {
    let scene = &Scene::new(PEOPLE);
    for style in [Style::Smooth, Style::Natural, Style::Lifelike] {
        let name = format!("gaze: {style:?} one by one, a plain look-at");
        races.run(&name, Goal::None, PEOPLE, one_by_one(scene, style), plain(scene));
        let name = format!("gaze: {style:?} rigged one by one, a rigged look-at");
        races.run(&name, Goal::None, PEOPLE, one_by_one_rigged(scene, style), plain_rigged(scene));
    }
}
