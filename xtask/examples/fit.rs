//! Fits the constants of `Lifelike` to people who stand and look around, and writes them into the
//! source. The arguments name people to leave out, so that the result can be tested on them.
//!
//! It moves the constants until explorers' windows have the people's distribution of every feature
//! of `lifelikeness`, by damped Gauss-Newton steps on their logarithms.

#[allow(dead_code, reason = "this program reads only one of the sets")]
#[path = "people/people.rs"]
mod people;

use std::error::Error;
use std::path::Path;

use eyeline::math::Turn;
use eyeline::prelude::{Gaze, GazeSettings, Idle, Pose, Posture, Rig, Style};
use eyeline::tracking::constants::Constants;
use eyeline_metrics::lifelikeness::{Window, Windows};
use eyeline_metrics::{GazeSample, Lifelikeness};

use self::people::NECK;

/// Round values read off plots of the recordings. The fit starts here and is drawn back to here,
/// which holds a constant that the data says little about.
#[rustfmt::skip]
const GUESS: Constants = Constants {
    fixation: 0.15, fixation_spread: 0.5, dwell: 0.3, sweep: 55.0, sweep_height: 17.0, stride: 11.0,
    stride_spread: 0.4, stride_unevenness: 0.4, longest_stride: 35.0, taper: 0.2, veer: 0.5,
    linger_odds: 0.6, linger: 1.7, scatter_yaw: 4.5, scatter_pitch: 4.0, scatter_unevenness: 0.8,
    scatter_memory: 1.3, head_follows: 0.5, head_inertia: 1.3, head_shortfall: 0.3,
    head_seconds: 0.65, head_patience: 0.2, head_foresight: 0.6, foresight_spread: 0.6,
    eyes_pitch: 0.2, sway: 1.5, sway_pitch: 1.5, sway_roll: 1.6, posture_memory: 12.0, stir: 9.0,
    sway_seconds: 0.35, hurry: 2.0, stray: 0.35, stray_pitch: 0.25, stray_roll: 0.2, twist: 0.4,
    lean: 0.06, pace_spread: 0.3, pitch_spread: 0.3, scatter_spread: 0.2, head_spread: 0.3,
    stray_spread: 0.7,
};

/// How strongly, against a misfit in shares of the windows.
const PULL: f64 = 0.08;
const ROUNDS: usize = 9;
/// The change of a logarithm by which a constant's effect is found.
const PROBE: f64 = 0.3;
/// The distributions are compared at these shares.
const SHARES: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];

/// A feature, a value of it, and the share of people's windows that are no higher.
type Mark = (usize, f64, f64);

fn marks(left_out: &[String]) -> Result<Vec<Mark>, Box<dyn Error>> {
    let mut everyone = people::read("standing")?;
    if let Some(name) = left_out.iter().find(|name| everyone.iter().all(|it| it.name != **name)) {
        return Err(format!("nobody in the data is called {name}").into());
    }
    everyone.retain(|person| !left_out.contains(&person.name));
    let mut windows = Vec::new();
    for person in everyone {
        let mut own = person.standing_and_walking().0;
        own.retain(|window| window.yaw_range <= NECK);
        // Windows of one person say much the same, so someone who stood for long counts for less.
        let weight = (own.len() as f64).sqrt().recip();
        windows.extend(own.into_iter().map(|window| (window, weight)));
    }
    let mut marks = Vec::new();
    for feature in 0..Lifelikeness::features().count() {
        let mut values: Vec<_> =
            windows.iter().filter_map(|(it, weight)| Some((it.value(feature)?, *weight))).collect();
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        let up_to =
            |limit: f64| values.iter().filter(|it| it.0 <= limit).map(|it| it.1).sum::<f64>();
        let share_at = |value: f64| up_to(value) / up_to(f64::MAX);
        for share in SHARES {
            let value = values.iter().map(|it| it.0).find(|value| share_at(*value) >= share);
            marks.extend(value.map(|value| (feature, value, share_at(value))));
        }
    }
    Ok(marks)
}

fn constants(logarithms: &[f64]) -> Constants {
    let mut constants = GUESS;
    for ((_, value), logarithm) in constants.each().into_iter().zip(logarithms) {
        *value *= libm::exp(*logarithm);
    }
    constants
}

