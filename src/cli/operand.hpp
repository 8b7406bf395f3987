#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <wavegrid/device.hpp>

#include "io/array.hpp"

namespace wavegrid::cli {

/// One NAME=VALUE of the command line, read as the kernel's type and put on the device.
class Operand {
 public:
  Operand(const Device& device, const Signature& signature, const Parameter& parameter,
          std::string name, std::string_view value);

  const Parameter& parameter() const { return *parameter_; }
  const Argument& argument() const { return argument_; }

  /// The type and shape of a buffer or an image, with no data. Nothing for a plain value.
  const std::optional<io::Array>& form() const { return form_; }

  struct Contents {
    std::optional<io::Array> header;  ///< Of a block whose array follows members of other types.
    io::Array elements;
  };
  /// Only where there is a form.
  Contents download() const;

 private:
  void read_buffer(const Device& device, BufferType type, std::string_view value);
  void read_image(const Device& device, const ImageType& type, std::string_view value);
  void read_field(const Device& device, const Field& field, std::string_view value);
  void keep_form(io::Array array);

  const Parameter* parameter_;
  Argument argument_;
  std::optional<io::Array> form_;
  Layout header_;
};

}  // namespace wavegrid::cli
