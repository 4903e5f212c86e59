use std::borrow::Cow;
use std::cell::OnceCell;

use eyeline_math::glam::DVec2;
use eyeline_math::lanes::{All, Cases};
use eyeline_math::{Angle, OpenSpace, Quat, Scene, Vec3, is_position, lane, quat};

use crate::body::{Body, Stance, level, yaw_pitch};
use crate::conduct::{GROUND, Overlay, WAY};
use crate::manner::Habits;
use crate::resolved::ResolvedSettings;
use crate::{Detail, GazeSettings, Style, Target};

/// A target at the end of an update, and where it was at the start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovingTarget {
    pub from: Vec3,
    pub target: Target,
    /// Its line of sight at the start, for a character that minds where people look.
    pub looked: Option<Vec3>,
}

impl MovingTarget {
    /// One that is not finite stays at its `last` position, or is left out if it has none.
    #[inline]
    pub fn new(mut target: Target, last: Option<Vec3>) -> Option<Self> {
        if !is_position(target.position) {
            target.position = last?;
        }
        if !target.interest.is_finite() {
            target.interest = 0.0;
        }
        Some(Self { from: last.unwrap_or(target.position), target, looked: None })
    }

    pub fn still(target: Target) -> Self {
        Self { from: target.position, target, looked: None }
    }

    pub fn coming_from(self, from: Vec3) -> Self {
        Self { from, ..self }
    }
}

/// Everything that one update was given, which can be asked about any instant within it.
#[derive(Clone)]
pub(crate) struct Frame<'a> {
    pub start: f64,
    pub end: f64,
    /// At the start and at the end, as given, with no overlay.
    pub before: Stance,
    pub after: Stance,
    /// The body of `after`, once it has been asked for.
    last_body: OnceCell<Body>,
    pub targets: &'a [MovingTarget],
    /// Those that a whole crowd may notice.
    pub people: &'a [MovingTarget],
    pub overlay: Option<Overlay>,
    pub scene: &'a dyn Scene,
    pub settings: &'a GazeSettings,
    pub habits: &'a Habits,
    pub resolved: &'a ResolvedSettings,
    pub detail: Detail,
    pub seed: u64,
}

/// When an update starts and ends, and how the character stands then.
#[derive(Clone, Copy)]
pub(crate) struct Passage {
    pub start: f64,
    pub end: f64,
    pub before: Stance,
    pub after: Stance,
}

lane!(struct for Passage { start: f64, end: f64, before: Stance, after: Stance });

impl<'a> Frame<'a> {
    /// With no targets, geometry or overlay, at full detail.
    #[inline(always)]
    pub fn new(
        resolved: &'a ResolvedSettings,
        Passage { start, end, before, after }: Passage,
    ) -> Self {
        Self {
            start,
            end,
            before,
            after,
            last_body: OnceCell::new(),
            targets: &[],
            people: &[],
            overlay: None,
            scene: &OpenSpace,
            settings: &resolved.settings,
            habits: &resolved.habits,
            resolved,
            detail: Detail::Full,
            seed: 0,
        }
    }

    #[inline(always)]
    pub fn passage(&self) -> Passage {
        Passage { start: self.start, end: self.end, before: self.before, after: self.after }
    }

    /// The overlay, which lanes leave to the characters that are updated one by one.
    #[inline(always)]
    pub fn overlay_in(&self, cases: &mut impl Cases) -> Option<&Overlay> {
        if cases.is_rare(self.overlay.is_some()) { self.overlay.as_ref() } else { None }
    }

    pub fn is_lifelike(&self) -> bool {
        self.settings.style == Style::Lifelike && self.detail == Detail::Full
    }

    #[inline(always)]
    fn fraction(&self, time: f64) -> f32 {
        ((time - self.start) / (self.end - self.start)) as f32
    }

    /// The share of its head's range that it roams with nothing to look at. It does not twist for that.
    pub fn roaming(&self) -> f64 {
        self.habits.idle_head_use() * if self.settings.is_seated() { 0.65 } else { 1.0 }
    }

