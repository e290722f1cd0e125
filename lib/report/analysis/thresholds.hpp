#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace beliefbench::report {

// How much worse each metric may get. Seeded quality is exact, so by default it may not get worse
// at all; "time" may grow by 10%, and "instructions" by 2%.
class Thresholds {
 public:
  Thresholds();

  // `pattern` is a metric's name, or "subject:metric", with shell wildcards; "time" and
  // "instructions" are matched only by name. `amount` is absolute, a percentage of the base, or
  // "off". The last rule that matches wins. Both throw InputError.
  void add(const std::string& pattern, const std::string& amount);
  void add_file(std::string_view text, std::string_view source);

  // In the metric's unit. Infinite where it is off.
  [[nodiscard]] double allowance(const std::string& subject, const std::string& metric,
                                 double base) const;
  // The patterns added so far that allowance() has never matched.
  [[nodiscard]] std::vector<std::string> unused() const;

 private:
  struct Rule {
    std::string pattern;
    double amount = 0;
    bool relative = false;
    mutable bool used = false;
  };

  std::vector<Rule> rules_;
};

}  // namespace beliefbench::report
