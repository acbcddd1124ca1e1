//! The words of one command.

use rapier3d::prelude::{Pose, Rotation, Vector};
use std::str::SplitWhitespace;

pub struct Words<'a>(pub SplitWhitespace<'a>);

impl<'a> Words<'a> {
    pub fn word(&mut self) -> &'a str {
        self.0.next().expect("the command is complete")
    }

    pub fn count(&mut self) -> usize {
        self.word().parse().expect("it is a whole number")
    }

    pub fn number(&mut self) -> f32 {
        self.word().parse().expect("it is a number")
    }

    pub fn numbers<const N: usize>(&mut self) -> [f32; N] {
        std::array::from_fn(|_| self.number())
    }

    pub fn vector(&mut self) -> Vector {
        self.numbers().into()
    }

    pub fn pose(&mut self) -> Pose {
        Pose::from_parts(self.vector(), Rotation::from_array(self.numbers()))
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.count()).map(|_| item(self)).collect()
    }
}
