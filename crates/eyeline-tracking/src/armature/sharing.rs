//! Sharing a turn of the head among the joints of the chain: by each one's share, and then more for
//! each joint that is not at its limit, until the whole turn is made or none can do more.

use eyeline_math::lane;
use eyeline_math::lanes::Columns;

use super::{Armature, Link};

/// What a joint can take of a turn.
#[derive(Clone, Copy)]
pub(super) struct Part {
    share: f32,
    is_reluctant: bool,
    /// In degrees.
    limit: f32,
}

impl Link {
    #[inline(always)]
    pub(super) fn part(&self) -> Part {
        Part {
            share: self.share,
            is_reluctant: self.reluctant,
            limit: self.limit.to_degrees() as f32,
        }
    }
}

/// How one character's turn is shared.
#[derive(Clone, Copy)]
pub(super) struct Share {
    /// The degrees of the whole turn.
    size: f32,
    /// The factor on the share of a reluctant joint.
    reluctance: f32,
    /// The degrees that a joint takes for a share of 1.
    pace: f32,
}

lane!(struct for Share { size: f32, reluctance: f32, pace: f32 });

impl Share {
    /// It is still to be [shared out](Armature::share_out).
    #[inline(always)]
    pub fn new(size: f32, spine_pull: Option<f32>) -> Self {
        Self { size, reluctance: spine_pull.unwrap_or((size * (1.0 / 70.0)).min(1.0)), pace: 0.0 }
    }

    #[inline(always)]
    fn weight(&self, part: Part) -> f32 {
        part.share * if part.is_reluctant { self.reluctance } else { 1.0 }
    }

    /// The degrees that a joint takes.
    #[inline(always)]
    pub fn of(&self, part: Part) -> f32 {
        let degrees = self.pace * self.weight(part);
        if degrees < part.limit { degrees } else { part.limit }
    }
}

impl Armature {
    /// Finds the pace of each of `N` turns.
    #[inline(always)]
    pub(super) fn share_out<const N: usize>(&self, shares: &mut Columns<Share, N>) {
        let mut is_done = Columns::<bool, N>::default();
        for _ in 0..self.chain.len() {
            // The weights of the joints that can do more, and the degrees that the others leave them.
            let mut free = Columns::<_, N>::default();
            for lane in 0..N {
                free.put(lane, (0.0, shares.get(lane).size));
            }
            for joint in &self.chain {
                let part = joint.link.part();
                for lane in 0..N {
                    let (share, (weights, left)) = (shares.get(lane), free.get(lane));
                    let can = share.pace * share.weight(part) < part.limit;
                    free.put(
                        lane,
                        if can {
                            (weights + share.weight(part), left)
                        } else {
                            (weights, left - part.limit)
                        },
                    );
                }
            }
            for lane in 0..N {
                let (share, (weights, left)) = (shares.get(lane), free.get(lane));
                let rises = weights > 0.0 && !is_done.get(lane);
                let pace = if rises { (left / weights).max(share.pace) } else { share.pace };
                shares.put(lane, Share { pace, ..share });
                is_done.put(lane, true);
            }
            for joint in &self.chain {
                let part = joint.link.part();
                for lane in 0..N {
                    let share = shares.get(lane);
                    is_done.put(
                        lane,
                        is_done.get(lane) & (share.pace * share.weight(part) <= part.limit),
                    );
                }
            }
            if (0..N).fold(true, |all, lane| all & is_done.get(lane)) {
                break;
            }
        }
    }
}
