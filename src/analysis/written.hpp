#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <wavegrid/argument.hpp>

#include "analysis/download.hpp"

namespace wavegrid::analysis {

/// The arguments that a launch may write, with copies of what they held at first.
class Written {
 public:
  /// Those in `ignored` are restored, and not compared.
  Written(const Device& device, const Signature& signature, const Arguments& arguments,
          const std::vector<std::string>& ignored);

  /// Queues the copies back.
  void restore() const;
  /// Of those that are compared.
  std::vector<Download> download() const;

 private:
  struct Output {
    std::variant<AnyBuffer, Image> memory;
    AnyBuffer first_contents;  // an image's are in `form`
    Download form;
    bool is_compared;
  };

  void add(const Device& device, const Descriptor& given, Download form, bool is_compared);

  std::vector<Output> outputs_;
};

}  // namespace wavegrid::analysis
