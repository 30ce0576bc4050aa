//! Static schedules: which iterations each member runs.
//!
//! The compiler steps from chunk to chunk by adding our stride to the bounds, in the loop's own index type. So the
//! step that leaves the loop must not wrap round, and close to the type's limit the deal changes to make sure of it.

use num_traits::{
    PrimInt, Unsigned, WrappingAdd, WrappingSub,
    ops::overflowing::{OverflowingAdd, OverflowingMul},
};

/// `u32` or `u64`. Signed indices are held as their bits.
pub trait Count:
    PrimInt + Unsigned + WrappingAdd + WrappingSub + OverflowingAdd + OverflowingMul + From<u32> + Into<u64>
{
    fn truncate(wide: u64) -> Self;
}

impl Count for u32 {
    fn truncate(wide: u64) -> Self {
        wide as Self
    }
}

impl Count for u64 {
    fn truncate(wide: u64) -> Self {
        wide
    }
}

/// A thread of a team, or a team of a league.
#[derive(Clone, Copy)]
pub struct Member<N> {
    pub id: N,
    pub count: N,
}

impl<N: Count> Member<N> {
    #[inline(always)]
    pub fn new(id: N, count: N) -> Self {
        // The maximum changes nothing, but spares each division its check for zero.
        Self { id, count: count.max(N::one()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chunking<N> {
    /// At most one chunk for each member, of nearly equal sizes.
    Even,
    /// Chunks of this size, dealt round the members in turn.
    Of(N),
}

/// At least one iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Iterations<N> {
    pub first: N,
    /// The last index minus the first; the count itself may not fit.
    pub span: N,
    /// The largest value of the index type minus the last index.
    pub headroom: N,
}

/// A member's first chunk, which is empty if `upper` is below `lower`, and the step to its next.
#[derive(Clone, Copy, Debug)]
pub struct Share<N> {
    pub lower: N,
    pub upper: N,
    pub stride: N,
    /// The chunk that ends the loop, if it is this member's.
    pub last_chunk: Option<Iterations<N>>,
}

impl<N: Count> Iterations<N> {
    #[inline(always)]
    pub fn share(self, chunking: Chunking<N>, member: Member<N>) -> Share<N> {
        match chunking {
            // The host gives a `distribute` loop a team for each iteration where it can, which needs no division.
            Chunking::Even if self.span < member.count => self.one_each(member),
            Chunking::Even => self.one_chunk(N::zero(), member),
            Chunking::Of(chunk)
                if let Some(round) = chunk.max(N::one()).checked_mul(&member.count)
                    && round <= self.headroom =>
            {
                self.round_robin(chunk.max(N::one()), member.id, round)
            }
            // clang's loop for chunks of one ignores the upper bound, so it cannot be given larger ones. It gets
            // fewer members instead.
            Chunking::Of(chunk) if chunk <= N::one() => {
                let fewer = Member::new(member.id, member.count.min(self.headroom));
                if fewer.id < fewer.count {
                    self.round_robin(N::one(), fewer.id, fewer.count)
                } else {
                    self.nothing()
                }
            }
            Chunking::Of(chunk) => self.one_chunk(chunk, member),
        }
    }

    /// The share of a member that is alone.
    #[inline(always)]
    pub fn all(self) -> Share<N> {
        self.first_chunk_only(self.span)
    }

    #[inline(always)]
    fn round_robin(self, chunk: N, id: N, stride: N) -> Share<N> {
        let start = id * chunk;
        let lower = self.first.wrapping_add(&start);
        // Most loops take one round, and need no division.
        let in_last_round = if self.span < stride { self.span } else { self.span % stride.max(N::one()) };
        let rest = in_last_round.wrapping_sub(&start);
        Share {
            lower,
            upper: lower.wrapping_add(&(chunk - N::one())),
            stride,
            last_chunk: (rest < chunk).then(|| self.from(self.span - rest)),
        }
    }

    #[inline(always)]
    fn one_each(self, member: Member<N>) -> Share<N> {
        if member.id > self.span {
            return self.nothing();
        }
        self.from(member.id).first_chunk_only(N::zero())
    }

    /// Chunks of size `chunk` if one round of them covers the loop, else even ones.
    #[inline(always)]
    fn one_chunk(self, chunk: N, member: Member<N>) -> Share<N> {
        let even = self.span / member.count;
        let (size, longer) =
            if even < chunk { (chunk, N::zero()) } else { (even, self.span % member.count + N::one()) };
        let is_longer = member.id < longer;
        let start = member.id.checked_mul(&size).and_then(|start| start.checked_add(&member.id.min(longer)));
        let Some(start) = start.filter(|&start| start <= self.span && (is_longer || !size.is_zero())) else {
            return self.nothing();
        };
        self.from(start).first_chunk_only(if is_longer { size } else { size - N::one() })
    }

    /// A chunk of at most `span + 1` iterations, and a stride that leaves the loop.
    #[inline(always)]
    fn first_chunk_only(self, span: N) -> Share<N> {
        Share {
            lower: self.first,
            upper: self.first.wrapping_add(&span.min(self.span)),
            stride: self.span.wrapping_add(&N::one()),
            last_chunk: (span >= self.span).then_some(self),
        }
    }

    /// Starts past the end, or at it if nothing is past it.
    #[inline(always)]
    pub fn nothing(self) -> Share<N> {
        let lower = self.first.wrapping_add(&self.span).wrapping_add(&self.headroom.min(N::one()));
        Share { lower, upper: lower.wrapping_sub(&N::one()), stride: N::one(), last_chunk: None }
    }

    #[inline(always)]
    fn from(self, offset: N) -> Self {
        Self { first: self.first.wrapping_add(&offset), span: self.span - offset, ..self }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The chunks that the compiler's loop runs for one member, with its wrapping arithmetic.
    fn chunks(iterations: Iterations<u32>, chunking: Chunking<u32>, share: Share<u32>) -> Vec<(u32, u32)> {
        let last = iterations.first + iterations.span;
        let (mut lower, mut upper, mut chunks) = (share.lower, share.upper, Vec::new());
        // The loop for chunks of one compares only the index.
        while lower <= if chunking == Chunking::Of(1) { last } else { upper.min(last) } {
            chunks.push((lower, upper.min(last)));
            assert!(chunks.len() <= 5000, "the loop has wrapped round");
            if chunking == Chunking::Even {
                break;
            }
            (lower, upper) = (lower.wrapping_add(share.stride), upper.wrapping_add(share.stride));
        }
        chunks
    }

    /// Loops of at most about 4000 chunks, many of them at the limit of the type.
    fn loops() -> impl Strategy<Value = (Iterations<u32>, Chunking<u32>)> {
        let headroom = prop_oneof![1..300u32, 1..u32::MAX];
        let chunk = prop_oneof![Just(0), Just(1), 2..100u32, 2..=i32::MAX as u32];
        (headroom, chunk, 0..4000u32, any::<u32>()).prop_map(|(headroom, chunk, chunks, noise)| {
            let last = u32::MAX - headroom;
            let wide = chunks.saturating_mul(chunk).saturating_add(noise % chunk.max(1));
            let span = if chunk == 0 { noise >> (chunks % 32) } else { wide }.min(last);
            let chunking = if chunk == 0 { Chunking::Even } else { Chunking::Of(chunk) };
            (Iterations { first: last - span, span, headroom }, chunking)
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(1500))]

        #[test]
        fn every_iteration_runs_once_and_one_member_has_the_last(
            (iterations, chunking) in loops(),
            count in 1..200u32,
        ) {
            let last = iterations.first + iterations.span;
            let mut all = Vec::new();
            for id in 0..count {
                let share = iterations.share(chunking, Member::new(id, count));
                let own = chunks(iterations, chunking, share);
                let ending = own.last().filter(|chunk| chunk.1 == last).copied();
                prop_assert_eq!(share.last_chunk.map(|chunk| (chunk.first, chunk.first + chunk.span)), ending);
                all.extend(own);
            }
            all.sort_unstable();
            prop_assert_eq!((all[0].0, all[all.len() - 1].1), (iterations.first, last));
            prop_assert!(all.windows(2).all(|pair| pair[0].1 + 1 == pair[1].0));
        }

        #[test]
        fn chunks_go_round_in_order(span in 0..3000u32, chunk in prop_oneof![1..99u32, 1..1u32 << 31], count in 1..99u32) {
            let iterations = Iterations { first: 0, span, headroom: u32::MAX - span };
            for id in 0..count {
                let share = iterations.share(Chunking::Of(chunk), Member::new(id, count));
                for (lower, upper) in chunks(iterations, Chunking::Of(chunk), share) {
                    prop_assert_eq!((lower % chunk, lower / chunk % count), (0, id));
                    prop_assert_eq!(upper, span.min(lower + (chunk - 1)));
                }
            }
        }

        #[test]
        fn even_chunks_differ_by_at_most_one(span: u64, count in 2..99u64) {
            let iterations = Iterations { first: 0, span, headroom: u64::MAX - span };
            for id in 0..count {
                let share = iterations.share(Chunking::Even, Member::new(id, count));
                prop_assert!((share.upper - share.lower + 1).abs_diff(span / count) <= 1);
            }
        }
    }

    #[test]
    fn the_whole_range_of_the_type_is_shared() {
        let iterations = Iterations { first: 0, span: u32::MAX, headroom: 0 };
        let bounds = |id, count| {
            let share = iterations.share(Chunking::Even, Member::new(id, count));
            (share.lower, share.upper, share.last_chunk.is_some())
        };
        assert_eq!(bounds(0, 1), (0, u32::MAX, true));
        assert_eq!([bounds(0, 2), bounds(1, 2)], [(0, u32::MAX / 2, false), (1 << 31, u32::MAX, true)]);
    }
}
