//! The plots in docs/gaze.md.

mod beside_people;
#[allow(dead_code, reason = "this program reads only two of the sets")]
#[path = "../people/people.rs"]
mod people;
mod shift;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("docs");
    shift::draw(&docs.join("gaze-shift.svg"))?;
    println!("wrote docs/gaze-shift.svg");
    beside_people::draw(&docs.join("gaze-people.svg"))?;
    println!("wrote docs/gaze-people.svg");
    Ok(())
}
