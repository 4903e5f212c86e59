//! Finding channels and metrics by a name that may hold `*`.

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

/// The names of a list, sorted so that a pattern is tried only on those that start as it does.
#[derive(Clone, Debug)]
pub struct NameIndex(Vec<(String, usize)>);

impl NameIndex {
    pub fn new(names: Vec<String>) -> Self {
        let mut names: Vec<_> = names.into_iter().zip(0..).collect();
        names.sort_unstable();
        Self(names)
    }

    /// The places in the list of the names that fit, rising.
    pub fn matching(&self, pattern: &str) -> Vec<usize> {
        let start = pattern.split('*').next().unwrap_or_default();
        let first = self.0.partition_point(|(name, _)| name.as_str() < start);
        let candidates = self.0[first..].iter().take_while(|(name, _)| name.starts_with(start));
        let mut places: Vec<_> =
            candidates.filter(|it| fits(pattern, &it.0)).map(|it| it.1).collect();
        places.sort_unstable();
        places
    }

    /// The place of a name that the list has twice.
    pub fn repeated(&self) -> Option<usize> {
        self.0.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| pair[0].1)
    }
}
