// gpuprim::error, which reports a failure of CUDA itself. Bad arguments throw std::invalid_argument instead.
#pragma once

#include <stdexcept>
#include <string>

namespace gpuprim {

/// A failure of CUDA. Its message says what gpuprim was doing.
class error : public std::runtime_error {
public:
  error(cudaError_t code, const std::string& context)
      : std::runtime_error("gpuprim: " + context + ": " + cudaGetErrorString(code) + " (" + cudaGetErrorName(code) +
                           ")"),
        code_(code) {}

  /// What CUDA returned.
  [[nodiscard]] cudaError_t code() const noexcept { return code_; }

protected:
  error(const std::string& reason, cudaError_t code) : std::runtime_error("gpuprim: " + reason), code_(code) {}

private:
  cudaError_t code_;
};

namespace detail {

// A failed call also sets CUDA's last error, which this clears. After a success it is left alone: it may be the
// caller's.
inline bool succeeded(cudaError_t status) noexcept {
  if (status != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
  }
  return status == cudaSuccess;
}

inline void throw_if_failed(cudaError_t status, const char* context) {
  if (!detail::succeeded(status)) {
    throw error(status, context);
  }
}

[[noreturn]] inline void refuse(const std::string& reason) { throw std::invalid_argument("gpuprim: " + reason); }

} // namespace detail
} // namespace gpuprim
