#include "support/json.hpp"

#include <cmath>
#include <optional>
#include <set>

#include "support/arithmetic.hpp"
#include "support/files.hpp"

namespace wavegrid::json {
namespace {

/// Refuses bad syntax, deep nesting, and two equal keys, of which the parser would keep the last.
/// It is a pass of its own since parsing with a callback takes quadratic time on long lists.
class Inspector final : public nlohmann::json_sax<Json> {
 public:
  explicit Inspector(const char* kind) : kind_(kind) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (!keys_.back().insert(name).second) fail("{} is given twice; keep one", quote(name));
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The text starts with the library's own error code, and may end with much of the file.
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find("] ") + 2);
    fail("it is not JSON: {}", reason.substr(0, std::min<std::size_t>(reason.find("; last"), 200)));
  }

 private:
  bool open() {
    constexpr std::size_t deepest = 8;
    if (keys_.size() > deepest)
      fail("it nests more than {} deep, which no {} does", deepest, kind_);
    keys_.emplace_back();
    return true;
  }

  bool close() {
    keys_.pop_back();
    return true;
  }

  const char* kind_;
  std::vector<std::set<std::string>> keys_;  // of each open object or list
};

}  // namespace

Json parse_versioned(std::string bytes, const char* kind, std::uint32_t newest) {
  const std::string source = decode_text(std::move(bytes));
  Inspector inspector(kind);
  Json::sax_parse(source, &inspector, Json::input_format_t::json, true, /*ignore_comments=*/true);
  Json file = Json::parse(source, nullptr, true, /*ignore_comments=*/true);
  if (!file.is_object() || !file.contains("version")) {
    fail(R"(it has no `version`; a {} starts as {{"version": {}, ...}})", kind, newest);
  }
  if_given(file, "version", [&](const Json& value) {
    if (const std::uint64_t version = whole_number(value, 1, max_uint32); version > newest) {
      fail("it is {}, and this wavegrid reads {}s up to version {}; update wavegrid", version, kind,
           newest);
    }
  });
  return file;
}

void refuse(const Json& value, std::string_view allowed) {
  fail("it is {}, and must be {}", quote(value.dump()), allowed);
}

std::uint64_t whole_number(const Json& value, std::uint64_t least, std::uint64_t most) {
  std::optional<std::uint64_t> number;
  if (value.is_number_unsigned()) number = value.get<std::uint64_t>();
  if (value.is_number_float()) {  // Scripts write 1024 as 1024.0.
    const double real = value;
    if (real >= 0 && real < 0x1p53 && real == std::floor(real)) number = value.get<std::uint64_t>();
  }
  if (!number || *number < least || *number > most) {
    refuse(value, text("a whole number from {} to {}", least, most));
  }
  return *number;
}

std::string string_of(const Json& value) {
  if (!value.is_string()) refuse(value, "text in double quotes");
  return value;
}

bool truth_of(const Json& value) {
  if (!value.is_boolean()) refuse(value, "true or false");
  return value;
}

std::uint64_t number_at(const Json& object, const char* key, std::uint64_t least,
                        std::uint64_t most) {
  return member(object, key, [&](const Json& value) { return whole_number(value, least, most); });
}

}  // namespace wavegrid::json
