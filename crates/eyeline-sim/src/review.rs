//! What snapshots say, and how two differ. Public only for eyeline-report and the command.

mod asset;
mod change;
mod divergence;
mod posing;
mod replay;
mod stored;

pub use eyeline_metrics::trace::{Motion, Track};

pub use self::asset::Asset;
pub use self::change::{Change, MetricChange, SettingChange};
pub use self::divergence::Divergence;
pub(crate) use self::replay::Filming;
pub use self::replay::{Actor, Replay, Shape};
pub use self::stored::{Metric, Stored};
pub use crate::measure::names::fits;
pub use crate::run::as_text;
pub use crate::snapshot::figure;
