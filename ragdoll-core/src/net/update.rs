//! The bytes of one update.

use super::bits::{Digits, Reader, Writer};
use super::limbs::{Limbs, MOST_ANGLES, PRECISE_BITS};
use crate::error::{Result, ensure};
use crate::frame::Frame;
use crate::limits::MAX_COORDINATE;
use crate::math;
use crate::save::plain;
use crate::skeleton::Portion;
use crate::state::State;
use glam::{DVec3, Quat};
use std::f32::consts::FRAC_1_SQRT_2;

/// The format versions for a whole figure, and for a severed portion.
const VERSION: u64 = 1;
const SEVERED: u64 = 2;
/// Ticks in a second. Most hosts' tick rates divide this.
pub(crate) const TICKS: f64 = 960.0;
pub(super) const KEY_BITS: u32 = 24;

const MOVING: u64 = 0;
const STRAINED: u64 = 1;
const SETTLED: u64 = 2;
const ENDED: u64 = 3;

/// The bits of each of a rotation's three smallest components: moving, and precise.
const ROTATION_BITS: [u32; 2] = [10, 15];
/// The bits of each coordinate of a moving body: in the world, and on a carrier.
const POSITION_BITS: [u32; 2] = [25, 17];
/// The base-2 exponents of the position's step in metres: the finest for a moving body, and the
/// step for a precise pose.
const FINEST: i32 = -16;
const PRECISE: i32 = -13;
const FEWEST_PRECISE_BITS: u32 = 16;

/// An update, without its rotations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Update {
    /// The server's time, in [`TICKS`]. Only its lowest 16 bits are sent.
    pub tick: i64,
    /// Active, settled or ended.
    pub state: State,
    /// How often the body has been seeded or teleported, modulo 4.
    pub cut: u8,
    /// The key of the object whose frame the root is in, or zero for the world's.
    pub carrier: u32,
    /// In metres.
    pub root: DVec3,
    pub portion: Portion,
}

plain!(Update { tick in -(1 << 60)..=1 << 60, state, cut, carrier, root, portion });

impl Update {
    pub fn time(&self) -> f64 {
        self.tick as f64 / TICKS
    }

    /// Encodes the update with the pose of `parts`, which are joined and in the carrier's frame.
    /// Returns its length in bytes. `limbs` describes the portion, and `whole` the whole figure.
    pub fn encode(
        &self,
        [whole, limbs]: [&Limbs; 2],
        parts: &[Frame],
        limb_bytes: u8,
        buffer: &mut [u8],
    ) -> Result<usize> {
        let precise = self.state != State::Active;
        let rotation = Rotation::new(parts[limbs.root].rotation, precise);
        let mut grid = if precise { limbs.precise_grid() } else { limbs.grid(limb_bytes, false) };
        let mut digits = [0; MOST_ANGLES];
        let (error, clipped) = limbs.quantise(&grid, parts, rotation.value(), &mut digits);
        let mut kind = match self.state {
            State::Active => MOVING,
            State::Settled => SETTLED,
            _ => ENDED,
        };
        if clipped && !precise {
            let (wide, mut others) = (limbs.grid(limb_bytes, true), [0; MOST_ANGLES]);
            if limbs.quantise(&wide, parts, rotation.value(), &mut others).0 < error {
                (kind, grid, digits) = (STRAINED, wide, others);
            }
        }

        let mut out = Writer::new();
        Header { kind, carried: self.carrier != 0, cut: self.cut, portion: self.portion }
            .write(whole, &mut out);
        out.put(self.tick as u64, 16);
        if self.carrier != 0 {
            out.put(self.carrier.into(), KEY_BITS);
        }
        self.write_root(&mut out);
        rotation.write(&mut out);
        let angles = digits.iter().zip(&grid.levels).take(limbs.angle_count());
        if precise {
            angles.for_each(|(&digit, _)| out.put(digit.into(), PRECISE_BITS));
        } else {
            let mut number = Digits::new(limb_bytes);
            angles.rev().for_each(|(&digit, &levels)| number.push(digit, levels));
            out.put(limb_bytes.into(), 8);
            number.write(&mut out);
        }

        let (length, room) = (out.bytes().len(), buffer.len());
        ensure!(
            length <= room,
            ShortBuffer,
            "the buffer holds {room} bytes, but the update needs {length}"
        );
        buffer[..length].copy_from_slice(out.bytes());
        Ok(length)
    }

