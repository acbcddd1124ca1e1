//! From a character's skeleton, and its skin if there is one, to a [`RagdollDesc`].
//!
//! `find` tells which bone is what, and a builder makes the parts. `wrap` fits their capsules to the
//! `skin`. `loose` tells what is worn or held from flesh, and `dangles` lets that, the hands and the feet move.

mod creature;
mod dangles;
mod find;
mod flesh;
mod humanoid;
mod input;
mod loose;
mod pad;
mod quadruped;
mod skin;
mod space;
mod wrap;

pub use input::Fit;
pub use skin::SkinVertex;

use crate::desc::RagdollDesc;
use crate::error::Result;
use crate::skeleton::{BodyKind, Skeleton};
use crate::space::Space;

impl Fit<'_> {
    /// Finds what kind of body the skeleton is, and fits that. One that is neither a humanoid nor a
    /// quadruped is a creature. The desc's `skeleton` holds the kind, the roles and any warnings.
    pub fn desc(&self) -> Result<RagdollDesc> {
        if self.space == Space::default() { self.build() } else { self.build_converted() }
    }

    /// For a skeleton in the library's convention.
    fn build(&self) -> Result<RagdollDesc> {
        let (hierarchy, pose) = self.validate()?;
        let found = find::find(self, &hierarchy, &pose, self.kind)?;
        let build = match found.kind {
            BodyKind::Humanoid => humanoid::build,
            BodyKind::Quadruped => quadruped::build,
            BodyKind::Creature => creature::build,
        };
        let build =
            |skin| build(&Fit { skin, ..*self }, &hierarchy, &pose, &found, found.warnings.clone());

        // What stands out from a body shows only once that has parts, which are then fitted again without it.
        let mut desc = build(self.skin)?;
        let loose = loose::Loose::find(self, &hierarchy, &desc);
        let wings = creature::Graft::find(self, &hierarchy, &desc);
        let mut flesh = loose.flesh.clone();
        flesh.retain(|vertex| vertex.main_bone().is_none_or(|bone| !wings.has(bone)));
        if flesh != self.skin {
            desc = build(&flesh)?;
        }
        wings.attach(self, &hierarchy, &mut desc)?;
        dangles::add(self, &hierarchy, &loose, &mut desc)?;
        if let Some(mass) = self.mass {
            desc.set_mass(mass)?;
            let warning = flesh::doubt_mass(&desc);
            desc.skeleton.iter_mut().for_each(|it| it.warnings.extend(warning.clone()));
        }
        Ok(desc)
    }
}

impl RagdollDesc {
    /// Whichever kind of body a skeleton in metres is. See [`Fit::desc`].
    pub fn fit(skeleton: &Skeleton) -> Result<Self> {
        Fit::new(skeleton).desc()
    }
}
