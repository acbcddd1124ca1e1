//! The settings of the set and of one body, and the viewers that the budget goes by.

use crate::exchange::Input;
use crate::{act, call, invalid};
use ragdoll_core::{Quality, Viewer};

/// Reads an optional value for each setting, in the order in which [`settings`] gives them.
#[unsafe(no_mangle)]
pub extern "C" fn configure() -> f64 {
    act(|it| {
        let (mut settings, input) = (*it.set.settings(), &mut it.input);
        input.update(&mut settings.gravity, Input::vector);
        input.update(&mut settings.drag, Input::float);
        input.update(&mut settings.settle, Input::flag);
        input.update(&mut settings.max_steps, Input::index);
        input.update(&mut settings.max_active, Input::index);
        input.update(&mut settings.max_events, Input::index);
        input.update(&mut settings.impact_speed, Input::float);
        input.update(&mut settings.follow_limit, Input::float);
        input.update(&mut settings.server_side, Input::flag);
        input.update(&mut settings.quality_distance, Input::float);
        it.set.set_settings(&settings)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn settings() -> f64 {
    act(|it| {
        let (settings, out) = (it.set.settings(), &mut it.output);
        let cap = if settings.max_active == u32::MAX {
            f32::INFINITY
        } else {
            settings.max_active as f32
        };
        out.put(settings.gravity.to_array());
        out.put([
            settings.drag,
            settings.settle.into(),
            settings.max_steps as f32,
            cap,
            settings.max_events as f32,
        ]);
        out.put([
            settings.impact_speed,
            settings.follow_limit,
            settings.server_side.into(),
            settings.quality_distance,
        ]);
        Ok(())
    })
}

/// Reads a list of viewers: each has a position, a direction and a half angle.
#[unsafe(no_mangle)]
pub extern "C" fn set_viewers() -> f64 {
    act(|it| {
        let viewer =
            |input: &mut Input| Viewer::at(input.point()).looking(input.vector(), input.float());
        it.set.set_viewers(&it.input.list(viewer)?)
    })
}

/// Reads an optional value for each option. A quality is 0 for low, 1 for medium and 2 for high.
#[unsafe(no_mangle)]
pub extern "C" fn body_configure(body: usize) -> f64 {
    act(|it| {
        let (body, input) = (it.bodies.get(body)?, &mut it.input);
        let mut options = it.set.options(body)?;
        input.update(&mut options.self_collision, Input::flag);
        input.update(&mut options.stopped_by, Input::bits);
        input.update(&mut options.priority, Input::float);
        input.update(&mut options.density, Input::float);
        input.update(&mut options.gravity_scale, Input::float);
        input.update(&mut options.drag, |input| Some(input.float()));
        input.update(&mut options.user_id, |input| input.number() as u64);
        if let Some(quality) = input.option(Input::index) {
            let known = [Quality::Low, Quality::Medium, Quality::High].get(quality as usize);
            options.quality =
                *known.ok_or_else(|| invalid("`quality` must be low, medium or high"))?;
        }
        it.set.set_options(body, &options)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn body_user_id(body: usize) -> f64 {
    call(|it| Ok(it.set.options(it.bodies.get(body)?)?.user_id as f64))
}
