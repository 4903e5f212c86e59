//! Whether a scenario moves the same at other frame rates.

use eyeline::Stage;
use eyeline::stage::PartId;
use eyeline_math::{Angle, quat};

use super::names::fits;
use crate::plan::Plan;
use crate::read::format::{Frames, SameAtRates};
use crate::run::Run;

/// The largest difference of one kind, and where it was.
#[derive(Clone, Default)]
pub struct Worst {
    pub size: f64,
    pub place: String,
}

/// The largest differences in metres and degrees from the highest rate, over the other rates and the
/// scenario's own frames. `None` if no part matches.
///
/// The reference run also stops wherever another run ends a frame, so nothing is interpolated.
pub fn compare(plan: &Plan, same: &SameAtRates, reached: &dyn Fn(f64)) -> Option<[Worst; 2]> {
    let parts: Vec<_> = plan
        .columns
        .parts
        .iter()
        .copied()
        .filter(|id| fits(&same.value, plan.stage.name(*id)))
        .collect();
    parts.first()?;
    let (duration, seed) = (plan.file.duration, plan.file.seed);
    let highest = same.rates.iter().copied().fold(0.0, f64::max);
    let others = same
        .rates
        .iter()
        .filter(|rate| **rate < highest)
        .map(|rate| Frames::Even { rate: *rate })
        .chain([plan.file.frames()]);
    let mut runs: Vec<_> = others
        .map(|frames| (frames.to_string(), frames.ends(duration, seed).peekable(), Run::new(plan)))
        .collect();
    let (mut reference, mut own_ends) =
        (Run::new(plan), Frames::Even { rate: highest }.ends(duration, seed).peekable());

    let mut worst = [Worst::default(), Worst::default()];
    while let Some(time) = runs
        .iter_mut()
        .filter_map(|run| run.1.peek().copied())
        .chain(own_ends.peek().copied())
        .reduce(f64::min)
    {
        own_ends.next_if_eq(&time);
        reference.advance_to(time);
        reached(time);
        for (label, _, run) in
            runs.iter_mut().filter_map(|run| run.1.next_if_eq(&time).map(|_| run))
        {
            run.advance_to(time);
            for &id in &parts {
                for (worst, size) in
                    worst.iter_mut().zip(differences(&run.stage, &reference.stage, id))
                {
                    if size > worst.size || size.is_nan() {
                        *worst = Worst {
                            size,
                            place: format!(
                                "{} at {time:.3} s, between {label} and {highest} Hz",
                                plan.stage.name(id)
                            ),
                        };
                    }
                }
            }
        }
    }
    Some(worst)
}

fn differences(a: &Stage, b: &Stage, id: PartId) -> [f64; 2] {
    let mut angles = vec![quat::angle_between(a.pose(id).rotation, b.pose(id).rotation)];
    if let Some((a, b)) = a.view(id).zip(b.view(id)) {
        angles.extend(a.lens.vertical_fov().zip(b.lens.vertical_fov()).map(|(a, b)| (a - b).abs()));
    }
    if let Some((a, b)) = a.gaze(id).zip(b.gaze(id)) {
        // A lid's whole travel is about 55 degrees.
        let lids = Angle::degrees(55.0 * f64::from((a.blink - b.blink).abs()));
        angles.extend([
            quat::angle_between(a.head, b.head),
            Angle::between(a.direction, b.direction),
            (a.vergence() - b.vergence()).abs(),
            lids,
        ]);
    }
    [
        a.pose(id).position.distance(b.pose(id).position).into(),
        angles.into_iter().map(Angle::to_degrees).fold(0.0, f64::max),
    ]
}
