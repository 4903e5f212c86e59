use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use eyeline::settings::{Document, shared_files};

use crate::{Problem, Simulator};

/// What some files and folders hold, each list in the order of its paths.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// Each file given, and each `.ron` file under a folder given, but for shared settings.
    pub scenarios: Vec<PathBuf>,
    /// The `.snap` files under those folders that have no scenario.
    pub orphans: Vec<PathBuf>,
    /// What could not be listed.
    pub problems: Vec<Problem>,
}

/// Lists scenarios. Within folders, hidden entries and `target` are passed over. A file without a
/// `duration` that another starts `from:` is shared settings.
#[must_use]
pub fn discover(paths: &[impl AsRef<Path>]) -> Found {
    let (mut found, disk) = (list_files(paths), Simulator::default());
    let (mut shared, mut waiting) = (BTreeSet::new(), found.scenarios.clone());
    while let Some(path) = waiting.pop() {
        for named in shared_files(&path, &disk.read(&path).unwrap_or_default()) {
            if named.canonicalize().is_ok_and(|real| shared.insert(real)) {
                waiting.push(named);
            }
        }
    }
    let has_duration = |path: &Path| {
        let text = disk.read(path).unwrap_or_default();
        // One that goes in a circle, or names a missing file, is run so that it says so.
        Document::load(path, &text, &mut |path| disk.read_bytes(path))
            .map_or(true, |document| document.root().get(&["duration"]).is_some())
    };
    found.scenarios.retain(|path| {
        !path.canonicalize().is_ok_and(|real| shared.contains(&real)) || has_duration(path)
    });
    found
}

/// As [`discover`], but without reading any file, so shared settings are listed as scenarios.
#[must_use]
pub fn list_files(paths: &[impl AsRef<Path>]) -> Found {
    let (mut found, mut visited, mut snapshots) = (Found::default(), BTreeSet::new(), Vec::new());
    let mut waiting: Vec<(PathBuf, bool)> =
        paths.iter().rev().map(|path| (path.as_ref().to_owned(), true)).collect();
    while let Some((path, was_given)) = waiting.pop() {
        let has_extension = |wanted| has_extension(&path, wanted);
        // Links may lead back to a folder, or to a file a second time.
        if path.canonicalize().is_ok_and(|real| !visited.insert(real)) {
            continue;
        }
        if path.is_dir() {
            match std::fs::read_dir(&path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
                Ok(mut entries) => {
                    entries.retain(|entry| {
                        !entry.file_name().as_encoded_bytes().starts_with(b".")
                            && entry.file_name() != "target"
                    });
                    entries.sort_by_key(|entry| std::cmp::Reverse(entry.file_name()));
                    waiting.extend(entries.iter().map(|entry| (entry.path(), false)));
                }
                Err(error) => {
                    found.problems.push(Problem::new(&path, format!("can't be listed: {error}")))
                }
            }
        } else if has_extension("snap") && was_given {
            found.problems.push(Problem::new(&path, "is a snapshot; give the scenario beside it"));
        } else if has_extension("snap") {
            snapshots.push(path);
        } else if was_given || has_extension("ron") {
            found.scenarios.push(path);
        }
    }
    found.scenarios.sort();
    let owned: BTreeSet<_> =
        found.scenarios.iter().map(|scenario| scenario.with_extension("snap")).collect();
    found.orphans = snapshots
        .into_iter()
        .filter(|snapshot| !owned.contains(snapshot) && !snapshot.with_extension("ron").exists())
        .collect();
    found
}

/// In any letter case, since Windows and macOS don't tell `a.ron` from `A.RON`.
#[must_use]
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
