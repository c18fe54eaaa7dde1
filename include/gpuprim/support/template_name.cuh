// Recognises templates of the C++ library, libcu++ and Thrust by name. The headers that declare them take seconds to
// compile, and their inline namespaces rule out forward declarations.
#pragma once

#include <string_view>

namespace gpuprim::detail {

struct qualified_name {
  std::string_view library; // the outermost namespace
  std::string_view name;

  [[nodiscard]] constexpr bool is_standard() const {
    return library == "std" || library == "cuda" || library == "thrust";
  }
};

// Cut from the compiler's own spelling of this function: "... [with Template = std::plus; ...]".
template <template <class> class Template>
constexpr qualified_name name_of_template() {
  constexpr std::string_view marker = "Template = ";
  const std::string_view signature = __PRETTY_FUNCTION__;
  const std::string_view rest = signature.substr(signature.find(marker) + marker.size());
  const std::string_view whole = rest.substr(0, rest.find_first_of(";]"));
  return {whole.substr(0, whole.find("::")), whole.substr(whole.rfind(':') + 1)};
}

} // namespace gpuprim::detail
