//! All that it takes to draw a run.

use base64::Engine;
use eyeline::Stage;
use eyeline::stage::{Part, PartId};
use std::collections::BTreeSet;

use eyeline_math::{Axes, Mesh, Orientation, Pose, Solid, Vec3};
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

/// A box, a sphere if it has a radius, or a mesh if it has triangles. One that moves has a track for
/// each number of its pose.
#[derive(Clone, Debug, Serialize)]
pub struct Shape {
    half_size: [f32; 3],
    radius: f32,
    /// A position and a quaternion.
    pose: [f32; 7],
    tracks: Option<String>,
    /// In its own frame: nine little-endian `f32`s for each, in base64.
    triangles: Option<String>,
}

/// Twenty minutes at 60 Hz keep every frame, unless the scene is crowded.
const MOST_ROWS: usize = 80_000;
const MOST_CELLS: usize = 4 << 20;

pub(crate) struct Filming {
    sampler: Sampler,
    replay: Replay,
    moving: Vec<Place>,
    /// The meshes, each with its place among the shapes.
    meshes: Vec<(usize, Mesh)>,
    /// Where the parts were, about once a second.
    visited: Vec<Vec3>,
    next_visit: f64,
    cameras: Vec<PartId>,
}

/// An obstacle's place in a stage's level.
#[derive(Clone, Copy)]
enum Place {
    Solid(usize),
    Mesh(usize),
}

impl Place {
    fn pose(self, stage: &Stage) -> [f32; 7] {
        numbers(match self {
            Self::Solid(index) => stage.solids()[index].shape().0,
            Self::Mesh(index) => stage.level().placed_meshes()[index].placement().0,
        })
    }
}

/// More than this would make a page slow to open and to draw.
const MOST_TRIANGLES: usize = 100_000;

/// A mesh's triangles for a page. Of a large one, only the `most` that are nearest to the action.
fn packed(mesh: &Mesh, visited: &[Vec3], most: usize) -> String {
    let mut kept = BTreeSet::new();
    if mesh.triangles().len() <= most {
        kept.extend(0..mesh.triangles().len());
    }
    let mut reach = 1.0;
    while kept.len() < most.min(mesh.triangles().len()) && reach < 1e3 {
        for point in visited.iter().step_by(visited.len().div_ceil(200).max(1)) {
            if kept.len() < most {
                mesh.triangles_near(*point, reach, &mut |index, _| {
                    kept.extend((kept.len() < most).then_some(index))
                });
            }
        }
        reach *= 1.5;
    }
    let mut bytes = Vec::new();
    for corner in kept.into_iter().flat_map(|index| mesh.triangles()[index]) {
        bytes.extend((corner * mesh.placement().1).to_array().map(f32::to_le_bytes).as_flattened());
    }
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

fn numbers(pose: Pose) -> [f32; 7] {
    let ([x, y, z], [i, j, k, w]) = (pose.position.to_array(), pose.rotation.to_array());
    [x, y, z, i, j, k, w]
}

impl Filming {
    pub fn new(plan: &Plan) -> Self {
        let (stage, mut replay) = (&plan.stage, Replay::default());
        let (mut tracks, mut moving, mut cameras) = (Vec::new(), Vec::new(), Vec::new());
        let (mut solids, mut meshes) = (0.., Vec::new());
        let placed = stage.level().placed_meshes();
        // The meshes of a recording come after the scenario's own.
        let own = plan.file.obstacles.iter().map(|it| (it.file().is_some(), it.parent().is_some()));
        let recorded = placed.len() - own.clone().filter(|(is_mesh, _)| *is_mesh).count();
        for (index, (is_mesh, moves)) in
            own.chain(std::iter::repeat_n((true, false), recorded)).enumerate()
        {
            let (place, (_, half_size, radius)) = if is_mesh {
                meshes.push((index, placed[meshes.len()].clone()));
                (Place::Mesh(meshes.len() - 1), Default::default())
            } else {
                let solid = solids.next().unwrap_or_default();
                (Place::Solid(solid), stage.solids()[solid].shape())
            };
            let owner = moves.then(|| format!("*{index}"));
            if let Some(owner) = &owner {
                moving.push(place);
                tracks.extend((0..7).map(|field| Track::new(owner, &field.to_string(), "m")));
            }
            let (half_size, pose) = (half_size.to_array(), place.pose(stage));
            replay.shapes.push(Shape { half_size, radius, pose, tracks: owner, triangles: None });
        }
        for (pose, half_size, radius) in plan.scenery.iter().map(Solid::shape) {
            let (half_size, pose) = (half_size.to_array(), numbers(pose));
            replay.shapes.push(Shape { half_size, radius, pose, tracks: None, triangles: None });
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
        Self {
            sampler: Sampler::new(plan, tracks, MOST_ROWS, MOST_CELLS),
            replay,
            moving,
            meshes,
            visited: Vec::new(),
            next_visit: 0.0,
            cameras,
        }
    }

    pub fn add(&mut self, time: f64, stage: &Stage, row: &[Cell]) {
        if !self.meshes.is_empty() && time >= self.next_visit {
            self.next_visit = time + 1.0;
            self.visited.extend(stage.ids().take(8).map(|id| stage.pose(id).position));
        }
        let poses = self.moving.iter().flat_map(|place| place.pose(stage)).map(Some);
        let lenses = self.cameras.iter().map(|id| {
            let lens = stage.view(*id)?.lens;
            lens.is_orthographic().then(|| lens.half_size_at(1.0).y)
        });
        self.sampler.add(time, row.iter().copied().chain(poses.chain(lenses).map(optional)));
    }

    pub fn finish(mut self) -> Replay {
        let total: usize = self.meshes.iter().map(|(_, mesh)| mesh.triangles().len()).sum();
        let share = (MOST_TRIANGLES as f64 / total as f64).min(1.0);
        for (shape, mesh) in &self.meshes {
            let most = (mesh.triangles().len() as f64 * share).ceil() as usize;
            self.replay.shapes[*shape].triangles = Some(packed(mesh, &self.visited, most));
        }
        Replay { motion: self.sampler.finish(), ..self.replay }
    }
}
