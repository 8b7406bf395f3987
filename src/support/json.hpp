// Reads JSON files that people may edit, with errors that say what is wrong and where.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::json {

using Json = nlohmann::json;

/// A file of some `kind`, such as "profile": an object whose `version` is at most `newest`. It may
/// have comments, and be in any encoding that `decode_text` takes.
Json parse_versioned(std::string bytes, const char* kind, std::uint32_t newest);

[[noreturn]] void refuse(const Json& value, std::string_view allowed);

/// Calls `read` with the value of `key`, if there is one. Errors name the key.
template <class Read>
void if_given(const Json& object, const char* key, const Read& read) {
  if (object.contains(key)) with_context(quote(key), [&] { read(object[key]); });
}

/// The same for a key that must be there. Returns what `read` does.
template <class Read>
auto member(const Json& object, const char* key, const Read& read) {
  if (!object.is_object()) refuse(object, "an object, {...}");
  if (!object.contains(key)) fail("it has no {}", quote(key));
  return with_context(quote(key), [&] { return read(object[key]); });
}

template <class Read>
auto list_of(const Json& list, const Read& read) {
  if (!list.is_array()) refuse(list, "a list, [...]");
  std::vector<decltype(read(list))> items;
  for (const Json& item : list)
    items.push_back(with_context(text("entry {}", items.size() + 1), [&] { return read(item); }));
  return items;
}

std::uint64_t whole_number(const Json& value, std::uint64_t least, std::uint64_t most);
std::string string_of(const Json& value);
bool truth_of(const Json& value);

/// The whole number that `key` must have.
std::uint64_t number_at(const Json& object, const char* key, std::uint64_t least,
                        std::uint64_t most);

}  // namespace wavegrid::json
