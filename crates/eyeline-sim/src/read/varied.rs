//! A scenario with some of its settings replaced.

use eyeline::settings::suggestion;

use crate::{Problem, Scenario};

impl Scenario {
    /// The same scenario with a value in RON for each setting, such as `"chase.collision.radius"`,
    /// `"controls.mouse.dpi"` or `"seed"`.
    pub fn with_settings<'a>(
        &self,
        settings: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, Problem> {
        let (mut document, mut given) = (self.document.clone(), Vec::new());
        let edited = settings.into_iter().try_for_each(|(setting, value)| {
            given.push(format!("{setting}={value}"));
            document.set(&self.path_to(setting)?, value).map_err(|error| error.to_string())
        });
        edited
            .and_then(|()| {
                self.simulator.parse(&self.path, document.text()).map_err(|error| error.message)
            })
            .map_err(|why| Problem::new(&self.path, format!("with {}: {why}", given.join(" "))))
    }

    fn path_to<'a>(&'a self, setting: &'a str) -> Result<Vec<&'a str>, String> {
        let names: Vec<_> = self.plan.file.names().collect();
        // A name may hold dots itself, so the longest one wins.
        let part = setting.rmatch_indices('.').find_map(|(dot, _)| {
            let (section, name) = names.iter().find(|(_, name)| **name == setting[..dot])?;
            Some((vec![*section, name.as_str()], &setting[dot + 1..]))
        });
        let (mut path, rest) = part.unwrap_or((Vec::new(), setting));
        let known = path.len();
        path.extend(rest.split('.'));
        if known == 0 && !OWN_SETTINGS.contains(&path[0]) {
            let names: Vec<_> = names.iter().map(|it| it.1.as_str()).chain(OWN_SETTINGS).collect();
            return Err(if names.contains(&setting) {
                "a dot and one of that part's settings must follow".into()
            } else {
                format!("there is no part `{}`{}", path[0], suggestion(path[0], &names))
            });
        }
        if path == ["rate"] && self.plan.file.frames.is_some() {
            return Err("`frames` replaces `rate` in this scenario".into());
        }
        Ok(path)
    }
}

const OWN_SETTINGS: [&str; 4] = ["controls", "duration", "rate", "seed"];
