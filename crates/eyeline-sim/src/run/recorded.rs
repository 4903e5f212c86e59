//! Moving and animating parts as a game was recorded to, at its own frames or at any others.

use eyeline::stage::PartId;

use super::Run;
use crate::plan::Goals;

/// The last that these frames say of a part.
fn latest<T: Copy>(frames: &[Goals], id: PartId, list: fn(&Goals) -> &[(PartId, T)]) -> Option<T> {
    frames.iter().rev().flat_map(list).find(|(other, _)| *other == id).map(|(_, goal)| *goal)
}

impl Run<'_> {
    pub(super) fn give_recorded_goals(&mut self, end: f64) {
        let coming = &self.plan.goals[self.next_goals..];
        if coming.is_empty() {
            return;
        }
        let (passed, coming) = coming.split_at(coming.partition_point(|frame| frame.end <= end));
        self.next_goals += passed.len();
        for frame in passed {
            frame.poses.iter().for_each(|(id, pose)| _ = self.stage.move_to(*id, *pose));
            frame.postures.iter().for_each(|(id, posture)| _ = self.stage.animate(*id, *posture));
        }

        // Part of the way through a recorded frame, unless its goals lie beyond a jump.
        let is_begun = |frame: &&Goals| {
            frame.start < end && frame.last_jump.is_none_or(|jump| jump < self.now)
        };
        let Some(frame) = coming.first().filter(is_begun) else { return };
        let since = frame.start.max(self.now);
        let share = ((end - since) / (frame.end - since)) as f32;
        for (id, goal) in &frame.poses {
            if let Some(from) = latest(passed, *id, |it| &it.poses).or(self.stage.local_pose(*id)) {
                _ = self.stage.move_to(*id, from.lerp(*goal, share));
            }
        }
        for (id, goal) in &frame.postures {
            let now = self.stage.posture(*id);
            if let Some(from) = latest(passed, *id, |it| &it.postures).or(now) {
                _ = self.stage.animate(*id, from.lerp(goal, share));
            }
        }
    }
}
