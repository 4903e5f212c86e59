//! Doing the same arithmetic for many things at once, in the processor's vector lanes.
//!
//! The arithmetic is written once, as ordinary code for one thing. A [`Kernel`] calls it in a loop over
//! [`Columns`], and the compiler turns that loop into vector instructions. It may not change a result
//! in doing so, which is why the bits are the same as one by one, whatever the processor.
//!
//! The compiler can only do that to a loop with no call, inner loop, panic or vector type left in it:
//!
//! - Whatever a kernel calls is `#[inline(always)]`, and what is too much for that is behind [`Cases::is_rare`].
//! - `Quat` is a vector type. Use [`quat`](crate::quat) to compare, invert and choose between them.
//!
//! Breaking these rules costs only speed, which `cargo xtask bench` shows.

use glam::{DVec2, DVec3, Quat, Vec2, Vec3};

use crate::{Angle, Decay, Orientation, Pose, Random};

/// How many things a kernel works on, which is as many `f32`s as the widest registers hold.
pub const LANES: usize = 16;

/// Whether kernels become vector instructions in this build. If not, one by one is faster.
pub const ARE_VECTORS: bool = !cfg!(debug_assertions)
    && cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"));

/// Which cases a piece of arithmetic deals with.
pub trait Cases {
    /// If so, the arithmetic must use no vector type of its own.
    const ARE_IN_LANES: bool;

    /// Asked before a branch that lanes can't take. Returns whether to take it.
    fn is_rare(&mut self, applies: bool) -> bool;
}

/// Every case, as when things are done one by one.
pub struct All;

impl Cases for All {
    const ARE_IN_LANES: bool = false;

    #[inline(always)]
    fn is_rare(&mut self, applies: bool) -> bool {
        applies
    }
}

/// The cases that lanes deal with. The branches of the others are compiled away.
#[derive(Default)]
pub struct Common {
    met_another: bool,
}

impl Common {
    /// The result, unless a rare case came up. It must then be worked out again with [`All`].
    #[inline(always)]
    pub fn vouch_for<T>(self, result: T) -> Checked<T> {
        Checked { result, is_right: !self.met_another }
    }
}

impl Cases for Common {
    const ARE_IN_LANES: bool = true;

    #[inline(always)]
    fn is_rare(&mut self, applies: bool) -> bool {
        self.met_another |= applies;
        false
    }
}

/// What a lane came to, and whether that can be used.
#[derive(Clone, Copy)]
pub struct Checked<T> {
    pub result: T,
    pub is_right: bool,
}

/// A value that can be spread over columns, with one column for each number in it.
pub trait Lane: Copy {
    type Columns<const N: usize>: Blank;

    fn get<const N: usize>(columns: &Self::Columns<N>, lane: usize) -> Self;
    fn put<const N: usize>(self, columns: &mut Self::Columns<N>, lane: usize);
}

/// Columns of zeros. As a constant they are made in one go, and not copied together piece by piece.
pub trait Blank: Copy {
    const BLANK: Self;
}

impl Blank for () {
    const BLANK: Self = ();
}

impl<A: Blank, B: Blank> Blank for (A, B) {
    const BLANK: Self = (A::BLANK, B::BLANK);
}

/// `N` values, stored so that the same number of each lies side by side.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Columns<T: Lane, const N: usize = LANES>(T::Columns<N>);

impl<T: Lane, const N: usize> Default for Columns<T, N> {
    #[inline(always)]
    fn default() -> Self {
        Self(Blank::BLANK)
    }
}

impl<T: Lane, const N: usize> Columns<T, N> {
    /// With the same value in every lane.
    #[inline(always)]
    pub fn splat(value: T) -> Self {
        let mut columns = Self::default();
        for lane in 0..N {
            columns.put(lane, value);
        }
        columns
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> T {
        T::get(&self.0, lane)
    }

    #[inline(always)]
    pub fn put(&mut self, lane: usize, value: T) {
        value.put(&mut self.0, lane);
    }
}

/// Work on all the lanes of some columns.
pub trait Kernel {
    /// What is the same in every lane.
    type Shared: ?Sized;
    type Input: ?Sized;
    type Output: ?Sized;

