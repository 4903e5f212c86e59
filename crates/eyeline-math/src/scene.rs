use glam::Vec3;

use crate::{Mesh, Solid};

/// The surface nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// Metres to the surface; negative inside a solid.
    pub distance: f32,
    /// The unit direction that leads away from the solid.
    pub normal: Vec3,
}

/// The game's geometry, as camera collision and line of sight ask about it.
///
/// Leave out whatever should not block, such as the followed character's own collider.
///
/// ```
/// use eyeline_math::{Scene, Solid, Vec3};
///
/// // A list of solids is a scene. A ball of 0.5 m gets 2.5 m toward a wall that is 3 m away.
/// let level = [Solid::cuboid([-5.0, -5.0, 3.0], [5.0, 5.0, 4.0]), Solid::sphere([9.0, 0.0, 0.0], 1.0)];
/// assert_eq!(level[..].sweep(Vec3::ZERO, Vec3::Z * 10.0, 0.5), Some(2.5));
/// ```
pub trait Scene {
    /// How many metres a sphere gets from `from` toward `to` before it touches something, or
    /// `None` if it arrives. A `radius` of 0 is a ray.
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32>;

    /// The nearest surface, if there is one within `reach` of `point` or `point` is inside a solid.
    fn nearest(&self, point: Vec3, reach: f32) -> Option<Contact>;

    /// For a recording: gives `found` the boxes and spheres that make up, or best stand for, what
    /// is within `reach` of `point`. Returns whether it can list them, which by default it can't.
    fn solids_near(&self, point: Vec3, reach: f32, found: &mut dyn FnMut(Solid)) -> bool {
        let _ = (point, reach, found);
        false
    }

    /// For a recording: gives `found` each [`Mesh`] that it holds, which a journal names by its content.
    fn meshes(&self, found: &mut dyn FnMut(&Mesh)) {
        let _ = found;
    }
}

/// A scene with nothing in it.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenSpace;

impl Scene for OpenSpace {
    fn sweep(&self, _: Vec3, _: Vec3, _: f32) -> Option<f32> {
        None
    }

    fn nearest(&self, _: Vec3, _: f32) -> Option<Contact> {
        None
    }

    fn solids_near(&self, _: Vec3, _: f32, _: &mut dyn FnMut(Solid)) -> bool {
        true
    }
}

impl<S: Scene + ?Sized> Scene for &S {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
        (**self).sweep(from, to, radius)
    }

    fn nearest(&self, point: Vec3, reach: f32) -> Option<Contact> {
        (**self).nearest(point, reach)
    }

    fn solids_near(&self, point: Vec3, reach: f32, found: &mut dyn FnMut(Solid)) -> bool {
        (**self).solids_near(point, reach, found)
    }

    fn meshes(&self, found: &mut dyn FnMut(&Mesh)) {
        (**self).meshes(found);
    }
}

/// Several scenes at once.
impl<S: Scene> Scene for [S] {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
        self.iter().filter_map(|part| part.sweep(from, to, radius)).min_by(f32::total_cmp)
    }

    fn nearest(&self, point: Vec3, reach: f32) -> Option<Contact> {
        let contacts = self.iter().filter_map(|part| part.nearest(point, reach));
        contacts.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn solids_near(&self, point: Vec3, reach: f32, found: &mut dyn FnMut(Solid)) -> bool {
        self.iter().filter(|part| !part.solids_near(point, reach, found)).count() == 0
    }

    fn meshes(&self, found: &mut dyn FnMut(&Mesh)) {
        self.iter().for_each(|part| part.meshes(found));
    }
}
