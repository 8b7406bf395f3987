#include <list>

#include <wavegrid/wavegrid.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/operands.hpp"
#include "io/formats.hpp"
#include "io/value.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

/// The operands of one run, and which of them to show and to save.
class Run {
 public:
  Run(const Device& device, const Signature& signature, const LaunchFlags& launch,
      const RunFlags& flags)
      : operands_(device, signature, launch.arguments, inputs_) {
    for (const std::string& name : flags.prints)
      prints_.emplace_back(name, &output("--print", name));
    for (const std::string& save : flags.saves) add_save(save);
  }

  Arguments arguments() const { return operands_.arguments(); }

  bool has_outputs() const { return !prints_.empty() || !saves_.empty(); }

  /// No file changes until everything else has worked.
  void write_outputs() {
    for (Save& save : saves_) {
      const auto [header, elements] = save.operand->download();
      const bool keeps_header = header && lower_case(save.path).ends_with(".bin");
      std::vector<std::string> notes;
      if (header && !keeps_header)
        notes.emplace_back("it gets the array, without the members before it");
      save.file.write(keeps_header ? header->bytes + elements.bytes : with_context(save.path, [&] {
        return io::encode(save.path, elements, notes);
      }));
      for (const std::string& note : notes) write_message("note", text("{}: {}", save.path, note));
    }
    for (const auto& [name, operand] : prints_) {
      const auto [header, elements] = operand->download();
      if (prints_.size() > 1) write_result(name + ":\n");
      if (header) write_result(io::write_text(*header, io::TextStyle::labelled));
      write_result(io::write_text(elements, io::TextStyle::labelled));
    }
    for (Save& save : saves_) save.file.commit();
  }

 private:
  struct Save {
    Save(const Operand& source, const std::string& name)
        : operand(&source), path(name), file(name) {}

    const Operand* operand;
    std::string path;
    PendingFile file;
  };

  const Operand& output(const char* flag, const std::string& name) const {
    return *with_context(flag, [&] { return &operands_.output(name); });
  }

  void add_save(const std::string& save) {
    const auto [name, path] = parse_pair(save, "--save NAME=FILE");
    const Operand& operand = output("--save", name);
    const io::Array form = operand.form().value_or(io::Array{});
    with_context("--save " + name, [&] { io::check_encodable(path, form.element, form.shape); });
    for (const Save& other : saves_) {
      if (std::filesystem::weakly_canonical(std::filesystem::absolute(other.path)) ==
          std::filesystem::weakly_canonical(std::filesystem::absolute(path))) {
        fail("--save names {} twice; give each its own file", path);
      }
    }
    saves_.emplace_back(operand, path);
  }

  Inputs inputs_{Inputs::Use::once};
  Operands operands_;
  std::vector<std::pair<std::string, const Operand*>> prints_;
  std::list<Save> saves_;
};

void describe(const Device& device, const PipelineInfo& pipeline, double milliseconds) {
  const Statistics done = device.statistics();
  write_message("device", text("{} ({})", device.info().name, device.info().id));
  write_message("launch",
                text("groups of {} at width {}, in {} native dispatch{}; {:.3f} ms on the device",
                     to_string(pipeline.group_size), pipeline.width, done.dispatches,
                     done.dispatches == 1 ? "" : "es", milliseconds));
  write_message("kernels",
                text("{} compiled, {} from the cache", done.kernels_compiled, done.kernels_cached));
  write_message("pipelines", text("{} compiled, {} from the cache", done.pipelines_compiled,
                                  done.pipelines_cached));
}

}  // namespace

void run(const KernelFlags& kernel_flags, const LaunchFlags& launch, const RunFlags& flags) {
  const Grid grid = grid_of(launch);
  const KernelOptions options = kernel_options(kernel_flags);
  const Source source = Source::file(kernel_flags.path);
  const Device device = Device::open(
      kernel_flags.device, {.robust_buffers = true, .engine = engine_options(flags.engine)});
  check_engine_flags(flags.engine, device.info());
  const Kernel kernel = device.load(source, options);
  write_message("compiler", kernel.warnings());
  const PipelineInfo pipeline = kernel.pipeline(grid);
  if (options.tuned && !pipeline.is_tuned && !grid.empty())
    write_message("note",
                  "there is no tuning for this kernel, device and size; `wavegrid tune` makes one");
  Run job(device, pipeline.signature, launch, flags);

  report_faults_as_device_errors();
  const auto timer = flags.verbose ? std::optional(device.start_timer()) : std::nullopt;
  kernel(grid, job.arguments(), {.zero_rest = launch.zero_rest});
  if (timer) describe(device, pipeline, timer->milliseconds());
  device.wait();

  if (grid.empty()) write_message("note", "the grid is empty, so no thread ran");
  if (!job.has_outputs())
    write_message("note", "the kernel ran; see its results with --print NAME or --save NAME=FILE");
  job.write_outputs();
}

}  // namespace wavegrid::cli
