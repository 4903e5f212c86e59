//! An orbit as a map or a model viewer: zooming, panning and turning about what is under the cursor.

use eyeline_math::glam::Vec4;
use eyeline_math::{Decay, Intent, Vec2, Vec3, is_position, settings};

use super::Orbit;
use crate::sprung::FINE_RATE;
use crate::{Context, Ray};

settings! {
    /// How an orbit pans over the ground, which is the scene or else the level of its centre.
    #[derive(Copy)]
    pub struct GroundPanSettings {
        /// How fast the movement keys, the stick and the window's edge pan, in screen heights a second.
        speed: f32 = 1.0, with_speed(f32) [non_negative] in "screens/s";
        /// The half-life that smooths such a pan.
        half_life: f64 = 0.08, with_half_life [non_negative] in "s";
    }
}

/// In radii. Nothing further is picked or zoomed to.
const REACH: f32 = 10.0;
/// Toward the horizon a pixel is miles of ground, so a line of sight counts as falling at least this steeply.
const LEAST_SLOPE: f32 = 0.2;
/// Seconds without a turn, after which the next one picks a point anew.
const PAUSE: f64 = 0.2;
/// The logarithm of a zoom that needs the finest steps.
const LARGE_ZOOM: f64 = 0.25;
/// The share of the picture at each edge that a fitted box leaves free.
const FIT_MARGIN: f32 = 0.1;

impl Orbit {
    /// Pans and zooms to show all of the box with these corners, from the next update. It eases
    /// there by `zoom_half_life`, and keeps its angles.
    pub fn fit(&mut self, corner: impl Into<Vec3>, opposite: impl Into<Vec3>) {
        let corners = [corner.into(), opposite.into()];
        if !corners.into_iter().all(is_position) {
            return;
        }
        let (shot, up) = (self.shot(), self.axes.up());
        let (centre, mut middle) =
            (shot.anchor - self.extras.centre_easing, corners[0].midpoint(corners[1]));
        if self.settings.ground_pan.is_some() {
            let slope = shot.basis.back.dot(up).max(LEAST_SLOPE);
            middle -= shot.basis.back * ((middle - centre).dot(up) / slope);
            middle -= up * (middle - centre).dot(up);
        }
        let from_middle = |bits: usize| {
            let corner = Vec3::from([0, 1, 2].map(|axis| corners[bits >> axis & 1][axis]));
            shot.basis.to_local(corner - middle) - self.shoulder.position()
        };
        let radius =
            shot.radius_to_show((0..8).map(from_middle), FIT_MARGIN) * (self.radius / shot.radius);
        self.center_on(middle, false);
        self.zoom.set(libm::log(radius.into()), false, self.settings.zoom_rules());
        self.set_zoom(self.zoom);
    }

    /// Pans so that it circles this point. Unless it is a `cut`, it eases there as a zoom does.
    pub(super) fn center_on(&mut self, point: Vec3, cut: bool) {
        let eases = !cut && self.settings.zoom_half_life > 0.0;
        let (shown, easing) = (self.shot().anchor, self.extras.centre_easing);
        self.pan += point - (shown - easing);
        self.extras.centre_easing = if eases { shown - point } else { Vec3::ZERO };
        self.note_extras();
    }

    #[inline(always)]
    pub(super) fn zooms_or_pans(&self, intent: &Intent) -> bool {
        let slides = Vec4::from((intent.pan, intent.drag)) != Vec4::ZERO;
        slides
            || intent.zoom.abs() + intent.zoom_rate.abs() != 0.0
            || self.zoom.value() != self.zoom.goal
    }

    /// Whether its yaw or pitch may change as time passes.
    pub(super) fn may_turn(&self, intent: &Intent) -> bool {
        let (yaw, pitch) = (intent.look_rate.yaw.to_degrees(), intent.look_rate.pitch.to_degrees());
        !(self.yaw.is_still(yaw) && self.pitch.is_still(pitch)) || self.settings.recenter.is_some()
    }

    /// How finely to step a map or a model viewer. Scrolling alone is exact in one step.
    pub(super) fn rate_for_panning(&self, intent: &Intent, context: &Context<'_>) -> f64 {
        let settings = &self.settings;
        let zooms = self.zooms_or_pans(intent)
            && (settings.ground_pan.is_some() || self.extras.picked.is_some());
        if !zooms && !self.scrolls(intent, context) {
            return 0.0;
        }
        if self.may_turn(intent) || intent.zoom != 0.0 || intent.zoom_rate != 0.0 {
            return FINE_RATE;
        }
        // The error goes with what is left of a zoom, and with the square of the step.
        FINE_RATE * ((self.zoom.value() - self.zoom.goal).abs() / LARGE_ZOOM).min(1.0).sqrt()
    }

