//! Asking git, in the forms that its settings and odd file names don't change.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use eyeline::settings::decode;
use eyeline_sim::{Problem, has_extension};

pub struct Repository {
    pub root: PathBuf,
    commit: String,
    /// The object of each file in that commit.
    objects: BTreeMap<PathBuf, String>,
}

fn git<A: AsRef<OsStr>>(arguments: impl IntoIterator<Item = A>) -> Result<Vec<u8>, Problem> {
    let output = Command::new("git")
        .args(["--literal-pathspecs", "--no-optional-locks"])
        .args(arguments)
        .output()
        .map_err(|error| {
            Problem::new("git", format!("can't be run, and `diff` needs it: {error}"))
        })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(Problem::new("git", said.trim().trim_start_matches("fatal: ")))
}

fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

impl Repository {
    /// The one around the current folder.
    pub fn open(revision: &str) -> Result<Self, Problem> {
        let root = git(["rev-parse", "--show-toplevel"])?;
        let root = path_of(root.strip_suffix(b"\n").unwrap_or(&root));
        let commit =
            git(["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
                .map_err(|_| {
                Problem::new(
                    format!("--base {revision}"),
                    "is not a commit here; a shallow clone may have to fetch it first",
                )
            })?;
        let commit = String::from_utf8_lossy(&commit).trim().to_owned();
        let tree = git(["ls-tree", "-r", "-z", "--full-tree", &commit])?;
        // Each is `MODE TYPE OBJECT`, a tab and the path.
        let objects = tree.split(|byte| *byte == 0).filter_map(|line| {
            let (about, path) = line.split_at(line.iter().position(|byte| *byte == b'\t')?);
            let (_, object) = str::from_utf8(about).ok()?.split_once(" blob ")?;
            Some((path_of(&path[1..]), object.to_owned()))
        });
        Ok(Self { root, commit, objects: objects.collect() })
    }

    /// `None` if the commit has no such file.
    pub fn old_text(&self, path: &Path) -> Result<Option<String>, Problem> {
        let text = |object: &String| git(["cat-file", "blob", object]).map(|bytes| decode(&bytes));
        self.objects.get(path).map(text).transpose()
    }

    /// The paths that a command lists within `paths`, where a scenario stands for its snapshots.
    fn list(&self, command: &[&str], paths: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
        let mut within = Vec::from_iter(paths.is_empty().then(|| self.root.clone()));
        for path in paths {
            if has_extension(path, "ron") {
                within.extend(["snap", "snap.new"].map(|extension| path.with_extension(extension)));
            } else {
                within.push(path.clone());
            }
        }
        let command = command.iter().chain(&["--"]).map(OsStr::new);
        let listed = git(command.chain(within.iter().map(|path| path.as_os_str())))?;
        Ok(listed.split(|byte| *byte == 0).filter(|it| !it.is_empty()).map(path_of).collect())
    }

    /// Those that were changed, added or removed, whether or not that is staged.
    pub fn changed_snapshots(&self, paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>, Problem> {
        let diff = ["diff", "--name-only", "-z", "--no-renames", "--no-relative", &self.commit];
        for path in paths.iter().filter(|path| !path.exists()) {
            if self.list(&diff, std::slice::from_ref(path))?.is_empty() {
                return Err(Problem::new(path, "is neither here nor in that revision"));
            }
        }
        let untracked = ["ls-files", "-z", "--full-name", "--others", "--exclude-standard"];
        let listed = self.list(&diff, paths)?.into_iter().chain(self.list(&untracked, paths)?);
        Ok(listed.filter(|path| path.extension().is_some_and(|it| it == "snap")).collect())
    }

    /// How many tracked scenarios have a `.snap.new`.
    pub fn pending_snapshots(&self, paths: &[PathBuf]) -> Result<usize, Problem> {
        let tracked = self.list(&["ls-files", "-z", "--full-name"], paths)?;
        let snapshots =
            tracked.iter().filter(|path| path.extension().is_some_and(|it| it == "snap"));
        Ok(snapshots
            .filter(|path| self.root.join(path).with_extension("snap.new").exists())
            .count())
    }
}
