use eyeline_math::glam::DVec2;
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Angle, Random, Vec2};
use serde::{Deserialize, Serialize};

use crate::deadline::Deadline;
use crate::face;
use crate::frame::Frame;

/// A character's part in a conversation with whoever it attends to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Conversation {
    /// It mostly looks at its partner.
    Listening,
    /// It looks away about half the time.
    Speaking,
    /// It mostly looks away, and often upward.
    Thinking,
    /// It speaks its last words, and keeps its eyes on the partner to hand over the turn.
    Concluding,
}

impl Conversation {
    /// Whether it has the turn to speak.
    #[must_use]
    pub fn speaks(self) -> bool {
        matches!(self, Self::Speaking | Self::Concluding)
    }

    /// The mean seconds of looking at the partner, and of looking away.
    fn rhythm(self) -> (f64, f64) {
        match self {
            Self::Listening => (4.9, 1.14),
            Self::Speaking => (2.0, 1.96),
            Self::Thinking => (0.9, 3.54),
            Self::Concluding => (20.0, 0.6),
        }
    }
}

/// Taking turns between scanning a partner's face and looking away.
#[derive(Clone, Debug)]
pub(super) struct ConversationRhythm {
    pub role: Option<Conversation>,
    random: Random,
    phase: Option<Phase>,
    /// It has just been given the turn, and has not yet looked away.
    begins_turn: bool,
}

#[derive(Clone, Copy, Debug)]
struct Phase {
    /// Which way it looks, if away.
    away: Option<Vec2>,
    ends: f64,
    beside: Vec2,
    moves_on: f64,
}

impl ConversationRhythm {
    pub fn new(seed: u64) -> Self {
        Self {
            role: None,
            random: Random::new(seed, "conversation"),
            phase: None,
            begins_turn: false,
        }
    }

    /// With no role, nothing would ever end a phase.
    fn check_after_loading(&mut self) -> Checked {
        field(
            "phase",
            require(self.phase.is_none() || self.role.is_some(), || "needs a `role`".into()),
        )
    }

    /// Returns whether the role changed.
    pub fn set_role(&mut self, role: Option<Conversation>) -> bool {
        let changed = std::mem::replace(&mut self.role, role) != role;
        if changed {
            self.pause();
            self.begins_turn = role == Some(Conversation::Speaking);
        }
        changed
    }

    /// Ends a speaker's look away, and returns whether there was one.
    pub fn look_back(&mut self) -> bool {
        let speaks = self.role == Some(Conversation::Speaking);
        self.phase.take_if(|phase| speaks && phase.away.is_some()).is_some()
    }

    /// There is no partner for now; the rhythm starts afresh when there is one.
    pub fn pause(&mut self) {
        self.phase = None;
    }

    pub fn next(&self) -> Deadline {
        self.phase.map(|phase| phase.ends.min(phase.moves_on)).into()
    }

    /// The degrees beside the partner's eyes at which to look now.
    pub fn beside(&mut self, frame: &Frame<'_>, now: f64, nearness: f64) -> Vec2 {
        let Some(role) = self.role else { return Vec2::ZERO };
        let starts_away = std::mem::take(&mut self.begins_turn) && frame.settings.talk.is_some()
            || role == Conversation::Thinking;
        let mut phase = match self.phase {
            Some(phase) if now < phase.ends => phase,
            over => {
                self.begin(role, over.map_or(starts_away, |phase| phase.away.is_none()), frame, now)
            }
        };
        if now >= phase.moves_on {
            phase.moves_on = now + 0.2 + 0.4 * self.random.factor(0.5);
            phase.beside = match phase.away {
                Some(away) => {
                    away + DVec2::new(self.random.bell(), self.random.bell()).as_vec2() * 1.2
                }
                None => {
                    let nearness = nearness.min(2.0);
                    let place = if frame.is_lifelike() {
                        let here =
                            phase.beside.as_dvec2().map(f64::to_radians) / nearness.max(1e-6);
                        face::wander(&mut self.random, here.clamp_length_max(0.1))
                    } else {
                        face::feature(&mut self.random)
                    };
                    (place * nearness).map(|slope| Angle::atan2(slope, 1.0).to_degrees()).as_vec2()
                }
            };
        }
        self.phase = Some(phase);
        phase.beside
    }

    fn begin(&mut self, role: Conversation, away: bool, frame: &Frame<'_>, now: f64) -> Phase {
        let (at, aside) = role.rhythm();
        let mean = if away { aside } else { at * frame.habits.eye_contact };
        let spread = 0.35 * frame.habits.variation + 1e-3;
        let ends = now + mean * self.random.factor(spread) * libm::exp(-spread * spread / 2.0);
        let away = away.then(|| {
            let side = self.random.between(-1.0, 1.0).signum();
            let slope = if role == Conversation::Thinking {
                self.random.between(-20.0, 65.0)
            } else {
                self.random.between(-65.0, 10.0)
            };
            let (sin, cos) = Angle::degrees(slope).sin_cos();
            (DVec2::new(side * cos, sin) * self.random.between(13.0, 24.0)).as_vec2()
        });
        Phase { away, ends, beside: Vec2::ZERO, moves_on: now }
    }
}

eyeline_math::saved! {
    struct SavedConversationRhythm("Talk") for ConversationRhythm {
        role: Option<Conversation>,
        random: Random,
        phase: Option<SavedPhase>,
        #[optional]
        begins_turn: bool,
    } then ConversationRhythm::check_after_loading;

    struct SavedPhase("Phase") for Phase {
        away: Option<Vec2>,
        ends: f64,
        beside: Vec2,
        moves_on: f64,
    }
}