    /// The degrees a second that gestures leave for turning the head.
    #[inline(always)]
    pub fn head_speed(&self, cases: &mut impl Cases) -> f64 {
        self.settings.head.speed - self.overlay_in(cases).map_or(0.0, |it| it.gesture_speed)
    }

    #[inline]
    pub fn body(&self, time: f64) -> Cow<'_, Body> {
        if self.overlay.is_none() && self.is_as_given(time) {
            Cow::Borrowed(self.last_body.get_or_init(|| self.body_within(time)))
        } else {
            Cow::Owned(self.body_within(time))
        }
    }

    #[inline(always)]
    fn is_as_given(&self, time: f64) -> bool {
        time >= self.end || {
            let ((root, posture), (last_root, last)) = (&self.before, &self.after);
            (root.position == last_root.position)
                & quat::are_same(root.rotation, last_root.rotation)
                & (posture.eyes == last.eyes)
                & quat::are_same(posture.torso, last.torso)
                & quat::are_same(posture.head, last.head)
        }
    }

    /// The root and the posture as given, at an instant.
    #[inline(always)]
    pub fn stance(&self, time: f64) -> Stance {
        let fraction = if self.is_as_given(time) { 1.0 } else { self.fraction(time) };
        (self.before.0.lerp(self.after.0, fraction), self.before.1.lerp(&self.after.1, fraction))
    }

    #[inline(never)]
    fn body_within(&self, time: f64) -> Body {
        let (mut root, posture) = self.stance(time);
        if let Some(overlay) = &self.overlay {
            root.rotation = quat::yawed(root.rotation, Angle::degrees(overlay.turned.at(time)));
        }
        let mut body = Body::new((root, posture), &mut All);
        if let Some(overlay) = &self.overlay {
            body.gesture = overlay.gesture.map(|it| it.at(time)).into();
            body.twist = overlay.twist.at(time).max(0.0);
        }
        body
    }

    /// Where the eyes are at the end of this update, as given.
    #[inline(always)]
    pub fn last_eyes(&self) -> Vec3 {
        self.after.0.to_world(self.after.1.eyes)
    }

    /// How far the eyes move during this update.
    #[inline(always)]
    pub fn eye_step(&self) -> Vec3 {
        self.last_eyes() - self.before.0.to_world(self.before.1.eyes)
    }

    /// How the torso turns in the world during this update.
    #[inline(always)]
    pub fn torso_step(&self) -> Quat {
        let first = quat::mul(self.before.0.rotation, self.before.1.torso);
        quat::mul(quat::mul(self.after.0.rotation, self.after.1.torso), quat::inverse(first))
    }

    /// What the head adds to a bearing, so as not to cancel the animation's sway.
    #[inline(always)]
    pub fn kept_sway(&self, body: &Body) -> DVec2 {
        body.sway * (1.0 - self.settings.steady)
    }

    /// Where the head is sent for a look at the target `id`. Along the way, it goes half as far as
    /// the eyes, which gives a walker's head its lead of about 200 ms on a curve.
    #[inline(always)]
    pub fn head_bearing(
        &self,
        body: &Body,
        id: u64,
        bearing: DVec2,
        cases: &mut impl Cases,
    ) -> DVec2 {
        if !cases.is_rare(matches!(id, WAY | GROUND)) {
            return bearing + self.kept_sway(body);
        }
        let left_to_eyes = self.settings.eye_range.clamp(bearing * 0.55, 0.6);
        bearing - left_to_eyes + self.kept_sway(body)
    }

    /// A bearing, or the nearest to it that can be looked at if it is known and not seen.
    #[inline(always)]
    pub fn reachable(&self, id: u64, bearing: DVec2, cases: &mut impl Cases) -> DVec2 {
        self.overlay_in(cases)
            .map_or(bearing, |overlay| overlay.reachable(self.settings, id, bearing))
    }

    /// A planned turn of the head, as a turn on the torso.
    ///
    /// A head that takes half a second over each correction can't cancel a walking torso's sway,
    /// and leaves that to the eyes. Where they can't turn, `steady` has it plan on the root.
    #[inline(always)]
    pub fn onto_torso(
        &self,
        body: &Body,
        planned: DVec2,
        engagement: f64,
        cases: &mut impl Cases,
    ) -> DVec2 {
        if cases.is_rare(self.cancels(body, engagement)) {
            turned(self.cancelled(body, engagement).conjugate(), planned)
        } else {
            planned
        }
    }

    /// The inverse of [`onto_torso`](Self::onto_torso).
    #[inline(always)]
    pub fn off_torso(
        &self,
        body: &Body,
        turn: DVec2,
        engagement: f64,
        cases: &mut impl Cases,
    ) -> DVec2 {
        if cases.is_rare(self.cancels(body, engagement)) {
            turned(self.cancelled(body, engagement), turn)
        } else {
            turn
        }
    }

    #[inline(always)]
    fn cancels(&self, body: &Body, engagement: f64) -> bool {
        self.settings.steady * engagement > 0.0
            && !quat::are_same(body.posture.torso, Quat::IDENTITY)
            && self.settings.eye_range.has_a_locked_side()
    }

    /// The part of the torso's turn that the head cancels as it happens.
    fn cancelled(&self, body: &Body, engagement: f64) -> Quat {
        quat::slerp(Quat::IDENTITY, body.posture.torso, (self.settings.steady * engagement) as f32)
    }

    #[inline]
    pub fn find(&self, id: u64) -> Option<&MovingTarget> {
        self.find_given(id)
            .or_else(|| self.overlay.as_ref()?.drawn.as_ref().filter(|it| it.target.id == id))
    }

    #[inline]
    pub fn find_given(&self, id: u64) -> Option<&'a MovingTarget> {
        let is_it = |tracked: &&MovingTarget| tracked.target.id == id;
        self.targets.iter().find(is_it).or_else(|| self.people.iter().find(is_it))
    }

    pub fn given(&self) -> impl Iterator<Item = &'a MovingTarget> + use<'a> {
        self.targets.iter().chain(self.people)
    }

    #[inline]
    pub fn position(&self, id: u64, time: f64) -> Option<Vec3> {
        Some(self.position_of(self.find(id)?, time))
    }

    #[inline]
    pub fn position_of(&self, tracked: &MovingTarget, time: f64) -> Vec3 {
        self.between(tracked.from, tracked.target.position, time)
    }

    /// A target's line of sight, not of unit length.
    pub fn look_of(&self, tracked: &MovingTarget, time: f64) -> Option<Vec3> {
        tracked.target.look().map(|look| self.between(tracked.looked.unwrap_or(look), look, time))
    }

    /// Something that goes steadily `from` the start of the update `to` its end.
    #[inline(always)]
    pub fn between(&self, from: Vec3, to: Vec3, time: f64) -> Vec3 {
        if time >= self.end { to } else { from + (to - from) * self.fraction(time) }
    }

    /// The velocities of a target and of the eyes during this update.
    pub fn velocities(&self, id: u64) -> Option<(Vec3, Vec3)> {
        let tracked = self.find(id)?;
        self.velocities_of(tracked.target.position - tracked.from)
    }

    /// The same for a target that takes this step.
    #[inline(always)]
    pub fn velocities_of(&self, step: Vec3) -> Option<(Vec3, Vec3)> {
        let dt = (self.end - self.start) as f32;
        (dt > 1e-5).then_some((step / dt, self.eye_step() / dt))
    }
}

fn turned(rotation: Quat, bearing: DVec2) -> DVec2 {
    let angles = level(bearing);
    yaw_pitch(angles.facing(quat::rotate(rotation, angles.forward())))
}

eyeline_math::saved! {
    struct SavedMovingTarget("Tracked") for MovingTarget {
        from: Vec3,
        target: Target,
        #[optional]
        looked: Option<Vec3>,
    }
}
