//! Reporting the pose at instants within an update, which the simulator does a thousand times a second.

use eyeline_math::lanes::{self, Columns, LANES};

use super::kernels::{FEWEST, Given, Sampling, are_used};
use super::{GazeState, Sightings, StyleState, skipped};
use crate::GazePose;
use crate::frame::Frame;

/// The instants within an update at which to report the pose, and who gets it.
pub(crate) struct Samples<'a> {
    pub instants: &'a mut dyn Iterator<Item = f64>,
    pub report: &'a mut dyn FnMut(f64, &GazePose),
    /// The length of the update that they lie in.
    pub dt: f64,
}

impl GazeState {
    /// For an update that has [begun](Self::begin). It runs a copy ahead, so that sampling changes nothing.
    #[inline(never)]
    pub fn sample(&self, frame: &Frame<'_>, Samples { instants, report, dt }: Samples<'_>) {
        let mut instants = instants.peekable();
        if instants.peek().is_none() {
            return;
        }
        let (mut copy, frame) = (self.clone(), &mut frame.clone());
        copy.take_in_motion(frame);
        let found = copy.sightings(frame);
        let sightings = &mut Sightings::Known(&found);
        loop {
            let mut some = [0.0; LANES];
            let count = some.iter_mut().zip(&mut instants).map(|(place, it)| *place = it).count();
            let times = &some.map(|instant| frame.start + instant - skipped(dt))[..count];
            let report = &mut |lane: usize, pose: &GazePose| report(some[lane], pose);
            if !are_used!()
                || count < FEWEST
                || !found.is_empty()
                || copy.sample_together(frame, times, report).is_none()
            {
                for (lane, time) in times.iter().enumerate() {
                    copy.run(frame, time.max(copy.time).min(frame.end), sightings);
                    report(lane, &copy.pose(frame));
                }
            }
            if count < LANES {
                return;
            }
        }
    }

    /// When the update will see a target come or go. Unless it has nothing to decide, that takes a trial.
    fn sightings(&self, frame: &Frame<'_>) -> Vec<f64> {
        let mut found = Vec::new();
        if self.conduct.is_some()
            || self.attention.next_time(self.time).has_come(frame.end)
            || self.attention.sight_has_changed(frame, frame.end)
        {
            let sightings = &mut Sightings::Sought(Some(&mut found));
            self.clone().run(&mut frame.clone(), frame.end, sightings);
        }
        found
    }

    /// Gives each instant a lane. If anything but plain looking comes up, it has changed nothing.
    #[inline(never)]
    fn sample_together(
        &mut self,
        frame: &Frame<'_>,
        times: &[f64],
        report: &mut dyn FnMut(usize, &GazePose),
    ) -> Option<()> {
        let StyleState::Natural(style) = &self.style else { return None };
        self.conduct.is_none().then_some(())?;
        let (mut given, mut natural, mut now, mut watch) =
            (Given::default(), style.clone(), self.time, None);
        for (lane, time) in times.iter().enumerate() {
            watch = given.admit(lane, self, frame)?;
            let until = time.max(now).min(frame.end);
            while natural.next_time().has_come(until) {
                now = natural.next_time().0.max(now);
                natural.act(frame, now, self.attention.conversation());
            }
            now = until;
            given.now.put(lane, now);
            given.intention.put(lane, natural.intention(now));
        }
        let mut sampled = Columns::default();
        lanes::run::<Sampling>(frame.resolved, &given, &mut sampled);

        let attending = self.attention.attending();
        let holds = |lane| sampled.get(lane).is_right;
        (attending == watch.map(|it| it.id) && (0..times.len()).all(holds)).then_some(())?;
        for lane in 0..times.len() {
            let (pose, place) = sampled.get(lane).result;
            let (target, eye_contact_changed) =
                (attending.map(|_| place), pose.eye_contact != self.eye_contact);
            report(lane, &GazePose { attending, target, eye_contact_changed, ..pose });
        }
        (self.style, self.time) = (StyleState::Natural(natural), now);
        Some(())
    }
}
