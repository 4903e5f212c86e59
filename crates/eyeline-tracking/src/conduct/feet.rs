//! Turning the whole body, once a look has gone far enough round for long enough.

use eyeline_math::lanes::All;
use eyeline_math::{Angle, Orientation, Pose, Quat, Vec3, quat};

use super::overlay::Side;
use super::{BodySettings, TICK};
use crate::movement::{Movement, SavedMovement};

/// A turn of the whole body. Its angles are about the up axis of the root that was given, and are
/// positive to the left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyTurn {
    /// How far from that root the body should be facing now.
    pub yaw: Angle,
    /// How fast that changes, each second.
    pub rate: Angle,
    /// How far from that root it will face when the turn ends.
    pub goal: Angle,
    /// The feet are stepping round.
    pub is_turning: bool,
    /// A turn began in this update.
    pub began: bool,
    /// A turn ended in this update.
    pub ended: bool,
}

/// A look that may bring the feet round.
#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub id: u64,
    /// From the eyes to the target, in the world.
    pub sight: Vec3,
    pub kind: PullKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PullKind {
    /// It has been told to face the target.
    Face,
    Look,
    /// It wants to keep other things in view, whose yaws run from the first to the second.
    Shared(f64, f64),
    /// It will turn back afterwards.
    Passing,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Feet {
    /// The degrees by which eyeline turns the root.
    pub turned: Movement<f64>,
    /// A turn that the game is to make, and the root that it counts from.
    for_game: Option<(Movement<f64>, Quat)>,
    is_turning: bool,
    began: bool,
    ended: bool,
    /// The last target, the sight of it, and the degrees a second at which that goes round.
    followed: Option<(u64, Vec3, f64)>,
    /// For how many seconds it has been the target.
    age: f64,
    /// It has turned for this target, and so goes on until it faces it.
    has_turned: bool,
    /// At 1 the look has lasted long enough for a turn.
    strain: f64,
    /// Its own yaw and the target's on it when the turn began, if the target stood still then.
    set_out: Option<(f64, f64)>,
    /// A target that came round with it, as something in the hand does, and its yaw on the root.
    carried: Option<(u64, f64)>,
    /// The degrees that it has turned for a passing look.
    owed: f64,
}

/// The seconds from the eyes' start to the feet's, for a new target and for one that it is told to
/// face. A turn takes another 0.1 s to show.
const AFTER_EYES: f64 = 0.5;
const AFTER_EYES_IF_KNOWN: f64 = 0.35;
/// It faces a target to within this many degrees, and changes a turn's goal for no less.
const NEAR_ENOUGH: f64 = 12.0;
/// Among several things, it keeps the one that it looks at within this many degrees of ahead.
const SHARED_REACH: f64 = 70.0;
/// How many seconds ahead of a moving target it aims.
const FORESIGHT: f64 = 0.8;

/// The degrees to the left of a root's forward that a direction is.
pub(super) fn yaw_on(root: Quat, direction: Vec3) -> f64 {
    Orientation::ZERO.facing(quat::unrotate(root, direction)).yaw.to_degrees()
}

fn yaw_between(from: Quat, to: Quat, near: f64) -> f64 {
    let yaw = Angle::degrees(yaw_on(from, quat::rotate(to, Vec3::NEG_Z)));
    yaw.nearest_to(Angle::degrees(near)).to_degrees()
}

impl Feet {
    pub fn turning(&self) -> Movement<f64> {
        self.for_game.map_or(self.turned, |(turn, _)| turn)
    }

    pub fn clear_news(&mut self) {
        (self.began, self.ended) = (false, false);
    }

    /// `root` has eyeline's own turn in it.
    pub fn report(&self, root: Quat, time: f64) -> BodyTurn {
        let turn = self.turning();
        let [yaw, rate, _] = turn.derivatives(time);
        let done = self.for_game.map_or(0.0, |(_, from)| yaw_between(from, root, yaw));
        BodyTurn {
            yaw: Angle::degrees(yaw - done),
            rate: Angle::degrees(rate),
            goal: Angle::degrees(turn.goal - done),
            is_turning: self.is_turning,
            began: self.began,
            ended: self.ended,
        }
    }

    /// Lets the game take over the turn that eyeline made, so that it does not count twice. It does
    /// when it gives back the turned root, or turns a walker the same way. `last` is moved to match.
    pub fn hand_over(&mut self, last: &mut Pose, given: Quat, now: f64, is_walking: bool) {
        let whole = self.turned.at(now);
        if whole == 0.0 || last.rotation == given {
            return;
        }
        let own = Angle::degrees(whole).wrapped().to_degrees();
        let is_given_back = (yaw_between(last.rotation, given, own) - own).abs() < 0.01;
        if is_given_back || is_walking {
            let step = yaw_between(last.rotation, given, 0.0);
            let taken = if is_given_back { own } else { step.clamp(own.min(0.0), own.max(0.0)) };
            self.turned.goal -= whole - own + taken;
            last.rotation = quat::yawed(last.rotation, Angle::degrees(taken));
        }
    }

    /// Gives the facing back to the game, but never turns away from the `way`, a yaw on the root.
    pub fn walk(&mut self, now: f64, way: Option<f64>) {
        self.stop();
        (self.followed, self.owed) = (None, 0.0);
        let whole = self.turned.at(now);
        let own = Angle::degrees(whole).wrapped().to_degrees();
        let kept = way.map_or(0.0, |way| (own + way).clamp(own.min(0.0), own.max(0.0)));
        let goal = whole - own + kept;
        if (goal - self.turned.goal).abs() > 1e-3 {
            self.turned = self.turned.redirected(now, goal, 0.6 + (goal - whole).abs() / 360.0);
        }
    }

    fn stop(&mut self) {
        self.ended |= std::mem::take(&mut self.is_turning);
        self.for_game = None;
    }

    pub fn end_if_over(&mut self, now: f64) {
        if self.is_turning && now >= self.turning().ends() {
            self.stop();
            self.strain = 0.0;
        }
    }

    /// Decides whether to turn. `side` is the way round to what is behind it.
    pub fn tick(
        &mut self,
        settings: &BodySettings,
        (now, root, side): (f64, Quat, Side),
        pull: Option<Pull>,
        reaction_time: f64,
    ) {
        let rate = self.follow(root, pull);
        let turn = self.turning();
        let here = match self.for_game {
            Some((turn, from)) => yaw_between(from, root, turn.at(now)),
            None => turn.at(now),
        };
        let yaw =
            pull.map(|pull| side.unwrapped(pull.id, yaw_on(root, pull.sight)) + rate * FORESIGHT);
        let comfort = settings.comfort.to_degrees();
        let is_passing = pull.is_some_and(|pull| pull.kind == PullKind::Passing);
        if self.owed != 0.0 && !is_passing {
            if self.age < AFTER_EYES_IF_KNOWN {
                return;
            }
            // It goes back the way round that its eyes go.
            let back = Angle::degrees(turn.goal - std::mem::take(&mut self.owed) - here);
            let back = back.nearest_to(Angle::degrees(yaw.unwrap_or(0.0))).to_degrees();
            let is_in_reach =
                |yaw: f64| Angle::degrees(yaw - back).wrapped().abs() < settings.at_once;
            if yaw.is_none_or(is_in_reach) {
                self.turn_by(settings, (now, root, here), back);
                // It settles where it stood before it thinks of another turn.
                self.age = now - self.turning().ends();
                return;
            }
        }
        let Some((Pull { id, sight, kind }, yaw)) = pull.zip(yaw) else { return };
        let on_root = yaw_on(root, sight);
        if self
            .carried
            .is_some_and(|(other, yaw)| other == id && (on_root - yaw).abs() < NEAR_ENOUGH)
        {
            return;
        }
        let has_gained_nothing = |(own, target): (f64, f64)| {
            (here - own).abs() > 10.0 && (on_root - target).abs() < 0.4 * (here - own).abs()
        };
        if self.is_turning && self.set_out.is_some_and(has_gained_nothing) {
            // It would chase this one for ever.
            self.carried = Some((id, on_root));
            return self.turn_by(settings, (now, root, here), 0.15 * turn.derivatives(now)[1]);
        }
        let by = match kind {
            PullKind::Face => yaw,
            PullKind::Look => yaw - yaw.clamp(-4.0, 4.0),
            PullKind::Passing => yaw - yaw.clamp(-0.7 * comfort, 0.7 * comfort),
            PullKind::Shared(least, most) => ((least.min(yaw) + most.max(yaw)) / 2.0)
                .clamp(yaw - SHARED_REACH, yaw + SHARED_REACH),
        };
        let is_due = if self.is_turning {
            // Someone who walks round it is followed in steps, and not as on a turntable.
            let slack = NEAR_ENOUGH + (1.5 * rate.abs()).min(70.0);
            self.age > AFTER_EYES_IF_KNOWN && (here + by - turn.goal).abs() > slack
        } else {
            let is_following = self.has_turned && kind == PullKind::Look;
            let comfort = if is_following { 0.6 * comfort } else { comfort };
            // Among several things, what counts is how far it is from facing between them.
            let is_among = matches!(kind, PullKind::Shared(..))
                && (yaw.abs() < settings.at_once.to_degrees() || by.abs() < NEAR_ENOUGH);
            let size = if is_among { by.abs() + 0.3 * comfort } else { yaw.abs() };
            let wait = patience(settings, kind, (size, comfort), reaction_time);
            self.strain = wait.map_or(0.0, |wait| self.strain + TICK / wait);
            self.strain >= 1.0
        };
        if is_due {
            if !std::mem::replace(&mut self.has_turned, true) || !self.is_turning {
                let from = if self.is_turning || settings.turns_root { here } else { 0.0 };
                self.set_out = (rate.abs() < 10.0).then_some((from, on_root));
            }
            self.owed += if is_passing { here + by - turn.goal } else { 0.0 };
            self.turn_by(settings, (now, root, here), by);
        }
    }

    /// Notes the target, and returns the degrees a second at which it goes round.
    fn follow(&mut self, root: Quat, pull: Option<Pull>) -> f64 {
        self.age += TICK;
        if self.followed.map(|it| it.0) != pull.map(|pull| pull.id) {
            (self.followed, self.age, self.strain) = (None, 0.0, 0.0);
            (self.has_turned, self.set_out) = (false, None);
        }
        let Some(Pull { id, sight, .. }) = pull else { return 0.0 };
        let rate = self.followed.map_or(0.0, |(_, last, rate)| {
            let step = Angle::degrees(yaw_on(root, sight) - yaw_on(root, last)).wrapped();
            let seen = step.to_degrees() / TICK;
            // Anything faster has jumped.
            if seen.abs() > 200.0 { 0.0 } else { rate + (seen.clamp(-120.0, 120.0) - rate) * 0.15 }
        });
        self.followed = Some((id, sight, rate));
        rate
    }

    fn turn_by(&mut self, settings: &BodySettings, (now, root, here): (f64, Quat, f64), by: f64) {
        let seconds = 0.75 + by.abs() / 180.0;
        let plan = |turn: Movement<f64>, goal| {
            turn.redirected_within(now, goal, seconds, settings.speed, &mut All)
        };
        match &mut self.for_game {
            Some((turn, _)) => *turn = plan(*turn, here + by),
            None if settings.turns_root || self.is_turning => {
                self.turned = plan(self.turned, here + by);
            }
            None => self.for_game = Some((plan(Movement::default(), by), root)),
        }
        self.began |= !std::mem::replace(&mut self.is_turning, true);
    }
}

/// The seconds for which a look `size` degrees round must last, unless it never brings a turn.
fn patience(
    settings: &BodySettings,
    kind: PullKind,
    (size, comfort): (f64, f64),
    reaction_time: f64,
) -> Option<f64> {
    if kind == PullKind::Face {
        return (size > NEAR_ENOUGH).then_some(reaction_time + AFTER_EYES_IF_KNOWN);
    }
    let at_once = settings.at_once.to_degrees();
    let least = reaction_time + AFTER_EYES;
    if size >= at_once {
        return Some(least);
    }
    let ease = (at_once - size) / (at_once - comfort);
    (size > comfort && kind != PullKind::Passing)
        .then(|| least + (settings.patience - least).max(0.0) * ease)
}

eyeline_math::saved! {
    struct SavedFeet("Feet") for Feet {
        turned: SavedMovement,
        for_game: Option<(SavedMovement, Quat)>,
        is_turning: bool,
        began: bool,
        ended: bool,
        followed: Option<(u64, Vec3, f64)>,
        age: f64,
        has_turned: bool,
        strain: f64,
        set_out: Option<(f64, f64)>,
        carried: Option<(u64, f64)>,
        owed: f64,
    }

    #[derive(Default)]
    struct SavedBodyTurn("BodyTurn") for BodyTurn {
        yaw: Angle,
        rate: Angle,
        goal: Angle,
        is_turning: bool,
        began: bool,
        ended: bool,
    }
}
