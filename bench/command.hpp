// Running another program through the shell.
#pragma once

#include <string>

namespace bench {

struct command_result {
  int status;
  std::string output;
};

std::string shell_quoted(const std::string& word);
command_result run_command(const std::string& command);

} // namespace bench
