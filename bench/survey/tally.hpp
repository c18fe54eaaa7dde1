// The survey's report: a line for each workload, and then the counts and the worst rows.
#pragma once

#include "../runner.hpp"

#include <ostream>

namespace bench {

void print_survey_heading(std::ostream& out);
void print_survey_line(std::ostream& out, const table& result);
void print_survey_summary(std::ostream& out, const std::vector<table>& results);

} // namespace bench
