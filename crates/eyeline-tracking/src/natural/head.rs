use eyeline_math::glam::DVec2;
use eyeline_math::lanes::Cases;
use eyeline_math::{Random, lane};

use super::{TICK, life};
use crate::body::Body;
use crate::frame::Frame;
use crate::movement::{Movement, SavedTurn};
use crate::{Effort, Range};

/// The head's part in looking: how much of a shift it takes, and how it gets there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    turn: Movement<DVec2>,
    /// The degrees of the aim that it leaves to the eyes.
    left_to_eyes: DVec2,
    /// From when it starts to face what it has been looking at sidelong.
    settles_from: f64,
    random: Random,
    /// This character's own leanings, in standard deviations.
    briskness: f32,
    willingness: f32,
}

/// The time that it allows for each small correction while following. It trails by half of that.
const FOLLOW_SECONDS: f64 = 0.5;

/// The share of the eyes' range that is comfortable, and that a glance may use.
const COMFORT: f64 = 0.6;
const STRAIN: f64 = 0.88;

/// Degrees a second at which it comes to face a target, and how far short of that it stops.
const SETTLE_SPEED: f64 = 7.0;
const SETTLED: f64 = 5.0;

/// With no use for its head, a character turns it only as far as its eyes can't reach.
#[inline(always)]
fn is_kept_still(frame: &Frame<'_>, effort: Effort) -> bool {
    frame.habits.head_use == 0.0
        && effort != Effort::FullTurn
        && frame.settings.eye_range != Range::LOCKED
}

impl Head {
    pub fn new(seed: u64) -> Self {
        let mut random = Random::new(seed, "head");
        let (briskness, willingness) = (random.bell() as f32, random.bell() as f32);
        Self {
            turn: Default::default(),
            left_to_eyes: DVec2::ZERO,
            settles_from: 0.0,
            random,
            briskness,
            willingness,
        }
    }

    pub fn rest_at(&mut self, turn: DVec2) {
        self.turn = Movement::resting(turn);
    }

    #[inline]
    pub fn at(&self, time: f64) -> DVec2 {
        self.turn.at(time)
    }

    pub fn speed(&self, time: f64) -> f64 {
        self.turn.derivatives(time)[1].length()
    }

    #[inline(always)]
    pub fn goal(&self) -> DVec2 {
        self.turn.goal
    }

    #[inline(always)]
    pub fn ends(&self) -> f64 {
        self.turn.ends()
    }

    /// Decides its share of a shift from `gaze` to `aim`.
    pub fn share_shift(
        &mut self,
        frame: &Frame<'_>,
        now: f64,
        gaze: DVec2,
        aim: DVec2,
        effort: Effort,
    ) {
        let (habits, range) = (frame.habits, &frame.settings.eye_range);
        let (shift, head) = (aim - gaze, self.goal());
        let size = shift.length();
        let usual = 0.74 * (1.0 - libm::exp(-(size - 3.0).max(0.0) / 11.0));
        // Varied as odds, which keeps a share between 0 and 1 and spreads it most in the middle.
        let leaning = libm::exp(
            habits.variation * (0.15 * f64::from(self.willingness) + 0.6 * self.random.bell()),
        );
        let odds = usual / (1.0 - usual) * leaning * habits.head_use * habits.head_use;
        let share = DVec2::new(odds / (1.0 + odds), odds / (1.6 + odds));
        // Eyes that are already off centre bring the head along the more.
        let turn = shift * share + (gaze - head) * share * 0.45;
        // It never turns past the aim or away from it, so a look back from a glance leaves it still.
        let turn = turn.clamp((aim - head).min(DVec2::ZERO), (aim - head).max(DVec2::ZERO));
        self.left_to_eyes = match effort {
            Effort::Usual => range.clamp(
                aim - head - turn,
                COMFORT + (STRAIN - COMFORT) * (1.0 - habits.head_use).max(0.0),
            ),
            Effort::EyesOnly => range.clamp(aim - head, STRAIN),
            Effort::FullTurn => DVec2::ZERO,
        };
        if size > 3.0 {
            self.settles_from = now + 1.2 * self.random.factor(0.3 * habits.variation);
        }
    }

