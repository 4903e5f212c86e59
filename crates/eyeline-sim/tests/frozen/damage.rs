//! A save with one thing wrong is refused when it is loaded, or else runs on without a panic.

use eyeline::prelude::*;
use serde_json::{Value, json};

use crate::game::SECOND_SECOND;
use crate::states::{State, file, for_each_state};

/// The JSON pointer of each value that `is_wanted`.
fn places(value: &Value, pointer: &str, is_wanted: fn(&Value) -> bool) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(items) => (0..).map(|at: u32| at.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    let below =
        children.iter().flat_map(|(key, it)| places(it, &format!("{pointer}/{key}"), is_wanted));
    is_wanted(value).then(|| pointer.to_owned()).into_iter().chain(below).collect()
}

fn with<T: State>(sound: &Value, pointer: &str, value: Value) -> serde_json::Result<T> {
    let mut damaged = sound.clone();
    *damaged.pointer_mut(pointer).unwrap() = value;
    serde_json::from_value(damaged)
}

#[test]
fn no_wrong_number_flag_or_length_leads_to_a_panic() {
    fn check<T: State>(name: &str) {
        let sound: Value = file(&format!("{name}.json")).parse().unwrap();
        damage_each(name, &sound, |state: &mut T| {
            _ = state.play(SECOND_SECOND.start..SECOND_SECOND.start + 20)
        });
    }
    for_each_state!(check);
}

#[test]
fn nor_does_one_in_a_stage_that_avoids() {
    let settings = r#"(
        obstacles: [Box(min: (-9, 0, 1), max: (9, 3, 2)), Box(min: (-9, -1, -9), max: (9, 0, 9))],
        parts: {
            "hero": Walker(solid: ()),
            "chase": Composed(body: Orbit(target: "hero", height: 1.5), aim: Frame(), then: [Confine(), Collide(avoid: ())]),
        },
    )"#;
    let mut stage = Stage::new(eyeline::settings::from_str(settings).unwrap()).unwrap();
    stage.push(0.0, InputEvent::Press(Button::KeyS)).unwrap();
    stage.advance_to(0.31, &OpenSpace);
    let sound = serde_json::to_value(&stage).unwrap();
    damage_each("avoiding", &sound, |stage: &mut Stage| stage.advance_to(0.4, &OpenSpace));
}

fn damage_each<T: State>(name: &str, sound: &Value, play: impl Fn(&mut T)) {
    // Settings have tests of their own, and are most of a save.
    let all = places(sound, "", |_| true).into_iter().filter(|it| !it.contains("/settings/"));
    for pointer in all {
        let values = match sound.pointer(&pointer).unwrap() {
            Value::Number(number) if number.is_f64() => {
                vec![json!(0.0), json!(-9e17), json!(9e17)]
            }
            Value::Number(_) => vec![json!(0), json!(9), json!(u32::MAX), json!(u64::MAX)],
            Value::Bool(flag) => vec![json!(!flag)],
            Value::Array(items) if !items.is_empty() => {
                vec![json!([]), json!(items[1..]), json!([&items[..], &items[..1]].concat())]
            }
            _ => Vec::new(),
        };
        for value in values.into_iter().chain([Value::Null]) {
            // This shows only if the test fails, and then its last line names the damage.
            println!("{name}{pointer}");
            if let Ok(mut state) = with::<T>(sound, &pointer, value) {
                play(&mut state);
            }
        }
    }
}

#[test]
fn a_nan_anywhere_is_refused() {
    fn check<T: State>(name: &str) {
        let text = file(&format!("{name}.ron"));
        let is_digit = |letter: char| letter.is_ascii_digit() || "-.e".contains(letter);
        for (start, _) in text.match_indices([':', '(', ',', '[']) {
            let (before, rest) = text.split_at(start + 1);
            let number = rest.split(|letter| !is_digit(letter)).next().unwrap();
            // A custom camera's state is in quotes, and is its own affair.
            if number.contains('.') && before.matches('"').count() % 2 == 0 {
                let damaged = format!("{before}NaN{}", &rest[number.len()..]);
                let end = &before[before.len().saturating_sub(80)..];
                assert!(ron::from_str::<T>(&damaged).is_err(), "{name}, after {end}");
            }
        }
    }
    for_each_state!(check);
}

#[test]
fn the_error_names_the_place_and_the_cause() {
    fn error<T: State>(name: &str, pointer: &str, value: Value) -> String {
        let sound = file(&format!("{name}.json")).parse().unwrap();
        with::<T>(&sound, pointer, value).err().unwrap().to_string()
    }
    let stage = |pointer, value| error::<Stage>("custom_stage", pointer, value);
    for (error, expected) in [
        (stage("/links/order/0", json!(7)), "`links.order` is 7, and must be below 7"),
        (stage("/links/of", json!([])), "`links.of` has 0 items, and must have 7"),
        (stage("/reported", json!(40)), "`reported` is 40, and must be below"),
        (stage("/solids", json!([])), "`solids` must have one for each obstacle"),
        (
            stage("/entities/2/kind/Character/weights", json!([1.0])),
            "`entities.2.kind` does not match",
        ),
        (error::<Group>("group", "/members", json!([])), "`members` has 0 items, and must have 2"),
        (
            error::<Rail>("rail", "/spline/distances", json!([0.0])),
            "`spline.distances` has 1 items",
        ),
        (error::<Director>("director", "/shots/1/camera", json!(2)), "`shots.1.camera` is 2"),
        (
            error::<Controls>("controls", "/actions/layers", json!([])),
            "`actions.layers` has 0 items",
        ),
        (
            error::<Orbit>("orbit", "/settings/radius", json!(-1.0)),
            "`settings.radius` must be more than 0",
        ),
        (
            error::<Gaze>("gaze", "/looker/motor/Natural/tick_at", json!(-1e9)),
            "`looker.motor.tick_at` must be near",
        ),
    ] {
        assert!(error.starts_with("the save is damaged: ") && error.contains(expected), "{error}");
    }
}

#[test]
fn a_newer_save_is_named_as_one() {
    fn check<T: State>(name: &str) {
        let text = file(&format!("{name}.ron")).replacen("version:1,", "", 1);
        let of_version =
            |version| ron::from_str::<T>(&format!("(version:{version},{}", &text[1..]));
        assert!(of_version(1).is_ok(), "{name}");
        let error = of_version(2).err().unwrap().to_string();
        assert!(error.contains("saved as version 2, and this eyeline reads 1"), "{error}");
    }
    for_each_state!(check);
}
