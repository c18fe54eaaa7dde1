// A block's own, poisoned copy of all __shared__ variables.
// They are compiled as thread_local, which gathers them in one segment that is swapped while the block runs.
#pragma once

#include "scheduler.hpp"

#include <cstring>
#include <vector>

#include <link.h>

namespace executor {

class static_shared {
public:
  class in_use {
  public:
    explicit in_use(static_shared& variables) : variables_(variables) { variables_.swap(); }
    in_use(const in_use&) = delete;
    in_use& operator=(const in_use&) = delete;
    ~in_use() { variables_.swap(); }

  private:
    static_shared& variables_;
  };

  static_shared() {
    // The first module is the program itself.
    dl_iterate_phdr(
        [](dl_phdr_info* program, std::size_t /*size*/, void* context) {
          auto& self = *static_cast<static_shared*>(context);
          self.segment_ = program->dlpi_tls_data;
          for (int i = 0; i < program->dlpi_phnum; ++i) {
            if (program->dlpi_phdr[i].p_type == PT_TLS) {
              self.kept_.assign(program->dlpi_phdr[i].p_memsz, poison);
              self.spare_ = self.kept_;
            }
          }
          return 1;
        },
        this);
  }

private:
  void swap() {
    std::memcpy(spare_.data(), segment_, spare_.size());
    std::memcpy(segment_, kept_.data(), kept_.size());
    kept_.swap(spare_);
  }

  void* segment_ = nullptr;
  std::vector<unsigned char> kept_;
  std::vector<unsigned char> spare_;
};

} // namespace executor
