//! Finishing the updates of several characters side by side.
//!
//! In most frames a character decides nothing, and the kernels do all of its work. Whatever they can't
//! vouch for is done by the code that a lone character runs, so the bits are the same either way.

use eyeline_math::lanes::{self, Checked, Columns, LANES, Upcoming};

use super::kernels::{FEWEST, Given, Posing, Seen, Smoothing, Ticking, Watching, are_used};
use super::{GazeState, StyleState};
use crate::frame::Frame;
use crate::natural::Following;
use crate::resolved::ResolvedSettings;
use crate::smooth::{Easing, Step};
use crate::{Detail, GazePose};

/// An update that has [begun](GazeState::begin), and the place for its result.
pub(crate) struct Job<'a> {
    pub state: &'a mut GazeState,
    pub frame: Frame<'a>,
    pub pose: &'a mut GazePose,
    /// The state that will have this lane next.
    pub upcoming: Upcoming,
}

/// A job for each lane.
pub(crate) type Batch<'a> = [Option<Job<'a>>; LANES];

/// The columns that the kernels read and write. Making them takes time, so one serves many batches.
#[derive(Default)]
pub(crate) struct Workspace {
    given: Given,
    seen: Columns<Checked<Seen>>,
    ticked: Columns<Checked<(Following, f64)>>,
    posed: Columns<Checked<GazePose>>,
    smoothed: Columns<Checked<(Easing, GazePose)>>,
    /// The id of the target that each lane watches.
    watched: [Option<u64>; LANES],
}

/// Some of the lanes, as one bit for each.
#[derive(Clone, Copy, Default)]
struct LaneSet(u32);

impl LaneSet {
    #[inline]
    fn add_if(&mut self, lane: usize, belongs: bool) {
        self.0 |= u32::from(belongs) << lane;
    }

    fn first(self) -> usize {
        self.0.trailing_zeros() as usize % LANES
    }

    fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Calls `visit` with each of these lanes and its job.
    #[inline(always)]
    fn each<'a>(mut self, batch: &mut Batch<'a>, mut visit: impl FnMut(usize, &mut Job<'a>)) {
        while !self.is_empty() {
            let lane = self.first();
            self.0 &= self.0 - 1;
            if let Some(job) = &mut batch[lane] {
                job.upcoming.fetch_some();
                visit(lane, job);
            }
        }
    }
}

impl Job<'_> {
    pub fn finish_alone(&mut self) {
        *self.pose = self.state.finish(&mut self.frame);
    }
}

impl Workspace {
    /// Finishes every job of the batch.
    pub fn finish(&mut self, batch: &mut Batch<'_>) {
        if !are_used!() {
            return batch.iter_mut().flatten().for_each(Job::finish_alone);
        }
        let mut calm = LaneSet::default();
        LaneSet((1 << LANES) - 1).each(batch, |lane, job| match self.admit(lane, job) {
            Some(()) => calm.add_if(lane, true),
            None => job.finish_alone(),
        });
        // A kernel has one set of settings for all its lanes.
        while let Some(first) = batch[calm.first()].as_ref().filter(|_| !calm.is_empty()) {
            let (resolved, mut alike) = (first.frame.resolved, LaneSet::default());
            calm.each(batch, |lane, job| {
                alike.add_if(lane, job.frame.resolved.shares_lanes_with(resolved))
            });
            calm.0 &= !alike.0;
            if alike.0.count_ones() as usize >= FEWEST {
                self.finish_alike(resolved, batch, alike);
            } else {
                alike.each(batch, |_, job| job.finish_alone());
            }
        }
    }

    fn finish_alike(&mut self, resolved: &ResolvedSettings, batch: &mut Batch<'_>, calm: LaneSet) {
        lanes::run::<Watching>(resolved, &self.given, &mut self.seen);

        let [mut natural, mut due, mut smooth] = [LaneSet::default(); 3];
        calm.each(batch, |lane, job| {
            if !self.sees_the_same(lane, job) {
                return job.finish_alone();
            }
            match &job.state.style {
                StyleState::Natural(style) => {
                    natural.add_if(lane, true);
                    due.add_if(lane, style.next_time().has_come(job.frame.end));
                }
                StyleState::Smooth(_) => smooth.add_if(lane, true),
            }
        });
        while !due.is_empty() {
            due = self.act(resolved, batch, due);
        }
        self.pose(resolved, batch, natural);
        self.smooth(resolved, batch, smooth);
    }

    #[inline(always)]
    fn admit(&mut self, lane: usize, Job { state, frame, .. }: &Job<'_>) -> Option<()> {
        let given = &mut self.given;
        self.watched[lane] = given.admit(lane, state, frame)?.map(|watch| watch.id);
        match &state.style {
            StyleState::Natural(natural) => given.point.put(lane, natural.point()),
            StyleState::Smooth(_) => given.point.put(lane, None),
        }
        Some(())
    }

