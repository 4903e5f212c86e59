//! Gaze on a real skeleton, whatever its bones' axes, units and scales.

mod detect;
mod face;
mod facing;
mod morphs;
mod names;
mod rigid;
mod settings;
mod sharing;
mod solve;
mod together;

use eyeline_math::glam::Mat3;
use eyeline_math::settings::{field, require};
use eyeline_math::{Angle, Basis, Mat4, Quat, SettingsError, Validate, Vec3};

pub use self::face::{Drive, Expression, FaceWeights, MorphBinding, Override, RangeMap, RangeMaps};
pub use self::facing::FacingClues;
pub use self::settings::{ArmatureSettings, Declared, Link};
use crate::{Range, Rig, Skeleton};

/// How a skeleton looks at things: its chain of joints, its eyes and its eyelids.
///
/// Each frame, [`posture`](Self::posture) reads the animated pose for a [`Gaze`](crate::Gaze), and
/// [`apply`](Self::apply) lays the result over that pose.
///
/// ```
/// use eyeline_math::Pose;
/// use eyeline_tracking::{Armature, Gaze, GazeSettings, Joint, JointPose, Skeleton, Target};
///
/// let bone = |name: &str, parent, height| {
///     Joint::new(name, parent, JointPose { translation: [0.0, height, 0.0].into(), ..Default::default() })
/// };
/// let bones = vec![bone("Hips", None, 1.0), bone("Neck", Some(0), 0.5), bone("Head", Some(1), 0.1)];
/// let skeleton = Skeleton::new(bones, Vec::new())?;
/// let armature = Armature::detect(&skeleton)?;
/// let mut gaze = Gaze::new(GazeSettings::default(), armature.rig(), 7)?;
///
/// // Each frame, starting from the animated pose:
/// let mut joints = skeleton.rest_pose();
/// let posture = armature.posture(&joints, &gaze.pose());
/// let pose = gaze.update(1.0, Pose::IDENTITY, &posture, Some(Target::point(1, [2.0, 0.5, -2.0])));
/// armature.apply(&pose, &mut joints);
/// assert_ne!(joints[2], skeleton.rest_pose()[2]);
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Armature {
    /// Every joint from the root to the head.
    path: Vec<usize>,
    /// From the lowest to the head.
    chain: Vec<ChainJoint>,
    /// Its place on the path.
    torso: Option<(usize, LocalAxes)>,
    /// The left and the right.
    eyes: Option<[Eye; 2]>,
    /// The point between the eyes, in the head's own axes.
    eye_point: Vec3,
    eye_separation: f32,
    facing: Vec3,
    /// Character from model: it stands the model on its feet, facing -Z.
    placement: Mat4,
    /// The rotation and the scale of that.
    standing: (Quat, f32),
    joint_count: usize,
    morphs: Vec<MorphBinding>,
    /// A VRM's maps give degrees for eye bones, or weights for expressions.
    bone_maps: Option<RangeMaps>,
    weight_maps: Option<RangeMaps>,
    expressions: Vec<Expression>,
    clues: FacingClues,
    notes: Vec<String>,
    settings: ArmatureSettings,
}

#[derive(Clone, Debug)]
struct ChainJoint {
    /// Its place on the path.
    step: usize,
    axes: LocalAxes,
    link: Link,
}

#[derive(Clone, Debug)]
struct Eye {
    /// The joints from under the head to the eye.
    path: Vec<usize>,
    axes: LocalAxes,
}

/// The model's forward and up at rest, in a joint's own axes. Nothing rests on which way a bone points.
#[derive(Clone, Copy, Debug)]
struct LocalAxes {
    forward: Vec3,
    up: Vec3,
    /// The turn from facing -Z to facing like that.
    frame: Quat,
}

impl Armature {
    /// Finds everything by names and shape. A doubtful guess is an error that lists the candidates.
    pub fn detect(skeleton: &Skeleton) -> Result<Self, SettingsError> {
        Self::new(skeleton, &ArmatureSettings::default(), &Declared::default(), None)
    }

