//! What a bone's name says that its skin is, for bones other than arms and legs.

use super::words::tokens;
use crate::skeleton::Skeleton;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::fit) enum Stuff {
    /// Hair, cloth or an ear.
    Hanging,
    /// A tail or a wing: a limb on an animal, but a hanging chain on a humanoid.
    Appendage,
    /// A weapon, a tool or a hat.
    Gear,
    /// Flesh or horn that the bone only shapes.
    Firm,
}

const WORDS: [(Stuff, &str); 4] = [
    (
        Stuff::Hanging,
        "hair ponytail pigtail twintail braid mane beard crest plume ear skirt cloth cape cloak \
         coat dress robe scarf ribbon sleeve sash tassel apron",
    ),
    (
        Stuff::Gear,
        "weapon sword shield dagger knife axe spear staff trident bow gun rifle pistol torch \
         scabbard sheath quiver prop hat helmet",
    ),
    (Stuff::Appendage, "tail wing tentacle antenna"),
    (
        Stuff::Firm,
        "twist roll belly stomach breast bust butt fat jiggle muscle jaw chin mouth lip tongue \
         teeth beak snout nose cheek eye eyelid eyebrow brow horn antler tusk",
    ),
];

impl Stuff {
    /// What the name of each bone of a `skeleton` says.
    pub fn of_bones(skeleton: &Skeleton) -> Vec<Option<Self>> {
        let names = skeleton.bones.iter().map(|it| it.name.rsplit([':', '|', '/']).next());
        let names: Vec<_> = names.map(|name| tokens(name.unwrap_or_default())).collect();
        let mut uses = BTreeMap::<&str, usize>::new();
        names.iter().flatten().for_each(|token| *uses.entry(token).or_default() += 1);
        // A token in most names is the character's own name, as in `Troll_Thigh`, and no compound of
        // `roll`. A short word must stand alone, or `forearm` would be an ear, and `elbow` a bow.
        let says = |token: &str, word: &str| {
            token.strip_suffix('s').is_some_and(|one| one == word)
                || token == word
                || (word.len() > 3
                    && (token.starts_with(word) || token.ends_with(word))
                    && 2 * uses[token] <= names.len())
        };
        let stuff = |tokens: &Vec<String>| {
            let is_said =
                |words: &str| words.split(' ').any(|word| tokens.iter().any(|it| says(it, word)));
            WORDS.into_iter().find(|(_, words)| is_said(words)).map(|(stuff, _)| stuff)
        };
        names.iter().map(stuff).collect()
    }
}
