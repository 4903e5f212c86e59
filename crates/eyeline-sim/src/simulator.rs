use std::cell::{Cell, RefCell};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eyeline::journal::Journal;
use eyeline::settings::{self, Document, FileError};
use eyeline::stage::CameraKinds;
use eyeline_gltf::{Model, read_mesh};
use eyeline_math::{Mesh, SettingsError, text};

use crate::measure::checks::Check;
use crate::measure::flaws::FlawCheck;
use crate::plan::{Fault, Plan};
use crate::read::disk;
use crate::read::format::{File, Recorded, check_version, untimed_event};
use crate::read::kept::Kept;
use crate::snapshot::fingerprint;
use crate::{Problem, Scenario, Trajectory};

type Files = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;

/// Loads scenarios.
///
/// ```
/// // Files can come from anywhere. `Simulator::default()` reads them from the disk.
/// let simulator = eyeline_sim::Simulator::default().with_files(|_path| Ok(b"(duration: -1)".to_vec()));
/// let problem = simulator.load("wrong.ron").unwrap_err();
/// assert_eq!((problem.line, &*problem.message), (Some(1), "`duration` must be more than 0, not -1"));
/// ```
#[derive(Clone)]
pub struct Simulator {
    pub(crate) kinds: CameraKinds,
    files: Arc<Files>,
    #[cfg(feature = "authoring")]
    pub(crate) levels: crate::read::transcript::Levels,
    pub(crate) kept: Kept,
}

impl std::fmt::Debug for Simulator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Simulator").field("kinds", &self.kinds).finish_non_exhaustive()
    }
}

/// The file that `path` means by `name`.
pub(crate) fn beside(path: &Path, name: &str) -> PathBuf {
    path.with_file_name("").join(name.replace('\\', "/"))
}

/// A model's bytes for its fingerprint. git may give a `.gltf` other line endings on another system.
fn without_line_endings(model: Vec<u8>) -> Vec<u8> {
    if model.starts_with(b"glTF") { model } else { settings::decode(&model).into() }
}

impl Default for Simulator {
    /// It reads from the disk, and knows the built-in cameras.
    fn default() -> Self {
        Self {
            kinds: CameraKinds::default(),
            files: Arc::new(disk::read),
            #[cfg(feature = "authoring")]
            levels: Default::default(),
            kept: Kept::default(),
        }
    }
}

impl Simulator {
    /// With a game's own kinds of camera, which scenarios use as `Custom(kind: ..)`.
    #[must_use]
    pub fn with_kinds(self, kinds: CameraKinds) -> Self {
        Self { kinds, ..self }
    }

    /// Reading every file through `read` instead of from the disk.
    #[must_use]
    pub fn with_files(
        self,
        read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { files: Arc::new(read), ..self }
    }

