use eyeline_math::{Decay, Random};

use super::Conversation;
use super::visibility::Visibility;
use crate::Target;
use crate::deadline::{Deadline, SavedDeadline};
use crate::frame::Frame;

/// Sharing attention among several targets: by interest, less what has grown familiar.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    /// When to choose again.
    pub next: Deadline,
    random: Random,
    /// The tags of those last looked at, and how familiar each was at the last choice, from 0 to 1.
    familiar: [(u32, f32); 6],
    chosen_at: f64,
    /// The sum of the tags of the favourites, to tell when the turn to speak has passed.
    favourites: u32,
}

/// A listener's looks at the speaker and at anything else, in dwells. That is 84% on the speaker.
const ON_SPEAKER: f64 = 2.6;
const ASIDE: f64 = 0.5;

/// The share of a target's remaining pull that one look uses up, and the half-life of its return.
const HABITUATION: f32 = 0.6;
const RECOVERY: f64 = 4.0;

/// How often it checks for something to come into sight. Not a round number, so that it never
/// ties with a scripted event.
const POLL: f64 = 0.0937;

/// Half the size of an id. At worst, two targets with one tag share their familiarity.
pub(crate) fn tag(id: u64) -> u32 {
    (id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// Whether a character with this role looks mostly at `target`.
fn is_favourite(role: Option<Conversation>, target: &Target) -> bool {
    match role {
        Some(Conversation::Listening) => target.speaks,
        Some(Conversation::Concluding) => target.face.is_some(),
        _ => false,
    }
}

fn of_interest<'a>(frame: &Frame<'a>) -> impl Iterator<Item = &'a Target> {
    frame.targets.iter().map(|tracked| &tracked.target).filter(|target| target.interest > 0.0)
}

impl Choice {
    pub fn new(seed: u64) -> Self {
        Self {
            next: Deadline::NEVER,
            random: Random::new(seed, "attention"),
            familiar: [(0, 0.0); 6],
            chosen_at: 0.0,
            favourites: 0,
        }
    }

    /// Returns whether someone new has become a favourite, which calls for a choice at once.
    #[inline]
    pub fn has_new_favourite(&mut self, frame: &Frame<'_>, role: Option<Conversation>) -> bool {
        if role.is_none() && self.favourites == 0 {
            return false;
        }
        let favourites = of_interest(frame).filter(|target| is_favourite(role, target));
        let sum = favourites.fold(0, |sum: u32, target| sum.wrapping_add(tag(target.id)));
        let is_new = std::mem::replace(&mut self.favourites, sum) != sum && sum != 0;
        if is_new {
            self.next = Deadline::NEVER;
        }
        is_new
    }

    pub fn choose(
        &mut self,
        frame: &Frame<'_>,
        now: f64,
        role: Option<Conversation>,
        current: Option<Visibility>,
    ) -> Option<Visibility> {
        let keep =
            Decay::new(RECOVERY, now - std::mem::replace(&mut self.chosen_at, now)).keep as f32;
        self.familiar.iter_mut().for_each(|(_, level)| *level *= keep);
        if let Some(current) = current {
            self.grow_familiar(tag(current.id));
        }

        // A listener goes back to the speaker after every look at something else.
        let is_wanted = |target: &Target| is_favourite(role, target);
        let favourite = self.draw(frame, now, current, is_wanted);
        let was_on_favourite = current
            .filter(|watch| watch.is_seen() && self.next.is_planned())
            .filter(|_| role == Some(Conversation::Listening))
            .and_then(|watch| frame.find(watch.id))
            .is_some_and(|tracked| is_wanted(&tracked.target));
        let other = (favourite.is_none() || was_on_favourite)
            .then(|| self.draw(frame, now, current, |target| !is_wanted(target)))
            .flatten();
        let (dwells, spread) = match (favourite, other) {
            (None, _) => (1.0, 0.45),
            (Some(_), None) => (ON_SPEAKER, 0.25),
            (Some(_), Some(_)) => (ASIDE, 0.2),
        };
        let chosen = other.or(favourite);
        let wait = chosen.map_or(POLL, |_| {
            frame.habits.dwell * dwells * self.random.factor(spread * frame.habits.variation + 1e-3)
        });
        self.next = Deadline(now + wait);
        chosen
    }

    /// One of the targets that are wanted and in sight, by their pull.
    fn draw(
        &mut self,
        frame: &Frame<'_>,
        now: f64,
        current: Option<Visibility>,
        is_wanted: impl Fn(&Target) -> bool,
    ) -> Option<Visibility> {
        let (mut total, mut chosen) = (0.0, None);
        for target in of_interest(frame).filter(|target| is_wanted(target)) {
            let mut watch =
                current.filter(|watch| watch.id == target.id).unwrap_or(Visibility::new(target.id));
            watch.update(frame, now);
            if watch.is_seen() {
                let level = self
                    .familiar
                    .iter()
                    .find(|(id, _)| *id == tag(target.id))
                    .map_or(0.0, |(_, level)| *level);
                let pull = f64::from(target.interest * (1.0 - level));
                total += pull;
                chosen = if self.random.chance(pull / total) { Some(watch) } else { chosen };
            }
        }
        chosen
    }

    fn grow_familiar(&mut self, id: u32) {
        let least = (0..self.familiar.len())
            .min_by(|a, b| self.familiar[*a].1.total_cmp(&self.familiar[*b].1));
        let known = self.familiar.iter().position(|(other, _)| *other == id);
        let level = known.map_or(0.0, |slot| self.familiar[slot].1);
        self.familiar[known.or(least).unwrap_or(0)] =
            (id, (level + (1.0 - level) * HABITUATION).min(0.95));
    }
}

eyeline_math::saved! {
    struct SavedChoice("Choice") for Choice {
        next: SavedDeadline,
        random: Random,
        familiar: [(u32, f32); 6],
        chosen_at: f64,
        #[optional]
        favourites: u32,
    }
}
