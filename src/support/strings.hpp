#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavegrid {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

/// The whole of `text` as a decimal number with no sign.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);

/// A user's text between backticks, cut short and with control characters escaped.
std::string quote(std::string_view text);

/// "Did you mean `x`? " for the choice that `word` most looks like a slip for, else nothing.
std::string suggest(std::string_view word, std::span<const std::string> choices);

/// Such as "48 KiB" or "49153 bytes".
std::string bytes_text(std::uint64_t bytes);

}  // namespace wavegrid
