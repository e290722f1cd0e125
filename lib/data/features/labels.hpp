// Checks on the classes that a data set turned out to have.
#pragma once

#include <string>

#include "data/dataset.hpp"
#include "data/formats/categories.hpp"

namespace beliefbench::data {

// In both, `labels` says where they are: "the labels in column 3 ('y')".
// Refuses a single class, and labels that are surely measurements.
void require_classes(const Description& description, const std::string& file,
                     const std::string& labels);
// Warns of labels that may be measurements, and of rare classes that may be slips.
void warn_of_odd_classes(Description& description, const std::string& labels);

void describe_merges(const Categories& classes, Description& description);
// Says which label is which class.
std::string classes_note(const Description& description);

}  // namespace beliefbench::data
