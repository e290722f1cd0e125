#include "report/analysis/distributions.hpp"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace beliefbench::report {
namespace {

namespace math = boost::math;
// By default Boost computes in long double, which is several times slower.
using InDoubles = math::policies::policy<math::policies::promote_double<false>>;
using Student = math::students_t_distribution<double, InDoubles>;
using ChiSquared = math::chi_squared_distribution<double, InDoubles>;

}  // namespace

double student_tails(double t, double freedom) {
  return 2 * math::cdf(math::complement(Student(freedom), std::abs(t)));
}

double student_critical(double tails, double freedom) {
  return math::quantile(math::complement(Student(freedom), tails / 2));
}

double chi_squared_tail(double x, double freedom) {
  return math::cdf(math::complement(ChiSquared(freedom), x));
}

}  // namespace beliefbench::report
