use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Angle, Vec3, settings};

use super::{Expression, MorphBinding, RangeMaps};

settings! {
    /// What to use instead of what would be detected. Joints and morph targets go by name.
    pub struct ArmatureSettings {
        /// The name of the head joint.
        head: Option<String> = None, with_head(name);
        /// The joints that share a turn, from the lowest up. The head is added if it is left out.
        chain: Option<Vec<Link>> = None, with_chain;
        /// The names of the two eye bones, or `[]` to leave them alone.
        eyes: Option<Vec<String>> = None, with_eyes;
        /// The level direction that the model faces at rest.
        facing: Option<Vec3> = None, with_facing in "ratio" try "(0, 0, 1)";
        /// From the head joint to between the eyes at rest: right, up and forward in the model's units.
        eye_offset: Option<Vec3> = None, with_eye_offset in "model units" try "(0, 0.1, 0.1)";
        /// The names of the morph targets that shut the eyes.
        eyelids: Option<Vec<String>> = None, with_eyelids;
    }
    checked by is_usable
}

fn is_usable(settings: &ArmatureSettings) -> Checked {
    field(
        "eyes",
        require(
            settings.eyes.as_ref().is_none_or(|eyes| eyes.is_empty() || eyes.len() == 2),
            || "must name two bones, or none".into(),
        ),
    )?;
    let is_level =
        settings.facing.is_none_or(|facing| facing.with_y(0.0).try_normalize().is_some());
    field(
        "facing",
        require(is_level, || "must be a direction that is not straight up or down".into()),
    )
}

settings! {
    /// One joint of a chain.
    pub struct Link {
        /// The joint's name.
        joint: String = String::new(), with_joint;
        /// The joint's share of a turn, relative to the other joints' shares.
        share: f32 = 1.0, with_share(f32) [non_negative] in "ratio";
        /// The furthest that the joint turns from its animation. The other joints take the rest.
        limit: Angle = Angle::degrees(180.0), with_limit [within(0.0, 180.0)];
        /// Whether the joint takes its full share only in a turn of 70 degrees or more, as a spine does.
        reluctant: bool = false, with_reluctant;
    }
}

/// What a model's file says outright, as a VRM does. Joints go by their place in the skeleton.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Declared {
    /// The head. With it, the spine, the neck and the eyes are taken as declared even if empty.
    pub head: Option<usize>,
    /// From the lowest up.
    pub spine: Vec<usize>,
    /// The neck.
    pub neck: Option<usize>,
    /// The left and the right eye.
    pub eyes: Option<[usize; 2]>,
    /// The direction that the model faces.
    pub facing: Option<Vec3>,
    /// The direction that models of its format face unless their bones show otherwise: +Z for glTF.
    pub usual_facing: Option<Vec3>,
    /// The point between the eyes, in the head's own axes.
    pub eye_point: Option<Vec3>,
    /// The morph targets that blink and look.
    pub morphs: Vec<MorphBinding>,
    /// How far the eyes are shown to turn.
    pub range_maps: Option<RangeMaps>,
    /// The eyes look by expressions, so the range maps give weights and are never used for bones.
    pub looks_by_expression: bool,
    /// The rules of those of the face's weights that have any.
    pub expressions: Vec<Expression>,
}
