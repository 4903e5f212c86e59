//! Every benchmark, in one run. `cargo xtask bench` turns it into a table of ratios.
#![allow(missing_docs, reason = "criterion's macros make public functions")]
#![allow(clippy::disallowed_methods, reason = "the peers are used as anyone would use them")]

mod cameras;
mod gaze;
mod levels;
mod scaling;

criterion::criterion_group!(benches, cameras::all, gaze::all, levels::all, scaling::all);
criterion::criterion_main!(benches);
