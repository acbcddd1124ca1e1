//! Both ends of a network: the server's updates, and the client's replicas.

pub(super) mod link;
mod replicas;
mod sending;
