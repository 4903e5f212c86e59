//! What `assert_scenarios!` does around insta.

use std::cell::RefCell;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use eyeline_sim::{Simulator, assert_each};

#[test]
fn every_fault_is_named_and_a_windows_snapshot_passes() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("suite");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let still =
        |x: u32| format!(r#"(duration: 1, cameras: {{"c": FirstPerson(position: ({x}, 0, 0))}})"#);
    let snapshot = Simulator::default().parse("", &still(1)).unwrap().run().snapshot.to_file(None);
    for (name, scenario, snapshot) in [
        ("changed", still(3), snapshot.clone()),
        ("conflicted", still(1), snapshot.replace("info:", "=======\ninfo:")),
        ("crlf", still(1), snapshot.replace('\n', "\r\n")),
        ("newer", still(1), snapshot.replace("snapshot 1", "snapshot 2")),
        ("other", still(4), snapshot.clone()),
        ("windows", still(1), format!("\u{feff}{}", snapshot.replace('\n', "\r\n"))),
    ] {
        fs::write(folder.join(name).with_extension("ron"), scenario).unwrap();
        fs::write(folder.join(name).with_extension("snap"), snapshot).unwrap();
    }

    let asked = RefCell::new(Vec::new());
    let panic = catch_unwind(AssertUnwindSafe(|| {
        assert_each(&folder, &Simulator::default(), &|_, name, _| {
            asked.borrow_mut().push(name.to_owned());
            panic!("insta refuses it");
        });
    }));
    let message = panic.unwrap_err().downcast::<String>().unwrap();
    assert_eq!(asked.into_inner(), ["changed", "crlf", "other"]);
    for part in ["+2.000 m", "merge conflict marker", "upgrade eyeline", "+3.000 m"] {
        assert!(message.contains(part), "{message}");
    }
}
