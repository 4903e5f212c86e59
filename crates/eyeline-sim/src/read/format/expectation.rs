use std::fmt;

use eyeline_math::Validate;
use eyeline_math::settings::{Checked, field, non_negative, require, within};
use serde::Deserialize;
use serde::de::{Deserializer, Visitor};

use super::{check_rate, check_time};

eyeline_math::readable_enum! {
    #[derive(Clone, Debug)]
    pub enum Expectation {
        At {
            time: f64,
            value: String,
            is: Option<Expected>,
            within: Option<f64>,
            min: Option<f64>,
            max: Option<f64>,
        },
        Always(Bounds),
        Eventually(Bounds),
        Share(Bounds),
        Metric {
            value: String,
            min: Option<f64>,
            max: Option<f64>,
            #[optional]
            scripted: bool,
        },
        Never {
            fault: Flaw,
            value: String,
            #[optional]
            scripted: bool,
        },
        SameAtRates(SameAtRates),
    }
}

eyeline_math::readable_enum! {
    /// Something that a player would take for a fault, whatever the scene.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Flaw {
        NotFinite,
        BrokenLimit,
        EyeJump,
        Unsettled,
        Clipping,
        Pop,
        LostSubject,
    }
}

/// What a channel should do during a stretch of time.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub value: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub is: Option<Expected>,
    pub within: Option<f64>,
    pub from: Option<f64>,
    pub to: Option<f64>,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
    /// It holds only for the scenario's own input, so a hunt leaves it out.
    pub scripted: bool,
}

eyeline_math::readable_struct!(Bounds("Bounds"), skips unknown: false, {
    value, min, max, is, within, from, to, at_least, at_most, scripted optional,
});

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SameAtRates {
    pub rates: Vec<f64>,
    pub metres: f64,
    pub degrees: f64,
    pub value: String,
}

impl Default for SameAtRates {
    fn default() -> Self {
        Self {
            rates: vec![30.0, 60.0, 144.0, 240.0],
            metres: 0.002,
            degrees: 0.02,
            value: "*".into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    Number(f64),
    /// The name of a part, or empty for none.
    Name(String),
}

impl<'de> Deserialize<'de> for Expected {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberOrName;

        impl Visitor<'_> for NumberOrName {
            type Value = Expected;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number, or a name in quotes")
            }

            fn visit_f32<E>(self, number: f32) -> Result<Expected, E> {
                // ron hands over an f32 when that holds the number, and the text is what was meant.
                Ok(Expected::Number(number.to_string().parse().unwrap_or(number.into())))
            }

            fn visit_f64<E>(self, number: f64) -> Result<Expected, E> {
                Ok(Expected::Number(number))
            }

            fn visit_i64<E>(self, number: i64) -> Result<Expected, E> {
                Ok(Expected::Number(number as f64))
            }

            fn visit_u64<E>(self, number: u64) -> Result<Expected, E> {
                Ok(Expected::Number(number as f64))
            }

            fn visit_str<E>(self, name: &str) -> Result<Expected, E> {
                Ok(Expected::Name(name.to_owned()))
            }
        }
        deserializer.deserialize_any(NumberOrName)
    }
}

impl Validate for Expected {
    fn validate(&self) -> Checked {
        match self {
            Self::Number(number) => number.validate(),
            Self::Name(_) => Ok(()),
        }
    }
}

fn check_range(low: (&str, Option<f64>), high: (&str, Option<f64>)) -> Checked {
    field(low.0, low.1.validate())?;
    field(high.0, high.1.validate())?;
    field(
        high.0,
        require(low.1.zip(high.1).is_none_or(|(low, high)| low <= high), || {
            format!("is below `{}`", low.0)
        }),
    )
}

fn check_tolerance(name: &str, tolerance: Option<f64>) -> Checked {
    field(name, tolerance.validate().and_then(|()| non_negative(&tolerance)))
}

/// A value is compared with `is` or with bounds, and never with both.
fn check_test(
    is: &Option<Expected>,
    within: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
) -> Checked {
    require(min.or(max).is_some() != is.is_some(), || {
        "needs `min` or `max`, or else `is`, and not both".into()
    })?;
    field("within", require(within.is_none() || is.is_some(), || "goes with `is`".into()))?;
    field("is", is.validate()).and(check_tolerance("within", within))?;
    check_range(("min", min), ("max", max))
}

impl Expectation {
    pub fn check(&self, duration: f64) -> Checked {
        match self {
            Self::At { time, is, within, min, max, .. } => {
                field("time", check_time(*time, duration)).and(check_test(is, *within, *min, *max))
            }
            Self::Always(bounds) | Self::Eventually(bounds) | Self::Share(bounds) => {
                bounds.check(duration, matches!(self, Self::Share(_)))
            }
            Self::Metric { min, max, .. } => {
                require(min.or(*max).is_some(), || "needs `min` or `max`".into())
                    .and(check_range(("min", *min), ("max", *max)))
            }
            Self::Never { .. } => Ok(()),
            Self::SameAtRates(same) => {
                field(
                    "rates",
                    require((1..=32).contains(&same.rates.len()), || {
                        "needs from 1 to 32 rates".into()
                    }),
                )?;
                same.rates.iter().enumerate().try_for_each(|(index, rate)| {
                    field("rates", field(index, check_rate(*rate, duration)))
                })?;
                check_tolerance("metres", Some(same.metres))
                    .and(check_tolerance("degrees", Some(same.degrees)))
            }
        }
    }
}

impl Bounds {
    fn check(&self, duration: f64, is_share: bool) -> Checked {
        check_test(&self.is, self.within, self.min, self.max)?;
        check_range(("from", self.from), ("to", self.to))?;
        field("from", check_time(self.from.unwrap_or(0.0), duration))?;
        let has_share = self.at_least.or(self.at_most).is_some();
        require(has_share || !is_share, || "needs `at_least` or `at_most`".into())?;
        require(is_share || !has_share, || {
            "has `at_least` or `at_most`, which only `Share` takes".into()
        })?;
        field("at_least", within(&self.at_least, 0.0, 1.0))
            .and(field("at_most", within(&self.at_most, 0.0, 1.0)))?;
        check_range(("at_least", self.at_least), ("at_most", self.at_most))
    }
}
