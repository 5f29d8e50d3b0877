#include "litmus/format/opencl/kernel.h"

#include <fmt/core.h>

namespace litmus::format::opencl {

Kernel::Kernel(Draft& being_read) : draft(being_read) {
  const std::string_view text = draft.in.rest();
  for (std::size_t at = 0; (at = text.find('r', at)) != std::string_view::npos; ++at) {
    const std::size_t end = text.find_first_not_of("0123456789", at + 1);
    if (const auto id = numbered_register(text.substr(at, end - at))) {
      spelt_registers_.insert(index(*id));
    }
  }
}

const Object* Kernel::find_object(std::string_view name) const {
  const auto found = objects.find(name);
  return found == objects.end() ? nullptr : &found->second;
}

Object& Kernel::add_object(std::string_view name, const std::vector<Value>& initial) {
  Object& object = objects[name];
  object = {name, static_cast<ReferenceId>(draft.test.references.size()),
            static_cast<std::uint32_t>(initial.size())};
  for (std::size_t i = 0; i < initial.size(); ++i) {
    draft.add_location(initial.size() == 1 ? std::string(name) : fmt::format("{}[{}]", name, i),
                       initial[i]);
  }
  return object;
}

RegisterId Kernel::named_register(std::string_view name) {
  if (const std::optional<RegisterId> known = draft.find_register(name)) return *known;
  const RegisterId id = temporary();
  draft.name_register(id, name);
  return id;
}

RegisterId Kernel::temporary() {
  while (spelt_registers_.contains(next_register_)) ++next_register_;
  return RegisterId{next_register_++};
}

BarrierId Kernel::barrier(const std::string& label) {
  return barriers_.try_emplace(label, static_cast<BarrierId>(barriers_.size() + 1)).first->second;
}

}  // namespace litmus::format::opencl