    fn half_size(&self) -> Vec2 {
        self.lens(self.radius).half_size_at(self.radius)
    }

    pub(super) fn zoom_and_pan(&mut self, dt: f64, intent: &Intent, context: &Context<'_>) {
        if intent.pan != Vec2::ZERO || intent.drag != Vec2::ZERO {
            self.extras.has_panned = true;
            self.give_up_excess();
            self.pan_by(intent, context);
            self.give_up_excess();
        }
        let mut zoom = self.zoom;
        if intent.zoom != 0.0 || intent.zoom_rate != 0.0 || zoom.value() != zoom.goal {
            let (notch, rules) = (-libm::log(self.settings.zoom_step), self.settings.zoom_rules());
            zoom =
                zoom.nudged(intent.zoom * notch, rules).after(dt, intent.zoom_rate * notch, rules);
        }
        // Long after a zoom has ceased to show, it still creeps on in its last digits.
        let (radius, new_radius) = (self.radius, libm::exp(zoom.value()) as f32);
        if new_radius == radius {
            self.zoom = zoom;
            return;
        }
        let to_cursor = self.settings.zoom_to_cursor;
        let held = match self.settings.ground_pan {
            _ if !to_cursor => None,
            Some(_) => Some(self.ground_under(intent.cursor, context)),
            None if self.settings.lens.is_orthographic() => None,
            None => self.scene_under(intent.cursor, context),
        };
        (self.zoom, self.radius) = (zoom, new_radius);
        match held {
            Some(point) if self.settings.ground_pan.is_some() => {
                self.slide_under(point, intent.cursor)
            }
            // Everything shrinks toward the point, so a view never sinks through what it zooms to.
            Some(point) => {
                let middle = self.view.position - self.view.basis.back * radius;
                self.pan += (point - middle) * (1.0 - self.radius / radius);
            }
            None if to_cursor => {
                let metres =
                    intent.cursor * (self.lens(radius).half_size_at(radius) - self.half_size());
                self.pan(metres.x, metres.y);
            }
            None => {}
        }
    }

    fn pan_by(&mut self, intent: &Intent, context: &Context<'_>) {
        let metres = intent.pan * 2.0 * self.half_size().y;
        if self.settings.ground_pan.is_none() {
            let metres = metres - intent.drag * self.half_size();
            return self.pan(metres.x, metres.y);
        }
        // Ground that is seen at a slant is foreshortened.
        let slant = self.basis().back.dot(self.axes.up()).abs().max(0.25);
        self.pan_on_ground(metres / Vec2::new(1.0, slant));
        if intent.drag != Vec2::ZERO {
            let grabbed = self.ground_under(intent.cursor - intent.drag, context);
            self.slide_under(grabbed, intent.cursor);
        }
    }

    /// By metres right and forward.
    fn pan_on_ground(&mut self, metres: Vec2) {
        let right = self.basis().right;
        self.pan += right * metres.x + self.axes.up().cross(right) * metres.y;
    }

    pub(super) fn scrolls(&self, intent: &Intent, context: &Context<'_>) -> bool {
        let is_asked = intent.movement != Vec2::ZERO && !context.is_muted;
        self.settings.ground_pan.is_some() && (is_asked || self.extras.scroll_speed != Vec2::ZERO)
    }

    /// Pans over the ground as the player asks to move.
    pub(super) fn scroll(&mut self, dt: f64, intent: &Intent, context: &Context<'_>) {
        let Some(settings) = self.settings.ground_pan.filter(|_| dt > 0.0) else { return };
        let speed = if context.is_muted { 0.0 } else { settings.speed };
        let goal = intent.movement.clamp_length_max(1.0) * speed;
        let (decay, excess) = (Decay::new(settings.half_life, dt), self.extras.scroll_speed - goal);
        let heights = (goal + excess * decay.lag as f32) * dt as f32;
        let left = excess * decay.keep as f32;
        self.extras.scroll_speed = if left.length() < 1e-6 { goal } else { goal + left };
        self.pan_on_ground(heights * 2.0 * self.half_size().y);
    }

