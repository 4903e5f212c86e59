//! Questions to a scene that keep no state: where there is room for a sphere, and how to get there.

use eyeline_math::{Axes, Scene, Vec3};

use super::CollisionSettings;
use crate::View;

/// Room for rounding, so that a camera at rest against a wall is outside it.
pub(super) const SKIN: f32 = 0.001;

/// The distance to the nearest surface, or `most` if that is less.
pub(super) fn clearance(point: Vec3, most: f32, scene: &dyn Scene) -> f32 {
    scene.nearest(point, most).map_or(most, |near| near.distance.min(most))
}

/// Whether nothing lies between two points.
pub(super) fn sees(from: Vec3, to: Vec3, scene: &dyn Scene) -> bool {
    scene.sweep(from, to, 0.0).is_none()
}

/// How far from surfaces a view would like to be, for its radius and for its near plane.
pub(crate) fn wanted_by(view: &View) -> f32 {
    view.collision_radius.unwrap_or_default().max(view.lens.near_reach()) + SKIN / 4.0
}

/// How far a sphere gets from `from` toward `to`. Near a wall it uses a smaller sphere, since one
/// that started out touching would be stopped by the least turn toward that wall.
pub(super) fn free_distance(from: Vec3, to: Vec3, radius: f32, scene: &dyn Scene) -> f32 {
    let length = (to - from).length();
    let radius =
        scene.nearest(from, 2.0 * radius).map_or(radius, |near| (near.distance / 2.0).max(0.0));
    scene
        .sweep(from, to, radius)
        .filter(|free| *free >= 0.0)
        .map_or(length, |free| free.min(length))
}

/// The point itself, or a nearby one that is not inside anything.
pub(super) fn leave_solids(point: Vec3, scene: &dyn Scene) -> Vec3 {
    let inside = |point| scene.nearest(point, 2.0 * SKIN);
    let Some(contact) = inside(point) else { return point };
    // The nearest way out of one solid may lead into its neighbour, so look further and around.
    let directions =
        [contact.normal, Vec3::Y, Vec3::Z, Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z, Vec3::NEG_X];
    let distances =
        (0..24).map(|doubling| (4.0 * SKIN - contact.distance) * (1 << doubling) as f32);
    let mut places =
        distances.flat_map(|distance| directions.map(|direction| point + direction * distance));
    places.find(|place| inside(*place).is_none()).unwrap_or(point)
}

/// For a view that collides: goes from the clear point `from` toward the view's position as far as
/// it can, and makes room there.
pub(crate) fn keep_clear(view: &mut View, from: Vec3, scene: &dyn Scene) {
    let Some(radius) = view.collision_radius else { return };
    if view.avoids() {
        // That camera eases away from what is too near, so asking for more room here would be a jump.
        view.position = slide(from, view.position, clearance(from, wanted_by(view), scene), scene);
        return fit_near_plane(view, scene);
    }
    let from = leave_solids(from, scene);
    let (direction, wanted) = (view.position - from).normalize_and_length();
    let free = free_distance(from, view.position, radius + SKIN, scene);
    if free < wanted {
        view.position = from + direction * free;
    }
    make_room(view, scene);
}

/// Backs away from what is too near, and brings the near plane in if the gap is too narrow for it.
pub(crate) fn make_room(view: &mut View, scene: &dyn Scene) {
    if view.collision_radius.is_some() {
        let is_clear;
        (view.position, is_clear) =
            back_away(leave_solids(view.position, scene), wanted_by(view), scene);
        if !is_clear {
            fit_near_plane(view, scene);
        }
    }
}

pub(crate) fn fit_near_plane(view: &mut View, scene: &dyn Scene) {
    let reach = view.lens.near_reach();
    if let Some(near) = scene.nearest(view.position, reach) {
        view.lens.near *= (near.distance / reach * 0.95).clamp(1e-4, 1.0);
    }
}

/// A place near `point` that is `radius` from every surface, and whether there was room for that.
pub(super) fn back_away(mut point: Vec3, radius: f32, scene: &dyn Scene) -> (Vec3, bool) {
    for _ in 0..8 {
        let Some(near) = scene.nearest(point, radius) else { return (point, true) };
        // Going only half way to whatever is opposite ends in the middle of a narrow gap.
        let needed = radius + SKIN / 4.0 - near.distance;
        let room = scene.sweep(point, point + near.normal * 2.0 * needed, near.distance * 0.99);
        point += near.normal * room.map_or(needed, |room| room / 2.0);
    }
    (point, false)
}

/// A move with more pieces than this is cut short.
const MOST_PIECES: u32 = 64;

/// Moves a sphere toward `to`, sliding along what it touches and never passing through it. It
/// squeezes through a gap of half its size.
pub(crate) fn slide(from: Vec3, to: Vec3, radius: f32, scene: &dyn Scene) -> Vec3 {
    let Some(free) = scene.sweep(from, to, radius) else { return to };
    let (direction, length) = (to - from).normalize_and_length();
    let free = free.max(0.0).min(length);
    let (mut at, mut left) = (leave_solids(from + direction * free, scene), length - free);
    let mut room = clearance(at, radius, scene);
    for _ in 0..MOST_PIECES {
        // A piece that is shorter than the room around the sphere can't cross a surface.
        let piece = left.min(0.7 * room);
        let (next, is_clear) = back_away(at + direction * piece, radius, scene);
        let next_room = if is_clear { radius } else { clearance(next, radius, scene) };
        if next_room < room.min(0.5 * radius) {
            break;
        }
        (at, room, left) = (next, next_room, left - piece);
        if left <= 0.0 {
            break;
        }
    }
    at
}

/// Keeps a camera that has been pulled in to `point` out of its subject: it rises as it comes near,
/// and under a low ceiling it goes aside, by choice to where it is `now`. It may be as near as it was
/// `wanted`.
pub(super) fn lift(
    point: Vec3,
    subject: Vec3,
    wanted: Vec3,
    now: Vec3,
    settings: &CollisionSettings,
    axes: &Axes,
    scene: &dyn Scene,
) -> Vec3 {
    let (length, distance, up) = (wanted.distance(subject), point.distance(subject), axes.up());
    let least = settings.least_distance().min(length);
    let (begins, ends) = ((2.0 * least).min(length), 0.7 * least);
    if distance >= begins {
        return point;
    }
    let toward = |from: Vec3, offset: Vec3| {
        let radius = 0.9 * clearance(from, settings.radius + SKIN, scene).max(0.0);
        from + offset.clamp_length_max(
            scene.sweep(from, from + offset, radius).map_or(f32::MAX, |free| free.max(0.0)),
        )
    };
    let share = ((begins - distance) / (begins - ends)).min(1.0);
    let risen = toward(point, up * (least - (point - subject).dot(up)).max(0.0) * share);
    let lacking = least * least - risen.distance_squared(subject);
    if lacking <= 1e-6 {
        return risen;
    }
    let across = up.cross(wanted - subject).normalize_or(axes.to_world(Vec3::X));
    let across = if (now - subject).dot(across) < -0.01 { -across } else { across };
    let aside = (risen - subject).dot(across);
    let [near, far] = [1.0, -1.0]
        .map(|side| toward(risen, across * (side * (lacking + aside * aside).sqrt() - aside)));
    if far.distance(subject) > near.distance(subject) + 0.1 * least { far } else { near }
}
