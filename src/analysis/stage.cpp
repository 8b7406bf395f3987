#include "analysis/stage.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <wavegrid/check_program.hpp>

#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"
#include "watch/journal.hpp"

namespace wavegrid::analysis {
namespace {

namespace fs = std::filesystem;

constexpr const char* loader_name = "libvulkan.so.1";
constexpr const char* library_path = "LD_LIBRARY_PATH";

/// For a program that brings none. dlopen would not tell, since it finds wavegrid's own.
bool machine_has_loader() {
  const std::string folders = environment(library_path).value_or("") + ":/usr/lib:/usr/lib64";
  const auto holds_it = [](std::string_view folder) {
    std::error_code error;
    return !folder.empty() && fs::exists(fs::path(folder) / loader_name, error);
  };
  return std::ranges::any_of(split(folders, ':'), holds_it) ||
         try_read_file("/etc/ld.so.cache", 64 << 20).value_or("").find(loader_name) !=
             std::string::npos;
}

}  // namespace

Stage::Stage() : manifest_(driver_manifest()) {
  const fs::path parent = fs::absolute(environment("TMPDIR").value_or("/tmp"));
  std::string name = parent / "wavegrid-check-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    fail("cannot make a folder in {}: {}; set TMPDIR to one that can be written", parent.string(),
         std::generic_category().message(errno));
  }
  folder_ = name;
}

Stage::~Stage() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Stage::add_folder() {
  fs::path folder = folder_ / std::to_string(++folders_);
  std::error_code error;
  fs::create_directory(folder, error);
  if (error) fail_device("cannot make {}: {}", folder.string(), error.message());
  return folder;
}

// The folder that the loader ships in has other libraries, which must not replace the program's.
fs::path Stage::lend_loader(const fs::path& loader) {
  fs::path folder = add_folder();
  std::error_code ignored;  // then the program says that it found no loader
  for (const char* name : {loader_name, "libvulkan.so"})
    fs::create_symlink(loader, folder / name, ignored);
  return folder;
}

Variables Stage::variables(const std::string& device, const fs::path& journals) {
  Variables changes{{"VK_DRIVER_FILES", manifest_.string()},
                    {"VK_ICD_FILENAMES", manifest_.string()},
                    {"WAVEGRID_AS", device},
                    {watch::folder_variable, journals.string()}};
  for (const char* name :
       {"VK_ADD_DRIVER_FILES", "VK_LOADER_DRIVERS_SELECT", "VK_LOADER_DRIVERS_DISABLE",
        "VK_LOADER_DEVICE_ID_FILTER", "VK_LOADER_VENDOR_ID_FILTER", "VK_LOADER_DRIVER_ID_FILTER"}) {
    changes[name] = std::nullopt;
  }
  if (const auto loader = bundled_file(loader_name); loader && !machine_has_loader()) {
    const std::optional<std::string> given = environment(library_path);
    changes[library_path] = (given ? *given + ":" : "") + lend_loader(*loader).string();
  }
  return changes;
}

}  // namespace wavegrid::analysis
