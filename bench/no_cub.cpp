#include "peer.hpp"

std::unique_ptr<wavegrid::bench::Peer> wavegrid::bench::open_cub() {
  return nullptr;
}
