//! Whether a scenario moves the same at other frame rates.

use std::collections::BTreeSet;

use eyeline::Stage;
use eyeline::camera::kind::{Common, Name, PartSettings};
use eyeline::stage::{Part, PartId};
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
    pub part: Option<PartId>,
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
    let lower = || same.rates.iter().copied().filter(|rate| *rate < highest);
    let is_new =
        |own: &Frames| !matches!(own, Frames::Even { rate } if lower().any(|other| other == *rate));
    let others =
        lower().map(|rate| Frames::Even { rate }).chain(Some(plan.file.frames()).filter(is_new));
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
                            part: Some(id),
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

/// Whether there are obstacles, and this part or one that it goes by asks about them.
pub fn asks_the_scene(plan: &Plan, id: PartId) -> bool {
    let stage = &plan.stage;
    let (mut waiting, mut seen) = (vec![id], BTreeSet::new());
    while let Some(id) = waiting.pop() {
        let Some(mut part) = stage.settings(id).filter(|_| seen.insert(id)).cloned() else {
            continue;
        };
        let asks = match &part {
            Part::Character(character) => character.gaze.line_of_sight,
            Part::Walker(walker) => walker.solid.is_some(),
            _ => stage.view(id).is_some_and(|view| view.collision_radius.is_some()),
        };
        if asks {
            return !(plan.file.obstacles.is_empty()
                && plan.scenery.is_empty()
                && plan.meshes.is_empty());
        }
        let Common { parent, links, .. } = part.common();
        let names = links.into_iter().map(|link| match link.name {
            Name::Optional(name) | Name::Required(name) => name.as_deref(),
            Name::Listed(name) => Some(name.as_str()),
        });
        waiting
            .extend(names.chain(parent.map(|it| it.as_deref())).filter_map(|name| stage.id(name?)));
    }
    false
}

fn differences(a: &Stage, b: &Stage, id: PartId) -> [f64; 2] {
    let (pose, other_pose) = (a.pose(id), b.pose(id));
    let mut most = quat::angle_between(pose.rotation, other_pose.rotation).to_degrees();
    let mut note = |angle: Angle| most = most.max(angle.to_degrees());
    if let Some((a, b)) = a.view(id).zip(b.view(id))
        && a.lens != b.lens
        && let Some((a, b)) = a.lens.vertical_fov().zip(b.lens.vertical_fov())
    {
        note((a - b).abs());
    }
    if let Some((a, b)) = a.gaze(id).zip(b.gaze(id)) {
        note(quat::angle_between(a.head, b.head));
        note(Angle::between(a.direction, b.direction));
        note((a.vergence() - b.vergence()).abs());
        // A lid's whole travel is about 55 degrees.
        note(Angle::degrees(55.0 * f64::from((a.blink - b.blink).abs())));
    }
    [pose.position.distance(other_pose.position).into(), most]
}
