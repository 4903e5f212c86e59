//! The HTML report, Markdown, JUnit and JSON that the `eyeline` command writes.
//!
//! It is a part of that command, and its Rust interface may change in any release.

mod entry;
mod groups;
mod html;
mod machine;
mod markdown;
#[cfg(feature = "authoring")]
mod tune;

#[doc(hidden)]
pub use {
    entry::{Entry, State, unified_diff},
    groups::causes,
    html::{GENERATOR, Page, assets, escape, index, page_path},
    machine::{json, junit},
    markdown::markdown,
};
#[cfg(feature = "authoring")]
#[doc(hidden)]
pub use {html::map, tune::tuning_assets};
