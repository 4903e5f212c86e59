//! `eyeline rig`: what was found in a model.

mod picture;

use std::fmt::Write;
use std::path::PathBuf;

use eyeline::math::{Angle, Vec3};
use eyeline::tracking::{Armature, ArmatureSettings};
use eyeline_sim::{Problem, Simulator, has_extension};

use crate::replace::replace;

#[derive(clap::Args)]
pub struct Arguments {
    /// The model
    file: PathBuf,
    /// Also draws the skeleton, with the head, eyes and facing that were found
    #[arg(long, value_name = "FILE.svg")]
    picture: Option<PathBuf>,
}

/// Writes the picture, if one is asked for, and gives the text to print.
pub fn run(
    Arguments { file: path, picture }: &Arguments,
    simulator: &Simulator,
) -> Result<String, Problem> {
    if let Some(out) = picture.as_ref().filter(|out| !has_extension(out, "svg")) {
        return Err(Problem::new(out, "can't take the picture; name a .svg file"));
    }
    let model = simulator.model(path)?;
    let armature = model.armature(&ArmatureSettings::default(), None);
    // The picture helps most when there is a head to choose by hand.
    if let Some(out) = picture {
        let drawing = picture::draw(model.skeleton(), model.points(), armature.as_ref().ok());
        replace(out, drawing.as_bytes())?;
    }
    let armature = armature.map_err(|error| {
        Problem::new(
            path,
            format!(
                "{error}; a scenario says it with `rig: (file: .., joints: ({}: ..))`",
                error.path.first().map_or("head", String::as_str)
            ),
        )
    })?;
    let (found, (soles, crown)) = (armature.settings(), model.skeleton().extent());
    let (chain, eyes, eyelids) = (
        found.chain.as_deref().unwrap_or_default(),
        found.eyes.as_deref().unwrap_or_default(),
        found.eyelids.as_deref().unwrap_or_default(),
    );
    let (facing, offset, head) = (
        found.facing.unwrap_or_default(),
        found.eye_offset.unwrap_or_default(),
        found.head.as_deref().unwrap_or(""),
    );
    let clips = model.clip_names();
    let mut notes = [model.notes(), &armature.notes()].concat();
    for index in 0..clips.len() {
        match model.clip(index) {
            Ok(clip) => notes.extend(clip.note().map(str::to_owned)),
            // A clip that is only packed in a way that can't be read leaves the rest usable.
            Err(error) if error.to_string().contains("meshopt") => {
                notes.push(format!("a clip can't be played, since {error}"));
            }
            Err(error) => return Err(Problem::new(path, error)),
        }
    }
    notes.dedup();
    let listed = |names: &[String], none: &str| {
        if names.is_empty() {
            none.to_owned()
        } else {
            names.iter().map(|name| name.escape_debug().to_string()).collect::<Vec<_>>().join(", ")
        }
    };
    let (axis, off) = armature.head_axis();
    let mut out = format!("{}\n", path.display());
    for (label, text) in [
        ("height", format!("{:.3} units, facing {}", crown - soles, direction(facing))),
        ("facing", armature.facing_clues().to_string()),
        (
            "head",
            format!(
                "{}; its forward is its own {}, {:.0} degrees off",
                head.escape_debug(),
                direction(axis),
                off.to_degrees()
            ),
        ),
        ("chain", listed(&chain.iter().map(|link| link.joint.clone()).collect::<Vec<_>>(), "")),
        ("eyes", what_the_eyes_do(&armature, &listed(eyes, ""))),
        ("eyelids", listed(eyelids, "none")),
        ("clips", listed(&clips, "none")),
    ] {
        _ = writeln!(out, "  {label:<8} {text}");
    }
    notes.iter().for_each(|note| _ = writeln!(out, "  {:<8} {note}", "note"));
    _ = writeln!(out, "\nrig: (\n    file: {:?},", path.to_string_lossy());
    clips.iter().take(1).for_each(|clip| _ = writeln!(out, "    clip: {clip:?},"));
    _ = writeln!(out, "    joints: (\n        head: {head:?},\n        chain: [");
    for link in chain {
        let reluctant = if link.reluctant { ", reluctant: true" } else { "" };
        _ = writeln!(
            out,
            "            (joint: {:?}, share: {:.2}, limit: {:.0}{reluctant}),",
            link.joint,
            link.share,
            link.limit.to_degrees()
        );
    }
    _ = writeln!(out, "        ],\n        eyes: {eyes:?},\n        eyelids: {eyelids:?},");
    _ = writeln!(
        out,
        "        facing: {},\n        eye_offset: {},\n    ),\n),",
        tuple(facing),
        tuple(offset)
    );
    Ok(out)
}

fn what_the_eyes_do(armature: &Armature, bones: &str) -> String {
    let (rig, means) = (armature.rig(), if bones.is_empty() { "morph targets" } else { bones });
    match rig.eye_range {
        _ if !rig.moves_eyes && bones.is_empty() => "none; the head does all the aiming".into(),
        _ if !rig.moves_eyes => {
            format!("{bones}, with range maps of 0; the head does all the aiming")
        }
        Some(range) => {
            let ways = [
                ("left", range.left),
                ("right", range.right),
                ("up", range.up),
                ("down", range.down),
            ];
            let locked: Vec<_> =
                ways.iter().filter(|it| it.1 == Angle::ZERO).map(|it| it.0).collect();
            format!("{means}; they can't look {}, so the head does that", locked.join(" or "))
        }
        None => means.into(),
    }
}

fn tuple(vector: Vec3) -> String {
    let [x, y, z] = vector.to_array().map(|part| (part * 1e4).round() / 1e4 + 0.0);
    format!("({x}, {y}, {z})")
}

fn direction(vector: Vec3) -> String {
    let axis = vector.abs().max_position();
    if vector[axis].abs() < 0.9999 {
        tuple(vector)
    } else {
        format!("{}{}", if vector[axis] < 0.0 { '-' } else { '+' }, ["X", "Y", "Z"][axis])
    }
}
