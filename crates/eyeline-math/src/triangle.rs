//! Queries against one triangle, which blocks from both sides and may be a sliver, a line or a point.

use glam::{DVec3, Vec3};

use crate::Contact;
use crate::shapes::{TOUCH, sweep_convex};

/// A triangle as seen from the start of a query. In `f64`, the normal of a sliver is still right.
pub(crate) struct Triangle {
    corners: [DVec3; 3],
    /// Toward its front, and as long as twice its area.
    normal: DVec3,
}

/// A point this near to a face counts as lying on its front, so that rounding never puts something
/// that stands on a floor under it.
const ON_FACE: f64 = 1e-4;

impl Triangle {
    pub fn seen_from(origin: Vec3, [a, b, c]: &[Vec3; 3]) -> Self {
        let origin = origin.as_dvec3();
        let [a, b, c] = [a.as_dvec3() - origin, b.as_dvec3() - origin, c.as_dvec3() - origin];
        Self { corners: [a, b, c], normal: (b - a).cross(c - a) }
    }

    /// How far `point` is from it, and the way out.
    pub fn contact(&self, point: DVec3) -> Contact {
        let [a, b, c] = &self.corners;
        let (a, b, c) = (*a - point, *b - point, *c - point);
        let is_inside = |from: DVec3, to: DVec3| from.cross(to).dot(self.normal) > 0.0;
        let front = || self.normal.normalize_or(DVec3::Y);
        let (distance, normal) = if is_inside(a, b) && is_inside(b, c) && is_inside(c, a) {
            let front = front();
            let height = -a.dot(front);
            (height.abs(), if height < -ON_FACE { -front } else { front })
        } else {
            let nearer = |one: DVec3, other: DVec3| {
                if other.length_squared() < one.length_squared() { other } else { one }
            };
            let nearest = nearer(nearer(on_edge(a, b), on_edge(b, c)), on_edge(c, a));
            let distance = nearest.length();
            (distance, if distance > ON_FACE { -nearest / distance } else { front() })
        };
        Contact { distance: distance as f32, normal: normal.as_vec3() }
    }

    /// How far a sphere gets along the unit vector `direction`, if not the whole `length`.
    pub fn sweep(&self, direction: Vec3, length: f32, radius: f32) -> Option<f32> {
        let along = direction.as_dvec3();
        // A triangle has no inside, so rounding could carry a very small sphere through it.
        if radius < 2.0 * ON_FACE as f32 + 1e-6 * length {
            return self.ray(along).filter(|hit| *hit <= length);
        }
        sweep_convex(direction, length, radius, |travelled| {
            self.contact(along * f64::from(travelled))
        })
    }

    fn ray(&self, direction: DVec3) -> Option<f32> {
        let [a, b, c] = self.corners;
        // Neighbours get exactly opposite numbers for the edge that they share, so no ray slips between.
        let sides = DVec3::new(
            a.cross(b).dot(direction),
            b.cross(c).dot(direction),
            c.cross(a).dot(direction),
        );
        let closing = -self.normal.dot(direction);
        if closing == 0.0 || (sides.min_element() < 0.0 && sides.max_element() > 0.0) {
            return None;
        }
        // A ray that starts on it is free to leave by the front.
        let hit = (-self.normal.dot(a) / closing) as f32;
        (hit > if closing > 0.0 { -TOUCH } else { TOUCH }).then_some(hit.max(0.0))
    }
}

/// The point of an edge that is nearest to the origin.
fn on_edge(from: DVec3, to: DVec3) -> DVec3 {
    let edge = to - from;
    let along = -from.dot(edge);
    if along <= 0.0 { from } else { from + edge * (along / edge.length_squared()).min(1.0) }
}
