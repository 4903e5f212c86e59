//! An orbit as a map or a model viewer: zooming, panning and turning about what is under the cursor.

use eyeline_math::glam::Vec4;
use eyeline_math::{Decay, Intent, Vec2, Vec3, is_position, settings};

use super::Orbit;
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
        let needed = |bits: usize| {
            let corner = Vec3::from([0, 1, 2].map(|axis| corners[bits >> axis & 1][axis]));
            let from_middle = shot.basis.to_local(corner - middle) - self.shoulder.position();
            shot.radius_to_show(from_middle, FIT_MARGIN)
        };
        let radius = (0..8).map(needed).fold(1e-6, f32::max) * (self.radius / shot.radius);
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
        let rate = -intent.zoom_rate * libm::log(self.settings.zoom_step);
        let is_zooming = intent.zoom != 0.0 || rate != 0.0 || self.zoom.value() != self.zoom.goal;
        let to_cursor = self.settings.zoom_to_cursor && is_zooming;
        let held = match self.settings.ground_pan {
            _ if !to_cursor => None,
            Some(_) => Some(self.ground_under(intent.cursor, context)),
            None if self.settings.lens.is_orthographic() => None,
            None => self.scene_under(intent.cursor, context),
        };
        let (size, radius) = (self.half_size(), self.radius);
        self.zoom(intent.zoom);
        self.set_zoom(self.zoom.after(dt, rate, self.settings.zoom_rules()));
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
                let metres = intent.cursor * (size - self.half_size());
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
        let Ray { origin, direction } = self.ray_through(screen);
        let [from, to] =
            [origin, origin + direction * REACH * self.radius].map(|it| context.to_world(it));
        let free = context.scene.sweep(from, to, 0.0).filter(|free| *free > 0.0)?;
        Some(origin + direction * free)
    }

    fn ground_under(&mut self, screen: Vec2, context: &Context<'_>) -> Vec3 {
        let (up, hit) = (self.axes.up(), self.scene_under(screen, context));
        let below = hit.filter(|hit| (*hit - self.view.position).dot(up) < 0.0);
        self.level_with(below.or(self.view.focus).unwrap_or_default(), screen)
    }

    /// The point at a screen position that is as high as `point`.
    fn level_with(&mut self, point: Vec3, screen: Vec2) -> Vec3 {
        let (Ray { origin, direction }, up) = (self.ray_through(screen), self.axes.up());
        // The drop is negative where the bottom of a large orthographic picture begins below the ground.
        let (drop, slope) = ((origin - point).dot(up), (-direction.dot(up)).max(LEAST_SLOPE));
        origin + direction.reject_from_normalized(up) * (drop / slope) - up * drop
    }

    /// Pans over the ground until `point` is at a screen position.
    fn slide_under(&mut self, point: Vec3, screen: Vec2) {
        let there = self.level_with(point, screen);
        self.pan += (point - there).reject_from_normalized(self.axes.up());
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
    pub(super) fn turning_about_picked(&mut self, turn: impl FnOnce(&mut Self)) {
        let Some(picked) = self.extras.picked else { return turn(self) };
        let (arm, before) = (self.pivot.target + picked - self.shot().anchor, self.basis());
        turn(self);
        if self.basis() != before {
            let moved = arm - self.basis().to_world(before.to_local(arm));
            let is_grounded = self.settings.ground_pan.is_some();
            self.pan +=
                if is_grounded { moved.reject_from_normalized(self.axes.up()) } else { moved };
        }
    }
}
