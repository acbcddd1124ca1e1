//! Finds the figures that share a prop.
//!
//! Such figures push on each other through the prop, so they are put in one island, where the prop
//! is solved once. Solved separately, two figures on opposite sides of a door would each expect it
//! to give way, and their forces would grow without limit.

use crate::figure::{Figure, NearProp};
use crate::handle::ObjectId;
use crate::limits::MAX_PROPS;
use crate::scenery::{Checked, Mount};

/// A figure that may touch a prop in this step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sharer {
    object: ObjectId,
    island: u32,
    /// The figure's index, and the prop's index among that figure's near props.
    index: u32,
    near: u32,
}

impl Sharer {
    fn own(self, figures: &mut [Figure]) -> &mut NearProp {
        &mut figures[self.index as usize].props.all[self.near as usize]
    }
}

/// Sorted by prop.
#[derive(Default)]
pub(in crate::step) struct Sharers(Vec<Sharer>);

impl Sharers {
    /// Makes room for this many `figures`.
    pub fn reserve(&mut self, figures: usize) {
        self.0.clear();
        self.0.reserve(figures * MAX_PROPS);
    }

    /// Lists the props within reach of each `chosen` figure.
    pub fn find(&mut self, figures: &[Figure], chosen: &[u32], scenery: &Checked<'_>) {
        self.0.clear();
        for &index in chosen.iter().take_while(|_| scenery.has_props()) {
            let props = figures[index as usize].props.all.iter().zip(0..);
            self.0.extend(props.filter(|(it, _)| it.is_in_reach()).map(|(it, near)| Sharer {
                object: it.object,
                island: index,
                index,
                near,
            }));
        }
        self.0.sort_unstable();
    }

    /// Calls `join` with pairs that link all the figures to which one prop gives way.
    pub fn link(&self, figures: &[Figure], scenery: &Checked<'_>, mut join: impl FnMut([u32; 2])) {
        for all in self.0.chunk_by(|a, b| a.object == b.object).filter(|all| all.len() > 1) {
            let Some(mass) = scenery.mass(all[0].object).filter(|it| it.mount != Mount::Walker)
            else {
                continue;
            };
            let light =
                all.iter().filter(|it| mass.mass <= figures[it.index as usize].light_limit());
            light.clone().zip(light.skip(1)).for_each(|(a, b)| join([a.index, b.index]));
        }
    }

    /// Records in each figure how many others share its props, and gives the figures of an island
    /// the same forecast for each prop.
    pub fn count(&mut self, figures: &mut [Figure], island_of: impl Fn(u32) -> u32) {
        self.0.iter_mut().for_each(|it| it.island = island_of(it.index));
        self.0.sort_unstable();
        for all in self.0.chunk_by(|a, b| a.object == b.object) {
            let pushing = all.iter().filter(|it| it.own(figures).is_pushed).count() as u32;
            for island in all.chunk_by(|a, b| a.island == b.island) {
                // A figure that has only just arrived has learned nothing about the prop.
                let forecast = island
                    .iter()
                    .filter_map(|it| Some(*it.own(figures)).filter(|own| own.is_near)?.forecast)
                    .max_by(|a, b| a.pushed.total_cmp(&b.pushed));
                for it in island {
                    let own = it.own(figures);
                    own.others = pushing - u32::from(own.is_pushed);
                    own.strangers = 1.0 - island.len() as f32 / all.len() as f32;
                    own.forecast = forecast;
                }
            }
        }
    }
}
