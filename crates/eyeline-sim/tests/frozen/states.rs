//! Each thing that can be saved alone, as version 1 wrote it in RON and in JSON.

use std::collections::BTreeMap;

use eyeline::journal::Journal;
use eyeline::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::game::{Ending, Playable, SECOND_SECOND, kinds};

pub trait State: Playable + Serialize + DeserializeOwned {}

impl<T: Playable + Serialize + DeserializeOwned> State for T {}

/// Calls `$check::<Type>(name)` for each frozen state.
macro_rules! for_each_state {
    ($check:ident) => {
        $check::<FirstPerson>("first_person");
        $check::<FreeFlight>("free_flight");
        $check::<Orbit>("orbit");
        $check::<Tracking>("tracking");
        $check::<Group>("group");
        $check::<TwoShot>("two_shot");
        $check::<Rail>("rail");
        $check::<Shake>("shake");
        $check::<Director>("director");
        $check::<Walker>("walker");
        $check::<Controls>("controls");
        $check::<Gaze>("gaze");
        $check::<Gaze>("smooth_gaze");
        $check::<Crowd>("crowd");
        $check::<Stage>("custom_stage");
    };
}

pub(crate) use for_each_state;

pub fn file(name: &str) -> String {
    let path = format!("{}/tests/frozen/1/states/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

/// Compares with where the release was a second after the save.
fn assert_ends_as_it_did(name: &str, [position, direction]: Ending) {
    let endings: BTreeMap<String, Ending> = ron::from_str(&file("endings.ron")).unwrap();
    let [expected_position, expected_direction] = endings[name];
    // Where the eyes land within a face is left to chance, and so to any later model of it.
    let degrees = if ["gaze", "crowd"].contains(&name) { 2.0 } else { 0.01 };
    assert!(position.abs_diff_eq(expected_position, 1e-4), "{name}: {position}");
    let miss = Angle::between(direction, expected_direction).to_degrees();
    assert!(miss < degrees, "{name}: {miss} degrees");
}

#[test]
fn each_goes_on_as_it_did_in_the_release() {
    fn check<T: State>(name: &str) {
        let from_ron: T = ron::from_str(&file(&format!("{name}.ron"))).unwrap();
        let from_json: T = serde_json::from_str(&file(&format!("{name}.json"))).unwrap();
        let endings = [from_ron, from_json].map(|mut state| state.play(SECOND_SECOND));
        assert_eq!(endings[0], endings[1], "{name}");
        assert_ends_as_it_did(name, endings[0]);
    }
    for_each_state!(check);
}

/// Later versions may write more fields beside the old ones.
fn assert_holds(new: &Value, old: &Value, path: &str) {
    match (old, new) {
        (Value::Object(fields), _) => fields
            .iter()
            .for_each(|(key, old)| assert_holds(&new[key], old, &format!("{path}.{key}"))),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_holds(new, old, path))
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

#[test]
fn each_opens_whole() {
    fn check<T: State>(name: &str) {
        let old = file(&format!("{name}.json"));
        let new = serde_json::to_string(&serde_json::from_str::<T>(&old).unwrap()).unwrap();
        assert_holds(&new.parse().unwrap(), &old.parse().unwrap(), name);
    }
    for_each_state!(check);
}

#[test]
fn each_goes_through_a_format_without_field_names() {
    fn check<T: State>(name: &str) {
        let mut state: T = ron::from_str(&file(&format!("{name}.ron"))).unwrap();
        let mut copy: T = postcard::from_bytes(&postcard::to_allocvec(&state).unwrap()).unwrap();
        assert_eq!(copy.play(SECOND_SECOND), state.play(SECOND_SECOND), "{name}");
    }
    for_each_state!(check);
}

#[test]
fn a_journal_with_a_custom_camera_replays_from_its_saved_state() {
    let journal = Journal::parse(file("custom_stage.journal").as_bytes()).unwrap();
    assert_eq!(journal.lost_state(kinds()).unwrap(), [""; 0]);
    let stage = journal.replay(kinds(), |_| {}).unwrap();
    let view = stage.view(stage.id("screen").unwrap()).unwrap();
    assert_ends_as_it_did("custom_stage", [view.position, view.forward()]);
}