    /// The bytes of a file, from wherever it reads.
    pub fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        (self.files)(path)
    }

    /// The text of a file, in any common encoding.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<String, Problem> {
        let text = settings::decode(&self.read_plain(path.as_ref())?);
        // Zeros at the end are those of a file that a crash cut short, and its reader says where.
        if text.trim_end_matches('\0').bytes().take(1024).filter(|byte| *byte < 8).count() > 1 {
            return Err(Problem::new(path, "is a binary file, and text is needed here"));
        }
        Ok(text)
    }

    /// The bytes of a file that is neither an archive nor a pointer to the real one.
    fn read_plain(&self, path: &Path) -> Result<Vec<u8>, Problem> {
        let bytes = (self.files)(path)
            .map_err(|error| Problem::new(path, format!("can't be read: {error}")))?;
        text::wrapper(&bytes).map_or(Ok(bytes), |problem| Err(Problem::new(path, problem)))
    }

    pub(crate) fn read_beside(&self, path: &Path, name: &str) -> io::Result<Vec<u8>> {
        (self.files)(&beside(path, name))
    }

    /// Reads a glTF, GLB or VRM file.
    pub fn model(&self, path: impl AsRef<Path>) -> Result<Model, Problem> {
        let path = path.as_ref();
        let bytes = self.read_plain(path)?;
        Model::parse(&bytes, &|name| self.read_beside(path, name))
            .map_err(|error| Problem::new(path, error))
    }

    /// Reads the triangles of a glTF, GLB or OBJ file.
    pub fn mesh(&self, path: impl AsRef<Path>) -> Result<Mesh, Problem> {
        let path = path.as_ref();
        let bytes = self.read_plain(path)?;
        read_mesh(&path.to_string_lossy(), &bytes, &|name| self.read_beside(path, name))
            .map_err(|error| Problem::new(path, error))
    }

    /// Reads and checks a scenario, and the files that it names.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scenario, Problem> {
        self.parse(&path, &self.read(&path)?)
    }

    /// The same from text. `path` goes into messages, and the files that it names are beside it.
    pub fn parse(&self, path: impl AsRef<Path>, text: &str) -> Result<Scenario, Problem> {
        let path = path.as_ref();
        disk::check_size(text.len() as u64, disk::LARGEST_RON)
            .map_err(|error| Problem::new(path, error))?;
        let document = Document::load(path, text, &mut |path| self.read_bytes(path))?;
        let here = |error: SettingsError| Problem::from(document.blame(&error));
        let file: File = document.read().map_err(|error: FileError| {
            // A newer file is likely to have fields that are unknown here, and those are not the cause.
            let version = document.root().get(&["version"]).and_then(|it| it.text().parse().ok());
            version
                .and_then(|it| check_version(it).err())
                .map_or_else(|| untimed_event(&document).unwrap_or(error).into(), here)
        })?;

        let in_file = |problem: Problem| {
            SettingsError::new(format!("({}) {}", problem.path.display(), problem.message))
                .within("file")
        };
        let files = Cell::new(None);
        let note = |bytes: &[u8]| files.set(Some(fingerprint(files.get().unwrap_or(0), bytes)));
        let note_file = |path: &Path, bytes: &dyn Fn() -> Vec<u8>| {
            let so_far = files.get().unwrap_or(0);
            files.set(self.kept.get(path, so_far, || Ok(fingerprint(so_far, &bytes()))).ok());
        };
        let model = |file: &str| {
            let path = beside(path, file);
            note_file(&path, &|| without_line_endings(self.read_bytes(&path).unwrap_or_default()));
            self.kept.get(&path, 0, || self.model(&path).map(Arc::new)).map_err(in_file)
        };
        let mesh = |file: &str| {
            let path = beside(path, file);
            let mesh = self.kept.get(&path, 0, || self.mesh(&path)).map_err(in_file)?;
            note(&mesh.content().to_le_bytes());
            Ok(mesh)
        };
        let path_notes = RefCell::new(Vec::new());
        let read = |recorded: &Recorded| {
            let path = beside(path, &recorded.file);
            let text: Arc<str> =
                self.kept.get(&path, 0, || self.read(&path).map(Arc::from)).map_err(in_file)?;
            note_file(&path, &|| text.as_bytes().into());
            let settings = recorded.path_settings();
            let read = || {
                Trajectory::read(&text, &settings).map_err(|error| Problem::at(&path, &text, error))
            };
            let way = fingerprint(0, format!("{settings:?}").as_bytes());
            let trajectory = self.kept.get(&path, way, read).map_err(Fault::Elsewhere)?;
            let doubt = trajectory.note().map(|doubt| format!("{}: {doubt}", path.display()));
            path_notes.borrow_mut().extend(doubt);
            Ok(trajectory)
        };
        let journal = file.recording.as_ref().map(|recording| {
            let path = beside(path, &recording.file);
            let bytes = self
                .read_plain(&path)
                .map_err(|problem| here(in_file(problem).within("recording")))?;
            note_file(&path, &|| settings::decode(&bytes).into());
            let parse = || Journal::parse(&bytes).map_err(|error| Problem::new(&path, error));
            self.kept.get(&path, 0, || parse().map(Arc::new))
        });
        let journal = journal.transpose()?;
        let plan = Plan::new(file, journal.as_deref(), &self.kinds, &read, &model, &mesh).map_err(
            |fault| match fault {
                Fault::Here(error) => here(error),
                Fault::Elsewhere(problem) => problem,
            },
        )?;
        (0..plan.file.expect.len())
            .try_for_each(|index| {
                Check::all(&plan, index).and(FlawCheck::all(&plan, index)).map(drop)
            })
            .map_err(here)?;
        let (path, files, path_notes) = (path.to_owned(), files.get(), path_notes.take());
        Ok(Scenario { path, document, files, path_notes, plan, simulator: self.clone() })
    }
}
