//! Updating a whole crowd in one call, side by side in vector lanes.

use eyeline_math::lanes::{LANES, Upcoming};
use eyeline_math::{Pose, is_time_step};

use super::{Crowd, MemberState};
use crate::frame::MovingTarget;
use crate::resolved::ResolvedSettings;
use crate::state::{Batch, Job, Update, Workspace};
use crate::{Armature, GazePose, JointPose, Posture, Surroundings, Target};

/// How many members a thread takes at a time. Short runs let one that wakes late still take its half.
#[cfg(feature = "rayon")]
const RUN: usize = 16 * LANES;

/// What the members of a crowd share in one update.
#[derive(Clone, Copy)]
struct Shared<'a> {
    dt: f64,
    resolved: &'a ResolvedSettings,
    people: &'a [MovingTarget],
}

/// What is given for each of some members, and where their results go.
type Rows<'a> = (&'a [Pose], &'a [Option<Target>], &'a mut [GazePose]);

impl Crowd {
    /// Updates every member at once, in the processor's vector lanes. In a release build that is
    /// faster than [`for_each`](Self::for_each), and it gives the same bits.
    ///
    /// Each slice has an item for each member. A member that one of them is too short for is left as
    /// it is. If `dt` is zero, negative or NaN, every member holds its pose.
    ///
    /// ```
    /// use eyeline_math::Pose;
    /// use eyeline_tracking::{Crowd, GazePose, GazeSettings, Posture, Rig, Target};
    ///
    /// let mut crowd = Crowd::new(GazeSettings::default(), Rig::default(), 0..100)?;
    /// let roots: Vec<_> = (0..100).map(|row| Pose::at([0.0, 0.0, row as f32])).collect();
    /// let postures = vec![Posture::default(); 100];
    /// let targets = vec![Some(Target::point(1, [2.0, 1.6, -5.0])); 100];
    /// let mut poses = vec![GazePose::default(); 100];
    ///
    /// crowd.update_all(1.0 / 60.0, &roots, &postures, &targets, &mut poses);
    /// assert_eq!(poses[99].attending, Some(1));
    /// # Ok::<(), eyeline_math::SettingsError>(())
    /// ```
    pub fn update_all(
        &mut self,
        dt: f64,
        roots: &[Pose],
        postures: &[Posture],
        targets: &[Option<Target>],
        poses: &mut [GazePose],
    ) {
        let (shared, members) =
            self.split(dt, [roots.len(), postures.len(), targets.len(), poses.len()]);
        shared.update(&mut Workspace::default(), members, postures, (roots, targets, poses));
    }

    /// The same for members that share an [`Armature`]: it reads each one's posture from its animated
    /// `joints`, updates it, and lays the look over those joints.
    ///
    /// `poses` must still hold the results of the last frame. Those are laid over the joints again if
    /// `dt` changes nothing, so heads stay turned in a paused game. For a model with morph targets, pass
    /// each new pose to [`Armature::face`].
    pub fn update_rigged(
        &mut self,
        dt: f64,
        roots: &[Pose],
        (armature, joints): (&Armature, &mut [impl AsMut<[JointPose]>]),
        targets: &[Option<Target>],
        poses: &mut [GazePose],
    ) {
        let (shared, members) =
            self.split(dt, [roots.len(), joints.len(), targets.len(), poses.len()]);
        let joints = &mut joints.iter_mut().map(AsMut::as_mut);
        shared.update_rigged(members, armature, joints, (roots, targets, poses));
    }

    /// [`update_all`](Self::update_all) on rayon's threads. It needs the `rayon` feature.
    #[cfg(feature = "rayon")]
    pub fn par_update_all(
        &mut self,
        dt: f64,
        roots: &[Pose],
        postures: &[Posture],
        targets: &[Option<Target>],
        poses: &mut [GazePose],
    ) {
        use rayon::prelude::*;

        let (shared, members) =
            self.split(dt, [roots.len(), postures.len(), targets.len(), poses.len()]);
        let rows = (roots.par_chunks(RUN), targets.par_chunks(RUN), poses.par_chunks_mut(RUN));
        (members.par_chunks_mut(RUN), postures.par_chunks(RUN), rows)
            .into_par_iter()
            .with_max_len(1)
            .for_each(|(members, postures, rows)| {
                shared.update(&mut Workspace::default(), members, postures, rows)
            });
    }