    /// Takes what `settings` give, then what the model's file has `declared`, and detects the rest.
    /// With a `height`, the model is scaled to that many metres.
    pub fn new(
        skeleton: &Skeleton,
        settings: &ArmatureSettings,
        declared: &Declared,
        height: Option<f32>,
    ) -> Result<Self, SettingsError> {
        settings.validate()?;
        let found = detect::body(skeleton, settings, declared)?;
        let (head, facing, (soles, crown)) = (found.head, found.facing, skeleton.extent());
        let scale = height.map_or(1.0, |height| height / (crown - soles));
        field(
            "height",
            require(scale.is_normal() && scale > 0.0, || {
                "must be more than 0, for a model that has some height".into()
            }),
        )?;
        let standing = Basis { right: facing.cross(Vec3::Y), up: Vec3::Y, back: -facing };
        let placement =
            Mat4::from_scale(Vec3::splat(scale)) * standing.view_matrix(Vec3::Y * soles);

        let name = |joint: usize| skeleton.joints()[joint].name.clone();
        let inverse = |joint: usize| -> Result<Mat3, SettingsError> {
            let inverse = skeleton.axes(joint).as_dmat3().inverse().as_mat3();
            field(name(joint), require(inverse.is_finite(), || "has a scale of 0".into()))
                .map(|()| inverse)
        };
        let axes = |joint: usize| {
            let is_in_head = joint == head || skeleton.is_under(joint, head);
            let facing = if is_in_head { found.head_facing } else { facing };
            inverse(joint).map(|inverse| {
                let [forward, up] =
                    [facing, Vec3::Y].map(|axis| (inverse * axis).normalize_or(axis));
                LocalAxes { forward, up, frame: solve::frame(forward, up).unwrap_or_default() }
            })
        };
        let path_to = |joint: usize, below: Option<usize>| {
            let mut path: Vec<_> = [joint]
                .into_iter()
                .chain(skeleton.ancestors(joint))
                .take_while(|above| Some(*above) != below)
                .collect();
            path.reverse();
            path
        };
        let path = path_to(head, None);
        let step_of = |joint: usize| path.iter().position(|other| *other == joint).unwrap_or(0);
        let chain = found.chain.iter().map(|(joint, link)| {
            Ok(ChainJoint { step: step_of(*joint), axes: axes(*joint)?, link: link.clone() })
        });
        let chain = chain.collect::<Result<Vec<_>, SettingsError>>()?;
        let eye =
            |joint: usize| axes(joint).map(|axes| Eye { path: path_to(joint, Some(head)), axes });

        // In a mirrored model the bone called left is on the right.
        let eyes = found.eyes.map(|[a, b]| {
            if (skeleton.position(a) - skeleton.position(b)).dot(standing.right) > 0.0 {
                [b, a]
            } else {
                [a, b]
            }
        });
        let (head_position, head_size) = (skeleton.position(head), found.head_size);
        let eye_point = match (settings.eye_offset, declared.eye_point, eyes) {
            (Some(offset), ..) => {
                inverse(head)? * standing.to_world(offset * Vec3::new(1.0, 1.0, -1.0))
            }
            (_, Some(point), _) => point,
            _ => {
                let from_head = match found.between_eyes {
                    Some(point) => point - head_position,
                    None => (Vec3::Y + facing) * 0.4 * head_size,
                };
                inverse(head)? * from_head
            }
        };
        let eye_separation = scale
            * eyes.map_or(0.3 * head_size, |[left, right]| {
                skeleton.position(left).distance(skeleton.position(right))
            });

        let eyes = eyes.filter(|_| found.eyes_are_drawn);

        let mut resolved = settings
            .clone()
            .with_head(name(head))
            .with_facing(facing)
            .with_chain(chain.iter().map(|joint| joint.link.clone()).collect::<Vec<_>>());
        resolved.eyes = Some(eyes.and(found.eyes).into_iter().flatten().map(name).collect());
        resolved.eye_offset =
            Some(standing.to_local(skeleton.axes(head) * eye_point) * Vec3::new(1.0, 1.0, -1.0));
        let morphs = morphs::bindings(skeleton, &mut resolved, declared, eyes.is_some())?;
        let has_looks = declared.looks_by_expression || morphs.iter().any(|it| !it.drive.is_lid());
        Ok(Self {
            torso: found
                .torso
                .map(|joint| axes(joint).map(|axes| (step_of(joint), axes)))
                .transpose()?,
            eyes: eyes
                .map(|[left, right]| Ok::<_, SettingsError>([eye(left)?, eye(right)?]))
                .transpose()?,
            morphs,
            bone_maps: declared.range_maps.filter(|_| !declared.looks_by_expression),
            weight_maps: declared.range_maps.filter(|_| has_looks && eyes.is_none()),
            expressions: declared.expressions.clone(),
            clues: found.clues,
            notes: found.notes,
            joint_count: skeleton.joints().len(),
            settings: resolved,
            path,
            chain,
            eye_point,
            eye_separation,
            facing,
            placement,
            standing: (standing.rotation().conjugate(), scale),
        })
    }

    /// Settings that say outright all that was found.
    #[must_use]
    pub fn settings(&self) -> &ArmatureSettings {
        &self.settings
    }

    /// The build to give a [`Gaze`](crate::Gaze).
    #[must_use]
    pub fn rig(&self) -> Rig {
        let ways = self.ways_the_eyes_turn();
        let mut rig = Rig::default().with_eye_separation(self.eye_separation);
        rig.moves_eyes = ways.contains(&true);
        if rig.moves_eyes && ways.contains(&false) {
            let [left, right, up, down] = ways.map(f64::from);
            rig.eye_range =
                Some(Range::degrees(180.0 * left, 180.0 * right, 90.0 * up, 90.0 * down));
        }
        rig
    }

    /// What the facing rests on, and whether that leaves any doubt.
    #[must_use]
    pub fn facing_clues(&self) -> &FacingClues {
        &self.clues
    }

    /// A sentence for each thing about it that the user may not expect.
    #[must_use]
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.notes.clone();
        if !self.clues.is_sure && !self.clues.disagree.is_empty() {
            notes.push(format!("its facing is {}; if it is wrong, give `facing`", self.clues));
        }
        notes
    }

    /// The root-from-model matrix, which stands the model on its feet, faces it along -Z and scales it.
    #[must_use]
    pub fn placement(&self) -> Mat4 {
        self.placement
    }

    /// The joints that [`apply`](Self::apply) may turn.
    pub fn turned_joints(&self) -> impl Iterator<Item = usize> {
        let eyes = self.eyes.iter().flatten().filter_map(|eye| eye.path.last().copied());
        self.chain.iter().map(|joint| self.path[joint.step]).chain(eyes)
    }

    /// The morph targets that it drives. One may be listed twice; see [`morph_weights`](Self::morph_weights).
    #[must_use]
    pub fn morphs(&self) -> &[MorphBinding] {
        &self.morphs
    }

    /// The head's own axis that is nearest to the model's facing at rest, and how far off that is.
    #[must_use]
    pub fn head_axis(&self) -> (Vec3, Angle) {
        let forward = self.chain.last().map_or(self.facing, |head| head.axes.forward);
        let axis = Vec3::AXES[forward.abs().max_position()] * forward.signum();
        (axis + Vec3::ZERO, Angle::between(axis, forward))
    }
}
