//! Deriving the groups of people that `lifelikeness` compares with.

use std::error::Error;
use std::fmt::Write;

use eyeline_metrics::Lifelikeness;
use eyeline_metrics::lifelikeness::{Group, Window, judge};

use crate::people::{self, Person};
use crate::{Chore, root};

const CREDIT: &str = "\
//! Written by `cargo xtask bands` from these recordings:
//!
//! - Ding, Lee, Zhu, Guan, Sun, Hsu and Liu 2025 (Apache-2.0): standing and walking in VR scenes.
//! - Schuetz, Baltaretu and Fiehler 2024 (MIT licence): searching a VR room.
//! - Meng-Chen Lee (MIT licence): the heads of people who are talking together.
";

pub const NAMES: [&str; 4] = ["standing", "walking", "searching", "talking"];

/// The windows of one person in one group. Someone who both stands and walks is in two.
pub struct Member {
    pub group: &'static str,
    pub person: String,
    pub windows: Vec<Window>,
}

pub fn members() -> Result<Vec<Member>, Box<dyn Error>> {
    let mut members = Vec::new();
    let mut add = |group, person: &Person, windows| {
        members.push(Member { group, person: person.name.clone(), windows });
    };
    for person in people::read("standing")? {
        let (standing, walking) = person.standing_and_walking();
        add("standing", &person, standing);
        add("walking", &person, walking);
    }
    for (group, set) in [("searching", "people/schuetz2024"), ("talking", "conversation")] {
        for person in people::read(set)? {
            add(group, &person, person.observe(1).windows().to_vec());
        }
    }
    Ok(members)
}

pub fn derive(members: &[Member], left_out: Option<&str>) -> [Group; 4] {
    NAMES.map(|name| {
        let own = members.iter().filter(|it| it.group == name && Some(&*it.person) != left_out);
        Group::derive(name, &Vec::from_iter(own.flat_map(|member| &member.windows)))
    })
}

/// Each member who was recorded for long enough, against groups that were derived without them.
pub fn left_out(members: &[Member]) -> Vec<(&Member, Lifelikeness)> {
    let judged =
        members.iter().map(|it| (it, judge(&derive(members, Some(&it.person)), &it.windows)));
    judged.filter(|(_, likeness)| likeness.score.is_some()).collect()
}

pub fn write() -> Chore {
    let mut code = format!(
        "{CREDIT}\nuse std::borrow::Cow;\n\nuse super::Group;\n\n#[rustfmt::skip]\n#[allow(clippy::approx_constant)]\npub(super) const GROUPS: &[Group] = &[\n"
    );
    for Group { name, bands } in derive(&members()?, None) {
        writeln!(code, "    Group {{ name: {name:?}, bands: Cow::Borrowed(&[")?;
        bands.chunks(3).try_for_each(|row| {
            writeln!(code, "       {}", String::from_iter(row.iter().map(|it| format!(" {it:?},"))))
        })?;
        code += "    ]) },\n";
    }
    let path = root().join("crates/eyeline-metrics/src/lifelikeness/people.rs");
    std::fs::write(&path, code + "];\n")?;
    println!("wrote {}", path.display());
    Ok(())
}
