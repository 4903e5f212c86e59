//! The plain rule: a length that shortens at once and eases back out.

use eyeline_math::{Decay, Scene, Vec3};

use super::CollisionSettings;
use super::room::free_distance;

#[derive(Clone, Debug, Default)]
pub(super) struct Segment {
    /// Its length while geometry holds it short, or while it eases back out.
    shortened: Option<f32>,
    blocked_for: f64,
}

impl Segment {
    pub fn cut(&mut self) {
        self.blocked_for = 1e9;
    }

    pub fn reach(
        &mut self,
        dt: f64,
        settings: &CollisionSettings,
        from: Vec3,
        to: Vec3,
        radius: f32,
        scene: &dyn Scene,
    ) -> Vec3 {
        let (direction, wanted) = (to - from).normalize_and_length();
        let free = free_distance(from, to, radius, scene);
        let length = self.shortened.map_or(wanted, |length| length.min(wanted));
        let blocked = free < length;
        self.blocked_for = if free < wanted { self.blocked_for + dt } else { 0.0 };
        let is_brief = self.blocked_for < settings.ignore_seconds;
        let length = if !blocked {
            free + (length - free) * Decay::new(settings.return_half_life, dt).keep as f32
        } else if is_brief && scene.nearest(from + direction * length, radius).is_none() {
            length
        } else {
            free
        };
        self.shortened = (length < wanted - 1e-4).then_some(length);
        if length < wanted { from + direction * length } else { to }
    }
}

eyeline_math::saved! {
    struct SavedSegment("Link") for Segment {
        shortened: Option<f32>,
        blocked_for: f64,
    }
}
