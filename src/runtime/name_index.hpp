#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <wavegrid/signature.hpp>

namespace wavegrid::detail {

/// Signature::find without its search, for the names that are sure to reach a parameter.
class NameIndex {
 public:
  NameIndex() = default;
  /// The signature must outlive it.
  explicit NameIndex(const Signature& signature);

  const Signature& signature() const { return *signature_; }

  const Parameter* find(std::string_view name) const {
    for (std::size_t at = hash(name); entries_[at & mask_].parameter != nullptr; ++at) {
      if (entries_[at & mask_].name == name) return entries_[at & mask_].parameter;
    }
    return signature_->find(name);
  }

 private:
  struct Entry {
    std::string_view name;
    const Parameter* parameter = nullptr;
  };

  static std::size_t hash(std::string_view name) {
    std::size_t sum = 0;
    for (const char c : name) sum = sum * 31 + static_cast<unsigned char>(c);
    return sum;
  }

  const Signature* signature_ = nullptr;
  std::vector<Entry> entries_;  // at most half are in use
  std::size_t mask_ = 0;
};

}  // namespace wavegrid::detail
