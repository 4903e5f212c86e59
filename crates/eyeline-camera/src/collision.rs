//! The one place where a camera's view is kept out of geometry, by whichever rule its settings ask for.

mod aim;
mod arm;
mod avoid;
mod course;
mod detour;
mod forecast;
mod length;
mod mover;
pub(crate) mod room;
pub(crate) mod route;
mod task;
pub(crate) mod walk;

use eyeline_math::{Angle, Axes, Scene, Vec3, quat, settings};

pub(crate) use self::aim::keep_subject;
use self::arm::{SavedSegment, Segment};
pub(crate) use self::avoid::{Avoider, SavedAvoider};
use self::mover::{Aims, Mover, SavedMover};
use self::room::{SKIN, fit_near_plane, free_distance, keep_clear, leave_solids, lift, make_room};
use self::task::Task;
use self::walk::Column;
use crate::corrections::{Arm, Cleared};
use crate::{Context, View};

settings! {
    /// How a camera keeps out of geometry. Without `avoid` it pulls in at once and eases back out.
    pub struct CollisionSettings {
        /// How far the camera keeps from surfaces. It keeps further if its near plane needs more room.
        radius: f32 = 0.2, with_radius(f32) [non_negative] in "m";
        /// The half-life with which the camera moves back out once the way is clear.
        return_half_life: f64 = 0.2, with_return_half_life [non_negative] in "s";
        /// How long something may hide the target before the camera pulls in front of it.
        ignore_seconds: f64 = 0.0, with_ignore_seconds [non_negative] in "s";
        /// Rather than be pressed nearer to its subject than this, the camera rises or goes aside. A wall
        /// can take a few centimetres off this. With `avoid`, `None` means 0.5.
        min_distance: Option<f32> = None, with_min_distance [non_negative] in "m" try "0.5";
        /// Makes the camera see obstacles coming and go round them. Without this it pulls in at once, which
        /// shows as a jump.
        avoid: Option<AvoidSettings> = None, with_avoid;
    }
}

settings! {
    /// How a camera goes round things.
    #[derive(Copy)]
    pub struct AvoidSettings {
        /// How far into the future it looks for obstacles.
        look_ahead: f32 = 0.5, with_look_ahead(f32) [within(0.1, 1.0)] in "s";
        /// The furthest that it swings round its subject, sideways or up and down. With 0 it only pulls in.
        max_swing: Angle = Angle::degrees(30.0), with_max_swing [within(0.0, 90.0)];
        /// The half-life that smooths a swing.
        swing_half_life: f64 = 0.2, with_swing_half_life [within(0.02, 10.0)] in "s";
        /// How long it stays pulled in once the way is clear.
        hold_seconds: f32 = 0.25, with_hold_seconds(f32) [non_negative] in "s";
        /// The fastest that it moves relative to its subject. A camera that is over 4.5 m from its subject
        /// may move faster in proportion.
        max_speed: f32 = 12.0, with_max_speed(f32) [positive] in "m/s";
    }
}

/// About the width of a head and shoulders.
const USUAL_MIN_DISTANCE: f32 = 0.5;

impl CollisionSettings {
    fn least_distance(&self) -> f32 {
        self.min_distance.unwrap_or(if self.avoid.is_some() { USUAL_MIN_DISTANCE } else { 0.0 })
    }
}

/// What a camera remembers of its collisions. None of it goes back into the camera's own smoothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Collider {
    /// The two jointed lengths of a plain pull-in: out to the shoulder, then back.
    shoulder: Segment,
    arm: Segment,
    avoider: Option<Avoider>,
    /// For a view that has no subject to pull in toward, or that only rides a camera that avoids.
    mover: Option<Mover>,
}

impl Collider {
    /// After a cut there is no earlier picture worth keeping, so no occluder counts as brief.
    pub fn cut(&mut self) {
        self.shoulder.cut();
        self.arm.cut();
        (self.avoider, self.mover) = (None, None);
    }

    /// Moves `view` from where it would like to be to where it may be. Without `settings` of its
    /// own, it keeps clear as the camera that it rides does.
    #[inline]
    pub fn apply(
        &mut self,
        dt: f64,
        settings: Option<&CollisionSettings>,
        view: &mut View,
        context: &Context<'_>,
    ) {
        if settings.is_some() || context.mount.is_some() {
            self.correct(dt, settings, view, context);
        } else if self.avoider.is_some() || self.mover.is_some() {
            self.cut();
        }
    }

