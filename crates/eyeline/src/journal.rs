//! What a [`Stage`] was given while it [recorded](Stage::record), read back.
//!
//! `eyeline new --from` makes a scenario of a journal. A game can also replay one itself:
//!
//! ```
//! use eyeline::journal::Journal;
//! use eyeline::prelude::*;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("play.journal");
//! let mut stage = Stage::new(StageSettings::default().with_part("eyes", FirstPersonSettings::default()))?;
//! stage.record(std::fs::File::create_new(&path)?)?;
//! stage.push(0.25, InputEvent::Press(Button::KeyW))?;
//! stage.advance_to(1.0, &OpenSpace);
//! stage.stop_recording()?;
//!
//! let journal = Journal::parse(&std::fs::read(&path)?)?;
//! let replayed = journal.replay(Default::default(), |_stage| {})?;
//! assert_eq!(replayed.view(replayed.id("eyes").unwrap()), stage.view(stage.id("eyes").unwrap()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Reading and writing a journal takes RON code for every kind of part, which is slow to compile.
// Whatever leads to that code is generic or `inline`, so only a program that calls it compiles it.

mod entry;
mod lines;
mod nearby;
mod recorder;
mod resume;
mod start;

use std::fmt;

use eyeline_math::settings::require;
use eyeline_math::{Mesh, OpenSpace, SettingsError, Validate};

pub use self::entry::{Entry, Frame, Solids, sight};
use self::lines::{Reader, Writer};
pub use self::start::{PartStart, Start};
use crate::Stage;
use crate::stage::{CameraKinds, Obstacle, RecordedMesh};

/// A recording: how a stage stood, and all that it was given in each frame from then on.
///
/// ```
/// use eyeline::journal::{Entry, Journal};
/// use eyeline::prelude::*;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("play.journal");
/// # let mut stage = Stage::new(StageSettings::default())?;
/// # stage.record(std::fs::File::create_new(&path)?)?;
/// # stage.push(0.25, InputEvent::Press(Button::KeyW))?;
/// # stage.advance_to(1.0, &OpenSpace);
/// let journal = Journal::parse(&std::fs::read(path)?)?;
///
/// // What `replay` does, for a tool that wants to step in.
/// let absent: Vec<_> = journal.start().absent().cloned().collect();
/// let mut stage = Stage::with_absent(journal.start().settings(), Default::default(), &absent)?;
/// journal.start().resume(&mut stage, true);
/// for frame in journal.frames() {
///     frame.entries.iter().for_each(|entry| entry.give_to(&mut stage));
///     stage.advance_to(frame.end, &OpenSpace);
/// }
/// assert!(matches!(journal.frames()[0].entries[..], [Entry::At(0.25, Command::Input(_))]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Journal {
    start: Start,
    frames: Vec<Frame>,
    is_cut_short: bool,
    /// The triangles that it was given for what it knows only by content.
    meshes: Vec<Mesh>,
}

/// Why a journal can't be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JournalError {
    /// The line at fault, from 1.
    pub line: usize,
    /// The cause.
    pub message: String,
}

impl JournalError {
    fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

impl fmt::Display for JournalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} {}", self.line, self.message)
    }
}

impl std::error::Error for JournalError {}

fn wrong(line: usize) -> impl Fn(SettingsError) -> JournalError {
    move |error| JournalError::new(line, format!("is wrong: {error}"))
}

impl Journal {
    /// The most seconds that one may hold, a day.
    pub const LONGEST: f64 = 86_400.0;

    /// Reads and checks a journal's file. If a crash cut its last line short, that frame is left out.
    #[inline]
    pub fn parse(bytes: &[u8]) -> Result<Self, JournalError> {
        let text = lines::decode(bytes);
        let mut reader = Reader::new(&text)?;
        let start: Start = reader.next()?.ok_or_else(|| {
            JournalError::new(2, "is missing or cut short, so the journal holds nothing")
        })?;
        start.validate().map_err(wrong(reader.line))?;

        let (mut frames, mut time, mut solids) = (Vec::new(), start.time, 0);
        let advice = |mut error: JournalError, time: f64| {
            error.message += &format!(
                "; the lines before it hold {:.1} s, and can be used if the rest is deleted",
                time - start.time
            );
            error
        };
        while let Some(frame) = reader.next::<Frame>().map_err(|error| advice(error, time))? {
            let is_short = || {
                require(frame.end - start.time <= Self::LONGEST, || {
                    format!("is beyond the limit of {} s, a day", Self::LONGEST)
                })
            };
            let checked = frame.check(time, &mut solids).and_then(|()| is_short());
            checked.map_err(|error| advice(wrong(reader.line)(error), time))?;
            time = frame.end;
            frames.push(frame);
        }
        Ok(Self { start, frames, is_cut_short: reader.is_cut_short, meshes: Vec::new() })
    }

    /// With the triangles of a mesh that was in play. A journal holds only their hash, and can't be
    /// replayed without them. A mesh with other triangles is of no use to it, whatever its name.
    #[must_use]
    pub fn with_mesh(mut self, mesh: Mesh) -> Self {
        self.meshes.push(mesh);
        self
    }

