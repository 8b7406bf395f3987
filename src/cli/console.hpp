#pragma once

#include <string_view>

namespace wavegrid::cli {

/// To stdout. Throws if that fails, as on a full disk.
void write_result(std::string_view text);

/// Whether stdout is a terminal, and NO_COLOR is not set.
bool results_take_colour();

/// To stderr as it is, for a result that stdout has no room for.
void write_aside(std::string_view text);

/// The same as `results_take_colour`, for stderr.
bool messages_take_colour();

/// To stderr, as "label: text". It writes nothing for an empty text.
void write_message(std::string_view label, std::string_view text);

/// The same, unless this has written that very message before.
void write_message_once(std::string_view label, std::string_view text);

/// Shows one line of ASCII in place of the last, if stderr is a terminal. An empty line erases it,
/// and so does a message.
void write_status(std::string_view line);

/// From here on, a fault in the process ends it with a message and exit status 3. A software device
/// runs kernels in this process, so a kernel that follows a bad address faults here.
void report_faults_as_device_errors();

}  // namespace wavegrid::cli
