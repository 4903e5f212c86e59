use eyeline_camera::{CameraMessage, MessageError};
use eyeline_math::{Pose, Vec3};

use super::{Interval, Message};

/// A pose that the game gives once a frame, filled in for the instants between.
#[derive(Clone, Debug)]
pub(crate) struct Motion {
    pub pose: Pose,
    pub goal: Option<Pose>,
    velocity: Vec3,
    /// How many jumps lie between now and the goal.
    pub jumps_ahead: u32,
}

impl Motion {
    pub fn new(pose: Pose) -> Self {
        Self { pose, goal: None, velocity: Vec3::ZERO, jumps_ahead: 0 }
    }

    pub fn head_for(&mut self, goal: Pose) {
        self.goal = Some(goal);
    }

    pub fn arrive(&mut self) {
        self.pose = self.goal.take().unwrap_or(self.pose);
    }

    pub fn handle(&mut self, message: Message<'_>) -> Result<(), MessageError> {
        let Message::Camera(CameraMessage::MoveTo(position)) = message else {
            return Err(MessageError::NotTaken);
        };
        self.jump_to(position);
        Ok(())
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.jump_to(self.pose.position + offset);
    }

    fn jump_to(&mut self, position: Vec3) {
        self.pose.position = position;
        self.jumps_ahead = self.jumps_ahead.saturating_sub(1);
    }

    pub fn advance(&mut self, step: Interval) -> Pose {
        if step.dt > 0.0 {
            let mut next = self.goal.map_or(self.pose, |goal| self.pose.lerp(goal, step.share));
            if self.jumps_ahead > 0 && self.goal.is_some() {
                // The goal is on the far side of a jump, so until then it goes on as it was going.
                next.position = self.pose.position + self.velocity * step.dt as f32;
            } else if step.dt > 1e-4 {
                self.velocity = (next.position - self.pose.position) / step.dt as f32;
            }
            self.goal.take_if(|_| step.share >= 1.0);
            self.pose = next;
        }
        self.pose
    }
}

eyeline_math::saved! {
    struct SavedMotion("Motion") for Motion {
        pose: Pose,
        goal: Option<Pose>,
        velocity: Vec3,
        jumps_ahead: u32,
    }
}
