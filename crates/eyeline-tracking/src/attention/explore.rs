use eyeline_math::Random;
use eyeline_math::glam::DVec2;

use super::Focus;
use super::scan::{SavedScan, Scan};
use crate::deadline::{Deadline, SavedDeadline};
use crate::frame::Frame;

/// Looking around with no aim.
#[derive(Clone, Debug)]
pub(super) struct Explorer {
    pub next: Deadline,
    random: Random,
    scan: Option<Scan>,
}

impl Explorer {
    pub fn new(seed: u64) -> Self {
        Self { next: Deadline::NEVER, random: Random::new(seed, "explore"), scan: None }
    }

    /// What follows the focus `before`. If that was no part of exploring, it starts at `start`.
    pub fn focus(&mut self, frame: &Frame<'_>, now: f64, before: Focus, start: DVec2) -> Focus {
        if before.is_exploring() && self.next.is_planned() && !self.next.has_come(now) {
            return before;
        }
        let from = match before {
            Focus::Around { bearing, .. } | Focus::Scan { head: bearing, .. } => bearing.into(),
            _ => start,
        };
        let scan = self.scan.take().filter(|_| matches!(before, Focus::Scan { .. }));
        if !frame.is_lifelike() {
            return self.wander(frame, now, from);
        }
        let scan = self.scan.insert(scan.unwrap_or(Scan::starting_at(from)));
        let (focus, seconds) = scan.next(frame, &mut self.random, now);
        self.next = Deadline(now + seconds);
        focus
    }

    /// One unhurried head turn after another, mostly small and sideways.
    fn wander(&mut self, frame: &Frame<'_>, now: f64, from: DVec2) -> Focus {
        let (random, range) = (&mut self.random, &frame.settings.head_range);
        let size = (2.0 + 9.0 * random.factor(1.5)).min(140.0);
        let mut turn =
            DVec2::new(random.between(-1.0, 1.0).signum(), 0.45 * random.bell()).normalize() * size;
        // It is drawn back toward level, and turns away from the edge of its range.
        turn.y = turn.y.clamp(-22.0, 22.0) - 0.35 * from.y;
        if range.norm(from + turn) > 0.85 && turn.x * from.x > 0.0 {
            turn.x = -turn.x;
        }
        let bearing = range.clamp(from + turn, 0.88 * frame.roaming());
        let size = bearing.distance(from);
        let seconds = (1.1 * (size - 0.8).max(1.0) / (size + 11.0) + 0.0115 * size)
            * random.factor(0.25 * frame.habits.variation)
            / frame.habits.head_pace;
        self.next = Deadline(now + seconds * 0.8 + 0.04 * random.factor(1.2));
        Focus::Around { bearing: bearing.as_vec2(), seconds }
    }
}

eyeline_math::saved! {
    struct SavedExplorer("Explorer") for Explorer {
        next: SavedDeadline,
        random: Random,
        #[optional]
        scan: Option<SavedScan>,
    }
}
