//! The client's side of the RPC protocol of LLVM's libc, which libomptarget serves from a host thread.
//!
//! A port is a header and one 64-byte packet for each lane, in host memory, with a word for each side to write:
//!
//! ```text
//! outbox == inbox    the GPU owns the packets, fills them, and flips the outbox
//! outbox != inbox    the host owns them, reads them, perhaps answers in them, and flips the inbox
//! ```
//!
//! libomptarget gives each image its own ports, but serves only those of the last image that it loaded on a device.
//! An earlier image can tell that only from the silence, and has no way to find the ports that are served.

use core::cell::UnsafeCell;

use ferromp_gpu::{
    Atomic, Scope, clock, driver, grid,
    warp::{self, LaneMask},
};

const PACKET_WORDS: usize = 8;

pub type Packet = [u64; PACKET_WORDS];

/// Where the host has put the ports.
pub struct Channel {
    pub port_count: u32,
    pub inboxes: *const Atomic<u32>,
    pub outboxes: *const Atomic<u32>,
    pub headers: *const UnsafeCell<Header>,
    pub packets: *mut Packet,
    /// One bit for each port, set while some warp uses it.
    pub locks: &'static [Atomic<u32>],
}

#[repr(C)]
pub struct Header {
    lanes: LaneMask,
    request: Request,
}

// These differ between LLVM's releases, so the `abi` crate defines them.
#[cfg(not(test))]
unsafe extern "Rust" {
    #[link_name = "ferromp_host_channel"]
    safe fn client() -> Channel;
    /// Tells the server that a conversation begins.
    #[link_name = "ferromp_wake_host"]
    safe fn wake_host();
}

/// This crate's own tests link without `abi`, and get here only by stopping.
#[cfg(test)]
fn client() -> Channel {
    panic!("the runtime stopped")
}

#[cfg(test)]
fn wake_host() {}

const LIBC: u32 = (b'c' as u32) << 24;
const OFFLOAD: u32 = (b'o' as u32) << 24;

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Request {
    WriteToStderr = LIBC | 3,
    WriteToFile = LIBC | 4,
    OpenFile = LIBC | 8,
    CloseFile = LIBC | 9,
    Flush = LIBC | 19,
    PrintToStdout = LIBC | 24,
    PrintToStderr = LIBC | 25,
    Call = OFFLOAD,
}

/// How long to wait for each answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// For as long as the host is in a conversation with this image, where it may be held up by whatever reads its
    /// output, or by the function that it calls. The first answer must not depend on either.
    WhileServed,
    Limited,
}

/// After this many polls the wait ends in a trap. Each crosses the bus, so they take 10 seconds or more.
const LONGEST_SILENCE: u32 = 1 << 24;

/// How many conversations the host has taken up that have not ended.
static BEING_SERVED: Atomic<u32> = Atomic::new(0);

/// A port that some lanes of one warp hold. They all call each method together.
pub struct Port {
    lanes: LaneMask,
    index: usize,
    patience: Patience,
    is_served: bool,
}

impl Port {
    /// Runs `conversation` on a port of its own. Every lane of `lanes` calls this, with the same request.
    #[inline(always)]
    pub fn converse<R>(
        lanes: LaneMask,
        request: Request,
        patience: Patience,
        conversation: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let is_leader = warp::lane_id() == lanes.leader();
        let claimed = if is_leader { claim(Header { lanes, request }) } else { 0 };
        let index = lanes.broadcast(claimed) as usize;
        let mut port = Self { lanes, index, patience, is_served: false };
        lanes.sync();
        let result = conversation(&mut port);
        lanes.sync();
        if is_leader {
            BEING_SERVED.fetch_sub(port.is_served.into(), Scope::Device);
            Scope::Device.release();
            unlock(port.index);
        }
        lanes.sync();
        result
    }

    #[inline(always)]
    pub fn any_lane(&self, vote: bool) -> bool {
        self.lanes.ballot(vote).count() > 0
    }

    /// A word of the host's last answer to this lane.
    #[inline(always)]
    pub fn reply(&self, word: usize) -> u64 {
        // SAFETY: the packet is this lane's, and the GPU owns it between round trips.
        unsafe { (*self.packet())[word] }
    }

    #[inline(always)]
    pub fn send_word(&mut self, word: u64) {
        // SAFETY: as in `reply`.
        unsafe { (*self.packet())[0] = word };
        round_trip(self);
    }

