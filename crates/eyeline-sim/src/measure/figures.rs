//! Feeding a run to the metrics, and noting what happened.

use std::collections::{BTreeMap, BTreeSet};

use eyeline::Stage;
use eyeline::camera::View;
use eyeline::stage::{Notice, Part, PartId};
use eyeline::tracking::GazePose;
use eyeline_math::{Axes, Level, Scene};
use eyeline_metrics::watching::{Glimpse, Watcher};
use eyeline_metrics::{CameraSample, Comfort, Jump, Measure, SubjectSample};

use crate::measure::channels::Cell;
use crate::measure::checks::Metrics;
use crate::measure::limits::Limits;
use crate::plan::Plan;
use crate::run::{Run, SAMPLE_RATE};

pub struct Measurer {
    /// Each with the column of its clearance, and for a director the camera that was last live.
    cameras: BTreeMap<PartId, (Comfort, Option<usize>, Option<PartId>)>,
    /// By the index of their ids, since one is looked up for each sample.
    characters: Vec<Option<Character>>,
    /// The first `MOST_EVENTS`, and how many there were in all.
    pub events: (Vec<(f64, String)>, usize),
}

const MOST_EVENTS: usize = 24;

struct Character {
    id: PartId,
    watcher: Watcher,
    limits: Limits,
    attending: Option<PartId>,
}

/// Every figure of one run.
pub struct Figures {
    pub cameras: Vec<(String, Vec<Measure>)>,
    pub characters: Vec<(String, Vec<Measure>)>,
}

impl Figures {
    pub fn metrics(&self) -> Metrics {
        let named = |(part, measures): &(String, Vec<Measure>)| -> Vec<_> {
            measures.iter().map(|it| (format!("{part}.{}", it.name), it.clone())).collect()
        };
        Metrics::new(self.cameras.iter().chain(&self.characters).flat_map(named).collect())
    }
}

/// What a camera films, and whether that can be seen.
pub fn subject_of(view: &View, level: &Level) -> Option<SubjectSample> {
    let focus = view.focus?;
    let in_frame = view.world_to_screen(focus).is_some_and(|it| it.abs().max_element() <= 1.0);
    // What a subject stands on or is fixed to does not hide it.
    let occluded = level
        .sweep(view.position, focus, 0.0)
        .is_some_and(|free| free < view.position.distance(focus) - 0.05);
    Some(SubjectSample::new(focus, in_frame, occluded))
}

/// Shows the `watcher` a character at one instant.
pub fn show(watcher: &mut Watcher, time: f64, pose: &GazePose) {
    let glimpse = Glimpse {
        time,
        root: pose.root,
        head: pose.head,
        head_angles: pose.head_angles,
        eye: pose.eye,
        blink: pose.blink,
        position: pose.position,
        direction: pose.direction,
        attending: pose.attending,
        target: pose.target,
    };
    watcher.push(&glimpse, &|| pose.vergence());
}

impl Measurer {
    pub fn new(plan: &Plan) -> Self {
        let (stage, mut cameras) = (&plan.stage, BTreeMap::new());
        let mut characters: Vec<_> = plan.columns.names.iter().map(|_| None).collect();
        for (id, part) in stage.ids().filter_map(|id| Some((id, stage.settings(id)?))) {
            if stage.view(id).is_some() {
                let clearance =
                    plan.columns.index.matching(&format!("{}.clearance", stage.name(id))).pop();
                cameras.insert(
                    id,
                    (Comfort::new(Axes::new(part.up()).up()), clearance, stage.live_camera(id)),
                );
            }
            if let (Some(pose), Part::Character(settings)) = (stage.gaze(id), part) {
                let eye_separation =
                    stage.rig(id).unwrap_or_default().eye_separation * settings.scale;
                let mut character = Character {
                    id,
                    watcher: Watcher::new(SAMPLE_RATE.into(), eye_separation),
                    limits: Limits::new(pose, plan.animates(id)),
                    attending: None,
                };
                if stage.is_present(id) {
                    show(&mut character.watcher, 0.0, &pose);
                }
                characters[id.index()] = Some(character);
            }
        }
        let lost: Vec<_> = plan.lost_state.iter().map(|text| (0.0, text.clone())).collect();
        Self {
            cameras,
            characters,
            events: (lost.iter().take(MOST_EVENTS).cloned().collect(), lost.len()),
        }
    }

    pub fn sample(&mut self, id: PartId, time: f64, pose: &GazePose) {
        if let Some(Some(character)) = self.characters.get_mut(id.index()) {
            show(&mut character.watcher, time, pose);
        }
    }

