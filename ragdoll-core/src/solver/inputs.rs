//! What the stages of a substep read.

use super::bodies::Bodies;
use super::params::{SliceParams, SubstepParams};
use crate::rig::Model;

/// What a substep's terms and rows are made from.
pub(super) struct Inputs<'a, F> {
    pub model: &'a Model,
    pub constants: &'a [F],
    pub state: &'a [F],
    pub bodies: &'a Bodies<F>,
    pub params: &'a SliceParams<F>,
    pub substep: &'a SubstepParams<F>,
}
