#include "geometry/occupancy.hpp"

#include <sstream>

#include "common.hpp"
#include "geometry/profile.hpp"

namespace wavegrid::test {
namespace {

/// The lines of numbers in a file from `wavegrid-occupancy`.
std::vector<Words> measured_occupancy(const char* path) {
  std::vector<Words> rows;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    std::istringstream numbers(line);
    Words& row = rows.emplace_back();
    for (std::uint32_t number = 0; numbers >> number;) row.push_back(number);
  }
  return rows;
}

TEST(OccupancyModel, EqualsTheDriverOfAnH100) {
  const std::vector<Words> rows = measured_occupancy("tests/plan/h100.txt");
  ASSERT_GT(rows.size(), 100);
  const ComputeUnit unit = geometry::built_in_profile("nvidia-hopper").compute_unit;
  EXPECT_EQ(rows[0], (Words{unit.max_waves, unit.max_groups, unit.register_files,
                            unit.file_registers, unit.register_granule, unit.max_thread_registers,
                            unit.shared_bytes, unit.shared_granule, unit.reserved_shared_bytes}));
  const Words& sizes = rows[1];
  for (std::size_t i = 2; i < rows.size(); ++i) {
    const std::uint32_t registers = rows[i].at(0);
    const std::uint32_t bytes = rows[i].at(1);
    Words model{registers, bytes};
    for (const std::uint32_t threads : sizes)
      model.push_back(
          geometry::occupancy(unit, {threads, 32, registers, bytes}).value_or(Occupancy{}).groups);
    EXPECT_EQ(model, rows[i]);
  }
}

}  // namespace
}  // namespace wavegrid::test