    /// Whether its target stays in or out of sight. If so, this takes in the rest of what was seen.
    #[inline(always)]
    fn sees_the_same(&self, lane: usize, Job { state, frame, .. }: &mut Job<'_>) -> bool {
        let Checked { result: seen, is_right } = self.seen.get(lane);
        let place = self.given.target.get(lane)[1];
        if !is_right || !state.attention.sees_the_same(frame, place, seen.in_the_open) {
            return false;
        }
        state.attention.remember_at(seen.sight);
        if let (StyleState::Natural(natural), true) = (&mut state.style, seen.outruns) {
            natural.begin(frame);
        }
        true
    }

    /// Does what is `due` up to each character's next plain tick, and then those ticks together.
    /// Returns the lanes that have still more to do.
    fn act(&mut self, resolved: &ResolvedSettings, batch: &mut Batch<'_>, due: LaneSet) -> LaneSet {
        let [mut ticking, mut still_due] = [LaneSet::default(); 2];
        due.each(batch, |lane, Job { state, frame, .. }| {
            let StyleState::Natural(natural) = &mut state.style else { return };
            while natural.next_time().has_come(frame.end) {
                state.time = natural.next_time().0.max(state.time);
                match self.watched[lane].and_then(|id| natural.following(state.time, id)) {
                    Some(following) => {
                        self.given.following.put(lane, following);
                        return ticking.add_if(lane, true);
                    }
                    None => natural.act(frame, state.time, state.attention.conversation()),
                }
            }
        });
        if !ticking.is_empty() {
            lanes::run::<Ticking>(resolved, &self.given, &mut self.ticked);
        }
        ticking.each(batch, |lane, Job { state, frame, .. }| {
            let StyleState::Natural(natural) = &mut state.style else { return };
            let (ticked, role) = (self.ticked.get(lane), state.attention.conversation());
            if ticked.is_right {
                natural.go_on_from(frame, state.time, ticked.result, role);
            } else {
                natural.act(frame, state.time, role);
            }
            still_due.add_if(lane, natural.next_time().has_come(frame.end));
        });
        still_due
    }

    /// Takes the pose that a kernel made for the end of the frame.
    #[inline(always)]
    fn take(&self, lane: usize, Job { state, frame, pose, .. }: &mut Job<'_>, made: GazePose) {
        **pose = made;
        (pose.attending, state.time) = (state.attention.attending(), frame.end);
        if pose.attending == self.watched[lane] {
            pose.target = pose.attending.map(|_| self.given.target.get(lane)[1]);
            pose.eye_contact_changed = pose.eye_contact != state.eye_contact;
        } else {
            pose.eye_contact = false;
            state.add_target(frame, pose);
        }
        state.eye_contact = pose.eye_contact;
    }

    fn pose(&mut self, resolved: &ResolvedSettings, batch: &mut Batch<'_>, natural: LaneSet) {
        if natural.is_empty() {
            return;
        }
        natural.each(batch, |lane, Job { state, frame, .. }| {
            if let StyleState::Natural(natural) = &state.style {
                self.given.intention.put(lane, natural.intention(frame.end));
            }
        });
        lanes::run::<Posing>(resolved, &self.given, &mut self.posed);
        natural.each(batch, |lane, job| {
            let posed = self.posed.get(lane);
            if posed.is_right {
                self.take(lane, job, posed.result);
            } else {
                job.state.time = job.frame.end;
                *job.pose = job.state.pose(&job.frame);
                job.state.eye_contact = job.pose.eye_contact;
            }
        });
    }

    fn smooth(&mut self, resolved: &ResolvedSettings, batch: &mut Batch<'_>, smooth: LaneSet) {
        let (mut easing, mut last_step) = (LaneSet::default(), None::<Step>);
        smooth.each(batch, |lane, job| {
            let Job { state, frame, .. } = &*job;
            let StyleState::Smooth(smooth) = &state.style else { return };
            let Some(start) = smooth.easing() else { return job.finish_alone() };
            // Clocks that began at different times round a frame's length differently.
            let dt = frame.end - frame.start;
            let step = last_step.filter(|step| step.dt == dt);
            let step = *last_step.insert(step.unwrap_or_else(|| Step::new(frame.settings, dt)));
            let sought = state.attention.focus.sought(frame, frame.end);
            self.given.easing.put(lane, (start, sought, step));
            self.given.moves_eyes.put(lane, frame.detail != Detail::HeadOnly);
            easing.add_if(lane, true);
        });
        if !easing.is_empty() {
            lanes::run::<Smoothing>(resolved, &self.given, &mut self.smoothed);
        }
        easing.each(batch, |lane, job| match (self.smoothed.get(lane), &mut job.state.style) {
            (Checked { result: (easing, pose), is_right: true }, StyleState::Smooth(smooth)) => {
                smooth.go_on_from(easing);
                self.take(lane, job, pose);
            }
            _ => job.finish_alone(),
        });
    }
}