    /// [`update_rigged`](Self::update_rigged) on rayon's threads. It needs the `rayon` feature.
    #[cfg(feature = "rayon")]
    pub fn par_update_rigged(
        &mut self,
        dt: f64,
        roots: &[Pose],
        (armature, joints): (&Armature, &mut [impl AsMut<[JointPose]> + Send]),
        targets: &[Option<Target>],
        poses: &mut [GazePose],
    ) {
        use rayon::prelude::*;

        let (shared, members) =
            self.split(dt, [roots.len(), joints.len(), targets.len(), poses.len()]);
        let rows = (roots.par_chunks(RUN), targets.par_chunks(RUN), poses.par_chunks_mut(RUN));
        (members.par_chunks_mut(RUN), joints.par_chunks_mut(RUN), rows)
            .into_par_iter()
            .with_max_len(1)
            .for_each(|(members, joints, rows)| {
                shared.update_rigged(
                    members,
                    armature,
                    &mut joints.iter_mut().map(AsMut::as_mut),
                    rows,
                );
            });
    }

    /// What is shared, and the members to update, given the `lengths` of the slices.
    fn split(&mut self, dt: f64, lengths: [usize; 4]) -> (Shared<'_>, &mut [MemberState]) {
        let count = lengths.into_iter().fold(self.members.len(), usize::min);
        (Shared { dt, resolved: &self.resolved, people: &self.people }, &mut self.members[..count])
    }
}

impl Shared<'_> {
    /// Updates as many of the `members` as there are `poses`.
    fn update(
        self,
        workspace: &mut Workspace,
        members: &mut [MemberState],
        postures: &[Posture],
        (roots, targets, poses): Rows<'_>,
    ) {
        let (Self { dt, resolved, people }, count) = (self, members.len().min(poses.len()));
        if !is_time_step(dt) {
            return poses[..count].iter_mut().for_each(GazePose::forget_news);
        }
        for start in (0..count).step_by(LANES) {
            let (members, next) = members[start..].split_at_mut(LANES.min(count - start));
            let poses = &mut poses[start..];
            let mut tracked = [None; LANES];
            let mut batch: Batch<'_> = Default::default();
            let lanes = members.iter_mut().zip(poses).zip(&mut tracked).zip(&mut batch);
            for (lane, (((member, pose), tracked), job)) in lanes.enumerate() {
                let (row, upcoming) =
                    (start + lane, next.get(lane).map(Upcoming::of).unwrap_or_default());
                *tracked = member.track(targets[row]);
                let surroundings = &Surroundings::singling_out(&targets[row]);
                let (root, animated, targets) = (roots[row], &postures[row], tracked.as_slice());
                let update = Update { dt, root, animated, targets, people, surroundings };
                let frame = member.gaze.frame(resolved, &update, &mut 0);
                let job = job.insert(Job { state: &mut member.gaze, frame, pose, upcoming });
                job.state.begin(&mut job.frame, surroundings);
            }
            workspace.finish(&mut batch);
        }
    }

    fn update_rigged(
        self,
        members: &mut [MemberState],
        armature: &Armature,
        joints: &mut dyn Iterator<Item = &mut [JointPose]>,
        (roots, targets, poses): Rows<'_>,
    ) {
        let workspace = &mut Workspace::default();
        for start in (0..members.len()).step_by(LANES) {
            let (rows, members) = (start..members.len().min(start + LANES), &mut members[start..]);
            let mut joints: [_; LANES] = std::array::from_fn(|_| joints.next().unwrap_or_default());
            let (roots, targets) = (&roots[rows.clone()], &targets[rows.clone()]);
            armature.look_together(
                &mut joints[..rows.len()],
                &mut poses[rows],
                |postures, poses| {
                    self.update(workspace, members, postures, (roots, targets, poses));
                },
            );
        }
    }
}
