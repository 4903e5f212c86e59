mod together;

use eyeline_math::{Pose, SettingsError, Vec3, is_time_step};

use crate::conduct::Cue;
use crate::frame::{MovingTarget, SavedMovingTarget};
use crate::resolved::{ResolvedSettings, SavedResolvedSettings};
use crate::state::{GazeState, SavedGazeState, Update};
use crate::{Conversation, Detail, GazePose, GazeSettings, Posture, Rig, Surroundings, Target};

/// Many characters of one kind, in under 1.5 KB each. A member moves bit for bit as a
/// [`Gaze`](crate::Gaze) with its seed would. One that hears, notices, nods or has a body takes
/// about 1.5 KB more.
///
/// ```
/// use eyeline_math::Pose;
/// use eyeline_tracking::{Crowd, Detail, GazePose, GazeSettings, Posture, Rig, Target};
///
/// let mut people: Vec<_> = (0..100).map(|row| (Pose::at([0.0, 0.0, row as f32]), GazePose::default())).collect();
/// let mut crowd = Crowd::new(GazeSettings::default(), Rig::default(), 0..100)?;
/// let speaker = Target::point(1, [2.0, 1.6, -5.0]);
///
/// crowd.for_each(&mut people, |mut member, (root, pose)| {
///     member.set_detail(if root.position.z < 20.0 { Detail::Full } else { Detail::HeadOnly });
///     *pose = member.update(1.0 / 60.0, *root, &Posture::default(), Some(speaker)).unwrap_or(*pose);
/// });
/// assert_eq!(people[99].1.attending, Some(1));
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Crowd {
    resolved: ResolvedSettings,
    members: Vec<MemberState>,
    people: Vec<MovingTarget>,
}

#[derive(Clone, Debug)]
struct MemberState {
    gaze: GazeState,
    /// The last target's id and position.
    target: Option<(u64, Vec3)>,
}

impl MemberState {
    /// Pairs a target with its last position.
    #[inline(always)]
    fn track(&mut self, target: Option<Target>) -> Option<MovingTarget> {
        let tracked = target.and_then(|target| {
            let last = self.target.filter(|(id, _)| *id == target.id);
            MovingTarget::new(target, last.map(|(_, position)| position))
        });
        self.target = tracked.map(|MovingTarget { target, .. }| (target.id, target.position));
        tracked
    }
}

const _: () = assert!(size_of::<MemberState>() < 1500);

/// One character of a [`Crowd`].
#[derive(Debug)]
pub struct CrowdMember<'a> {
    resolved: &'a ResolvedSettings,
    people: &'a [MovingTarget],
    state: &'a mut MemberState,
}

impl Crowd {
    /// With one member for each seed.
    pub fn new(
        settings: GazeSettings,
        rig: Rig,
        seeds: impl IntoIterator<Item = u64>,
    ) -> Result<Self, SettingsError> {
        let mut crowd = Self {
            resolved: ResolvedSettings::new(settings, rig)?,
            members: Vec::new(),
            people: Vec::new(),
        };
        seeds.into_iter().for_each(|seed| crowd.push(seed));
        Ok(crowd)
    }

    /// Replaces everyone's settings and keeps their state.
    pub fn set_settings(&mut self, settings: GazeSettings) -> Result<(), SettingsError> {
        self.resolved = ResolvedSettings::new(settings, self.resolved.rig)?;
        self.members.iter_mut().for_each(|state| state.gaze.settings_changed());
        Ok(())
    }

    /// Every member hears a sound, as with [`Gaze::hear`](crate::Gaze::hear). One that is not
    /// finite is ignored.
    pub fn hear(&mut self, source: Target, loudness: f64) {
        let cue = Cue::Sound { source, loudness };
        if cue.is_valid() {
            self.members.iter_mut().for_each(|state| state.gaze.conduct_mut().cue(cue));
        }
    }

