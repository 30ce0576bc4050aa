//! The only device code that names a vendor: ids, lane masks, shuffles, barriers, scoped atomics, shared
//! statics and the clock.
//!
//! What Rust cannot spell (address spaces, atomic scopes) is marked with `link_section = "ferromp:..."` and
//! lowered by the `bitcode` crate. On the host this crate models a GPU of one thread, so that the crates above
//! it compile there.

#![no_std]
#![cfg_attr(target_arch = "amdgpu", feature(stdarch_amdgpu, link_llvm_intrinsics), allow(internal_features))]
#![cfg_attr(target_arch = "nvptx64", feature(stdarch_nvptx, link_llvm_intrinsics), allow(internal_features))]

mod atomic;
pub mod barrier;
pub mod clock;
pub mod driver;
pub mod grid;
mod private;
mod shared;
pub mod warp;

#[cfg_attr(target_arch = "amdgpu", path = "vendor/amd.rs")]
#[cfg_attr(target_arch = "nvptx64", path = "vendor/nvidia.rs")]
#[cfg_attr(not(any(target_arch = "amdgpu", target_arch = "nvptx64")), path = "vendor/host.rs")]
mod vendor;

pub use atomic::{Atomic, Concurrent, Scope, Uniform, Word};
pub use private::{is_private, private_at};
pub use shared::{PerThread, Shared, dynamic_shared};
pub use vendor::{side_effect, trap};
