//! Characters that keep their feet, react and get up.

use crate::act;
use crate::exchange::Input;
use ragdoll_core::Reactions;

/// Reads a part, an impulse and an optional point.
#[unsafe(no_mangle)]
pub extern "C" fn body_hit(body: usize) -> f64 {
    act(|it| {
        let (part, impulse) = (it.input.index() as usize, it.input.vector());
        it.set.hit(it.bodies.get(body)?, part, impulse, it.input.option(Input::point))
    })
}

/// Reads whether it is alive, and if so an optional value for each reaction. It stays down if `rise_after` is infinite.
#[unsafe(no_mangle)]
pub extern "C" fn body_set_reactions(body: usize) -> f64 {
    act(|it| {
        let reactions = it.input.option(|input| {
            let mut own = Reactions::ALIVE;
            input.update(&mut own.balance, Input::flag);
            for share in [
                &mut own.clutch,
                &mut own.buckle,
                &mut own.flail,
                &mut own.catch_wall,
                &mut own.writhe,
                &mut own.help,
            ] {
                input.update(share, Input::float);
            }
            input.update(&mut own.rise_after, |input| {
                Some(input.float()).filter(|&wait| wait != f32::INFINITY)
            });
            input.update(&mut own.seed, Input::bits);
            own
        });
        it.set.set_reactions(it.bodies.get(body)?, &reactions.unwrap_or_default())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn body_rise(body: usize) -> f64 {
    act(|it| it.set.rise(it.bodies.get(body)?))
}

/// Gives its stance, its steps and the helping force.
#[unsafe(no_mangle)]
pub extern "C" fn body_footing(body: usize) -> f64 {
    act(|it| {
        let footing = it.set.footing(it.bodies.get(body)?)?;
        it.output.text(&format!("{:?}", footing.stance));
        it.output.put([footing.steps as f32]);
        it.output.put(footing.help.to_array());
        Ok(())
    })
}
