//! An orbit's step when it does more than circle and follow. A plain orbit pays for none of this.

use eyeline_math::settings::{Checked, field, within};
use eyeline_math::{
    Angle, Basis, Decay, Intent, Up, Vec2, Vec3, is_position, quat, settings, sub_steps,
};

use super::heading::{Heading, SavedHeading};
use super::lock_on::{Lock, SavedLock};
use super::{Orbit, Shot};
use crate::keys::values_at;
use crate::sprung::{FINE_RATE, SavedSprung, SpringStep, Sprung, toward};
use crate::{Context, Lens};

settings! {
    /// How an orbit's shot differs at one pitch or speed. Between two of these it changes smoothly.
    #[derive(Copy)]
    pub struct ShotChange {
        /// The factor by which the radius is multiplied.
        distance: f64 = 1.0, with_distance [within(0.01, 100.0)] in "ratio";
        /// How much is added to the vertical field of view.
        wider: f64 = 0.0, with_wider [within(-170.0, 170.0)] in "deg";
        /// How much is added to the `height`.
        higher: f64 = 0.0, with_higher in "m";
    }
}

impl ShotChange {
    #[inline(always)]
    fn at(keys: &[(f64, Self)], at: impl FnOnce() -> f64) -> Self {
        if keys.is_empty() { Self::default() } else { Self::among(keys, at()) }
    }