    fn correct(
        &mut self,
        dt: f64,
        settings: Option<&CollisionSettings>,
        view: &mut View,
        context: &Context<'_>,
    ) {
        if context.teleported() {
            self.cut();
        }
        let (parent, scene) = (context.mount.and_then(|mount| mount.view), context.scene);
        if let Some(parent) = parent.filter(|_| view.confines.is_none()) {
            view.confine_as(&parent);
        }
        let Some(settings) = settings else {
            self.avoider = None;
            match parent.filter(|parent| parent.collision_radius.is_some()) {
                Some(parent) => self.ride(dt, &parent, view, scene),
                None => self.mover = None,
            }
            return;
        };

        let (avoids, min_distance) = (settings.avoid.is_some(), settings.least_distance());
        view.collision_radius = Some(settings.radius);
        view.cleared = Some(Cleared { avoids, min_distance, ..view.cleared.unwrap_or_default() });
        match view.arm_or_focus() {
            Some(arm) if avoids => {
                self.mover = None;
                let intent = context.intent.or_idle();
                let is_steered =
                    intent.look != Default::default() || intent.look_rate != Default::default();
                let task = Task::new(settings, view, arm.anchor, scene).steered(is_steered);
                self.avoider.get_or_insert_with(|| Avoider::after_cut(&task)).step(dt, &task, view);
            }
            Some(arm) => {
                (self.avoider, self.mover) = (None, None);
                self.pull_in(dt, settings, arm, view, scene);
            }
            None => {
                self.avoider = None;
                let place = leave_solids(view.position, scene);
                self.glide(dt, place, place, view, scene);
            }
        }
        view.note_what_hides(scene);
    }

    /// For a camera that the player moves, which walls stop as they would a body. It has tried to go
    /// from `from` to the view's position, and with `up` it keeps to the level. Returns how far short
    /// of that it stays, in its mount's frame.
    pub fn stop_at_walls(
        &mut self,
        settings: &CollisionSettings,
        from: Vec3,
        up: Option<Vec3>,
        view: &mut View,
        context: &Context<'_>,
    ) -> Vec3 {
        self.cut();
        view.collision_radius = Some(settings.radius);
        view.cleared = Some(Cleared { avoids: settings.avoid.is_some(), ..Cleared::default() });
        let (scene, radius, offset) =
            (context.scene, room::wanted_by(view), view.position - context.to_world(from));
        // A mount may carry it into a wall. Getting out of that is no move of its own, or it would drift.
        let start =
            room::back_away(leave_solids(context.to_world(from), scene), radius - SKIN, scene).0;
        let turn = context.mount.map(|mount| mount.pose.rotation).unwrap_or_default();
        view.position = match up {
            Some(up) => Column { scene, up: quat::rotate(turn, up), radius, heights: (0.0, 0.0) }
                .walk(start, offset),
            None => room::slide(start, start + offset, radius, scene),
        };
        fit_near_plane(view, scene);
        quat::unrotate(turn, start + offset - view.position)
    }

    fn pull_in(
        &mut self,
        dt: f64,
        settings: &CollisionSettings,
        arm: Arm,
        view: &mut View,
        scene: &dyn Scene,
    ) {
        // Only `radius` is swept. A sphere that held the near plane would not fit through a door, so
        // `make_room` sees to the near plane afterwards.
        let (radius, wanted, Arm { anchor, hinge }) = (settings.radius + SKIN, *view, arm);
        let start = leave_solids(anchor, scene);
        let reached =
            self.shoulder.reach(dt, settings, start, hinge + (start - anchor), radius, scene);
        let pulled =
            self.arm.reach(dt, settings, reached, view.position + (reached - hinge), radius, scene);
        view.position = pulled;
        if settings.min_distance.is_some() {
            let axes = Axes::of(view.basis, view.angles);
            view.position = lift(pulled, anchor, wanted.position, pulled, settings, &axes, scene);
        }
        // Along its own line of sight, it goes on showing the same thing.
        if view.position != pulled || (view.focus != Some(anchor) && pulled != wanted.position) {
            keep_subject(view, &wanted);
        }
        make_room(view, scene);
    }

    fn ride(&mut self, dt: f64, parent: &View, view: &mut View, scene: &dyn Scene) {
        (view.collision_radius, view.cleared) = (parent.collision_radius, parent.cleared);
        view.arm = view.arm.or(parent.arm);
        if parent.avoids() {
            let (from, radius) = (parent.position, parent.collision_radius.unwrap_or_default());
            let free = free_distance(from, view.position, radius, scene);
            self.glide(dt, from, from + (view.position - from).clamp_length_max(free), view, scene);
        } else {
            self.mover = None;
            keep_clear(view, parent.position, scene);
        }
        view.note_what_hides(scene);
    }

    /// Goes after the view's position, which is carried by `anchor` and can be reached as far as `clear`.
    fn glide(&mut self, dt: f64, anchor: Vec3, clear: Vec3, view: &mut View, scene: &dyn Scene) {
        let aims = Aims {
            anchor,
            goal: view.position,
            radius: room::wanted_by(view),
            min_distance: 0.0,
            speed: AvoidSettings::default().max_speed,
            asked: self.mover.as_ref().map_or(0.0, |it| it.change_of_goal(anchor, view.position)),
        };
        let mover = self.mover.get_or_insert_with(|| Mover::at(clear, &aims, scene));
        mover.step(dt, &aims, scene);
        mover.find_way(dt as f32, clear, &aims, scene);
        view.position = mover.position();
        fit_near_plane(view, scene);
    }
}

eyeline_math::saved! {
    #[derive(Default)]
    struct SavedCollider("Boom") for Collider {
        shoulder: SavedSegment,
        arm: SavedSegment,
        #[optional]
        avoider: Option<SavedAvoider>,
        #[optional]
        mover: Option<SavedMover>,
    }
}
