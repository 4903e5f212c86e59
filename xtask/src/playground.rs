//! Building and starting the playground, after saying what the system lacks for it.

use std::ffi::OsString;
use std::process::Command;

use crate::{Chore, hand_over, root};

/// What the window and the renderer load as they start, and Debian's package for each.
const LIBRARIES: [(&str, &str); 5] = [
    ("libvulkan.so.1", "libvulkan1 mesa-vulkan-drivers"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
];

pub fn run(arguments: &[OsString]) -> Chore {
    if cfg!(target_os = "linux") {
        check_system(arguments.iter().any(|it| it == "--help" || it == "-h"))?;
    }
    let folder = root().join("crates/eyeline-playground");
    if !folder.join("target").exists() {
        eprintln!("The first run builds Bevy's renderer, which takes some minutes.");
    }
    let mut cargo = Command::new("cargo");
    cargo.args(["run", "--locked", "--manifest-path"]).arg(folder.join("Cargo.toml"));
    hand_over(cargo.arg("--").args(arguments))
}

fn check_system(opens_no_window: bool) -> Result<(), String> {
    let udev = Command::new("pkg-config").args(["--exists", "libudev"]).status();
    let mut lacking = match udev {
        Ok(status) if status.success() => vec![],
        Ok(_) => vec!["libudev-dev"],
        Err(_) => vec!["pkg-config", "libudev-dev"],
    };
    // Where the loader keeps no list, or is told to look elsewhere, nothing can be said beforehand.
    let listed = Command::new("/sbin/ldconfig").arg("-p").output().ok();
    if let Some(listed) = listed.filter(|listed| listed.status.success() && !opens_no_window) {
        lacking.extend(missing(&String::from_utf8_lossy(&listed.stdout), |library| {
            let folders = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
            std::env::split_paths(&folders).any(|folder| folder.join(library).exists())
        }));
    }
    if !lacking.is_empty() {
        return Err(format!(
            "The playground needs system packages that are not here. On Debian or Ubuntu:\n  sudo apt-get install {}",
            lacking.join(" ")
        ));
    }
    if std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) && !opens_no_window {
        return Err("The playground needs an X11 or XWayland display, and DISPLAY is not set. \
                    With no screen, install xvfb and xauth, and run it under xvfb-run."
            .into());
    }
    Ok(())
}

fn missing(listed: &str, is_elsewhere: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let is_there =
        |library| listed.split_whitespace().any(|it| it == library) || is_elsewhere(library);
    LIBRARIES
        .iter()
        .filter(|(library, _)| !is_there(library))
        .map(|(_, package)| *package)
        .collect()
}

#[test]
fn it_names_the_package_of_each_library_that_is_missing() {
    let listed =
        "\tlibvulkan.so.1 (libc6,x86-64) => /lib/libvulkan.so.1\n\tlibXi.so.61 (libc6) => /lib/x\n";
    assert_eq!(
        missing(listed, |library| library == "libXcursor.so.1"),
        ["libxkbcommon-x11-0", "libxi6", "libx11-xcb1"]
    );
}
