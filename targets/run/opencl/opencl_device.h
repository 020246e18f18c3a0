#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "oracle/text.h"
#include "targets/process/shared_library.h"
#include "targets/run/runner.h"

namespace modcheck {

const SharedLibrary& opencl_loader();

#define CL(function) MODCHECK_LOADED(opencl_loader(), function)

/// Throws Unavailable, naming the step, unless the call succeeded.
void require_opencl(cl_int status, std::string_view step);

/// In the order of `opencl_devices`.
std::vector<cl_device_id> opencl_device_ids();

/// OpenCL's two-call idiom for a text.
template <class Query>
std::string text_from(Query query) {
  size_t size = 0;
  query(0, nullptr, &size);
  std::string text(size + 1, '\0');
  query(size, text.data(), nullptr);
  return std::string(trim(text.substr(0, text.find('\0'))));
}

template <class Value>
Value device_value(cl_device_id id, cl_device_info what) {
  Value value{};
  CL(clGetDeviceInfo)(id, what, sizeof value, &value, nullptr);
  return value;
}

}  // namespace modcheck
