//! All that it takes to draw a run.

use eyeline::Stage;
use eyeline::stage::{Obstacle, Part, PartId};

use eyeline_math::{Axes, Orientation, Pose, Solid};
use serde::Serialize;

use super::{Motion, Sampler, Track};
use crate::measure::channels::{Cell, optional};
use crate::plan::Plan;

/// A run as the report shows it.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// Every channel, then the tracks that `actors` and `shapes` name. Their owner starts with `*`.
    pub motion: Motion,
    /// What the channels leave out about each part.
    pub actors: Vec<Actor>,
    /// The obstacles.
    pub shapes: Vec<Shape>,
}

/// What stays the same about a part. An orthographic camera also has the track `*NAME.half_height`.
#[derive(Clone, Debug, Serialize)]
pub struct Actor {
    name: String,
    /// Its right, up and back when its angles are 0.
    axes: [[f32; 3]; 3],
    aspect: Option<f32>,
    near: Option<f32>,
    /// How far a character's eyes are above its feet.
    height: Option<f32>,
}

/// A box, or a sphere if it has a radius. One that moves has a track for each number of its pose.
#[derive(Clone, Debug, Serialize)]
pub struct Shape {
    half_size: [f32; 3],
    radius: f32,
    /// A position and a quaternion.
    pose: [f32; 7],
    tracks: Option<String>,
}

/// Twenty minutes at 60 Hz keep every frame, unless the scene is crowded.
const MOST_ROWS: usize = 80_000;
const MOST_CELLS: usize = 4 << 20;

pub(crate) struct Filming {
    sampler: Sampler,
    replay: Replay,
    moving: Vec<usize>,
    cameras: Vec<PartId>,
}

fn pose_of(stage: &Stage, solid: usize) -> [f32; 7] {
    numbers(stage.solids()[solid].shape().0)
}

fn numbers(pose: Pose) -> [f32; 7] {
    let ([x, y, z], [i, j, k, w]) = (pose.position.to_array(), pose.rotation.to_array());
    [x, y, z, i, j, k, w]
}

impl Filming {
    pub fn new(plan: &Plan) -> Self {
        let (stage, mut replay) = (&plan.stage, Replay::default());
        let (mut tracks, mut moving, mut cameras) = (Vec::new(), Vec::new(), Vec::new());
        for (index, obstacle) in plan.file.obstacles.iter().enumerate() {
            let (_, half_size, radius) = stage.solids()[index].shape();
            let is_fixed = matches!(
                obstacle,
                Obstacle::Box { parent: None, .. } | Obstacle::Sphere { parent: None, .. }
            );
            let owner = (!is_fixed).then(|| format!("*{index}"));
            if let Some(owner) = &owner {
                moving.push(index);
                tracks.extend((0..7).map(|field| Track::new(owner, &field.to_string(), "m")));
            }
            let (half_size, pose) = (half_size.to_array(), pose_of(stage, index));
            replay.shapes.push(Shape { half_size, radius, pose, tracks: owner });
        }
        for (pose, half_size, radius) in plan.scenery.iter().map(Solid::shape) {
            let (half_size, pose) = (half_size.to_array(), numbers(pose));
            replay.shapes.push(Shape { half_size, radius, pose, tracks: None });
        }
        for &id in &plan.columns.parts {
            let (Some(part), name) = (stage.settings(id), stage.name(id)) else { continue };
            let (lens, basis) =
                (stage.view(id).map(|it| it.lens), Axes::new(part.up()).basis(Orientation::ZERO));
            if lens.is_some() {
                cameras.push(id);
                tracks.push(Track::new(&format!("*{name}"), "half_height", "m"));
            }
            let posture = stage.posture(id).unwrap_or_default();
            replay.actors.push(Actor {
                name: name.to_owned(),
                axes: [basis.right, basis.up, basis.back].map(Into::into),
                aspect: lens.map(|lens| lens.aspect),
                near: lens.map(|lens| lens.near),
                height: match part {
                    Part::Character(character) => Some(posture.eyes.y * character.scale),
                    _ => None,
                },
            });
        }
        Self { sampler: Sampler::new(plan, tracks, MOST_ROWS, MOST_CELLS), replay, moving, cameras }
    }

    pub fn add(&mut self, time: f64, stage: &Stage, row: &[Cell]) {
        let poses = self.moving.iter().flat_map(|solid| pose_of(stage, *solid)).map(Some);
        let lenses = self.cameras.iter().map(|id| {
            let lens = stage.view(*id)?.lens;
            lens.is_orthographic().then(|| lens.half_size_at(1.0).y)
        });
        self.sampler.add(time, row.iter().copied().chain(poses.chain(lenses).map(optional)));
    }

    pub fn finish(self) -> Replay {
        Replay { motion: self.sampler.finish(), ..self.replay }
    }
}
