//! The frames of a journal. Their names and fields are a stored format.

use std::collections::BTreeSet;

use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{OpenSpace, Pose, Quat, Solid, Validate, Vec3, is_position, is_time_step};
use eyeline_tracking::{Posture, Rig};
use serde::{Deserialize, Serialize};

use crate::collected;
use crate::stage::{Command, PartId, RecordedMesh, Stage};

pub(super) const MOST_SOLIDS: usize = 100_000;

/// All that a stage was given for one frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Frame {
    /// The time that the stage was advanced to.
    pub end: f64,
    /// In the order in which a replay gives them to the stage, before it advances.
    pub entries: Vec<Entry>,
    /// About once a second, the name and the [`sight`] of each camera and character after the
    /// frame. They tell whether a replay is what was played.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seen: Vec<(String, Vec3, Vec3)>,
}

/// Where a camera or a character is, and which way it looks.
#[must_use]
pub fn sight(stage: &Stage, id: PartId) -> Option<(Vec3, Vec3)> {
    let view = stage.view(id).map(|view| (view.position, view.forward()));
    view.or_else(|| stage.gaze(id).map(|gaze| (gaze.position, gaze.direction)))
}

eyeline_math::readable_enum! {
    /// One thing that a stage was given. Parts go by name.
    #[derive(Clone, Debug, Serialize)]
    #[non_exhaustive]
    pub enum Entry {
        /// A command that was carried out between frames.
        Now(Command),
        /// A command that was carried out at this time within the frame.
        At(f64, Command),
        /// [`Stage::move_to`].
        Move(String, Vec3, Quat),
        /// [`Stage::animate`], with the eyes, the torso and the head.
        Animate(String, Vec3, Quat, Quat),
        /// [`Stage::set_rig`].
        Rig(String, Rig),
        /// [`Stage::settle_part`], or with `None` [`Stage::settle`].
        Settle(Option<String>),
        /// The game's geometry near the cameras and characters changed.
        Solids(Solids),
        /// The game's scene got in the way, and could not list its solids.
        Unlisted,
        /// The meshes of the game's scene are now these.
        Meshes(Vec<RecordedMesh>),
    }
}

impl Entry {
    /// Does to `stage` as the game did. If that no longer fits the stage, it is passed over.
    pub fn give_to(&self, stage: &mut Stage) {
        match self {
            Self::Now(command) => _ = stage.apply(command.clone(), &OpenSpace),
            Self::At(time, command) => _ = stage.schedule(*time, command.clone()),
            Self::Move(name, position, rotation) => {
                _ = stage.id(name).map(|id| stage.move_to(id, Pose::new(*position, *rotation)))
            }
            Self::Animate(name, eyes, torso, head) => {
                _ = stage.id(name).map(|id| stage.animate(id, Posture::new(*eyes, *torso, *head)))
            }
            Self::Rig(name, rig) => _ = stage.id(name).map(|id| stage.set_rig(id, *rig)),
            Self::Settle(None) => stage.settle(&OpenSpace),
            Self::Settle(Some(name)) => {
                _ = stage.id(name).map(|id| stage.settle_part(id, &OpenSpace))
            }
            Self::Solids(change) => {
                stage.geometry.set_scenery(&change.apply(stage.geometry.scenery()));
            }
            Self::Meshes(meshes) => stage.geometry.set_scenery_meshes(meshes.clone()),
            Self::Unlisted => {}
        }
    }
}

/// A change to the list of nearby solids. Their order is kept, since it decides ties.
#[derive(Clone, Debug, Serialize)]
pub struct Solids {
    /// Places in the old list, rising.
    gone: Vec<usize>,
    /// Places in the new list, rising.
    new: Vec<(usize, Solid)>,
}

eyeline_math::readable_struct!(Solids("Solids"), skips unknown: false, {
    gone, new,
});

impl Solids {
    /// The change from `old` to `new`, or `None` if they are the same.
    pub(super) fn between(old: &[Solid], new: &[Solid]) -> Option<Self> {
        if old == new {
            return None;
        }
        let missing_from = |list: &[Solid], other: &[Solid]| -> Vec<usize> {
            let other: BTreeSet<_> = collected(other.iter().map(bits));
            (0..list.len()).filter(|index| !other.contains(&bits(&list[*index]))).collect()
        };
        let change = |gone, added: Vec<usize>| Self {
            gone,
            new: added.into_iter().map(|index| (index, new[index])).collect(),
        };
        let least = change(missing_from(old, new), missing_from(new, old));
        // That is not enough if some changed places, or are there twice.
        Some(if least.apply(old) == new {
            least
        } else {
            change((0..old.len()).collect(), (0..new.len()).collect())
        })
    }