    /// Takes back the part of its pan that something else has made up for.
    pub(super) fn hold_back(&mut self, excess: Vec3) {
        if self.settings.ground_pan.is_some() {
            // What took it too high or too low was the zoom.
            let (back, up) = (self.basis().back, self.axes.up());
            let too_far = excess.dot(up) / back.dot(up).max(LEAST_SLOPE);
            let radius = self.radius;
            if too_far != 0.0 && !self.settings.lens.is_orthographic() {
                let held = libm::log((radius - too_far).max(1e-3).into());
                let goal =
                    if too_far > 0.0 { self.zoom.goal.min(held) } else { self.zoom.goal.max(held) };
                self.zoom.set(held, true, self.settings.zoom_rules());
                self.zoom.set(goal, false, self.settings.zoom_rules());
                self.set_zoom(self.zoom);
            }
            self.pan -= excess.reject_from_normalized(up);
        } else if self.extras.has_panned {
            self.pan -= excess;
        }
    }

    /// So that a pan back from a bound moves the view at once.
    pub(super) fn give_up_excess(&mut self) {
        if let Some((min, max)) = self.settings.bounds {
            self.place_with_extras();
            let position = self.view.position - self.pivot.origin;
            self.hold_back(position - position.clamp(min, max));
            self.place_with_extras();
        }
    }

    fn ray_through(&mut self, screen: Vec2) -> Ray {
        self.place_with_extras();
        self.view.screen_to_ray(screen)
    }

    /// The point of the scene at a screen position, in the mount's frame.
    fn scene_under(&mut self, screen: Vec2, context: &Context<'_>) -> Option<Vec3> {
        let ray = self.ray_through(screen);
        self.scene_along(ray, context)
    }

    fn scene_along(&self, Ray { origin, direction }: Ray, context: &Context<'_>) -> Option<Vec3> {
        let [from, to] =
            [origin, origin + direction * REACH * self.radius].map(|it| context.to_world(it));
        let free = context.scene.sweep(from, to, 0.0).filter(|free| *free > 0.0)?;
        Some(origin + direction * free)
    }

    fn ground_under(&mut self, screen: Vec2, context: &Context<'_>) -> Vec3 {
        let (up, ray) = (self.axes.up(), self.ray_through(screen));
        let below =
            self.scene_along(ray, context).filter(|hit| (*hit - self.view.position).dot(up) < 0.0);
        self.level_with(below.or(self.view.focus).unwrap_or_default(), ray)
    }

    /// The point of a ray that is as high as `point`.
    fn level_with(&self, point: Vec3, Ray { origin, direction }: Ray) -> Vec3 {
        let up = self.axes.up();
        // The drop is negative where the bottom of a large orthographic picture begins below the ground.
        let (drop, slope) = ((origin - point).dot(up), (-direction.dot(up)).max(LEAST_SLOPE));
        origin + direction.reject_from_normalized(up) * (drop / slope) - up * drop
    }

    /// Pans over the ground until `point` is at a screen position.
    fn slide_under(&mut self, point: Vec3, screen: Vec2) {
        let ray = self.ray_through(screen);
        self.pan += (point - self.level_with(point, ray)).reject_from_normalized(self.axes.up());
    }

    /// Finds the point to turn about, if a turn begins.
    pub(super) fn pick(&mut self, intent: &Intent, context: &Context<'_>) {
        let turns = (intent.look, intent.look_rate) != Default::default();
        let is_new = self.idle > PAUSE || self.extras.picked.is_none();
        if !self.settings.turn_about_cursor {
            self.extras.picked = None;
        } else if turns && is_new {
            let point = self.scene_under(intent.cursor, context).unwrap_or(self.shot().anchor);
            self.extras.picked = Some(point - self.pivot.target);
        }
    }

    /// Lets `turn` turn it, and moves its centre so that the picked point stays where it is in the picture.
    /// If `turns` is false, it is known not to turn.
    pub(super) fn turning_about_picked(&mut self, turns: bool, turn: impl FnOnce(&mut Self)) {
        let Some(picked) = self.extras.picked.filter(|_| turns) else { return turn(self) };
        let (arm, before) = (self.pivot.target + picked - self.shot().anchor, self.basis());
        turn(self);
        let after = self.basis();
        if after != before {
            let moved = arm - after.to_world(before.to_local(arm));
            let is_grounded = self.settings.ground_pan.is_some();
            self.pan +=
                if is_grounded { moved.reject_from_normalized(self.axes.up()) } else { moved };
        }
    }
}
