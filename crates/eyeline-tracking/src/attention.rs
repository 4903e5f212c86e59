//! What to look at, whichever style does the looking.

mod choice;
mod conversation;
mod explore;
mod focus;
mod scan;
mod visibility;

use eyeline_math::glam::DVec2;
use eyeline_math::{Random, Vec2, Vec3, quat};

pub(crate) use self::choice::tag;
use self::choice::{Choice, SavedChoice};
pub use self::conversation::Conversation;
use self::conversation::{ConversationRhythm, SavedConversationRhythm};
use self::explore::{Explorer, SavedExplorer};
pub(crate) use self::focus::{Aim, Focus, SavedAim, SavedFocus, Sought};
use self::visibility::SavedVisibility;
pub(crate) use self::visibility::{Sight, Visibility, is_blocked};
use crate::body::{Body, level};
use crate::deadline::{Deadline, SavedDeadline};
use crate::frame::Frame;
use crate::{Effort, Idle, Lost};

/// Why the focus changed, which decides whether there is a reaction time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Surprise,
    OwnWill,
}

/// A target that is attended to.
#[derive(Clone, Copy, Debug)]
struct Attended {
    id: u64,
    /// The vector from the eyes to it in the torso's frame, when it was last clearly seen.
    sight: Vec3,
}

#[derive(Clone, Debug)]
pub(crate) struct Attention {
    pub focus: Focus,
    attended: Option<Attended>,
    /// A glance, the game's focus and the character's own choice; the first one seen wins.
    watches: [Option<Visibility>; 3],
    effort: Effort,
    glance_ends: Deadline,
    /// Something outside has changed, so the next decision is due at once.
    must_decide: bool,
    random: Random,
    choice: Choice,
    talk: ConversationRhythm,
    explorer: Explorer,
}

const GLANCE: usize = 0;
const ASKED: usize = 1;
const CHOSEN: usize = 2;

impl Attention {
    pub fn new(seed: u64) -> Self {
        Self {
            focus: Focus::Rest,
            attended: None,
            watches: [None; 3],
            effort: Effort::Usual,
            glance_ends: Deadline::NEVER,
            must_decide: true,
            random: Random::new(seed, "glance"),
            choice: Choice::new(seed),
            talk: ConversationRhythm::new(seed),
            explorer: Explorer::new(seed),
        }
    }

    pub fn attending(&self) -> Option<u64> {
        self.attended.map(|attended| attended.id)
    }

    pub fn conversation(&self) -> Option<Conversation> {
        self.talk.role
    }

    pub fn glancing_at(&self) -> Option<u64> {
        self.watches[GLANCE].map(|watch| watch.id)
    }

    pub fn decide_again(&mut self) {
        self.must_decide = true;
    }

    /// Takes what the game asks for in this update.
    #[inline]
    pub fn ask(&mut self, focus: Option<u64>, effort: Effort, frame: &Frame<'_>) {
        if self.watches[ASKED].map(|watch| watch.id) != focus {
            self.watches[ASKED] = focus.map(Visibility::new);
            self.must_decide = true;
        }
        self.must_decide |= std::mem::replace(&mut self.effort, effort) != effort;
        self.must_decide |= self.choice.has_new_favourite(frame, self.talk.role);
        self.must_decide |=
            !self.choice.next.is_planned() && self.has_own_interests(frame) && !self.is_directed();
    }

    pub fn glance(&mut self, id: u64, now: f64, reaction_time: f64) {
        self.watches[GLANCE] = Some(Visibility::new(id));
        self.glance_ends = Deadline(now + reaction_time + 0.7 * self.random.factor(0.15));
        self.must_decide = true;
    }

    pub fn end_glance(&mut self) {
        (self.watches[GLANCE], self.glance_ends, self.must_decide) = (None, Deadline::NEVER, true);
    }

    pub fn converse(&mut self, role: Option<Conversation>) {
        self.must_decide |= self.talk.set_role(role);
    }

    /// Ends a look away from a partner.
    pub fn look_back(&mut self) {
        self.must_decide |= self.talk.look_back();
    }

    fn has_own_interests(&self, frame: &Frame<'_>) -> bool {
        let asked = self.watches[ASKED].map(|watch| watch.id);
        frame
            .targets
            .iter()
            .any(|tracked| tracked.target.interest > 0.0 && Some(tracked.target.id) != asked)
    }