/// How far the windows of 32 explorers miss each mark. `batch` picks the explorers.
fn misfit(logarithms: &[f64], marks: &[Mark], batch: usize) -> Vec<f64> {
    let constants = &*Box::leak(Box::new(constants(logarithms)));
    let settings = GazeSettings::default().with_style(Style::Lifelike).with_idle(Idle::Explore);
    let mut found: Vec<Window> = Vec::new();
    for seed in (batch * 32..).take(32) {
        let gaze = Gaze::new(settings.clone(), Rig::default(), 1_000_000 + seed as u64);
        let mut gaze = gaze.expect("the settings are valid").with_constants(constants);
        let mut windows = Windows::default();
        for frame in 0..44 * 60 {
            let pose = gaze.update(1.0 / 60.0, Pose::IDENTITY, &Posture::default(), None);
            let eye = Turn { yaw: pose.eye.yaw, pitch: pose.eye.pitch };
            let sample =
                GazeSample::new(f64::from(frame) / 60.0, Some(pose.head_angles), Some(eye));
            windows.push(&sample, &mut found);
        }
    }
    found.retain(|window| window.yaw_range <= NECK && window.start > 1.0);
    let miss = |&(feature, limit, share): &Mark| {
        let values = found.iter().filter_map(|window| window.value(feature));
        values.clone().filter(|value| *value <= limit).count() as f64 / values.count().max(1) as f64
            - share
    };
    marks.iter().map(miss).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Takes one step, and returns how far each mark was missed before it.
fn improve(logarithms: &mut [f64], marks: &[Mark], round: usize) -> Vec<f64> {
    let (count, mut effects, mut left) = (logarithms.len(), Vec::new(), vec![0.0; marks.len()]);
    for index in 0..count {
        let probe = |change: f64| {
            let mut changed = logarithms.to_vec();
            changed[index] += change;
            misfit(&changed, marks, round * count + index)
        };
        let (up, down) = std::thread::scope(|scope| {
            let up = scope.spawn(|| probe(PROBE));
            let down = probe(-PROBE);
            (up.join().expect("a probe doesn't panic"), down)
        });
        let pairs = || up.iter().zip(&down);
        effects.push(Vec::from_iter(pairs().map(|(up, down)| (up - down) / (2.0 * PROBE))));
        left.iter_mut()
            .zip(pairs())
            .for_each(|(it, (up, down))| *it += (up + down) / (2 * count) as f64);
    }
    let before = left.clone();
    // The linear problem is solved one constant at a time. The damping keeps the step where it holds.
    let (mut step, damping) = (vec![0.0; count], 0.15);
    for index in (0..200 * count).map(|turn| turn % count) {
        let effect = &effects[index];
        let slope =
            dot(effect, &left) + PULL * (logarithms[index] + step[index]) + damping * step[index];
        let change = -slope / (dot(effect, effect) + PULL + damping);
        step[index] += change;
        left.iter_mut().zip(effect).for_each(|(it, effect)| *it += effect * change);
    }
    logarithms.iter_mut().zip(step).for_each(|(it, step)| *it += step.clamp(-0.5, 0.5));
    before
}

fn main() -> Result<(), Box<dyn Error>> {
    let left_out: Vec<String> = std::env::args().skip(1).collect();
    let (marks, mut logarithms) = (marks(&left_out)?, vec![0.0; { GUESS }.each().len()]);
    let mut misses = Vec::new();
    for round in 0..ROUNDS {
        misses = improve(&mut logarithms, &marks, round);
        println!(
            "round {round}: misfit {:.3}",
            (dot(&misses, &misses) / misses.len() as f64).sqrt()
        );
    }
    println!(
        "What the model still misses, as its share of windows below people's marks less theirs:"
    );
    for (name, misses) in Lifelikeness::features().zip(misses.chunks(SHARES.len())) {
        if misses.iter().any(|miss| miss.abs() > 0.1) {
            println!("  {name:<20}{misses:+.2?}");
        }
    }
    let but = if left_out.is_empty() {
        String::new()
    } else {
        format!("//!\n//! Left out: {}.\n", left_out.join(", "))
    };
    let fields: String = constants(&logarithms)
        .each()
        .iter()
        .map(|(name, value)| {
            format!("    {name}: {value:.*},\n", if **value < 1.0 { 3 } else { 2 })
        })
        .collect();
    let code = format!(
        "//! Written by `cargo xtask fit` from the recordings of Ding, Lee, Zhu, Guan, Sun, Hsu and Liu 2025\n\
         //! (Apache-2.0).\n{but}\nuse super::Constants;\n\n/// Those that every character has.\n\
         pub const FITTED: Constants = Constants {{\n{fields}}};\n"
    );
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .with_file_name("crates/eyeline-tracking/src/constants/fitted.rs");
    std::fs::write(&path, code)?;
    println!("wrote {}", path.display());
    Ok(())
}
