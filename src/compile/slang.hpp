// What the export to Metal needs of the Slang front end.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "compile/front_end.hpp"

namespace wavegrid::compile {

/// Gives the text that Slang is to read in place of a file's.
using AdaptSource = std::function<std::string(std::string_view code)>;

/// What Slang's Metal target writes. The request must give the value of each link-time constant
/// that has no default, those that size the group included.
std::string compile_slang_to_msl(const Request& request, const AdaptSource& adapt);

/// Slang's text for `value` as that constant. Throws if it does not fit.
std::string slang_literal(const Constant& constant, Number value);

}  // namespace wavegrid::compile