    fn among(keys: &[(f64, Self)], at: f64) -> Self {
        let keys = keys.iter().map(|(at, key)| (*at, [key.distance, key.wider, key.higher]));
        let from_values = |[distance, wider, higher]: [f64; 3]| Self { distance, wider, higher };
        values_at(keys, at).map(from_values).unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Extras {
    /// Kept so that a plain orbit has one thing to check.
    is_in_use: bool,
    /// What is left of a change that is being eased: of the centre, and of the logarithm of the lens's size.
    pub centre_easing: Vec3,
    lens_easing: f64,
    lead: Sprung,
    heading: Option<Heading>,
    /// It outlasts the lock, until the shot has eased back.
    pub lock: Option<Lock>,
    /// The point that a turn goes round, from the target.
    pub picked: Option<Vec3>,
    /// In screen heights a second.
    pub scroll_speed: Vec2,
    /// Whether the player panned in the last step.
    pub has_panned: bool,
}

impl Extras {
    #[inline]
    pub fn is_locked(&self) -> bool {
        self.lock.as_ref().is_some_and(Lock::is_held)
    }

    /// The yaw in the mount's frame of one of the orbit's own.
    #[inline]
    pub fn with_heading(&self, yaw: Angle) -> Angle {
        self.heading.as_ref().map_or(yaw, |heading| yaw + heading.yaw())
    }

    /// It will be right behind its target, also if the game turns that round in this frame.
    pub fn snap_to_heading(&mut self) {
        self.heading = None;
    }

    pub fn check(&self) -> Checked {
        field("lens_easing", within(&self.lens_easing, -80.0, 80.0))
    }
}

impl Orbit {
    #[inline(always)]
    pub(super) fn is_plain(&self, intent: &Intent) -> bool {
        !(self.extras.is_in_use | self.zooms_or_pans(intent))
    }

    /// Call it after anything that may have started or ended an extra.
    pub(super) fn note_extras(&mut self) {
        let (settings, extras) = (&self.settings, &self.extras);
        let has_extras = settings.heading.is_some()
            | settings.ground_pan.is_some()
            | settings.max_lag.is_some()
            | settings.turn_about_cursor
            | !settings.by_pitch.is_empty()
            | !settings.by_speed.is_empty()
            | self.eases_lead();
        let is_busy = extras.lock.is_some()
            | extras.heading.is_some()
            | extras.has_panned
            | (extras.centre_easing != Vec3::ZERO)
            | (extras.lens_easing != 0.0);
        self.extras.is_in_use = has_extras | is_busy;
    }

    #[inline(always)]
    fn eases_lead(&self) -> bool {
        self.settings.look_ahead.as_ref().is_some_and(|ahead| ahead.ease > 0.0)
    }

    /// Starts to ease from the height and the lens of the settings that it had.
    pub(super) fn ease_from(&mut self, height: f32, lens: Lens) {
        let new = self.lens(self.radius);
        let eases = self.settings.ease_changes && self.settings.zoom_half_life > 0.0;
        if eases {
            self.extras.centre_easing += self.axes.up() * (height - self.settings.height);
        }
        if eases && lens.is_orthographic() == new.is_orthographic() {
            let [from, to] = [lens.with_aspect(new.aspect), new].map(|it| it.half_size_at(1.0).y);
            self.extras.lens_easing += libm::log(f64::from(from) / f64::from(to));
        } else {
            self.extras.lens_easing = 0.0;
        }
        self.note_extras();
    }

    /// Any step. It leaves the view in the mount's frame.
    pub(super) fn swing(&mut self, dt: f64, target: Vec3, context: &Context<'_>) {
        let mut intent = *context.intent.or_idle();
        let lock =
            context.lock.filter(|point| is_position(*point)).map(|it| context.local(it) - target);
        if lock.is_none() && self.is_plain(&intent) {
            self.swing_plainly(dt, target, &intent);
            return;
        }
        if lock.is_some() {
            (intent.look, intent.look_rate) = Default::default();
        }
        let rotation = self.meet_target(context);
        self.pick(&intent, context);
        self.turning_about_picked(intent.look != Default::default(), |this| this.nudge(&intent));
        self.extras.has_panned = false;

        let steps = sub_steps(dt, self.steps_a_second(dt, lock, &intent, context));
        let piece = dt / f64::from(steps);
        // Half of a step's scrolling comes before it and half after, if the step turns or zooms.
        let early =
            if self.may_turn(&intent) || self.zooms_or_pans(&intent) { piece / 2.0 } else { 0.0 };
        self.scroll(early, &intent, context);
        for left in (1..=steps).rev() {
            if let Some(((heading, settings), end)) =
                self.extras.heading.as_mut().zip(self.settings.heading).zip(rotation)
            {
                heading.follow(piece, heading.toward(end, left), &settings);
            }
            if self.zooms_or_pans(&intent) {
                self.zoom_and_pan(piece, &intent, context);
            }
            let there = toward(self.pivot.target, target, left);
            self.turning_about_picked(self.may_turn(&intent), |this| {
                this.steer(piece, there, &intent)
            });
            self.scroll(if left == 1 { piece - early } else { piece }, &intent, context);
            self.ease(piece);
            self.follow_lock(piece, lock, left);
            intent = intent.rates();
        }
        self.place_with_extras();
        if self.settings.ground_pan.is_some() {
            self.give_up_excess();
        }
        self.keep_in_bounds();
        self.note_extras();
    }

    /// Things that depend on each other have no closed form, so they take small steps.
    fn steps_a_second(
        &self,
        dt: f64,
        lock: Option<Vec3>,
        intent: &Intent,
        context: &Context<'_>,
    ) -> f64 {
        let (settings, extras) = (&self.settings, &self.extras);
        let is_panned =
            extras.picked.is_some() || self.zooms_or_pans(intent) || self.scrolls(intent, context);
        let is_locked = lock.is_some() || extras.lock.is_some();
        let goes_by_heading = is_panned || is_locked || settings.follow_half_lives.is_some();
        if self.eases_lead()
            || settings.heading.is_some() && goes_by_heading
            || is_panned && is_locked
        {
            FINE_RATE
        } else if is_locked {
            self.rate_for_lock(dt, lock)
        } else {
            self.rate_for_panning(intent, context)
        }
    }

    /// With `heading`, the target's rotation in +Y-up axes of the mount's frame.
    fn meet_target(&mut self, context: &Context<'_>) -> Option<eyeline_math::Quat> {
        let Some(settings) = self.settings.heading else {
            self.extras.heading = None;
            return None;
        };
        let mount = context.mount.as_ref().map(|mount| mount.pose.rotation).unwrap_or_default();
        let own = context.subjects.first().filter(|it| it.pose.is_valid()).map(|subject| {
            let turn = quat::mul(mount.conjugate(), subject.pose.rotation);
            if self.settings.up == Up::Y {
                return quat::normalize(turn);
            }
            let turned = |axis| self.axes.to_local(quat::rotate(turn, self.axes.to_world(axis)));
            Basis::IDENTITY.map(turned).rotation()
        });
        let last = self.extras.heading.as_ref().map(|heading| heading.target);
        let rotation = own.or(last).unwrap_or_default();
        let has_turned = |last| quat::angle_between(last, rotation).to_degrees() > 0.01;
        if last.is_none_or(|last| context.teleported() && has_turned(last)) {
            self.extras.heading = Some(Heading::new(rotation, &settings));
        }
        self.extras.heading.iter_mut().for_each(|heading| heading.was_cut |= context.teleported());
        Some(rotation)
    }

    fn ease(&mut self, dt: f64) {
        let extras = &mut self.extras;
        if extras.centre_easing != Vec3::ZERO || extras.lens_easing != 0.0 {
            let keep = Decay::new(self.settings.zoom_half_life, dt).keep;
            extras.centre_easing *= keep as f32;
            extras.lens_easing *= keep;
            if f64::from(extras.centre_easing.length()) + extras.lens_easing.abs() < 1e-6 {
                (extras.centre_easing, extras.lens_easing) = (Vec3::ZERO, 0.0);
            }
        }
        let lead = self.pivot.lead(&self.settings, &self.axes).unwrap_or_default();
        let ease = self.settings.look_ahead.as_ref().map_or(0.0, |ahead| ahead.ease);
        extras.lead.follow(lead.as_dvec3(), [&SpringStep::new(ease, dt); 3]);
    }

    /// The axes of its own yaw and pitch, in the mount's frame.
    #[inline(always)]
    pub(super) fn own_axes(&self) -> Basis {
        let own = match &self.extras.heading {
            Some(heading) => heading.axes(),
            None => Basis::IDENTITY,
        };
        own.map(|axis| self.axes.to_world(axis))
    }

    #[inline(always)]
    pub(super) fn basis(&self) -> Basis {
        match &self.extras.heading {
            Some(_) => {
                let own = self.own_axes();
                self.angles().basis().map(|axis| own.to_world(axis))
            }
            None => self.axes.basis(self.angles()),
        }
    }

    /// What it is made from now, but for a lock.
    pub(super) fn shot(&self) -> Shot {
        let (settings, extras) = (&self.settings, &self.extras);
        let speed = || self.pivot.velocity(self.pivot.trail(), settings).length().into();
        let by_pitch = ShotChange::at(&settings.by_pitch, || self.pitch.value());
        let by_speed = ShotChange::at(&settings.by_speed, speed);
        let height = settings.height + (by_pitch.higher + by_speed.higher) as f32;
        let radius = self.radius * (by_pitch.distance * by_speed.distance) as f32;

        let mut trailing = self.pivot.lag();
        if let Some(most) = settings.max_lag {
            // It is within 2% of the lag up to half of the limit, and never reaches the limit.
            let share = f64::from(trailing.length() / most);
            trailing /= (1.0 + (share * share) * (share * share)).sqrt().sqrt() as f32;
        }
        if let Some(lead) = self.pivot.lead(settings, &self.axes) {
            trailing += if self.eases_lead() { extras.lead.value().as_vec3() } else { lead };
        }
        let (basis, mut angles) = (self.basis(), self.angles());
        if let Some(heading) = &extras.heading {
            angles = self.axes.angles(basis, heading.near(angles));
        }
        let centre = self.pivot.target + self.pan + self.own_axes().up * height;
        let wider = Angle::degrees(by_pitch.wider + by_speed.wider);
        let factor = if extras.lens_easing == 0.0 { 1.0 } else { libm::exp(extras.lens_easing) };
        let lens = self.lens(radius).zoomed(factor, wider);
        Shot { anchor: centre + extras.centre_easing, trailing, angles, basis, radius, lens }
    }

    /// Makes the view in the mount's frame, with no regard for its bounds.
    pub(super) fn place_with_extras(&mut self) {
        let mut shot = self.shot();
        if let Some(lock) = &self.extras.lock {
            lock.reframe(&mut shot);
        }
        self.place(shot);
        self.view.aside = self.extras.lock.as_ref().map_or(Angle::ZERO, Lock::aside);
    }
}

eyeline_math::saved! {
    #[derive(Default)]
    struct SavedExtras("Extras") for Extras {
        is_in_use: bool,
        centre_easing: Vec3,
        lens_easing: f64,
        lead: SavedSprung,
        heading: Option<SavedHeading>,
        lock: Option<SavedLock>,
        picked: Option<Vec3>,
        scroll_speed: Vec2,
        has_panned: bool,
    }
}