    /// It must be `#[inline(always)]`, to be compiled for each width of register.
    fn run(shared: &Self::Shared, input: &Self::Input, output: &mut Self::Output);
}

/// Runs a kernel with the widest registers that this processor has. A debug build gains nothing from
/// them, and so is spared compiling it three times.
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets(
        "x86_64+avx512f+avx512vl+avx512dq+avx512bw",
        "x86_64+avx2"
    ))
)]
#[inline(never)]
pub fn run<K: Kernel>(shared: &K::Shared, input: &K::Input, output: &mut K::Output) {
    K::run(shared, input, output);
}

/// Memory that is needed next. A crowd does not fit in the processor's cache, and without asking ahead a
/// fifth of its time goes on waiting.
#[derive(Clone, Copy, Debug, Default)]
pub struct Upcoming {
    address: usize,
    end: usize,
}

impl Upcoming {
    #[inline(always)]
    pub fn of<T>(value: &T) -> Self {
        let address = std::ptr::from_ref(value).addr();
        Self { address, end: address + size_of::<T>() }
    }

    /// Asks for a little more of it. Asking for all at once would itself have to wait.
    #[inline(always)]
    pub fn fetch_some(&mut self) {
        const CACHE_LINE: usize = 64;
        const SECOND_LEVEL: i32 = 1;
        if self.address < self.end {
            for _ in 0..6 {
                branches::prefetch_read_data::<u8, SECOND_LEVEL>(std::ptr::without_provenance(
                    self.address,
                ));
                self.address += CACHE_LINE;
            }
        }
    }
}

/// Implements [`Lane`] for a struct by its fields, or for any type by way of another that it converts to.
#[doc(hidden)]
#[macro_export]
macro_rules! lane {
    (struct $(<$t:ident>)? for $type:ty { $($field:ident: $field_type:ty),* $(,)? } $(..$rest:expr)?) => {
        $crate::lane! {
            impl $(<$t>)? for $type as $crate::lane!(@types $($field_type),*),
            |it| $crate::lane!(@fields it $($field)*),
            |$crate::lane!(@names $($field)*)| Self { $($field,)* $(..$rest)? }
        }
    };
    // These make a list into nested pairs.
    (@types $($first:ty $(, $others:ty)*)?) => { ($($first, $crate::lane!(@types $($others),*))?) };
    (@names $($first:ident $($others:ident)*)?) => { ($($first, $crate::lane!(@names $($others)*))?) };
    (@fields $it:ident $($first:ident $($others:ident)*)?) => {
        ($($it.$first, $crate::lane!(@fields $it $($others)*))?)
    };
    (impl $(<$($t:ident),*>)? for $type:ty as $plain:ty, |$it:ident| $to:expr, |$parts:pat_param| $from:expr) => {
        impl $(<$($t: $crate::lanes::Lane),*>)? $crate::lanes::Lane for $type {
            type Columns<const N: usize> = <$plain as $crate::lanes::Lane>::Columns<N>;

            #[inline(always)]
            fn get<const N: usize>(columns: &Self::Columns<N>, lane: usize) -> Self {
                let $parts = <$plain as $crate::lanes::Lane>::get(columns, lane);
                $from
            }

            #[inline(always)]
            fn put<const N: usize>(self, columns: &mut Self::Columns<N>, lane: usize) {
                let $it = self;
                <$plain as $crate::lanes::Lane>::put($to, columns, lane);
            }
        }
    };
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl<const N: usize> Blank for [$number; N] {
            const BLANK: Self = [0 as $number; N];
        }

        impl Lane for $number {
            type Columns<const N: usize> = [Self; N];

            #[inline(always)]
            fn get<const N: usize>(column: &[Self; N], lane: usize) -> Self {
                column[lane % N]
            }

            #[inline(always)]
            fn put<const N: usize>(self, column: &mut [Self; N], lane: usize) {
                column[lane % N] = self;
            }
        }
    )*};
}
numbers!(f32, u32);

