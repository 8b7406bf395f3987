// The files of --report and --save-baseline.
#pragma once

#include <optional>
#include <string>

#include "cli/check_options.hpp"
#include "support/files.hpp"

namespace wavegrid::cli {

class CheckFiles {
 public:
  /// Throws now if one could not be written later, or is `subject`, which `kind` says in a word.
  CheckFiles(const CheckFlags& flags, const std::string& subject, const char* kind);

  /// `Report` has `to_json`.
  template <class Report>
  void save_report(const Report& report) {
    if (!report_) return;
    report_->write(report.to_json());
    report_->commit();
  }

  /// Returns whether the findings pass, which they do if a baseline was wanted.
  bool save_baseline(const CheckReport& report) const;

 private:
  std::string baseline_;
  std::optional<PendingFile> report_;
};

}  // namespace wavegrid::cli
