#pragma once

#include "data/catalog/store.hpp"
#include "fetch/download.hpp"

namespace beliefbench::fetch {

// Gives each part of the data set one complete edition: an intact one that is there already, else
// the first that can be downloaded. A file gets its name only after its checksum has been
// checked. Throws InputError.
void fetch_dataset(const data::Manifest& manifest, const data::Store& store,
                   const Settings& settings);

}  // namespace beliefbench::fetch
