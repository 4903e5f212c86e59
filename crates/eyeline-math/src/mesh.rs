//! Triangles as a scene.

use std::fmt::{self, Write};
use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::settings::require;
use crate::tree::{Bounds, Probe, Tree};
use crate::triangle::Triangle;
use crate::{Contact, Pose, Scene, SettingsError, is_position, quat};

/// The triangles of a level or a prop, placed in the world. Copies share their triangles.
///
/// Each blocks from both sides, so the mesh need not be closed, and may have slivers and doubled
/// faces. It has no inside: its distances are never below zero.
///
/// ```
/// use eyeline_math::{Mesh, Pose, Scene, Vec3};
///
/// let floor = Mesh::new("floor", vec![[Vec3::Z, Vec3::X, -Vec3::X - Vec3::Z]])?;
/// let lowered = floor.scaled(10.0).carried_by(Pose::at([0.0, -2.0, 0.0]));
/// let drop = lowered.sweep(Vec3::ZERO, Vec3::NEG_Y * 5.0, 0.5).unwrap();
/// assert!((drop - 1.5).abs() < 1e-5);
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone)]
pub struct Mesh {
    shared: Arc<Shared>,
    pose: Pose,
    scale: f32,
}

#[derive(Default)]
struct Shared {
    name: String,
    content: u64,
    triangles: Vec<[Vec3; 3]>,
    tree: Tree,
}

/// One with no triangles.
impl Default for Mesh {
    fn default() -> Self {
        Self { shared: Arc::default(), pose: Pose::IDENTITY, scale: 1.0 }
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({:?}, {} triangles)", self.name(), self.shared.triangles.len())
    }
}

impl Mesh {
    /// The most triangles that one may have.
    pub const MOST_TRIANGLES: usize = 10_000_000;

    /// From triangles whose corners run anticlockwise as seen from the front. `name` is that of its
    /// file, if it has one.
    pub fn new(name: &str, triangles: Vec<[Vec3; 3]>) -> Result<Self, SettingsError> {
        Self::check_size(triangles.len())?;
        let (mut boxes, mut content) = (Vec::with_capacity(triangles.len()), 0_u64);
        for (index, triangle) in triangles.iter().enumerate() {
            for corner in triangle {
                require(is_position(*corner), || {
                    format!(
                        "has a corner that is not finite or is beyond 1e12, in triangle {index}"
                    )
                })?;
                // Journals hold this hash, so it must never change. Adding 0 turns -0 into 0.
                for number in (*corner + 0.0).to_array() {
                    content = (content.rotate_left(23) ^ u64::from(number.to_bits()))
                        .wrapping_add(1)
                        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
                }
            }
            boxes.push(Bounds::around(triangle).padded());
        }
        let shared = Shared { name: name.to_owned(), content, triangles, tree: Tree::new(&boxes) };
        Ok(Self { shared: Arc::new(shared), pose: Pose::IDENTITY, scale: 1.0 })
    }

    /// Whether a mesh may have this many triangles, for a reader to ask before it makes them.
    pub fn check_size(triangles: usize) -> Result<(), SettingsError> {
        require(triangles <= Self::MOST_TRIANGLES, || {
            format!("is beyond the limit of {} triangles", Self::MOST_TRIANGLES)
        })
    }

    /// The same mesh, `factor` times as large about its own origin. A factor that is not finite and
    /// above 0 changes nothing.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        let scale = self.scale * factor;
        if scale.is_normal() && scale > 0.0 { Self { scale, ..self } } else { self }
    }

    /// The same mesh, placed in the frame of `parent`.
    #[must_use]
    pub fn carried_by(self, parent: Pose) -> Self {
        Self { pose: parent.carry(self.pose), ..self }
    }

    /// The same triangles at this pose and scale, wherever they were before.
    #[must_use]
    pub fn placed(&self, pose: Pose, scale: f32) -> Self {
        Self { shared: Arc::clone(&self.shared), pose, scale: 1.0 }.scaled(scale)
    }

    /// Its pose and its scale.
    #[must_use]
    pub fn placement(&self) -> (Pose, f32) {
        (self.pose, self.scale)
    }

    /// The name that it was made with.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.shared.name
    }

    /// A hash of its triangles, by which a journal refers to it.
    #[must_use]
    pub fn content(&self) -> u64 {
        self.shared.content
    }

    /// Its triangles as they were given, before it was placed.
    #[must_use]
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.shared.triangles
    }

    /// Those triangles as an OBJ file, which reads back with the same [`content`](Self::content).
    #[must_use]
    pub fn to_obj(&self) -> String {
        let mut text = String::new();
        for triangle in self.triangles() {
            for Vec3 { x, y, z } in triangle {
                _ = writeln!(text, "v {x} {y} {z}");
            }
            text.push_str("f -3 -2 -1\n");
        }
        text
    }

    /// Gives `found` each triangle within `reach` of `point`, in the world, and its number.
    pub fn triangles_near(&self, point: Vec3, reach: f32, found: &mut dyn FnMut(usize, [Vec3; 3])) {
        let point = self.to_local(point);
        self.shared.tree.search(&Probe::Point(point), reach / self.scale, &mut |index, limit| {
            let corners = &self.shared.triangles[index];
            if Triangle::seen_from(point, corners).contact(DVec3::ZERO).distance <= *limit {
                found(index, corners.map(|corner| self.pose.to_world(corner * self.scale)));
            }
        });
    }

    fn to_local(&self, point: Vec3) -> Vec3 {
        self.pose.to_local(point) / self.scale
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let own = self.shared.tree.bounds().unwrap_or(Bounds::around(&[Vec3::ZERO]));
        crate::shapes::bounds_in(self.pose, own.min * self.scale, own.max * self.scale)
    }
}

impl Scene for Mesh {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
        let (direction, length) =
            (quat::unrotate(self.pose.rotation, to - from) / self.scale).normalize_and_length();
        let (from, radius, mut first) = (self.to_local(from), radius / self.scale, None);
        let probe = Probe::sphere(from, direction, radius);
        self.shared.tree.search(&probe, length, &mut |index, limit| {
            let triangle = Triangle::seen_from(from, &self.shared.triangles[index]);
            if let Some(free) = triangle.sweep(direction, *limit, radius) {
                (*limit, first) = (free, Some(free * self.scale));
            }
        });
        first
    }

    fn nearest(&self, point: Vec3, reach: f32) -> Option<Contact> {
        let (point, mut nearest) = (self.to_local(point), None);
        self.shared.tree.search(&Probe::Point(point), reach / self.scale, &mut |index, limit| {
            let triangle = Triangle::seen_from(point, &self.shared.triangles[index]);
            let contact = triangle.contact(DVec3::ZERO);
            if contact.distance <= *limit {
                (*limit, nearest) = (contact.distance, Some(contact));
            }
        });
        nearest.map(|Contact { distance, normal }| Contact {
            distance: distance * self.scale,
            normal: quat::rotate(self.pose.rotation, normal),
        })
    }

    fn solids_near(&self, _: Vec3, _: f32, _: &mut dyn FnMut(crate::Solid)) -> bool {
        true
    }

    fn meshes(&self, found: &mut dyn FnMut(&Mesh)) {
        found(self);
    }
}
