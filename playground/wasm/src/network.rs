//! Updates from a server, and the replicas that a client draws from them.

use crate::{act, call};
use ragdoll_core::Sender;
use ragdoll_core::limits::MAX_UPDATE_BYTES;

#[unsafe(no_mangle)]
pub extern "C" fn sender_create() -> f64 {
    call(|it| Ok(it.senders.add(Sender::default())))
}

#[unsafe(no_mangle)]
pub extern "C" fn sender_destroy(sender: usize) -> f64 {
    act(|it| it.senders.remove(sender).map(drop))
}

/// Writes an update, which may be empty.
#[unsafe(no_mangle)]
pub extern "C" fn sender_write(sender: usize, body: usize, limb_bytes: u32, time: f64) -> f64 {
    act(|it| {
        let (sender, body) = (it.senders.get(sender)?, it.bodies.get(body)?);
        sender.limb_bytes = limb_bytes.try_into().unwrap_or(u8::MAX);
        let mut update = [0; MAX_UPDATE_BYTES];
        let length = it.set.write_update(body, sender, time, &it.world, &mut update)?;
        it.output.bytes.extend(&update[..length]);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sender_acknowledge(sender: usize, receipt: u32) -> f64 {
    act(|it| it.senders.get(sender).map(|sender| sender.acknowledge(receipt)))
}

/// Reads an update from the bytes. Returns one more than its receipt, or 0 if none is due.
#[unsafe(no_mangle)]
pub extern "C" fn body_receive(body: usize, time: f64) -> f64 {
    call(|it| {
        let receipt = it.set.receive_update(it.bodies.get(body)?, &it.input.bytes, time)?;
        Ok(receipt.map_or(0.0, |receipt| f64::from(receipt) + 1.0))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pose_replicas(time: f64) -> f64 {
    act(|it| it.set.pose_replicas(time, &it.world))
}
