#include "study/predict.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/catalog/catalog.hpp"
#include "math/logistic.hpp"
#include "study/prediction_csv.hpp"

namespace beliefbench::study {
namespace {

class Predictor {
 public:
  Predictor(Model& model, const PredictSpec& spec,
            const std::function<void(std::string_view)>& write)
      : model_(model),
        keep_(spec.load.keep),
        write_(write),
        classes_(model.featurizer().class_names()),
        bayesian_(model.classifier() != nullptr && model.classifier()->mean_spread()),
        has_spread_(bayesian_ && model.classifier()->score_spread({}, 0)),
        rng_(Rng(spec.seed).fork("predict")),
        probabilities_(classes_.size()),
        propensities_(classes_.size()) {}

  void add_header() {
    csv_.add("prediction");
    if (!model_.is_pool()) csv_.add_names("p_", classes_);
    if (has_spread_) csv_.add("uncertainty");
    if (bayesian_) csv_.add_names("averaged_", classes_);
    if (model_.policy() != nullptr && !model_.is_pool()) {
      csv_.add("action");
      csv_.add("probability");
    }
    csv_.add_each(keep_);
    csv_.end_line();
  }

  void add(const data::Examples& examples, std::span<const std::string> kept) {
    policies::Policy* policy = model_.policy();
    if (policy != nullptr) policy->look_ahead(&examples.inputs);
    for (std::size_t i = 0; i < examples.size(); ++i) {
      ++rows_;
      if (policy != nullptr) {
        decide(*policy, {&examples.inputs, i});
      } else {
        classify(*model_.classifier(), std::get<data::FeatureRows>(examples.inputs).row(i));
      }
      csv_.add_each(kept.subspan(i * keep_.size(), keep_.size()));
      csv_.end_line();
      if (csv_.is_full()) flush();
    }
    if (policy != nullptr) policy->look_ahead(nullptr);
  }

  void flush() {
    if (const std::string text = csv_.take(); !text.empty()) write_(text);
  }

 private:
  void classify(learners::Classifier& classifier, Row x) {
    classifier.predict(x, probabilities_);
    if (!std::isfinite(std::reduce(probabilities_.begin(), probabilities_.end())))
      throw Diverged(fmt::format("the prediction for row {} is not finite", rows_));
    const int best = index_of_max(probabilities_);
    csv_.add(classes_[static_cast<std::size_t>(best)]);
    csv_.add_each(probabilities_);
    if (has_spread_) csv_.add(static_cast<float>(classifier.score_spread(x, best).value_or(0)));
    if (!bayesian_) return;
    classifier.predict_averaged(x, probabilities_);
    csv_.add_each(probabilities_);
  }

  void decide(policies::Policy& policy, const policies::Context& context) {
    csv_.add(classes_.at(static_cast<std::size_t>(policy.best(context))));
    if (model_.is_pool()) return;
    policy.probabilities(context, propensities_);
    // The action is drawn from the very numbers that are shown, so they are its exact propensities.
    double rest = rng_.uniform();
    std::size_t action = 0;
    for (std::size_t a = 0; a < propensities_.size() && rest >= 0; ++a) {
      if (propensities_[a] > 0) action = a;
      rest -= propensities_[a];
    }
    csv_.add_each(propensities_);
    csv_.add(classes_[action]);
    csv_.add(propensities_[action]);
  }

  Model& model_;
  const std::vector<std::string>& keep_;
  const std::function<void(std::string_view)>& write_;
  const std::vector<std::string>& classes_;
  bool bayesian_;
  bool has_spread_;
  Rng rng_;
  std::vector<float> probabilities_;
  std::vector<double> propensities_;
  PredictionCsv csv_;
  std::size_t rows_ = 0;
};

data::Examples named_rows(const Model& model, const PredictSpec& spec) {
  if (!spec.load.keep.empty()) refuse("--keep is for files given by path, not for '{}'", spec.data);
  data::LoadOptions options = spec.load;
  options.fitted = std::make_shared<data::Featurizer>(model.featurizer());
  const std::unique_ptr<data::Dataset> dataset = data::load(spec.data, options);
  const data::StreamOptions in_order{.split = data::Split::none};
  if (dataset->shape(in_order).features != model.featurizer().features())
    refuse("the model did not learn from rows like those of '{}'", spec.data);
  return dataset->stream(in_order, spec.seed).online;
}

}  // namespace

void predict(Model& model, const PredictSpec& spec,
             const std::function<void(std::string_view)>& write, Observer& observer) {
  Predictor predictor(model, spec, write);
  if (data::manifest_for(spec.data) != nullptr) {
    const data::Examples examples = named_rows(model, spec);
    predictor.add_header();
    predictor.add(examples, {});
    predictor.flush();
    return;
  }
  data::Input input = data::Input::open(spec.data);
  const bool live = input.origin()->path.empty();
  if (live) input.origin()->before_waiting = [&] { predictor.flush(); };
  data::FeaturizedFile file(model.featurizer(), std::move(input), spec.load);
  for (const std::string& warning : file.take_warnings()) observer.warning(warning);
  predictor.add_header();
  constexpr std::size_t block_rows = 256;
  for (data::Examples examples; file.read(examples, live ? 1 : block_rows);)
    predictor.add(examples, file.kept());
  predictor.flush();
}

}  // namespace beliefbench::study
