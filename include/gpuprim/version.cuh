// The version of gpuprim. CMake reads it from here.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): programs test these with #if
#define GPUPRIM_VERSION_MAJOR 0
#define GPUPRIM_VERSION_MINOR 2
#define GPUPRIM_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// The three parts as one number, such as 10203 for version 1.2.3.
#define GPUPRIM_VERSION (GPUPRIM_VERSION_MAJOR * 10000 + GPUPRIM_VERSION_MINOR * 100 + GPUPRIM_VERSION_PATCH)
