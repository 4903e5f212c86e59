//! Laying one block of settings over another, and finding the block that makes one into another.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::{Document, Node};
use crate::collected;

/// A custom camera's own block has defaults that are unknown here, so it changes only as a whole.
const CUSTOM_BLOCK: &str = "settings";

/// A value whose parts all have keys: `Name(field: value)` or `{ "key": value }`.
pub(super) struct Block<'a> {
    document: &'a Document,
    name: Range<usize>,
    pub open: usize,
    pub fields: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    pub(super) fn block(&self) -> Option<Block<'a>> {
        let brackets = self.brackets()?;
        let is_list = self.document.text()[brackets.open..].starts_with('[');
        let fields: Vec<_> = brackets.items.into_iter().map(|item| self.child(item)).collect();
        (!is_list && fields.iter().all(|field| field.item.key.is_some())).then_some(Block {
            document: self.document,
            name: brackets.name,
            open: brackets.open,
            fields,
        })
    }
}

impl<'a> Block<'a> {
    pub fn name(&self) -> &'a str {
        &self.document.text()[self.name.clone()]
    }

    pub fn is_map(&self) -> bool {
        self.document.text()[self.open..].starts_with('{')
    }

    pub fn is_other_kind(&self, other: &Self) -> bool {
        self.name() != other.name() && !self.name.is_empty() && !other.name.is_empty()
    }

    fn by_key(&self) -> BTreeMap<Cow<'a, str>, usize> {
        collected(self.fields.iter().enumerate().rev().filter_map(|(at, it)| Some((it.key()?, at))))
    }
}

/// Which inner blocks are merged. The others are replaced whole.
#[derive(Clone, Copy)]
pub(super) enum Merging {
    /// For `from:`, where both sides were written by a person: all that are not of two kinds.
    Shared,
    /// For a diff, which can't say that a key is gone: no maps, and no custom camera's block.
    Changes,
}

impl Merging {
    fn blocks<'a>(self, under: &Node<'a>, over: &Node<'a>) -> Option<[Block<'a>; 2]> {
        let is_custom = over.key().is_some_and(|key| key == CUSTOM_BLOCK);
        let (under, over) = (under.block()?, over.block()?);
        let merges = match self {
            Self::Shared => under.is_map() == over.is_map() && !under.is_other_kind(&over),
            Self::Changes => {
                !(under.is_map() || over.is_map() || is_custom) && under.name() == over.name()
            }
        };
        merges.then_some([under, over])
    }
}

impl Document {
    /// With the fields that `changes` gives, at any depth. A list, a map or a block of another
    /// kind is replaced whole.
    #[must_use]
    pub fn merge(&self, changes: &Self) -> Self {
        match (self.root().block(), changes.root().block()) {
            (Some(under), Some(over)) if ["", under.name()].contains(&over.name()) => {
                let mut merged = Self::empty();
                merged.write_merged(&under, &over, Merging::Changes);
                merged
            }
            _ => changes.clone(),
        }
    }

    /// The fewest fields that [`merge`](Self::merge) needs to make it into `new`, or `None` if the
    /// two are of different kinds. Both should spell out every field, as those from
    /// [`of`](Self::of) do.
    #[must_use]
    pub fn diff(&self, new: &Self) -> Option<Self> {
        let [old, new] = Merging::Changes.blocks(&self.root(), &new.root())?;
        Some(Self::new(&changed_fields(&old, &new)))
    }

    /// Appends the fields that only `under` has, and then those of `over`.
    pub(super) fn write_merged(&mut self, under: &Block<'_>, over: &Block<'_>, rule: Merging) {
        let named = if over.name.is_empty() { under } else { over };
        self.copy(named.document, named.name.clone());
        self.copy(over.document, over.open..over.open + 1);

        // Each is matched once, so that a field that is given twice still is, and is refused.
        let mut unmatched = under.by_key();
        let matches: Vec<_> = over.fields.iter().map(|it| unmatched.remove(&it.key()?)).collect();
        let mut is_inherited = vec![true; under.fields.len()];
        matches.iter().flatten().for_each(|index| is_inherited[*index] = false);

        let inherited = under.fields.iter().zip(is_inherited).filter(|(_, is_it)| *is_it);
        let fields =
            inherited.map(|(field, _)| (field, None)).chain(over.fields.iter().zip(matches));
        for (place, (field, beneath)) in fields.enumerate() {
            self.begin_item(field, place);
            match beneath.and_then(|index| rule.blocks(&under.fields[index], field)) {
                Some([under, over]) => self.write_merged(&under, &over, rule),
                None => self.copy(field.document, field.item.value.clone()),
            }
        }
        self.close_bracket(over.document, over.open);
    }

    /// Appends what comes before the value of the item at this `place` within its brackets.
    pub(super) fn begin_item(&mut self, node: &Node<'_>, place: usize) {
        let value = node.item.value.start;
        let start = node.item.key.as_ref().map_or(value, |key| key.start);
        if place > 0 {
            self.write(",\n", node.document, start..start);
        }
        self.copy(node.document, start..value);
    }

    /// ron reports a missing field at the closing bracket, so that stands for the opening one.
    pub(super) fn close_bracket(&mut self, source: &Self, open: usize) {
        let close = match source.text().as_bytes()[open] {
            b'{' => "}",
            b'[' => "]",
            _ => ")",
        };
        self.write(close, source, open..open + 1);
    }
}

fn changed_fields(old: &Block<'_>, new: &Block<'_>) -> String {
    let (places, mut changed) = (old.by_key(), Vec::new());
    for field in &new.fields {
        let key = field.key().unwrap_or_default();
        let before = places.get(&key).map(|index| &old.fields[*index]);
        if before.is_some_and(|before| before.text() == field.text()) {
            continue;
        }
        changed.push(match before.and_then(|before| Merging::Changes.blocks(before, field)) {
            Some([old, new]) => format!("{key}: {}{}", new.name(), changed_fields(&old, &new)),
            None => format!("{key}: {}", field.text()),
        });
    }
    format!("({})", changed.join(", "))
}
