//! A folder to run the command in, and its trace as numbers.

use glam::{DMat4, DVec3};
use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

pub const FLOOR: &str = "[[scenery]]\nplane = 0\n";
pub const MANNEQUIN: &str = "[[figure]]\nmodel = 'humanoid'\n";
pub const WEIGHTLESS: &str = "gravity = [0, 0, 0]\ndrag = 0\n";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_scene(scene: &str) -> Self {
        let folder = Self::new();
        folder.write("scene.toml", scene);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ragdoll"));
        command.current_dir(self.0.path()).args(arguments.split(' ')).output().unwrap()
    }

    /// The standard output of a command that must succeed.
    pub fn succeed(&self, arguments: &str) -> String {
        let output = self.command(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// What `inspect --json` says, with these arguments.
    pub fn inspect(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("inspect {arguments} --json"))).unwrap()
    }

    /// Checks that the command is refused with all these words, and leaves no trace.
    pub fn refuse(&self, arguments: &str, words: &[&str]) {
        let before = self.names();
        let output = self.command(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{words:?}: {message}");
        assert!(words.iter().all(|word| message.contains(word)), "{words:?} not in: {message}");
        assert!(output.stdout.is_empty());
        assert_eq!(self.names(), before);
    }

    /// Runs `scene.toml`, with these further arguments.
    pub fn trace(&self, arguments: &str) -> Trace {
        self.succeed(format!("run scene.toml --trace t.jsonl {arguments}").trim_end());
        let text = String::from_utf8(self.read("t.jsonl")).unwrap();
        let mut lines = text.lines().map(|line| serde_json::from_str(line).unwrap());
        Trace { header: lines.next().unwrap(), frames: lines.collect() }
    }
}

/// A folder with this scene, and these files from the folder that `RAGDOLL_MODELS` names.
pub fn with_models(scene: &str, names: &[&str]) -> Folder {
    let folder = Folder::with_scene(scene);
    let models = PathBuf::from(std::env::var_os("RAGDOLL_MODELS").unwrap());
    names.iter().for_each(|name| folder.write(name, std::fs::read(models.join(name)).unwrap()));
    folder
}

pub struct Trace {
    pub header: Value,
    pub frames: Vec<Value>,
}

pub fn trace(scene: &str) -> Trace {
    Folder::with_scene(scene).trace("")
}

pub fn vector(value: &Value) -> DVec3 {
    DVec3::from_array(serde_json::from_value(value.clone()).unwrap())
}

impl Trace {
    pub fn figures(&self, frame: usize) -> &[Value] {
        self.frames[frame]["figures"].as_array().unwrap()
    }

    pub fn events(&self, kind: &str) -> Vec<&Value> {
        let all = self.frames.iter().filter_map(|frame| frame["events"].as_array()).flatten();
        all.filter(|event| event["kind"] == kind).collect()
    }
}

/// These read the first figure.
impl Trace {
    pub fn last(&self) -> usize {
        self.frames.len() - 1
    }

    pub fn parts(&self) -> &[Value] {
        self.header["figures"][0]["parts"].as_array().unwrap()
    }

    pub fn state(&self, frame: usize) -> &str {
        self.frames[frame]["figures"][0]["state"].as_str().unwrap()
    }

    pub fn matrix(&self, frame: usize, part: &str) -> DMat4 {
        let index = self.parts().iter().position(|found| found["name"] == part).unwrap();
        let cells = self.frames[frame]["figures"][0]["parts"][index].clone();
        DMat4::from_cols_array(&serde_json::from_value(cells).unwrap())
    }

    pub fn joint(&self, frame: usize, part: &str) -> DVec3 {
        self.matrix(frame, part).w_axis.truncate()
    }

    pub fn mass(&self) -> f64 {
        self.parts().iter().map(|part| part["mass"].as_f64().unwrap()).sum()
    }

    pub fn centre_of_mass(&self, frame: usize) -> DVec3 {
        let moments = self.parts().iter().map(|part| {
            let matrix = self.matrix(frame, part["name"].as_str().unwrap());
            matrix.transform_point3(vector(&part["centre"])) * part["mass"].as_f64().unwrap()
        });
        moments.sum::<DVec3>() / self.mass()
    }
}

#[track_caller]
pub fn assert_near(found: DVec3, expected: [f64; 3], within: f64) {
    assert!(found.distance(expected.into()) <= within, "{found} is not {expected:?}");
}
