#pragma once

#include <string_view>

namespace wavegrid::cli {

/// To stdout. Throws if that fails, as on a full disk.
void write_result(std::string_view text);

/// To stderr, as "label: text". It writes nothing for an empty text.
void write_message(std::string_view label, std::string_view text);

/// From here on, a fault in the process ends it with a message and exit status 3. A software device
/// runs kernels in this process, so a kernel that follows a bad address faults here.
void report_faults_as_device_errors();

}  // namespace wavegrid::cli
