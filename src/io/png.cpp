// Samples pass through as they are stored: no gamma or colour profile is applied.
#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>

#include "io/formats.hpp"
#include "support/fail.hpp"

namespace wavegrid::io {
namespace {

// libpng reports an error by longjmp, which must not pass a destructor. So each run of calls is in
// a lambda that owns nothing.
class Png {
 public:
  explicit Png(bool reads) : reads_(reads) {
    const auto create = reads ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, const char*) {});
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();
  }
  Png(const Png&) = delete;
  Png& operator=(const Png&) = delete;
  ~Png() {
    reads_ ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info);
  }

  template <class Calls>
  void run(const Calls& calls) {
    if (setjmp(png_jmpbuf(png)) != 0) {  // NOLINT(modernize-avoid-setjmp-longjmp)
      fail("the PNG {}: {}", reads_ ? "is damaged or cut off" : "cannot be written", error_);
    }
    calls();
  }

  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  static void on_error(png_structp png, const char* message) {
    static_cast<Png*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  bool reads_;
  std::string error_;
};

void take_bytes(png_structp png, png_bytep target, std::size_t size) {
  std::string_view& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (size > rest.size()) png_error(png, "it ends early");
  std::memcpy(target, rest.data(), size);
  rest.remove_prefix(size);
}

void put_bytes(png_structp png, png_bytep source, std::size_t size) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(source, source + size);
}

bool has_grey_palette(const Png& file) {
  png_colorp colours = nullptr;
  int count = 0;
  return png_get_color_type(file.png, file.info) == PNG_COLOR_TYPE_PALETTE &&
         png_get_PLTE(file.png, file.info, &colours, &count) != 0 &&
         std::all_of(colours, colours + count,
                     [](png_color c) { return c.red == c.green && c.red == c.blue; });
}

std::vector<png_bytep> rows_of(Array& array) {
  std::vector<png_bytep> rows(array.shape[0]);
  for (std::size_t y = 0; y < rows.size(); ++y) {
    rows[y] = reinterpret_cast<png_bytep>(&array.bytes[array.bytes.size() / rows.size() * y]);
  }
  return rows;
}

std::uint64_t channels_of(const Layout& element, const Shape& shape) {
  return element.scalar_count() * (shape.size() == 3 ? shape[2] : 1);
}

/// Floats from 0 to 1 become 8 bits. Integers keep their values, in 16 bits if they need them.
Array samples_of(const Array& array, std::vector<std::string>& notes) {
  bool clipped = false;
  const std::vector<Slot> slots = slots_of(array.element);
  const auto sample = [&](std::uint64_t at) {
    const Number number = slots[at % slots.size()].load(array, at / slots.size());
    if (!number.is_float()) return number.to_double();
    clipped |= !(number.to_double() > -0.002 && number.to_double() < 1.002);
    return std::isnan(number.to_double())
               ? 0
               : std::round(255 * std::clamp(number.to_double(), 0.0, 1.0));
  };
  const std::uint64_t count = array.count() * slots.size();
  bool wide = slots[0].scalar == ScalarType::uint16;
  for (std::uint64_t at = 0; at < count; ++at) {
    if (sample(at) < 0 || sample(at) > 65535) {
      fail("element {} is {}, and a PNG holds integers from 0 to 65535; save a .npy",
           at / slots.size(), sample(at));
    }
    wide |= sample(at) > 255;
  }
  Array samples = Array::zeros(Layout::of(wide ? ScalarType::uint16 : ScalarType::uint8),
                               {array.shape[0], count / array.shape[0]}, 2 * count);
  const Slot slot = slots_of(samples.element).front();
  for (std::uint64_t at = 0; at < count; ++at) slot.store(samples, at, sample(at));
  if (clipped) notes.emplace_back("floats outside 0 to 1 were clipped; a .npy would keep them");
  return samples;
}

}  // namespace

Array read_png(std::string_view bytes, std::uint64_t max_bytes) {
  if (!bytes.starts_with("\x89PNG"))
    fail("this is not a PNG: it does not start as one. Convert the picture to PNG");
  const std::uint64_t file_size = bytes.size();
  Png file(true);
  std::uint64_t stored_bytes = 0;
  file.run([&] {
    png_set_read_fn(file.png, &bytes, take_bytes);
    // Of the optional chunks only tRNS is read: compressed text can unpack to gigabytes.
    png_set_keep_unknown_chunks(file.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(file.png, file.info);
    stored_bytes =
        png_get_rowbytes(file.png, file.info) * png_get_image_height(file.png, file.info);
    png_set_expand(file.png);  // palettes, grey of under 8 bits, and transparent colours
    if (has_grey_palette(file)) png_set_rgb_to_gray(file.png, PNG_ERROR_ACTION_NONE, -1, -1);
    png_set_swap(file.png);
    png_set_interlace_handling(file.png);
    png_read_update_info(file.png, file.info);
  });
  Shape shape{png_get_image_height(file.png, file.info), png_get_image_width(file.png, file.info)};
  if (stored_bytes / 1040 > file_size) {  // deflate packs at most 1032 to 1
    fail("the PNG is damaged or cut off: {} bytes cannot hold {} x {} pixels", file_size, shape[1],
         shape[0]);
  }
  if (png_get_channels(file.png, file.info) > 1)
    shape.push_back(png_get_channels(file.png, file.info));
  const bool wide = png_get_bit_depth(file.png, file.info) == 16;
  Array array =
      Array::zeros(Layout::of(wide ? ScalarType::uint16 : ScalarType::uint8), shape, max_bytes);
  array.full_scale = wide ? 65535 : 255;
  std::vector<png_bytep> rows = rows_of(array);
  file.run([&] { png_read_image(file.png, rows.data()); });
  return array;
}

void check_png_shape(const Layout& element, const Shape& shape) {
  if (element.is_struct() || shape.size() < 2 || shape.size() > 3 || product(shape) == 0 ||
      channels_of(element, shape) > 4) {
    fail(
        "a PNG needs a width, a height and 1 to 4 channels, and this is {} of {}. Give the size as "
        "in zeros:640x480",
        to_string(shape), element.name);
  }
}

std::string write_png(const Array& array, std::vector<std::string>& notes) {
  check_png_shape(array.element, array.shape);
  constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                    PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  const int colour_type = colour_types.at(channels_of(array.element, array.shape) - 1);
  Array samples = samples_of(array, notes);
  std::vector<png_bytep> rows = rows_of(samples);
  std::string bytes;
  Png file(false);
  file.run([&] {
    png_set_write_fn(file.png, &bytes, put_bytes, [](png_structp) {});
    png_set_IHDR(file.png, file.info, static_cast<png_uint_32>(array.shape[1]),
                 static_cast<png_uint_32>(array.shape[0]),
                 8 * static_cast<int>(samples.element.size), colour_type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_rows(file.png, file.info, rows.data());
    png_write_png(file.png, file.info, PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
  });
  return bytes;
}

}  // namespace wavegrid::io
