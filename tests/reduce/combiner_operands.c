// A combiner is given only values that some thread holds, even in lanes whose results are thrown away.
#include "check.h"

enum { MARK = 0x5a5a };

typedef struct {
  int mark, sum;
} Marked;

#pragma omp declare target
int strangers;

static void merge(Marked *into, Marked other) {
  if (into->mark != MARK || other.mark != MARK)
#pragma omp atomic
    strangers++;
  into->sum += other.sum;
}
#pragma omp end declare target

#pragma omp declare reduction(merge:Marked : merge(&omp_out, omp_in)) initializer(omp_priv = {MARK, 0})

int main(void) {
  int widths[] = {5, 32, 33, 64, 96, 128, 192, 256, 320};
  for (int w = 0; w < COUNT(widths); w++) {
    int width = widths[w];
    Marked total = {MARK, 0};
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(width) reduction(merge : total)
    for (int i = 0; i < 2 * width; i++)
      total.sum += i;
#pragma omp target update from(strangers)
    CHECK_EQ(total.sum, width * (2 * width - 1));
    CHECK_EQ(strangers, 0);
  }
}
