// A recursive function that ends by returning an argument gives the innermost call's, not the second call's.
// The link still turns tail recursion into a loop.
// test: levels O1 O3
// test: upstream-differs OpenMPOpt returns the second call's argument
#include "check.h"

enum { N = 8, SHAPES = 10, DEEPER_THAN_ANY_STACK = 20000 };

#pragma omp begin declare target
long factorial(int n, long product) { return n < 2 ? product : factorial(n - 1, product * n); }
static int sum(const int *next, int count, int so_far) {
  return count ? sum(next + 1, count - 1, so_far + *next) : so_far;
}
inline int root(const int *parent, int node) {
  return parent[node] == node ? node : root(parent, parent[node]);
}
const int *last(const int *next, int count) { return count == 1 ? next : last(next + 1, count - 1); }
double halved(double x) { return x < 1 ? x : halved(x / 2); }
unsigned scrambled(unsigned state, int depth) { return depth ? scrambled(state * 5 + 1, depth - 1) : state; }

int compressed_root(int *parent, int node) {
  if (parent[node] == node)
    return node;
  return parent[node] = compressed_root(parent, parent[node]);
}

int counted(int n, int so_far, int *calls) {
  if (n == 0)
    return so_far;
  int result = counted(n - 1, so_far + 3, calls);
  ++*calls;
  return result;
}

static int odd_steps(int n, int steps);
static int even_steps(int n, int steps) { return n ? odd_steps(n - 1, steps + 1) : steps; }
static int odd_steps(int n, int steps) { return even_steps(n, steps); }

void compute(int i, long *out) {
  int parent[N] = {0, 0, 1, 2, 3, 4, 5, 6}, calls = 0;
  *out++ = factorial(i, 1);
  *out++ = sum(parent, i, i);
  *out++ = root(parent, i);
  *out++ = *last(parent, i + 1);
  *out++ = 64 * halved(i + 0.5);
  *out++ = scrambled(i, DEEPER_THAN_ANY_STACK + i);
  *out++ = compressed_root(parent, i);
  *out++ = counted(i, i, &calls);
  *out++ = calls;
  *out++ = even_steps(i, i);
}
#pragma omp end declare target

int main() {
  long results[N][SHAPES], expected[SHAPES];
#pragma omp target teams distribute parallel for map(from : results)
  for (int i = 0; i < N; i++)
    compute(i, results[i]);
  for (int i = 0; i < N; i++) {
    compute(i, expected);
    for (int shape = 0; shape < SHAPES; shape++)
      CHECK_EQ(results[i][shape], expected[shape]);
  }
  CHECK_EQ(results[5][0], 120);
}
