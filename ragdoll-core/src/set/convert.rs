//! Converts the arguments and results of a set's calls between conventions.
//!
//! Mass and time keep their units, so a force scales as a length does, and a torque as an area.

use super::RagdollSet;
use crate::actuation::{Anchor, Grip, Muscles, Tone};
use crate::events::{Event, Push};
use crate::scenery::Water;
use crate::space::Conversion;
use crate::store::{Settings, Viewer};

/// Copies, in the host's convention, of the data that a set returns by reference. The lists stay
/// empty if the host uses the library's convention.
#[derive(Default)]
pub(super) struct HostView {
    pub settings: Settings,
    pub events: Vec<Event>,
    pub pushes: Vec<Push>,
    pub waters: Vec<Water>,
}

impl RagdollSet {
    /// Brings the lists of the [`HostView`] up to date.
    pub(super) fn refresh_view(&mut self) {
        if self.convention.is_native() {
            return;
        }
        let (view, outward, log) = (&mut self.view, &self.convention.outward, &self.store.log);
        let room = self.store.settings.max_events as usize;
        view.events.clear();
        view.events.reserve(room);
        view.events.extend(log.events().iter().map(|&event| outward.event(event)));
        view.pushes.clear();
        view.pushes.reserve(room);
        view.pushes.extend(log.pushes.iter().map(|&push| outward.push(push)));
        view.waters.clear();
        view.waters.extend(self.waters.iter().map(|&water| outward.water(water)));
    }
}

impl Conversion {
    pub(super) fn settings(&self, settings: Settings) -> Settings {
        Settings {
            gravity: self.vector(settings.gravity),
            impact_speed: self.length(settings.impact_speed),
            follow_limit: self.length(settings.follow_limit),
            quality_distance: self.length(settings.quality_distance),
            ..settings
        }
    }

    fn event(&self, event: Event) -> Event {
        let (point, normal) = (self.point(event.point), self.direction(event.normal));
        Event { point, normal, speed: self.length(event.speed), ..event }
    }

    fn push(&self, push: Push) -> Push {
        let angular_impulse =
            self.spin(push.angular_impulse).map(|it| self.length(self.length(it)));
        Push {
            point: self.point(push.point),
            impulse: self.vector(push.impulse),
            angular_impulse,
            ..push
        }
    }

    pub(super) fn water(&self, water: Water) -> Water {
        Water { bounds: self.bounds(water.bounds), current: self.vector(water.current), ..water }
    }

    pub(super) fn viewer(&self, viewer: Viewer) -> Viewer {
        Viewer {
            position: self.point(viewer.position),
            direction: self.direction(viewer.direction),
            ..viewer
        }
    }

    pub(super) fn tone(&self, tone: Tone) -> Tone {
        Tone { max_torque: tone.max_torque.map(|torque| self.length(self.length(torque))), ..tone }
    }

    pub(super) fn muscles(&self, muscles: Muscles) -> Muscles {
        let [root_force, knockdown_speed] =
            [muscles.root_force, muscles.knockdown_speed].map(|it| self.length(it));
        Muscles { root_force, knockdown_speed, ..muscles }
    }

    pub(super) fn grip(&self, grip: Grip) -> Grip {
        let anchor = match grip.anchor {
            Anchor::Point(point) => Anchor::Point(self.point(point)),
            Anchor::Object { object, point } => {
                Anchor::Object { object, point: self.vector(point) }
            }
            Anchor::Part { body, part, point } => {
                Anchor::Part { body, part, point: self.in_part(point) }
            }
        };
        let rotation = grip.rotation.map(|rotation| match anchor {
            Anchor::Part { .. } => self.mirrored(rotation),
            _ => self.entity_rotation(rotation),
        });
        let break_force = grip.break_force.map(|force| self.length(force));
        Grip { point: self.in_part(grip.point), anchor, break_force, rotation, ..grip }
    }
}
