//! Implements `Scenery` for references and smart pointers.

use super::{Cast, Change, Hit, Motion, Nearby, Props, Scenery};
use crate::handle::ObjectId;
use crate::space::Space;
use std::rc::Rc;
use std::sync::Arc;

macro_rules! forward {
    ($($pointer:ty),+) => {$(
        impl<S: Scenery + ?Sized> Scenery for $pointer {
            fn cast(&self, cast: &Cast) -> Option<Hit> {
                S::cast(self, cast)
            }

            fn ground(&self, probe: &Cast) -> Option<Hit> {
                S::ground(self, probe)
            }

            fn gather(&self, nearby: &mut Nearby<'_>) -> bool {
                S::gather(self, nearby)
            }

            fn motion(&self, object: ObjectId) -> Option<Motion> {
                S::motion(self, object)
            }

            fn objects(&self, visit: &mut dyn FnMut(ObjectId, u64)) {
                S::objects(self, visit);
            }

            fn changes(&self, since: Option<u64>, visit: &mut dyn FnMut(&Change)) -> bool {
                S::changes(self, since, visit)
            }

            fn props(&self) -> Option<&dyn Props> {
                S::props(self)
            }

            fn space(&self) -> Option<Space> {
                S::space(self)
            }
            fn revision(&self) -> Option<u64> {
                S::revision(self)
            }
        }
    )+};
}

forward!(&S, &mut S, Box<S>, Rc<S>, Arc<S>);
