//! A way from one subject to another that bends once, as through a door or round a corner.

use eyeline_math::{Angle, Scene, Vec3};

use super::room::{clearance, leave_solids, sees};

/// Metres of room that it wants on each side.
const RADIUS: f32 = 0.25;
/// How many directions it tries on the level, and how many places along each.
const DIRECTIONS: u8 = 64;
const PLACES: u8 = 24;
/// Metres on each side of the bend over which it is rounded.
const ROUNDING: f32 = 0.6;

pub(crate) enum Route {
    Straight,
    Bent { bend: Vec3, length: f32 },
    Closed,
}

impl Route {
    /// The shortest that it finds. This asks the scene up to a few thousand times.
    pub fn between(from: Vec3, to: Vec3, up: Vec3, scene: &dyn Scene) -> Self {
        // A camera may film feet, which touch the floor.
        let (from, to) = (leave_solids(from, scene), leave_solids(to, scene));
        if sees(from, to, scene) {
            return Self::Straight;
        }
        let (ahead, direct) = (to - from).normalize_and_length();
        let side = ahead.cross(up).normalize_or(ahead.any_orthonormal_vector());
        let radius = |point: Vec3| 0.9 * clearance(point, RADIUS, scene).max(0.0);
        let (leaving, arriving) = (radius(from), radius(to));
        // A way that is much longer would be no blend, but a tour.
        let (mut shortest, mut best) = (2.0 * direct + 4.0, Self::Closed);
        for (across, every) in [(side, 1), (side.cross(ahead), 4)] {
            for index in (1..DIRECTIONS).filter(|index| index % every == 0) {
                let (sin, cos) =
                    Angle::degrees(360.0 * f64::from(index) / f64::from(DIRECTIONS)).sin_cos();
                let way = ahead * cos as f32 + across * sin as f32;
                let free = scene.sweep(from, from + way * shortest, leaving).unwrap_or(shortest);
                let spacing = (free / f32::from(PLACES)).max(RADIUS);
                let length = |bend: &Vec3| bend.distance(from) + bend.distance(to);
                let bend = (1..=PLACES)
                    .map(|place| f32::from(place) * spacing)
                    .take_while(|along| *along <= free)
                    .map(|along| from + way * along)
                    .take_while(|bend| length(bend) < shortest)
                    .find(|bend| scene.sweep(*bend, to, arriving).is_none());
                if let Some(bend) = bend {
                    shortest = length(&bend);
                    best = Self::Bent { bend, length: shortest };
                }
            }
        }
        best
    }
}

/// How far the point at a `share` of the way by `bend` is from the one on the straight line.
pub(crate) fn offset(from: Vec3, bend: Vec3, to: Vec3, share: f32) -> Vec3 {
    let ((way_in, before), (way_out, after)) =
        ((bend - from).normalize_and_length(), (to - bend).normalize_and_length());
    let (past, rounding) = (share * (before + after) - before, ROUNDING.min(before).min(after));
    let turned = if past.abs() < rounding {
        (past + rounding) * (past + rounding) / (4.0 * rounding)
    } else {
        past.max(0.0)
    };
    bend + way_in * (past - turned) + way_out * turned - (from + (to - from) * share)
}
