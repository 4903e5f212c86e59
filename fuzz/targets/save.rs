//! Random bytes are hardly ever a save, so the input is mostly read as edits to a sound one.
#![no_main]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../crates/eyeline-sim/tests/frozen/game.rs"]
mod game;

use std::sync::LazyLock;

use eyeline::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::game::Playable;

/// Loads a save, or its text if there is none, and runs it.
type Load = fn(Option<Value>, &str);

fn load<T: Playable + Serialize + DeserializeOwned>(save: Option<Value>, text: &str) {
    let loaded = match save {
        Some(save) => serde_json::from_value::<T>(save).ok(),
        None => ron::from_str(text).ok(),
    };
    if let Some(mut state) = loaded {
        state.play(60..70);
        _ = serde_json::to_vec(&state);
    }
}

macro_rules! frozen {
    ($($name:literal: $kind:ty),*) => {
        vec![$((
            include_str!(concat!("../../crates/eyeline-sim/tests/frozen/1/states/", $name, ".json")).parse().expect("it is JSON"),
            load::<$kind> as Load,
        )),*]
    };
}

/// A stage with the state that the frozen saves are too old to have.
fn newer_stage() -> Value {
    let settings = r#"(
        obstacles: [Box(min: (-9, 0, 1), max: (9, 3, 2)), Box(min: (-9, -1, -9), max: (9, 0, 9))],
        parts: {
            "you": Walker(camera: "chase", solid: ()),
            "chase": Composed(body: Orbit(target: "you", height: 1.5, heading: ()), aim: Frame(), then: [Confine(), Collide(avoid: ())]),
            "side": Follow(target: "you"),
            "mix": Mixer(cameras: [("side", 1), ("chase", 1)]),
            "screen": Director(cameras: [("mix", 1), ("chase", 0)], sequence: [("chase", 0.9), ("mix", 1)], hand_over: true),
            "two": Player(steers: ["side"]),
            "tutor": Character(position: (1, 0, -1), look_at: "you", trainee: "chase", gaze: (style: Lifelike, body: (), notice: (), talk: ())),
        },
    )"#;
    let mut stage = Stage::new(eyeline::settings::from_str(settings).expect("they are sound"))
        .expect("they are sound");
    _ = stage.push(0.0, InputEvent::Press(Button::KeyS));
    stage.advance_to(1.0, &OpenSpace);
    serde_json::to_value(&stage).expect("a stage can be saved")
}

/// Each sound save, what loads it, and the JSON pointer of each value in it.
static SAVES: LazyLock<Vec<(Value, Load, Vec<String>)>> = LazyLock::new(|| {
    let mut saves: Vec<(Value, Load)> = frozen!(
        "first_person": FirstPerson, "free_flight": FreeFlight, "orbit": Orbit, "tracking": Tracking,
        "group": Group, "two_shot": TwoShot, "rail": Rail, "shake": Shake, "director": Director,
        "walker": Walker, "controls": Controls, "gaze": Gaze, "smooth_gaze": Gaze, "crowd": Crowd,
        "custom_stage": Stage
    );
    saves.push((newer_stage(), load::<Stage>));
    saves.into_iter().map(|(save, load)| (save.clone(), load, pointers(&save, ""))).collect()
});

fn pointers(value: &Value, pointer: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(items) => (0..).map(|at: u32| at.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    let below = children.iter().flat_map(|(key, it)| pointers(it, &format!("{pointer}/{key}")));
    below.chain([pointer.to_owned()]).collect()
}

/// A value like `old`, or else `other`, which is from elsewhere in the save.
fn edited(old: &Value, choice: u8, other: Option<&Value>) -> Value {
    let size = f64::from(choice / 8);
    match (old, choice % 8) {
        (_, 0) => Value::Null,
        (_, 1) => other.cloned().unwrap_or_default(),
        (Value::Bool(flag), _) => json!(!flag),
        (Value::Number(number), kind) if number.is_f64() => {
            let power = 10_u128.pow((choice / 8).into()) as f64 / 1e14;
            json!(
                [0.0, power, -power, size / 16.0, size, number.as_f64().unwrap_or(0.0) + power]
                    [usize::from(kind - 2)]
            )
        }
        (Value::Number(_), 2) => json!(u64::MAX >> (choice / 8 * 2)),
        (Value::Number(_), _) => json!(choice / 8),
        (Value::Array(items), _) => {
            items.iter().cycle().take(usize::from(choice / 8)).cloned().collect()
        }
        _ => old.clone(),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((which, rest)) = bytes.split_first() else { return };
    let (sound, load, pointers) = &SAVES[usize::from(*which) % SAVES.len()];
    if rest.starts_with(b"(") {
        return load(None, &String::from_utf8_lossy(rest));
    }
    let mut save = sound.clone();
    let place = |bytes| &pointers[usize::from(u16::from_le_bytes(bytes)) % pointers.len()];
    for &[a, b, choice, c, d] in rest.as_chunks().0.iter().take(6) {
        if let Some(value) = save.pointer_mut(place([a, b])) {
            *value = edited(value, choice, sound.pointer(place([c, d])));
        }
    }
    load(Some(save), "");
});