    /// Reads which portion of the `whole` figure an encoded update describes.
    pub fn portion(whole: &Limbs, bytes: &[u8]) -> Result<Portion> {
        Ok(Header::read(whole, &mut Reader::new(bytes))?.portion)
    }

    /// Decodes an update and its `turns`, given the `limbs` of its portion. The 16-bit tick is
    /// unwrapped to the value nearest to `near`.
    pub fn decode(
        [whole, limbs]: [&Limbs; 2],
        bytes: &[u8],
        near: i64,
        turns: &mut [Quat],
    ) -> Result<Self> {
        let mut from = Reader::new(bytes);
        let Header { kind, carried, cut, portion } = Header::read(whole, &mut from)?;
        let tick = near + i64::from((from.take(16)? as u16).wrapping_sub(near as u16) as i16);
        let carrier = if carried { from.take(KEY_BITS)? as u32 } else { 0 };
        let state = match kind {
            SETTLED => State::Settled,
            ENDED => State::Ended,
            _ => State::Active,
        };
        let precise = state != State::Active;

        let (width, step) = position_format(precise, carried, from.take(5)? as u32);
        let mut root = DVec3::ZERO;
        for axis in 0..3 {
            root[axis] = from.take_signed(width)? as f64 * step;
        }
        turns[limbs.root] = Rotation::read(&mut from, precise)?.value();

        let mut digits = [0; MOST_ANGLES];
        let angles = digits[..limbs.angle_count()].iter_mut();
        let grid = if precise {
            for digit in angles {
                *digit = from.take(PRECISE_BITS)? as u16;
            }
            limbs.precise_grid()
        } else {
            let limb_bytes = from.take(8)? as u8;
            let mut number = Digits::read(limb_bytes, &mut from)?;
            let grid = limbs.grid(limb_bytes, kind == STRAINED);
            angles.zip(&grid.levels).for_each(|(digit, &levels)| *digit = number.pop(levels));
            grid
        };
        from.finish()?;
        limbs.restore(&grid, &digits, turns);
        Ok(Self { tick, state, cut, carrier, root: within_the_world(root), portion })
    }

    /// Writes the smallest scale that holds the root, and its coordinates at that scale.
    fn write_root(&self, out: &mut Writer) {
        let root = within_the_world(self.root);
        let format = |scale| position_format(self.state != State::Active, self.carrier != 0, scale);
        let holds = |&scale: &u32| {
            let (width, step) = format(scale);
            root.abs().max_element() / step < ((1_u64 << (width - 1)) - 1) as f64
        };
        let scale = (0..31).find(holds).unwrap_or(31);
        let (width, step) = format(scale);
        out.put(scale.into(), 5);
        for coordinate in root.to_array() {
            out.put(libm::round(coordinate / step) as i64 as u64, width);
        }
    }
}

/// What comes before an update's time.
struct Header {
    kind: u64,
    carried: bool,
    cut: u8,
    portion: Portion,
}

impl Header {
    fn write(&self, whole: &Limbs, out: &mut Writer) {
        out.put(if self.portion == Portion::WHOLE { VERSION } else { SEVERED }, 3);
        out.put(self.kind, 2);
        out.put(self.carried.into(), 1);
        out.put(self.cut.into(), 2);
        out.put(whole.tag.into(), 16);
        if self.portion != Portion::WHOLE {
            let Portion { parts, gear } = self.portion;
            let length = u64::BITS - gear.leading_zeros();
            (0..whole.part_count()).for_each(|part| out.put(parts >> part, 1));
            out.put(length.into(), 7);
            (0..length).for_each(|place| out.put(gear >> place, 1));
        }
    }

