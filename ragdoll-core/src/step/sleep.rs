//! The last stage of a step: tests each island for rest, and puts those that pass to sleep.

use super::batch::{Batch, Member, Outcome};
use super::islands::Islands;
use crate::behaviour::follow;
use crate::environment::Environment;
use crate::figure::floating::is_borne;
use crate::sleep::Verdict;
use crate::store::{Slot, Store};
use glam::Vec3;

pub(super) fn test_rest(batch: &mut Batch<'_, '_>) {
    for island in batch.islands.iter_mut() {
        let members = &mut batch.members[island.within(batch.first)];
        let strayed = finish_step(members, batch.environment);
        let jammed =
            if batch.settings.settle { jammed_at_rest(members, batch.environment) } else { None };
        island.outcome =
            Outcome { at_rest: jammed.is_some(), jammed: jammed.unwrap_or(0), strayed };
    }
}

/// Updates an island's members after their last slice. Returns whether a member has strayed.
fn finish_step(members: &mut [Member<'_>], environment: &Environment<'_>) -> bool {
    let (time, mut strayed) = (environment.duration as f32, false);
    let mut carriers = members.iter().filter_map(|member| member.figure.support.carrier);
    let carrier = carriers.find(|carrier| carrier.aloft_for == 0.0);
    for Member { figure, slot, .. } in members {
        if !figure.report().checksum.is_finite() {
            // A non-finite state restarts from the previous step's pose, with no velocity.
            slot.with_earlier_parts(figure, |figure, parts| {
                figure.place(slot.earlier_root, parts, Vec3::ZERO, Vec3::ZERO);
            });
        }
        strayed |=
            follow::review(figure, &mut slot.follow, slot.earlier_root, time) | figure.is_lost();
        if figure.support.piled && !figure.is_touching() && carrier.is_some() {
            figure.support.carrier = carrier;
        }
        slot.age = (slot.age + time).min(Slot::OLD);
    }
    strayed
}

/// An island rests as a whole, when every member is still or jammed and at least one is supported.
/// If it rests, returns how many members are jammed.
fn jammed_at_rest(members: &mut [Member<'_>], environment: &Environment<'_>) -> Option<u32> {
    let (mut all_still, mut any_supported, mut jammed) = (true, false, 0);
    for Member { figure, slot, .. } in members {
        if figure.actuation.get().is_some_and(|actuation| actuation.is_busy(figure.model())) {
            slot.rest.disturb();
        }
        if figure.props.all.iter().any(|prop| prop.is_restless && prop.is_pushed) {
            slot.rest.stir();
        }
        let verdict = slot.rest.test(
            figure,
            environment.gravity,
            environment.waters,
            environment.duration as f32,
        );
        let still = verdict != Verdict::Moving && figure.controls.drift == Vec3::ZERO;
        jammed += u32::from(verdict == Verdict::Jammed);
        all_still &= still && !figure.is_lost();
        any_supported |= still
            && (figure.is_touching()
                || figure.controls.pinned.is_some()
                || is_borne(figure, environment.waters));
    }
    (all_still && any_supported).then_some(jammed)
}

/// Applies each island's outcome, in an order that does not depend on threads.
pub(super) fn put_to_sleep(store: &mut Store, islands: &Islands, environment: &Environment<'_>) {
    for island in &islands.all {
        let members = islands.members[island.members.clone()].iter().map(|&index| index as usize);
        for index in members.clone().take_while(|_| island.outcome.strayed) {
            if store.slots[index].follow.is_stalled() {
                store.give_up_following(index);
            }
            store.end_if_lost(index);
        }
        if island.outcome.at_rest {
            store.log.stats.forced += island.outcome.jammed;
            for index in members {
                store.settle(index, None, environment.scenery);
                store.check_storey(index, environment);
            }
        }
    }
}