    fn is_directed(&self) -> bool {
        self.watches[..CHOSEN].iter().flatten().any(Visibility::is_seen)
    }

    /// When it next has something planned.
    #[inline]
    pub fn next_time(&self, now: f64) -> Deadline {
        if self.must_decide {
            return Deadline(now);
        }
        let mut next = self.glance_ends.or_earlier(self.choice.next);
        next = next.or_earlier(self.talk.next()).or_earlier(self.explorer.next);
        for watch in self.watches.iter().flatten() {
            next = next.or_earlier(watch.forgets_at);
        }
        next
    }

    /// Whether a watched target has come into or gone out of sight by `time`.
    #[inline]
    pub fn sight_has_changed(&self, frame: &Frame<'_>, time: f64) -> bool {
        self.watches.iter().flatten().any(|watch| watch.has_changed(frame, time))
    }

    /// What it watches, if that is one target or none, and nothing is to be decided by the end of the frame.
    #[inline]
    pub fn undisturbed(&self, frame: &Frame<'_>) -> Option<Option<&Visibility>> {
        let watch = match &self.watches {
            [None, watch, None] | [None, None, watch] => watch.as_ref(),
            _ => return None,
        };
        let is_on_it = self.focus.target().is_none_or(|id| watch.is_some_and(|it| it.id == id));
        (is_on_it && !self.next_time(frame.start).has_come(frame.end)).then_some(watch)
    }

    /// For one that is `undisturbed`: whether its target is seen as before, given its `place` at the
    /// end of the frame and how it is seen there in the open.
    #[inline]
    pub fn sees_the_same(&self, frame: &Frame<'_>, place: Vec3, in_the_open: Sight) -> bool {
        let watch = self.watches[ASKED].as_ref().or(self.watches[CHOSEN].as_ref());
        watch.is_none_or(|watch| watch.stays(frame, in_the_open, || [frame.last_eyes(), place]))
    }

    /// The first instant up to `until` at which a watched target comes into or goes out of sight.
    pub fn sight_changes_at(&self, frame: &Frame<'_>, now: f64, until: f64) -> Option<f64> {
        let changed = |time| self.sight_has_changed(frame, time);
        if !changed(until) {
            return None;
        }
        if changed(now) {
            return Some(now);
        }
        let (mut before, mut after) = (now, until);
        while after - before > 1e-7 {
            let middle = (before + after) / 2.0;
            *(if changed(middle) { &mut after } else { &mut before }) = middle;
        }
        Some(after)
    }

    /// Decides afresh what to look at. If the focus changed, it returns the cause.
    pub fn decide(&mut self, frame: &Frame<'_>, now: f64) -> Option<Cause> {
        let was_asked = std::mem::take(&mut self.must_decide);
        if self.glance_ends.take(now) {
            self.watches[GLANCE] = None;
        }
        let sight_changed = self
            .watches
            .iter_mut()
            .flatten()
            .fold(false, |changed, watch| watch.update(frame, now) | changed);
        if self.is_directed() || !self.has_own_interests(frame) {
            (self.watches[CHOSEN], self.choice.next) = (None, Deadline::NEVER);
        } else if !self.choice.next.is_planned()
            || self.choice.next.has_come(now)
            || self.watches[CHOSEN].is_some_and(|watch| !watch.is_seen())
        {
            self.watches[CHOSEN] =
                self.choice.choose(frame, now, self.talk.role, self.watches[CHOSEN]);
        }

        let body = frame.body(now);
        let winner =
            (0..3).find_map(|slot| Some((slot, self.watches[slot].filter(Visibility::is_seen)?)));
        let focus = match winner {
            Some((slot, watch)) => self.attend(slot, watch, frame, &body, now),
            None => self.let_go(frame, &body, now),
        };
        if !focus.is_exploring() {
            self.explorer.next = Deadline::NEVER;
        }
        let cause = if was_asked || sight_changed { Cause::Surprise } else { Cause::OwnWill };
        (std::mem::replace(&mut self.focus, focus) != focus).then_some(cause)
    }

