use eyeline_math::lanes::{All, Cases};
use eyeline_math::{Vec3, lane, quat};

use crate::body::Body;
use crate::deadline::{Deadline, SavedDeadline};
use crate::frame::Frame;

/// Whether one target can be seen, with the hysteresis and memory that keep that from flickering.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visibility {
    pub id: u64,
    sight: Sight,
    /// When a target that geometry hid will be given up.
    pub forgets_at: Deadline,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sight {
    OutOfVision,
    Hidden,
    Clear,
    /// Too near to have a steady direction.
    Near,
}

/// A target this near to the surface that blocks the view is on that surface, not behind it.
const ON_SURFACE: f32 = 0.05;

/// A walker does not look further round than so many degrees for a thing of its own choice, and
/// for a partner or what it is told to look at.
const WALKERS_VISION: (f64, f64) = (60.0, 100.0);

/// Whether geometry hides a place from these eyes, for a character that heeds geometry.
#[inline]
pub(crate) fn is_blocked(frame: &Frame<'_>, eyes: Vec3, place: Vec3) -> bool {
    let is_short = |free| free < place.distance(eyes) - ON_SURFACE;
    frame.settings.line_of_sight && frame.scene.sweep(eyes, place, 0.0).is_some_and(is_short)
}

impl Visibility {
    #[inline(always)]
    pub fn new(id: u64) -> Self {
        Self { id, sight: Sight::OutOfVision, forgets_at: Deadline::NEVER }
    }

    pub fn is_seen(&self) -> bool {
        matches!(self.sight, Sight::Clear | Sight::Near) || self.forgets_at.is_planned()
    }

    #[inline(always)]
    pub fn is_near(&self) -> bool {
        self.sight == Sight::Near
    }

    fn sight_at(&self, frame: &Frame<'_>, time: f64) -> Sight {
        let Some(position) = frame.position(self.id, time) else { return Sight::OutOfVision };
        let body = frame.body(time);
        self.among_geometry(frame, self.in_the_open(frame, &body, position, &mut All), || {
            [body.eyes, position]
        })
    }

    /// Whether it is still as it was, given how it is seen in the open and the `line` from the eyes to it.
    #[inline]
    pub fn stays(
        &self,
        frame: &Frame<'_>,
        in_the_open: Sight,
        line: impl FnOnce() -> [Vec3; 2],
    ) -> bool {
        self.among_geometry(frame, in_the_open, line) == self.sight
    }

    #[inline]
    fn among_geometry(
        &self,
        frame: &Frame<'_>,
        in_the_open: Sight,
        line: impl FnOnce() -> [Vec3; 2],
    ) -> Sight {
        if !frame.settings.line_of_sight || in_the_open != Sight::Clear || self.is_drawn(frame) {
            return in_the_open;
        }
        let [eyes, place] = line();
        if is_blocked(frame, eyes, place) { Sight::Hidden } else { Sight::Clear }
    }

    /// Whether the conduct has it look there, seen or not.
    fn is_drawn(&self, frame: &Frame<'_>) -> bool {
        frame.overlay.as_ref().and_then(|it| it.drawn).is_some_and(|it| it.target.id == self.id)
    }

    /// How the target at `position` would be seen with no geometry in the way.
    #[inline(always)]
    pub fn in_the_open(
        &self,
        frame: &Frame<'_>,
        body: &Body,
        position: Vec3,
        cases: &mut impl Cases,
    ) -> Sight {
        let settings = frame.settings;
        let distance = position.distance(body.eyes);
        if distance < settings.eyes.near_limit * if self.is_near() { 1.05 } else { 1.0 } {
            return Sight::Near;
        }
        // Without a sliver of margin, rounding could flip it back at the very instant it came in.
        let margin = if self.sight == Sight::OutOfVision {
            0.0
        } else {
            settings.hysteresis.to_degrees() + 0.01
        };
        let sight = position - body.eyes;
        let mut is_known = false;
        if let Some(overlay) = frame.overlay_in(cases) {
            if self.is_drawn(frame) {
                return Sight::Clear;
            }
            // A partner in a conversation is heard as well as seen.
            let has_face = || frame.find(self.id).is_some_and(|it| it.target.face.is_some());
            let is_minded = overlay.asked == Some(self.id) || overlay.converses && has_face();
            let most = if is_minded { WALKERS_VISION.1 } else { WALKERS_VISION.0 };
            if overlay.is_walking && body.bearing(sight).x.abs() > most + margin {
                return Sight::OutOfVision;
            }
            is_known = settings.follows_unseen() && (self.is_seen() || is_minded);
        }
        if !is_known
            && !frame.resolved.surely_sees(quat::unrotate(body.torso, sight))
            && !settings.vision.spans(body.bearing(sight), margin)
        {
            return Sight::OutOfVision;
        }
        Sight::Clear
    }

    pub fn has_changed(&self, frame: &Frame<'_>, time: f64) -> bool {
        self.sight_at(frame, time) != self.sight
    }

    /// Looks again, and returns whether the target came into or went out of sight.
    pub fn update(&mut self, frame: &Frame<'_>, now: f64) -> bool {
        let (was_seen, sight) = (self.is_seen(), self.sight_at(frame, now));
        let hidden = sight == Sight::Hidden && was_seen;
        self.forgets_at = if hidden {
            self.forgets_at.or_earlier(Deadline(now + frame.settings.memory))
        } else {
            Deadline::NEVER
        };
        self.forgets_at.take(now);
        self.sight = sight;
        self.is_seen() != was_seen
    }
}

lane!(impl for Sight as u32, |it| it as u32, |number| match number {
    0 => Self::OutOfVision,
    1 => Self::Hidden,
    2 => Self::Clear,
    _ => Self::Near,
});
lane!(struct for Visibility { sight: Sight } ..Self::new(0));

eyeline_math::saved! {
    struct SavedVisibility("Watch") for Visibility {
        id: u64,
        sight: SavedSight,
        forgets_at: SavedDeadline,
    }

    enum SavedSight("Sight") for Sight {
        OutOfVision,
        Hidden,
        Clear,
        Near,
    }
}
