//! The props of the figures that are taking a slice, with their contacts.

use crate::collide::ContactPoint;
use crate::figure::PropForecast;
use crate::handle::ObjectId;
use crate::limits::MAX_PROPS;
use crate::scenery::{Mass, Motion};
use crate::solver::prop::{Freedom, Speeds, Twist};
use glam::{DVec3, Vec3};
use std::ops::Range;

/// The most contacts between one figure and its props, and between those props and their supports.
pub(in crate::step) const CONTACTS_PER_FIGURE: usize = 32;
pub(super) const SUPPORTS_PER_FIGURE: usize = 48;
pub(in crate::step) const COUPLINGS_PER_FIGURE: usize =
    CONTACTS_PER_FIGURE + SUPPORTS_PER_FIGURE + 4 * MAX_PROPS;
/// The most figures that props can join into an island. In a larger pile, only this many move
/// props.
pub(in crate::step) const MOST_FIGURES: usize = 32;

/// A prop, for one slice of one figure.
#[derive(Clone, Copy)]
pub(super) struct Prop {
    pub object: ObjectId,
    /// The index of the island's first entry for this object. That entry holds the supports and
    /// resistance for all the figures.
    pub first: usize,
    /// The prop's index among the figure's near props.
    pub near: usize,
    pub mass: Mass,
    /// The motion and the centre of mass, at the host's time.
    pub motion: Motion,
    pub centre: DVec3,
    /// The centre of mass at the start of the slice, relative to the figure's origin.
    pub start: Vec3,
    /// A heavy prop has no degrees of freedom.
    pub freedom: Freedom,
    pub is_light: bool,
    /// The share of a collision with the figure that the prop absorbs by giving way, 0 to 1.
    pub yielding: f32,
    pub forecast: PropForecast,
    /// The velocity that the solver has added to the prop, and what gravity adds each second.
    pub speeds: Speeds,
    pub fall: Speeds,
    /// The impulse from the figure in this slice.
    pub impulse: Twist,
    /// In this substep: the prop's index among the couplings' speeds, and the couplings that resist
    /// its motion and its rolling on the figure.
    pub place: usize,
    pub resistance: Option<usize>,
    pub rolling: Option<usize>,
}

impl Prop {
    /// The velocity of the point at `arm` from the prop's centre, as the host gave it.
    pub fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.forecast.given[0] + self.forecast.given[1].cross(arm)
    }

    /// Accumulates an `impulse` from the figure, at `arm` from the prop's centre.
    pub fn take(&mut self, impulse: Vec3, arm: Vec3) {
        self.impulse[0] += impulse;
        self.impulse[1] += arm.cross(impulse);
    }
}

/// A speculative contact between the figure and a prop.
pub(super) struct PropContact {
    pub found: ContactPoint,
    pub prop: usize,
    /// In this substep: the point relative to the prop's centre, the closing speed in m/s, and the
    /// contact's coupling.
    pub arm: Vec3,
    pub closing: f32,
    pub coupling: Option<usize>,
    /// On the figure, in the last substep.
    pub impulse: Vec3,
}

/// A speculative contact between a prop and another object.
pub(super) struct PropSupport {
    /// The prop, and the other object if that is a light prop too. Each has its index, and the
    /// point relative to its centre.
    pub prop: (usize, Vec3),
    pub other: Option<(usize, Vec3)>,
    /// Toward the prop.
    pub normal: Vec3,
    /// The change in the prop's velocity that just prevents penetration and sliding.
    pub velocity: Vec3,
    pub friction: f32,
    pub coupling: usize,
    pub impulse: Vec3,
}

/// One figure's ranges in the [`PropScene`].
#[derive(Clone, Default)]
pub(in crate::step) struct Share {
    pub(super) props: Range<usize>,
    pub(super) prop_contacts: Range<usize>,
    pub(super) supports: Range<usize>,
    /// From the start of the slice to the host's next push, in seconds.
    pub(super) foresight: f32,
}

impl Share {
    pub fn is_empty(&self) -> bool {
        self.props.is_empty()
    }
}

#[derive(Default)]
pub(in crate::step) struct PropScene {
    pub(super) props: Vec<Prop>,
    pub(super) prop_contacts: Vec<PropContact>,
    pub(super) supports: Vec<PropSupport>,
    /// The index of the first prop of the island that is being planned.
    pub(super) island: usize,
}

impl PropScene {
    /// Once the scene holds more than this many figures can need, the remaining islands wait for
    /// the next round.
    const PLANNED: usize = 8;

    /// Makes room for islands of up to this many `figures`.
    pub fn reserve(&mut self, figures: usize) {
        self.clear();
        let figures = Self::PLANNED + figures.min(MOST_FIGURES);
        self.props.reserve(figures * MAX_PROPS);
        self.prop_contacts.reserve(figures * CONTACTS_PER_FIGURE);
        self.supports.reserve(figures * SUPPORTS_PER_FIGURE);
    }

    pub fn clear(&mut self) {
        self.props.clear();
        self.prop_contacts.clear();
        self.supports.clear();
    }

    pub fn begin_island(&mut self) {
        self.island = self.props.len();
    }

    pub fn is_full(&self) -> bool {
        self.props.len() > Self::PLANNED * MAX_PROPS
            || self.prop_contacts.len() > Self::PLANNED * CONTACTS_PER_FIGURE
            || self.supports.len() > Self::PLANNED * SUPPORTS_PER_FIGURE
    }

    /// The contacts between a figure and its props.
    pub fn contacts(&self, share: &Share) -> impl Iterator<Item = &ContactPoint> + Clone {
        self.prop_contacts[share.prop_contacts.clone()].iter().map(|touch| &touch.found)
    }
}