    /// Each use of a mesh that it still lacks: its line, and the name that the game had for it.
    pub fn missing_meshes(&self) -> impl Iterator<Item = (usize, &str)> {
        // An obstacle without a content had no triangles in the game either.
        let lacks = |it: &&Obstacle| {
            matches!(it, Obstacle::Mesh { content: Some(_), .. })
                && !self.meshes.iter().any(|mesh| it.accepts(mesh))
        };
        let own = self.start.obstacles.iter().filter(lacks).filter_map(|it| Some((2, it.file()?)));
        let scenery = self
            .scenery_meshes()
            .filter(|(_, it)| !self.meshes.iter().any(|mesh| it.accepts(mesh)));
        own.chain(scenery.map(|(line, it)| (line, &*it.file)))
    }

    /// Each use of a mesh of the game's own scene, with its line.
    pub fn scenery_meshes(&self) -> impl Iterator<Item = (usize, &RecordedMesh)> {
        self.frames.iter().zip(3..).flat_map(|(frame, line)| {
            let meshes = frame.entries.iter().flat_map(|entry| match entry {
                Entry::Meshes(meshes) => &meshes[..],
                _ => &[],
            });
            meshes.map(move |mesh| (line, mesh))
        })
    }

    /// The meshes that it was [given](Self::with_mesh).
    #[must_use]
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The seconds of play that it holds.
    #[must_use]
    pub fn duration(&self) -> f64 {
        self.frames.last().map_or(0.0, |frame| frame.end - self.start.time)
    }

    /// Plays it on a new stage, shows that to `each_frame` after every frame, and returns it.
    ///
    /// A part whose saved state this version can't read starts from where it stood instead; see
    /// [`lost_state`](Self::lost_state).
    pub fn replay(
        &self,
        kinds: CameraKinds,
        mut each_frame: impl FnMut(&Stage),
    ) -> Result<Stage, JournalError> {
        let mut stage = self.open(kinds)?.0;
        for frame in &self.frames {
            play(&mut stage, frame);
            each_frame(&stage);
        }
        Ok(stage)
    }

    /// A sentence for each saved state that this version can't read. With none, a replay starts
    /// exactly as the game stood.
    #[inline]
    pub fn lost_state(&self, kinds: CameraKinds) -> Result<Vec<String>, JournalError> {
        self.open(kinds).map(|(_, lost)| lost)
    }

    #[inline]
    fn open(&self, kinds: CameraKinds) -> Result<(Stage, Vec<String>), JournalError> {
        let absent: Vec<_> = self.start.absent().cloned().collect();
        let mut stage =
            Stage::with_absent(self.start.settings(), kinds, &absent).map_err(wrong(2))?;
        if let Some((line, file)) = self.missing_meshes().next() {
            return Err(JournalError::new(
                line,
                format!("needs the mesh {file:?}, which was not given"),
            ));
        }
        self.meshes.iter().for_each(|mesh| stage.restore_mesh(mesh));
        let lost = self.start.resume(&mut stage, true);
        Ok((stage, lost))
    }

    /// How the stage stood before the first frame.
    #[must_use]
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// In order.
    #[must_use]
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Whether its file ended in the middle of a line, as after a crash.
    #[must_use]
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// A journal of the frames that overlap the time between `from` and `to` seconds after its start.
    #[inline]
    pub fn span(&self, from: f64, to: f64, kinds: CameraKinds) -> Result<Self, JournalError> {
        let ends_by = |time: f64| {
            self.frames.partition_point(|frame| frame.end - self.start.time <= time + 1e-6)
        };
        let first = if from > 0.0 { ends_by(from) } else { 0 };
        let last = (ends_by(to - 2e-6) + 1).clamp(first, self.frames.len());
        let (skipped, mut frames) = (&self.frames[..first], self.frames[first..last].to_vec());
        let mut start = self.start.clone();
        if let Some(opening) = frames.first_mut().filter(|_| first > 0) {
            let mut stage = self.open(kinds)?.0;
            skipped.iter().for_each(|frame| play(&mut stage, frame));
            start = Start::of(&stage);
            let mut earlier = skipped.iter().flat_map(|frame| &frame.entries);
            let unlisted = earlier.find(|entry| matches!(entry, Entry::Unlisted)).cloned();
            let solids = Solids::between(&[], stage.geometry.scenery()).map(Entry::Solids);
            let meshes = Some(stage.geometry.scenery_meshes).filter(|meshes| !meshes.is_empty());
            let scenery = solids.into_iter().chain(meshes.map(Entry::Meshes)).chain(unlisted);
            opening.entries.splice(..0, scenery);
        }
        Ok(Self { start, frames, is_cut_short: false, meshes: self.meshes.clone() })
    }

    /// The bytes of its file, which [`parse`](Self::parse) reads back.
    #[inline]
    pub fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        let mut writer = Writer::new(Vec::new(), &self.start)?;
        self.frames.iter().try_for_each(|frame| writer.write(frame))?;
        Ok(writer.out)
    }
}

fn play(stage: &mut Stage, frame: &Frame) {
    frame.entries.iter().for_each(|entry| entry.give_to(stage));
    stage.advance_to(frame.end, &OpenSpace);
}
