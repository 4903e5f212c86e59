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
    let racer = |frames: Frames| {
        let mut ends = Box::new(frames.clone().ends(duration, seed));
        Racer { next_end: ends.next().unwrap_or(NEVER), ends, frames, run: Run::new(plan) }
    };
    let (mut racers, mut reference) =
        (Vec::from_iter(others.map(racer)), racer(Frames::Even { rate: highest }));

    // Each difference, with its part, its time and the place of its run.
    let mut worst = [(0.0, None); 2];
    let mut time = racers.iter().fold(reference.next_end, |time, it| time.min(it.next_end));
    while time != NEVER {
        reference.advance_to(time);
        reached(time);
        let now = std::mem::replace(&mut time, reference.next_end);
        for (place, racer) in racers.iter_mut().enumerate() {
            if racer.next_end == now {
                racer.advance_to(now);
                for &id in &parts {
                    let [metres, degrees] = differences(&racer.run.stage, &reference.run.stage, id);
                    raise(&mut worst[0], metres, (id, now, place));
                    raise(&mut worst[1], degrees, (id, now, place));
                }
            }
            time = time.min(racer.next_end);
        }
    }
    Some(worst.map(|(size, found)| {
        let place = found.map_or(String::new(), |(id, time, place)| {
            let (name, frames) = (plan.stage.name(id), &racers[place].frames);
            format!("{name} at {time:.3} s, between {frames} and {highest} Hz")
        });
        Worst { size, place, part: found.map(|(id, ..)| id) }
    }))
}

fn raise<Place>(worst: &mut (f64, Option<Place>), size: f64, place: Place) {
    if size > worst.0 || size.is_nan() {
        *worst = (size, Some(place));
    }
}

/// The next end of a run that has no more frames.
const NEVER: f64 = f64::INFINITY;

/// One of the runs that are compared.
struct Racer<'a> {
    run: Run<'a>,
    frames: Frames,
    ends: Box<dyn Iterator<Item = f64>>,
    next_end: f64,
}

impl Racer<'_> {
    fn advance_to(&mut self, time: f64) {
        self.run.advance_to(time);
        if self.next_end == time {
            self.next_end = self.ends.next().unwrap_or(NEVER);
        }
    }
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
    let mut note = |angle: Angle| most = most.max(angle.to_degrees().abs());
    if let Some(a) = &a.view(id)
        && let Some(b) = &b.view(id)
        && a.lens != b.lens
        && let Some((a, b)) = a.lens.vertical_fov().zip(b.lens.vertical_fov())
    {
        note(a - b);
    }
    if let Some(a) = &a.gaze(id)
        && let Some(b) = &b.gaze(id)
    {
        note(quat::angle_between(a.head, b.head));
        note(Angle::between(a.direction, b.direction));
        note(a.vergence() - b.vergence());
        // A lid's whole travel is about 55 degrees.
        note(Angle::degrees(55.0 * f64::from(a.blink - b.blink)));
    }
    [pose.position.distance(other_pose.position).into(), most]
}
