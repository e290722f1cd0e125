#pragma once

#include <nanobind/nanobind.h>

namespace beliefbench::python {

void bind_study(nanobind::module_& module);
void bind_model(nanobind::module_& module);

}  // namespace beliefbench::python
