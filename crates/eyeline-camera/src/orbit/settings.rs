use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Angle, Decay, Up, Vec2, Vec3, settings};

use super::{GroundPanSettings, HeadingSettings, LockOnSettings, ShotChange};
use crate::axis::{AxisRules, POLES};
use crate::keys::check_rising;
use crate::kind::{Common, Link, PartSettings, Role};
use crate::{CollisionSettings, Lens};

settings! {
    /// For an [`Orbit`](crate::Orbit) camera. At yaw 0 it sits on the target's +Z side.
    pub struct OrbitSettings("Orbit") {
        /// The part that it circles.
        target: Option<String> = None, with_target(name) names Part;
        /// The point that it circles on a stage when it has no `target`.
        center: Vec3 = Vec3::ZERO, with_center in "m";
        /// The distance from the centre that it starts at. An orthographic lens scales with this distance.
        radius: f32 = 4.0, with_radius(f32) [positive] in "m";
        /// The yaw that it starts with. At 0 it is on the +Z side of the centre.
        yaw: Angle = Angle::ZERO, with_yaw;
        /// The pitch that it starts with. A negative pitch looks down from above.
        pitch: Angle = Angle::ZERO, with_pitch;
        /// The half-life with which it catches up with its target. With 0 it follows rigidly.
        follow_half_life: f64 = 0.0, with_follow_half_life [non_negative] in "s";
        /// Replaces `follow_half_life` with one half-life each for sideways, vertical and forward motion,
        /// as the camera faces.
        follow_half_lives: Option<Vec3> = None, with_follow_half_lives [non_negative]
            in "s" try "(0.1, 0.1, 0.1)";
        /// The half-life with which it follows the player's look input.
        look_half_life: f64 = 0.0, with_look_half_life [non_negative] in "s";
        /// The half-life with which it follows a zoom or a change of `radius`.
        zoom_half_life: f64 = 0.0, with_zoom_half_life [non_negative] in "s";
        /// The factor by which one wheel notch changes the radius.
        zoom_step: f64 = 1.1, with_zoom_step [within(1.0, 100.0)] in "ratio";
        /// Whether zooming keeps the point under the cursor in place.
        zoom_to_cursor: bool = false, with_zoom_to_cursor;
        /// The least and greatest radius.
        radius_limits: (f32, f32) = (0.05, 10_000.0), with_radius_limits [ordered, positive] in "m";
        /// The lowest and highest pitch.
        pitch_limits: (Angle, Angle) = POLES, with_pitch_limits [ordered, within(-90.0, 90.0)];
        /// The lowest and highest yaw, if it may not go all the way round.
        yaw_limits: Option<(Angle, Angle)> = None, with_yaw_limits [ordered] try "(-90, 90)";
        /// How far above the target the centre of the orbit is.
        height: f32 = 0.0, with_height(f32) in "m";
        /// How far the view is moved to the right and up, for a shot over the shoulder.
        shoulder: Vec2 = Vec2::ZERO, with_shoulder in "m";
        /// The half-life with which it follows a change of `shoulder`.
        shoulder_half_life: f64 = 0.1, with_shoulder_half_life [non_negative] in "s";
        /// Aims ahead of a moving target, along the ground.
        look_ahead: Option<LookAheadSettings> = None, with_look_ahead;
        /// Swings round behind a moving target when the player leaves the camera alone, unless the target
        /// comes straight at it. With `heading`, it swings back to `yaw` instead.
        recenter: Option<RecenterSettings> = None, with_recenter;
        /// The half-life that smooths the target's velocity for `look_ahead`, `recenter` and `by_speed`.
        velocity_half_life: f64 = 0.2, with_velocity_half_life [within(0.01, 100.0)] in "s";
        /// The lowest and the highest corner of a box that the camera stays in. It stops at once at the
        /// edge, whereas a `Confine` can brake.
        bounds: Option<(Vec3, Vec3)> = None, with_bounds in "m" try "((-20, -20, -20), (20, 20, 20))";
        /// Keeps the camera out of the scene's geometry.
        collision: Option<CollisionSettings> = None, with_collision;
        /// The world's up direction.
        up: Up = Up::Y, with_up;
        /// The lens.
        lens: Lens = Lens::default(), with_lens;
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
        /// Whether a new `height` or `lens` eases in by `zoom_half_life`, as a new `radius` does.
        ease_changes: bool = false, with_ease_changes;
        /// The furthest that it may trail behind its target. It eases toward this limit.
        max_lag: Option<f32> = None, with_max_lag [positive] in "m" try "2";
        /// Makes it turn with its target, as behind a vehicle. Its own yaw and pitch are then relative to
        /// the target's.
        heading: Option<HeadingSettings> = None, with_heading;
        /// How it frames a second target after a `LockOn`. Locking on also works without this block, with
        /// these defaults.
        lock_on: Option<LockOnSettings> = None, with_lock_on;
        /// Makes it pan over the ground, as in a strategy game, instead of across the picture. The movement
        /// keys then pan too.
        ground_pan: Option<GroundPanSettings> = None, with_ground_pan;
        /// Whether a turn goes round the point of the scene that is under the cursor as the turn begins.
        turn_about_cursor: bool = false, with_turn_about_cursor;
        /// Changes the shot with the pitch. Each entry is `(pitch, change)`, in rising order.
        by_pitch: Vec<(f64, ShotChange)> = vec![], with_by_pitch in "deg";
        /// Changes the shot with the target's speed. Each entry is `(speed, change)`, in rising order.
        by_speed: Vec<(f64, ShotChange)> = vec![], with_by_speed in "m/s";
    }
    checked by lists_are_ordered
}

