// OpenCL's functions. No OpenCL library is linked, so that litmus runs where there is none.
#pragma once

#include <CL/cl_icd.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace litmus::opencl {

// It loads drivers into this process for good, so it belongs in a worker.
struct Api {
  // The system's ICD loader if `icd_library` is empty, or else that one driver with no loader.
  // A system without a loader has no devices. A driver that does not load is a std::runtime_error.
  explicit Api(const std::string& icd_library);

  // Through a loader, only the functions that this folder calls are filled in.
  cl_icd_dispatch cl{};
  std::vector<cl_device_id> devices;  // of every platform
};

// Throws std::runtime_error: "the OpenCL driver could not `what`", with the name of the status.
void check(cl_int status, std::string_view what);

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

// What a clGet*Info function answers: nothing, if the driver does not know the question.
template <typename Element>
std::vector<Element> query_list(const auto& get, const auto&... question) {
  std::size_t bytes = 0;
  if (get(question..., 0, nullptr, &bytes) != CL_SUCCESS) return {};
  std::vector<Element> answer(bytes / sizeof(Element));
  if (answer.empty() || get(question..., bytes, answer.data(), nullptr) != CL_SUCCESS) return {};
  return answer;
}

std::string query_text(const auto& get, const auto&... question) {
  std::vector<char> text = query_list<char>(get, question...);
  text.push_back('\0');
  return text.data();
}

}  // namespace litmus::opencl
