//! Every scenario against the same `.snap` file that `cargo xtask simulate` uses.

use eyeline_sim::Simulator;

#[test]
fn scenarios_meet_their_expectations_and_match_their_snapshots() {
    eyeline_sim::assert_scenarios!("");
}

#[test]
fn the_scenarios_in_the_docs_pass() {
    let pages = [
        include_str!("../README.md"),
        include_str!("../docs/scenarios.md"),
        include_str!("../docs/gaze.md"),
        include_str!("../docs/collision.md"),
    ];
    let floor = "v 0 0 -99\nv -99 0 99\nv 99 0 99\nf 1 2 3";
    let simulator = Simulator::default().with_files(|_| Ok(floor.into()));
    for page in pages {
        let text = page.split_once("```ron\n").unwrap().1.split_once("```").unwrap().0;
        let text = text.replace("level.glb", "floor.obj");
        assert_eq!(simulator.parse("docs.ron", &text).unwrap().run().failures, []);
    }
}
