#include "cli/data_flags.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace beliefbench::cli {
namespace {

// Each in the order of its enum.
std::vector<std::string> preset_names() { return {"none", "paper"}; }
std::vector<std::string> split_names() { return {"shuffle", "tail", "none", "time"}; }
std::vector<std::string> shift_names() { return {"none", "features", "labels"}; }
std::vector<std::string> scale_names() { return {"auto", "none", "unit", "standard", "max"}; }

std::vector<std::string> decimal_names() { return {"point", "comma"}; }
std::vector<std::string> date_order_names() { return {"day-first", "month-first"}; }

}  // namespace

Flag data_dir_flag() {
  return {"data-dir", "DIR",
          "where named data sets live (default: $BELIEFBENCH_DATA, else the cache)"};
}

std::vector<Flag> data_flags() {
  return {
      data_dir_flag(),
      {"test", "FILE", "held-out rows for your own file"},
      {"label", "COLUMN", "the label column, by name or number from 1"},
      {"ignore", "COLUMNS", "columns to leave out", {}, false},
      {"format", "NAME", join(data::format_names(), ", ") + " (default: found from the content)",
       data::format_names(), false},
      {"categorical", "COLUMNS", "columns to one-hot encode, whatever they hold", {}, false},
      {"numeric",
       "COLUMNS",
       "columns to read as numbers, such as one that looks like an id",
       {},
       false},
      {"text", "COLUMNS", "columns to read as hashed words", {}, false},
      {"time",
       "COLUMNS",
       "columns to read as dates and times, also from seconds since 1970",
       {},
       false},
      {"date-order", "ORDER", "day-first or month-first, for dates such as 01/02/2024",
       date_order_names(), false},
      {"exact-labels",
       "",
       "keep labels apart that differ only in spelling, as yes and YES do",
       {},
       false},
      {"encoding",
       "NAME",
       "the text's encoding, such as windows-1251 (default: detected)",
       {},
       false},
      {"classes", "A,B", "all labels, for a pipe whose first rows lack one", {}, false},
      {"header",
       "true|false",
       "whether a table's first row names its columns",
       {"true", "false"},
       false},
      {"decimal", "point|comma", "a table's decimal mark", decimal_names(), false},
      {"vectors", "FILE", "word vectors for sentence pairs", {}, false},
      {"scale", "HOW",
       "auto (default), none, unit (columns to [0, 1]), standard (mean 0, variance 1) or max (one "
       "divisor for all)",
       scale_names(), false},
      {"preset", "paper", "follow the published protocol; other options still win", preset_names()},
      {"split", "HOW",
       "shuffle (default) holds out a random 20%, tail the file's last 20%; time plays the first "
       "80% in order and holds out the rest; none plays all in order",
       split_names()},
      {"order-by",
       "COLUMN",
       "sort the rows by this time or number; implies --split time",
       {},
       false},
      {"limit", "N", "play at most N online rounds"},
      {"shift", "WHAT", "permute the features, or the labels, from round --shift-at on",
       shift_names(), false},
      {"shift-at", "N", "the number of rounds before the shift", {}, false},
  };
}

data::LoadOptions load_options(const Arguments& arguments) {
  data::LoadOptions options;
  options.data_dir = arguments.text("data-dir");
  options.test_file = arguments.text("test");
  options.label = arguments.text("label");
  options.ignore = arguments.list("ignore");
  options.format = arguments.text("format");
  options.categorical = arguments.list("categorical");
  options.classes = arguments.list("classes");
  if (arguments.has("header")) options.header = arguments.on("header");
  if (const auto mark = arguments.choice("decimal", decimal_names())) {
    options.decimal = *mark == 0 ? '.' : ',';
  }
  options.vectors = arguments.text("vectors");
  options.numeric = arguments.list("numeric");
  options.text = arguments.list("text");
  options.time = arguments.list("time");
  if (const auto order = arguments.choice("date-order", date_order_names()))
    options.date_order = *order == 0 ? data::DateOrder::day_first : data::DateOrder::month_first;
  options.exact_labels = arguments.on("exact-labels");
  options.encoding = arguments.text("encoding");
  options.order_by = arguments.text("order-by");
  options.expects_time_order = arguments.text("split") == "time";
  options.preset = static_cast<Preset>(arguments.choice("preset", preset_names()).value_or(0));
  return options;
}

data::StreamOptions stream_options(const Arguments& arguments, data::Consumer consumer) {
  data::StreamOptions options;
  options.consumer = consumer;
  if (const auto split = arguments.choice("split", split_names())) {
    options.split = static_cast<data::Split>(*split);
  }
  if (arguments.has("order-by") &&
      (options.split == data::Split::shuffle || options.split == data::Split::tail))
    refuse("--order-by has no effect on shuffled rows; use it with --split time or --split none");
  if (const auto scale = arguments.choice("scale", scale_names())) {
    options.scale = static_cast<data::Scale>(*scale);
  }
  options.limit = arguments.count("limit", 1).value_or(0);
  options.shift = static_cast<data::Shift>(arguments.choice("shift", shift_names()).value_or(0));
  options.shift_at = arguments.count("shift-at", 1).value_or(0);
  if ((options.shift != data::Shift::none) != (options.shift_at > 0)) {
    refuse("--shift and --shift-at go together, as in --shift features --shift-at 10000");
  }
  return options;
}

Options stream_record(const Arguments& arguments) {
  Options record{{{"preset", preset_names().front()}}};
  for (const Flag& flag : data_flags()) {
    // Where files lie does not matter: the report has their checksums.
    if (!arguments.has(flag.name) || flag.value == "DIR" || flag.value == "FILE") continue;
    OptionValue& value = record.values[flag.name];
    if (flag.value == "N") {
      value = static_cast<std::int64_t>(arguments.count(flag.name).value_or(0));
    } else {
      value = flag.value == "COLUMNS" || flag.value == "A,B" ? join(arguments.all(flag.name), ",")
                                                             : arguments.text(flag.name);
    }
  }
  return record;
}

}  // namespace beliefbench::cli
