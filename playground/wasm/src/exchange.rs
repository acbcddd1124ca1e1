//! The buffers that carry arguments in and results out.

use crate::invalid;
use ragdoll_core::glam::{DVec3, Quat, Vec3};
use ragdoll_core::{Error, Result, Transform};

/// Numbers are taken in order. Past their end they are NaN, which the library refuses.
#[derive(Default)]
pub struct Input {
    numbers: Vec<f64>,
    taken: usize,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn room_for_numbers(&mut self, count: usize) -> &mut [f64] {
        self.numbers.resize(count, 0.0);
        &mut self.numbers
    }

    pub fn room_for_bytes(&mut self, count: usize) -> &mut [u8] {
        self.bytes.resize(count, 0);
        &mut self.bytes
    }

    pub fn clear(&mut self) {
        self.numbers.clear();
        self.bytes.clear();
        self.taken = 0;
    }

    pub fn text(&self) -> Result<&str> {
        str::from_utf8(&self.bytes).map_err(|_| invalid("the text is not UTF-8"))
    }

    pub fn number(&mut self) -> f64 {
        self.taken += 1;
        self.numbers.get(self.taken - 1).copied().unwrap_or(f64::NAN)
    }

    pub fn float(&mut self) -> f32 {
        self.number() as f32
    }

    pub fn flag(&mut self) -> bool {
        self.number() != 0.0
    }

    /// Anything but a whole number of zero or more is an index that nothing has.
    pub fn index(&mut self) -> u32 {
        let number = self.number();
        if number >= 0.0 && number.fract() == 0.0 { number as u32 } else { u32::MAX }
    }

    /// As JavaScript's bitwise operators take a number.
    pub fn bits(&mut self) -> u32 {
        self.number() as i64 as u32
    }

    pub fn point(&mut self) -> DVec3 {
        DVec3::new(self.number(), self.number(), self.number())
    }

    pub fn vector(&mut self) -> Vec3 {
        self.point().as_vec3()
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_xyzw(self.float(), self.float(), self.float(), self.float())
    }

    pub fn transform(&mut self) -> Transform {
        Transform { translation: self.vector(), rotation: self.rotation(), scale: self.vector() }
    }

    /// A count, and that many items.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Result<Vec<T>> {
        let count = self.index() as usize;
        if count > self.numbers.len() {
            return Err(invalid("an array's length is not a whole number of its items"));
        }
        Ok((0..count).map(|_| item(self)).collect())
    }

    pub fn pose(&mut self) -> Result<Vec<Transform>> {
        self.list(Self::transform)
    }

    /// A flag, and the item if that is set.
    pub fn option<T>(&mut self, item: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.flag().then(|| item(self))
    }

    /// Replaces a `value` with an optional item.
    pub fn update<T>(&mut self, value: &mut T, item: impl FnOnce(&mut Self) -> T) {
        if let Some(item) = self.option(item) {
            *value = item;
        }
    }
}

#[derive(Default)]
pub struct Output {
    pub floats: Vec<f32>,
    pub bytes: Vec<u8>,
}

impl Output {
    pub fn clear(&mut self) {
        self.floats.clear();
        self.bytes.clear();
    }

    pub fn fail(&mut self, error: &Error) -> f64 {
        self.bytes = error.to_string().into_bytes();
        -1.0
    }

    pub fn put<const N: usize>(&mut self, floats: [f32; N]) {
        self.floats.extend(floats);
    }

    /// A count, and that many items.
    pub fn list<const N: usize>(&mut self, items: impl ExactSizeIterator<Item = [f32; N]>) {
        self.put([items.len() as f32]);
        items.for_each(|item| self.put(item));
    }

    pub fn point(&mut self, point: DVec3) {
        self.put(point.as_vec3().to_array());
    }

    pub fn pose(&mut self, pose: &[Transform]) {
        for bone in pose {
            self.put(bone.translation.to_array());
            self.put(bone.rotation.to_array());
            self.put(bone.scale.to_array());
        }
    }

    /// Writes the text, and puts its length in bytes among the floats.
    pub fn text(&mut self, text: &str) {
        self.bytes.extend(text.as_bytes());
        self.put([text.len() as f32]);
    }
}
