#pragma once

#include <pybind11/pybind11.h>

#include "model/controller.hpp"

namespace carom::python {

// Controllers that call a Python function, from any thread. Its exceptions pass through them.
ControllerFactory controllerCalling(pybind11::function function);

}  // namespace carom::python
