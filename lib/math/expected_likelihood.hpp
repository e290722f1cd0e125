// The expected log-likelihood of one 0/1 reward under the last layer's posterior (Weber et al.,
// "Optimizing over a Bayesian Last Layer", equations 2 and 4). With s = +-1 the reward's sign,
// m = s mean . f and v = f' S f.
#pragma once

namespace beliefbench::math {

struct ExpectedLikelihood {
  double value;
  double d_m;
  double d_v;
};

// Equation 4 as published: log E - V / (2 E^2) = log sigmoid(k m) - (1 - k) exp(-k m) / 2, with
// k = moderation(v). It explodes on confident mistakes: -73.9 for -8.0 at m = -8, v = 1.
ExpectedLikelihood literal_likelihood(double m, double v);
// log sigmoid(a) = a + log sigmoid(-a), so equation 4 is needed only on its accurate side, m >= 0.
ExpectedLikelihood reflected_likelihood(double m, double v);

}  // namespace beliefbench::math
