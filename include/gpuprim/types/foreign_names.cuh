// Recognises types and templates of the C++ library, libcu++, Thrust and PyTorch by their full names. The headers that
// declare them take seconds to compile, and their inline namespaces rule out forward declarations.
#pragma once

#include <string_view>

namespace gpuprim::detail {

// The namespace in which a program has wrapped Thrust. If it has not, this is the macro's name, which matches nothing.
#define GPUPRIM_QUOTE(name) #name
#define GPUPRIM_QUOTE_EXPANDED(macro) GPUPRIM_QUOTE(macro)
#ifdef THRUST_CUB_WRAPPED_NAMESPACE
constexpr std::string_view around_thrust = GPUPRIM_QUOTE_EXPANDED(THRUST_CUB_WRAPPED_NAMESPACE);
#else
constexpr std::string_view around_thrust = GPUPRIM_QUOTE_EXPANDED(THRUST_WRAPPED_NAMESPACE);
#endif
#undef GPUPRIM_QUOTE_EXPANDED
#undef GPUPRIM_QUOTE

class qualified_name {
public:
  // From the compiler's own spelling of a function template: "... [with Named = std::plus; ...]".
  constexpr explicit qualified_name(std::string_view signature) {
    constexpr std::string_view marker = "Named = ";
    const std::string_view rest = signature.substr(signature.find(marker) + marker.size());
    text_ = rest.substr(0, rest.find_first_of(";]"));
  }

  // Whether this is `space`::`name`, apart from the namespaces that only package it.
  [[nodiscard]] constexpr bool is(std::string_view space, std::string_view name) const {
    std::string_view rest = text_;
    while (rest.find("::") != std::string_view::npos) {
      const std::string_view outermost = rest.substr(0, rest.find("::"));
      if (outermost == space.substr(0, space.find("::"))) {
        space.remove_prefix(space == outermost ? space.size() : outermost.size() + 2);
      } else if (!is_packaging(outermost)) {
        return false;
      }
      rest.remove_prefix(outermost.size() + 2);
    }
    return space.empty() && rest == name;
  }

  [[nodiscard]] constexpr bool is_standard(std::string_view name) const {
    return is("std", name) || is("cuda::std", name) || is("thrust", name);
  }

  // Only nvcc's own front end spells a lambda this way, and only nvcc needs lambdas marked __device__.
  [[nodiscard]] constexpr bool is_lambda_in_nvcc() const { return text_.substr(0, 8) == "lambda ["; }

private:
  // The libraries keep their versions in inline namespaces, and a program may wrap Thrust in one of its own.
  static constexpr bool is_packaging(std::string_view space) {
    return space.substr(0, 2) == "__" || space.substr(0, 3) == "_V_" || space.substr(0, 7) == "THRUST_" ||
           space == around_thrust;
  }

  std::string_view text_;
};

template <template <class...> class Named>
constexpr qualified_name name_of_template() {
  return qualified_name(__PRETTY_FUNCTION__);
}

template <class Named>
constexpr qualified_name name_of_type() {
  return qualified_name(__PRETTY_FUNCTION__);
}

// The template of which T is an instance, if any.
template <class T>
struct template_of {
  static constexpr bool is(std::string_view /*space*/, std::string_view /*name*/) { return false; }
};

template <template <class...> class Template, class... Arguments>
struct template_of<Template<Arguments...>> {
  static constexpr bool is(std::string_view space, std::string_view name) {
    return detail::name_of_template<Template>().is(space, name);
  }
};

} // namespace gpuprim::detail
