//! Names to indices, and the order in which parts must be placed.

use eyeline_camera::kind::{Common, Name, PartSettings, Role};
use eyeline_input::ControlSettings;
use eyeline_math::settings::field;
use eyeline_math::{SettingsError, Up, hash_name};

use super::{Obstacle, Part};
use crate::settings::unknown_name;

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    /// Those of each part, at the place of its id.
    pub of: Vec<PartLinks>,
    /// The parts that are present, each after all that it needs. It depends on their names, and
    /// never on their places.
    pub order: Vec<usize>,
    /// Every part, in the order of the names.
    pub by_name: Vec<usize>,
    pub by_key: Vec<(u64, usize)>,
    /// The camera whose lens scales looking.
    pub zoom_camera: Option<usize>,
    /// Whether some walker's path depends on a camera's turning.
    pub has_steered_walker: bool,
    pub has_carried_obstacle: bool,
    pub has_character: bool,
    /// The directors that are present, each before any that it shows.
    pub directors: Vec<usize>,
    /// The players that are present.
    pub players: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PartLinks {
    pub parent: Option<usize>,
    pub subjects: Vec<usize>,
    pub heading: Option<usize>,
    /// A character's attention list, and then whichever it has of `look_at`, `ahead` and `trainee`.
    pub look_targets: Vec<usize>,
    /// The obstacles that it carries.
    pub carries: Vec<usize>,
    pub lock: Option<usize>,
    /// The cameras that its view is made from: those that it names, and then one that it rides.
    pub sources: Vec<usize>,
    pub is_director: bool,
    /// Whether it is a source of a director, however far down, and whether that one hands over.
    pub is_directed: bool,
    pub is_handed_over: bool,
    /// Whose input it takes, if not that of the stage's own controls.
    pub player: Option<usize>,
}

/// All that linking needs to know of one part's settings.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Connections {
    mentions: Vec<Mention>,
    is_camera: bool,
    /// `None` for a part that may work with any.
    up: Option<Up>,
    /// For a director, whether it hands over.
    hands_over: Option<bool>,
    is_player: bool,
    is_character: bool,
}

/// A name in a part's settings.
#[derive(Clone, Debug, PartialEq)]
struct Mention {
    /// The path to it, with dots.
    field: String,
    /// `None` where one is needed and not given.
    name: Option<String>,
    role: Role,
}

impl Connections {
    pub fn of(part: &Part, locked_on: Option<&str>) -> Self {
        let (mut copy, mut mentions) = (part.clone(), Vec::new());
        let Common { parent, links, .. } = copy.common();
        for link in links {
            let name = match link.name {
                Name::Optional(None) => continue,
                Name::Optional(name) | Name::Required(name) => name.take(),
                Name::Listed(name) => Some(std::mem::take(name)),
            };
            mentions.push(Mention { field: link.field, name, role: link.role });
        }
        if let Some(name) = parent.and_then(Option::take) {
            mentions.push(Mention { field: "parent".into(), name: Some(name), role: Role::Parent });
        }
        if let Some(name) = locked_on {
            let name = Some(name.to_owned());
            mentions.push(Mention { field: "lock_on".into(), name, role: Role::LockTarget });
        }
        let is_player = matches!(part, Part::Player(_));
        let has_up = !is_player && !matches!(part, Part::Custom(_) | Part::AimPoint(_));
        let body = if let Part::Composed(camera) = part { &camera.body } else { part };
        let hands_over = if let Part::Director(it) = body { Some(it.hand_over) } else { None };
        Self {
            mentions,
            is_camera: part.is_camera(),
            up: has_up.then(|| part.up()),
            hands_over,
            is_player,
            is_character: matches!(part, Part::Character(_)),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.mentions.iter().filter_map(|mention| mention.name.as_deref())
    }
}

/// One of the parts to be linked.
#[derive(Clone, Copy)]
pub(crate) struct Listed<'a> {
    pub name: &'a str,
    pub connections: &'a Connections,
    pub is_present: bool,
}

