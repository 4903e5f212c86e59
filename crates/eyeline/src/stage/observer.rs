//! Telling an observer all that a stage is given. The journal's recorder is one.

use std::cell::RefCell;
use std::{fmt, io};

use eyeline_math::{Contact, Scene, Vec3};
use eyeline_tracking::Rig;

use super::{Command, Notice, PartId, Stage};

pub(crate) trait Observer: Send + Sync {
    /// An error ends the observing.
    fn observe(&mut self, stage: &Stage, event: Event<'_>) -> io::Result<()>;
}

pub(crate) enum Event<'a> {
    /// The stage is about to do something that may ask the game's scene.
    WorkBegins,
    /// It has done so, and these are the places at which the scene answered, each with its reach.
    WorkEnded {
        scene: &'a dyn Scene,
        touches: &'a [(Vec3, f32)],
    },
    /// The game has given its goals, and a frame will run to this time.
    FrameBegins(f64),
    FrameEnded,
    /// A command was carried out between frames.
    Applied(&'a Command),
    /// A queued command was carried out, at the stage's time.
    CameDue(&'a Command),
    /// A queued command no longer fitted the stage when its time came.
    Refused,
    /// One part, or all, are about to be put at their goals.
    Settling(Option<PartId>),
    NewRig(PartId, Rig),
}

/// A stage's place for an observer. A copy of the stage is not observed.
#[derive(Default)]
pub(crate) struct Observing {
    pub observer: Option<Box<dyn Observer>>,
    /// What stopped the last observer.
    pub failure: Option<io::Error>,
}

impl Clone for Observing {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Observing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.observer.is_some() { "Observed" } else { "Unobserved" })
    }
}

impl Stage {
    pub(super) fn tell_observer(&mut self, event: Event<'_>) {
        let Some(mut observer) = self.observing.observer.take() else { return };
        match observer.observe(self, event) {
            Ok(()) => self.observing.observer = Some(observer),
            Err(error) => {
                self.observing.failure = Some(error);
                self.notices.push(Notice::RecordingFailed);
            }
        }
    }

    /// Does `work`, and tells the observer where that touched the scene.
    pub(super) fn observed<T>(
        &mut self,
        scene: &dyn Scene,
        work: impl FnOnce(&mut Self, &dyn Scene) -> T,
    ) -> T {
        if self.observing.observer.is_none() {
            return work(self, scene);
        }
        self.tell_observer(Event::WorkBegins);
        let noting = NotingScene { scene, touches: RefCell::default() };
        let result = work(self, &noting);
        self.tell_observer(Event::WorkEnded { scene, touches: &noting.touches.into_inner() });
        result
    }
}

/// A scene that notes where it was touched.
struct NotingScene<'a> {
    scene: &'a dyn Scene,
    touches: RefCell<Vec<(Vec3, f32)>>,
}

impl Scene for NotingScene<'_> {
    fn sweep(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
        self.scene.sweep(from, to, radius).inspect(|free| {
            let stop = from + (to - from).normalize_or_zero() * free;
            self.touches.borrow_mut().push((stop, radius));
        })
    }

    fn nearest(&self, point: Vec3, reach: f32) -> Option<Contact> {
        self.scene
            .nearest(point, reach)
            .inspect(|contact| self.touches.borrow_mut().push((point, contact.distance.max(0.0))))
    }
}