fn lists_are_ordered(settings: &OrbitSettings) -> Checked {
    field("by_pitch", check_rising(settings.by_pitch.iter().map(|key| key.0), "pitch"))?;
    field("by_speed", check_rising(settings.by_speed.iter().map(|key| key.0), "speed"))?;
    let ordered = settings.bounds.is_none_or(|(min, max)| min.cmple(max).all());
    field("bounds", require(ordered, || "is reversed: write the lowest corner first".into()))
}

impl OrbitSettings {
    #[inline]
    pub(super) fn yaw_rules(&self) -> AxisRules {
        AxisRules::of_angle(self.look_half_life, self.yaw_limits)
    }

    #[inline]
    pub(super) fn pitch_rules(&self) -> AxisRules {
        AxisRules::of_angle(self.look_half_life, Some(self.pitch_limits))
    }

    #[inline(always)]
    pub(super) fn needs_velocity(&self) -> bool {
        self.look_ahead.is_some() || self.recenter.is_some() || !self.by_speed.is_empty()
    }

    pub(super) fn zoom_rules(&self) -> AxisRules {
        let (min, max) = self.radius_limits;
        AxisRules {
            half_life: self.zoom_half_life,
            limits: (libm::log(min.into()), libm::log(max.into())),
        }
    }
}

settings! {
    /// How far a camera leads its target on the ground plane.
    pub struct LookAheadSettings {
        /// It leads the target by the distance that the target covers in this time.
        seconds: f32 = 0.3, with_seconds(f32) [non_negative] in "s";
        /// The furthest that it leads.
        max_distance: f32 = 3.0, with_max_distance(f32) [non_negative] in "m";
        /// The half-life with which the lead starts and stops gently. With 0 it starts at full speed.
        ease: f64 = 0.0, with_ease [non_negative] in "s";
    }
}

impl LookAheadSettings {
    /// The lead that a target with this velocity calls for.
    #[inline]
    pub(crate) fn lead(&self, velocity: Vec3, up: Vec3) -> Vec3 {
        (velocity.reject_from_normalized(up) * self.seconds).clamp_length_max(self.max_distance)
    }
}

settings! {
    /// How an orbit swings round behind a moving target.
    pub struct RecenterSettings {
        /// How long it waits after the player last looked around.
        delay: f64 = 1.5, with_delay [non_negative] in "s";
        /// The half-life of the swing.
        half_life: f64 = 0.6, with_half_life [positive] in "s";
        /// The swing fades out when the target is slower than this.
        min_speed: f32 = 0.5, with_min_speed(f32) [positive] in "m/s";
    }
}

impl RecenterSettings {
    /// How far to turn in `dt`, for a target with this +Y-up velocity. It heads for the yaw
    /// `home`, or without one for the way that the target goes.
    #[inline(always)]
    pub(super) fn turn(&self, dt: f64, yaw: Angle, velocity: Vec3, home: Option<Angle>) -> Angle {
        let gap = (home.unwrap_or_else(|| Angle::atan2(-velocity.x, -velocity.z)) - yaw).wrapped();
        let moving =
            f64::from(Vec2::new(velocity.x, velocity.z).length() / self.min_speed).min(1.0);
        // A hero who walks straight at the camera would otherwise be chased round for ever.
        let leaving = ((180.0 - gap.abs().to_degrees()) / 10.0 - 0.1).clamp(0.0, 1.0);
        let leaving = if home.is_some() { 1.0 } else { leaving };
        gap * (1.0 - Decay::new(self.half_life, dt * moving * moving * leaving).keep)
    }
}

impl PartSettings for OrbitSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        Common::of_camera(&mut self.parent, &mut self.lens).with(Link::optional(
            "target",
            &mut self.target,
            Role::Subject,
        ))
    }
}