    /// The list after the change, given the one before it.
    #[must_use]
    pub fn apply(&self, old: &[Solid]) -> Vec<Solid> {
        let mut kept = (0..old.len()).filter(|index| self.gone.binary_search(index).is_err());
        let mut list = Vec::with_capacity(old.len() + self.new.len());
        for (place, solid) in &self.new {
            let before = place.saturating_sub(list.len());
            list.extend(kept.by_ref().take(before).map(|index| old[index]));
            list.push(*solid);
        }
        list.extend(kept.map(|index| old[index]));
        list
    }

    fn check(&self, count: &mut usize) -> Checked {
        let fits = |places: &[usize], count: usize| {
            let is_sound =
                places.is_sorted_by(|a, b| a < b) && places.last().is_none_or(|last| *last < count);
            require(is_sound, || "does not fit the obstacles before it".into())
        };
        fits(&self.gone, *count)?;
        *count = *count - self.gone.len() + self.new.len();
        require(*count <= MOST_SOLIDS, || {
            format!("is beyond the limit of {MOST_SOLIDS} obstacles")
        })?;
        fits(&self.new.iter().map(|(place, _)| *place).collect::<Vec<_>>(), *count)?;
        require(self.new.iter().all(|(_, solid)| is_finite(solid)), || {
            "holds an obstacle that is not finite".into()
        })
    }
}

fn bits(solid: &Solid) -> [u32; 11] {
    let (Pose { position, rotation }, half, rounding) = solid.shape();
    let ([x, y, z], [i, j, k, w]) = (position.to_array(), rotation.to_array());
    [x, y, z, i, j, k, w, half.x, half.y, half.z, rounding].map(f32::to_bits)
}

pub(super) fn is_finite(solid: &Solid) -> bool {
    let (pose, half_size, rounding) = solid.shape();
    pose.is_valid() && is_position(half_size) && is_position(Vec3::splat(rounding))
}

pub(super) fn check_pose(position: Vec3, rotation: Quat) -> Checked {
    require(Pose::new(position, rotation).is_valid(), || {
        "must be a finite position and a unit rotation".into()
    })
}

impl Frame {
    /// Checks a frame that begins at `start`. `solids` counts the solids so far, and is kept up to date.
    pub(super) fn check(&self, start: f64, solids: &mut usize) -> Checked {
        let is_later = is_time_step(self.end - start);
        field("end", require(is_later, || format!("must be later than {start}")))?;
        let mut latest = start;
        self.entries.iter().enumerate().try_for_each(|(index, entry)| {
            let checked = match entry {
                Entry::Now(command) => command.validate(),
                Entry::At(time, command) => {
                    let is_within =
                        (std::mem::replace(&mut latest, *time)..self.end).contains(time);
                    require(is_within, || "is out of order, or not within its frame".into())
                        .and_then(|()| command.validate())
                }
                Entry::Move(_, position, rotation) => check_pose(*position, *rotation),
                Entry::Animate(_, eyes, torso, head) => {
                    check_pose(*eyes, *torso).and(check_pose(*eyes, *head))
                }
                Entry::Rig(_, rig) => rig.validate(),
                Entry::Solids(change) => change.check(solids),
                Entry::Meshes(meshes) => meshes.validate(),
                Entry::Settle(_) | Entry::Unlisted => Ok(()),
            };
            field("entries", field(index, checked))
        })
    }
}

#[cfg(test)]
mod tests {
    use eyeline_math::Random;

    use super::*;

    #[test]
    fn a_change_turns_any_list_of_solids_into_any_other() {
        let mut random = Random::new(1, "solids");
        let mut old = Vec::new();
        for round in 0..2000 {
            let mut radii: Vec<_> = (0..random.bits() % 8).map(|_| random.bits() % 6).collect();
            if round % 2 == 0 {
                radii.sort_unstable();
                radii.dedup();
            }
            let new: Vec<_> =
                radii.iter().map(|radius| Solid::sphere(Vec3::ZERO, *radius as f32)).collect();
            if let Some(change) = Solids::between(&old, &new) {
                let mut count = old.len();
                change.check(&mut count).unwrap();
                assert_eq!(count, new.len());
                old = change.apply(&old);
            }
            assert_eq!(old, new);
        }
    }
}
