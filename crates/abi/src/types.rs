//! The two arguments that most entry points start with.

use core::ptr;

pub use ferromp_runtime::level::ThreadId;
use ferromp_runtime::{location, text::Text};

/// A source location; may be null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Location(*const Ident);

#[repr(C)]
struct Ident {
    flags: [u32; 4],
    source: Text,
}

impl Location {
    pub const NONE: Self = Self(ptr::null());

    #[cfg(feature = "llvm-23")]
    #[inline(always)]
    pub fn is_none(self) -> bool {
        self.0.is_null()
    }
}

impl From<Location> for location::Location {
    #[inline(always)]
    fn from(location: Location) -> Self {
        // SAFETY: the compiler passes null or one of its constants.
        let ident = unsafe { location.0.as_ref() };
        ident.map_or(Self::UNKNOWN, |ident| Self(ident.source.or(c"")))
    }
}
