//! The props of the figures that are taking a slice, with their contacts.

use crate::collide::ContactPoint;
use crate::figure::PropForecast;
use crate::handle::ObjectId;
use crate::limits::MAX_PROPS;
use crate::scenery::{Mass, Motion};
use crate::solver::prop::{Freedom, Speeds, Twist};
use glam::{DVec3, Vec3};
use std::ops::Range;

/// The most contacts between one figure and its props, and between those and what holds them up.
pub(in crate::step) const CONTACTS_PER_FIGURE: usize = 32;
pub(super) const SUPPORTS_PER_FIGURE: usize = 48;
pub(in crate::step) const COUPLINGS_PER_FIGURE: usize =
    CONTACTS_PER_FIGURE + SUPPORTS_PER_FIGURE + 4 * MAX_PROPS;
/// The most figures that props join into an island, and the most in a larger pile that move props.
pub(in crate::step) const MOST_FIGURES: usize = 32;

/// A prop, for one slice of one figure.
#[derive(Clone, Copy)]
pub(super) struct Prop {
    pub object: ObjectId,
    /// Where it first is among the island's props. That entry holds its supports and resistance for all the figures.
    pub first: usize,
    /// Its place among the figure's near props.
    pub near: usize,
    pub mass: Mass,
    /// At the host's time, with its centre of mass then.
    pub motion: Motion,
    pub centre: DVec3,
    /// That centre as the slice starts, from the figure's origin.
    pub start: Vec3,
    /// A heavy one has none.
    pub freedom: Freedom,
    pub is_light: bool,
    /// How much of a collision with the figure it takes by giving way, 0 to 1.
    pub yielding: f32,
    pub forecast: PropForecast,
    /// What has been added to its velocity, and what gravity adds to that in a second.
    pub speeds: Speeds,
    pub fall: Speeds,
    /// What the figure has given it in the slice.
    pub impulse: Twist,
    /// In this substep: its place among the couplings' speeds, and the numbers of its resistances to moving and to
    /// rolling on the figure.
    pub place: usize,
    pub resistance: Option<usize>,
    pub rolling: Option<usize>,
}

impl Prop {
    /// That of a point at `arm` from its centre, as the host gave it.
    pub fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.forecast.given[0] + self.forecast.given[1].cross(arm)
    }

    /// Notes an `impulse` from the figure, at `arm` from its centre.
    pub fn take(&mut self, impulse: Vec3, arm: Vec3) {
        self.impulse[0] += impulse;
        self.impulse[1] += arm.cross(impulse);
    }
}

/// Where the figure may meet a prop.
pub(super) struct PropContact {
    pub found: ContactPoint,
    pub prop: usize,
    /// In this substep: from the prop's centre, how fast it closes in m/s, and its number among the couplings.
    pub arm: Vec3,
    pub closing: f32,
    pub coupling: Option<usize>,
    /// On the figure, in the last substep.
    pub impulse: Vec3,
}

/// Where a prop may meet something else.
pub(super) struct Rest {
    /// It, and the other if that gives way too, with the point from the centre of each.
    pub prop: (usize, Vec3),
    pub other: Option<(usize, Vec3)>,
    /// Toward it.
    pub normal: Vec3,
    /// The change in its velocity that just keeps it out and stops it sliding.
    pub velocity: Vec3,
    pub friction: f32,
    pub coupling: usize,
    pub impulse: Vec3,
}

/// Where one figure's are in the scene.
#[derive(Clone, Default)]
pub(in crate::step) struct Share {
    pub(super) props: Range<usize>,
    pub(super) prop_contacts: Range<usize>,
    pub(super) rests: Range<usize>,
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
    pub(super) rests: Vec<Rest>,
    /// Where the props of the island that is being planned start.
    pub(super) island: usize,
}

impl PropScene {
    /// With more figures' worth than this, the islands that are left wait for the next round.
    const PLANNED: usize = 8;

    /// Makes room for islands of up to this many `figures`.
    pub fn reserve(&mut self, figures: usize) {
        self.clear();
        let figures = Self::PLANNED + figures.min(MOST_FIGURES);
        self.props.reserve(figures * MAX_PROPS);
        self.prop_contacts.reserve(figures * CONTACTS_PER_FIGURE);
        self.rests.reserve(figures * SUPPORTS_PER_FIGURE);
    }

    pub fn clear(&mut self) {
        self.props.clear();
        self.prop_contacts.clear();
        self.rests.clear();
    }

    pub fn begin_island(&mut self) {
        self.island = self.props.len();
    }

    pub fn is_full(&self) -> bool {
        self.props.len() > Self::PLANNED * MAX_PROPS
            || self.prop_contacts.len() > Self::PLANNED * CONTACTS_PER_FIGURE
            || self.rests.len() > Self::PLANNED * SUPPORTS_PER_FIGURE
    }

    /// The contacts between a figure and its props.
    pub fn contacts(&self, share: &Share) -> impl Iterator<Item = &ContactPoint> + Clone {
        self.prop_contacts[share.prop_contacts.clone()].iter().map(|touch| &touch.found)
    }
}
