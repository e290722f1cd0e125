// Calls a library's row-major product `count` times. From Python, each call would cost as much as
// a small product does.
#include <stdint.h>

typedef void Cblas(int, int, int, int, int, int, float, const float*, int, const float*, int, float,
                   float*, int);
typedef int Dnnl(char, char, int64_t, int64_t, int64_t, float, const float*, int64_t, const float*,
                 int64_t, float, float*, int64_t);

void repeat_cblas(Cblas* sgemm, int count, int transposed, int m, int n, int k, const float* a,
                  const float* b, float* c) {
  enum { row_major = 101, plain = 111, transpose = 112 };
  while (count-- > 0) {
    sgemm(row_major, transposed ? transpose : plain, plain, m, n, k, 1, a, transposed ? m : k, b, n,
          0, c, n);
  }
}

void repeat_dnnl(Dnnl* sgemm, int count, int transposed, int m, int n, int k, const float* a,
                 const float* b, float* c) {
  while (count-- > 0) {
    sgemm(transposed ? 'T' : 'N', 'N', m, n, k, 1, a, transposed ? m : k, b, n, 0, c, n);
  }
}
