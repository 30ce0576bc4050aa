//! Which iterations the nth chunk of a loop holds. Every schedule is then a way of handing out ticket numbers.

use super::Count;

/// Offsets from the start of the loop, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chunk<N> {
    pub first: N,
    pub last: N,
}

/// `chunk`, or a multiple of it if the loop would have 2^31 chunks, so that tickets fit 32 bits with room to spare.
#[inline(always)]
pub fn workable_size<N: Count>(span: N, chunk: N) -> N {
    let (chunk, least) = (chunk.max(N::one()), span >> 31);
    if chunk > least { chunk } else { chunk * (least / chunk + N::one()) }
}

/// Chunks of `size`, starting at offset `from`.
#[inline(always)]
pub fn fixed<N: Count>(span: N, from: N, size: N, ticket: u32) -> Option<Chunk<N>> {
    let (offset, is_too_far) = size.overflowing_mul(&ticket.into());
    let (first, wraps) = offset.overflowing_add(&from);
    // One branch for each chunk, not three.
    let last = first.wrapping_add(&(size - N::one()).min(span.wrapping_sub(&first)));
    (!is_too_far & !wraps & (first <= span)).then_some(Chunk { first, last })
}

/// Rounds of one chunk for each thread, each taking half of what is left, until they are down to `least`.
#[inline(always)]
pub fn guided<N: Count>(span: N, least: N, threads: u32, mut ticket: u32) -> Option<Chunk<N>> {
    let count: N = threads.max(1).into();
    let (mut from, mut size) = (N::zero(), (span / count) >> 1);
    while size > least && ticket >= threads {
        (from, size, ticket) = (from + size * count, size >> 1, ticket - threads);
    }
    fixed(span, from, size.max(least), ticket)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn sizes_of_cover(span: u32, chunk_for: impl Fn(u32) -> Option<Chunk<u32>>) -> Vec<u64> {
        let chunks: Vec<_> = (0..).map_while(&chunk_for).collect();
        assert_eq!((chunks[0].first, chunks[chunks.len() - 1].last), (0, span));
        assert!(chunks.windows(2).all(|pair| pair[0].last + 1 == pair[1].first));
        assert!((0..1024).all(|late| chunk_for(chunks.len() as u32 + late).is_none()));
        chunks.iter().map(|chunk| u64::from(chunk.last - chunk.first) + 1).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn fixed_chunks_cover_the_loop(span: u32, chunks in 1..500u32) {
            let size = (span / chunks).max(1);
            let sizes = sizes_of_cover(span, |ticket| fixed(span, 0, size, ticket));
            prop_assert!(sizes[..sizes.len() - 1].iter().all(|&each| each == size.into()));
        }

        #[test]
        fn guided_chunks_cover_the_loop_and_shrink(span: u32, shift in 0..32u32, least in 1..50u32, threads in 1..130u32) {
            let span = span >> shift;
            let sizes = sizes_of_cover(span, |ticket| guided(span, least, threads, ticket));
            prop_assert!(sizes.is_sorted_by(|earlier, later| earlier >= later));
            prop_assert!(sizes[..sizes.len() - 1].iter().all(|&size| size >= least.into()));
            prop_assert!(sizes[0] >= (span / threads / 2).into());
        }

        #[test]
        fn tickets_fit(span: u64, shift in 0..64u32, chunk in 0..1000u64) {
            let size = workable_size(span >> shift, chunk);
            prop_assert!((span >> shift) / size < 1 << 31 && size % chunk.max(1) == 0);
        }
    }
}
