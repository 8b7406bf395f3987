#include "runtime/name_index.hpp"

#include <bit>
#include <map>

namespace wavegrid::detail {

NameIndex::NameIndex(const Signature& signature) : signature_(&signature) {
  // A name that two parameters have is left to Signature::find.
  std::map<std::string_view, const Parameter*> owners;
  for (const Parameter& parameter : signature.parameters) {
    for (const std::string& name : parameter.names) {
      const Parameter*& owner = owners.try_emplace(name, &parameter).first->second;
      if (owner != &parameter) owner = nullptr;
    }
  }
  entries_.resize(std::bit_ceil(2 * owners.size() + 1));
  mask_ = entries_.size() - 1;
  for (const auto& [name, owner] : owners) {
    std::size_t at = hash(name);
    while (entries_[at & mask_].parameter != nullptr) ++at;
    entries_[at & mask_] = {name, owner};
  }
}

}  // namespace wavegrid::detail
