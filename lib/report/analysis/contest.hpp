// Which results may be compared with each other, and what to call them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/model/report.hpp"

namespace beliefbench::report {

struct Entrant {
  std::string label;  // The method, with the options that tell it from its namesakes.
  const Result* result = nullptr;
};

// The results that faced the same problem: one data set, task and label noise.
struct Contest {
  std::string title;
  std::string dataset;
  Options conditions;
  std::vector<Entrant> entrants;

  [[nodiscard]] std::vector<const Result*> results() const;
  [[nodiscard]] const Entrant* find(std::string_view label) const;
  // The complete entrant with the best mean, other than the trivial baseline; or null.
  [[nodiscard]] const Entrant* leader(std::string_view metric) const;
  // The entrant labelled `against`, or the leader if that is empty. Throws InputError.
  [[nodiscard]] const Entrant* reference(const std::string& against, std::string_view metric) const;
  // The other entrants whose paired 95% interval does not put them behind the leader.
  [[nodiscard]] std::vector<const Entrant*> level_with_leader(std::string_view metric) const;
};

// They point into `report`. Results that differ only in the option `swept` share a contest and
// a label.
std::vector<Contest> contests(const Report& report, std::string_view swept = {});

// By label, for those that took part in every contest with this metric. The trivial baseline is not
// ranked, and a result with an unfinished run ranks last.
std::map<std::string, double> mean_ranks(const std::vector<Contest>& all, std::string_view metric);

}  // namespace beliefbench::report
