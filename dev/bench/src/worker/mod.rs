//! An engine in a program of its own, so that its compiler flags do not reach our code.
//!
//! A worker reads one command from each line, and answers in `f32`s of this machine's byte order.
//!
//! | Command | It does | It answers |
//! |---|---|---|
//! | `build ...` | Replaces its world with the one that [`words`] describes | Nothing |
//! | `host ...` | The same, with our humanoids in place of its own. Only Jolt's has it | Nothing |
//! | `step` | Steps once | Every part's matrix, by columns; then 1 or 0 for each figure, if it sleeps or not |
//! | `time N` | Steps and reads every matrix, N times | Its thread's CPU time, in µs |

mod programs;
mod words;

pub use programs::{jolt, ours_in_jolt, rapier};

use crate::contender::{Contender, Purpose};
use anyhow::{Context, Result};
use ragdoll_core::RagdollDesc;
use ragdoll_core::glam::Mat4;
use ragdoll_testkit::workload::{Cone, Engine, Scene};
use std::cell::{RefCell, RefMut};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// It lives through every run, so that it is as warm as the engines in this process.
pub struct Worker {
    name: &'static str,
    cone: Cone,
    /// The one that it builds with.
    command: &'static str,
    process: RefCell<Child>,
}

impl Worker {
    fn start(name: &'static str, cone: Cone, program: &Path) -> Result<Self> {
        let process = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let process = process.with_context(|| format!("cannot start {}", program.display()))?;
        Ok(Self { name, cone, command: "build", process: process.into() })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.process.get_mut().wait();
    }
}

impl Contender for Worker {
    fn name(&self) -> &'static str {
        self.name
    }

    fn build_cast(
        &self,
        scene: &Scene,
        cast: &[RagdollDesc],
        purpose: Purpose,
    ) -> Result<Box<dyn Engine + '_>> {
        let figures = scene.launches.len();
        let mut world = World {
            worker: self,
            process: self.process.borrow_mut(),
            matrices: vec![Mat4::IDENTITY; figures * cast[0].parts.len()],
            asleep: vec![false; figures],
        };
        let command = format!("{}{}", self.command, words::describe(scene, cast, purpose)?);
        world.ask(&command, 0).with_context(|| format!("{} has stopped", self.name))?;
        Ok(Box::new(world))
    }
}

struct World<'a> {
    worker: &'a Worker,
    process: RefMut<'a, Child>,
    matrices: Vec<Mat4>,
    asleep: Vec<bool>,
}

impl World<'_> {
    fn ask(&mut self, command: &str, numbers: usize) -> io::Result<Vec<f32>> {
        let line = format!("{command}\n");
        self.process.stdin.as_mut().expect("it is piped").write_all(line.as_bytes())?;
        let mut answer = vec![[0; 4]; numbers];
        self.process.stdout.as_mut().expect("it is piped").read_exact(answer.as_flattened_mut())?;
        Ok(answer.into_iter().map(f32::from_ne_bytes).collect())
    }

    fn demand(&mut self, command: &str, numbers: usize) -> Vec<f32> {
        let answer = self.ask(command, numbers);
        answer.unwrap_or_else(|error| panic!("{} has stopped: {error}", self.worker.name))
    }
}

impl Engine for World<'_> {
    fn step(&mut self) {
        let answer = self.demand("step", 16 * self.matrices.len() + self.asleep.len());
        let (matrices, asleep) = answer.split_at(16 * self.matrices.len());
        self.matrices = matrices.chunks(16).map(Mat4::from_cols_slice).collect();
        self.asleep = asleep.iter().map(|&asleep| asleep != 0.0).collect();
    }

    fn matrices(&self) -> &[Mat4] {
        &self.matrices
    }

    fn is_settled(&self, figure: usize) -> bool {
        self.asleep[figure]
    }

    fn cone(&self) -> Cone {
        self.worker.cone
    }

    fn time_steps(&mut self, steps: usize) -> f64 {
        self.demand(&format!("time {steps}"), 1)[0].into()
    }
}