    fn attend(
        &mut self,
        slot: usize,
        watch: Visibility,
        frame: &Frame<'_>,
        body: &Body,
        now: f64,
    ) -> Focus {
        let id = watch.id;
        let earlier = self.attended.filter(|attended| attended.id == id);
        let mut aim =
            Aim::along(frame.position(id, now).unwrap_or(body.eyes) - body.eyes, body, frame);
        if watch.is_near() {
            // Only a target caught at the very edge of the near limit has a direction worth keeping.
            let at_edge = frame
                .position(id, now)
                .is_some_and(|at| at.distance(body.eyes) > 0.9 * frame.settings.eyes.near_limit);
            aim.bearing = match self.focus {
                Focus::Hold { bearing, .. } => bearing.into(),
                _ if at_edge => aim.bearing,
                _ => earlier
                    .map_or(DVec2::ZERO, |attended| Aim::on_torso(attended.sight, frame).bearing),
            };
        }
        self.attended =
            Some(Attended { id, sight: level(aim.bearing).forward() / aim.nearness as f32 });
        // Only a face has eyes to meet and to look away from.
        let is_face = frame.find(id).is_some_and(|tracked| tracked.target.face.is_some());
        if watch.is_near() || slot == GLANCE || earlier.is_none() || !is_face {
            self.talk.pause();
        }
        match slot {
            _ if watch.is_near() => Focus::hold(aim),
            GLANCE => Focus::On { id, beside: Vec2::ZERO, effort: Effort::EyesOnly },
            _ => {
                let beside =
                    if is_face { self.talk.beside(frame, now, aim.nearness) } else { Vec2::ZERO };
                Focus::On {
                    id,
                    beside,
                    effort: if slot == ASKED { self.effort } else { Effort::Usual },
                }
            }
        }
    }

    fn let_go(&mut self, frame: &Frame<'_>, body: &Body, now: f64) -> Focus {
        let lost = self.attended.take();
        self.talk.pause();
        let still_wanted = self.watches[ASKED].is_some() || self.has_own_interests(frame);
        if frame.settings.lost == Lost::Hold && still_wanted {
            match (self.focus, lost) {
                (Focus::Hold { .. }, _) => return self.focus,
                (_, Some(Attended { id, sight })) => {
                    // One that walked out of sight is at the edge now; one that vanished is not.
                    let margin = frame.settings.hysteresis.to_degrees() + 0.5;
                    let last =
                        frame.position(id, now).map(|at| Aim::along(at - body.eyes, body, frame));
                    return Focus::hold(
                        last.filter(|last| frame.settings.vision.spans(last.bearing, margin))
                            .unwrap_or(Aim::on_torso(sight, frame)),
                    );
                }
                _ => {}
            }
        }
        match frame.settings.idle {
            Idle::Rest => Focus::Rest,
            Idle::Explore => {
                let last = lost.map(|lost| Aim::on_torso(lost.sight, frame).bearing);
                self.explorer.focus(frame, now, self.focus, last.unwrap_or_default())
            }
        }
    }

    /// Notes where the attended target is, in case it vanishes before the next decision.
    #[inline]
    pub fn remember(&mut self, frame: &Frame<'_>) {
        if let Some(position) = self.focus.target().and_then(|id| frame.position(id, frame.end)) {
            let body = frame.body(frame.end);
            self.remember_at(quat::unrotate(body.torso, position - body.eyes));
        }
    }

    /// The same, given the way to it on the torso.
    #[inline]
    pub fn remember_at(&mut self, sight: Vec3) {
        if let (Some(attended), Focus::On { .. }) = (&mut self.attended, self.focus) {
            attended.sight = sight;
        }
    }
}

eyeline_math::saved! {
    struct SavedAttended("Attended") for Attended {
        id: u64,
        sight: Vec3,
    }

    struct SavedAttention("Attention") for Attention {
        focus: SavedFocus,
        attended: Option<SavedAttended>,
        watches: [Option<SavedVisibility>; 3],
        effort: Effort,
        glance_ends: SavedDeadline,
        prompted as must_decide: bool,
        random: Random,
        choice: SavedChoice,
        talk: SavedConversationRhythm,
        explorer: SavedExplorer,
    }

    as they are {
        Effort, Conversation => |_| Ok(());
    }
}