    pub fn frame(&mut self, run: &Run<'_>, row: &[Cell]) {
        let (stage, time) = (&run.stage, run.time());
        let mut note = |time: f64, text: String| {
            self.events.1 += 1;
            self.events.0.extend((self.events.1 <= MOST_EVENTS).then_some((time, text)));
        };
        let mut cuts = BTreeSet::new();
        for notice in stage.notices() {
            match *notice {
                Notice::Action(event) => note(
                    event.time - run.plan.clock.start(),
                    format!("{}: {:?}", stage.controls().action_name(&event), event.edge),
                ),
                Notice::EyeContact(id, began) => note(
                    time,
                    format!(
                        "{} {} eye contact",
                        stage.name(id),
                        if began { "makes" } else { "breaks" }
                    ),
                ),
                Notice::Cut(id) => {
                    cuts.insert(id);
                    note(time, format!("{} cuts", stage.name(id)));
                }
                _ => {}
            }
        }
        for (&id, (comfort, clearance, live)) in &mut self.cameras {
            let Some(view) = stage.view(id).filter(|_| stage.is_present(id)) else { continue };
            let mut sample = CameraSample::new(time, view.pose());
            sample.jump = match cuts.contains(&id) {
                true => Jump::Cut,
                false if run.steered => Jump::Steered,
                false => Jump::Unintended,
            };
            sample.subject = subject_of(&view, stage.level());
            if let Some(Cell::Number(metres)) = clearance.map(|column| row[column]) {
                sample.clearance = Some(metres);
            }
            comfort.push(sample);
            if let Some(now) = stage.live_camera(id).filter(|now| live.replace(*now) != Some(*now))
            {
                note(time, format!("{} goes to {}", stage.name(id), stage.name(now)));
            }
        }
        for character in self.characters.iter_mut().flatten().filter(|it| stage.is_present(it.id)) {
            let name = stage.name(character.id);
            character.frame(stage, time, &mut |text| note(time, format!("{name} {text}")));
        }
    }

    pub fn comfort(&self, id: PartId) -> Option<&Comfort> {
        self.cameras.get(&id).map(|(comfort, ..)| comfort)
    }

    pub fn limits(&self, id: PartId) -> Option<&Limits> {
        Some(&self.characters.get(id.index())?.as_ref()?.limits)
    }

    /// The figures as they stand, but for those of naturalness, which take long to work out.
    pub fn so_far(&self, stage: &Stage) -> Figures {
        let name = |id: &PartId| stage.name(*id).to_owned();
        let cameras = self.cameras.iter().map(|(id, it)| (name(id), it.0.clone().finish()));
        let characters =
            self.characters.iter().flatten().map(|it| (name(&it.id), it.aim_and_limits()));
        Figures { cameras: cameras.collect(), characters: characters.collect() }
    }

    pub fn finish(self, stage: &Stage) -> Figures {
        let cameras = self
            .cameras
            .into_iter()
            .map(|(id, (comfort, ..))| (stage.name(id).to_owned(), comfort.finish()));
        let characters = self.characters.into_iter().flatten().map(|character| {
            let (id, mut measures) = (character.id, character.aim_and_limits());
            let seen = character.watcher.analyzer.finish();
            let (naturalness, lifelikeness) = (seen.naturalness(), seen.lifelikeness());
            measures.extend([
                Measure::plain("naturalness", "of 100", naturalness.score),
                Measure::plain("naturalness_measures", "of 15", naturalness.taken() as f64),
            ]);
            measures.extend(naturalness.measures.into_iter().chain(naturalness.by_amplitude));
            measures.push(Measure::plain("lifelikeness", "of 100", lifelikeness.score));
            measures.extend(lifelikeness.measures);
            (stage.name(id).to_owned(), measures)
        });
        Figures { cameras: cameras.collect(), characters: characters.collect() }
    }
}

impl Character {
    fn aim_and_limits(&self) -> Vec<Measure> {
        let mut measures = self.watcher.aiming.measures();
        measures.push(Measure::plain("limit_violations", "count", self.limits.violations as f64));
        measures
    }

    fn frame(&mut self, stage: &Stage, time: f64, note: &mut dyn FnMut(String)) {
        let id = self.id;
        let (Some(pose), Some(Part::Character(settings))) = (stage.gaze(id), stage.settings(id))
        else {
            return;
        };
        let last = self.limits.last();
        match (std::mem::replace(&mut self.attending, stage.attending(id)), self.attending) {
            (before, Some(now)) if before != Some(now) => {
                note(format!("acquires {}", stage.name(now)))
            }
            (Some(before), None) => note(format!("loses {}", stage.name(before))),
            _ => {}
        }
        for (part, was, is) in [
            ("head", last.head_at_limit, pose.head_at_limit),
            ("eyes", last.eyes_at_limit, pose.eyes_at_limit),
        ] {
            if is && !was {
                note(format!("reaches the limit of its {part}"));
            }
        }
        self.limits.frame(time, pose, self.watcher.take_fastest(), &settings.gaze);
    }
}
