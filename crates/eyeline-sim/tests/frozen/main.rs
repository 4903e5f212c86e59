//! A file of each stored format, as version 1 wrote it. Users keep such files, so these are never
//! edited or made anew: a change that breaks one needs a migration.

mod damage;
mod game;
mod states;

use eyeline::journal::Journal;
use eyeline::prelude::*;
use eyeline::settings;
use eyeline_sim::Simulator;
use eyeline_sim::review::{Change, Stored};

fn simulator() -> Simulator {
    Simulator::default().with_files(|path| match path.to_str() {
        Some("walk.tum") => Ok(b"0 0 0 0 0 0 0 1\n4 4 0 0 0 0 0 1\n".to_vec()),
        _ => Ok(include_bytes!("1/play.journal").to_vec()),
    })
}

/// Both files of play began 1 s into the same game, in which W is held and the cart drives on.
fn assert_two_seconds_in(stage: &Stage) {
    let position = |name: &str| stage.pose(stage.id(name).unwrap()).position;
    assert!(position("cart").abs_diff_eq([2.0, 1.5, 0.0].into(), 1e-6));
    assert!(position("eyes").abs_diff_eq([0.0, 1.6, -2.8].into(), 1e-4));
    // The wall at z = 2 holds the camera back by its radius.
    assert!((position("chase").z - 1.8).abs() < 0.01);
    assert_eq!(stage.attending(stage.id("guide").unwrap()), stage.id("eyes"));
    assert!(stage.controls().is_toggled("crouch"));
}

#[test]
fn a_scenario_meets_its_expectations() {
    for text in [include_str!("1/scenario.ron"), include_str!("1/play.ron")] {
        assert_eq!(simulator().parse("frozen.ron", text).unwrap().run().failures, []);
    }
}

#[test]
fn a_snapshot_gives_up_its_settings_metrics_and_motion() {
    let stored = Stored::parse(include_str!("1/scenario.snap")).unwrap();
    assert!(stored.settings.contains(&["player", "speed", "2"].map(String::from)));
    let is_speed =
        |it: &&eyeline_sim::review::Metric| it.part == "headset" && it.name == "peak_speed";
    assert_eq!(stored.metrics.iter().find(is_speed).unwrap().value.parse(), Ok(1.0));
    let motion = stored.motion.unwrap();
    let track =
        motion.tracks.iter().find(|track| track.owner == "headset" && track.field == "x").unwrap();
    assert!((track.at(motion.times.len() - 1).unwrap() - 3.0).abs() < 1e-4);
}

#[test]
fn a_setting_that_is_only_new_is_not_taken_for_a_cause() {
    let stored = Stored::parse(include_str!("1/scenario.snap")).unwrap();
    let scenario = simulator().parse("frozen.ron", include_str!("1/scenario.ron")).unwrap();
    let today = Stored::parse(&scenario.run().snapshot.to_file(None)).unwrap();
    assert!(today.settings.len() > stored.settings.len());
    let causes = Change::between(&stored, &today).settings;
    assert_eq!(causes, []);
}

#[test]
fn settings_keep_every_field() {
    let text = include_str!("1/settings.ron");
    let read: StageSettings = settings::from_str(text).unwrap();
    let written = settings::to_string(&read).unwrap();
    // Later versions may write more fields between these.
    let mut lines = written.lines();
    for line in text.lines() {
        assert!(lines.any(|other| other == line), "{line}");
    }
}

#[test]
fn a_saved_stage_goes_on() {
    let mut stage: Stage = ron::from_str(include_str!("1/stage.ron")).unwrap();
    stage.move_to(stage.id("cart").unwrap(), Pose::at([2.0, 1.5, 0.0])).unwrap();
    stage.advance_to(2.0, &Solid::cuboid([-9.0, 0.0, 2.0], [9.0, 3.0, 3.0]));
    assert_two_seconds_in(&stage);
}

#[test]
fn a_journal_replays_from_its_saved_state() {
    let journal = Journal::parse(include_bytes!("1/play.journal")).unwrap();
    assert_eq!(journal.lost_state(Default::default()).unwrap(), [""; 0]);
    assert_two_seconds_in(&journal.replay(Default::default(), |_| {}).unwrap());
}
