//! What a bone's name says about it, whatever tool wrote it.

/// The part of a body that a name refers to. Of several in one name, the last listed here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Word {
    Spine,
    Hip,
    Head,
    Neck,
    /// The collar bone in some rigs, and the upper arm in others.
    Shoulder,
    /// An arm or a leg, without saying which piece.
    Limb,
    Collar,
    Upper,
    Lower,
    /// A hand or a foot.
    End,
    Digit,
    Tail,
    /// Hair, cloth, a wing or a prop.
    Extra,
}

/// Which pair of limbs a name refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Girdle {
    /// Arms, or front legs.
    Fore,
    Hind,
}

/// A parsed bone name.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Name {
    pub word: Option<Word>,
    /// 0 for left and 1 for right.
    pub side: Option<usize>,
    /// The limbs implied by an anatomical word: a wrist belongs to a fore limb.
    pub girdle: Option<Girdle>,
    /// The limbs implied by a word such as `front`, which only a body on more than two legs needs.
    pub place: Option<Girdle>,
    /// An animator's control, such as an IK target.
    pub control: bool,
    /// An end marker, which only shows where its parent ends.
    pub marker: bool,
    /// A twist bone, which distributes a limb's twist.
    pub twist: bool,
    /// `Upper` or `Lower`, where that is a separate word, as in `upper_arm`.
    piece: Option<Word>,
}

/// The most characters of a name that are read, from its end.
const MOST_READ: usize = 96;

/// The prefixes that may be joined to a word with no separator or capital.
const PREFIXES: [&str; 13] = [
    "left", "right", "upper", "lower", "up", "low", "fore", "front", "back", "hind", "rear", "l",
    "r",
];

impl Name {
    pub fn read(text: &str) -> Self {
        let mut name = Self::default();
        for token in tokens(text.rsplit([':', '|', '/']).next().unwrap_or(text)) {
            name = name.with_compound(&token, 2).unwrap_or(name);
        }
        if name.word == Some(Word::Limb) {
            let forearm = name.place == Some(Girdle::Fore) && name.girdle == name.place;
            name.word = name.piece.or(forearm.then_some(Word::Lower)).or(name.word);
        }
        if name.girdle == Some(Girdle::Fore) {
            name.place = None;
        }
        name
    }

    pub fn is(&self, word: Word) -> bool {
        self.word == Some(word)
    }

    /// Reads a token that may have up to `depth` prefixes, as `leftupperarm` does.
    fn with_compound(self, token: &str, depth: u32) -> Option<Self> {
        self.with(token).or_else(|| {
            let depth = depth.checked_sub(1)?;
            let split =
                |prefix| self.with(prefix)?.with_compound(token.strip_prefix(prefix)?, depth);
            PREFIXES.into_iter().find_map(split)
        })
    }

    fn with(mut self, token: &str) -> Option<Self> {
        match token {
            "l" | "left" | "lft" => self.side = Some(0),
            "r" | "right" | "rgt" | "rt" => self.side = Some(1),
            "fl" | "lf" => return self.with("l")?.with("front"),
            "fr" | "rf" => return self.with("r")?.with("front"),
            "bl" | "lb" | "hl" => return self.with("l")?.with("back"),
            "br" | "rb" | "hr" => return self.with("r")?.with("back"),
            "front" | "fore" => self.place = Some(Girdle::Fore),
            "back" | "hind" | "rear" => self.place = Some(Girdle::Hind),
            "up" | "upper" | "upr" => self.piece = Some(Word::Upper),
            "low" | "lower" | "lwr" | "lo" => self.piece = Some(Word::Lower),
            "ik" | "fk" | "pole" | "target" | "ctrl" | "control" | "mch" | "org" | "tweak" => {
                self.control = true
            }
            "end" | "nub" | "tip" | "leaf" | "top" | "site" => self.marker = true,
            "twist" | "roll" => self.twist = true,
            _ => {
                let (word, girdle) = anatomy(token)?;
                self.word = self.word.max(Some(word));
                self.girdle = girdle.or(self.girdle);
            }
        }
        Some(self)
    }
}

fn anatomy(token: &str) -> Option<(Word, Option<Girdle>)> {
    let (fore, hind) = (Some(Girdle::Fore), Some(Girdle::Hind));
    Some(match token {
        "spine" | "chest" | "torso" | "waist" | "abdomen" | "body" => (Word::Spine, None),
        "hip" | "hips" | "pelvis" => (Word::Hip, None),
        "head" | "skull" => (Word::Head, None),
        "neck" => (Word::Neck, None),
        "shoulder" | "shldr" => (Word::Shoulder, None),
        "clavicle" | "collar" | "collarbone" | "scapula" => (Word::Collar, fore),
        "arm" => (Word::Limb, fore),
        "leg" => (Word::Limb, hind),
        "humerus" | "bicep" => (Word::Upper, fore),
        "thigh" | "femur" => (Word::Upper, hind),
        "elbow" | "radius" | "ulna" => (Word::Lower, fore),
        "calf" | "shin" | "knee" | "tibia" => (Word::Lower, hind),
        "hand" | "wrist" | "palm" => (Word::End, fore),
        "foot" | "ankle" => (Word::End, hind),
        "paw" | "hoof" => (Word::End, None),
        "finger" | "fingers" | "thumb" | "index" | "pinky" | "ring" => (Word::Digit, fore),
        "toe" | "toes" | "ball" | "heel" => (Word::Digit, hind),
        "tail" => (Word::Tail, None),
        "hair" | "ponytail" | "skirt" | "cape" | "cloak" | "coat" | "cloth" | "sleeve" | "wing"
        | "ear" | "eye" | "jaw" | "horn" | "antenna" | "breast" | "bust" | "weapon" | "sword"
        | "shield" | "prop" | "socket" | "slot" | "fin" | "tentacle" => (Word::Extra, None),
        _ => return None,
    })
}

/// The runs of letters in lower case, split where a capital starts a word.
pub(super) fn tokens(text: &str) -> Vec<String> {
    let letters = &text.as_bytes()[text.len().saturating_sub(MOST_READ)..];
    let mut spaced = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let after_small = index > 0 && letters[index - 1].is_ascii_lowercase();
        let before_small = letters.get(index + 1).is_some_and(u8::is_ascii_lowercase);
        if !letter.is_ascii_alphabetic()
            || letter.is_ascii_uppercase() && (after_small || before_small)
        {
            spaced.push(' ');
        }
        if letter.is_ascii_alphabetic() {
            spaced.push(letter.to_ascii_lowercase().into());
        }
    }
    spaced.split_whitespace().map(String::from).collect()
}
