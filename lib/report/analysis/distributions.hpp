// Tail probabilities. Boost.Math is slow to compile, so only distributions.cpp includes it.
#pragma once

namespace beliefbench::report {

// P(|T| > |t|) for Student's T, and the t >= 0 at which that probability is `tails`.
double student_tails(double t, double freedom);
double student_critical(double tails, double freedom);
// P(X > x)
double chi_squared_tail(double x, double freedom);

}  // namespace beliefbench::report
