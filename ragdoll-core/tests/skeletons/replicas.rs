//! The bones of a replica.

use crate::character::Character;
use crate::stage::{Stage, assert_all_same, fit, rigid};
use ragdoll_core::glam::vec3;
use ragdoll_core::limits::MAX_UPDATE_BYTES;
use ragdoll_core::{Seed, Sender};

#[test]
fn a_replica_has_every_bone_where_the_server_does() {
    let desc = rigid(fit(&Character::new(), 1.0));
    let (mut server, mut client) = (Stage::new(&desc), Stage::new(&desc));
    server.seed(Seed::default().with_velocity(vec3(1.0, 2.0, 3.0)));
    server.run(600);
    let (sender, mut bytes) = (&mut Sender::default(), [0; MAX_UPDATE_BYTES]);
    let length = server.ragdolls.write_update(server.body, sender, 10.0, &(), &mut bytes).unwrap();
    client.ragdolls.receive_update(client.body, &bytes[..length], 10.0).unwrap();
    client.ragdolls.pose_replicas(10.0, &()).unwrap();
    assert_all_same(&client.bones(), &server.bones(), "the replica");
}
