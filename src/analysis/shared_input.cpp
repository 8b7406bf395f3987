#include "analysis/shared_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "support/fail.hpp"

namespace wavegrid::analysis {
namespace {

using std::size_t;

constexpr int chunk_bytes = 1 << 20;

[[noreturn]] void fail_to_relay() {
  fail_device("cannot pass standard input on to the program: {}; redirect a file instead",
              std::generic_category().message(errno));
}

/// A sandbox may forbid `tee`.
bool can_peek_at_input() {
  struct stat input{};
  return fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode) &&
         (tee(STDIN_FILENO, -1, 0, SPLICE_F_NONBLOCK) == 0 || errno == EBADF);
}

void close_once(int& descriptor) {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

}  // namespace

SharedInput::SharedInput(size_t runs)
    : file_start_(lseek(STDIN_FILENO, 0, SEEK_CUR)), relays_(runs > 1 && can_peek_at_input()) {}

SharedInput::~SharedInput() {
  std::ranges::for_each(relay_, close_once);
}

int SharedInput::start_run() {
  if (file_start_ >= 0) lseek(STDIN_FILENO, file_start_, SEEK_SET);
  if (!relays_) return STDIN_FILENO;
  // The reading end stays open here too, so a write never raises SIGPIPE.
  if (pipe2(relay_.data(), O_CLOEXEC) != 0 || fcntl(relay_[1], F_SETFL, O_NONBLOCK) != 0)
    fail_to_relay();
  // Each `feed` moves one pipeful. Where these fail, it is only slower.
  for (const int pipe : {STDIN_FILENO, relay_[1]}) fcntl(pipe, F_SETPIPE_SZ, chunk_bytes);
  given_ = 0;
  ends_with_kept_ = is_cut_;
  feed();
  return relay_[0];
}

size_t SharedInput::unread() const {
  int count = 0;
  if (ioctl(relay_[0], FIONREAD, &count) != 0) fail_to_relay();
  return static_cast<size_t>(count);
}

void SharedInput::take(size_t count) {
  std::string bytes(count, '\0');
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (count == 0 || poll(&input, 1, 0) == 0) return;  // another process has read them
  const ssize_t got = read(STDIN_FILENO, bytes.data(), count);
  if (got < 0) fail_to_relay();
  const size_t fits = std::min(static_cast<size_t>(got), max_bytes - kept_.size());
  is_cut_ |= std::cmp_less(fits, got);
  given_ = kept_.append(bytes, 0, fits).size();
}

void SharedInput::feed() {
  if (relay_[1] < 0) return;
  const bool is_behind = given_ < kept_.size();
  if (!is_behind && ends_with_kept_) return close_once(relay_[1]);
  if (lent_ != 0 && unread() != 0) return;
  take(std::exchange(lent_, 0));
  const ssize_t count = is_behind ? write(relay_[1], &kept_[given_], kept_.size() - given_)
                                  : tee(STDIN_FILENO, relay_[1], chunk_bytes, SPLICE_F_NONBLOCK);
  if (count < 0 && errno != EAGAIN && errno != EINTR) fail_to_relay();
  if (count == 0) close_once(relay_[1]);
  if (count > 0) (is_behind ? given_ : lent_) += static_cast<size_t>(count);
}

void SharedInput::end_run() {
  if (lent_ != 0) take(lent_ - std::min(lent_, unread()));
  lent_ = 0;
  std::ranges::for_each(relay_, close_once);
}

}  // namespace wavegrid::analysis
