//! Settings, saved forms and commands are read from lists of their fields. serde's derive, on twins of
//! a few such types, is the reference for what that must take and refuse.

use std::fmt::Debug;

use eyeline::Stage;
use eyeline::stage::{Command, Part, StageSettings};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[allow(missing_docs, dead_code, reason = "they are only read and written")]
mod listed {
    eyeline_math::settings! {
        pub struct Crane("Boom") {
            reach: f64 = 2.0, with_reach in "m";
            hook: Option<String> = None, with_hook;
        }
    }

    eyeline_math::saved! {
        form Saved("Form") {
            time: f64,
            last: Option<u32>,
            #[optional]
            sway: (f64, bool),
            #[optional]
            steps: Vec<[SavedStep; 2]>,
        }

        enum SavedStep("Step") for Step {
            Rest,
            Walk(speed: f64),
            Turn { by: f64 },
        }
    }

    pub enum Step {
        Rest,
        Walk(f64),
        Turn { by: f64 },
    }

    impl<'de> serde::Deserialize<'de> for Saved {
        fn deserialize<D: serde::Deserializer<'de>>(format: D) -> Result<Self, D::Error> {
            eyeline_math::erased::read_form(format)
        }
    }

    eyeline_math::readable_enum! {
        #[derive(serde::Serialize)]
        pub enum Order {
            Stop,
            Lift(f64),
            Swing(String, f64),
            Go { to: f64, by: Option<f64>, #[optional] hurries: bool },
        }
    }

    #[derive(serde::Serialize)]
    #[serde(rename = "Load")]
    pub struct Cargo {
        #[serde(rename = "kg")]
        weight: f64,
        label: Option<String>,
        count: u32,
    }

    eyeline_math::readable_struct!(Cargo("Load"), skips unknown: false, {
        weight("kg"), label, count [super::even] optional,
    });
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Boom", default, deny_unknown_fields)]
struct Crane {
    reach: f64,
    hook: Option<String>,
}

impl Default for Crane {
    fn default() -> Self {
        Self { reach: 2.0, hook: None }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Form")]
struct Saved {
    time: f64,
    last: Option<u32>,
    #[serde(default)]
    sway: (f64, bool),
    #[serde(default)]
    steps: Vec<[Step; 2]>,
}

#[derive(Serialize, Deserialize)]
enum Step {
    Rest,
    Walk(f64),
    Turn { by: f64 },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Order {
    Stop,
    Lift(f64),
    Swing(String, f64),
    Go {
        to: f64,
        by: Option<f64>,
        #[serde(default)]
        hurries: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Load", deny_unknown_fields)]
struct Cargo {
    #[serde(rename = "kg")]
    weight: f64,
    label: Option<String>,
    #[serde(default, deserialize_with = "even")]
    count: u32,
}

fn even<'de, D: serde::Deserializer<'de>>(format: D) -> Result<u32, D::Error> {
    let count = u32::deserialize(format)?;
    if count.is_multiple_of(2) { Ok(count) } else { Err(serde::de::Error::custom("is odd")) }
}

/// What a text reads as, written as RON with names and as postcard's bytes; or the place of its fault.
fn read<T: Serialize + DeserializeOwned>(text: &str) -> Result<(String, Vec<u8>), (usize, usize)> {
    let value: T = if text.starts_with(['{', '[', '"']) {
        serde_json::from_str(text).map_err(|error| (error.line(), error.column()))?
    } else {
        ron::from_str(text).map_err(|error| (error.span.start.col, error.span.end.col))?
    };
    let bytes = postcard::to_allocvec(&value).unwrap();
    let again: T = postcard::from_bytes(&bytes).unwrap();
    assert!(postcard::from_bytes::<T>(&bytes[..bytes.len() - 1]).is_err());
    let named = ron::ser::PrettyConfig::new().struct_names(true);
    Ok((ron::ser::to_string_pretty(&again, named).unwrap(), bytes))
}

fn assert_alike<Listed, Derived>(sound: &[&str], wrong: &[&str])
where
    Listed: Serialize + DeserializeOwned,
    Derived: Serialize + DeserializeOwned,
{
    for text in sound.iter().chain(wrong) {
        assert_eq!(read::<Listed>(text), read::<Derived>(text), "{text}");
        assert_eq!(read::<Listed>(text).is_ok(), sound.contains(text), "{text}");
    }
}

#[test]
fn settings_read_as_derived_ones_do() {
    assert_alike::<listed::Crane, Crane>(
        &[
            "()",
            "Boom(hook: Some(\"a\"), reach: 3)",
            r#"{"re\u0061ch": 1}"#,
            "[]",
            "[4]",
            "[4, null]",
        ],
        &[
            "Crane()",
            "(reech: 1)",
            "(reach: 1, reach: 2)",
            "(reach: true)",
            "3",
            "[1, null, 2]",
            "{",
        ],
    );
}

#[test]
fn structs_read_as_derived_ones_do() {
    assert_alike::<listed::Cargo, Cargo>(
        &["(kg: 1)", "Load(count: 2, kg: 1, label: Some(\"a\"))", r#"{"kg": 1}"#, "[1, null]"],
        &["()", "Cargo(kg: 1)", "(weight: 1)", "(kg: 1, count: 3)", "(kg: 1, kg: 1)", "[1]"],
    );
}

#[test]
fn saved_forms_read_as_derived_ones_do() {
    assert_alike::<listed::Saved, Saved>(
        &[
            "(time: 1)",
            "(time: 1, steps: [(Rest, Walk(2)), (Turn(by: 1, new: 2), Rest)])",
            "Form(sway: (1, true), time: 1, last: Some(2))",
            r#"{"new": [{}], "time": 1}"#,
            "[1, 2]",
        ],
        &[
            "()",
            "(last: None)",
            "(time: 1, steps: [(Rest)])",
            "(time: 1, steps: [(Rest, Rest, Rest)])",
            "(time: 1, steps: [(Run, Rest)])",
            "(time: 1, steps: [(Rest, Turn())])",
            "(time: 1, steps: 2)",
            "(time: 1, time: 1)",
            "(time: 1, sway: (1))",
            "[1]",
            "[]",
            r#""time""#,
        ],
    );
}

#[test]
fn variants_read_as_derived_ones_do() {
    assert_alike::<listed::Order, Order>(
        &[
            "Stop",
            "Lift(1)",
            "Swing(\"a\", 2)",
            "Go(to: 1)",
            r#""Stop""#,
            r#"{"Go": [1, 2, true]}"#,
        ],
        &[
            "Halt",
            "Lift",
            "Swing(\"a\")",
            "Swing(\"a\", 2, 3)",
            "Go(by: None)",
            "Go(to: 1, fro: 2)",
            r#"{"Swing": []}"#,
        ],
    );
    assert!(postcard::from_bytes::<listed::Order>(&[4]).is_err());
}

#[test]
fn deep_nesting_is_refused_before_it_exhausts_the_stack() {
    fn is_read<T: DeserializeOwned + Debug>(value: &Value) -> bool {
        serde_json::from_str::<T>(&value.to_string()).is_ok()
    }
    let nested = |depth, inner: Value, wrap: &dyn Fn(Value) -> Value| {
        (0..depth).fold(inner, |it, _| wrap(it))
    };
    let settings =
        |depth| nested(depth, json!({"Orbit": {}}), &|it| json!({"Composed": {"body": it}}));
    let command = |depth| nested(depth, json!({"Nod": "a"}), &|it| json!({"For": ["a", it]}));
    let refused = serde_json::from_value::<Part>(settings(62)).unwrap_err();
    assert_eq!(refused.to_string(), "this is nested beyond the limit of 16 blocks");
    assert!(is_read::<Part>(&settings(15)));
    assert!(is_read::<Command>(&command(62)) && !is_read::<Command>(&command(70)));

    let text = r#"(parts: { "chase": Composed(body: Orbit()) })"#;
    let stage = Stage::new(eyeline::settings::from_str::<StageSettings>(text).unwrap()).unwrap();
    let mut saved = serde_json::to_value(stage).unwrap();
    assert!(is_read::<Stage>(&saved));
    let kind = &mut saved["entities"][0]["kind"];
    *kind = nested(27, kind.take(), &|it| json!({"Composed": {"line": [[it, 0]], "seed": 0}}));
    assert!(!is_read::<Stage>(&saved));
}
