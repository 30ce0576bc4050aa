// Tasks in their simple forms: recursive, undeferred, final, untied, with dependences and with destructors.
// test: upstream-differs it ignores destructors, calls every task final, and lacks several entry points
// test: env LIBOMPTARGET_STACK_SIZE=8192
#include "check.h"

#pragma omp declare target
struct Counted {
  int *live;
  Counted(int *live) : live(live) { ++*live; }
  Counted(const Counted &other) : Counted(other.live) {}
  ~Counted() { --*live; }
};

static int fibonacci(int n) {
  if (n < 2)
    return n;
  int a, b;
#pragma omp task shared(a)
  a = fibonacci(n - 1);
#pragma omp task shared(b) if (n % 2)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

// A bit for each part that is right.
static int run_all() {
  int right = fibonacci(5) == 5;

  int state = omp_in_explicit_task() + 2 * omp_in_final();
#pragma omp task shared(state) priority(1) affinity(state)
  {
    state = state * 4 + omp_in_explicit_task() + 2 * omp_in_final();
    omp_set_num_threads(7);
#pragma omp task shared(state) final(1)
#pragma omp task shared(state)
    {
      state = state * 4 + omp_in_explicit_task() + 2 * omp_in_final();
#pragma omp parallel num_threads(1)
      state = state * 4 + omp_in_explicit_task() + 2 * omp_in_final();
    }
#pragma omp taskwait
  }
#pragma omp taskwait
  right |= (state == 0b00'01'11'00 && omp_get_max_threads() != 7 && !omp_get_max_task_priority()) << 1;

  int steps = 0;
  for (int deferred = 0; deferred < 2; deferred++) {
#pragma omp task untied shared(steps) if (deferred)
    {
      steps = steps * 10 + 1;
#pragma omp taskyield
      steps = steps * 10 + 2;
#pragma omp task shared(steps)
      steps = steps * 10 + 3;
#pragma omp taskwait
    }
#pragma omp taskwait
  }
  right |= (steps == 123123) << 2;

  int x = 0, y = 0;
  omp_depend_t object;
#pragma omp depobj(object) depend(inout : x)
#pragma omp taskgroup
  {
#pragma omp task shared(x) depend(out : x)
    x = 1;
#pragma omp task shared(x) depend(depobj : object)
    x *= 5;
#pragma omp task shared(x, y) depend(in : x) if (0)
    y = x + 1;
#pragma omp taskwait depend(in : x)
  }
#pragma omp depobj(object) destroy
  right |= (y == 6) << 3;

  int live = 0, during = 0;
  {
    Counted counted(&live);
#pragma omp task firstprivate(counted) shared(during)
    during = *counted.live;
#pragma omp taskwait
    right |= (during == 2 && live == 1) << 4;
  }
  return right;
}
#pragma omp end declare target

int main() {
  int right[5];
#pragma omp target map(from : right)
  {
    right[4] = run_all();
#pragma omp parallel num_threads(4)
    right[omp_get_thread_num()] = run_all();
  }
  for (int each : right)
    CHECK_EQ(each, 31);

#pragma omp target parallel num_threads(5) map(from : right)
  right[omp_get_thread_num()] = run_all();
  for (int each : right)
    CHECK_EQ(each, 31);
}
