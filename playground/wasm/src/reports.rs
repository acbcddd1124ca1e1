//! What the last step reported.

use crate::act;

/// Gives the fields of `Stats`, in the order that `binding/src/reports.ts` has them.
#[unsafe(no_mangle)]
pub extern "C" fn stats() -> f64 {
    act(|it| {
        let stats = it.set.stats();
        let counts = [
            stats.active,
            stats.settled,
            stats.solved,
            stats.forced,
            stats.events_lost,
            stats.pushes_lost,
        ];
        it.output.put(counts.map(|count| count as f32));
        Ok(())
    })
}

/// Gives a list of events: each one's kind, surface, body, other body, part, point, normal and speed.
#[unsafe(no_mangle)]
pub extern "C" fn events() -> f64 {
    act(|it| {
        let out = &mut it.output;
        out.put([it.set.events().len() as f32]);
        for event in it.set.events() {
            out.text(&format!("{:?}", event.kind));
            out.text(&event.user_id.to_string());
            out.put([
                it.bodies.number(event.body),
                it.bodies.number(event.other),
                event.part as f32,
            ]);
            out.point(event.point);
            out.put(event.normal.to_array());
            out.put([event.speed]);
        }
        Ok(())
    })
}

/// Gives a list of pushes: each one's body, solid, point, impulse, angular impulse, and whether it is resting.
#[unsafe(no_mangle)]
pub extern "C" fn pushes() -> f64 {
    act(|it| {
        let out = &mut it.output;
        out.put([it.set.pushes().len() as f32]);
        for push in it.set.pushes() {
            out.put([it.bodies.number(push.body), it.solids.number(push.object)]);
            out.point(push.point);
            out.put(push.impulse.to_array());
            out.put(push.angular_impulse.to_array());
            out.put([push.is_resting.into()]);
        }
        Ok(())
    })
}
