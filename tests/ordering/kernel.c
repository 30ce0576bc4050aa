// A warp that starts late must not reset a loop from which the others already take iterations. Nothing in a
// program can hold a warp back that early, so the barriers are counted too: a combined loop has only the
// entry's.
// test: levels O3
// test: repeat
// test: image on sm_90 barriers >= 1
#include "check.h"

enum { THREADS = 512, N = 1000 };

int main(void) {
  int runs[N] = {0};
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(THREADS) schedule(dynamic)
  for (int i = 0; i < N; i++)
    runs[i]++;
  for (int i = 0; i < N; i++)
    CHECK_EQ(runs[i], 1);
}
