//! A stage's obstacles where they are now, with the scenery of a replay beside them.

use std::collections::BTreeMap;

use eyeline_math::settings::{Checked, field, positive, require};
use eyeline_math::{Level, Mesh, Pose, SettingsError, Solid, Validate};
use serde::Serialize;

use super::obstacle::{Shape, content_of};
use super::{Obstacle, Stage};
use crate::collected;

/// A mesh of a game's own scene, as a journal refers to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RecordedMesh {
    /// The name that the game gave it, which is a hint at its file.
    pub file: String,
    /// The [hash](Mesh::content) of its triangles, in 16 hexadecimal digits.
    pub content: String,
    pose: Pose,
    scale: f32,
}

eyeline_math::readable_struct!(RecordedMesh("RecordedMesh"), skips unknown: false, {
    file, content, pose, scale,
});

impl RecordedMesh {
    pub(crate) fn of(mesh: &Mesh) -> Self {
        let (pose, scale) = mesh.placement();
        Self { file: mesh.name().to_owned(), content: content_of(mesh), pose, scale }
    }

    /// Whether these are its triangles.
    #[must_use]
    pub fn accepts(&self, mesh: &Mesh) -> bool {
        self.content == content_of(mesh)
    }
}

impl Validate for RecordedMesh {
    fn validate(&self) -> Checked {
        let wrong_pose = || "must be a finite position and a unit rotation".into();
        field("pose", require(self.pose.is_valid(), wrong_pose))?;
        field("scale", self.scale.validate().and_then(|()| positive(&self.scale)))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Geometry {
    pub obstacles: Vec<Obstacle>,
    /// Both of its lists have the obstacles first, and then the scenery.
    pub level: Level,
    /// Each obstacle's place among the level's solids, or among its meshes.
    places: Vec<usize>,
    own_solids: usize,
    pub scenery_meshes: Vec<RecordedMesh>,
    /// Every mesh that the stage was given, by content, for scenery to be found among.
    given: BTreeMap<String, Mesh>,
}

impl Geometry {
    pub fn new(obstacles: Vec<Obstacle>) -> Self {
        let (mut solids, mut meshes, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for obstacle in &obstacles {
            match obstacle.shape() {
                Shape::Solid(solid) => {
                    places.push(solids.len());
                    solids.push(solid);
                }
                Shape::Mesh(pose, scale) => {
                    places.push(meshes.len());
                    meshes.push(Mesh::default().placed(pose, scale));
                }
            }
        }
        Self {
            obstacles,
            own_solids: solids.len(),
            level: Level::new(solids, meshes),
            places,
            scenery_meshes: Vec::new(),
            given: BTreeMap::new(),
        }
    }

    /// Puts an obstacle where it belongs in `frame`.
    pub fn place(&mut self, obstacle: usize, frame: Pose) {
        let place = self.places[obstacle];
        match self.obstacles[obstacle].shape() {
            Shape::Solid(solid) => self.level.set_solid(place, solid.carried_by(frame)),
            Shape::Mesh(pose, scale) => {
                let mesh = self.level.placed_meshes()[place].placed(frame.carry(pose), scale);
                self.level.set_mesh(place, mesh);
            }
        }
    }

    /// The solids that a replay has put beside the stage's own.
    pub fn scenery(&self) -> &[Solid] {
        &self.level.solids()[self.own_solids..]
    }

    pub fn set_scenery(&mut self, scenery: &[Solid]) {
        self.set_solids([&self.level.solids()[..self.own_solids], scenery].concat());
    }

    /// Takes the solids of a save.
    pub fn restore_solids(&mut self, solids: Vec<Solid>) -> Checked {
        require(solids.len() >= self.own_solids, || "must have one for each obstacle".into())?;
        self.set_solids(solids);
        Ok(())
    }

    fn set_solids(&mut self, solids: Vec<Solid>) {
        self.level = Level::new(solids, self.level.placed_meshes().to_vec());
    }

    pub fn set_scenery_meshes(&mut self, scenery: Vec<RecordedMesh>) {
        let own = self.obstacles.len() - self.own_solids;
        let mut meshes = self.level.placed_meshes()[..own].to_vec();
        for it in &scenery {
            meshes.extend(self.given.get(&it.content).map(|mesh| mesh.placed(it.pose, it.scale)));
        }
        self.scenery_meshes = scenery;
        self.level = Level::new(self.level.solids().to_vec(), meshes);
    }

    /// Gives `mesh` to the scenery and to the obstacles that are `chosen`.
    pub fn give(&mut self, mesh: &Mesh, chosen: impl Fn(&Obstacle) -> bool) {
        for (obstacle, &place) in self.obstacles.iter_mut().zip(&self.places) {
            if chosen(obstacle)
                && let Obstacle::Mesh { content, .. } = obstacle
            {
                *content = Some(content_of(mesh));
                let (pose, scale) = self.level.placed_meshes()[place].placement();
                self.level.set_mesh(place, mesh.placed(pose, scale));
            }
        }
        self.given.insert(content_of(mesh), mesh.clone());
        if !self.scenery_meshes.is_empty() {
            self.set_scenery_meshes(self.scenery_meshes.clone());
        }
    }
}

impl Stage {
    /// Gives its triangles to each [`Obstacle::Mesh`] that names `file`. Call
    /// [`settle`](Self::settle) after the last one, so that cameras start clear of them.
    ///
    /// It is an error if no obstacle names the file, or if one asks for another `content`.
    ///
    /// ```
    /// use eyeline::math::Mesh;
    /// use eyeline::prelude::*;
    /// use eyeline::stage::Obstacle;
    ///
    /// let floor = Obstacle::mesh("floor.obj", [0.0, -1.0, 0.0], Angle::ZERO, 2.0);
    /// let mut stage = Stage::new(StageSettings::default().with_obstacles([floor]))?;
    /// assert_eq!(stage.missing_meshes(), ["floor.obj"]);
    ///
    /// // `eyeline_gltf::read_mesh` makes one of a file.
    /// stage.set_mesh("floor.obj", &Mesh::new("floor.obj", vec![[Vec3::Z, Vec3::X, -Vec3::X]])?)?;
    /// assert_eq!(stage.level().nearest(Vec3::ZERO, 5.0).unwrap().distance, 1.0);
    /// # Ok::<(), SettingsError>(())
    /// ```
    pub fn set_mesh(&mut self, file: &str, mesh: &Mesh) -> Result<(), SettingsError> {
        let names_it = |obstacle: &Obstacle| obstacle.file() == Some(file);
        let obstacles = &self.geometry.obstacles;
        require(obstacles.iter().any(names_it), || format!("{file:?} is no obstacle's file"))?;
        if let Some(index) = obstacles.iter().position(|it| names_it(it) && !it.accepts(mesh)) {
            let problem = format!(
                "is not that of {file:?}, which has other triangles ({})",
                content_of(mesh)
            );
            return field("obstacles", field(index, field("content", require(false, || problem))));
        }
        self.geometry.give(mesh, names_it);
        Ok(())
    }

    /// Gives a stage that was loaded, or that replays a journal, a mesh that it knows by content.
    /// Whatever has that content takes it, under any name.
    pub fn restore_mesh(&mut self, mesh: &Mesh) {
        let has_content = |it: &Obstacle| matches!(it, Obstacle::Mesh { content: Some(_), .. });
        self.geometry.give(mesh, |obstacle| has_content(obstacle) && obstacle.accepts(mesh));
    }

    /// The files of the meshes that it still lacks, and that block nothing meanwhile. A save holds
    /// no triangles, so a stage that was loaded lacks them all.
    #[must_use]
    pub fn missing_meshes(&self) -> Vec<&str> {
        let Geometry { obstacles, scenery_meshes, given, .. } = &self.geometry;
        let own = obstacles.iter().filter_map(|obstacle| match obstacle {
            Obstacle::Mesh { file, content, .. } => Some((file, content.as_ref())),
            _ => None,
        });
        let all = own.chain(scenery_meshes.iter().map(|it| (&it.file, Some(&it.content))));
        let lacking = all.filter(|(_, content)| content.is_none_or(|it| !given.contains_key(it)));
        let files: std::collections::BTreeSet<_> = collected(lacking.map(|(file, _)| &**file));
        Vec::from_iter(files)
    }

    /// The stage's own obstacles where they are now, as a scene.
    #[must_use]
    pub fn level(&self) -> &Level {
        &self.geometry.level
    }
}

eyeline_math::held_by_forms!(RecordedMesh);
