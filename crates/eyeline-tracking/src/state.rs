//! The state of one character, and the loop that runs it through an update.

mod eye_contact;
mod kernels;
mod sampling;
mod sightings;
#[cfg(test)]
mod tests;
mod together;

use eyeline_math::lanes::All;
use eyeline_math::settings::{Checked, field, within};
use eyeline_math::{Pose, Quat};

use self::eye_contact::meets;
pub(crate) use self::sampling::Samples;
use self::sightings::Sightings;
pub(crate) use self::together::{Batch, Job, Workspace};
use crate::attention::{Attention, Cause, SavedAttention};
use crate::body::Stance;
use crate::conduct::{Conduct, SavedConduct, WAY, is_imagined};
use crate::frame::{Frame, MovingTarget, Passage};
use crate::natural::{Natural, SavedNatural};
use crate::resolved::ResolvedSettings;
use crate::smooth::{SavedSmooth, Smooth};
use crate::{Detail, GazePose, GazeSettings, Posture, Style, Surroundings};

/// All of a character's gaze that changes with time. It is small, so it is cheap to run a copy ahead.
#[derive(Clone, Debug)]
pub(crate) struct GazeState {
    /// The last root and posture, unless `is_new`.
    last_body: Stance,
    pub time: f64,
    seed: u64,
    pub attention: Attention,
    style: StyleState,
    detail: Detail,
    is_new: bool,
    eye_contact: bool,
    /// It is made when it is first needed, so that a crowd that only looks stays small.
    pub conduct: Option<Box<Conduct>>,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "the large one is the default")]
enum StyleState {
    Smooth(Smooth),
    Natural(Natural),
}

/// What one update is given.
pub(crate) struct Update<'a, 'b> {
    /// A `dt` of 0 means that everything jumped to where it is.
    pub dt: f64,
    pub root: Pose,
    pub animated: &'b Posture,
    /// The targets of the surroundings, each with where it was at the start.
    pub targets: &'a [MovingTarget],
    pub people: &'a [MovingTarget],
    pub surroundings: &'b Surroundings<'a>,
}

/// A longer frame counts as this many seconds: by then everything has settled.
const LONGEST_FRAME: f64 = 60.0;

/// The seconds that are left out at the start of a frame of `dt`.
#[inline]
fn skipped(dt: f64) -> f64 {
    if dt > LONGEST_FRAME { dt - LONGEST_FRAME } else { 0.0 }
}

impl GazeState {
    pub fn new(resolved: &ResolvedSettings, seed: u64) -> Self {
        Self {
            last_body: Default::default(),
            time: 0.0,
            seed,
            attention: Attention::new(seed),
            style: match resolved.settings.style {
                Style::Smooth => StyleState::Smooth(Smooth::default()),
                Style::Natural | Style::Lifelike => StyleState::Natural(Natural::new(seed, 0.0)),
            },
            detail: Detail::Full,
            is_new: true,
            eye_contact: false,
            conduct: None,
        }
    }

    pub fn conduct_mut(&mut self) -> &mut Conduct {
        self.conduct.get_or_insert_with(|| Box::new(Conduct::new(self.seed, self.time)))
    }

    /// The degrees by which it will have turned the root `given` in `dt` seconds.
    #[inline]
    pub fn turned_by(&self, settings: &GazeSettings, given: Quat, dt: f64) -> f64 {
        let (roots, times) = ((self.last_body.0, given), [self.time, self.time + dt]);
        self.conduct.as_ref().map_or(0.0, |conduct| conduct.turned_by(settings, roots, times))
    }

    /// Call it after new settings, a new rig or a new level of detail.
    pub fn settings_changed(&mut self) {
        self.attention.decide_again();
        if let StyleState::Smooth(smooth) = &mut self.style {
            smooth.forget();
        }
    }

    pub fn set_detail(&mut self, detail: Detail) {
        if std::mem::replace(&mut self.detail, detail) != detail {
            self.settings_changed();
        }
    }

