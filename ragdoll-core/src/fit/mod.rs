//! From a character's skeleton, and its skin if there is one, to a [`RagdollDesc`].
//!
//! `find` assigns roles to bones, and the builder for the kind of body makes the parts. `wrap` fits
//! their capsules to the `skin`. `loose` separates worn and held things from flesh, and `dangles`
//! lets those things, the hands and the feet swing.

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
    /// Detects the skeleton's kind of body, and fits a ragdoll of that kind. A skeleton that is
    /// neither a humanoid nor a quadruped is a creature. The desc's `skeleton` holds the kind, the
    /// roles and any warnings.
    pub fn desc(&self) -> Result<RagdollDesc> {
        if self.space == Space::default() { self.build() } else { self.build_converted() }
    }

    /// Fits a skeleton that is in the library's coordinate convention.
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

        // Loose things and extra limbs can be detected only against fitted parts, so the parts are
        // fitted again without their skin.
        let mut desc = build(self.skin)?;
        let loose = loose::Loose::find(self, &hierarchy, &desc);
        let graft = creature::Graft::find(self, &hierarchy, &desc);
        let mut flesh = loose.flesh.clone();
        flesh.retain(|vertex| vertex.main_bone().is_none_or(|bone| !graft.has(bone)));
        if flesh != self.skin {
            desc = build(&flesh)?;
        }
        graft.attach(self, &hierarchy, &mut desc)?;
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
    /// Fits a skeleton that is in metres, detecting its kind of body. See [`Fit::desc`].
    pub fn fit(skeleton: &Skeleton) -> Result<Self> {
        Fit::new(skeleton).desc()
    }
}
