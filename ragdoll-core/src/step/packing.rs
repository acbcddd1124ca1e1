//! Moves figures into the lanes of a pack, has it solved, and moves them out again.

use super::batch::Member;
use super::crush;
use super::props::PropScene;
use super::slice::Slice;
use crate::collide::{ContactPoint, Load};
use crate::environment::Environment;
use crate::figure::Figure;
use crate::figure::floating::buoy;
use crate::lanes::{Lanes, MAX_WIDTH, Record, transpose};
use crate::limits::MAX_PARTS;
use crate::rig::{Model, Rig};
use crate::solver::{CONTACT_LEN, Contact, MotorTarget, PARAMS_LEN, Pack, RootTarget, SliceParams};

pub(super) struct Packer<F> {
    zero: F,
    pub pack: Pack<F>,
    /// The index of the slice in each occupied lane.
    pub seats: Vec<u32>,
    /// The rig whose constants are in each lane, and its scale. The first lane gives the pack's
    /// topology.
    loaded: [Option<(Rig, f32)>; MAX_WIDTH],
    /// For each of the pack's contact rows, the index of each lane's contact among those found.
    sources: Vec<[u32; MAX_WIDTH]>,
}

impl<F: Lanes> Packer<F> {
    pub fn new(zero: F) -> Self {
        Self {
            zero,
            pack: Pack::new(zero),
            seats: Vec::with_capacity(F::WIDTH),
            loaded: Default::default(),
            sources: vec![],
        }
    }

    pub fn reserve(&mut self, model: &Model) {
        self.pack.shape(model);
        self.loaded = Default::default();
        self.sources.clear();
        self.sources.reserve(self.pack.contacts.rows.capacity());
    }

