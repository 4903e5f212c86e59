//! Finding channels and metrics by a name that may hold `*`.

use std::sync::OnceLock;

/// Whether `name` fits a pattern in which each `*` stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let rest = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    rest.and_then(|rest| {
        middle.split('*').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))
    })
    .is_some()
}

/// The names of a list, sorted from both ends, so that a pattern is tried only on those that start
/// or end as it does.
#[derive(Clone, Debug)]
pub struct NameIndex {
    names: Vec<String>,
    /// Each is sorted when it is first needed. Most scenarios need few of them.
    forward: OnceLock<Sorted>,
    backward: OnceLock<Sorted>,
}

/// Texts in order, each with its place in the list.
#[derive(Clone, Debug)]
struct Sorted(Vec<(Vec<u8>, usize)>);

impl Sorted {
    fn new(texts: impl Iterator<Item = Vec<u8>>) -> Self {
        let mut texts: Vec<_> = texts.zip(0..).collect();
        texts.sort_unstable();
        Self(texts)
    }

    fn starting_with(&self, start: &[u8]) -> &[(Vec<u8>, usize)] {
        let rest = &self.0[self.0.partition_point(|(text, _)| text.as_slice() < start)..];
        &rest[..rest.partition_point(|(text, _)| text.starts_with(start))]
    }
}

fn reversed(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.reverse();
    bytes
}

impl NameIndex {
    pub fn new(names: Vec<String>) -> Self {
        Self { names, forward: OnceLock::new(), backward: OnceLock::new() }
    }

    fn forward(&self) -> &Sorted {
        let texts = self.names.iter().map(|name| name.as_bytes().to_vec());
        self.forward.get_or_init(|| Sorted::new(texts))
    }

    fn backward(&self) -> &Sorted {
        self.backward.get_or_init(|| Sorted::new(self.names.iter().map(|name| reversed(name))))
    }

    /// The places in the list of the names that fit, rising.
    pub fn matching(&self, pattern: &str) -> Vec<usize> {
        let start = pattern.split('*').next().unwrap_or_default();
        let end = pattern.rsplit('*').next().unwrap_or_default();
        let mut candidates = self.forward().starting_with(start.as_bytes());
        if candidates.len() > 1 && !end.is_empty() {
            let by_end = self.backward().starting_with(&reversed(end));
            candidates = std::cmp::min_by_key(candidates, by_end, |names| names.len());
        }
        let mut places: Vec<_> = candidates.iter().map(|(_, place)| *place).collect();
        places.retain(|place| fits(pattern, &self.names[*place]));
        places.sort_unstable();
        places
    }

    /// The place of a name that the list has twice.
    pub fn repeated(&self) -> Option<usize> {
        self.forward().0.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| pair[0].1)
    }
}

#[test]
fn the_index_finds_what_trying_every_name_finds() {
    let names = ["c1.x", "c11.x", "c1.yaw", "é.x", "c1.x.x", "x", "d.z"];
    let index = NameIndex::new(names.map(String::from).into());
    for pattern in ["*", "c1*", "*1.x", "*.x", "c*.x", "*1.*", "é*", "*é.x", "x", "x*x", "q*", ""]
    {
        let all = (0..names.len()).filter(|place| fits(pattern, names[*place]));
        assert_eq!(index.matching(pattern), Vec::from_iter(all), "{pattern}");
    }
    assert_eq!(index.matching("*1.x"), [0, 1]);
}