    fn read(whole: &Limbs, from: &mut Reader<'_>) -> Result<Self> {
        let version = from.take(3)?;
        ensure!(
            (VERSION..=SEVERED).contains(&version),
            Unsupported,
            "the update is of version {version}, and this library reads up to version {SEVERED}"
        );
        let (kind, carried, cut) = (from.take(2)?, from.take(1)? == 1, from.take(2)? as u8);
        ensure!(
            from.take(16)? == u64::from(whole.tag),
            "the update is for a different rig; both ends need the same parts, sizes and limits"
        );
        let mut portion = Portion::WHOLE;
        if version == SEVERED {
            let bits = |from: &mut Reader<'_>, count: u64| {
                (0..count.min(64))
                    .try_fold(0, |all, place| from.take(1).map(|bit| all | bit << place))
            };
            let parts: u64 = bits(from, whole.part_count() as u64)?;
            let length = from.take(7)?;
            let is_all = parts.count_ones() as usize == whole.part_count();
            portion =
                Portion { parts: if is_all { u64::MAX } else { parts }, gear: bits(from, length)? };
        }
        Ok(Self { kind, carried, cut, portion })
    }
}

pub(super) fn within_the_world(point: DVec3) -> DVec3 {
    point.clamp(DVec3::splat(-2.0 * MAX_COORDINATE), DVec3::splat(2.0 * MAX_COORDINATE))
}

/// The bits of a coordinate, and its step in metres. At a larger `scale`, a moving body gets
/// coarser steps and a precise pose more bits.
fn position_format(precise: bool, carried: bool, scale: u32) -> (u32, f64) {
    if precise {
        (FEWEST_PRECISE_BITS + scale, libm::scalbn(1.0, PRECISE))
    } else {
        (POSITION_BITS[usize::from(carried)], libm::scalbn(1.0, FINEST + scale as i32))
    }
}

/// A unit quaternion without its largest component, which is positive.
struct Rotation {
    largest: usize,
    others: [i64; 3],
    width: u32,
}

impl Rotation {
    fn new(rotation: Quat, precise: bool) -> Self {
        let (all, width) = (rotation.to_array(), ROTATION_BITS[usize::from(precise)]);
        let largest = (1..4).fold(0, |a, b| if all[b].abs() > all[a].abs() { b } else { a });
        let scale = Self::scale(width).copysign(all[largest]);
        let others = [1, 2, 3].map(|n| libm::roundf(all[(largest + n) % 4] * scale) as i64);
        Self { largest, others, width }
    }

    fn scale(width: u32) -> f32 {
        ((1 << (width - 1)) - 1) as f32 / FRAC_1_SQRT_2
    }

    fn value(&self) -> Quat {
        let (mut all, mut left) = ([0.0; 4], 1.0_f32);
        for (n, &other) in self.others.iter().enumerate() {
            let component = other as f32 / Self::scale(self.width);
            all[(self.largest + 1 + n) % 4] = component;
            left -= component * component;
        }
        all[self.largest] = left.max(0.0).sqrt();
        math::normalize(Quat::from_array(all))
    }

    fn write(&self, out: &mut Writer) {
        out.put(self.largest as u64, 2);
        self.others.iter().for_each(|&other| out.put(other as u64, self.width));
    }

    fn read(from: &mut Reader<'_>, precise: bool) -> Result<Self> {
        let (largest, width) = (from.take(2)? as usize, ROTATION_BITS[usize::from(precise)]);
        let others = [from.take_signed(width)?, from.take_signed(width)?, from.take_signed(width)?];
        Ok(Self { largest, others, width })
    }
}