    #[inline(always)]
    pub fn send(&mut self, bytes: &[u8]) {
        stream(self, bytes, bytes.len());
    }

    /// Sends `bytes` and a NUL.
    #[inline(always)]
    pub fn send_string(&mut self, bytes: &[u8]) {
        stream(self, bytes, bytes.len() + 1);
    }

    #[inline(always)]
    fn packet(&self) -> *mut [u64; PACKET_WORDS] {
        client().packets.wrapping_add(self.index * warp::size() as usize + warp::lane_id() as usize)
    }
}

#[inline(always)]
fn mailboxes(index: usize) -> (&'static Atomic<u32>, &'static Atomic<u32>) {
    // SAFETY: there is one of each for every port, and `index` comes from `claim`.
    unsafe { (&*client().inboxes.add(index), &*client().outboxes.add(index)) }
}

#[inline(always)]
fn lock_of(index: usize) -> (&'static Atomic<u32>, u32) {
    let locks = client().locks;
    (&locks[index / 32 % locks.len()], 1 << (index % 32))
}

#[inline(always)]
fn unlock(index: usize) {
    let (word, bit) = lock_of(index);
    word.fetch_and(!bit, Scope::Device);
}

/// Locks an idle port for the calling lane, writes its header, and returns its index.
#[inline(always)]
fn claim(header: Header) -> u32 {
    // The server looks at the low ports first, so the search starts among them.
    let mut index = grid::block_id() % 32;
    loop {
        if index >= client().port_count {
            index = 0;
        }
        let (word, bit) = lock_of(index as usize);
        if word.fetch_or(bit, Scope::Device) & bit == 0 {
            Scope::Device.acquire();
            // LLVM's libc, if it is linked too, may have left the host a request that needs no answer.
            let (inbox, outbox) = mailboxes(index as usize);
            if inbox.load(Scope::System) == outbox.load(Scope::System) {
                Scope::System.acquire();
                // SAFETY: the port is locked and the GPU owns it.
                unsafe { (*client().headers.add(index as usize)).get().write(header) };
                wake_host();
                return index;
            }
            unlock(index as usize);
        }
        index += 1;
    }
}

/// Sends a word with `length`, and then `bytes` padded with zeros to that length. The host takes packets until
/// the lane with the most to say is done.
#[inline(always)]
fn stream(port: &mut Port, bytes: &[u8], length: usize) {
    // Whole words, as each store crosses the bus.
    let word_at = |start: usize| {
        (start..start + 8)
            .rev()
            .fold(0, |word, at| word << 8 | u64::from(bytes.get(at).copied().unwrap_or(0)))
    };
    let words = 1 + length.div_ceil(8);
    let mut sent = 0;
    while port.any_lane(sent < words) {
        for word in sent..words.min(sent + PACKET_WORDS) {
            let value = if word == 0 { length as u64 } else { word_at((word - 1) * 8) };
            // SAFETY: the packet is this lane's, and the GPU owns it between round trips.
            unsafe { (*port.packet())[word % PACKET_WORDS] = value };
        }
        round_trip(port);
        sent += PACKET_WORDS;
    }
}

/// Hands the packets to the host, and waits until it hands them back.
#[inline(always)]
fn round_trip(port: &mut Port) {
    let Port { lanes, index, patience, is_served } = *port;
    lanes.sync();
    if warp::lane_id() == lanes.leader() {
        let (inbox, outbox) = mailboxes(index);
        let turn = outbox.load(Scope::System) ^ 1;
        Scope::System.release();
        outbox.store(turn, Scope::System);
        let mut polls = 0;
        while inbox.load(Scope::System) != turn {
            clock::pause();
            let is_busy = patience == Patience::WhileServed && BEING_SERVED.load(Scope::Device) != 0;
            polls = if is_busy { 0 } else { polls + 1 };
            if polls == LONGEST_SILENCE {
                give_up();
            }
        }
        Scope::System.acquire();
        if !is_served {
            BEING_SERVED.fetch_add(1, Scope::Device);
        }
    }
    port.is_served = true;
    lanes.sync();
}

/// Only NVIDIA's driver has another way to say why.
#[inline(always)]
fn give_up() -> ! {
    let reason = c"the host does not answer: libomptarget serves only the last device image that it loaded";
    // SAFETY: each is a C string.
    unsafe { driver::try_abort(reason.as_ptr(), c"ferromp".as_ptr(), 0, c"".as_ptr()) };
    ferromp_gpu::trap()
}
