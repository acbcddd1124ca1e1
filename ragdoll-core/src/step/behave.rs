//! The stage in which each figure's behaviours set its targets for the step.

use super::batch::{Batch, Member};
use crate::actuation::Motor;
use crate::behaviour::{actuate, follow};
use crate::figure::floating::find_water;
use crate::store::Coast;
use crate::store::quality_at;

pub(super) fn run_behaviours(batch: &mut Batch<'_, '_>) {
    let environment = batch.environment;
    let (start, time) = (environment.start() as f32, environment.duration as f32);
    for Member { figure, slot, .. } in batch.members.iter_mut() {
        follow::steer(figure, &mut slot.follow, environment.gravity, start, time);
        if !environment.waters.is_empty() {
            find_water(figure, environment.waters);
        }
        if let Some(actuation) = figure.actuation.get() {
            if actuation.boned && actuation.motors.iter().any(Motor::is_toned) {
                // The bones fade back to the target's pose, and stay there.
                slot.age = (slot.age.min(0.3) - time).max(0.0) - time;
            }
            if let Some(event) = actuate(figure, time, environment) {
                batch.events.add(event);
            }
            batch.events.add_bad_answers(figure, environment.scenery);
        }
        if slot.collapse.steer(figure, figure.gravity(environment.gravity), time) {
            slot.rest.disturb();
        }
        figure.props.begin_step(environment.is_first);
        slot.leave(figure, environment.duration);
        slot.coast = Coast::default();
        let allowed = quality_at(slot.earlier_root, batch.viewers, batch.settings.quality_distance);
        figure.progress.quality = allowed.min(figure.options.quality);
        figure.progress.time_left = time;
    }
}