    /// Counts in `dropped` the inputs that were not finite.
    #[inline]
    pub fn update<'a>(
        &mut self,
        resolved: &'a ResolvedSettings,
        update: &Update<'a, '_>,
        dropped: &mut u64,
        samples: Option<Samples<'_>>,
    ) -> GazePose {
        let mut frame = self.frame(resolved, update, dropped);
        self.begin(&mut frame, update.surroundings);
        if let Some(samples) = samples {
            self.sample(&frame, samples);
        }
        self.finish(&mut frame)
    }

    /// The first step of an update: it checks and keeps the root and the posture.
    #[inline(always)]
    pub fn frame<'a>(
        &mut self,
        resolved: &'a ResolvedSettings,
        update: &Update<'a, '_>,
        dropped: &mut u64,
    ) -> Frame<'a> {
        let is_sound = (update.root.is_valid(), update.animated.is_valid());
        *dropped = dropped.saturating_add(u64::from(!is_sound.0) + u64::from(!is_sound.1));
        let last_body = (
            if is_sound.0 { update.root } else { self.last_body.0 },
            if is_sound.1 { *update.animated } else { self.last_body.1 },
        );
        let mut before = std::mem::replace(&mut self.last_body, last_body);
        if self.conduct.is_some() || Conduct::is_needed(&resolved.settings, update.surroundings) {
            let (given, now) = (last_body.0.rotation, self.time);
            self.conduct_mut().hand_over(&resolved.settings, &mut before.0, given, now);
        }
        let before = if std::mem::take(&mut self.is_new) { last_body } else { before };
        let (start, end) = (self.time, self.time + (update.dt - skipped(update.dt)));
        let mut frame = Frame::new(resolved, Passage { start, end, before, after: last_body });
        (frame.targets, frame.people, frame.scene) =
            (update.targets, update.people, update.surroundings.scene);
        (frame.detail, frame.seed) = (self.detail, self.seed);
        frame
    }

    /// The last step of an update, which moves head and eyes.
    fn finish(&mut self, frame: &mut Frame<'_>) -> GazePose {
        self.take_in_motion(frame);
        let end = frame.end;
        self.run(frame, end, &mut Sightings::Sought(None));
        self.attention.remember(frame);
        let pose = self.pose(frame);
        self.eye_contact = pose.eye_contact;
        pose
    }

    #[inline]
    fn take_in_motion(&mut self, frame: &Frame<'_>) {
        match &mut self.style {
            StyleState::Natural(natural) => natural.begin(frame),
            StyleState::Smooth(smooth) if frame.end == frame.start => smooth.forget(),
            StyleState::Smooth(_) => {}
        }
    }

    /// Takes in what the game asks for.
    #[inline]
    pub fn begin(&mut self, frame: &mut Frame<'_>, surroundings: &Surroundings<'_>) {
        let (focus, effort) = match &mut self.conduct {
            Some(conduct) => {
                conduct.begin(frame, surroundings, self.attention.conversation().is_some());
                conduct.wish(frame)
            }
            None => (surroundings.focus, surroundings.effort),
        };
        self.attention.ask(focus, effort, frame);
        let is_natural = frame.settings.style != Style::Smooth && self.detail == Detail::Full;
        if is_natural != matches!(self.style, StyleState::Natural(_)) {
            self.change_style(frame);
        }
    }

    #[cold]
    fn change_style(&mut self, frame: &Frame<'_>) {
        let body = frame.body(frame.start);
        self.style = match &self.style {
            StyleState::Smooth(smooth) => {
                // The time goes into the seed, or each change of style would repeat the same draws.
                let mut natural = Natural::new(self.seed ^ self.time.to_bits(), self.time);
                natural.resume(frame, &body, self.time, &smooth.look(frame, &body));
                natural.refocus(frame, self.time, self.attention.focus, Cause::OwnWill);
                StyleState::Natural(natural)
            }
            StyleState::Natural(natural) => {
                let look = natural.look(frame, &body, self.time);
                StyleState::Smooth(Smooth::resume(frame, &body, &look))
            }
        };
    }

    /// Runs to `until`.
    #[inline]
    fn run(&mut self, frame: &mut Frame<'_>, until: f64, sightings: &mut Sightings<'_>) {
        match self.conduct.take() {
            Some(mut conduct) => {
                self.run_with(&mut conduct, frame, until, sightings);
                self.conduct = Some(conduct);
            }
            None => self.advance(frame, until, sightings),
        }
    }

    /// The same, stopping wherever the conduct decides something.
    #[inline(never)]
    fn run_with(
        &mut self,
        conduct: &mut Conduct,
        frame: &mut Frame<'_>,
        until: f64,
        sightings: &mut Sightings<'_>,
    ) {
        while conduct.next_time().has_come(until) {
            let now = conduct.next_time().0.max(self.time);
            self.advance(frame, now, sightings);
            let style = &self.style;
            conduct.act(frame, now, &mut self.attention, || match style {
                StyleState::Natural(natural) => natural.head_speed(frame, now),
                StyleState::Smooth(_) => 0.0,
            });
            frame.overlay = Some(conduct.overlay(frame));
            self.do_as_wished(conduct, frame, now);
            if conduct.follow(frame, now, &self.attention.focus) {
                self.do_as_wished(conduct, frame, now);
            }
            if let StyleState::Smooth(smooth) = &mut self.style {
                smooth.forget();
            }
        }
        self.advance(frame, until, sightings);
    }

    /// The conduct has taken its own time to react, so the eyes take none.
    fn do_as_wished(&mut self, conduct: &Conduct, frame: &Frame<'_>, now: f64) {
        let (focus, effort) = conduct.wish(frame);
        self.attention.ask(focus, effort, frame);
        if self.attention.next_time(now).has_come(now)
            && self.attention.decide(frame, now).is_some()
        {
            self.refocus(frame, now, Cause::OwnWill);
            if let (StyleState::Natural(natural), Some(WAY)) = (&mut self.style, focus) {
                natural.react_now(now);
            }
        }
    }

    fn refocus(&mut self, frame: &Frame<'_>, now: f64, cause: Cause) {
        match &mut self.style {
            StyleState::Natural(natural) => {
                natural.refocus(frame, now, self.attention.focus, cause)
            }
            StyleState::Smooth(smooth) => smooth.refocus(),
        }
    }

    /// Runs to `until` under one overlay, stopping at every instant at which something is decided.
    fn advance(&mut self, frame: &Frame<'_>, until: f64, sightings: &mut Sightings<'_>) {
        // Geometry that flickers without end must not hold up the frame.
        let mut sight_changes = 64;
        // Looking once at the end is enough until a decision changes what is watched.
        let mut stays_in_sight = sightings.are_none(&self.attention, frame, until);
        loop {
            let decision = self.attention.next_time(self.time);
            let action = match &self.style {
                StyleState::Natural(natural) => natural.next_time(),
                StyleState::Smooth(_) => crate::deadline::Deadline::NEVER,
            };
            let next = decision.or_earlier(action).0;
            let stop = if next < until { next.max(self.time) } else { until };
            let sighting = if stays_in_sight || sight_changes == 0 {
                None
            } else {
                sightings.next(&self.attention, frame, [self.time, stop])
            };
            sight_changes -= u32::from(sighting.is_some());
            let now = sighting.unwrap_or(stop);
            if let StyleState::Smooth(smooth) = &mut self.style {
                smooth.advance(frame, &self.attention.focus, self.time, now);
            }
            self.time = now;
            if sighting.is_some() || decision.has_come(now) {
                stays_in_sight = false;
                if let Some(cause) = self.attention.decide(frame, now) {
                    self.refocus(frame, now, cause);
                }
            } else if let (StyleState::Natural(natural), true) =
                (&mut self.style, action.has_come(now))
            {
                natural.act(frame, now, self.attention.conversation());
            } else {
                return;
            }
        }
    }

    fn pose(&self, frame: &Frame<'_>) -> GazePose {
        let body = frame.body(self.time);
        let look = match &self.style {
            StyleState::Smooth(smooth) => smooth.look(frame, &body),
            StyleState::Natural(natural) => natural.look(frame, &body, self.time),
        };
        let eye_separation = frame.resolved.rig.eye_separation;
        let mut pose = GazePose::new(frame.resolved, eye_separation, &body, &look, &mut All);
        if let Some(conduct) = &self.conduct {
            pose.body = conduct.body_turn(&body, self.time);
        }
        self.add_target(frame, &mut pose);
        pose
    }

    /// Fills in what it attends to, and whether their eyes meet.
    #[inline]
    fn add_target(&self, frame: &Frame<'_>, pose: &mut GazePose) {
        pose.attending =
            self.attention.attending().filter(|id| self.conduct.is_none() || !is_imagined(*id));
        if let Some(tracked) = pose.attending.and_then(|id| frame.find(id)) {
            let eyes = frame.position_of(tracked, self.time);
            pose.target = Some(eyes);
            let face = tracked.target.face;
            pose.eye_contact =
                face.is_some_and(|face| meets(pose, Pose::new(eyes, face), self.eye_contact));
        }
        pose.eye_contact_changed = pose.eye_contact != self.eye_contact;
    }
}

/// Eight years. Beyond it, a time no longer has the digits that finding an instant needs.
const LATEST_TIME: f64 = 2.5e8;

impl GazeState {
    fn check_after_loading(&mut self) -> Checked {
        field("time", within(&self.time, 0.0, LATEST_TIME))?;
        field("conduct", self.conduct.as_ref().map_or(Ok(()), |it| it.check_clock(self.time)))?;
        match &self.style {
            StyleState::Natural(natural) => field("motor", natural.check_clock(self.time)),
            StyleState::Smooth(_) => Ok(()),
        }
    }
}

eyeline_math::saved! {
    struct SavedGazeState("Looker") for GazeState {
        stance as last_body: (Pose, Posture),
        time: f64,
        seed: u64,
        attention: SavedAttention,
        motor as style: SavedStyleState,
        detail: Detail,
        is_new: bool,
        eye_contact: bool,
        #[optional]
        conduct: Option<SavedConduct>,
    } then GazeState::check_after_loading;

    enum SavedStyleState("Motor") for StyleState {
        Smooth(smooth: SavedSmooth),
        Natural(natural: SavedNatural),
    }

    as they are {
        Detail => |_| Ok(());
    }
}
