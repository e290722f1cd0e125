// The publishers' files, where BELIEFBENCH_DATA has them. The counts are the publishers' own.
#include <filesystem>

#include "data/fixtures.hpp"
#include "data/named/store.hpp"

namespace beliefbench::test {
namespace {

struct Published {
  const char* source;
  std::size_t features;  // 0 for sentence pairs.
  std::vector<std::size_t> classes;
};

void check_counts(const std::string& source, const Published& published) {
  CAPTURE(source);
  const data::Description description = data::load(source, {})->description();
  std::vector<std::size_t> counts;
  for (const auto& entry : description.classes) counts.push_back(entry.second);
  CHECK(counts == published.classes);
  if (published.features > 0) CHECK(description.features == published.features);
}

TEST_CASE("the publishers' files load by their paths", "[.real]") {
  const std::vector<Published> files = {
      {"mushroom/agaricus-lepiota.data", 117, {4208, 3916}},
      {"mushroom/mushrooms", 112, {3916, 4208}},
      {"a9a/a9a", 123, {24720, 7841}},
      {"a9a/a9a.t", 122, {12435, 3846}},
      {"eeg/EEG Eye State.arff", 14, {8257, 6723}},
      {"mnist/train-images-idx3-ubyte.gz",
       784,
       {5923, 6742, 5958, 6131, 5842, 5421, 5918, 6265, 5851, 5949}},
      {"mnist/t10k-labels-idx1-ubyte.gz",
       784,
       {980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009}},
      {"ijcnn/ijcnn1.bz2", 22, {45137, 4853}},
      {"ijcnn/ijcnn1.t.bz2", 22, {82989, 8712}},
      {"covtype/covtype.data.gz", 54, {211840, 283301, 35754, 2747, 9493, 17367, 20510}},
      {"bandits/shuttle.trn", 9, {34108, 37, 132, 6748, 2458, 6, 11}},
      {"bandits/shuttle.tst", 9, {11478, 13, 39, 2155, 809, 4, 2}},
      {"bandits/adult.data", 108, {24720, 7841}},
      {"bandits/adult.test", 107, {12435, 3846}},
      {"msr/msr_paraphrase_train.txt", 0, {1323, 2753}},
      {"msr/msr_paraphrase_test.txt", 0, {578, 1147}},
      {"quora/dev.tsv", 0, {5000, 5000}},
      {"quora/test.tsv", 0, {5000, 5000}},
  };
  const data::Store store({});
  int present = 0;
  for (const Published& file : files) {
    if (!std::filesystem::exists(store.folder() / file.source)) continue;
    check_counts((store.folder() / file.source).string(), file);
    ++present;
  }
  CHECK(present > 0);
}

TEST_CASE("named data sets append their files", "[.real]") {
  const std::vector<Published> sets = {
      {"a9a", 123, {37155, 11687}},
      {"ijcnn", 22, {128126, 13565}},
      {"covtype", 54, {297711, 283301}},
      {"shuttle", 9, {45586, 50, 171, 8903, 3267, 10, 13}},
  };
  for (const Published& set : sets) {
    if (data::Store({}).find(data::find_manifest(set.source)->parts.at("rows")) != nullptr)
      check_counts(set.source, set);
  }
}

}  // namespace
}  // namespace beliefbench::test
