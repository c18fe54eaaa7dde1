#include "command.hpp"

#include <cstdio>
#include <stdexcept>

#include <sys/wait.h>

namespace bench {

std::string shell_quoted(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return quoted + "'";
}

command_result run_command(const std::string& command) {
  FILE* const pipe = popen(command.c_str(), "r"); // NOLINT(bugprone-command-processor): its words are quoted
  if (pipe == nullptr) {
    throw std::runtime_error("could not start a shell for " + command);
  }
  std::string output;
  char block[1 << 16];
  while (std::feof(pipe) == 0 && std::ferror(pipe) == 0) {
    output.append(block, std::fread(block, 1, sizeof block, pipe));
  }
  const int status = pclose(pipe);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 1, output};
}

} // namespace bench
