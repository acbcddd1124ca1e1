//! What a bone's name says that its skin is, for bones other than arms and legs.

use super::words::tokens;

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
    pub fn named(name: &str) -> Option<Self> {
        let tokens = tokens(name.rsplit([':', '|', '/']).next().unwrap_or(name));
        // A short word must stand alone, or `forearm` would be an ear, and `elbow` a bow.
        let says = |token: &str, word: &str| {
            token.strip_suffix('s').is_some_and(|one| one == word)
                || token == word
                || (word.len() > 3 && (token.starts_with(word) || token.ends_with(word)))
        };
        let is_said =
            |words: &str| words.split(' ').any(|word| tokens.iter().any(|it| says(it, word)));
        WORDS.into_iter().find(|(_, words)| is_said(words)).map(|(stuff, _)| stuff)
    }
}
