// Shuffles of 32 and 64 bits under whole, contiguous and scattered masks. No lane uses a value from outside
// its mask, which the manuals leave undefined.
#include "units.h"

KERNEL(reverse)
KERNEL(within_thirds)
KERNEL(tree_sum)
KERNEL(tree_steps)

static uint64_t wide_stamp(unsigned thread) { return (uint64_t)stamp(thread, 1) << 32 | stamp(thread, 0); }

static void test_reverse(unsigned threads) {
  reverse(1, threads, 0);
  for (unsigned thread = 0; thread < threads; thread++) {
    unsigned mirror = thread - lane_of(thread) + lanes_with(thread, threads) - 1 - lane_of(thread);
    EXPECT(thread, rows[thread][0], stamp(mirror, 0));
    EXPECT(thread, rows[thread][1], wide_stamp(mirror));
  }
}

static void test_within_thirds(unsigned threads) {
  within_thirds(1, threads, 0);
  for (unsigned thread = 0; thread < threads; thread++) {
    unsigned lane = lane_of(thread);
    EXPECT(thread, rows[thread][0], wide_stamp(thread - lane + lane % 3));
    EXPECT(thread, rows[thread][1], lane + 3 < lanes_with(thread, threads) ? wide_stamp(thread + 3) : 0);
  }
}

static void test_tree_sum(unsigned count) {
  unsigned threads = 2 * gpu().warp_size;
  tree_sum(1, threads, count);
  for (unsigned thread = 0; thread < threads; thread++) {
    uint64_t sum = 0;
    for (unsigned lane = lane_of(thread); lane < count; lane++)
      sum += stamp(thread - lane_of(thread) + lane, 0);
    EXPECT(thread, rows[thread][0], lane_of(thread) < count ? sum : UNSET);
  }
}

static void test_tree_steps(unsigned count) {
  unsigned threads = 2 * gpu().warp_size;
  tree_steps(1, threads, count);
  for (unsigned thread = 0; thread < threads; thread++)
    for (unsigned step = 0, lane = lane_of(thread); lane < count && 1u << step < count; step++) {
      unsigned source = (rows[thread][0] >> 8 * step & 0xff) - 1;
      if (lane % (2 << step) == 0)
        EXPECT(thread, source, thread + (1 << step));
      else
        EXPECT(thread, source - (thread - lane) < count, 1);
    }
}

int main(void) {
  for (unsigned i = 0; i < COUNT(BLOCK_SIZES); i++) {
    test_reverse(BLOCK_SIZES[i]);
    test_within_thirds(BLOCK_SIZES[i]);
  }
  for (unsigned count = 1; count <= gpu().warp_size; count++)
    test_tree_sum(count);
  test_tree_steps(32);
  test_tree_steps(gpu().warp_size);
}
