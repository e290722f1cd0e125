// The files that --save-model and --predictions ask of each run.
#pragma once

#include <optional>

#include "core/atomic_file.hpp"
#include "data/row_places.hpp"
#include "study/model_file.hpp"
#include "study/plan.hpp"
#include "study/prediction_csv.hpp"

namespace beliefbench::study {

// Fills Plan::paths and creates their folders. Throws InputError where a file could not be
// written, or where the loaded model does not suit a source.
void plan_files(Plan& plan);
// Says where the files go, and which methods have none.
void describe_files(const Plan& plan, Observer& observer);
// Of what is now at a job's paths, so that a checkpoint can tell whether its files are still there.
std::string files_checksum(const RunPaths& paths);

// One run's files. They appear only once the run has succeeded.
class RunFiles {
 public:
  // `plan` must outlive this.
  RunFiles(const Plan& plan, std::size_t job);
  RunFiles(const RunFiles&) = delete;
  RunFiles& operator=(const RunFiles&) = delete;
  ~RunFiles() = default;

  [[nodiscard]] const evaluation::RunHooks& hooks() const { return hooks_; }
  // Throws InputError.
  void commit();

 private:
  void start_predictions();
  void add_predictions(const data::TestSet* set, const data::Examples& examples,
                       std::span<const float> probabilities);
  void add_decisions(const data::TestSet* set, const data::Examples& examples,
                     std::span<const evaluation::Decision> decisions);
  void start_line(const data::TestSet* set, const data::Examples& examples, std::size_t example);
  void end_line();

  const Plan& plan_;
  std::size_t job_;
  const Source& source_;
  evaluation::RunHooks hooks_;
  std::optional<evaluation::MethodState> state_;
  std::optional<AtomicFile> predictions_;
  PredictionCsv csv_;
  std::vector<std::string> classes_;
  std::shared_ptr<const data::RowPlaces> places_;
};

}  // namespace beliefbench::study
