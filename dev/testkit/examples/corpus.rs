//! Writes each decoder's samples into `dev/fuzz/corpus`, for the fuzzer to start from.

use std::{fs, io, path::Path};

fn main() -> io::Result<()> {
    for decoder in ragdoll_testkit::hardening::DECODERS {
        let folder =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/corpus").join(decoder.name);
        fs::create_dir_all(&folder)?;
        for (index, sample) in (decoder.samples)().iter().enumerate() {
            fs::write(folder.join(format!("sample-{index}")), sample)?;
        }
    }
    Ok(())
}
