//! The tables of scores in docs/metrics.md.

use eyeline_metrics::Naturalness;

use crate::bands::Calibration;
use crate::people::{Person, SETS, everyone};
use crate::{Chore, controllers, groups};

/// Each person against bands that were derived without them.
pub fn left_out(people: &[Person]) -> Vec<Naturalness> {
    let calibration = Calibration::new(people);
    people
        .iter()
        .enumerate()
        .map(|(index, person)| calibration.bands(Some(index)).judge(&person.observe(1)))
        .collect()
}

fn giveaways<'a>(scores: impl IntoIterator<Item = &'a Naturalness>) -> String {
    let mut names: Vec<_> = scores
        .into_iter()
        .flat_map(Naturalness::giveaways)
        .map(|measure| format!("`{}`", measure.name))
        .collect();
    names.sort();
    names.dedup();
    names.join(", ")
}

/// The median and the lowest of some scores.
fn summary(scores: impl Iterator<Item = Option<f64>>) -> Result<String, &'static str> {
    let mut scores: Vec<f64> = scores.map(|score| score.unwrap_or(0.0)).collect();
    scores.sort_by(f64::total_cmp);
    let lowest = scores.first().ok_or("a set is empty")?;
    Ok(format!("median {:.0}, lowest {lowest:.0}", scores[scores.len() / 2]))
}

pub fn print() -> Chore {
    naturalness()?;
    println!();
    lifelikeness()
}

fn lifelikeness() -> Chore {
    let members = groups::members()?;
    let judged = groups::left_out(&members);
    println!("| who | score |\n| --- | --- |");
    for group in groups::NAMES {
        let own = judged.iter().filter(|(member, _)| member.group == group);
        let scores = summary(own.clone().map(|(_, likeness)| likeness.score))?;
        println!("| {} people, {group} | {scores} |", own.count());
    }
    for (name, seen) in controllers::lifelike().into_iter().chain(controllers::good()) {
        println!("| {name} | {:.0} |", seen.lifelikeness().score.unwrap_or(0.0));
    }
    Ok(())
}

fn naturalness() -> Chore {
    let people = everyone()?;
    let judged = left_out(&people);
    println!("| who | score | outside the band |\n| --- | --- | --- |");
    for set in SETS {
        let own: Vec<_> = judged
            .iter()
            .zip(&people)
            .filter(|(_, person)| person.set == set)
            .map(|(naturalness, _)| naturalness)
            .collect();
        let scores = summary(own.iter().map(|naturalness| naturalness.score))?;
        println!("| {} people of `{set}` | {scores} | {} |", own.len(), giveaways(own));
    }
    let ours = controllers::lifelike().into_iter().chain(controllers::good());
    for (name, seen) in ours.chain(controllers::bad()) {
        let naturalness = seen.naturalness();
        println!(
            "| {name} | {:.0} | {} |",
            naturalness.score.unwrap_or(0.0),
            giveaways([&naturalness])
        );
    }
    Ok(())
}
