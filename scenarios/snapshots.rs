//! Every scenario against the same `.snap` file that `cargo xtask simulate` uses.

#[test]
fn scenarios_meet_their_expectations_and_match_their_snapshots() {
    eyeline_sim::assert_scenarios!("");
}
