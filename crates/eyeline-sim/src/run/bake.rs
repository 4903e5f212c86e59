use eyeline_gltf::Baker;

use crate::run::Run;
use crate::{Problem, Scenario};

impl Scenario {
    /// A GLB file of a rigged character's model, with its clips and gaze as an animation named
    /// `eyeline`. With only one such character, `character` may be `None`.
    pub fn bake(&self, character: Option<&str>) -> Result<Vec<u8>, Problem> {
        let (plan, stage) = (&self.plan, &self.plan.stage);
        let chosen: Vec<_> = plan
            .actors
            .iter()
            .filter(|(id, _)| character.is_none_or(|name| name == stage.name(*id)))
            .collect();
        let [(id, actor)] = chosen[..] else {
            let names: Vec<_> = plan.actors.iter().map(|(id, _)| stage.name(*id)).collect();
            let message = if names.is_empty() {
                "has no character with a `rig`".into()
            } else {
                format!("needs --character to name one of {names:?}")
            };
            return Err(Problem::new(&self.path, message));
        };
        let (mut run, mut baker) = (
            Run::new(plan),
            Baker::new(&actor.model, &actor.armature, actor.plays.iter().map(|(_, clip)| clip)),
        );
        for time in [0.0].into_iter().chain(self.frame_ends()) {
            if time > 0.0 {
                run.advance_to(time);
            }
            baker.push(time, &actor.posed(time, &run.stage.gaze(*id).unwrap_or_default()));
        }
        let file = plan.file.characters[stage.name(*id)].rig.as_ref().map_or("", |rig| &rig.file);
        let path = crate::simulator::beside(&self.path, file);
        baker
            .finish("eyeline", &|name| self.simulator.read_beside(&path, name))
            .map_err(|error| Problem::new(&path, error))
    }
}
