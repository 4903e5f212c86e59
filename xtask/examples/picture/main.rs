//! The README's picture: a report of a real change, as Chromium shows it. Its level and
//! its models are in `EYELINE_DATA`, and the README credits them.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

const SCENARIO: &str = include_str!("picture.ron");
const TUNING: (&str, &str) = ("follow_half_life: 0.05", "follow_half_life: 0.15");
const MOMENT: &str = "t=3&follow=hero&face=guide";
const FILES: [&str; 4] = [
    "levels/zdm2.glb",
    "levels/zdm2_scale_1.3.tum",
    "more-rigs/robot_expressive.glb",
    "rigs/kaykit_Mage.glb",
];

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("");
    let data = std::env::var_os("EYELINE_DATA").ok_or("set EYELINE_DATA to the data's folder")?;
    let folder = root.join("target/picture");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("scenarios"))?;
    for file in FILES {
        let from = Path::new(&data).join(file);
        fs::copy(&from, folder.join("scenarios").join(from.file_name().unwrap_or_default()))
            .map_err(|error| format!("can't copy {}: {error}", from.display()))?;
    }
    std::env::set_current_dir(&folder)?;
    let tuned = SCENARIO.replace(TUNING.0, TUNING.1);
    for (text, option, status) in [(SCENARIO, "--accept", 0), (&tuned, "--report=report", 1)] {
        fs::write("scenarios/castle.ron", text)?;
        let ended = eyeline_cli::run(["eyeline", "simulate", option], &Default::default());
        if ended != ExitCode::from(status) {
            return Err("the picture's scenario did not run as it should".into());
        }
    }
    let mut files = fs::read_dir(folder.join("report/eyeline"))?.flatten().map(|file| file.path());
    let page =
        files.find(|path| path.extension().is_some_and(|it| it == "html")).ok_or("no page")?;

    let chromium = std::env::var_os("CHROMIUM").unwrap_or("chromium".into());
    let output = Command::new(chromium)
        .args([
            "--headless",
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
            "--disable-gpu-compositing",
            "--disable-background-networking",
            "--hide-scrollbars",
        ])
        .args([
            "--window-size=1200,794",
            "--force-device-scale-factor=1.1",
            "--virtual-time-budget=2000",
        ])
        .args(is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.join("profile").display()))
        .arg(format!("--screenshot={}", root.join("docs/report.png").display()))
        .arg(format!("file://{}#{MOMENT}", page.display()))
        .output()
        .map_err(|error| format!("can't run `chromium`; CHROMIUM can name another: {error}"))?;
    if output.status.success() {
        Ok(())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into())
    }
}

/// Chromium has no sandbox for root, and refuses to start unless it is told so.
fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n")
}
