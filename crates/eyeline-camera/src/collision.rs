use eyeline_math::{Decay, Scene, Vec3, settings};

use crate::View;

settings! {
    /// How a camera keeps out of geometry: it pulls in at once and eases back out.
    pub struct CollisionSettings {
        /// How far it keeps from surfaces. It keeps further if its near plane needs more.
        radius: f32 = 0.2, with_radius(f32) [non_negative];
        /// How quickly it goes back out.
        return_half_life: f64 = 0.2, with_return_half_life [non_negative];
        /// How long something may hide the target before the camera pulls in front of it.
        ignore_seconds: f64 = 0.0, with_ignore_seconds [non_negative];
    }
}

/// Room for rounding, so that a camera at rest against a wall is outside it.
const SKIN: f32 = 0.001;

/// The two jointed lengths from the target to the camera: out to the shoulder, then back.
#[derive(Clone, Debug, Default)]
pub(crate) struct CollisionArm {
    shoulder: Segment,
    arm: Segment,
}

impl CollisionArm {
    /// After a cut there is no earlier picture worth keeping, so no occluder counts as brief.
    pub fn cut(&mut self) {
        (self.shoulder.blocked_for, self.arm.blocked_for) = (1e9, 1e9);
    }
    /// Moves `view` from where it would like to be to where it may be.
    pub fn resolve(
        &mut self,
        dt: f64,
        settings: &CollisionSettings,
        anchor: Vec3,
        hinge: Vec3,
        view: &mut View,
        scene: &dyn Scene,
    ) {
        // Only `radius` is swept. A sphere that held the near plane would not fit through a door, so
        // `make_room` sees to the near plane afterwards.
        let radius = settings.radius + SKIN;
        let start = leave_solids(anchor, scene);
        let reached =
            self.shoulder.reach(dt, settings, start, hinge + (start - anchor), radius, scene);
        view.position =
            self.arm.reach(dt, settings, reached, view.position + (reached - hinge), radius, scene);
        view.collision_radius = Some(settings.radius);
        make_room(view, scene);
    }
}

#[derive(Clone, Debug, Default)]
struct Segment {
    /// Its length while geometry holds it short, or while it eases back out.
    shortened: Option<f32>,
    blocked_for: f64,
}

impl Segment {
    fn reach(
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

/// How far a sphere gets from `from` toward `to`. Near a wall it uses a smaller sphere, since one
/// that started out touching would be stopped by the least turn toward that wall.
fn free_distance(from: Vec3, to: Vec3, radius: f32, scene: &dyn Scene) -> f32 {
    let length = (to - from).length();
    let radius =
        scene.nearest(from, 2.0 * radius).map_or(radius, |near| (near.distance / 2.0).max(0.0));
    scene
        .sweep(from, to, radius)
        .filter(|free| *free >= 0.0)
        .map_or(length, |free| free.min(length))
}

/// The point itself, or a nearby one that is not inside anything.
fn leave_solids(point: Vec3, scene: &dyn Scene) -> Vec3 {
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
    let Some(radius) = view.collision_radius else { return };
    let reach = view.lens.near_reach();
    let radius = radius.max(reach) + SKIN / 4.0;
    view.position = leave_solids(view.position, scene);
    for _ in 0..8 {
        let Some(near) = scene.nearest(view.position, radius) else { return };
        // Going only half way to whatever is opposite ends in the middle of a narrow gap.
        let needed = radius + SKIN / 4.0 - near.distance;
        let room = scene.sweep(
            view.position,
            view.position + near.normal * 2.0 * needed,
            near.distance * 0.99,
        );
        view.position += near.normal * room.map_or(needed, |room| room / 2.0);
    }
    if let Some(near) = scene.nearest(view.position, reach) {
        view.lens.near *= (near.distance / reach * 0.95).clamp(1e-4, 1.0);
    }
}

eyeline_math::saved! {
    struct SavedCollisionArm("Boom") for CollisionArm {
        shoulder: SavedSegment,
        arm: SavedSegment,
    }

    struct SavedSegment("Link") for Segment {
        shortened: Option<f32>,
        blocked_for: f64,
    }
}
