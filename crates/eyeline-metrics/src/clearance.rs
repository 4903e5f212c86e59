//! How far a camera's near plane is from the obstacles.

use eyeline_math::{Basis, Level, Mesh, Scene, Solid, Vec2, Vec3};

/// The rectangle at which a camera's picture begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NearPlane {
    /// The camera's own position.
    pub eye: Vec3,
    pub basis: Basis,
    /// Half of its width and height.
    pub size: Vec2,
    pub middle: Vec3,
}

/// The clearances of the latest planes. They take long to work out, and many come again: a director
/// shows the view of one of its cameras, and a camera may stand still.
#[derive(Clone, Debug, Default)]
pub struct Clearances(Vec<(NearPlane, Option<f32>)>);

const MOST_KEPT: usize = 8;

impl Clearances {
    /// Metres from the plane to the nearest obstacle; negative if it cuts into one.
    pub fn of(&mut self, plane: &NearPlane, level: &Level) -> Option<f32> {
        let known = self.0.iter().position(|(other, _)| other == plane);
        let metres = known.map_or_else(|| plane.clearance(level), |place| self.0.remove(place).1);
        self.0.truncate(MOST_KEPT - 1);
        self.0.insert(0, (*plane, metres));
        metres
    }
}

impl NearPlane {
    fn clearance(&self, level: &Level) -> Option<f32> {
        // Nothing further from the middle than this can be the nearest to any part of the plane.
        let reach = level.nearest(self.middle, f32::MAX)?.distance + self.size.length();
        let mut least = f32::INFINITY;
        level.solids_near(self.middle, reach, &mut |solid| {
            least = least.min(self.distance_to_solid(&solid))
        });
        level.meshes(&mut |mesh| {
            least = self.distance_to_mesh(mesh, reach.max(self.size.length()), least)
        });
        least.is_finite().then_some(least)
    }

    /// The point at a screen position.
    fn at(&self, x: f32, y: f32) -> Vec3 {
        self.middle + self.basis.right * (x * self.size.x) + self.basis.up * (y * self.size.y)
    }

    fn distance_to_solid(&self, solid: &Solid) -> f32 {
        least(|x| least(|y| solid.distance(self.at(x, y))))
    }

    /// The distance to a mesh within `reach` of the middle, or `best` if that is less.
    fn distance_to_mesh(&self, mesh: &Mesh, reach: f32, mut best: f32) -> f32 {
        // A mesh has no inside, so the depth of a cut is how far a corner is beyond a face.
        for corner in
            [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(x, y)| self.at(x, y))
        {
            if let Some(contact) = mesh.nearest(corner, reach) {
                let is_beyond = mesh.sweep(self.eye, corner, 0.0).is_some();
                best = best.min(if is_beyond { -contact.distance } else { contact.distance });
            }
        }
        // Otherwise the nearest point is on a triangle's edge.
        let reach = reach.min(best + self.size.length());
        mesh.triangles_near(self.middle, reach, &mut |_, corners| {
            let [a, b, c] = corners.map(|corner| self.basis.to_local(corner - self.middle));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                best = self.distance_to_edge(from, to, best);
            }
        });
        best
    }

    /// The same for an edge that is given in the plane's own axes.
    fn distance_to_edge(&self, from: Vec3, to: Vec3, best: f32) -> f32 {
        let (direction, length) = (to - from).normalize_and_length();
        let along = (-from.dot(direction)).clamp(0.0, length);
        let reach = best + self.size.length();
        if (from + direction * along).length() >= reach {
            return best;
        }
        // An edge that pierces the plane is as deep as it is far from the rim.
        let crossing = from + (to - from) * (from.z / (from.z - to.z));
        let depth = (self.size - crossing.truncate().abs()).min_element();
        if from.z * to.z < 0.0 && depth > 0.0 {
            return best.min(-depth);
        }
        let (start, end) = ((along - reach).max(0.0), (along + reach).min(length));
        best.min(least(|place| {
            let point = from + direction * (start + (end - start) * (place + 1.0) / 2.0);
            (point.abs() - self.size.extend(0.0)).max(Vec3::ZERO).length()
        }))
    }
}

/// The least value from -1 to 1 of a convex function, as the signed distance to a convex solid is.
fn least(function: impl Fn(f32) -> f32) -> f32 {
    const GOLDEN: f32 = 0.618_034;
    let (mut low, mut high) = (-1.0, 1.0);
    let (mut left, mut right) = (function(1.0 - 2.0 * GOLDEN), function(2.0 * GOLDEN - 1.0));
    for _ in 0..18 {
        if left < right {
            high = low + (high - low) * GOLDEN;
            (left, right) = (function(high - (high - low) * GOLDEN), left);
        } else {
            low = high - (high - low) * GOLDEN;
            (left, right) = (right, function(low + (high - low) * GOLDEN));
        }
    }
    [right, function(low), function(high)].into_iter().fold(left, f32::min)
}
