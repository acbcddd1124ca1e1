//! Both ends of a network: the server's updates, and the client's replicas.

mod replicas;
mod sending;
