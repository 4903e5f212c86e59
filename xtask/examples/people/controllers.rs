//! One minute of the same shifts, made by our styles and by controllers that nobody should ship.

use eyeline::math::glam::DVec2;
use eyeline::math::{Decay, Random, Turn};
use eyeline::prelude::*;
use eyeline_metrics::{GazeAnalyzer, GazeSample, Observations};

const RATE: f64 = 1000.0;
const SHIFTS: usize = 40;
const DWELL: usize = 1500;

fn angles(degrees: DVec2) -> Orientation {
    Orientation::degrees(degrees.x, degrees.y, 0.0)
}

/// Runs `look` once a millisecond, with the time, the number of the target and its yaw and pitch.
fn observe(mut look: impl FnMut(f64, u64, DVec2) -> GazeSample) -> Observations {
    let (mut analyzer, mut random, mut target) =
        (GazeAnalyzer::new(RATE), Random::new(1, "shifts"), DVec2::ZERO);
    for index in 0..SHIFTS * DWELL {
        if index % DWELL == DWELL / 3 {
            let size = 4.0 + 66.0 * random.between(0.0, 1.0) * random.between(0.0, 1.0);
            target = DVec2::new(
                target.x - size.copysign(target.x),
                (target.y + size * random.between(-0.2, 0.2)).clamp(-15.0, 15.0),
            );
        }
        analyzer.push(look(index as f64 / RATE, ((index + 2 * DWELL / 3) / DWELL) as u64, target));
    }
    analyzer.finish()
}

pub fn sample(time: f64, pose: &GazePose) -> GazeSample {
    let eye = Turn { yaw: pose.eye.yaw, pitch: pose.eye.pitch };
    GazeSample::new(time, Some(pose.head_angles), Some(eye)).with_blink(f64::from(pose.blink))
}

pub fn target(id: u64, degrees: DVec2) -> Target {
    Target::point(id, Posture::default().eyes + angles(degrees).forward() * 3.0)
}

fn ours(settings: GazeSettings, has_targets: bool, spoil: fn(&mut GazeSample)) -> Observations {
    let mut gaze = Gaze::new(settings, Rig::default(), 1).expect("the settings are valid");
    observe(|time, id, degrees| {
        let pose = gaze.update(
            1.0 / RATE,
            Pose::IDENTITY,
            &Posture::default(),
            has_targets.then(|| target(id, degrees)),
        );
        let mut sample = sample(time, &pose);
        spoil(&mut sample);
        sample
    })
}

/// `step` moves the head toward the target. The eyes are given a person's blinks and 30% of the
/// turn, so that only the movement can give it away.
fn turret(step: fn(DVec2) -> DVec2) -> Observations {
    let mut aim = DVec2::ZERO;
    observe(|time, _, target| {
        aim += step(target - aim);
        let sample = GazeSample::new(
            time,
            Some(angles(aim * 0.7)),
            Some(Turn::degrees(aim.x * 0.3, aim.y * 0.3)),
        );
        sample.with_blink(f64::from(time % 4.0 > 3.82))
    })
}

pub fn good() -> [(&'static str, Observations); 2] {
    [
        ("`Natural`", ours(GazeSettings::default(), true, |_| {})),
        (
            "`Natural`, exploring",
            ours(GazeSettings::default().with_idle(Idle::Explore), false, |_| {}),
        ),
    ]
}

pub fn lifelike() -> [(&'static str, Observations); 2] {
    let settings = GazeSettings::default().with_style(Style::Lifelike);
    [
        ("`Lifelike`", ours(settings.clone(), true, |_| {})),
        ("`Lifelike`, exploring", ours(settings.with_idle(Idle::Explore), false, |_| {})),
    ]
}

pub fn bad() -> [(&'static str, Observations); 6] {
    let unblinking =
        GazeSettings::default().with_manner(Manner::default().with_blinks_per_minute(0.0));
    [
        ("`Smooth`", ours(GazeSettings::default().with_style(Style::Smooth), true, |_| {})),
        ("Unconstrained look-at", turret(|gap| gap)),
        ("Constant-speed turn", turret(|gap| gap.clamp_length_max(120.0 / RATE))),
        ("Exponential ease", turret(|gap| gap * (1.0 - Decay::new(0.1, 1.0 / RATE).keep))),
        (
            "Eyes locked to the head",
            ours(GazeSettings::default(), true, |sample| sample.eye = Some(Turn::default())),
        ),
        ("Stare without blinks", ours(unblinking, true, |_| {})),
    ]
}
