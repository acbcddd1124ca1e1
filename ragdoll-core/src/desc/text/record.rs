//! One line of a rig file: a keyword, perhaps a name, and `key=value` fields.

use super::words::{self, Names, Word};
use crate::desc::AngleRange;
use crate::error::{Error, ErrorKind, Result};
use crate::math;
use glam::{Quat, Vec3};
use std::fmt::Display;
use std::str::FromStr;

/// More than any record has.
const MOST_FIELDS: usize = 16;

pub(super) struct Value {
    pub text: String,
    quoted: bool,
}

pub(super) struct Record<'a> {
    line: usize,
    pub keyword: &'a str,
    pub name: Option<String>,
    fields: Vec<(&'a str, Value)>,
    /// The keys that have been asked for.
    known: Vec<&'static str>,
}

/// A parsed value, or a message that says what the value must be.
pub(super) type Parsed<T> = std::result::Result<T, String>;

/// The start of a user's text, fit for a message.
pub(super) fn excerpt(text: &str) -> String {
    Word(&text.chars().take(80).collect::<String>()).to_string()
}

fn bare(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| c.is_whitespace() || "#=\"".contains(c)).unwrap_or(text.len()),
    )
}

fn value(text: &str) -> std::result::Result<(Value, &str), &'static str> {
    let quoted = text.strip_prefix('"');
    let (text, rest) = match (quoted, bare(text)) {
        (Some(inside), _) => words::unquote(inside)?,
        (None, ("", _)) => return Err("a value is missing"),
        (None, (word, rest)) => (word.into(), rest),
    };
    Ok((Value { text, quoted: quoted.is_some() }, rest))
}

impl<'a> Record<'a> {
    /// `None` if the line is blank or a comment.
    pub fn parse(line: usize, text: &'a str) -> Result<Option<Self>> {
        let (keyword, mut rest) = bare(text.trim_start());
        let mut record = Self { line, keyword, name: None, fields: vec![], known: vec![] };
        loop {
            rest = rest.trim_start();
            if rest.is_empty() || rest.starts_with('#') {
                return Ok((!keyword.is_empty()).then_some(record));
            }
            if keyword.is_empty() {
                return Err(record.error("it must begin with a keyword, such as `part`"));
            }
            rest = record.add_word(rest)?;
        }
    }

    fn add_word(&mut self, text: &'a str) -> Result<&'a str> {
        let (key, after) = bare(text);
        if let Some(after) = after.strip_prefix('=') {
            let fault = |what| self.error(format_args!("`{}`: {what}", excerpt(key)));
            let (value, rest) = value(after).map_err(fault)?;
            if self.fields.iter().any(|field| field.0 == key) {
                return Err(fault("it is given twice"));
            } else if self.fields.len() == MOST_FIELDS {
                return Err(fault("the line has too many fields"));
            }
            self.fields.push((key, value));
            return Ok(rest);
        }
        let (name, rest) = value(text).map_err(|what| self.error(what))?;
        if self.name.is_some() || !self.fields.is_empty() {
            let word = excerpt(&name.text);
            return Err(self.error(format_args!(
                "`{word}` is not a field; write `key=value`, with no spaces outside quotes"
            )));
        }
        self.name = Some(name.text);
        Ok(rest)
    }

    pub fn error(&self, what: impl Display) -> Error {
        self.error_of(ErrorKind::Invalid, what)
    }

    pub fn error_of(&self, kind: ErrorKind, what: impl Display) -> Error {
        Error::new(kind, format!("line {}: {what}", self.line))
    }

    pub fn take_name(&mut self) -> String {
        self.name.take().unwrap_or_default()
    }

    /// Takes a field that may be left out.
    pub fn optional<T>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&Value) -> Parsed<T>,
    ) -> Result<Option<T>> {
        self.known.push(key);
        let Some(index) = self.fields.iter().position(|field| field.0 == key) else {
            return Ok(None);
        };
        let value = self.fields.remove(index).1;
        let fault = |why| self.error(format_args!("`{key}` is {}; {why}", excerpt(&value.text)));
        parse(&value).map(Some).map_err(fault)
    }

    pub fn required<T>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&Value) -> Parsed<T>,
    ) -> Result<T> {
        self.optional(key, parse)?
            .ok_or_else(|| self.error(format_args!("`{}` needs `{key}`", self.keyword)))
    }

    /// Fails if the name or any field has not been taken.
    pub fn finish(&self) -> Result<()> {
        let keyword = self.keyword;
        if let Some(name) = &self.name {
            let name = excerpt(name);
            return Err(self.error(format_args!("`{keyword}` takes no name, but has `{name}`")));
        }
        let Some((key, _)) = self.fields.first() else { return Ok(()) };
        let known = if self.known.is_empty() { "none".into() } else { self.known.join(", ") };
        let key = excerpt(key);
        Err(self.error(format_args!("this `{keyword}` has no field `{key}`; it has {known}")))
    }
}

impl Value {
    fn list<T: std::str::FromStr + Copy + Default + Into<f64>, const N: usize>(
        &self,
    ) -> Option<[T; N]> {
        let (mut items, mut list) = (self.text.split(','), [T::default(); N]);
        for number in &mut list {
            *number = items.next()?.trim().parse().ok().filter(|&n: &T| n.into().is_finite())?;
        }
        items.next().is_none().then_some(list)
    }

    pub fn number<T: FromStr + Copy + Default + Into<f64>>(&self) -> Parsed<T> {
        self.list().map(|[number]| number).ok_or("it must be a finite number".into())
    }

    pub fn flag(&self) -> Parsed<bool> {
        self.text.parse().map_err(|_| "it must be `true` or `false`".into())
    }

    pub fn vector(&self) -> Parsed<Vec3> {
        self.list()
            .map(Vec3::from_array)
            .ok_or("it must be three finite numbers, as `0,1,0`".into())
    }

    pub fn rotation(&self) -> Parsed<Quat> {
        let turns = |angles: [f64; 3]| {
            let [x, y, z] = [0, 1, 2]
                .map(|i| math::from_scaled_axis(Vec3::AXES[i] * words::radians(angles[i] % 720.0)));
            math::compose(z, math::compose(y, x))
        };
        let rotation = self.list().map(Quat::from_array).or_else(|| self.list().map(turns));
        rotation.ok_or("it must be a quaternion `x,y,z,w`, or degrees about `x,y,z`".into())
    }

    pub fn angle(&self) -> Parsed<f32> {
        self.number().map(words::radians)
    }

    /// `min,max`, or one angle that is allowed either way.
    pub fn range(&self) -> Parsed<AngleRange> {
        let ends = self.list().or_else(|| self.list().map(|[most]: [f64; 1]| [-most, most]));
        let range =
            ends.map(|ends| ends.map(words::radians)).map(|[min, max]| AngleRange { min, max });
        range
            .filter(|range| range.is_valid())
            .ok_or("it must be degrees from low to high, within ±170, as `-5,140`".into())
    }

    /// The index of the part or bone (`what`) that this value refers to.
    pub fn index(&self, names: &Names, what: &str) -> Parsed<usize> {
        let count = names.all.len();
        match self.text.strip_prefix('@').filter(|_| !self.quoted) {
            Some(digits) => (digits.parse().ok().filter(|&index| index < count))
                .ok_or_else(|| format!("there are {count} {what}s, counted from @0")),
            None => match names.indices.get(&self.text) {
                Some(&Some(index)) => Ok(index),
                Some(None) => {
                    Err(format!("several {what}s have that name; give an index, as `@3`"))
                }
                None => Err(format!("no {what} has that name")),
            },
        }
    }
}