    /// Says where the people are that members with `notice` may notice, as of the end of the next
    /// update. Call it once a frame, with each person's [face](Target::face).
    pub fn set_people(&mut self, people: &[Target]) {
        let count = self.people.len();
        for person in people {
            let last = self.people[..count]
                .iter()
                .find(|it| it.target.id == person.id)
                .map(|it| it.target);
            let tracked = MovingTarget::new(*person, last.map(|last| last.position));
            let looked = last.and_then(|last| last.look());
            self.people.extend(tracked.map(|tracked| MovingTarget { looked, ..tracked }));
        }
        self.people.drain(..count);
    }

    /// Adds a member at the end.
    pub fn push(&mut self, seed: u64) {
        self.members.push(MemberState { gaze: GazeState::new(&self.resolved, seed), target: None });
    }

    /// Removes a member, if there is one at `index`, and puts the last in its place.
    pub fn swap_remove(&mut self, index: usize) {
        if index < self.members.len() {
            self.members.swap_remove(index);
        }
    }

    /// How many members it has.
    #[must_use]
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether it has none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Calls `visit` with each member and the game's own item at the same index, as far as both go.
    pub fn for_each<T>(&mut self, items: &mut [T], mut visit: impl FnMut(CrowdMember<'_>, &mut T)) {
        let (resolved, people) = (&self.resolved, &self.people[..]);
        self.members
            .iter_mut()
            .zip(items)
            .for_each(|(state, item)| visit(CrowdMember { resolved, people, state }, item));
    }

    /// The same on rayon's threads. It needs the `rayon` feature.
    #[cfg(feature = "rayon")]
    pub fn par_for_each<T: Send>(
        &mut self,
        items: &mut [T],
        visit: impl Fn(CrowdMember<'_>, &mut T) + Sync,
    ) {
        use rayon::prelude::*;

        let (resolved, pairs) = (&self.resolved, self.members.par_iter_mut().zip(items));
        let people = &self.people[..];
        // Short runs let a thread that wakes late still take its half.
        pairs
            .with_min_len(32)
            .with_max_len(256)
            .for_each(|(state, item)| visit(CrowdMember { resolved, people, state }, item));
    }
}

impl CrowdMember<'_> {
    /// As [`Gaze::update`](crate::Gaze::update). A crowd keeps no poses, so a `dt` that changes
    /// nothing gives `None`.
    pub fn update(
        &mut self,
        dt: f64,
        root: Pose,
        animated: &Posture,
        target: Option<Target>,
    ) -> Option<GazePose> {
        is_time_step(dt).then(|| self.advance(dt, root, animated, target))
    }

    /// As [`Gaze::teleport`](crate::Gaze::teleport).
    pub fn teleport(&mut self, root: Pose, animated: &Posture, target: Option<Target>) -> GazePose {
        self.advance(0.0, root, animated, target)
    }

    /// As [`Gaze::set_detail`](crate::Gaze::set_detail).
    pub fn set_detail(&mut self, detail: Detail) {
        self.state.gaze.set_detail(detail);
    }

    /// As [`Gaze::converse`](crate::Gaze::converse).
    pub fn converse(&mut self, role: impl Into<Option<Conversation>>) {
        self.state.gaze.attention.converse(role.into());
    }

    /// As [`Gaze::nod`](crate::Gaze::nod).
    pub fn nod(&mut self) {
        let now = self.state.gaze.time;
        self.state.gaze.conduct_mut().nod(now);
    }

    fn advance(
        &mut self,
        dt: f64,
        root: Pose,
        animated: &Posture,
        target: Option<Target>,
    ) -> GazePose {
        let tracked = self.state.track(target);
        let surroundings = &Surroundings::singling_out(&target);
        let update = Update {
            dt,
            root,
            animated,
            targets: tracked.as_slice(),
            people: self.people,
            surroundings,
        };
        self.state.gaze.update(self.resolved, &update, &mut 0, None)
    }
}

eyeline_math::saved! {
    stored struct SavedCrowd("Crowd") for Crowd {
        nature as resolved: SavedResolvedSettings,
        members: Vec<SavedMemberState>,
        #[optional]
        people: Vec<SavedMovingTarget>,
    }

    struct SavedMemberState("State") for MemberState {
        looker as gaze: SavedGazeState,
        target: Option<(u64, Vec3)>,
    }
}