    /// Loads the `slices` that `seats` index. They share a topology, and number from one to the
    /// pack's width.
    pub fn load(
        &mut self,
        members: &[Member<'_>],
        slices: &[Slice],
        seats: &[u32],
        found: &[ContactPoint],
    ) {
        self.seats.clear();
        self.seats.extend_from_slice(seats);
        // Spare lanes repeat the first slice, with no contacts.
        let slices: [&Slice; MAX_WIDTH] =
            std::array::from_fn(|lane| &slices[*seats.get(lane).unwrap_or(&seats[0]) as usize]);
        let model = members[slices[0].member].figure.model();
        if self.loaded[0]
            .as_ref()
            .is_none_or(|(rig, _)| rig.0.model.topology_hash != model.topology_hash)
        {
            self.pack.shape(model);
        }
        self.lay_out_contacts(&slices[..seats.len()], found);
        let params = self.zero.enter(
            #[inline(always)]
            || self.fill(model, members, &slices, found),
        );
        self.pack.begin(model, params);
        for (lane, slice) in slices.iter().enumerate().take(seats.len()).filter(|it| it.1.actuated)
        {
            self.set_targets(members[slice.member].figure, lane);
            self.add_grip_friction(members[slice.member].figure, lane);
        }
    }

    /// Writes the targets of a figure's motors into its `lane`, if any motor is active.
    fn set_targets(&mut self, figure: &Figure, lane: usize) {
        let Some(actuation) = figure.actuation.get().filter(|it| it.toned) else { return };
        let (model, mut wide) = (figure.model(), self.pack.targets.iter_mut());
        let mut row = [0.0; MotorTarget::<f32>::LEN];
        let mut append = |row: &[f32]| {
            row.iter().zip(&mut wide).for_each(|(&own, wide)| wide.lanes_mut()[lane] = own)
        };
        for part in 0..figure.rig.part_count() {
            actuation.motor_target(model, part).write(&mut row);
            append(&row);
        }
        actuation.root_target(model, figure.origin).write(&mut row);
        append(&row[..RootTarget::<f32>::LEN]);
    }

    /// Adds friction, like a grip's own, to the joints that bear the load of a figure's grips.
    fn add_grip_friction(&mut self, figure: &Figure, lane: usize) {
        let attachments =
            figure.actuation.get().into_iter().flat_map(|it| it.attachments.iter().flatten());
        for attachment in attachments {
            let torque = attachment.friction_torque(figure.model().scale);
            self.pack.add_grip_friction(figure.model(), attachment.grip.part, lane, torque);
        }
    }

    /// Lets water push on the figures that are near any, before a `substep`.
    pub fn buoy(
        &mut self,
        members: &[Member<'_>],
        slices: &[Slice],
        substep: u32,
        environment: &Environment<'_>,
    ) {
        for (lane, slice) in self.seats.iter().map(|&it| &slices[it as usize]).enumerate() {
            let (figure, params) = (&*members[slice.member].figure, slice.params());
            if figure.immersion.waters != 0 && substep as f32 <= params.substeps {
                buoy(figure, &mut self.pack, lane, params.substep, environment);
            }
        }
    }

    pub fn open_substep(&mut self, substep: u32) {
        if let Some((rig, _)) = self.loaded[0].as_ref().filter(|_| substep <= self.pack.substeps) {
            self.pack.open_substep(&rig.0.model, substep);
        }
    }

    pub fn close_substep(&mut self, substep: u32) {
        if let Some((rig, _)) = self.loaded[0].as_ref().filter(|_| substep <= self.pack.substeps) {
            self.pack.close_substep(&rig.0.model, substep);
        }
    }

    /// Copies impulses and closing speeds back to the contacts of slices that hit or pushed
    /// something, and voids the slices that crushed their figures.
    pub fn judge(
        &self,
        members: &mut [Member<'_>],
        slices: &mut [Slice],
        (found, props): (&mut [ContactPoint], &PropScene),
        environment: &Environment<'_>,
    ) {
        for (lane, &slice) in self.seats.iter().enumerate() {
            let slice = &mut slices[slice as usize];
            let hard = self.pack.hardest.lanes()[lane] > environment.impact_speed;
            slice.watched &= hard | slice.pushing;
            if !slice.watched {
                continue;
            }
            for (row, sources) in self.pack.contacts.rows.iter().zip(&self.sources) {
                if let Some(found) = found.get_mut(sources[lane] as usize) {
                    let Contact { impulse, closing, .. } = Contact::read(row);
                    found.change(|own| {
                        (own.impulse, own.closing) = (impulse.lanes()[lane], closing.lanes()[lane])
                    });
                }
            }
            let figure = &mut members[slice.member].figure;
            let squeeze = figure.model().layout.report.get(&self.pack.state, 0).depth.lanes()[lane];
            crush::void_if_crushed(figure, slice, (found, props), squeeze);
        }
    }

    /// Writes the result of each slice that is not void into its figure.
    pub fn unload(&self, members: &mut [Member<'_>], slices: &[Slice], found: &[ContactPoint]) {
        self.zero.enter(
            #[inline(always)]
            || self.keep_loads(members, slices, found),
        );
        // Disjoint mutable borrows of the rows must be taken in the order of their figures.
        let mut places = [usize::MAX; MAX_WIDTH];
        for (lane, &slice) in
            self.seats.iter().enumerate().filter(|(_, slice)| !slices[**slice as usize].void)
        {
            places[lane] = slices[slice as usize].member * MAX_WIDTH + lane;
        }
        let mut rows: [Option<&mut [f32]>; MAX_WIDTH] = Default::default();
        let (mut rest, mut passed) = (members.iter_mut(), 0);
        for place in ranked(places).into_iter().take_while(|&place| place != usize::MAX) {
            let (figure, lane) = (place / MAX_WIDTH, place % MAX_WIDTH);
            rows[lane] = rest.nth(figure - passed).map(|member| member.figure.state.solved());
            passed = figure + 1;
        }
        self.zero.enter(
            #[inline(always)]
            || transpose::scatter(&self.pack.state, &mut rows),
        );
    }

    /// Stores the contacts' last forces in the figure of each slice that is not void, for warm
    /// starting.
    #[inline(always)]
    fn keep_loads(&self, members: &mut [Member<'_>], slices: &[Slice], found: &[ContactPoint]) {
        let (mut owners, mut live) = ([0; MAX_WIDTH], 0);
        for (lane, slice) in
            self.seats.iter().map(|&it| &slices[it as usize]).enumerate().filter(|it| !it.1.void)
        {
            members[slice.member].figure.support.loads.clear();
            (owners[lane], live) = (slice.member, live | 1 << lane);
        }
        let (most, rate) =
            (members[slices[self.seats[0] as usize].member].figure.most_loads(), self.pack.rate());
        for (row, sources) in self.pack.contacts.rows.iter().zip(&self.sources) {
            let force = Contact::read(row).push * rate;
            let mut pushing = F::bits(force.above(0.0) & force.below(f32::MAX)) & live;
            while pushing != 0 {
                let lane = pushing.trailing_zeros() as usize % F::WIDTH;
                pushing &= pushing - 1;
                let loads = &mut members[owners[lane]].figure.support.loads;
                if let Some(found) = found.get(sources[lane] as usize)
                    && loads.len() < most
                {
                    loads.push(Load::new(found, force.lanes()[lane]));
                }
            }
        }
    }

    /// Gives each part as many contact rows as it has contacts in its busiest lane.
    fn lay_out_contacts(&mut self, slices: &[&Slice], found: &[ContactPoint]) {
        let mut most = [0; MAX_PARTS];
        for slice in slices {
            let mut counts = [0_u16; MAX_PARTS];
            for found in &found[slice.contacts.clone()] {
                let part = found.part % MAX_PARTS;
                counts[part] += 1;
                most[part] = counts[part].max(most[part]);
            }
        }
        let (mut starts, mut end) = ([0; MAX_PARTS], 0);
        for ((range, start), most) in
            self.pack.contacts.ranges.iter_mut().zip(&mut starts).zip(most)
        {
            *start = end;
            end += most;
            *range = usize::from(*start)..usize::from(end);
        }
        self.sources.clear();
        self.sources.resize(end.into(), [u32::MAX; MAX_WIDTH]);
        for (lane, slice) in slices.iter().enumerate().take(MAX_WIDTH) {
            let mut next = starts;
            for (found, index) in found[slice.contacts.clone()].iter().zip(slice.contacts.clone()) {
                let slot = &mut next[found.part % MAX_PARTS];
                self.sources[usize::from(*slot)][lane] = index as u32;
                *slot += 1;
            }
        }
    }

    #[inline(always)]
    fn fill(
        &mut self,
        model: &Model,
        members: &[Member<'_>],
        slices: &[&Slice; MAX_WIDTH],
        found: &[ContactPoint],
    ) -> SliceParams<F> {
        let figure = |lane: usize| &*members[slices[lane].member].figure;
        let is_loaded = |lane: usize| {
            self.loaded[lane]
                .as_ref()
                .is_some_and(|(rig, factor)| figure(lane).rig.is(rig, *factor))
        };
        if !(0..F::WIDTH).all(is_loaded) {
            transpose::gather(
                &mut self.pack.constants,
                &std::array::from_fn(|lane| &figure(lane).model().constants[..]),
            );
            for (lane, loaded) in self.loaded.iter_mut().enumerate().take(F::WIDTH) {
                *loaded = Some((figure(lane).rig.original().clone(), figure(lane).rig.factor()));
            }
        }
        let carried = &mut self.pack.state[..model.layout.carried_len];
        transpose::gather(carried, &std::array::from_fn(|lane| &figure(lane).state[..]));

        self.pack.contacts.rows.resize(self.sources.len(), [self.zero; CONTACT_LEN]);
        for (wide, sources) in self.pack.contacts.rows.iter_mut().zip(&self.sources) {
            let mut rows = [&ContactPoint::NOTHING[..]; MAX_WIDTH];
            for (row, &source) in rows.iter_mut().zip(&sources[..F::WIDTH]) {
                let own = found.get((source as usize).min(found.len().wrapping_sub(1)));
                let own = own.map_or(&ContactPoint::NOTHING, |found| &found.row);
                *row = std::hint::select_unpredictable(
                    source == u32::MAX,
                    &ContactPoint::NOTHING,
                    own,
                );
            }
            transpose::gather(wide, &rows);
        }
        let mut params = [self.zero; PARAMS_LEN];
        transpose::gather(&mut params, &std::array::from_fn(|lane| &slices[lane].params[..]));
        SliceParams::read(&params)
    }
}

/// Sorts `values` in ascending order without branching. Only the greatest value may be repeated.
fn ranked(values: [usize; MAX_WIDTH]) -> [usize; MAX_WIDTH] {
    let (mut ranked, short) =
        ([usize::MAX; MAX_WIDTH], values.map(|value| value as i32 & i32::MAX));
    for (value, own) in values.into_iter().zip(short) {
        let lower: u32 = short.iter().map(|&other| u32::from(other < own)).sum();
        ranked[lower as usize % MAX_WIDTH] = value;
    }
    ranked
}
