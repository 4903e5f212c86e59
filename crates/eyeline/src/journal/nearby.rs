//! Which of the game's solids a journal needs.
//!
//! Answers to queries would be useless once a camera's code changes, so it keeps the geometry.

use eyeline_math::{Scene, Solid, Vec3};

use super::entry::{MOST_SOLIDS, is_finite};

/// Metres around each camera, its line to its subject, and each character.
const REACH: f32 = 15.0;

/// In the scene's order, the solids that are near these lines or were touched, however far away.
/// `None` if the scene was touched and can't list them.
pub fn solids(
    scene: &dyn Scene,
    lines: impl Iterator<Item = (Vec3, Vec3)>,
    touches: &[(Vec3, f32)],
) -> Option<Vec<Solid>> {
    let mut areas: Vec<_> =
        lines.map(|(from, to)| (from.midpoint(to), from.distance(to) / 2.0 + REACH)).collect();
    for &(point, reach) in touches {
        if areas.iter().all(|(center, radius)| center.distance(point) + reach > *radius) {
            areas.push((point, reach + 1.0));
        }
    }

    let mut solids = Vec::new();
    let Some(&(center, _)) = areas.first() else { return Some(solids) };
    let reach = areas.iter().map(|(other, radius)| other.distance(center) + radius);
    let is_listed = scene.solids_near(center, reach.fold(0.0, f32::max), &mut |solid| {
        let is_near = |&(center, radius): &(Vec3, f32)| solid.contact(center).distance <= radius;
        if solids.len() < MOST_SOLIDS && is_finite(&solid) && areas.iter().any(is_near) {
            solids.push(solid);
        }
    });
    (is_listed || touches.is_empty() || !solids.is_empty()).then_some(solids)
}
