// A reduction's loop goes to fewer teams than were launched if they are more than the GPU holds at once.
// test: archs sm_90
// test: levels O3
// test: upstream-differs it gives every team a chunk
#include "check.h"

// No GPU in `targets/` holds this many threads.
enum { TEAMS = 500, THREADS = 1024, N = TEAMS * THREADS - 7 };

int main(void) {
  long sum = 0;
  int last = 0, last_team = 0;
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS) reduction(+ : sum)   \
    lastprivate(last, last_team) map(last, last_team)
  for (int i = 0; i < N; i++) {
    sum += i;
    last = i;
    last_team = omp_get_team_num();
  }
  CHECK_EQ(sum, N * (N - 1L) / 2);
  CHECK_EQ(last, N - 1);
  CHECK(last_team < TEAMS - 1);
}
