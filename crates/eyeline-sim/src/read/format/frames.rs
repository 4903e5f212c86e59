use std::fmt;
use std::sync::Arc;

use eyeline_math::settings::{Checked, field, positive, require};
use eyeline_math::{Random, Validate};
use serde::Deserialize;

/// How long each frame is.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Frames {
    Even {
        rate: f64,
    },
    Jitter {
        min: f64,
        max: f64,
    },
    /// Repeated until the end.
    Listed {
        seconds: Vec<f64>,
    },
    /// When each frame of a journal ends. After the last come 60 a second.
    #[serde(skip)]
    Recorded(Arc<[f64]>),
}

const MOST_FRAMES: f64 = 2e7;
pub const HIGHEST_RATE: f64 = 1e5;

fn check_count(frames: f64) -> Checked {
    require(frames <= MOST_FRAMES, || {
        format!("makes {frames:.0} frames, beyond the limit of {MOST_FRAMES}")
    })
}

pub fn check_rate(rate: f64, duration: f64) -> Checked {
    require(!(rate.is_finite() && rate > HIGHEST_RATE), || {
        format!("is beyond the limit of {HIGHEST_RATE} frames a second")
    })?;
    rate.validate().and_then(|()| positive(&rate)).and_then(|()| check_count(rate * duration))
}

impl Frames {
    pub fn check(&self, duration: f64) -> Checked {
        let length = |seconds: &f64| seconds.validate().and_then(|()| positive(seconds));
        // A real game has the odd very short frame, so the limit is on the average.
        let check_mean = |name: &str, mean: f64| {
            let within_limit = require(mean >= 1.0 / HIGHEST_RATE, || {
                format!("makes the average beyond the limit of {HIGHEST_RATE} frames a second")
            });
            field(name, within_limit).and_then(|()| check_count(duration / mean))
        };
        match self {
            Self::Even { rate } => check_rate(*rate, duration),
            Self::Recorded(_) => Ok(()),
            Self::Jitter { min, max } => {
                field("min", length(min))?;
                field(
                    "max",
                    length(max).and_then(|()| {
                        require(min <= max, || format!("is below `min`, which is {min}"))
                    }),
                )?;
                check_mean("max", (min + max) / 2.0)
            }
            Self::Listed { seconds } => {
                field(
                    "seconds",
                    require(!seconds.is_empty(), || "needs at least one frame".into()),
                )?;
                seconds.iter().enumerate().try_for_each(|(index, seconds)| {
                    field("seconds", field(index, length(seconds)))
                })?;
                check_mean("seconds", seconds.iter().sum::<f64>() / seconds.len() as f64)
            }
        }
    }

    /// The time at which each frame ends. The last is cut short at `duration`.
    pub fn ends(self, duration: f64, seed: u64) -> impl Iterator<Item = f64> {
        let (mut random, mut picoseconds, mut is_over) =
            (Random::new(seed, "frames"), 0_u64, false);
        (0_usize..).map_while(move |frame| {
            // Summed as integers, so that frames of 0.1 and 0.2 end exactly at an event at 0.3.
            let mut after = |seconds: f64| {
                picoseconds += (seconds.min(duration) * 1e12).round() as u64;
                picoseconds as f64 / 1e12
            };
            let end = match &self {
                _ if is_over => return None,
                Self::Even { rate } => (frame + 1) as f64 / rate,
                Self::Recorded(ends) => ends.get(frame).copied().unwrap_or_else(|| {
                    ends.last().unwrap_or(&0.0) + (frame + 1 - ends.len()) as f64 / 60.0
                }),
                Self::Jitter { min, max } => after(random.between(*min, *max)),
                Self::Listed { seconds } => after(seconds[frame % seconds.len()]),
            };
            is_over = end >= duration - 1e-9;
            Some(if is_over { duration } else { end })
        })
    }
}

impl fmt::Display for Frames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Even { rate } => write!(f, "{rate} Hz"),
            Self::Jitter { min, max } => write!(f, "frames of {min} to {max} s"),
            Self::Listed { .. } => f.write_str("listed frames"),
            Self::Recorded(_) => f.write_str("recorded frames"),
        }
    }
}
