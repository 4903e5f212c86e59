//! A list of obstacles that is refused as soon as it is too long.

use std::fmt;

use eyeline::stage::Obstacle;
use serde::de::{Deserializer, Error, SeqAccess, Visitor};

const MOST: usize = 100_000;

struct List;

impl<'de> Visitor<'de> for List {
    type Value = Vec<Obstacle>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of obstacles")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut obstacles = Vec::new();
        while let Some(obstacle) = items.next_element()? {
            if obstacles.len() == MOST {
                return Err(Error::custom(format!("this is beyond the limit of {MOST} obstacles")));
            }
            obstacles.push(obstacle);
        }
        Ok(obstacles)
    }
}

pub fn up_to_the_limit<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Obstacle>, D::Error> {
    from.deserialize_seq(List)
}
