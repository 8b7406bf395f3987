#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <wavegrid/export.hpp>
#include <wavegrid/format.hpp>
#include <wavegrid/number.hpp>

namespace wavegrid {

struct BufferType;

/// A scalar, or a vector, matrix or array of scalars, at its place in memory. Nested structs are
/// flattened to dotted names, and an array of structs adds a leading axis to each of its fields.
struct WAVEGRID_API Field {
  struct Axis {
    std::uint32_t count = 0;
    std::uint32_t stride = 0;  ///< In bytes.
  };

  std::string name;
  ScalarType scalar = ScalarType::uint32;
  std::uint64_t offset = 0;
  std::vector<Axis> axes = {};                     ///< In the order in which the source indexes.
  std::shared_ptr<const BufferType> pointee = {};  ///< Set where the field is a buffer address.

  /// How many scalars the field holds.
  std::uint64_t count() const;
  /// The offset of scalar `index`, counting with the last axis fastest.
  std::uint64_t offset_of(std::uint64_t index) const;
  /// One past the field's last byte.
  std::uint64_t end() const;
  /// Such as "float32[4][4]".
  std::string type_name() const;
};

/// A type in memory. A scalar, vector or matrix has one field with no name.
struct WAVEGRID_API Layout {
  std::string name;        ///< Such as "float32[3]" or "Particle".
  std::uint64_t size = 0;  ///< With padding: the distance from one element to the next.
  std::vector<Field> fields = {};

  static Layout of(ScalarType scalar);

  bool is_struct() const { return !fields.empty() && !fields.front().name.empty(); }
  std::uint64_t scalar_count() const;
  /// The type of every scalar, where they are all alike and nothing pads them.
  std::optional<ScalarType> dense_scalar() const;
};

/// How a kernel reads a buffer: an optional header, then elements.
struct BufferType {
  Layout header;  ///< Members of a GLSL block that come before its array. Mostly empty.
  Layout element;
  std::uint64_t min_count = 0;  ///< Elements that the declaration itself needs.
  bool raw = false;             ///< A ByteAddressBuffer: any element type will do.
};

/// How a kernel sees an image or a texel buffer.
struct ImageType {
  std::uint32_t dimensions = 2;
  std::optional<Format> format;            ///< Nothing where the kernel takes any format.
  ScalarType texel = ScalarType::float32;  ///< What the kernel reads and writes.
  std::uint32_t channels = 4;              ///< That the source declares.
  bool layered = false;
};

/// What a back end binds: one descriptor, an array of them, or the push constants.
struct Resource {
  enum class Kind {
    buffer,
    image,  ///< A storage image.
    uniforms,
    push_constants,
    sampled_image,
    sampler,
    image_sampler,  ///< A sampled image and its sampler, combined.
    uniform_texel_buffer,
    storage_texel_buffer,
  };

  Kind kind = Kind::buffer;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  bool used = false;
  bool written = false;
  std::vector<BufferType> views = {};  ///< Of a buffer: one for each alias of the binding.
  ImageType image = {};
  std::uint64_t size = 0;  ///< Of uniforms and push constants, in bytes.
  /// Nothing for a single descriptor. For an array its length, or 0 if the launch decides that.
  std::optional<std::uint32_t> count = {};

  bool is_image() const {
    return kind == Kind::image || kind == Kind::sampled_image || kind == Kind::image_sampler;
  }
  bool is_texel_buffer() const {
    return kind == Kind::uniform_texel_buffer || kind == Kind::storage_texel_buffer;
  }
};

/// An image and a sampler that the kernel uses together. For a combined one, both are the same.
struct Sampling {
  struct Part {
    std::uint32_t resource = 0;                 ///< Index into Signature::resources.
    std::optional<std::uint32_t> element = {};  ///< Of an array, where the index is a constant.

    bool operator==(const Part&) const = default;
  };

  Part image;
  Part sampler;
  bool offsets_or_projects = false;

  bool operator==(const Sampling&) const = default;
};

/// What a caller names: a resource, or one member of the uniforms or push constants.
struct Parameter {
  std::vector<std::string> names;   ///< The full name first, then the others that reach it.
  std::uint32_t resource = 0;       ///< Index into Signature::resources.
  bool used = false;                ///< Only these must be given.
  std::optional<Field> field = {};  ///< Set for a member.
};

/// A specialization constant, or a link-time constant of Slang.
struct Constant {
  std::string name;
  std::optional<std::uint32_t> id;  ///< Nothing for a link-time constant.
  ScalarType scalar = ScalarType::uint32;
  bool is_bool = false;
  std::optional<Number> value = {};
};

/// The parameters of one entry point, and what it needs of a device.
struct WAVEGRID_API Signature {
  std::vector<Resource> resources;
  std::vector<Parameter> parameters;
  std::vector<std::string> dropped;  ///< Declared, but removed by the compiler as unused.
  std::vector<Constant> constants;
  std::vector<std::string> features;  ///< By their Vulkan names, such as "shaderInt64".
  std::uint64_t shared_bytes = 0;
  std::uint64_t private_bytes = 0;  ///< Of one thread's variables, before the driver optimises.
  bool uses_barriers = false;
  bool uses_waves = false;
  bool uses_addresses = false;
  std::vector<Sampling> samplings = {};

  /// The parameter that `name` reaches, or null if it names a dropped one. Throws if the name is
  /// unknown or ambiguous.
  const Parameter* find(std::string_view name) const;

  /// The shortest name that reaches `parameter`.
  std::string short_name(const Parameter& parameter) const;

  /// Such as "buffer of float32", "2D image of rgba8" or "uint32".
  std::string describe(const Parameter& parameter) const;
};

}  // namespace wavegrid
