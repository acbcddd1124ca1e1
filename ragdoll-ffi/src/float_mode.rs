//! The processor's floating-point mode, which belongs to the host's thread.
//!
//! Rust code is compiled for one mode: round to nearest, keep denormals, and trap nothing. An
//! engine's threads may have any other.

/// A thread's control bits, with the flags of the exceptions that it has raised.
#[derive(Clone, Copy, PartialEq)]
pub struct FloatMode {
    control: u32,
    flags: u32,
}

impl FloatMode {
    /// Runs `work` in this mode, and leaves the thread's mode and flags as they were.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        let _restore = Restore(Self::current());
        self.enter();
        apart(work)
    }

    /// Writing the registers stalls the processor, and reading them does not.
    fn enter(self) {
        if self != Self::current() {
            self.write();
        }
    }
}

/// Runs `work` in the mode that the library is compiled for.
pub fn standard<T>(work: impl FnOnce() -> T) -> T {
    FloatMode { control: STANDARD, ..FloatMode::current() }.run(work)
}

/// Keeps the compiler from moving arithmetic across a change of mode.
#[inline(never)]
fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}

struct Restore(FloatMode);

impl Drop for Restore {
    fn drop(&mut self) {
        self.0.enter();
    }
}

/// The control bits of the standard mode: every exception masked on x86, and no bit set on Arm.
const STANDARD: u32 = if cfg!(target_feature = "sse") { 0x1f80 } else { 0 };

#[cfg(target_feature = "sse")]
impl FloatMode {
    pub fn current() -> Self {
        let mut mxcsr = 0_u32;
        // SAFETY: the instruction writes four bytes to `mxcsr`.
        unsafe { std::arch::asm!("stmxcsr [{}]", in(reg) &raw mut mxcsr, options(nostack)) };
        Self { control: mxcsr & !0x3f, flags: mxcsr & 0x3f }
    }

    fn write(self) {
        let mxcsr = self.control | self.flags;
        // SAFETY: the bits are standard, or the thread had them. Only the host's code runs in the
        // host's mode.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &raw const mxcsr, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
impl FloatMode {
    pub fn current() -> Self {
        let (control, flags): (u64, u64);
        // SAFETY: the instructions only read two registers.
        unsafe {
            std::arch::asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) control, out(reg) flags, options(nostack));
        }
        Self { control: control as u32, flags: flags as u32 }
    }

    fn write(self) {
        let (control, flags) = (u64::from(self.control), u64::from(self.flags));
        // SAFETY: the bits are standard, or the thread had them. Only the host's code runs in the
        // host's mode.
        unsafe {
            std::arch::asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) control, in(reg) flags, options(nostack));
        }
    }
}

/// WebAssembly has one mode. On any other processor the host must leave the standard one in force.
#[cfg(not(any(target_feature = "sse", target_arch = "aarch64")))]
impl FloatMode {
    pub fn current() -> Self {
        Self { control: STANDARD, flags: 0 }
    }

    fn write(self) {}
}