impl Lane for () {
    type Columns<const N: usize> = ();

    #[inline(always)]
    fn get<const N: usize>((): &(), _: usize) {}

    #[inline(always)]
    fn put<const N: usize>(self, (): &mut (), _: usize) {}
}

impl<A: Lane, B: Lane> Lane for (A, B) {
    type Columns<const N: usize> = (A::Columns<N>, B::Columns<N>);

    #[inline(always)]
    fn get<const N: usize>((a, b): &Self::Columns<N>, lane: usize) -> Self {
        (A::get(a, lane), B::get(b, lane))
    }

    #[inline(always)]
    fn put<const N: usize>(self, (a, b): &mut Self::Columns<N>, lane: usize) {
        self.0.put(a, lane);
        self.1.put(b, lane);
    }
}

impl<T: Lane> Lane for Option<T> {
    type Columns<const N: usize> = <(bool, T) as Lane>::Columns<N>;

    #[inline(always)]
    fn get<const N: usize>(columns: &Self::Columns<N>, lane: usize) -> Self {
        let (is_some, value) = <(bool, T)>::get(columns, lane);
        // `then_some` would leave the value unwritten, and so seem to carry it from lane to lane.
        let mut option = Some(value);
        if !is_some {
            option = None;
        }
        option
    }

    #[inline(always)]
    fn put<const N: usize>(self, (is_some, values): &mut Self::Columns<N>, lane: usize) {
        self.is_some().put(is_some, lane);
        if let Some(value) = self {
            value.put(values, lane);
        }
    }
}

// The widest number in a column decides how many lanes the compiler takes at once, so none has 64 bits.
lane!(impl for u64 as [u32; 2], |it| [it as u32, (it >> 32) as u32], |[low, high]| u64::from(high) << 32 | u64::from(low));
lane!(impl for f64 as u64, |it| it.to_bits(), |bits| Self::from_bits(bits));
lane!(impl for bool as u32, |it| it.into(), |number| number != 0);
lane!(impl for Angle as f64, |it| it.to_degrees(), |degrees| Self::degrees(degrees));
lane!(impl for Random as u64, |it| it.0, |state| Self(state));
lane!(impl<A, B, C> for (A, B, C) as (A, (B, C)), |it| (it.0, (it.1, it.2)), |(a, (b, c))| (a, b, c));
lane!(impl<T> for [T; 2] as (T, T), |it| (it[0], it[1]), |(a, b)| [a, b]);
lane!(impl<T> for [T; 3] as (T, (T, T)), |it| (it[0], (it[1], it[2])), |(a, (b, c))| [a, b, c]);
lane!(impl<T> for [T; 4] as [[T; 2]; 2], |it| [[it[0], it[1]], [it[2], it[3]]], |[[a, b], [c, d]]| [a, b, c, d]);
lane!(impl for Vec2 as [f32; 2], |it| it.to_array(), |parts| Self::from_array(parts));
lane!(impl for Vec3 as [f32; 3], |it| it.to_array(), |parts| Self::from_array(parts));
lane!(impl for DVec2 as [f64; 2], |it| it.to_array(), |parts| Self::from_array(parts));
lane!(impl for DVec3 as [f64; 3], |it| it.to_array(), |parts| Self::from_array(parts));
lane!(impl for Quat as [f32; 4], |it| it.to_array(), |parts| Self::from_array(parts));
lane!(struct for Decay { keep: f64, lag: f64 });
lane!(struct for Pose { position: Vec3, rotation: Quat });
lane!(struct for Orientation { yaw: Angle, pitch: Angle, roll: Angle });
lane!(struct<T> for Checked<T> { result: T, is_right: bool });
