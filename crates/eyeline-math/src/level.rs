//! Many solids and meshes as one scene.

use glam::Vec3;

use crate::tree::{Bounds, Probe, Tree};
use crate::{Contact, Mesh, Scene, Solid};

/// Boxes, spheres and meshes in one tree, so that what is far from a query costs almost nothing.
///
/// It answers as a list of its solids and then its meshes would.
///
/// ```
/// use eyeline_math::{Level, Scene, Solid, Vec3};
///
/// let posts = (1..10_000).map(|x| Solid::sphere([x as f32 * 5.0, 0.0, 0.0], 1.0));
/// let mut level = Level::new(posts.collect(), Vec::new());
/// assert_eq!(level.sweep(Vec3::ZERO, Vec3::X * 8.0, 0.0), Some(4.0));
///
/// level.set_solid(0, Solid::sphere([3.0, 0.0, 0.0], 1.0));
/// assert_eq!(level.sweep(Vec3::ZERO, Vec3::X * 8.0, 0.0), Some(2.0));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Level {
    solids: Vec<Solid>,
    meshes: Vec<Mesh>,
    /// These two have an item for each solid, and then for each mesh.
    boxes: Vec<Bounds>,
    leaves: Vec<u32>,
    tree: Tree,
}

impl Level {
    /// Of these, where they are.
    #[must_use]
    pub fn new(solids: Vec<Solid>, meshes: Vec<Mesh>) -> Self {
        let boxes: Vec<_> =
            solids.iter().map(Solid::bounds).chain(meshes.iter().map(Mesh::bounds)).collect();
        let tree = Tree::new(&boxes);
        Self { solids, meshes, boxes, leaves: tree.leaves(), tree }
    }

    /// Its boxes and spheres.
    #[must_use]
    pub fn solids(&self) -> &[Solid] {
        &self.solids
    }

    /// Its meshes.
    #[must_use]
    pub fn placed_meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// Replaces one of its solids, as when that has moved. An index that it lacks changes nothing.
    pub fn set_solid(&mut self, index: usize, solid: Solid) {
        if let Some(old) = self.solids.get_mut(index) {
            *old = solid;
            self.refit(index, solid.bounds());
        }
    }

    /// The same for one of its meshes.
    pub fn set_mesh(&mut self, index: usize, mesh: Mesh) {
        if let Some(old) = self.meshes.get_mut(index) {
            let bounds = mesh.bounds();
            *old = mesh;
            self.refit(self.solids.len() + index, bounds);
        }
    }

    fn refit(&mut self, item: usize, bounds: Bounds) {
        if std::mem::replace(&mut self.boxes[item], bounds) != bounds {
            self.tree.refit(self.leaves[item], &self.boxes);
        }
    }

    fn item(&self, index: usize) -> &dyn Scene {
        match self.solids.get(index) {
            Some(solid) => solid,
            None => &self.meshes[index - self.solids.len()],
        }
    }
}

// Each item is asked the whole question, and ties go to the first. So no answer depends on the shape
// of the tree, which differs between a level that has moved and one that was loaded.
impl Scene for Level {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
        let ((direction, length), mut first) = ((to - from).normalize_and_length(), None);
        self.tree.search(&Probe::sphere(from, direction, radius), length, &mut |index, limit| {
            if let Some(free) = self.item(index).sweep(from, to, radius)
                && first.is_none_or(|first| free < first)
            {
                (*limit, first) = (free, Some(free));
            }
        });
        first
    }

    fn nearest(&self, point: Vec3, reach: f32) -> Option<Contact> {
        let mut nearest: Option<(Contact, usize)> = None;
        self.tree.search(&Probe::Point(point), reach, &mut |index, limit| {
            if let Some(contact) = self.item(index).nearest(point, reach)
                && nearest.is_none_or(|(best, at)| (contact.distance, index) < (best.distance, at))
            {
                (*limit, nearest) = (contact.distance, Some((contact, index)));
            }
        });
        nearest.map(|(contact, _)| contact)
    }

    fn solids_near(&self, point: Vec3, reach: f32, found: &mut dyn FnMut(Solid)) -> bool {
        let mut near = Vec::new();
        self.tree.search(&Probe::Point(point), reach, &mut |index, _| near.push(index));
        near.sort_unstable();
        for index in near {
            self.item(index).solids_near(point, reach, found);
        }
        true
    }

    fn meshes(&self, found: &mut dyn FnMut(&Mesh)) {
        self.meshes.iter().for_each(found);
    }
}
