// Any lanes of a warp that come to a critical construct together pass it on to each other.
// test: repeat
// test: upstream-differs its lock does not exclude on NVIDIA
#include "check.h"

enum { TEAMS = 3, THREADS = 64, PATTERNS = 6 };

int main(void) {
  unsigned long lanes[PATTERNS] = {1ul << 63,
                                   1 | 1ul << 16,
                                   1 | 1ul << 17,
                                   1ul << 15 | 1ul << 31 | 1ul << 47,
                                   3 | 3ul << 30 | 3ul << 62,
                                   0x8421100000081249};
  int outer[PATTERNS] = {0}, inner[PATTERNS] = {0};
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS)
#pragma omp parallel num_threads(THREADS)
  for (int pattern = 0; pattern < PATTERNS; pattern++)
    if (lanes[pattern] >> omp_get_thread_num() & 1) {
#pragma omp critical(outer)
      {
        int before = outer[pattern];
#pragma omp critical(inner)
        inner[pattern]++;
        outer[pattern] = before + 1;
      }
    }
  for (int pattern = 0; pattern < PATTERNS; pattern++) {
    CHECK_EQ(outer[pattern], TEAMS * __builtin_popcountl(lanes[pattern]));
    CHECK_EQ(inner[pattern], outer[pattern]);
  }
}
