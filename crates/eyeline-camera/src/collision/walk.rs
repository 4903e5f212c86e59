//! Moving on the level among obstacles, for a walker and for a first-person eye.

use eyeline_math::{Scene, Vec3};

/// A column of spheres that walls push aside, but never up or down.
pub(crate) struct Column<'a> {
    pub scene: &'a dyn Scene,
    pub up: Vec3,
    pub radius: f32,
    /// How far above its position the lowest and the highest sphere's centres are.
    pub heights: (f32, f32),
}

/// Metres by which it may sink into what it can't be pushed out of.
const GIVE: f32 = 0.005;

impl Column<'_> {
    /// Where it ends up when it tries to go from `from` by `offset`.
    pub fn walk(&self, from: Vec3, offset: Vec3) -> Vec3 {
        // A piece that is shorter than the radius can't carry a centre through a wall.
        let pieces = ((2.0 * offset.length() / self.radius) as u32).min(999) + 1;
        let piece = (offset / pieces as f32).clamp_length_max(self.radius / 2.0);
        let (mut at, mut is_free) = (from, pieces < 1000);
        for _ in 0..pieces {
            let (next, depth) = self.pushed_out(at + piece);
            let is_wedged = depth > GIVE && depth > self.deepest(at).map_or(0.0, |it| it.0) + 1e-5;
            is_free &= next == at + piece && !is_wedged;
            at = if is_wedged { at } else { next };
        }
        if is_free { from + offset } else { at }
    }

    /// A place beside what it touches, and how deep in anything it still is there.
    fn pushed_out(&self, mut at: Vec3) -> (Vec3, f32) {
        for _ in 0..6 {
            let Some((depth, normal)) = self.deepest(at) else { return (at, 0.0) };
            let (away, slope) = normal.reject_from_normalized(self.up).normalize_and_length();
            if slope < 0.1 {
                return (at, depth);
            }
            at += away * (depth / slope + 1e-5).min(depth + self.radius / 2.0);
        }
        (at, self.deepest(at).map_or(0.0, |it| it.0))
    }

    /// How far it is in what it is deepest in, and the way out.
    fn deepest(&self, at: Vec3) -> Option<(f32, Vec3)> {
        let (low, high) = self.heights;
        let gaps = (((high - low) / self.radius + 0.99) as u32).min(32);
        let contacts = (0..=gaps).filter_map(|index| {
            let height = low + (high - low) * index as f32 / gaps.max(1) as f32;
            self.scene.nearest(at + self.up * height, self.radius)
        });
        let nearest = contacts.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        Some((self.radius - nearest.distance, nearest.normal)).filter(|it| it.0 > 0.0)
    }
}