    #[inline(always)]
    pub fn goal_for(
        &self,
        frame: &Frame<'_>,
        body: &Body,
        aim: DVec2,
        effort: Effort,
        cases: &mut impl Cases,
    ) -> DVec2 {
        let left_to_eyes = if is_kept_still(frame, effort) {
            frame.settings.eye_range.clamp(aim, STRAIN)
        } else {
            frame.settings.eye_range.on_free_sides(self.left_to_eyes)
        };
        frame.off_torso(body, frame.settings.head_range.clamp(aim - left_to_eyes, 1.0), 1.0, cases)
    }

    /// How long a deliberate turn to `goal` takes.
    pub fn seconds_to(&mut self, frame: &Frame<'_>, now: f64, goal: DVec2) -> f64 {
        let size = self.at(now).distance(goal);
        let pace = libm::exp(
            frame.habits.variation * (0.18 * f64::from(self.briskness) + 0.3 * self.random.bell()),
        );
        (0.66 * (size + 4.0) / (size + 6.5) + 0.0007 * size) / (pace * frame.habits.head_pace)
    }

    /// Sets off for `goal`, taking longer than `seconds` if the speed limit needs it.
    #[inline(always)]
    pub fn turn_to(
        &mut self,
        frame: &Frame<'_>,
        now: f64,
        goal: DVec2,
        seconds: f64,
        cases: &mut impl Cases,
    ) {
        let limit = frame.head_speed(cases) - life::speed_share(frame);
        self.turn = self.turn.redirected_within(now, goal, seconds, limit, cases);
    }

    /// Keeps up with an `aim` that moves at `rate` degrees a second; called every `TICK`.
    #[inline(always)]
    pub fn follow(
        &mut self,
        frame: &Frame<'_>,
        body: &Body,
        now: f64,
        [mut aim, rate]: [DVec2; 2],
        effort: Effort,
        cases: &mut impl Cases,
    ) {
        let seconds = (self.ends() - now).max(FOLLOW_SECONDS / frame.habits.head_pace);
        if !is_kept_still(frame, effort) {
            aim += rate * seconds * 0.45;
            self.leave_to_eyes(frame, now, aim, effort);
        }
        let goal = self.goal_for(frame, body, aim, effort, cases);
        if goal.distance_squared(self.goal()) > 1e-4 {
            self.turn_to(frame, now, goal, seconds, cases);
        }
    }

    /// The eyes alone take an aim that comes toward where the head points, or stays near it.
    #[inline(always)]
    fn leave_to_eyes(&mut self, frame: &Frame<'_>, now: f64, aim: DVec2, effort: Effort) {
        let slack = DVec2::splat(
            if effort == Effort::FullTurn || frame.settings.eye_range == Range::LOCKED {
                0.0
            } else {
                (SETTLED / (frame.habits.head_use * frame.habits.head_use)).min(25.0)
            },
        );
        self.left_to_eyes =
            (aim - self.goal()).clamp(self.left_to_eyes.min(-slack), self.left_to_eyes.max(slack));
        let off_centre = self.left_to_eyes.length();
        let excess = off_centre - slack.x;
        if effort != Effort::EyesOnly && now >= self.settles_from && excess > 0.0 {
            self.left_to_eyes *= 1.0 - (SETTLE_SPEED * TICK).min(excess) / off_centre;
        }
    }

    /// In how many seconds it will have come `degrees` along `direction`; 0 if it never does.
    pub fn seconds_to_cover(&self, now: f64, direction: DVec2, degrees: f64) -> f64 {
        let covered = |time: f64| (self.at(time) - self.at(now)).dot(direction);
        let (mut early, mut late) = (now, self.ends().min(now + 1.0));
        let degrees = degrees.min(0.85 * covered(late));
        if degrees <= 0.0 || late <= early {
            return 0.0;
        }
        for _ in 0..30 {
            let middle = (early + late) / 2.0;
            *(if covered(middle) < degrees { &mut early } else { &mut late }) = middle;
        }
        late - now
    }
}

lane!(struct for Head {
    turn: Movement<DVec2>, left_to_eyes: DVec2, settles_from: f64, random: Random, briskness: f32,
    willingness: f32,
});

eyeline_math::saved! {
    struct SavedHead("Head") for Head {
        turn: SavedTurn,
        left_to_eyes: DVec2,
        settles_from: f64,
        random: Random,
        briskness: f32,
        willingness: f32,
    }
}
