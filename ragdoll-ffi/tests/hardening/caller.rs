//! A careless C program: its objects, and the memory that it lends to a call.

use super::values::{Any, Def};
use super::*;
use ragdoll_testkit::replay::Dice;
use std::ptr::{null, null_mut};

/// Fills memory that a call is to write. Four of them are a finite float.
const UNTOUCHED: u8 = 0xa5;
/// How many of those follow each buffer.
const MARGIN: usize = 64;

/// Objects of one kind. The first is never destroyed.
pub struct Pool<T> {
    pub live: Vec<Box<T>>,
    /// What the last call made.
    fresh: Option<Box<T>>,
}

pub trait Object: Sized {
    fn pool(caller: &mut Caller) -> &mut Pool<Self>;
}

macro_rules! pools {
    ($($field:ident: $kind:ty),+) => {
        pub struct Pools {
            $(pub $field: Pool<$kind>),+
        }

        impl Pools {
            fn new() -> Self {
                Self { $($field: Pool { live: vec![], fresh: None }),+ }
            }

            pub fn collect(&mut self) {
                $(self.$field.live.extend(self.$field.fresh.take());)+
            }
        }

        $(impl Object for $kind {
            fn pool(caller: &mut Caller) -> &mut Pool<Self> {
                &mut caller.pools.$field
            }
        })+
    };
}
pools!(sets: RagdollSet, descs: RagdollDesc, rigs: RagdollRig, sceneries: RagdollScenery,
    worlds: RagdollWorld, geometries: RagdollGeometry);

struct Room {
    words: Vec<u64>,
    size: usize,
    holds_floats: bool,
}

pub struct Caller {
    pub dice: Dice,
    /// The chance that any one value is a bad one, in thousandths.
    pub wildness: usize,
    pub pools: Pools,
    /// The `user` of each host. They outlive the pools.
    #[allow(clippy::vec_box)]
    pub hosts: Vec<Box<Caller>>,
    /// Handles that it has been given, live or not.
    pub bodies: Vec<RagdollId>,
    pub objects: Vec<RagdollObjectId>,
    /// A handle that it never uses.
    pub bystander: RagdollId,
    /// The last handle that it passed.
    pub body: RagdollId,
    /// Of the last array, and the `struct_size` of the last def.
    pub count: usize,
    pub stride: usize,
    pub size: usize,
    sender: RagdollSender,
    /// Buffers that one call writes and another reads, each with the length that was written.
    kept: [(Vec<u8>, usize); 4],
    lent: Vec<Box<dyn std::any::Any>>,
    rooms: Vec<Room>,
    error: RagdollError,
}

impl Caller {
    pub fn new(seed: u64) -> Self {
        Self {
            dice: Dice(seed),
            wildness: 0,
            pools: Pools::new(),
            hosts: vec![],
            bodies: vec![],
            objects: vec![RagdollObjectId { bits: 0 }],
            bystander: RagdollId::default(),
            body: RagdollId::default(),
            count: 0,
            stride: 0,
            size: 0,
            sender: RagdollSender { limb_bytes: 8, memory: [0; 11] },
            kept: Default::default(),
            lent: vec![],
            rooms: vec![],
            error: RagdollError { status: RAGDOLL_OK, message: [0; RAGDOLL_MESSAGE_SIZE] },
        }
    }

    pub fn any<T: Any>(&mut self) -> T {
        T::any(self)
    }