impl Links {
    /// A place that holds no part is `None`.
    pub fn new(
        parts: &[Option<Listed<'_>>],
        obstacles: &[Obstacle],
        controls: &ControlSettings,
    ) -> Result<Self, SettingsError> {
        let mut named: Vec<_> =
            parts.iter().enumerate().filter_map(|(index, part)| Some((index, (*part)?))).collect();
        named.sort_by_key(|(_, listed)| listed.name);
        let name_of = |index: usize| parts[index].map_or("", |listed| listed.name);
        // `user` is the part that has the name, which is not offered as a choice for it.
        let find = |name: &str, must_be_camera: bool, user: Option<usize>| {
            let suits = |listed: &Listed<'_>| listed.connections.is_camera || !must_be_camera;
            match named.binary_search_by_key(&name, |(_, listed)| listed.name) {
                Ok(place) if suits(&named[place].1) => Ok(named[place]),
                Ok(_) => Err(SettingsError::new(format!("names {name:?}, which is not a camera"))),
                Err(_) => {
                    let choices =
                        named.iter().filter(|(index, it)| Some(*index) != user && suits(it));
                    Err(unknown_name(name, &Vec::from_iter(choices.map(|(_, it)| it.name))))
                }
            }
        };
        let place = |part: usize, path: &str, error: SettingsError| {
            path.rsplit('.')
                .fold(error, SettingsError::within)
                .within(name_of(part))
                .within("parts")
        };

        let mut of = vec![PartLinks::default(); parts.len()];
        let mut needs = vec![Vec::new(); parts.len()];
        for &(index, Listed { connections, is_present, .. }) in &named {
            for Mention { field, name, role } in &connections.mentions {
                let uses_view = matches!(role, Role::Camera | Role::Heading);
                let found = name
                    .as_ref()
                    .ok_or_else(|| SettingsError::new("must be given"))
                    .and_then(|name| find(name, uses_view, Some(index)));
                let (other, named) = found.map_err(|error| place(index, field, error))?;
                if let Some((own_up, up)) = connections.up.zip(named.connections.up)
                    && uses_view
                    && own_up != up
                {
                    let problem = format!(
                        "is {own_up:?}, and must be {up:?} as for the camera {:?}",
                        named.name
                    );
                    return Err(place(index, "up", SettingsError::new(problem)));
                }
                if *role == Role::Camera || *role == Role::Parent && named.connections.is_camera {
                    of[index].sources.push(other);
                }
                match role {
                    Role::LockTarget => of[index].lock = Some(other),
                    Role::Steered if !is_present => {}
                    Role::Steered => {
                        if let Some(first) =
                            of[other].player.replace(index).filter(|it| *it != index)
                        {
                            let problem = format!(
                                "names {:?}, which {:?} steers",
                                named.name,
                                name_of(first)
                            );
                            return Err(place(index, field, SettingsError::new(problem)));
                        }
                    }
                    Role::Parent => of[index].parent = Some(other),
                    Role::Subject | Role::Camera => of[index].subjects.push(other),
                    Role::Heading => of[index].heading = Some(other),
                    Role::LookTarget if other == index => {
                        return Err(place(
                            index,
                            field,
                            SettingsError::new("names the character itself"),
                        ));
                    }
                    Role::LookTarget => of[index].look_targets.push(other),
                }
                if is_present
                    && matches!(
                        role,
                        Role::Parent | Role::Subject | Role::Camera | Role::LockTarget
                    )
                {
                    needs[index].push((other, field.as_str()));
                }
            }
        }
        for (index, obstacle) in obstacles.iter().enumerate() {
            if let Some(parent) = obstacle.parent() {
                of[field("obstacles", field(index, field("parent", find(parent, false, None))))?.0]
                    .carries
                    .push(index);
            }
        }
        let zoom_camera = controls
            .zoom_scaling
            .as_ref()
            .and_then(|scaling| scaling.camera.as_deref())
            .map(|name| find(name, true, None).map(|(index, _)| index));
        let zoom_camera =
            field("controls", field("zoom_scaling", field("camera", zoom_camera.transpose())))?;

        // Carriers go first, so that cameras collide with obstacles where those end up.
        let by_name: Vec<_> = named.iter().map(|(index, _)| *index).collect();
        let carriers = by_name.iter().filter(|index| !of[**index].carries.is_empty());
        let mut order =
            sort(&needs, carriers.chain(&by_name).copied()).map_err(|(cycle, field)| {
                let names: Vec<_> =
                    cycle.iter().chain(&cycle[..1]).map(|index| name_of(*index)).collect();
                place(
                    cycle[cycle.len() - 1],
                    field,
                    SettingsError::new(format!(
                        "closes a cycle of following and riding: {}",
                        names.join(" -> ")
                    )),
                )
            })?;
        order.retain(|index| parts[*index].is_some_and(|listed| listed.is_present));
        let mut by_key: Vec<_> =
            named.iter().map(|(index, listed)| (hash_name(listed.name), *index)).collect();
        by_key.sort_unstable();
        let (directors, players) = pass_down(&mut of, &order, parts);
        Ok(Self {
            directors,
            players,
            has_steered_walker: order.iter().any(|index| of[*index].heading.is_some()),
            has_carried_obstacle: of.iter().any(|links| !links.carries.is_empty()),
            has_character: named.iter().any(|(_, listed)| listed.connections.is_character),
            of,
            order,
            by_name,
            by_key,
            zoom_camera,
        })
    }

    pub fn with_key(&self, key: u64) -> Option<usize> {
        let place = self.by_key.binary_search_by_key(&key, |(key, _)| *key).ok()?;
        Some(self.by_key[place].1)
    }

    /// For each place, whether its part is present or is named by something that is.
    pub fn needed(&self) -> Vec<bool> {
        let carriers = (0..self.of.len()).filter(|index| !self.of[*index].carries.is_empty());
        let steered = (0..self.of.len()).filter(|index| self.of[*index].player.is_some());
        let mut waiting: Vec<_> = self
            .order
            .iter()
            .copied()
            .chain(self.zoom_camera)
            .chain(carriers)
            .chain(steered)
            .collect();
        let mut is_needed = vec![false; self.of.len()];
        while let Some(index) = waiting.pop() {
            if !std::mem::replace(&mut is_needed[index], true) {
                let PartLinks { parent, subjects, heading, look_targets, lock, .. } =
                    &self.of[index];
                waiting.extend(
                    subjects.iter().chain(look_targets).chain(parent).chain(heading).chain(lock),
                );
            }
        }
        is_needed
    }

    /// Forgets the names of all but the `needed` parts.
    pub fn keep(&mut self, needed: &[bool]) {
        self.by_name.retain(|index| needed[*index]);
        self.by_key.retain(|(_, index)| needed[*index]);
    }
}

/// Gives the sources of each camera its player and its director. Returns the directors and the players.
fn pass_down(
    of: &mut [PartLinks],
    order: &[usize],
    parts: &[Option<Listed<'_>>],
) -> (Vec<usize>, Vec<usize>) {
    let (mut directors, mut players) = (Vec::new(), Vec::new());
    for &index in order.iter().rev() {
        let Some(Listed { connections, .. }) = parts[index] else { continue };
        of[index].is_director = connections.hands_over.is_some();
        directors.extend(of[index].is_director.then_some(index));
        players.extend(connections.is_player.then_some(index));
        let PartLinks { is_director, is_directed, is_handed_over, player, .. } = of[index];
        for place in 0..of[index].sources.len() {
            let source = of[index].sources[place];
            of[source].is_directed |= is_directed || is_director;
            of[source].is_handed_over |= is_handed_over || connections.hands_over == Some(true);
            of[source].player = of[source].player.or(player);
        }
    }
    (directors, players)
}

/// Each part after all that it needs, or a cycle and the field that closes it. There is no
/// recursion, so a long chain is safe.
fn sort<'a>(
    needs: &[Vec<(usize, &'a str)>],
    roots: impl Iterator<Item = usize>,
) -> Result<Vec<usize>, (Vec<usize>, &'a str)> {
    let (mut order, mut done, mut open) =
        (Vec::new(), vec![false; needs.len()], vec![false; needs.len()]);
    for root in roots {
        let mut path = vec![(root, 0)];
        while let Some((part, next)) = path.pop() {
            if done[part] {
                continue;
            }
            open[part] = true;
            match needs[part].get(next) {
                Some((other, field)) if open[*other] => {
                    let walked = path.iter().map(|step| step.0).chain([part]);
                    return Err((walked.skip_while(|step| step != other).collect(), field));
                }
                Some((other, _)) => path.extend([(part, next + 1), (*other, 0)]),
                None => {
                    (done[part], open[part]) = (true, false);
                    order.push(part);
                }
            }
        }
    }
    Ok(order)
}
