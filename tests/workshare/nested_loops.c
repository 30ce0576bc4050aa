// Static loops of a thread that is alone: in a nested region, outside any region, and as `distribute parallel
// for`, whose compiled loop takes one iteration at a time whatever it is given.
#include "check.h"

enum { THREADS = 3, TRIPS = 70, FORMS = 4 };

#pragma omp declare target
static void orphaned(int *runs, int chunk) {
#pragma omp for schedule(static, chunk)
  for (int i = 0; i < TRIPS; i++)
    runs[i]++;
}

static void combined(int *runs) {
#pragma omp distribute parallel for
  for (int i = 0; i < TRIPS; i++)
    runs[i]++;
}
#pragma omp end declare target

int main(void) {
  for (int chunk = 1; chunk < 200; chunk *= 11) {
    int runs[THREADS][TRIPS] = {0}, outside[TRIPS] = {0}, last[THREADS] = {0};
#pragma omp target
    orphaned(outside, chunk);
#pragma omp target parallel num_threads(THREADS)
    {
      int *own = runs[omp_get_thread_num()], final = -1;
#pragma omp parallel for lastprivate(final)
      for (int i = 0; i < TRIPS; i++)
        own[final = i]++;
      last[omp_get_thread_num()] = final;
#pragma omp parallel
      orphaned(own, chunk);
      combined(own);
#pragma omp parallel
      orphaned(own, chunk);
    }
    for (int i = 0; i < TRIPS; i++)
      CHECK_EQ(outside[i], 1);
    for (int thread = 0; thread < THREADS; thread++) {
      CHECK_EQ(last[thread], TRIPS - 1);
      for (int i = 0; i < TRIPS; i++)
        CHECK_EQ(runs[thread][i], FORMS);
    }
  }
}
