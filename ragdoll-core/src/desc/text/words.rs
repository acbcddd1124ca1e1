//! How names and angles are spelled, in both directions.

use std::collections::HashMap;
use std::fmt::{self, Display, Write};

/// The factor of [`AngleRange::degrees`](crate::AngleRange::degrees), so that both give the same
/// bits.
const DEGREE: f64 = (std::f32::consts::PI / 180.0) as f64;

pub(super) fn radians(degrees: f64) -> f32 {
    (degrees * DEGREE) as f32
}

/// The degrees with the fewest decimals that read back as exactly this angle.
pub(super) fn degrees(angle: f32) -> f64 {
    let exact = f64::from(angle) / DEGREE;
    let units = std::iter::successors(Some(1.0_f64), |unit| Some(unit * 10.0)).take(12);
    let mut rounded = units.map(|unit| (exact * unit).round() / unit);
    rounded.find(|&degrees| radians(degrees) == angle).unwrap_or(exact)
}

/// Any text as one word: bare if it is plain, and otherwise in quotes.
pub(super) struct Word<'a>(pub &'a str);

impl Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = |c: char| c.is_ascii_alphanumeric() || "_-.:".contains(c);
        if !self.0.is_empty() && self.0.chars().all(plain) {
            return f.write_str(self.0);
        }
        f.write_char('"')?;
        for c in self.0.chars() {
            match c {
                '\'' => f.write_char(c)?,
                _ => write!(f, "{}", c.escape_debug())?,
            }
        }
        f.write_char('"')
    }
}

/// The unescaped text up to the closing quote, and the input after that quote. `rest` starts after
/// the opening quote.
pub(super) fn unquote(mut rest: &str) -> Result<(String, &str), &'static str> {
    let mut text = String::new();
    loop {
        let (run, special) = rest.split_at(rest.find(['"', '\\']).ok_or("a quote is not closed")?);
        text.push_str(run);
        if let Some(after) = special.strip_prefix('"') {
            return Ok((text, after));
        }
        let (c, after) = unescape(&special[1..])
            .ok_or(r#"a backslash must begin one of \" \\ \n \r \t \0 \u{1f}"#)?;
        text.push(c);
        rest = after;
    }
}

fn unescape(text: &str) -> Option<(char, &str)> {
    if let Some(code) = text.strip_prefix("u{") {
        let (digits, rest) = code.split_once('}')?;
        return Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest));
    }
    let c = match text.chars().next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        c @ ('"' | '\\') => c,
        _ => return None,
    };
    Some((c, &text[1..]))
}

/// The names of the parts, or of the bones.
#[derive(Default)]
pub(super) struct Names {
    pub all: Vec<String>,
    /// `None` for a name that several have.
    pub indices: HashMap<String, Option<usize>>,
}

impl Names {
    pub fn add(&mut self, name: &str) {
        let index = Some(self.all.len());
        self.indices.entry(name.into()).and_modify(|index| *index = None).or_insert(index);
        self.all.push(name.into());
    }

    /// How a file refers to a part or bone: by name if the name is unique, and otherwise by index.
    pub fn reference(&self, index: usize) -> String {
        match self.all.get(index) {
            Some(name) if !name.is_empty() && self.indices[name].is_some() => {
                Word(name).to_string()
            }
            _ => format!("@{index}"),
        }
    }
}
