//! A scenario as its files had it at one time, and how edits compare with that.

use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use eyeline_report::{Entry, Page, State};
use eyeline_sim::review::{Change, Motion, Replay, Stored};
use eyeline_sim::tuning::{Edit, Tuning};
use eyeline_sim::{Problem, Scenario, Simulator};
use serde_json::{Value, json};

use crate::report::name_of;

pub struct Revision {
    /// It goes up whenever the files are read anew.
    pub number: u64,
    pub tuning: Tuning,
    name: String,
    /// The saved scenario's run, and its motion packed for the page.
    filmed: OnceLock<(Replay, String)>,
    measured: OnceLock<Measured>,
}

/// A run's snapshot, and the expectations that failed.
struct Measured(Stored, Vec<Problem>);

impl Measured {
    fn of(scenario: &Scenario) -> Self {
        let (replay, outcome) = scenario.rerun(true);
        let stored = outcome.as_ref().and_then(|it| Stored::parse(&it.snapshot.to_file(None)).ok());
        // A snapshot may keep only some frames, and here there are all of them.
        let motion = Some(channels(&replay.motion, &|_| true));
        Self(
            Stored { motion, ..stored.unwrap_or_default() },
            outcome.map_or(Vec::new(), |it| it.failures),
        )
    }
}

/// The tracks that are chosen by their number, but none that is only for drawing.
fn channels(motion: &Motion, is_chosen: &dyn Fn(usize) -> bool) -> Motion {
    let (mut motion, mut numbers) = (motion.clone(), 0..);
    motion
        .tracks
        .retain(|track| numbers.next().is_some_and(is_chosen) && !track.owner.starts_with('*'));
    motion
}

fn page_of(replay: &Replay) -> Page<'_> {
    static UNMEASURED: LazyLock<Stored> = LazyLock::new(Stored::default);
    Page { replay: Some(replay), after: Some(&UNMEASURED), ..Page::default() }
}

impl Revision {
    pub fn open(path: &Path, simulator: &Simulator, number: u64) -> Result<Self, Problem> {
        let (tuning, name) = (Tuning::open(path, simulator)?, name_of(path));
        Ok(Self { number, tuning, name, filmed: OnceLock::new(), measured: OnceLock::new() })
    }

    fn filmed(&self) -> &(Replay, String) {
        self.filmed.get_or_init(|| {
            let (replay, _) = self.tuning.saved().rerun(false);
            let packed = channels(&replay.motion, &|_| true).pack();
            (replay, packed)
        })
    }

    fn entry(&self, change: Option<Change>) -> Entry {
        Entry { change, ..Entry::new(self.name.clone(), State::Same) }
    }

    pub fn page(&self, token: &str) -> String {
        page_of(&self.filmed().0).tuning_html(&self.entry(None), token, self.number)
    }

    /// The script that holds one of its models or levels.
    pub fn file(&self, name: &str) -> Option<String> {
        let is_it = |path: &str| path.strip_prefix("eyeline/") == Some(name);
        page_of(&self.filmed().0).files_where(is_it).pop().map(|(_, text)| text)
    }

    /// The run with these edits over the saved one, and the edits that had to be left out.
    pub fn motion(&self, edits: &[Edit]) -> Value {
        let (saved, packed) = self.filmed();
        if edits.is_empty() {
            return json!({ "run": page_of(saved).run_data(&self.entry(None)), "faults": [] });
        }
        let trial = self.tuning.with(edits);
        let (mut replay, _) = trial.scenario.rerun(false);
        // Of a huge level, the page has only the piece that the saved run was near.
        replay.shapes.clone_from(&saved.shapes);
        // Most channels are just as they were, and comparing takes a while.
        let differs = |index| saved.motion.tracks.get(index) != replay.motion.tracks.get(index);
        let [before, after] = [saved, &replay]
            .map(|it| Stored { motion: Some(channels(&it.motion, &differs)), ..Stored::default() });
        let mut run =
            page_of(&replay).run_data(&self.entry(Some(Change::between(&before, &after))));
        run.iter_mut().for_each(|run| run["before"] = packed.as_str().into());
        json!({ "run": run, "faults": trial.faults })
    }

    /// Its metrics and expectations.
    pub fn outcome(&self, edits: &[Edit]) -> Value {
        let saved = self.measured.get_or_init(|| Measured::of(self.tuning.saved()));
        let tried = (!edits.is_empty()).then(|| Measured::of(&self.tuning.with(edits).scenario));
        let (before, Measured(after, failures)) =
            (tried.as_ref().map(|_| &saved.0), tried.as_ref().unwrap_or(saved));
        let change = before.map(|before| Change::between(before, after));
        let page = Page { before, after: Some(after), ..Page::default() };
        json!({
            "summary": page.summary(&Entry { problems: failures.clone(), ..self.entry(change) }),
            "metrics": page.metrics(),
            "expectations": self.tuning.saved().expectations(),
            "failures": failures.len(),
        })
    }
}
