// A thread that is alone gets its loop in one piece. These end in time only if LLVM then works out their
// results.
// test: levels O3
// test: image instructions <= 1000
// test: upstream-differs it deals a nested loop one iteration at a time
#include "check.h"
#include <limits.h>

static long count(int trips) {
  long counted = 0;
#pragma omp parallel for reduction(+ : counted)
  for (int i = 0; i < trips; i++)
    counted++;
  return counted;
}

int main(void) {
  int trips[] = {0, 1, (1 << 30) + 1, INT_MAX};
  long counted[COUNT(trips)], most = 0;
#pragma omp target parallel for num_threads(COUNT(trips)) map(most)
  for (int i = 0; i < COUNT(trips); i++) {
    counted[i] = count(trips[i]);
    if (i == 0)
      most = count(INT_MAX);
  }
  for (int i = 0; i < COUNT(trips); i++)
    CHECK_EQ(counted[i], trips[i]);
  CHECK_EQ(most, INT_MAX);
}
