//! A folder of scenarios as one insta test.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use eyeline::settings::decode;

use crate::review::{Change, Stored};
use crate::{Problem, Simulator, Snapshot, discover};

/// Runs every scenario under a folder of the calling package, and checks its expectations and its
/// snapshot. The package needs `insta` among its dev-dependencies.
///
/// The snapshots are the files that `eyeline simulate` uses, and `cargo insta review` works on
/// them. A second argument is a [`Simulator`], for a game's own kinds of camera.
///
/// ```no_run
/// #[test]
/// fn scenarios() {
///     eyeline_sim::assert_scenarios!("scenarios");
/// }
/// ```
#[macro_export]
macro_rules! assert_scenarios {
    ($folder:expr $(,)?) => {
        $crate::assert_scenarios!($folder, $crate::Simulator::default())
    };
    ($folder:expr, $simulator:expr $(,)?) => {
        $crate::assert_each(
            &::std::path::Path::new(::std::env!("CARGO_MANIFEST_DIR")).join($folder),
            &$simulator,
            &|folder, name, snapshot| {
                ::insta::with_settings!({
                    snapshot_path => folder,
                    snapshot_suffix => "",
                    prepend_module_to_snapshot => false,
                    omit_expression => true,
                    raw_info => &::insta::internals::Content::Seq(
                        snapshot.settings.iter().map(|line| line.as_str().into()).collect(),
                    ),
                }, {
                    ::insta::assert_snapshot!(name, snapshot.body);
                });
            },
        )
    };
}

/// Takes a snapshot's folder and name, and panics if insta does not pass it.
type Assert<'a> = &'a dyn Fn(&Path, &str, &Snapshot);

#[doc(hidden)]
#[track_caller]
pub fn assert_each(folder: &Path, simulator: &Simulator, assert: Assert<'_>) {
    let found = discover(&[folder]);
    let mut faults: Vec<String> = found.problems.iter().map(ToString::to_string).collect();
    for orphan in &found.orphans {
        faults.push(Problem::new(orphan, "is a snapshot without a scenario").to_string());
    }
    for path in &found.scenarios {
        if let Err(problem) = check(path, simulator, assert, &mut faults) {
            faults.push(problem.to_string());
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
    assert!(!found.scenarios.is_empty(), "{} holds no scenario", folder.display());
}

fn check(
    path: &Path,
    simulator: &Simulator,
    assert: Assert<'_>,
    faults: &mut Vec<String>,
) -> Result<(), Problem> {
    let outcome = simulator.load(path)?.run();
    faults.extend(outcome.failures.iter().map(ToString::to_string));
    let (snapshot, stored_path) = (outcome.snapshot, path.with_extension("snap"));
    let wrong = |message| Problem::new(&stored_path, message);
    let mut summary = format!("new      {}", path.display());
    if let Ok(bytes) = simulator.read_bytes(&stored_path) {
        let stored = decode(&bytes);
        // insta reads neither UTF-16 nor a byte order mark, and cargo-insta never deletes such a file.
        // Any other must reach insta, which would otherwise count it as unreferenced.
        let suits_insta = bytes.starts_with(b"---\n") || bytes.starts_with(b"---\r\n");
        if snapshot.matches(&stored).map_err(wrong)? && !suits_insta {
            return Ok(());
        }
        let [before, after] = [stored, snapshot.to_file(None)].map(|file| Stored::parse(&file));
        let change = Change::between(&before.map_err(wrong)?, &after.map_err(wrong)?);
        summary = format!("changed  {}\n{change}", path.display());
    }
    let (folder, name) = (path.with_file_name(""), path.file_stem().unwrap_or_default());
    // One changed snapshot must not hide the others.
    if catch_unwind(AssertUnwindSafe(|| assert(&folder, &name.to_string_lossy(), &snapshot)))
        .is_err()
    {
        faults.push(summary);
    }
    Ok(())
}
