//! From a run to numbers: its channels, its metrics, and whether they meet what is expected.

pub mod channels;
pub mod checks;
pub mod columns;
pub mod figures;
pub mod flaws;
mod limits;
mod measuring;
pub mod names;
mod outcome;
pub mod rates;

pub use self::measuring::Measuring;
pub use self::outcome::Outcome;
