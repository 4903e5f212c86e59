//! Whether a program written against the first release still compiles.

use std::process::Command;

use crate::{Chore, RELEASE, root, succeed};

pub fn check() -> Chore {
    let cargo = || {
        let mut cargo = Command::new("cargo");
        cargo.current_dir(root()).arg("semver-checks");
        cargo
    };
    if !cargo().arg("--version").output()?.status.success() {
        return Err("this needs `cargo install --locked cargo-semver-checks`".into());
    }
    // winit builds only with a backend, so the optional features are left out.
    let scope = ["--workspace", "--default-features", "--release-type", "minor"];
    succeed(cargo().args(scope).args(["--baseline-rev", RELEASE]))
}