    pub fn is_wild(&mut self) -> bool {
        self.dice.below(1000) < self.wildness
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.below(choices.len())]
    }

    /// Null pointers end a call early, so they are rarer than other mistakes.
    pub fn unless_wild<T>(&mut self, value: T) -> Option<T> {
        (!self.is_wild() || self.dice.below(4) > 0).then_some(value)
    }

    /// One of `count` constants, or some other number.
    pub fn constant(&mut self, count: usize) -> u32 {
        if self.is_wild() {
            self.pick(&[9, 64, 65, 4096, 1 << 31, u32::MAX])
        } else {
            self.dice.below(count) as u32
        }
    }

    /// `count`, or fewer, or more than any limit.
    pub fn up_to(&mut self, count: usize) -> usize {
        let fewer = self.dice.below(count + 1);
        if self.is_wild() { self.pick(&[0, fewer, fewer, usize::MAX]) } else { count }
    }

    /// How many of the last array's elements may be read.
    pub fn true_count(&self) -> usize {
        if self.count == usize::MAX { 0 } else { self.count }
    }

    pub fn dt(&mut self) -> f64 {
        if self.is_wild() { self.any() } else { self.pick(&[0.0, 0.007, RAGDOLL_STEP, 0.05]) }
    }

    /// Lends an array until the call is over.
    pub fn array<T: 'static>(&mut self, values: Vec<T>) -> *const T {
        let start = values.as_ptr();
        self.count = self.up_to(values.len());
        self.lent.push(Box::new(values));
        self.unless_wild(start).unwrap_or(null())
    }

    /// Lends one value, and leaves `count` alone.
    pub fn one<T: 'static>(&mut self, value: T) -> *const T {
        let (count, start) = (self.count, self.array(vec![value]));
        self.count = count;
        start
    }

    pub fn several<T: Any + 'static>(&mut self, count: usize) -> *const T {
        let values = (0..count).map(|_| self.any()).collect();
        self.array(values)
    }

    /// The `struct_size` of a program that is right, older, newer or careless.
    pub fn size_of<T>(&mut self) -> u32 {
        let size = size_of::<T>() as u32;
        let wrong = self.pick(&[0, 3, size - 8, size + 8, u32::MAX]);
        self.size = self.unless_wild(size).unwrap_or(wrong) as usize;
        self.size as u32
    }

    pub fn defs<T: Def + Any + 'static>(&mut self) -> *const T {
        let size = size_of::<T>() as u32;
        let values = (0..self.dice.below(3)).map(|_| self.any::<T>().with_size(size)).collect();
        self.array(values)
    }

    /// Memory for a call to write, which is checked afterwards.
    pub fn room<T>(&mut self, count: usize) -> *mut T {
        let size = count * size_of::<T>();
        let mut words = vec![u64::from_ne_bytes([UNTOUCHED; 8]); (size + MARGIN).div_ceil(8)];
        let start = words.as_mut_ptr().cast();
        self.rooms.push(Room { words, size, holds_floats: false });
        self.unless_wild(start).unwrap_or(null_mut())
    }

    pub fn array_out<T>(&mut self) -> *mut T {
        self.count = self.pick(&[0, 1, 10, 11, 64, 64, 64]);
        self.room(self.count)
    }

    /// Room for what must all be finite `f32`s.
    pub fn floats<T>(&mut self) -> *mut T {
        let start = self.array_out();
        self.rooms.last_mut().unwrap().holds_floats = true;
        start
    }

    pub fn matrices(&mut self) -> *mut f32 {
        let wrong = self.pick(&[1, 63, usize::MAX]);
        self.stride = if self.is_wild() { wrong } else { self.pick(&[0, 64, 80]) };
        if self.stride == 80 {
            self.floats::<[f32; 20]>().cast()
        } else {
            self.floats::<[f32; 16]>().cast()
        }
    }

    pub fn sized<T: Def>(&mut self, start: *mut T) -> *mut T {
        let size = self.size_of::<T>();
        if !start.is_null() {
            // SAFETY: it is the start of a room, and a def leads with its size.
            unsafe { start.cast::<u32>().write(size) };
        }
        start
    }

    pub fn defs_out<T: Def>(&mut self) -> *mut T {
        let start = self.array_out();
        if self.count == 0 { start } else { self.sized(start) }
    }

    /// A buffer whose bytes are kept for a later call.
    pub fn keep<T>(&mut self, which: usize) -> *mut T {
        self.kept[which]
            .0
            .resize(if which == PACKET { RAGDOLL_MAX_UPDATE_BYTES } else { 1 << 18 }, 0);
        self.count = self.up_to(self.kept[which].0.len()).min(self.kept[which].0.len());
        self.kept[which].0.as_mut_ptr().cast()
    }

    pub fn length<'a>(&mut self, which: usize) -> Out<'a, usize> {
        let length = &raw mut self.kept[which].1;
        self.out(length)
    }

    /// The bytes that were kept, perhaps damaged.
    pub fn kept<T>(&mut self, which: usize) -> *const T {
        let (bytes, length) = &self.kept[which];
        let mut bytes = bytes[..*length].to_vec();
        if !bytes.is_empty() && self.is_wild() {
            let at = self.dice.below(bytes.len());
            bytes[at] = self.dice.below(256) as u8;
        }
        self.array(bytes).cast()
    }

    pub fn sender<'a>(&mut self) -> Option<&'a mut RagdollSender> {
        if self.is_wild() {
            self.sender.limb_bytes = self.dice.below(256) as u8;
            self.sender.memory = [(); 11].map(|()| self.any());
        }
        let sender = &raw mut self.sender;
        // SAFETY: it outlives the call.
        self.unless_wild(unsafe { &mut *sender })
    }

    pub fn out<'a, T>(&mut self, place: *mut T) -> Out<'a, T> {
        // SAFETY: it is null, or outlives the call.
        self.unless_wild(unsafe { place.cast::<MaybeUninit<T>>().as_mut() }).flatten()
    }

    pub fn error<'a>(&mut self) -> Out<'a, RagdollError> {
        self.error.message[0] = 0;
        // SAFETY: it outlives the call.
        unsafe { (&raw mut self.error).cast::<MaybeUninit<_>>().as_mut() }
    }

    pub fn message(&self) -> String {
        // SAFETY: a message ends with a zero.
        unsafe { CStr::from_ptr(self.error.message.as_ptr()) }.to_str().unwrap().into()
    }

    pub fn new_body<'a>(&mut self) -> Out<'a, RagdollId> {
        self.bodies.push(self.bodies.first().copied().unwrap_or_default());
        let place = self.bodies.last_mut().unwrap() as *mut _;
        self.out(place)
    }

    pub fn new_object<'a>(&mut self) -> Out<'a, RagdollObjectId> {
        self.objects.push(self.objects[0]);
        let place = self.objects.last_mut().unwrap() as *mut _;
        self.out(place)
    }

    pub fn made<'a, T: Object>(&mut self) -> Out<'a, Box<T>> {
        let place = (&raw mut T::pool(self).fresh).cast();
        self.out(place)
    }

    /// The newest is likeliest, so that calls build on each other. For sets it is the first.
    pub fn object<T: Object>(&mut self, prefers_first: bool) -> *mut T {
        let count = T::pool(self).live.len();
        let (usual, other) = (if prefers_first { 0 } else { count - 1 }, self.dice.below(count));
        let index =
            if self.dice.below(if prefers_first { 6 } else { 2 }) == 0 { other } else { usual };
        let object = &raw mut *T::pool(self).live[index];
        self.unless_wild(object).unwrap_or(null_mut())
    }

    pub fn all<T: Object + 'static>(&mut self) -> *const *const T {
        let all: Vec<_> = T::pool(self).live.iter().map(|object| &raw const **object).collect();
        let all =
            all.into_iter().map(|object| self.unless_wild(object).unwrap_or(null())).collect();
        self.array(all)
    }

    pub fn given_up<T: Object>(&mut self) -> Option<Box<T>> {
        let count = T::pool(self).live.len();
        let index = self.dice.below(count);
        (index > 0).then(|| T::pool(self).live.remove(index))
    }

    /// Takes back what a call was lent, and checks what it wrote there.
    pub fn finish(&mut self) {
        self.lent.clear();
        self.pools.collect();
        for Room { words, size, holds_floats } in self.rooms.drain(..) {
            let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
            assert!(bytes[size..].iter().all(|&byte| byte == UNTOUCHED), "it overran a buffer");
            let mut floats = bytes.as_chunks().0.iter().map(|&float| f32::from_ne_bytes(float));
            assert!(
                !holds_floats || floats.all(f32::is_finite),
                "it wrote a pose that is not finite"
            );
        }
    }
}
