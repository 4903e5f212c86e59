//! All that it takes to draw a run.

use eyeline::Stage;
use eyeline::stage::{Part, PartId};
use eyeline_math::{Axes, Mesh, Orientation, Pose, Scene, Solid, Vec3};
use eyeline_metrics::trace::{FEWEST_ROWS, Sampler};
use serde::Serialize;

use super::asset::{Asset, Visited};
use super::posing::{Posing, Rig};
use super::{Motion, Track};
use crate::Scenario;
use crate::measure::channels::{Cell, optional};

/// A run as the report shows it.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// Every channel, then the tracks that `actors` and `shapes` name. Their owner starts with `*`.
    pub motion: Motion,
    /// What the channels leave out about each part.
    pub actors: Vec<Actor>,
    /// The obstacles.
    pub shapes: Vec<Shape>,
    /// The models and levels that those name, each once.
    pub assets: Vec<Asset>,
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
    /// How far above it a level's roof comes down, at most [`MOST_HEADROOM`].
    headroom: f32,
    rig: Option<Rig>,
}

/// A box, a sphere if it has a radius, or a mesh if it has an asset. One that moves has a track for
/// each number of its pose.
#[derive(Clone, Debug, Serialize)]
pub struct Shape {
    half_size: [f32; 3],
    radius: f32,
    /// A position and a quaternion.
    pose: [f32; 7],
    tracks: Option<String>,
    asset: Option<String>,
    scale: f32,
}

/// Twenty minutes at 60 Hz keep every frame, unless the scene is crowded.
const MOST_ROWS: usize = 80_000;
const MOST_CELLS: usize = 4 << 20;

/// Metres above a part between which the scene cuts a level's roof away.
const LEAST_HEADROOM: f32 = 0.15;
const MOST_HEADROOM: f32 = 2.0;
/// Seconds.
const VISIT_EVERY: f64 = 0.25;

pub(crate) struct Filming<'a> {
    scenario: &'a Scenario,
    sampler: Sampler,
    replay: Replay,
    moving: Vec<Place>,
    /// The meshes, each with its place among the shapes.
    meshes: Vec<(usize, Mesh)>,
    /// The rigged characters, each with its place among the actors.
    rigs: Vec<(usize, Posing<'a>)>,
    /// For each actor, its part and the room above it at each visit.
    parts: Vec<(PartId, Vec<f32>)>,
    visited: Visited,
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

fn numbers(pose: Pose) -> [f32; 7] {
    let ([x, y, z], [i, j, k, w]) = (pose.position.to_array(), pose.rotation.to_array());
    [x, y, z, i, j, k, w]
}

impl Shape {
    fn new(half_size: Vec3, radius: f32, pose: [f32; 7], tracks: Option<String>) -> Self {
        Self { half_size: half_size.to_array(), radius, pose, tracks, asset: None, scale: 1.0 }
    }
}

impl<'a> Filming<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let plan = &scenario.plan;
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
            replay.shapes.push(Shape::new(half_size, radius, place.pose(stage), owner));
        }
        for (pose, half_size, radius) in plan.scenery.iter().map(Solid::shape) {
            replay.shapes.push(Shape::new(half_size, radius, numbers(pose), None));
        }
        let (mut parts, mut rigs) = (Vec::new(), Vec::new());
        for &id in &plan.columns.parts {
            let (Some(part), name) = (stage.settings(id), stage.name(id)) else { continue };
            let (lens, basis) =
                (stage.view(id).map(|it| it.lens), Axes::new(part.up()).basis(Orientation::ZERO));
            if lens.is_some() {
                cameras.push(id);
                tracks.push(Track::new(&format!("*{name}"), "half_height", "m"));
            }
            if let Some((_, actor)) = plan.actors.iter().find(|(other, _)| *other == id) {
                rigs.push((parts.len(), Posing::new(id, actor, plan.file.duration)));
            }
            parts.push((id, Vec::new()));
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
                headroom: MOST_HEADROOM,
                rig: None,
            });
        }
        // The tracks of rigs come on top of the limit, so that a model costs the plots no frames.
        let most_rows = MOST_CELLS / (plan.columns.list.len() + tracks.len()).max(1);
        tracks.extend(rigs.iter().flat_map(|(_, posing)| posing.tracks(stage)));
        Self {
            scenario,
            sampler: plan.sampler(tracks, most_rows.clamp(FEWEST_ROWS, MOST_ROWS), usize::MAX),
            rigs,
            parts,
            replay,
            moving,
            meshes,
            visited: Visited::default(),
            next_visit: 0.0,
            cameras,
        }
    }

    pub fn add(&mut self, time: f64, stage: &Stage, row: &[Cell]) {
        if !self.meshes.is_empty() && time >= self.next_visit {
            self.next_visit = time + VISIT_EVERY;
            self.visit(stage);
        }
        let poses = self.moving.iter().flat_map(|place| place.pose(stage)).map(Some);
        let lenses = self.cameras.iter().map(|id| {
            let lens = stage.view(*id)?.lens;
            lens.is_orthographic().then(|| lens.half_size_at(1.0).y)
        });
        // These are worked out only for the frames that the sampler keeps.
        let rigs = self.rigs.iter_mut().flat_map(|(_, posing)| posing.cells(time, stage));
        self.sampler.add(time, row, &mut poses.chain(lenses).map(optional).chain(rigs));
    }

    /// Notes where the parts are, and how low the roof is over each.
    fn visit(&mut self, stage: &Stage) {
        for ((id, headrooms), actor) in self.parts.iter_mut().zip(&self.replay.actors) {
            if !stage.is_present(*id) {
                continue;
            }
            let (position, up) = (stage.pose(*id).position, Vec3::from(actor.axes[1]));
            self.visited.add(position);
            // A target may be at someone's feet, and the floor is no roof.
            let (from, to) = (position + up * LEAST_HEADROOM, position + up * MOST_HEADROOM);
            let meshes = stage.level().placed_meshes().iter();
            let roofs = meshes.filter_map(|mesh| Some(LEAST_HEADROOM + mesh.sweep(from, to, 0.0)?));
            headrooms.push(roofs.fold(MOST_HEADROOM, f32::min));
        }
    }

    pub fn finish(mut self) -> Replay {
        let Replay { actors, shapes, assets, .. } = &mut self.replay;
        let mut keep = |asset: Asset| {
            let name = asset.name().to_owned();
            assets.extend((!assets.iter().any(|it| it.name() == name)).then_some(asset));
            name
        };
        for (actor, (_, mut headrooms)) in actors.iter_mut().zip(self.parts) {
            // One low arch must not flatten the whole level, so the lowest tenth doesn't count.
            headrooms.sort_by(f32::total_cmp);
            actor.headroom = headrooms.get(headrooms.len() / 10).copied().unwrap_or(MOST_HEADROOM);
        }
        for (shape, mesh) in self.meshes {
            shapes[shape].scale = mesh.placement().1;
            shapes[shape].asset = Some(keep(Asset::level(mesh, &self.visited)));
        }
        for (actor, posing) in self.rigs {
            let asset = keep(Asset::model(self.scenario, &actors[actor].name, posing.model()));
            actors[actor].rig = Some(posing.finish(asset));
        }
        Replay { motion: self.sampler.finish(), ..self.replay }
    }
}
