//! Trying other values in a scenario's files. Public only for the command.
//!
//! An edit is made in a copy of the file that it belongs in, and the scenario is loaded from those
//! copies. Saving writes the same bytes, so what is saved is always what was tried.

mod catalog;
mod outline;
mod scene;
mod setting;
mod sources;

use std::path::{Path, PathBuf};

pub use self::catalog::{Ron, SCENARIO, UNTUNED};
use self::outline::Outline;
use self::scene::scene_of;
pub use self::setting::Setting;
pub use self::sources::Source;
use self::sources::Sources;
use crate::read::kept::Kept;
use crate::review::{Filming, Replay};
use crate::run::Run;
use crate::{Outcome, Problem, Scenario, Simulator};

/// A scenario and its files, as they were when it was opened.
pub struct Tuning {
    path: PathBuf,
    simulator: Simulator,
    sources: Sources,
    saved: Scenario,
}

/// A new value for one [`Setting`].
#[derive(Clone, Debug)]
pub struct Edit {
    /// As in [`Setting::path`].
    pub path: Vec<String>,
    /// A number as it was typed, or one of the setting's choices.
    pub value: String,
}

/// A scenario with as many edits as it can take.
pub struct Trial {
    /// With those edits.
    pub scenario: Scenario,
    /// The place of each other edit in the list, and what is wrong with it.
    pub faults: Vec<(usize, String)>,
    sources: Sources,
}

impl Tuning {
    /// Reads the scenario and its files. Nothing that is tried later reads any file.
    pub fn open(path: &Path, simulator: &Simulator) -> Result<Self, Problem> {
        let mut keeping = simulator.clone();
        keeping.kept = Kept::everything();
        let (saved, sources) = Sources::load(path, &keeping)?;
        Ok(Self { path: path.to_owned(), simulator: keeping, sources, saved })
    }

    /// The scenario with no edits.
    #[must_use]
    pub fn saved(&self) -> &Scenario {
        &self.saved
    }

    /// A file of the scenario that no longer holds what it did.
    #[must_use]
    pub fn changed_file(&self) -> Option<&Path> {
        self.sources.changed_file(&self.simulator)
    }

    /// Every setting. Edits can bring others into view, as when they switch a block on.
    pub fn settings(&self, edits: &[Edit]) -> Result<Vec<Setting>, Problem> {
        let mut sources = self.sources.clone();
        edits.iter().for_each(|edit| _ = self.make(edit, &mut sources));
        let document = sources.document(&self.path)?;
        let scene = scene_of(&self.path, &sources);
        Ok(Outline { scenario: &self.saved, sources: &sources, scene, only: None }.of(&document))
    }

    /// Makes the edits in order.
    #[must_use]
    pub fn with(&self, edits: &[Edit]) -> Trial {
        let mut sources = self.sources.clone();
        let made = edits.iter().try_for_each(|edit| self.make(edit, &mut sources));
        match made.and_then(|()| self.load(&sources)) {
            Ok(scenario) => Trial { scenario, faults: Vec::new(), sources },
            Err(_) => self.one_by_one(edits),
        }
    }

    /// Finds the edits that are at fault. One may need a later one, as a near plane may need a
    /// further far plane, so this goes round until no more can be taken.
    fn one_by_one(&self, edits: &[Edit]) -> Trial {
        let faults = (0..edits.len()).map(|index| (index, String::new())).collect();
        let mut trial =
            Trial { scenario: self.saved.clone(), faults, sources: self.sources.clone() };
        loop {
            let waiting = std::mem::take(&mut trial.faults);
            for &(index, _) in &waiting {
                let mut sources = trial.sources.clone();
                match self.make(&edits[index], &mut sources).and_then(|()| self.load(&sources)) {
                    Ok(scenario) => (trial.scenario, trial.sources) = (scenario, sources),
                    Err(why) => trial.faults.push((index, why)),
                }
            }
            if [0, waiting.len()].contains(&trial.faults.len()) {
                return trial;
            }
        }
    }

    /// The files that a trial has changed, each as it was and as it is to be.
    pub fn to_save<'a>(&'a self, trial: &'a Trial) -> Vec<(&'a Source, &'a [u8])> {
        let pairs = self.sources.files.iter().zip(&trial.sources.files);
        pairs
            .filter(|(old, new)| old.bytes != new.bytes)
            .map(|(old, new)| (old, &*new.bytes))
            .collect()
    }

    fn make(&self, edit: &Edit, sources: &mut Sources) -> Result<(), String> {
        let document = sources.document(&self.path).map_err(|problem| problem.message)?;
        let scene = scene_of(&self.path, sources);
        let found =
            Outline { scenario: &self.saved, sources, scene, only: Some(&edit.path) }.of(&document);
        let setting =
            Setting::find(&found, &edit.path).ok_or("the scenario has no such setting")?;
        let value = setting.accept(&edit.value)?;
        if value == setting.value {
            return Ok(());
        }

        setting.unwritten.iter().try_for_each(|(place, text)| sources.set(place, text))?;
        sources.set(&setting.place, &value)
    }

    fn load(&self, sources: &Sources) -> Result<Scenario, String> {
        sources.read_by(&self.simulator).load(&self.path).map_err(|problem| problem.message)
    }
}

impl Scenario {
    /// Runs it for a page that is waiting. Measuring and checking take most of a run's time, so
    /// the motion can be had without them.
    #[doc(hidden)]
    #[must_use]
    pub fn rerun(&self, is_measured: bool) -> (Replay, Option<Outcome>) {
        if is_measured {
            let (outcome, replay) = self.run_watched(true, &|_| {});
            return (replay.unwrap_or_default(), Some(outcome));
        }
        let (mut run, mut filming) = (Run::new(&self.plan), Filming::new(self));
        let (mut columns, mut row) = (self.plan.columns.clone(), Vec::new());
        for time in [0.0].into_iter().chain(self.frame_ends()) {
            if time > 0.0 {
                run.advance_to(time);
            }
            columns.read(&run.stage, &mut row);
            filming.add(time, &run.stage, &row);
        }
        (filming.finish(), None)
    }

    /// How many things it expects.
    #[doc(hidden)]
    #[must_use]
    pub fn expectations(&self) -> usize {
        self.plan.file.expect.len()
    }
}
