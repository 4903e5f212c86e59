//! What a game gives its characters in a frame: roots that walk, a walk cycle, and targets that move.
//!
//! It is worked out beforehand, so that a race times only the looking.

use std::f32::consts::TAU;

use eyeline_math::{Orientation, Pose, Quat, Random, Vec3};
use eyeline_tracking::{Armature, GazePose, Joint, JointPose, Posture, Skeleton, Target};

pub const DT: f64 = 1.0 / 60.0;
/// The frames of one stride.
const STRIDE: usize = 64;
/// The frames after which a walk and its target are back where they began.
const LAP: usize = 24 * STRIDE;
/// How many different walks there are. People share one, each at a place and a moment of their own.
const WALKS: usize = 8;

/// The joints of the skeleton, parents first.
pub type Joints = [JointPose; 8];

/// The scene of a whole crowd.
pub struct Scene {
    pub skeleton: Skeleton,
    /// Each walk's root and target in each frame.
    walks: Vec<[(Pose, Vec3); LAP]>,
    cycle: [(Joints, Posture); STRIDE],
    /// Each person's place, and the frame that they begin at.
    people: Vec<(Vec3, usize)>,
}

/// One person in one frame.
pub struct Moment<'a> {
    pub root: Pose,
    pub joints: &'a Joints,
    pub posture: &'a Posture,
    pub target: Target,
}

impl Scene {
    pub fn new(count: usize) -> Self {
        let skeleton = skeleton();
        let armature = Armature::detect(&skeleton).unwrap();
        let cycle = std::array::from_fn(|frame| {
            let joints = stepping(&skeleton, frame as f32 / STRIDE as f32);
            (joints, armature.posture(&joints, &GazePose::default()))
        });
        let mut random = Random::new(1, "bench");
        let walks = (0..WALKS).map(|_| walk(&mut random)).collect();
        let person = |_| {
            let [x, z] = [(); 2].map(|()| random.between(-50.0, 50.0) as f32);
            (Vec3::new(x, 0.0, z), random.between(0.0, LAP as f64) as usize)
        };
        Self { people: (0..count).map(person).collect(), skeleton, walks, cycle }
    }

    pub fn count(&self) -> usize {
        self.people.len()
    }

    #[inline]
    pub fn at(&self, frame: usize, person: usize) -> Moment<'_> {
        let (place, start) = self.people[person];
        let (root, target) = self.walks[person % WALKS][(start + frame) % LAP];
        let (joints, posture) = &self.cycle[(start + frame) % STRIDE];
        let root = Pose::new(root.position + place, root.rotation);
        // Half of them look at a face, which turns as they do and so now and then looks back.
        let mut target = Target::point(1, target + place);
        target.face = person
            .is_multiple_of(2)
            .then(|| Quat::from_xyzw(0.0, root.rotation.w, 0.0, -root.rotation.y));
        Moment { root, joints, posture, target }
    }
}

/// A lap of a circle at about 1.3 m/s. The target is some metres ahead, and crosses from one side to the
/// other every three seconds, at up to 45 to 65 degrees a second.
fn walk(random: &mut Random) -> [(Pose, Vec3); LAP] {
    let [radius, distance, height, widest] = [(4.5, 6.0), (2.0, 7.0), (0.8, 2.2), (45.0, 65.0)]
        .map(|(least, most)| random.between(least, most) as f32);
    std::array::from_fn(|frame| {
        let turn = TAU * frame as f32 / LAP as f32;
        let heading = Quat::from_rotation_y(turn);
        let root = Pose::new(heading * Vec3::X * radius, heading);
        let bearing = Quat::from_rotation_y(widest.to_radians() * (4.0 * turn).sin());
        (root, root.to_world(bearing * Vec3::new(0.0, height, -distance)))
    })
}

/// A pose of the walk cycle: the hips bob, and every joint up to the head sways a few degrees.
fn stepping(skeleton: &Skeleton, share: f32) -> Joints {
    let mut joints: Joints = skeleton.rest_pose().try_into().unwrap();
    let (side, bob) = (f64::from((TAU * share).sin()), (2.0 * TAU * share).sin());
    joints[0].translation.y += 0.02 * bob;
    for (joint, yaw) in joints.iter_mut().zip([5.0, -4.0, -5.0, 2.0, 1.5]) {
        joint.rotation = Orientation::degrees(yaw * side, bob.into(), 0.3 * yaw * side).rotation();
    }
    joints
}

/// Hips, spine, chest, neck, head, two eyes and a foot.
fn skeleton() -> Skeleton {
    let joints = [
        ("Hips", None, [0.0, 0.95, 0.0]),
        ("Spine", Some(0), [0.0, 0.15, 0.0]),
        ("Chest", Some(1), [0.0, 0.2, 0.0]),
        ("Neck", Some(2), [0.0, 0.15, 0.0]),
        ("Head", Some(3), [0.0, 0.08, 0.0]),
        ("LeftEye", Some(4), [0.03, 0.07, 0.08]),
        ("RightEye", Some(4), [-0.03, 0.07, 0.08]),
        ("Foot", Some(0), [0.0, -0.95, 0.0]),
    ];
    let joint = |(name, parent, translation): (&str, _, [f32; 3])| {
        let pose = JointPose { translation: translation.into(), ..JointPose::default() };
        Joint::new(name, parent, pose)
    };
    Skeleton::new(joints.map(joint).into(), Vec::new()).unwrap()
}
